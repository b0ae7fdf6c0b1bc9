//! `wi comment` and `mentions`.

use serde_json::{Value, json};

use crate::support::{Org, User, assert_has};

const ROBIN: &str = "5e1f0c30-7a42-6b19-9d5e-3c8a41f27b00";

/// The comments of item 9 as the service has them, oldest first.
fn stored(org: &Org) -> Vec<String> {
    let page = org.api("GET", "Dock Yard/_apis/wit/workItems/9/comments?order=asc", Value::Null);
    let comments = page["comments"].as_array().unwrap();
    comments.iter().map(|it| it["text"].as_str().unwrap().into()).collect()
}

fn colleague_says(org: &Org, place: &str, format: &str, text: &str) -> Value {
    let path = format!("{place}/comments?format={format}");
    org.api("POST", &path, json!({ "text": text }))["id"].clone()
}

fn last(list: Value) -> Value {
    list.as_array().unwrap().last().unwrap().clone()
}

#[test]
fn markdown_and_html_arrive_formatted_on_services_and_every_server() {
    for version in [json!(null), json!("7.0"), json!("5.0")] {
        let org = Org::start();
        org.settings(json!({ "api_version": version }));
        let user = User::of(&org);
        user.write("notes.html", "\u{feff}<p>Looks <b>good</b></p>\r\n");
        user.ado("wi comment 9 '- **one**\n- two'").ok();
        user.ado("add-comment 9 @notes.html --project Fleet").ok();
        org.settings(json!({ "api_version": null }));
        let list = "<ul>\n<li><strong>one</strong></li>\n<li>two</li>\n</ul>";
        assert!(stored(&org).ends_with(&[list.into(), "<p>Looks <b>good</b></p>".into()]));
    }
}

#[test]
fn angle_brackets_and_dollars_read_back_the_same_after_each_edit() {
    let org = Org::start();
    let user = User::of(&org);
    let prose = "wait <3 s and load >90%, returns Vec<Crate>, costs $4 to $9";
    let text = format!("{prose}\n\n```\n{prose}\n```");
    let id = user.ado("wi comment add 9 -").stdin(text.clone()).json()["id"].clone();
    for _ in 0..2 {
        let read = last(user.ado("list-comments 9").json());
        assert_eq!((&read["id"], read["text"].as_str().unwrap()), (&id, &*text));
        user.ado(&format!("edit-comment 9 {id}")).arg(&text).ok();
    }
    assert_has(&user.ado("edit-comment 9 99999999 hi").fails(1), &["no comment 99999999"]);
}

#[test]
fn mentions_are_linked_and_reported() {
    let org = Org::start();
    let user = User::of(&org);
    let text = "@@Jane Doe (CTR), ask @priya.raman@example.com, @Alex or @Jan about `@Robin`";
    let ran = user.ado("add-comment 9").arg(text).exits(0);
    assert_has(
        &ran.stderr,
        &[
            "resolved to Jane Doe (CTR) <",
            "@Alex is ambiguous",
            "Alex Tanaka",
            "@Jan is unresolved",
        ],
    );
    let html = stored(&org).pop().unwrap();
    assert_eq!(html.matches("data-vss-mention=\"version:2.0,5e1f0c3").count(), 2);
    assert_has(&html, &[">@Jane Doe (CTR)</a>, ask ", ">@Priya Raman</a>, @Alex or @Jan about"]);

    let before = stored(&org);
    let refusal = user.ado("add-comment 9 '@@Priya and @Alex' --strict-mentions").fails(2);
    assert_has(&refusal, &["nothing was posted", "Alex Moreau"]);
    assert_has(&user.ado("add-comment 9 'hi @Priya' --dry-run").ok(), &["@Priya Raman</a>"]);
    assert_eq!(stored(&org), before);

    org.forget_requests();
    assert_eq!(user.ado("add-comment 9 '@@Priya hi' --no-mentions").exits(0).stderr, "");
    assert_eq!(org.requests("identit").len(), 0);
    assert_eq!(stored(&org).pop().unwrap(), "<p>@Priya hi</p>");
}

