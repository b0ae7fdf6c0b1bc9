//! Data folders: writing them, and reading them as people leave them.

use std::fs;

use serde_json::json;

use crate::support::{Org, User, assert_has, ids};

const ITEMS: &str = ".ado-search/work-items.jsonl";
const PAGES: &str = ".ado-search/wiki-pages.jsonl";

#[test]
fn an_export_is_sorted_has_no_secret_and_answers_like_the_mirror() {
    let org = Org::with_items(60);
    org.settings(json!({"accepted_tokens": ["s3cret"]}));
    let user = User::of(&org);
    user.ado("sync").env("ADO_PAT", "s3cret").ok();
    user.ado("export out").env("ADO_PAT", "s3cret").ok();
    let folder = user.directory.join("out");
    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(files.len(), 3, "{files:?}");
    assert!(files.iter().all(|file| !fs::read_to_string(file).unwrap().contains("s3cret")));
    let items = user.lines("out/work-items.jsonl");
    assert!(items.is_sorted_by_key(|item| item["id"].as_u64()));
    assert_has(items[6]["description"].as_str().unwrap(), &["Open six lanes"]);

    let reader = User::new();
    for command in ["grep -i crane", "children 1 -r --include-closed-date", "show 7", "show 21"] {
        let from_folder = reader.ado(command).arg("--data-dir").arg(&folder).json();
        assert_eq!(from_folder, user.ado(command).json(), "{command}");
    }
}

#[test]
fn an_answer_says_how_old_the_folder_is_or_may_be() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    let note = |reader: &User| {
        reader.ado("show 7 --data-dir").arg(user.directory.join("out")).exits(0).stderr
    };
    user.ado("sync --no-daemon").ok();
    user.age_mirror(5);
    user.ado("export out --no-daemon").without("ADO_PAT").ok();
    assert_has(&note(&user), &["data folder was last checked for changes 5 hours ago"]);

    let days = user.lines("out/work-items.jsonl").into_iter().map(|it| it["updated"].to_string());
    let latest = days.max().unwrap().replace('"', "");
    assert_has(&note(&User::new()), &["may be old", &latest, "`ado sync`"]);

    user.ado("sync --data-dir out").ok();
    assert!(!note(&user).contains("hours") && !note(&user).contains("may be old"));
    user.write("out/wiki-pages.jsonl", "");
    assert_has(&note(&user), &["may be old"]);
}

#[test]
fn a_sync_keeps_the_folder_current_and_what_the_mirror_knows_nothing_of() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync '*' --data-dir .ado-search").ok();
    let mut items = user.lines(ITEMS);
    items[6]["attachments"][0]["local_path"] = json!("attachments/7/trace.log");
    user.write(ITEMS, items.iter().rev().map(|item| format!("{item}\n")).collect::<String>());
    let pages = user.lines(PAGES).len();

    org.set_fields(3, &[("System.Title", "Zeppelin moorings")]);
    org.delete_item(6, true);
    let colleague = User::of(&org);
    colleague.ado("sync --project 'Dock Yard'").within(&user.directory).ok();
    assert_eq!(ids(&user.lines(ITEMS).into()), Vec::from_iter((1..=33).filter(|id| *id != 6)));
    assert_eq!(user.lines(PAGES).len(), pages);
    assert_eq!(ids(&user.ado("search zeppelin").json()), [3]);
    assert_has(&user.ado("show 7").ok(), &["attachments/7/trace.log"]);

    org.set_fields(4, &[("System.Title", "Blimp moorings")]);
    user.ado("fetch 4").ok();
    assert_eq!(ids(&user.ado("search blimp").json()), [4]);
    assert_eq!(user.lines(ITEMS).len(), 32);
}

