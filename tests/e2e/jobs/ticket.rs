//! "Take task 6, whose work is on `feature/6-driver-text`. Have Priya review it, and let it merge
//! by itself."

use serde_json::json;

use super::{Agent, Person, find, item, number_after, pull};
use crate::support::{Org, User, assert_has};

const JOB: &str = "Ticket to pull request";
const BRANCH: &str = "feature/6-driver-text";

fn in_a_clone(org: &Org) -> User {
    let user = User::of(org);
    user.clone_of(org, "api");
    user
}

fn assert_is_up_for_review(org: &Org, user: &User, id: u32) {
    assert_eq!(user.git("branch --show-current").trim(), BRANCH);
    let (task, request) = (item(org, 6), pull(org, id, ""));
    assert_eq!(task["fields"]["System.AssignedTo"]["displayName"], "Robin Okafor");
    assert_eq!(task["fields"]["System.State"], "Active");
    assert_eq!(request["sourceRefName"], format!("refs/heads/{BRANCH}"));
    assert_eq!(request["autoCompleteSetBy"]["displayName"], "Robin Okafor");
    assert_eq!(find(&request["reviewers"], "/displayName", "Priya Raman")["vote"], 0);
    assert_eq!(pull(org, id, "/workitems")["value"][0]["id"], "6");
}

#[test]
fn by_commands() {
    let org = Org::start();
    let user = in_a_clone(&org);
    let mut person = Person::new(&user);

    assert_has(&person.runs("wi 6 --comments"), &["under 160 characters"]);
    person.runs(&format!("wi start 6 --branch {BRANCH}"));
    let id = number_after(&person.runs("pr create --reviewers Priya"), "Pull request ");
    person.runs(&format!("pr auto-complete {id} --yes"));

    person.has_done(JOB);
    assert_is_up_for_review(&org, &user, id);
}

#[test]
fn by_tools() {
    let org = Org::start();
    let user = in_a_clone(&org);
    let mut agent = Agent::new(&user);

    let task = agent.reads("work_item_get", json!({"ids": ["6"], "comments": true}));
    assert_has(&task, &["under 160 characters"]);
    agent.writes("work_item_start", json!({"id": 6, "branch": BRANCH}), "Robin Okafor");
    let created = agent.writes("pull_request_create", json!({"reviewers": ["Priya"]}), BRANCH);
    let id = number_after(&created, "Pull request ");
    agent.reads("find_operations", json!({"query": "merge by itself"}));
    agent.writes("pull_request_auto_complete", json!({"id": id}), "Text the driver");

    agent.has_done(JOB);
    assert_is_up_for_review(&org, &user, id);
}
