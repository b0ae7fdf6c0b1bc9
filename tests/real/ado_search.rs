//! ado and ado-search read each other's data folders, and give the same answers from them.

use std::fs;

use serde_json::json;

use super::peers::python;
use crate::support::{Org, Run, User, assert_has, ids};

/// Its Analytics host is moved to `root`.
fn ado_search(user: &User, root: &str, arguments: &str) -> Run {
    python(user, "launch_ado_search.py", arguments).env("ANALYTICS_ROOT", root)
}

/// Asks both about `.ado-search`, in which item 1 has descendants and some titles have `word`.
fn assert_same_answers(user: &User, word: &str) {
    let theirs = |arguments: &str| ado_search(user, &user.trap.url, arguments);
    let by_id = |run: Run| {
        let rows = run.arg("--format").arg("json").exits(0).json();
        let mut rows = rows.as_array().unwrap().clone();
        rows.sort_by_key(|row| (row["id"].as_u64(), row["id"].as_str().map(String::from)));
        rows
    };
    for command in [
        &format!("grep -i {word} -n 999"),
        r"grep '\b[A-Z]\w+ (the|to)\b' -C 5 -n 999",
        "grep 'Active -> ' -f state_history -s Closed -n 999",
        "grep . -f tags -t Bug -n 999",
        "children 1",
        "children 1 --recursive --type 'User Story'",
        "children 1 --recursive --include-closed-date",
    ] {
        assert_eq!(by_id(user.ado(command)), by_id(theirs(command)), "{command}");
    }

    // ado also finds other forms of the word, and looks in more fields.
    let search = format!("search {word} --limit 999");
    let (ours, found) = (by_id(user.ado(&search)), by_id(theirs(&search)));
    assert!(!found.is_empty());
    for hit in found {
        let keys = ["id", "title", "type", "state", "file_path", "source"];
        assert!(ours.iter().any(|it| keys.iter().all(|key| it[key] == hit[key])), "{hit}");
    }

    let shown = user.ado("show 3").ok();
    let their_item = theirs("show 3").ok();
    let front_matter = their_item.split("---").nth(1).unwrap();
    assert_has(&shown, &Vec::from_iter(front_matter.lines().map(str::trim_end)));
    let page = &user.lines(".ado-search/wiki-pages.jsonl")[1];
    for show in [user.ado("show"), theirs("show")] {
        let text = show.arg(page["path"].as_str().unwrap()).ok();
        assert_has(&text, &[page["content"].as_str().unwrap().trim()]);
    }
    assert_eq!(user.trap.caught(), "");
}

#[test]
#[ignore = "needs ado-search and the reference folder"]
fn a_sample_folder_is_read_whole_with_no_credential() {
    let user = User::new();
    for file in ["config.toml", "work-items.jsonl", "wiki-pages.jsonl"] {
        let content = fs::read(super::shared("samples/ado-search").join(file)).unwrap();
        user.write(format!(".ado-search/{file}"), content);
    }
    for mut line in user.lines(".ado-search/work-items.jsonl") {
        line.as_object_mut().unwrap().entry("state_history").or_insert(json!([]));
        assert_eq!(user.ado(&format!("show {}", line["id"])).json(), line);
    }
    for line in user.lines(".ado-search/wiki-pages.jsonl") {
        assert_eq!(user.ado("show").arg(line["path"].as_str().unwrap()).json(), line);
    }
    assert_same_answers(&user, "release");
}

#[test]
#[ignore = "needs ado-search"]
fn ado_search_reads_an_export() {
    let org = Org::with_items(120);
    let user = User::of(&org);
    user.ado("sync '*'").ok();
    user.ado("export .ado-search").ok();
    assert_same_answers(&user, "crane");
}

#[test]
#[ignore = "needs ado-search"]
fn ado_search_carries_on_from_an_export() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync").ok();
    user.ado("export .ado-search").ok();
    let mirrored = || ids(&user.lines(".ado-search/work-items.jsonl").into());
    let before = mirrored();
    org.set_fields(6, &[("System.Title", "Zeppelin moorings")]);
    ado_search(&user, &org.root, "sync").ok();
    assert_eq!(mirrored(), before);
    assert_eq!(ids(&user.ado("search zeppelin").json()), [6]);
}

#[test]
#[ignore = "needs ado-search"]
fn ado_search_syncs_the_demo_organization_and_ado_carries_on_from_there() {
    let org = Org::with_items(120);
    let user = User::of(&org);
    let init = format!("init --org {} --project 'Dock Yard' --auth-method pat", org.url);
    for arguments in [&init, "sync"] {
        ado_search(&user, &org.root, arguments).ok();
    }
    assert_same_answers(&user, "crane");

    let theirs = user.lines(".ado-search/work-items.jsonl");
    user.ado("sync").ok();
    let ours = user.lines(".ado-search/work-items.jsonl");
    assert_eq!(ids(&ours.clone().into()), ids(&theirs.clone().into()));
    let outline = "project title type state area iteration assigned_to tags priority story_points \
        parent_id closed_date created updated comments";
    for (ours, theirs) in ours.iter().zip(&theirs) {
        for key in outline.split(' ') {
            assert_eq!(ours[key], theirs[key], "{key} of {}", ours["id"]);
        }
    }
}
