//! `sprint close`, and what the reports make of a closed sprint.

use serde_json::{Value, json};

use crate::support::{Org, User, assert_has, ids};

fn figures(user: &User, sprint: &str) -> Value {
    let report = user.ado("sprint").arg(sprint).json();
    json!([report["points"], report["pointsDone"], report["total"]["states"]])
}

/// The summary's headline figures and its burndown.
fn summary(user: &User, options: &str) -> String {
    let text = user.ado(&format!("report generate sprint {options}")).exits(0);
    assert_eq!(text.stderr, "");
    text.stdout.split("## By person").next().unwrap().into()
}

fn iteration(user: &User, id: u64) -> Value {
    user.ado(&format!("wi {id}")).json()["fields"]["System.IterationPath"].take()
}

#[test]
fn a_sprint_that_is_over_keeps_its_figures_when_its_work_is_finished_later() {
    let org = Org::start();
    let user = User::of(&org);
    user.ado("sync").ok();
    let sources = ["--sprint previous --local", "--sprint previous --live"];
    let reports = || (figures(&user, "previous"), sources.map(|it| summary(&user, it)));
    let before = reports();

    let moved = ids(&user.ado("sprint close previous --yes").json());
    assert_eq!(iteration(&user, moved[0]), r"Dock Yard\Sprint 27");
    assert_eq!(reports(), before);
    let all = Vec::from_iter(moved.iter().map(u64::to_string)).join(" ");
    user.ado(&format!("wi update {all} --state Closed --yes")).ok();
    assert_eq!(reports(), before);

    let report = user.ado("sprint previous").json();
    assert_eq!(ids(&report["carriedOver"]).len(), moved.len());
    assert_has(&report["carriedOver"][0]["note"].to_string(), &["Sprint 27"]);
    assert_eq!(report["stuck"], json!([]));
    assert_eq!(report["total"]["remainingHours"], 0.);
}

#[test]
fn work_that_is_finished_after_an_early_close_counts_only_in_its_new_sprint() {
    let org = Org::start();
    let user = User::of(&org);
    user.ado("sync").ok();
    let moved = ids(&user.ado("sprint close current --yes").json());
    let reports = || (figures(&user, "current"), summary(&user, "--local"));
    let before = reports();
    let all = Vec::from_iter(moved.iter().map(u64::to_string)).join(" ");
    user.ado(&format!("wi update {all} --state Closed --yes")).ok();
    assert_eq!(reports(), before);
    assert_ne!(figures(&user, "next")[1], 0.);
}

#[test]
fn closing_asks_first_moves_only_the_teams_work_and_can_be_undone() {
    let org = Org::start();
    let user = User::of(&org);
    let before = figures(&user, "27");
    assert_has(
        &user.ado("sprint close 27").fails(7),
        &["Close Sprint 27", r"→ Dock Yard\Sprint 28"],
    );
    assert_has(&user.ado("sprint close 27 --to current").fails(2), &["to itself"]);
    assert_has(&user.ado("sprint close 29").fails(2), &["no sprint after", "--to backlog"]);

    let moved =
        ids(&user.ado("sprint close current --team 'Crane Crew' --to backlog --yes").json());
    assert!(moved.contains(&17) && !moved.contains(&7), "{moved:?}");
    assert_eq!(iteration(&user, 17), "Dock Yard");
    assert_eq!(user.ado("sprint").json()["carriedOver"], json!([]), "the others still work in it");
    user.ado("wi undo --yes").ok();
    assert_eq!(figures(&user, "27"), before);

    user.ado("sprint close current --yes").ok();
    assert_eq!(figures(&user, "27"), before);
    assert_has(&user.ado("sprint close current").exits(0).stderr, &["nothing unfinished"]);
}

#[test]
fn a_report_that_cannot_see_the_past_says_so() {
    let org = Org::start();
    let user = User::of(&org);
    user.ado("sync").ok();
    user.ado("sprint close current --yes").ok();
    org.fault(json!({"fault": "forbidden", "path": "wiql"}));
    assert_has(&user.ado("report generate sprint").ok(), &["lack what was carried over"]);
}
