//! `search`, `grep`, `children` and `show`, on items written for the purpose.

use serde_json::{Value, json};

use crate::support::{Org, User, assert_has, ids};

const UNCHECKED: &str =
    "note: the data folder has not been checked for changes; `ado sync` updates it\n";

fn user() -> User {
    let item = |id: u32, title: &str, more: Value| {
        let mut item = json!({"id": id, "project": "Dock", "title": title, "type": "Bug", "state": "Active", "area": "Dock\\Gate"});
        item.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        item.to_string() + "\n"
    };
    let said =
        json!([{"author": "Inès", "date": "2027-01-05", "text": "Déjà vu: 10.0.0.7 timed out"}]);
    let closing =
        json!([{"from": "Active", "to": "Closed", "date": "2027-01-09", "by": "sam@example.com"}]);
    let items = [
        item(
            1,
            "Cranes",
            json!({"type": "Epic", "description": "The gateway crashed. See 4 and DOCK-412."}),
        ),
        item(
            2,
            "Gateway crashes on HTTP-502",
            json!({"parent_id": 1, "type": "Feature", "tags": "ops,Nächte"}),
        ),
        item(
            3,
            "Port crane::lift to C++",
            json!({"parent_id": 2, "comments": said, "assigned_to": "sam@example.com"}),
        ),
        item(
            4,
            "C# client: payment NOT accepted",
            json!({"parent_id": 2, "state": "Closed", "state_history": closing}),
        ),
        item(
            5,
            "在庫検索が遅いslow",
            json!({"project": "Fleet", "area": "Fleet", "attachments": [{"name": "heapdump.bin", "size": 2048}]}),
        ),
        item(
            6,
            "Plan C for HTTP 5021",
            json!({"parent_id": 1, "acceptance_criteria": "Authentication holds"}),
        ),
    ];
    let user = User::new();
    user.write(".ado-search/work-items.jsonl", items.concat());
    let page =
        json!({"path": "/Ops/Runbook", "title": "Runbook", "content": "Restart the gateway."});
    user.write(".ado-search/wiki-pages.jsonl", page.to_string());
    user
}

fn found(user: &User, arguments: &str, query: &str) -> Value {
    let hits = user.ado(&format!("search --json {arguments} --")).arg(query).exits(0).json();
    hits.as_array().unwrap().iter().map(|hit| hit["id"].clone()).collect()
}

#[test]
fn search_finds_words_as_people_type_them() {
    let user = user();
    for (query, expected) in [
        ("crashing", json!([2, 1])),
        ("authentica", json!([6])),
        ("pay", json!([4])),
        ("\"gateway crashed\"", json!([1])),
        ("deja VU ines", json!([])),
        ("deja VU", json!([3])),
        ("nachte", json!([2])),
        ("HTTP-502", json!([2])),
        ("DOCK-412", json!([1])),
        ("crane::lift", json!([3])),
        ("c++", json!([3])),
        ("C#", json!([4])),
        ("検索", json!([5])),
        ("索検", json!([])),
        ("slow", json!([5])),
        ("heapdump", json!([5])),
        ("4", json!([4, 1])),
        ("#3", json!([3])),
        ("AB#3", json!([3])),
        ("restart", json!(["/Ops/Runbook"])),
        ("payment NOT accepted", json!([4])),
        ("gateway OR payment", json!([])),
        ("title:cranes", json!([])),
        ("\"(pay*", json!([4])),
    ] {
        assert_eq!(found(&user, "", query), expected, "{query}");
    }
    assert_has(&user.ado("search '*'").fails(2), &["ado grep"]);
}