#[test]
fn a_folders_settings_choose_what_it_gets() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    let settings = format!(
        "[organization]\nurl = '{}'\nproject = 'Dock Yard'\n[sync]\nwork_item_types = ['Bug']\ninclude_comments = false\n",
        org.url
    );
    let path = user.write(".ado-search/config.toml", &settings);
    user.ado("sync").ok();
    assert!(
        user.lines(ITEMS).iter().all(|item| item["type"] == "Bug" && item["comments"] == json!([]))
    );
    assert_has(&user.ado("grep Forty").exits(1).stderr, &["comments"]);
    user.ado("sync --include-comments").ok();
    assert_eq!(ids(&user.ado("grep Forty").json()), [7]);
    assert_eq!(fs::read_to_string(path).unwrap(), settings);

    let other = Org::with_items(33);
    assert_has(&user.ado("sync --org").arg(&other.url).fails(2), &["holds data from"]);
    assert_has(&user.ado("show 7 --org").arg(&other.url).fails(2), &["is mirrored yet"]);
    user.ado("show 7 --org").arg(&org.url).ok();
}

#[test]
fn a_failed_sync_leaves_the_folder_as_it_was() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync --data-dir .ado-search").ok();
    let before = user.lines(ITEMS);
    org.fault(json!({"fault": "forbidden", "path": "workitemsbatch"}));
    assert_has(&User::of(&org).ado("sync").within(&user.directory).fails(4), &["left as it was"]);
    assert_eq!(user.lines(ITEMS), before);
}

#[test]
fn a_folder_is_read_again_when_it_changes_and_its_faults_are_named() {
    let user = User::new();
    let [one, two] = [r#"{"id":1,"title":"Tug","tags":null}"#, r#"{"id":2,"title":"Tug boats"}"#];
    user.write(ITEMS, format!("\u{feff}{two}\r\n\r\n{one}\r\n"));
    assert_eq!(ids(&user.ado("grep Tug").json()), [1, 2]);
    for (content, fault) in [
        (format!("{one}\n<<<<<<< HEAD\n{two}\n"), "line 2: a merge conflict"),
        (format!("{one}\n\n{}", &two[..12]), "line 3: EOF"),
        (format!("{one}\n{}", two.replace('2', "1")), "line 2: work item 1 is also"),
        (r#"{"id":1,"created":"03/04/2027"}"#.into(), "line 1: `03/04/2027` is not a date"),
    ] {
        user.write(ITEMS, content);
        assert_has(&user.ado("search tug").fails(2), &["work-items.jsonl", fault]);
    }
    user.write(ITEMS, two);
    assert_eq!(ids(&user.ado("search tug").json()), [2]);
    assert_has(&user.ado("search tug --data-dir nowhere").fails(2), &["nowhere"]);
}

#[test]
fn text_is_read_as_it_stands_and_a_whole_number_may_have_a_point() {
    let user = User::new();
    user.write(ITEMS, r#"{"id":2.0,"priority":1.0,"parent_id":null,"description":"&lt; is <"}"#);
    let item = user.ado("show 2").json();
    assert_eq!((&item["priority"], &item["description"]), (&json!(1), &json!("&lt; is <")));
    assert_has(&user.ado("show 2").ok(), &["&lt; is <"]);
    user.write(ITEMS, r#"{"id":2.5}"#);
    assert_has(&user.ado("show 2").fails(2), &["line 1", "2.5"]);
}

#[test]
fn a_mirror_of_some_wikis_keeps_the_pages_of_the_others() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.write(".ado-search/config.toml", "[organization]\nprojects = ['*']");
    user.ado("sync --no-daemon").ok();
    let pages = user.lines(PAGES);
    for command in ["sync Fleet", "sync --no-wiki", "fetch 7"] {
        User::of(&org).ado(command).arg("--no-daemon").within(&user.directory).ok();
        assert_eq!(user.lines(PAGES), pages, "{command}");
    }

    // Both projects have a page /Home.
    for project in ["Fleet", "'Dock Yard'"] {
        let command = format!("sync {project} --no-daemon --data-dir both");
        User::of(&org).ado(&command).within(&user.directory).ok();
    }
    assert_eq!(user.lines("both/wiki-pages.jsonl").len(), pages.len());
}

#[test]
fn an_older_mirror_undoes_nothing_that_a_colleague_has_synced() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync --no-daemon").ok();
    org.add_page("/Tide tables", "Neap tides are weak.");
    let title = json!([{"op": "add", "path": "/fields/System.Title", "value": "Made later"}]);
    org.api("POST", "Dock Yard/_apis/wit/workitems/$Task", title);
    org.set_fields(21, &[("System.Title", "Edited later")]);
    User::of(&org).ado("sync --no-daemon --data-dir .ado-search").within(&user.directory).ok();

    for command in ["fetch 7", "wi update 4 --title Mine", "wiki create /Mine Ours"] {
        user.ado(command).arg("--no-daemon").ok();
        user.ado("show '/Tide tables'").ok();
    }
    assert_has(&user.ado("show /Mine").ok(), &["Ours"]);

    user.age_mirror(72);
    let items = user.lines(ITEMS);
    let exported = user.ado("export .ado-search --no-daemon").without("ADO_PAT").exits(0);
    assert_has(&exported.stderr, &["keeps 2 work items", "3 days ago"]);
    assert_eq!(user.lines(ITEMS), items);
}

#[test]
fn a_folder_with_no_settings_is_not_overwritten_by_another_organizations_items() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    let theirs = json!({"id": 7, "project": "Atlas", "title": "Theirs", "created": "2019-05-01"});
    user.write(ITEMS, theirs.to_string());
    for command in ["sync", "fetch 7", "export .ado-search"] {
        assert_has(&user.ado(command).fails(2), &["line 1", "another organization's"]);
    }
    assert_eq!(user.lines(ITEMS), [theirs]);
    assert_eq!(fs::read_dir(user.directory.join(".ado-search")).unwrap().count(), 1);
}

#[test]
fn a_new_folder_says_what_it_leaves_out_and_fetch_adds_comments_to_it() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync --no-comments --type Bug --data-dir .ado-search").ok();
    assert_has(&user.ado("grep Forty").fails(1), &["include_comments = false"]);
    user.ado("fetch 7 --include-comments").ok();
    user.ado("sync").ok();
    assert_has(&user.ado("grep Forty").exits(0).stderr, &["include_comments = false"]);
    assert_has(&user.ado("sync --no-filters").exits(0).stderr, &["only the types Bug"]);
}

