//! `ado status`.

use serde_json::{Value, json};

use crate::support::{Org, User, assert_has, ids};

fn pull_ids(list: &Value) -> Vec<u64> {
    list.as_array().unwrap().iter().map(|it| it["pullRequestId"].as_u64().unwrap()).collect()
}

#[test]
fn each_part_agrees_with_the_command_that_it_stands_for() {
    let org = Org::start();
    let user = User::of(&org);
    let status = user.ado("status --top 1000 --since 29d").json();
    assert_eq!(status["incomplete"], json!([]));

    let in_project = |name| ids(&user.ado("wi list --mine --top 1000 --project").arg(name).json());
    let mine = ["Dock Yard", "Fleet"].map(in_project);
    assert!(mine.iter().all(|project| !project.is_empty()));
    let (mut mine, mut shown) = (mine.concat(), ids(&status["items"]));
    mine.sort_unstable();
    shown.sort_unstable();
    assert_eq!(shown, mine);

    assert!(pull_ids(&status["reviews"]).contains(&40));
    assert_eq!(status["reviews"], user.ado("prs --waiting").json());
    assert_eq!(pull_ids(&status["blocked"]), [42], "the draft is left out");
    let checks = user.ado("pr checks 42 --json").exits(1).json();
    let reasons = status["blocked"][0]["reasons"].as_array().unwrap();
    assert!(reasons.len() >= 3 && checks["checks"].as_array().unwrap().starts_with(reasons));
    assert_eq!(ids(&status["failedRuns"]), [1042]);
    let since = status["since"].as_str().unwrap();
    assert_ne!(status["mentions"], json!([]));
    assert_eq!(status["mentions"], user.ado("mentions --since").arg(since).json());
}

#[test]
fn a_review_that_is_asked_of_my_team_waits_until_one_of_us_votes() {
    let org = Org::start();
    let user = User::of(&org);
    let ask = |id: u32, team: &str| {
        let team = org.api("GET", &format!("_apis/projects/Dock%20Yard/teams/{team}"), Value::Null);
        let repository = user.ado(&format!("pr {id}")).json()["repository"]["id"].take();
        let [repository, team] = [&repository, &team["id"]].map(|it| it.as_str().unwrap());
        let route =
            format!("_apis/git/repositories/{repository}/pullRequests/{id}/reviewers/{team}");
        org.api("PUT", &route, json!({"vote": 0}));
    };
    let waiting = || pull_ids(&user.ado("status").json()["reviews"]);
    ask(38, "Customs%20Desk");
    assert_eq!(waiting(), [40], "that team is not mine");
    for id in [38, 40, 42] {
        ask(id, "Crane%20Crew");
        ask(id, "Dock%20Yard%20Team");
    }
    assert_eq!(waiting(), [40, 38], "each once, and never my own");
    assert_eq!(pull_ids(&user.ado("prs --waiting --project Fleet").json()), [38]);
    user.ado("pr vote 38 approve").env("ADO_PAT", "demo-colleague").ok();
    assert_eq!(waiting(), [40, 38], "she is not of the crane crew");
    user.ado("pr vote 38 approve").ok();
    assert_eq!(waiting(), [40]);

    org.fault(json!({"fault": "forbidden", "path": "_apis/teams"}));
    let without = user.ado("prs --waiting --no-daemon --json").exits(0);
    assert_eq!(pull_ids(&without.json()), [40]);
    assert_has(&without.stderr, &["your teams are missing"]);
}

#[test]
fn what_has_been_dealt_with_leaves() {
    let org = Org::start();
    let user = User::of(&org);
    user.ado("pr vote 40 approve").ok();
    user.ado("pr abandon 42 --yes").ok();
    let status = user.ado("status").json();
    assert!(!pull_ids(&status["reviews"]).contains(&40));
    assert_eq!(status["blocked"], json!([]));
}

#[test]
fn a_project_narrows_it_and_a_cut_list_says_so() {
    let org = Org::start();
    let user = User::of(&org);
    let ran = user.ado("status --project fleet --top 1 --json").exits(0);
    assert_eq!(ran.json()["items"][0]["fields"]["System.TeamProject"], "Fleet");
    assert_eq!(ran.json()["failedRuns"], json!([]));
    assert_has(&ran.stderr, &["more open items than these 1", "--top"]);
    assert_has(&user.ado("status --project Flet").fails(2), &["no project `Flet`", "Fleet"]);
}

#[test]
fn a_part_that_fails_never_passes_for_empty() {
    let org = Org::start();
    let user = User::of(&org);
    org.fault(json!({"fault": "forbidden", "path": "build/builds"}));
    let ran = user.ado("status").exits(4);
    assert_has(&ran.stdout, &["(incomplete)", "Your open items"]);
    assert_has(&ran.stderr, &["Your failed runs", "1 more failed too"]);
    let status = user.ado("status --json").exits(4).json();
    assert_eq!(status["incomplete"], json!(["failedRuns"]));
    assert_eq!(pull_ids(&status["blocked"]), [42]);
}

#[test]
fn every_connection_is_asked_and_one_that_fails_is_named() {
    let (east, west, user) = (Org::start(), Org::start(), User::new());
    for (name, org) in [("east", &east), ("again", &east), ("west", &west)] {
        user.ado(&format!("connection add {name} --org {} --pat demo", org.url)).ok();
    }
    let connections = |status: Value| -> Vec<_> {
        let mut names = status["failedRuns"].as_array().unwrap().clone();
        names.sort_by_key(|run| run["connection"].to_string());
        names.iter().map(|run| run["connection"].clone()).collect()
    };
    assert_eq!(connections(user.ado("status").json()), ["again", "west"]);
    assert_eq!(connections(user.ado("status --connections west").json()), ["west"]);

    west.fault(json!({"fault": "unauthorized"}));
    user.ado("daemon stop").ok();
    let ran = user.ado("status --json").exits(4);
    assert_eq!(ran.stderr.matches("west:").count(), 1, "{}", ran.stderr);
    assert_eq!(ran.json()["incomplete"].as_array().unwrap().len(), 5);
    assert_eq!(connections(ran.json()), ["again"]);
}
