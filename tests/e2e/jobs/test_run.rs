//! "Run `Lane checks` of `Gate release 4.2` on the lane kiosk, and file a bug for what fails."

use serde_json::json;

use super::{Agent, Person, find, id_beside, item, number_after, served};
use crate::support::{Org, User, assert_has};

const JOB: &str = "Run a test plan and file a bug";
const PLAN: &str = "Gate release 4.2";
const SUITE: &str = "Lane checks";
const TITLE: &str = "An expired code gets no new slot";

/// The case that fails at the kiosk, and the one that passes.
fn try_out(cases: &str) -> (u32, u32) {
    assert_has(cases, &["Lane kiosk", "Expected: The kiosk offers the next free slot"]);
    (id_beside(cases, "mistyped booking code"), id_beside(cases, "let a late truck in"))
}

fn assert_is_recorded(org: &Org, run: u32, (failed, passed): (u32, u32), bug: u32) {
    assert_eq!(served(org, &format!("test/runs/{run}"))["state"], "Completed");
    let results = served(org, &format!("test/runs/{run}/results"));
    assert_eq!(results["count"], 2);
    for (case, outcome) in [(failed, "Failed"), (passed, "Passed")] {
        let result = find(&results["value"], "/testCase/id", &case.to_string());
        assert_eq!(result["outcome"], outcome);
        assert_eq!(result["configuration"]["name"], "Lane kiosk");
    }
    let bug = item(org, bug);
    assert_eq!(bug["fields"]["System.Title"], TITLE);
    let steps = bug["fields"]["Microsoft.VSTS.TCM.ReproSteps"].as_str().unwrap();
    assert_has(steps, &[&format!("test run {run}")]);
    let link = find(&bug["relations"], "/rel", "Microsoft.VSTS.Common.TestedBy-Forward");
    assert!(link["url"].as_str().unwrap().ends_with(&format!("/{failed}")), "{link}");
}

#[test]
fn by_commands() {
    let org = Org::start();
    let user = User::of(&org);
    let mut person = Person::new(&user);

    let (failed, passed) = try_out(&person.runs(&format!("test cases '{PLAN}' '{SUITE}' --steps")));
    let place = format!("--plan '{PLAN}' --suite '{SUITE}' --configuration 'Lane kiosk'");
    let recorded = person.runs(&format!("test record {failed}=failed {passed}=passed {place}"));
    let run = number_after(&recorded, "Test run ");
    let text = format!("--title '{TITLE}' --description 'Step 2, in test run {run}'");
    let bug = number_after(&person.runs(&format!("wi create --type Bug {text}")), "Bug ");
    let linked = person.runs(&format!("wi link add {bug} {failed} --type tested-by"));
    assert_has(&linked, &[&format!("tested-by {failed}")]);

    person.has_done(JOB);
    assert_is_recorded(&org, run, (failed, passed), bug);
}

#[test]
fn by_tools() {
    let org = Org::start();
    let user = User::of(&org);
    let mut agent = Agent::new(&user);

    let cases = agent.reads("test_cases", json!({"plan": PLAN, "suite": SUITE, "steps": true}));
    let (failed, passed) = try_out(&cases);
    let outcomes = [format!("{failed}=failed"), format!("{passed}=passed")];
    let record =
        json!({"outcomes": outcomes, "plan": PLAN, "suite": SUITE, "configuration": "Lane kiosk"});
    let run = number_after(&agent.writes("test_record", record, "2 outcomes"), "Test run ");
    let description = format!("Step 2, in test run {run}");
    let report = json!({"type": "Bug", "title": TITLE, "description": description});
    let bug = number_after(&agent.writes("work_item_create", report, TITLE), "Bug ");
    let link = json!({"id": bug, "target": failed, "type": "tested by"});
    agent.writes("work_item_link_add", link, &format!("tested-by {failed}"));

    agent.has_done(JOB);
    assert_is_recorded(&org, run, (failed, passed), bug);
}
