//! "Hold the stand-up, and ask about the portal's login. Then close the sprint and sum it up."

use serde_json::json;

use super::{Agent, Person, id_beside, item, number_after, served};
use crate::support::{Org, User, assert_has, ids};

const JOB: &str = "Stand-up and sprint close";
const QUESTION: &str = "What do you need to finish this?";

fn backlog_of(org: &Org, sprint: &str, condition: &str) -> Vec<u64> {
    let query = format!(
        "SELECT [System.Id] FROM WorkItems WHERE [System.IterationPath] = 'Dock Yard\\{sprint}' \
         AND [System.WorkItemType] IN ('User Story', 'Bug', 'Task') AND {condition}"
    );
    ids(&org.api("POST", "_apis/wit/wiql", json!({"query": query}))["workItems"])
}

/// The sprint's open items and its closed ones.
fn work_of(org: &Org, sprint: &str) -> [Vec<u64>; 2] {
    ["NOT IN ('Closed', 'Removed')", "= 'Closed'"]
        .map(|test| backlog_of(org, sprint, &format!("[System.State] {test}")))
}

fn assert_is_closed(org: &Org, [open, closed]: [Vec<u64>; 2], stuck: u32) {
    assert!(!open.is_empty() && !closed.is_empty());
    assert_eq!(work_of(org, "Sprint 27"), [Vec::new(), closed]);
    let [next, _] = work_of(org, "Sprint 28");
    assert!(open.iter().all(|id| next.contains(id)), "{next:?} lacks some of {open:?}");
    assert_eq!(item(org, stuck)["fields"]["System.IterationPath"], r"Dock Yard\Sprint 28");
    let newest = &served(org, &format!("wit/workItems/{stuck}/comments"))["comments"][0];
    assert_has(newest["text"].as_str().unwrap(), &[QUESTION]);
}

/// Closing a sprint must not make it look any more finished.
fn assert_sums_up(summary: &str, stand_up: &str) {
    let done = number_after(stand_up, "Points: ");
    let all = number_after(stand_up, &format!("Points: {done} of "));
    assert!(done < all);
    assert_has(summary, &[&format!("| {done} of {all} |"), "## Carried over", "Sprint 28"]);
}

#[test]
fn by_commands() {
    let org = Org::start();
    let (user, before) = (User::of(&org), work_of(&org, "Sprint 27"));
    let mut person = Person::new(&user);

    let stand_up = person.runs("sprint");
    let stuck = id_beside(&stand_up, "Login to the carrier portal");
    person.runs(&format!("wi comment {stuck} '{QUESTION}'"));
    assert_has(&person.runs("sprint close current --yes"), &[r"to Dock Yard\Sprint 28"]);
    let summary = person.runs("report generate sprint");

    person.has_done(JOB);
    assert_sums_up(&summary, &stand_up);
    assert_is_closed(&org, before, stuck);
}

#[test]
fn by_tools() {
    let org = Org::start();
    let (user, before) = (User::of(&org), work_of(&org, "Sprint 27"));
    let mut agent = Agent::new(&user);

    let stand_up = agent.reads("sprint_show", json!({}));
    let stuck = id_beside(&stand_up, "Login to the carrier portal");
    agent.writes("work_item_comment_add", json!({"id": stuck, "text": QUESTION}), QUESTION);
    agent.writes("sprint_close", json!({"sprint": "current"}), "Close Sprint 27");
    let summary = agent.reads("report_generate", json!({"template": "sprint"}));

    agent.has_done(JOB);
    assert_sums_up(&summary, &stand_up);
    assert_is_closed(&org, before, stuck);
}
