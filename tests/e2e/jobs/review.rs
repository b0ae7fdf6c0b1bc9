//! "Review the pull request that waits for me."

use serde_json::json;

use super::{Agent, Person, find, id_beside, number_after, pull};
use crate::support::{Org, User, assert_has};

const JOB: &str = "Review a pull request";
const REMARK: &str = "Is there a test for this?";

/// The file of a diff, and the new number of its line with `code`.
fn place_of<'a>(diff: &'a str, code: &str) -> (&'a str, u32) {
    let file = diff.lines().find_map(|line| line.strip_prefix("+++ b/")).unwrap();
    let hunk = diff.lines().skip_while(|line| !line.starts_with("@@")).skip(1);
    let offset = hunk.filter(|line| !line.starts_with('-')).position(|line| line.contains(code));
    (file, number_after(diff, " +") + offset.unwrap() as u32)
}

fn assert_is_reviewed(org: &Org, id: u32) {
    assert_eq!(find(&pull(org, id, "")["reviewers"], "/displayName", "Robin Okafor")["vote"], 5);
    let threads = pull(org, id, "/threads");
    let place = &find(&threads["value"], "/comments/0/content", REMARK)["threadContext"];
    assert_eq!(place["filePath"], "/src/Portal/SessionCache.cs");
    assert_eq!(place["rightFileStart"]["line"], 11);
}

#[test]
fn by_commands() {
    let org = Org::start();
    let user = User::of(&org);
    let mut person = Person::new(&user);

    let id = id_beside(&person.runs("prs --waiting"), "active");
    let bug = id_beside(&person.runs(&format!("pr {id} --threads")), "Bug");
    assert_has(&person.runs(&format!("wi {bug} --comments")), &["password reset"]);
    let diff = person.runs(&format!("pr diff {id}"));
    let (file, line) = place_of(&diff, "PasswordReset");
    person.runs(&format!("pr comment {id} '{REMARK}' --file {file} --line {line}"));
    person.runs(&format!("pr vote {id} approve-with-suggestions"));

    person.has_done(JOB);
    assert_is_reviewed(&org, id);
}

#[test]
fn by_tools() {
    let org = Org::start();
    let user = User::of(&org);
    let mut agent = Agent::new(&user);

    let id = id_beside(&agent.reads("pull_request_list", json!({"waiting": true})), "active");
    let bug =
        id_beside(&agent.reads("pull_request_get", json!({"id": id, "threads": true})), "Bug");
    let asked = agent.reads("work_item_get", json!({"ids": [bug], "comments": true}));
    assert_has(&asked, &["password reset"]);
    let diff = agent.reads("pull_request_diff", json!({"id": id}));
    let (file, line) = place_of(&diff, "PasswordReset");
    let comment = json!({"id": id, "text": REMARK, "file": file, "line": line});
    agent.writes("pull_request_comment", comment, REMARK);
    let vote = json!({"id": id, "vote": "approve-with-suggestions"});
    agent.writes("pull_request_vote", vote, "suggestions");

    agent.has_done(JOB);
    assert_is_reviewed(&org, id);
}
