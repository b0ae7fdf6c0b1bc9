//! "One of my pull requests is blocked. Do what I can to make it mergeable."

use serde_json::json;

use super::{Agent, Person, id_beside, number_after, pull};
use crate::support::{Org, User, assert_has};

const JOB: &str = "Make a blocked pull request mergeable";
const REASONS: &[&str] = &["Ingrid Solberg: no vote", "has expired", "1 open thread"];
const REPLY: &str = "A repeated event now sends no second text.";

/// What only others can do: the new build passes, and the required reviewer approves.
fn let_the_others_act(org: &Org, user: &User, id: u32) {
    let requeued = org.requests("policy/evaluations/");
    assert_eq!(Vec::from_iter(requeued.iter().map(|it| &it["method"])), ["PATCH"]);
    let passed = json!({"pull_request": id, "build": {"succeeded": 1040}});
    org.control("POST", "pull-request-build", passed);
    user.ado(&format!("pr vote {id} approve")).env("ADO_PAT", "demo-owner").ok();
}

/// The service is the judge of that.
fn assert_is_mergeable(org: &Org, id: u32) {
    assert_has(&pull(org, id, "/threads").to_string(), &[REPLY]);
    let commit = pull(org, id, "")["lastMergeSourceCommit"].take();
    let route = format!("Dock%20Yard/_apis/git/repositories/api/pullRequests/{id}");
    org.api("PATCH", &route, json!({"status": "completed", "lastMergeSourceCommit": commit}));
    assert_eq!(pull(org, id, "")["status"], "completed");
}

#[test]
fn by_commands() {
    let org = Org::start();
    let user = User::of(&org);
    let mut person = Person::new(&user);

    let status = person.runs("status");
    assert_has(&status, REASONS);
    let (id, thread) = (id_beside(&status, "open thread"), number_after(&status, "open thread: "));
    assert_has(&person.runs(&format!("pr {id} --threads")), &["deliver an event twice"]);
    person.runs(&format!("pr reply {id} --thread {thread} '{REPLY}' --resolve"));
    person.runs(&format!("pr requeue {id} --yes"));
    let_the_others_act(&org, &user, id);
    assert_has(&person.runs(&format!("pr checks {id} --watch")), &["is ready"]);

    person.has_done(JOB);
    assert_is_mergeable(&org, id);
}

#[test]
fn by_tools() {
    let org = Org::start();
    let user = User::of(&org);
    let mut agent = Agent::new(&user);

    let status = agent.reads("status", json!({}));
    assert_has(&status, REASONS);
    let (id, thread) = (id_beside(&status, "open thread"), number_after(&status, "open thread: "));
    let threads = agent.reads("pull_request_get", json!({"id": id, "threads": true}));
    assert_has(&threads, &["deliver an event twice"]);
    let reply = json!({"id": id, "thread": thread, "text": REPLY, "resolve": true});
    agent.writes("pull_request_reply", reply, REPLY);
    agent.writes("pull_request_requeue", json!({"id": id}), "api-ci");
    let_the_others_act(&org, &user, id);
    let checks = agent.reads("pull_request_checks", json!({"id": id, "watch": true}));
    assert_has(&checks, &["is ready"]);

    agent.has_done(JOB);
    assert_is_mergeable(&org, id);
}
