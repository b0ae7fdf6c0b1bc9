//! `pr diff`, judged by git.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{push, written};
use crate::support::{Org, User, assert_has};

/// Applying the diff to the merge base must give exactly the branch.
#[track_caller]
fn assert_applies(user: &User, id: u64, branch: &str) -> String {
    let diff = user.ado(&format!("pr diff {id}")).ok();
    let base = user.git(&format!("merge-base origin/main origin/{branch}"));
    user.git(&format!("read-tree {base}"));
    user.program("git", "apply --cached --whitespace=nowarn").stdin(diff.clone()).ok();
    let tree = user.git(&format!("rev-parse origin/{branch}^{{tree}}"));
    assert_eq!(user.git("write-tree"), tree, "{diff}");
    diff
}

#[test]
fn added_deleted_renamed_edited_and_binary_files_apply() {
    let org = Org::start();
    let user = User::of(&org);
    // git must not find the new content among its own objects.
    user.git(&format!("clone -q --single-branch {}/Dock%20Yard/_git/Dock%20Yard .", org.url));
    user.program("git", "apply --index").stdin(user.ado("pr diff 36").ok()).ok();
    let applied = user.git("write-tree");
    user.git("fetch -q origin bugfix/16-twin-lift");
    assert_eq!(applied, user.git("rev-parse FETCH_HEAD^{tree}"));
    assert_has(
        &user.ado("pr diff 36 --no-binary").ok(),
        &[
            "+    return sum(len(lift.containers)",
            "rename from docs/cranes.txt\nrename to docs/cranes.md\n",
            "Binary files /dev/null and b/docs/twin-lift.gif differ",
            "-yardctl moves --since yesterday",
            "+yardctl moves --by crane",
            "publish_moves.sh\nnew file mode 100755",
            "fax_report.sh\ndeleted file mode 100755",
        ],
    );
    org.fault(json!({"fault": "forbidden", "path": "/trees/"}));
    assert_has(&user.ado("pr diff 36").exits(0).stderr, &["show as plain files"]);
}

#[test]
fn fifty_files_come_in_one_zip_and_can_be_paged() {
    let org = Org::start();
    let user = User::of(&org);
    user.clone_of(&org, "Dock%20Yard");
    let whole = assert_applies(&user, 44, "feature/22-reefer-alarm");
    assert_eq!((org.requests("").len(), org.requests("blobs").len()), (4, 1));

    let first = user.ado("pr diff 44 --top 20").exits(0);
    assert_has(&first.stderr, &["file 20 of 50; --skip 20"]);
    assert_eq!(first.stdout + &user.ado("pr diff 44 --skip 20").ok(), whole);
    let some = user.ado("pr diff 36 --path jobs --path docs/cranes.txt").json();
    assert_eq!(some.as_array().unwrap().len(), 3);
    assert_has(&user.ado("pr diff 36 --path job").fails(2), &["does not change `job`"]);
}

#[test]
fn a_file_that_is_too_large_is_named_and_the_rest_is_shown() {
    let org = Org::start();
    let user = User::of(&org);
    push(&org, "bugfix/gateway-pool", json!([written("/big.bin", vec![0; (16 << 20) + 1])]));
    let ran = user.ado("pr diff 43").exits(2);
    assert_has(&ran.stderr, &["/big.bin is left out"]);
    assert_has(&ran.stdout, &["pool.With("]);
}

fn content(random: &mut Rng) -> Vec<u8> {
    let text =
        ["a\n", "b\n", "c\n", "\n", "d\r\n", "e\r", "f", "-- g\n", "é\n", "\u{feff}", "\\ h\n"];
    match random.u8(..6) {
        0 => Vec::new(),
        1 => (0..random.usize(..300)).map(|_| random.u8(..)).collect(),
        _ => {
            (0..random.usize(..30)).flat_map(|_| text[random.usize(..text.len())].bytes()).collect()
        }
    }
}

#[test]
fn any_change_to_any_file_applies() {
    let org = Org::start();
    let user = User::of(&org);
    let random = &mut Rng::with_seed(36);
    let mut names = vec!["plain.txt", "with space.txt", "在庫 é.txt"];
    // git for Windows refuses these, even in its index.
    names.extend(["say \"hi\".txt", "tab\there"].iter().filter(|_| cfg!(unix)));
    let paths = Vec::from_iter((0..240).map(|at| format!("/old/{at} {}", names[at % names.len()])));
    let before = Vec::from_iter(paths.iter().map(|_| content(random)));
    push(&org, "main", paths.iter().zip(&before).map(|(path, it)| written(path, it)).collect());

    let changes = paths.iter().zip(before).map(|(path, mut edited)| {
        let at = random.usize(..=edited.len());
        edited.splice(at..random.usize(at..=edited.len().min(at + 9)), content(random));
        let moved = path.replace("/old/", "/new place/");
        let (mut change, is_move) = match random.u8(..6) {
            0 => (json!({"changeType": "delete", "item": {"path": path}}), false),
            1 => (json!({"item": {"path": moved}}), true),
            2 => (written(&moved, edited), true),
            3 => (written(&format!("{path}.new"), edited), false),
            _ => (written(path, edited), false),
        };
        change["sourceServerItem"] = json!(is_move.then_some(path));
        change
    });
    push(&org, "mixed", changes.collect::<Value>());
    let id = user.ado("pr create --repo api --source mixed").json()["pullRequestId"].as_u64();
    user.clone_of(&org, "api");
    let diff = assert_applies(&user, id.unwrap(), "mixed");
    assert_has(&diff, &["rename from", "GIT binary patch", "No newline at end of file"]);
}

#[test]
fn a_path_can_leave_out_its_first_folders() {
    let org = Org::start();
    let user = User::of(&org);
    let files =
        |path| user.ado(&format!("pr diff 42 --path {path}")).ok().matches("diff --git").count();
    assert_eq!(["src", "Bookings", "BookingService.cs"].map(files), [2, 2, 1]);
    assert_has(&user.ado("pr diff 42 --path Service.cs").fails(2), &["does not change"]);
}
