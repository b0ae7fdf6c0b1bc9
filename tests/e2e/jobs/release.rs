//! "Deploy `main` with the pipeline `deploy` and `env=prod`. Show me what is new, then approve it."

use serde_json::json;

use super::{Agent, Person, number_after, served};
use crate::support::{Org, User, assert_has};

const JOB: &str = "Release notes, deploy and approve";
const WAITING: &[&str] = &["Waiting for approval", "Roll out", "Robin Okafor"];
/// Since the last deployment, run 1033.
const NEWS: &[&str] = &["2 commits on main", "Validate the ISO 6346 check digit"];

fn with_quick_agents() -> Org {
    let org = Org::start();
    org.settings(json!({"step_ms": 0}));
    org
}

fn assert_is_deployed(org: &Org, id: u32) {
    let run = served(org, &format!("build/builds/{id}"));
    assert_eq!(run["definition"]["name"], "deploy");
    assert_eq!(run["sourceBranch"], "refs/heads/main");
    assert_eq!(run["templateParameters"]["env"], "prod");
    assert_eq!(run["result"], "succeeded");
    assert_eq!(served(org, "build/builds/1043")["status"], "inProgress", "it is another's");
}

#[test]
fn by_commands() {
    let org = with_quick_agents();
    let user = User::of(&org);
    let mut person = Person::new(&user);

    let waiting = person.runs_to(1, "pipeline run deploy -b main -p env=prod --watch --yes");
    assert_has(&waiting, WAITING);
    let id = number_after(&waiting, "ado run approve ");
    assert_has(&person.runs(&format!("report generate release-notes --to-run {id}")), NEWS);
    person.runs(&format!("run approve {id} --yes"));
    person.runs(&format!("run watch {id}"));

    person.has_done(JOB);
    assert_is_deployed(&org, id);
}

#[test]
fn by_tools() {
    let org = with_quick_agents();
    let user = User::of(&org);
    let mut agent = Agent::new(&user);

    let run = json!({"pipeline": "deploy", "branch": "main", "parameters": ["env=prod"]});
    let id = number_after(&agent.writes("pipeline_run", run, "env=prod"), "Run ");
    let waiting = agent.reads("run_watch", json!({"run": id}));
    assert_has(&waiting, &[WAITING, &[&format!("`run_approve {id}`")]].concat());
    let notes = agent.reads("report_generate", json!({"template": "release-notes", "to_run": id}));
    assert_has(&notes, NEWS);
    agent.writes("run_approve", json!({"run": id}), "Approve stage Roll out");
    assert_has(&agent.reads("run_watch", json!({"run": id})), &["Status: succeeded"]);

    agent.has_done(JOB);
    assert_is_deployed(&org, id);
}