#[test]
fn no_text_is_search_syntax() {
    let (user, mut random) = (user(), fastrand::Rng::with_seed(8));
    let pieces = [
        "\"", "'", "*", "(", ")", ":", "^", "-", "+", "#", " ", "{", "\\", "NEAR", "AND", "é",
        "検", "\u{301}", "ing", "s",
    ];
    for _ in 0..60 {
        let query: String =
            (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        found(&user, "", &format!("x{query}"));
    }
}

#[test]
fn search_narrows_cuts_and_prints_paths_that_show_opens() {
    let user = user();
    assert_eq!(found(&user, "--type epic", "gateway"), json!([1]));
    assert_eq!(found(&user, "--tag NÄCHTE --state Active,New --area dock", "gateway"), json!([2]));
    assert_eq!(found(&user, "--assigned-to SAM@example.com", "crane"), json!([3]));
    assert_eq!(found(&user, "--project dock", "slow"), json!([]));
    let cut = user.ado("search gateway --limit 1").exits(0);
    assert_eq!(cut.stdout, "2\tFeature\tActive\tGateway crashes on HTTP-502\n");
    assert_has(&cut.stderr, &["--top"]);
    assert_has(&user.ado("search gateway crashed --format detail").ok(), &["See 4 and"]);
    let paths = user.ado("search gateway --format paths").exits(0);
    assert_eq!((paths.stdout.lines().count(), &*paths.stderr), (3, UNCHECKED));
    for path in paths.stdout.lines() {
        assert_has(&user.ado("show").arg(path).ok(), &["ateway"]);
    }
}

#[test]
fn grep_reports_each_match_in_its_place() {
    let user = user();
    let matches = json!([{
        "field": "comments", "matched": "10.0.0.7", "context": "...à vu: 10.0.0.7 timed...", "offset": 9,
        "comment_author": "Inès", "comment_date": "2027-01-05",
    }]);
    assert_eq!(user.ado(r"grep '\d+(\.\d+){3}' -C 6").json()[0]["matches"], matches);
    assert_eq!(ids(&user.ado("grep -i GATEWAY").json()), [1, 2]);
    assert_eq!(ids(&user.ado("grep -i GATEWAY -f title -t feature").json()), [2]);
    assert_eq!(ids(&user.ado("grep 'Closed by sam' -f state_history -f tags").json()), [4]);
    assert_has(
        &user.ado("grep -b 'o' -s Active -a Dock").ok(),
        &["#2 Feature [Active] — Gateway crashes on HTTP-502  [title]"],
    );
    assert_has(&user.ado("grep e -n 2").exits(0).stderr, &["more than these 2"]);
    assert_eq!(user.ado("grep Authentication --json").exits(1).json(), json!([]));
    assert_eq!(ids(&user.ado(r"grep '(?<=HTTP-)\d+' -f title").json()), [2]);
    assert_eq!(user.ado(r"grep '(\d)\.\1\.\1'").json()[0]["matches"][0]["matched"], "0.0.0");
    assert_has(&user.ado(r"grep '(.*)*(.*)*(.*)*\1\2\3\d{9}'").fails(2), &["too many steps"]);
    assert_has(&user.ado("grep '('").fails(2), &["not a regular expression"]);
}

#[test]
fn children_walks_the_hierarchy() {
    let user = user();
    assert_eq!(ids(&user.ado("children 1").json()), [6, 2]);
    let closed = user.ado("children 1 -r -s closed --include-closed-date").json();
    assert_eq!((&closed[0]["depth"], &closed[0]["closed_date"]), (&json!(2), &json!("2027-01-09")));
    let tree = user.ado("children 1 --recursive --format tree").ok();
    assert_has(
        &tree,
        &["\n  #2 Feature [Active] — Gateway crashes on HTTP-502\n    #3 Bug", "4 items under #1"],
    );
    assert_has(&user.ado("children 1 -r -t Bug --format tree").ok(), &["\n  #6 Bug", "\n  #3 Bug"]);
    assert_eq!(user.ado("children 3 --json").exits(1).json(), json!([]));
    assert_has(&user.ado("children 99").fails(2), &["99"]);
}

#[test]
fn show_gives_markdown_with_front_matter() {
    let user = user();
    assert_has(
        &user.ado("show 4").ok(),
        &["---\nid: 4\ntitle: \"C# client: payment NOT accepted\"\ntype: Bug\n"],
    );
    assert_has(&user.ado("show 3").ok(), &["## Comments\n### 2027-01-05 — Inès\nDéjà vu"]);
    assert_has(&user.ado("show 5").ok(), &["- heapdump.bin (2.0 KB)"]);
    assert_eq!(user.ado("show ops/runbook").ok(), "# Runbook\n\nRestart the gateway.\n");
    assert_has(&user.ado("show /Runbok").fails(1), &["/Ops/Runbook"]);
}

#[test]
fn a_page_that_two_wikis_have_is_named_with_its_wiki() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync '*'").ok();
    assert_has(&user.ado("show /Home").ok(), &["# Dock Yard"]);
    assert_has(&user.ado("show /Home").without("ADO_PROJECT").fails(2), &["/Fleet.wiki/Home"]);
    for path in user.ado("search home --format paths").ok().lines() {
        user.ado("show").arg(path).ok();
    }
}

