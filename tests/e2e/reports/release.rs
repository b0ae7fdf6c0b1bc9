//! Release notes between two runs.

use serde_json::{Value, json};

use super::{column, table};
use crate::support::{Org, User, assert_has};

const API: &str = "Dock Yard/_apis/git/repositories/api";

fn link(org: &Org, item: u32, name: &str, url: String) {
    let link = json!({"rel": "ArtifactLink", "url": url, "attributes": {"name": name}});
    let patch = json!([{"op": "add", "path": "/relations/-", "value": link}]);
    org.api("PATCH", &format!("_apis/wit/workitems/{item}"), patch);
}

fn push(org: &Org, onto: &str, message: &str) -> String {
    let change =
        json!({"changeType": "edit", "item": {"path": "/n"}, "newContent": {"content": message}});
    let push = json!({"refUpdates": [{"name": "refs/heads/main", "oldObjectId": onto}],
        "commits": [{"comment": message, "changes": [change]}]});
    org.api("POST", &format!("{API}/pushes"), push)["commits"][0]["commitId"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn every_commit_pull_request_and_run_in_between_is_asked() {
    let org = Org::with_items(420);
    let user = User::of(&org);
    let repo = org.api("GET", API, Value::Null);
    let ids = [&repo["project"]["id"], &repo["id"]].map(|it| it.as_str().unwrap()).join("%2F");
    let queue = || {
        org.api("POST", "Dock Yard/_apis/build/builds", json!({"definition": {"id": 1}}))["id"]
            .clone()
    };
    let mut tip = user.ado("run 1039").json()["commit"].as_str().unwrap().to_owned();
    for count in 0..230 {
        tip = push(&org, &tip, &format!("Change {count}"));
        match count {
            0 => link(&org, 412, "Fixed in Commit", format!("vstfs:///Git/Commit/{ids}%2F{tip}")),
            100 => link(&org, 7, "Build", format!("vstfs:///Build/Build/{}", queue())),
            170.. => {
                link(&org, count, "Fixed in Commit", format!("vstfs:///Git/Commit/{ids}%2F{tip}"))
            }
            _ => {}
        }
    }
    let notes = format!("report generate release-notes --from-run 1032 --to-run {}", queue());

    let report = user.ado(&notes).json();
    let parts = ["New", "Fixed", "Other"].map(|part| column(table(&report, part), "ID"));
    let mut listed = Vec::from_iter(
        parts.iter().flat_map(|it| it.as_array().unwrap()).map(|it| it.as_u64().unwrap()),
    );
    listed.sort_unstable();
    // 10 is of the pull request that was merged before all these.
    assert_eq!(listed, Vec::from_iter([7, 10].into_iter().chain(170..230).chain([412])));
    assert_eq!(report["notes"], json!([]));

    org.fault(json!({"fault": "forbidden", "path": "/commits"}));
    let partial = user.ado(&notes).exits(4).stdout;
    assert_has(&partial, &["> **Note:** the notes may be incomplete", "[#229]"]);
    assert!(!partial.contains("[#412]"));
}

#[test]
fn two_runs_must_be_in_order_and_of_one_repository() {
    let org = Org::with_items(40);
    let user = User::of(&org);
    let notes = |from, to| {
        user.ado(&format!("report generate release-notes --from-run {from} --to-run {to}"))
    };
    let merged = notes(1032, 1039).ok();
    assert!(merged.contains("2 commits") && !merged.contains("no work item"), "{merged}");
    assert_has(&notes(1038, 1039).ok(), &["0 commits", "no work items"]);
    assert_has(&notes(1039, 1032).fails(2), &["is not before"]);
    assert_has(&notes(1034, 1039).fails(2), &["different repositories"]);
    notes(1032, 9999).fails(1);
}

#[test]
fn one_run_is_compared_with_the_last_that_passed_before_it() {
    let org = Org::start();
    let user = User::of(&org);
    let notes = |runs: &str| user.ado(&format!("report generate release-notes {runs}"));
    // 1036 passed in between, on another branch. 1040 is the first on its own.
    for (from, to) in [(1032, 1039), (1039, 1040)] {
        let both = format!("--from-run {from} --to-run {to}");
        assert_eq!(notes(&format!("--to-run {to}")).ok(), notes(&both).ok());
    }
    assert_has(&notes("--to-run 1034").fails(2), &["no run of docs-site passed", "--from-run"]);
}
