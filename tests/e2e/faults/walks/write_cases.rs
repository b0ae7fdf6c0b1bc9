//! A use of each write operation, and more where one can take several paths.

use serde_json::{Value, json};

pub struct Case {
    pub method: &'static str,
    pub params: Value,
    /// What is called first, with no fault.
    pub before: Option<(&'static str, Value)>,
    /// For a change of several parts: how a failure says that each is made, in their order.
    pub made: &'static [&'static str],
    /// Or how it says that each is not, by a piece of that part's request.
    pub unmade: &'static [(&'static str, &'static str)],
}

fn case(method: &'static str, params: Value) -> Case {
    Case { method, params, before: None, made: &[], unmade: &[] }
}

impl Case {
    fn after(self, method: &'static str, params: Value) -> Self {
        Self { before: Some((method, params)), ..self }
    }

    fn made(self, made: &'static [&'static str]) -> Self {
        Self { made, ..self }
    }

    fn unmade(self, unmade: &'static [(&'static str, &'static str)]) -> Self {
        Self { unmade, ..self }
    }
}

/// The user's directory has `a.txt` and `b.txt`.
pub fn cases() -> Vec<Case> {
    [work_items(), pull_requests(), the_rest()].into_iter().flatten().collect()
}

fn work_items() -> Vec<Case> {
    let tree = json!([{"type": "User Story", "title": "Zeppelin", "children": [
        {"type": "Task", "title": "Moor it"},
    ]}]);
    let retitle = json!({"ids": ["7"], "title": "Zeppelin"});
    vec![
        case("wi.create", json!({"type": "Task", "title": "Zeppelin", "state": "Active"}))
            .made(&["was created, but not given its state"]),
        case("wi.update", retitle.clone()),
        case("wi.update", json!({"ids": ["5", "6"], "title": "Zeppelin"})),
        case("wi.apply", json!({"text": tree.to_string()}))
            .unmade(&[("Moor it", "not applied to `Moor it`")]),
        case("wi.delete", json!({"ids": ["5", "6"]}))
            .unmade(&[("workitems/5", "not applied to 5"), ("workitems/6", "not applied to 6")]),
        case("wi.restore", json!({"ids": ["6"]})).after("wi.delete", json!({"ids": ["6"]})),
        case("wi.undo", json!({})).after("wi.update", retitle.clone()),
        case("wi.link.add", json!({"id": "5", "target": "8"})),
        case("wi.link.remove", json!({"id": "3", "target": "4"})),
        case("wi.start", json!({"id": "9", "no_switch": true}))
            .made(&["exists, but 9 is not started"]),
        case("wi.attach.upload", json!({"id": "9", "files": ["a.txt", "b.txt"]})),
        case("wi.comment.add", json!({"id": "7", "text": "Zeppelin"})),
        case("wi.comment.edit", json!({"id": "7", "comment": 116, "text": "Zeppelin"})),
        case("tools.call", json!({"name": "work_item_update", "arguments": retitle})),
    ]
}

fn pull_requests() -> Vec<Case> {
    let people = json!({"id": "40", "add": ["ingrid"], "remove": ["Alex Moreau"]});
    vec![
        case(
            "pr.create",
            json!({"source": "feature/6-driver-text", "no_link": true, "work_items": ["6"]}),
        ),
        case("pr.update", json!({"id": "31", "title": "Zeppelin", "status": "abandoned"}))
            .made(&["only part of the change was made (Title)"]),
        case("pr.abandon", json!({"id": "31"})),
        case("pr.complete", json!({"id": "36"})),
        case("pr.auto_complete", json!({"id": "40"})),
        case("pr.comment", json!({"id": "40", "text": "Zeppelin"})),
        case("pr.reply", json!({"id": "42", "thread": 2, "text": "Zeppelin", "resolve": true}))
            .made(&["the reply itself was posted"]),
        case("pr.resolve", json!({"id": "42", "thread": 2})),
        case("pr.vote", json!({"id": "40", "vote": "approve"})),
        case("pr.reviewers", people)
            .unmade(&[("PUT", "cannot add Ingrid"), ("DELETE", "cannot remove Alex")]),
        case("pr.link", json!({"id": "42", "work_items": ["5", "9"]})),
        case("pr.requeue", json!({"id": "42"})),
    ]
}

fn the_rest() -> Vec<Case> {
    let column = |name, kind, state| json!({"name": name, "columnType": kind, "stateMappings": {"Bug": state, "User Story": state}});
    let columns = json!([
        column("New", "incoming", "New"),
        column("Active", "inProgress", "Active"),
        column("Closed", "outgoing", "Closed"),
    ]);
    let rename = json!([{"op": "add", "path": "/fields/System.Title", "value": "Zeppelin"}]);
    let start = || json!({"plan": "5"});
    vec![
        case(
            "api",
            json!({"method": "PATCH", "path": "wit/workitems/7", "body": rename.to_string()}),
        ),
        case("board.set_column", json!({"column": "Review", "limit": 3})),
        case("board.replace_columns", json!({"columns": columns.to_string()})),
        case("sprint.add", json!({"sprint": "30"})),
        case("sprint.close", json!({"sprint": "current"})),
        case("sprint.remove", json!({"sprint": "29"})),
        case("sprint.set_capacity", json!({"person": "priya", "hours": ["Design=3"]})),
        case("sprint.replace_capacity", json!({"from": "current", "sprint": "next"})),
        case("pipeline.run", json!({"pipeline": "api-ci"})),
        case("run.approve", json!({"run": "1043"})),
        case("run.reject", json!({"run": "1043"})),
        case("run.cancel", json!({"run": "1043"})),
        case("run.retry", json!({"run": "1041"})),
        case("test.start", start()),
        case("test.record", json!({"outcomes": ["193=pass"], "plan": "5"})).made(&[
            "test run 305 was created",
            "are recorded",
            "is completed",
        ]),
        case("test.record", json!({"outcomes": ["193=pass"], "run": "305", "complete": true}))
            .after("test.start", start())
            .made(&["are recorded", "is completed"]),
        case("test.complete", json!({"run": "305"})).after("test.start", start()),
        case("test.step", json!({"case": "77", "step": 1, "action": "Zeppelin"})),
        case("wiki.create", json!({"path": "/Zeppelin", "content": "Moor it."})),
        case("wiki.edit", json!({"page": "/Home", "content": "Moor it.", "append": true})),
    ]
}