#[test]
fn a_misspelt_filter_or_a_limit_of_nothing_does_not_pass_for_no_match() {
    let user = user();
    assert_has(&user.ado("search gateway --type Bugg").exits(0).stderr, &["type `Bugg`", "Epic"]);
    assert_has(&user.ado("grep . --tag opps").fails(1), &["tag `opps`", "ops, "]);
    assert_has(&user.ado("children 1 --assigned-to Sam").fails(1), &["assignee `Sam`"]);
    assert_eq!(user.ado("search zeppelin --type bug --area dock").exits(0).stderr, UNCHECKED);
    for command in ["search gateway -n 0", "grep . -n 0"] {
        assert_has(&user.ado(command).fails(2), &["--top"]);
    }
}

#[test]
fn an_item_goes_by_any_spelling_of_its_number_or_by_its_url() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    let url = format!("{}/Dock%20Yard/_workitems/edit/4", org.url);
    user.ado("fetch '#5' AB#6").arg(&url).ok();
    for command in ["show", "children"] {
        let expected = user.ado(&format!("{command} 4")).json();
        for spelling in ["#4", "AB#4", &url] {
            assert_eq!(user.ado(command).arg(spelling).json(), expected, "{command} {spelling}");
        }
    }
    let page = format!("{}/Dock%20Yard/_wiki/wikis/Dock-Yard.wiki/1/Home", org.url);
    assert_has(&user.ado("show").arg(page).fails(2), &["ado wiki show"]);
}

#[test]
fn a_url_is_not_answered_from_the_data_of_another_organization() {
    let (org, other) = (Org::with_items(33), Org::with_items(33));
    other.set_fields(4, &[("System.Title", "Elsewhere")]);
    let user = User::of(&org);
    user.ado("sync --data-dir .ado-search").ok();
    user.configure(&format!("[connections.other]\nurl = '{}'", other.url));
    let [ours, theirs] = [&org, &other].map(|it| format!("{}/Fleet/_workitems/edit/4", it.url));
    assert_has(&user.ado("show").arg(ours).ok(), &["Rebook a slot"]);
    for command in ["show", "children", "wi similar"] {
        assert_has(&user.ado(command).arg(&theirs).fails(2), &["is mirrored yet"]);
        let in_folder = user.ado(command).arg(&theirs).arg("--data-dir=.ado-search");
        assert_has(&in_folder.fails(2), &["holds data from"]);
    }
    assert_has(&user.ado("fetch").arg(&theirs).fails(2), &["holds data from"]);

    let elsewhere = tempfile::tempdir().unwrap();
    user.ado("fetch").arg(&theirs).within(&elsewhere).ok();
    assert_has(&user.ado("show").arg(&theirs).ok(), &["Elsewhere"]);
    assert_has(&user.ado("show 4").within(&elsewhere).ok(), &["Rebook a slot"]);
}

#[test]
fn the_index_follows_edits_moves_and_deletions() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    for id in [5, 6, 7, 8] {
        org.set_fields(id, &[("System.Title", "Zeppelin"), ("System.Tags", "Luft")]);
    }
    user.ado("sync '*'").ok();
    assert_eq!(found(&user, "--tag luft", "zeppelin"), json!([8, 7, 6, 5]));

    org.set_fields(5, &[("System.Title", "Blimp")]);
    org.move_task(6, "Fleet", "To Do");
    let retag = json!([{"op": "replace", "path": "/fields/System.Tags", "value": "Größe"}]);
    org.api("PATCH", "_apis/wit/workitems/7", retag);
    org.delete_item(8, false);
    org.control("POST", "rename-area", json!({"path": "Dock Yard\\Gate", "name": "Entrance"}));
    user.ado("sync").ok();
    for (filter, query, expected) in [
        ("", "zeppelin", json!([7, 6])),
        ("--tag luft", "zepp", json!([6])),
        ("--tag GRÖßE --assigned-to me", "zeppelin", json!([7])),
        ("--tag gro\u{308}ße", "zeppelin", json!([7])),
        ("--project fleet --state 'to do'", "zeppelin", json!([6])),
        ("--project 'Dock Yard'", "zeppelin", json!([7])),
        ("--area 'dock yard/entr'", "blimp", json!([5])),
        ("--area 'dock yard/gate/'", "blimp", json!([])),
    ] {
        assert_eq!(found(&user, filter, query), expected, "{filter} {query}");
    }
}