#[test]
fn an_export_of_one_project_has_no_other() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync '*'").ok();
    user.ado("export out --project fleet").ok();
    assert_eq!(ids(&user.lines("out/work-items.jsonl").into()), [28, 29, 30, 31, 32, 33]);
    user.ado("show /Onboarding --data-dir out").fails(1);
    assert_has(&user.ado("export out --project Flete").fails(2), &["Flete"]);
}

#[test]
fn syncs_that_meet_all_succeed_and_leave_the_folder_whole() {
    let org = Org::with_items(120);
    let user = User::of(&org);
    User::of(&org).ado("sync '*' --no-daemon --data-dir .ado-search").within(&user.directory).ok();
    let whole = (user.lines(ITEMS), user.lines(PAGES));
    let left_by_a_kill = user.write(".ado-search/.ado-draft-x1y2z3", "{\"id\":");
    let commands =
        ["sync Fleet", "sync 'Dock Yard' --no-daemon", "sync --full", "sync --full --no-daemon"];
    for running in commands.map(|command| user.ado(command).spawn()) {
        let ran = running.wait();
        assert_eq!(ran.code, 0, "{ran:?}");
    }
    assert!((user.lines(ITEMS), user.lines(PAGES)) == whole);
    assert!(!left_by_a_kill.exists());
}

#[cfg(unix)]
#[test]
fn a_file_that_was_made_private_stays_so() {
    use std::os::unix::fs::PermissionsExt;

    let org = Org::with_items(33);
    let user = User::of(&org);
    let file = user.write(ITEMS, "");
    fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    user.ado("sync").ok();
    assert_eq!(
        (user.lines(ITEMS).len(), file.metadata().unwrap().permissions().mode() & 0o777),
        (27, 0o600)
    );
}
