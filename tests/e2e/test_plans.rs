//! `test …`.

use serde_json::{Value, json};

use crate::support::{Org, User, assert_has, ids};

const STEPS: &str = "Microsoft.VSTS.TCM.Steps";

fn steps_xml(org: &Org, id: u32) -> String {
    let item = org.api("GET", &format!("_apis/wit/workitems/{id}"), Value::Null);
    item["fields"][STEPS].as_str().unwrap().into()
}

/// The latest outcome of each point of a case in plan 5.
fn outcomes(user: &User, case: u32) -> Value {
    let points = user.ado(&format!("test points 5 --case {case}")).json();
    points.as_array().unwrap().iter().map(|point| point["outcome"].clone()).collect()
}

#[test]
fn plans_and_suites_go_by_id_name_or_url() {
    let org = Org::start();
    let user = User::of(&org);
    assert_eq!(ids(&user.ado("test plans --active").json()), [5, 9]);
    assert_eq!(ids(&user.ado("test plan 'gate release 4.2'").json()["suites"]), [6, 7, 8]);
    assert_eq!(user.ado("test suites 5").json()[2]["requirement"], 5);
    assert_eq!(ids(&user.ado("test cases 5").json()), [77, 153, 193, 273]);
    let url = format!("{}/Dock%20Yard/_testPlans/execute?planId=5&suiteId=7", org.url);
    for place in ["5 7", "5 'lane checks'", &url] {
        assert_eq!(ids(&user.ado(&format!("test cases {place}")).json()), [77, 153]);
        assert_eq!(ids(&user.ado(&format!("test suite {place}")).json()["points"]).len(), 4);
    }
    assert_has(&user.ado("test cases 5 lanes").fails(1), &["no suite `lanes`", "Lane checks"]);
}

#[test]
fn a_long_suite_is_read_to_its_last_page_or_says_that_it_was_not() {
    let org = Org::start();
    let user = User::of(&org);
    let create = json!({
        "method": "PATCH",
        "uri": "/Dock Yard/_apis/wit/workitems/$Test Case?api-version=7.1",
        "headers": { "Content-Type": "application/json-patch+json" },
        "body": [{ "op": "add", "path": "/fields/System.Title", "value": "Another check" }],
    });
    for count in [200, 200, 45] {
        org.api("POST", "_apis/wit/$batch", json!(vec![&create; count]));
    }
    let whole = user.ado("test cases Regression --json").exits(0);
    assert_eq!((ids(&whole.json()).len(), whole.stderr.as_str()), (450, ""));
    assert_eq!(org.requests("/TestCase").len(), 3);
    assert_has(&user.ado("test points 9 --top 200").exits(0).stderr, &["more than these 200"]);
    org.fault(json!({ "fault": "repeat_token", "path": "/TestCase" }));
    assert_has(&user.ado("test cases 9").fails(5), &["repeated a page"]);
}

#[test]
fn steps_are_readable_with_shared_steps_in_their_place() {
    let org = Org::start();
    let user = User::of(&org);
    let steps = [
        "1. Arrive an hour after the slot",
        "   Expected: The barrier stays down",
        "2. Call the gate clerk (shared steps 113)",
        "   2.1. Press Help",
        "        Expected: The clerk answers within 30 seconds",
        "   2.2. Give the lane number",
        "3. Have the clerk override the slot",
    ];
    assert_has(&user.ado("test case 153").ok(), &[&steps.join("\n")]);
    let all = user.ado("test cases 5 --steps").ok();
    assert_has(&all, &["Type a|b <c> as", "it is not a code", "Reply <NO> to", "3.1. Press Help"]);
    assert_has(&user.ado("test case 7").fails(2), &["Bug 7 has no test steps"]);

    org.api("DELETE", "_apis/wit/workitems/113", Value::Null);
    let partial = user.ado("test case 153").exits(1);
    assert_has(&(partial.stdout + &partial.stderr), &["3. Have the clerk", "no work item 113"]);
}