#[test]
fn a_lost_reply_never_makes_a_second_comment_nor_passes_an_old_one_for_it() {
    let org = Org::start();
    let user = User::of(&org);
    let first = user.ado("wi comment 9 Done").json();
    let count = stored(&org).len();
    org.fault(json!({"fault": "lose_reply", "path": "comments", "method": "POST"}));
    assert_ne!(user.ado("wi comment 9 Done").json()["id"], first["id"]);
    assert_eq!(stored(&org).len(), count + 1);

    org.clear_faults();
    org.fault(json!({"fault": "unavailable", "path": "comments", "method": "POST"}));
    assert_has(&user.ado("wi comment 9 Done").fails(5), &["unknown", "wi comment list 9"]);
    assert_eq!(stored(&org).len(), count + 1);
}

#[test]
fn a_read_only_project_takes_no_comment_through_another_project() {
    let org = Org::start();
    let user = User::of(&org);
    user.configure(&format!(
        "[connections.harbor]\nurl = '{}'\nprojects.Fleet.safety = 'readonly'",
        org.url
    ));
    assert_has(&user.ado("wi comment 28 hello").fails(7), &["Fleet is read-only"]);
    assert_has(&user.ado("wi comment 9 ' '").fails(2), &["empty"]);
}

#[test]
fn a_markdown_comment_is_read_as_typed_and_its_mentions_as_names() {
    let org = Org::with_items(40);
    let user = User::of(&org);
    let text = format!("@<{}> look, 1 &lt; 2", ROBIN.to_uppercase());
    colleague_says(&org, "Dock Yard/_apis/wit/workItems/9", "markdown", &text);
    user.ado("sync").ok();
    for command in ["wi 9 --comments", "wi comment list 9", "mentions", "show 9"] {
        assert_has(&user.ado(command).ok(), &["@Robin Okafor look, 1 < 2"]);
    }
}

#[test]
fn the_inbox_has_my_mentions_from_every_project_newest_first() {
    let org = Org::start();
    let user = User::of(&org);
    let anchor =
        format!(r##"<a href="#" data-vss-mention="version:2.0,{ROBIN}">@Robin Okafor</a>"##);
    let theirs =
        colleague_says(&org, "Fleet/_apis/wit/workItems/28", "html", &format!("{anchor} ok?"));
    colleague_says(&org, "Fleet/_apis/wit/workItems/28", "html", "nothing for anybody");
    let own = user.ado("wi comment 9 'note to @Robin'").json();

    let inbox = user.ado("mentions").json();
    let keys = "work_item_id title state type assigned_to comment_id author created_date text";
    assert!(inbox[0].as_object().unwrap().keys().eq(keys.split(' ')));
    assert_eq!(
        (&inbox[0]["comment_id"], &inbox[0]["text"]),
        (&theirs, &json!("@Robin Okafor ok?"))
    );
    assert!(inbox.as_array().unwrap().iter().any(|row| row["work_item_id"] == 7));

    let newest = user.ado("mentions --include-own --limit 1 --json").exits(0);
    assert_eq!(last(newest.json())["comment_id"], own["id"]);
    assert_has(&newest.stderr, &["raise --top"]);
    let since = inbox[1]["created_date"].as_str().unwrap();
    assert_eq!(user.ado(&format!("mentions --since {since}")).json(), json!([inbox[0]]));
    assert_eq!(user.ado("mentions --project Fleet").json()[0], inbox[0]);
    assert_eq!(user.ado("mentions --since 2999-01-01").json(), json!([]));
    assert_has(&user.ado("mentions --since soon").fails(2), &["not a day", "3d"]);
    assert_eq!(user.ado("mentions --since yesterday").json()[0], inbox[0]);

    let other = Org::start();
    other.fault(json!({"fault": "forbidden"}));
    let both =
        user.ado(&format!("mentions --json --connections {},{}", org.url, other.url)).exits(4);
    assert_eq!(both.json()[0]["connection"], org.url);
    assert_has(&both.stderr, &[&other.url]);
}

#[test]
fn a_comment_is_searchable_when_the_command_returns() {
    let org = Org::with_items(40);
    let user = User::of(&org);
    user.ado("sync").ok();
    let id = user.ado("wi comment 7 zyzzyva").json()["id"].clone();
    assert_eq!(user.ado("search zyzzyva").json()[0]["id"], 7);
    user.ado(&format!("wi comment edit 7 {id} quokka")).ok();
    assert_eq!(user.ado("search quokka").json()[0]["id"], 7);
    assert_eq!(user.ado("search zyzzyva").json(), json!([]));
}