#[test]
fn editing_one_step_keeps_every_other_byte() {
    let org = Org::start();
    let user = User::of(&org);
    let (before, rev) = (steps_xml(&org, 77), user.ado("test case 77").json()["rev"].take());
    let edited = user.ado("test step 77 2 --expected 'It shows <Expired> & beeps'").json();
    assert_eq!(edited["steps"][1]["expected"], "It shows <Expired> & beeps");
    let escaped = "It shows &amp;lt;Expired&amp;gt; &amp;amp; beeps";
    let after = before.replace("The kiosk offers the next free slot", escaped);
    assert_eq!(steps_xml(&org, 77), after);

    user.ado(&format!("test step 77 1 --action Late --rev {rev}")).fails(6);
    assert_has(&user.ado("test step 77 3 --action x").fails(2), &["ado test step 113"]);
    assert_has(&user.ado("test step 77 0 --action x").fails(2), &["has 3 steps"]);
    assert_eq!(steps_xml(&org, 77), after);
}

#[test]
fn steps_are_added_and_removed_anywhere_and_no_id_is_used_twice() {
    let org = Org::start();
    let user = User::of(&org);
    let actions = |case: Value| {
        let steps = case["steps"].as_array().unwrap().iter();
        Vec::from_iter(steps.map(|it| it["action"].as_str().unwrap().to_owned()))
    };
    // 77 ends with shared steps, 153 has them in the middle, and 273 has one step.
    for case in [77, 153, 273] {
        let mut model = actions(user.ado(&format!("test case {case}")).json());
        let step = |number: usize, rest: &str| {
            actions(user.ado(&format!("test step {case} {number} {rest}")).json())
        };
        for number in [model.len() + 1, 2, 1] {
            let action = format!("Press <{number}> & wait");
            model.insert(number - 1, action.clone());
            assert_eq!(step(number, &format!("--add --action '{action}' --expected Beep")), model);
        }
        let ids = |xml: &str| {
            let ids = xml.split(r#" id=""#).skip(1).map(|it| it.split('"').next().unwrap());
            Vec::from_iter(ids.map(|id| id.parse::<u32>().unwrap()))
        };
        let used = ids(&steps_xml(&org, case));
        assert_eq!(std::collections::HashSet::<_>::from_iter(&used).len(), used.len());
        while !model.is_empty() {
            let index = model.len() / 2;
            model.remove(index);
            assert_eq!(step(index + 1, "--remove"), model);
        }
        assert_eq!(step(1, "--add --action Again"), ["Again"]);
        assert!(ids(&steps_xml(&org, case)).last() > used.iter().max());
    }
    assert_has(&user.ado("test step 77 3 --add --action x").fails(2), &["has 1 step"]);
    assert_has(&user.ado("test step 77 1 --add --action ' '").fails(2), &["needs an action"]);
}

#[test]
fn changes_of_steps_are_undone_unless_somebody_has_made_another() {
    let org = Org::start();
    let (user, before) = (User::of(&org), steps_xml(&org, 77));
    let changes = ["1 --remove", "1 --action Wave", "3 --add --action Wait"];
    for change in changes {
        user.ado(&format!("test step 77 {change}")).ok();
    }
    for _ in changes {
        user.ado("wi undo").ok();
    }
    assert_eq!(steps_xml(&org, 77), before);

    user.ado("test step 77 1 --remove").ok();
    User::of(&org).ado("test step 77 1 --action Theirs").ok();
    user.ado("wi undo").fails(6);
    assert_has(&steps_xml(&org, 77), &["Theirs"]);
}

#[test]
fn the_work_item_commands_show_steps_and_never_erase_them() {
    let org = Org::start();
    let (user, before) = (User::of(&org), steps_xml(&org, 77));
    assert_has(&user.ado("wi 77").ok(), &["## Steps", "1. Type a|b <c>", "3. (shared steps 113)"]);
    user.ado("wi update 77 --title Renamed --description Why").ok();
    assert_has(&user.ado("wi update 77 --field 'Steps=1. Go'").fails(2), &["ado test step"]);
    assert_eq!(steps_xml(&org, 77), before);
    user.ado("wi update 313 --field").arg(format!("Steps={before}")).ok();
    assert_eq!(steps_xml(&org, 313), before);
}

#[test]
fn an_outcome_reaches_the_one_point_that_was_meant_and_its_run_is_completed() {
    let org = Org::start();
    let user = User::of(&org);
    let record = |rest: &str| user.ado(&format!("test record --plan 5 {rest}"));
    assert_has(&record("77=failed").fails(2), &["--configuration", "Clerk's tablet, Lane kiosk"]);
    assert_has(&record("77=failed --config phone").fails(2), &["no configuration `phone`"]);
    assert_has(&record("153=passed --config 'lane kiosk'").fails(2), &["--suite", "Lane checks"]);
    assert_has(&record("193=passed 313=passed").fails(1), &["313 is not in"]);
    assert_has(&record("193=green").fails(2), &["Passed, Failed"]);
    assert_eq!(ids(&user.ado("test runs --plan 5").json()), [302]);

    let run = record(r#"77=failed --configuration "clerk's tablet" -m 'No beep'"#).json();
    assert_eq!(
        (&run["state"], &run["results"][0]["comment"]),
        (&json!("Completed"), &json!("No beep"))
    );
    assert_eq!(outcomes(&user, 77), json!([null, "failed"]));
}

#[test]
fn a_run_is_started_filled_in_and_completed() {
    let org = Org::start();
    let user = User::of(&org);
    let run = user.ado("test start 5 'Lane checks' --name Friday").json();
    assert_eq!((&run["id"], &run["total"]), (&json!(305), &json!(4)));
    user.ado("test record 77=pass --run 305").fails(2);
    user.ado("test record 193=pass --run 305").fails(1);
    user.ado("test record 77=pass 153=n/a --run 305 --config 'Lane kiosk'").ok();
    assert_eq!(outcomes(&user, 77), json!(["passed", null]));
    assert_eq!(user.ado("test run 305").json()["state"], "InProgress");
    assert_eq!(user.ado("test results 305 --outcome not-applicable").json()[0]["case"], 153);
    assert_has(&user.ado("test complete 305 --dry-run").ok(), &["2 tests will stay without"]);
    assert_eq!(user.ado("test complete 305").json()["state"], "Completed");
    assert_has(&user.ado("test record 77=fail --run 305").fails(6), &["has ended"]);
}

#[test]
fn a_recording_that_breaks_off_names_the_run_that_it_left() {
    let org = Org::start();
    org.fault(json!({ "fault": "forbidden", "method": "PATCH" }));
    let said = User::of(&org).ado("test record 193=failed --plan 5").fails(4);
    assert_has(&said, &["test run 305 was created", "--run 305"]);
}

#[test]
fn test_runs_are_listed_newest_first_a_week_at_a_time() {
    let org = Org::start();
    let user = User::of(&org);
    let week = user.ado("test runs --json").exits(0);
    assert_eq!(ids(&week.json()), [304, 303, 302]);
    assert_has(&week.stderr, &["last 7 days"]);
    assert_eq!(ids(&user.ado("test runs --since 30d").json()), [304, 303, 302, 301]);
    assert_has(&user.ado("test runs --since 367d").fails(2), &["over a year", "--plan"]);
    assert_eq!(ids(&user.ado("test runs --build 1042").json()), [304]);
}

#[test]
fn a_changed_step_is_in_the_mirror_when_the_command_returns() {
    let org = Org::start();
    let user = User::of(&org);
    user.ado("sync").ok();
    let saved = user.ado("test step 77 1 --expected Refused").json();
    assert_eq!(user.ado("wi 77 --local").json()["rev"], saved["rev"]);
}
