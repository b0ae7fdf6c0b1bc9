//! `pipeline …`, and the commands that list, follow and steer runs.

use ado_azure::{Clients, Credential, Network, OrganizationUrl, Token};
use ado_protocol::Time;
use serde_json::{Value, json};

use crate::support::{Org, User, assert_has, ids, wait_until};

/// An organization whose new runs take `step_ms` for each step.
fn org_at(step_ms: u64) -> Org {
    let org = Org::start();
    org.settings(json!({ "step_ms": step_ms }));
    org
}

fn writes(org: &Org) -> usize {
    org.requests("_apis/").iter().filter(|request| request["method"] != "GET").count()
}

fn enter_clone(user: &User, org: &Org, repository: &str, branch: &str) {
    user.git(&format!("init --quiet --initial-branch {branch}"));
    user.git(&format!("remote add origin {}/Dock%20Yard/_git/{repository}", org.url));
}

#[test]
fn a_pipeline_goes_by_its_id_its_name_its_path_or_its_url() {
    let org = Org::start();
    let user = User::of(&org);
    let all = user.ado("pipeline list").json();
    assert_eq!(ids(&all), [1, 2, 4, 3]);
    assert_eq!(all[0]["latestRun"]["result"], "failed");
    let url = format!("{}/Dock%20Yard/_build?definitionId=2", org.url);
    for name in ["2", "DEPLOY", "Release/deploy", &url] {
        let shown = user.ado("pipeline show").arg(name).json();
        assert_eq!(ids(&shown["runs"]), [1043, 1033], "{name}");
        assert_eq!(shown["variables"], json!(["reason"]));
    }
    assert_has(&user.ado("pipeline show api-cl").fails(1), &["no pipeline `api-cl`", "api-ci"]);
}

#[test]
fn runs_are_filtered_by_the_service_and_followed_to_their_last_page() {
    let org = Org::start();
    org.settings(json!({ "list_page_size": 2 }));
    let user = User::of(&org);
    let listed = |filter: &str| ids(&user.ado(&format!("run list {filter}")).json());
    assert_eq!(listed("").len(), 11);
    assert_eq!(listed("--status failed --mine"), [1042]);
    assert_eq!(listed("--pipeline api-ci --branch main"), [1039, 1032]);
    assert_eq!(listed("--status cancelled"), [1035]);
    assert_eq!(listed("--status partial"), [1036]);
    assert_has(&user.ado("run list --top 3").exits(0).stderr, &["more than these 3"]);
    assert_has(&user.ado("run list --status red").fails(2), &["queued, running"]);
    org.fault(json!({ "fault": "repeat_token", "path": "build/builds" }));
    assert_has(&user.ado("run list").fails(5), &["repeated a page"]);
}

#[test]
fn runs_of_several_connections_are_merged_and_one_that_fails_is_named() {
    let (one, two) = (org_at(0), Org::start());
    let user = User::of(&one);
    let table = |name, org: &Org| format!("[connections.{name}]\nurl = '{}'\n", org.url);
    user.configure(&(table("one", &one) + &table("two", &two)));
    user.ado("pipeline run api-ci --yes").ok();
    let list = "run list --connections two,one --pipeline api-ci --top 3 --json";
    let runs = user.ado(list).exits(0).json();
    assert_eq!(ids(&runs), [1044, 1042, 1042]);
    assert_eq!(runs[0]["connection"], "one");
    two.fault(json!({ "fault": "forbidden" }));
    let partial = user.ado(list).exits(4);
    assert_eq!(ids(&partial.json()), [1044, 1042, 1041]);
    assert_has(&partial.stderr, &["two: "]);
}

#[test]
fn my_failed_run_stops_mattering_once_anybodys_run_passes_on_its_branch() {
    let org = org_at(0);
    let credential = Credential::fixed("the test", Token::pat(ado_demo::TOKEN).unwrap());
    let url = OrganizationUrl::parse(&org.url).unwrap();
    let client = Clients::default().get(&url, credential, Network::default()).unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let failed = || {
        let runs = runtime.block_on(client.my_failed_runs(ado_demo::PROJECT, Time::default()));
        runs.unwrap().iter().map(|run| run.id).collect::<Vec<_>>()
    };
    for (branch, left) in [("main", &[1042][..]), ("bugfix/gateway-pool", &[])] {
        let run = json!({ "definition": { "id": 1 }, "sourceBranch": branch });
        org.api("POST", "Dock Yard/_apis/build/builds", run);
        assert_eq!(failed(), left);
    }
}

#[test]
fn a_run_is_queued_only_with_consent_and_with_its_branch_and_values() {
    let org = Org::start();
    let user = User::of(&org);
    let command = "pipeline run deploy --branch release/4.2 -p env=prod --var reason=a=b";
    let change = ["Release\\deploy on release/4.2", "parameter env=prod", "variable reason=a=b"];
    assert_has(&user.ado(command).fails(7), &change);
    assert_has(&user.ado(command).arg("--dry-run").ok(), &change);
    assert_has(&user.ado("pipeline run deploy --ref x --yes").fails(2), &["--ref"]);
    assert_has(&user.ado("pipeline run deploy -p env --yes").fails(2), &["NAME=VALUE"]);
    assert_has(&user.ado("pipeline run deploy --branch '' --yes").fails(2), &["no branch"]);
    assert_eq!(writes(&org), 0);

    assert_eq!(user.ado(command).arg("--yes").json()["branch"], "release/4.2");
    let queued = org.api("GET", "Dock Yard/_apis/build/builds/1044", Value::Null);
    assert_eq!(queued["sourceBranch"], "refs/heads/release/4.2");
    assert_eq!(queued["templateParameters"], json!({ "env": "prod" }));
    assert_eq!(queued["parameters"], r#"{"reason":"a=b"}"#);
}

#[test]
fn a_run_that_lands_on_another_branch_is_an_error_and_is_not_watched() {
    let org = Org::start();
    org.settings(json!({ "runs_ignore_branch": true }));
    let command = "pipeline run deploy -b release/4.2 -p env=prod --watch --yes";
    let said = User::of(&org).ado(command).fails(2);
    assert_has(&said, &["queued on main instead of release/4.2", "ado run cancel 1044"]);
}

#[test]
fn a_run_that_cannot_be_queued_says_what_validation_found() {
    let org = Org::start();
    let user = User::of(&org);
    for (arguments, found) in [
        ("docs-site", "File /pipelines/templates/site.yml not found"),
        ("deploy -p enw=prod", "Unexpected parameter 'enw'"),
        ("api-ci --branch nowhere", "Unable to resolve the reference 'refs/heads/nowhere'"),
    ] {
        assert_has(&user.ado(&format!("pipeline run {arguments} --yes")).fails(2), &[found]);
    }
    assert_has(&user.ado("run why 1034").ok(), &["site.yml not found"]);
}

#[test]
fn a_lost_reply_never_queues_a_second_run() {
    let org = Org::start();
    org.fault(json!({ "fault": "lose_reply", "method": "POST" }));
    assert_has(&User::of(&org).ado("pipeline run api-ci --yes").fails(5), &["outcome is unknown"]);
    assert_eq!(writes(&org), 1);
}

#[test]
fn the_branch_comes_from_a_clone_of_the_pipelines_own_repository() {
    let org = Org::start();
    let user = User::of(&org);
    assert_has(&user.ado("run why").fails(2), &["no git branch", "ado run list"]);
    enter_clone(&user, &org, "api", "bugfix/gateway-pool");
    assert_has(&user.ado("pipeline run api-ci --dry-run").ok(), &["on bugfix/gateway-pool"]);
    assert_has(&user.ado("pipeline run docs-site --dry-run").ok(), &["on main"]);
    assert_eq!(user.ado("run why").json()["run"]["id"], 1042);
    user.git("switch --quiet --create main");
    assert_eq!(ids(&user.ado("run list --branch .").json()), [1039, 1038, 1032]);
}

#[test]
fn a_read_only_project_refuses_every_write_even_when_named_by_its_id() {
    let org = Org::start();
    let user = User::of(&org);
    let projects = "projects.'Dock Yard'.safety = 'readonly'";
    user.configure(&format!("[connections.harbor]\nurl = '{}'\n{projects}\n", org.url));
    let id = org.api("GET", "_apis/projects/Dock Yard", Value::Null)["id"].take();
    for command in [
        "pipeline run 1",
        "run cancel 1043",
        "run retry 1042",
        "run approve 1043",
        "run reject 1043",
        "test start 5",
        "test record 193=passed --plan 5",
    ] {
        let refused = user.ado(&format!("{command} --yes --project {id}")).fails(7);
        assert_has(&refused, &["Dock Yard is read-only"]);
    }
    assert_eq!(writes(&org), 0);
}

#[test]
fn watching_tells_what_happens_and_exits_with_the_result() {
    let org = org_at(0);
    let user = User::of(&org);
    assert_eq!(user.ado("pipeline run api-ci --watch --yes").json()["result"], "succeeded");
    assert_has(&user.ado("run watch 1042").fails(1), &["ado run why 1042"]);
    user.ado("run watch 1035").exits(1);
    user.ado("run watch 1036").exits(0);

    org.forget_requests();
    let watching = user.ado("run watch 1043 --past-approvals").spawn();
    wait_until("it has looked twice", || org.requests("1043/timeline").len() >= 2);
    user.ado("run reject 1043 --yes").ok();
    let watched = watching.wait();
    assert_eq!(watched.code, 1);
    assert_has(
        &watched.stderr,
        &["Roll out is waiting for approval", "failed     Roll out / Approval"],
    );
}

#[test]
fn a_script_is_told_what_a_run_waits_for() {
    let org = Org::start();
    let user = User::of(&org);
    let told = "Roll out is waiting for approval: `ado run approve 1043`";
    let watched = user.ado("run watch 1043 --json").exits(1);
    assert_eq!(watched.stderr.matches(told).count(), 1, "{}", watched.stderr);
    assert_eq!(watched.json()["status"], "inProgress");
    assert_eq!(watched.json()["approvals"], user.ado("run approvals 1043").json());
    for command in ["run 1043", "run why 1043"] {
        assert_has(&user.ado(command).run().stderr, &[told]);
    }
    org.fault(json!({"fault": "forbidden", "path": "pipelines/approvals"}));
    assert_has(&user.ado("run watch 1043").fails(4), &[told]);
}

#[test]
fn a_cancelled_run_ends_and_can_be_retried() {
    let org = org_at(3_600_000);
    let user = User::of(&org);
    assert_eq!(user.ado("pipeline run api-ci --yes").json()["status"], "notStarted");
    assert_eq!(user.ado("run timeline 1044").json(), json!([]));
    assert_has(&user.ado("run retry 1044 --yes").fails(6), &["has not ended"]);
    user.ado("run cancel 1044").ok();
    assert_eq!(user.ado("run watch 1044 --json").exits(1).json()["result"], "canceled");
    assert_has(&user.ado("run cancel 1044").fails(6), &["already ended"]);
    org.settings(json!({ "step_ms": 0 }));
    user.ado("run retry 1044 --yes").ok();
    user.ado("run watch 1044").ok();
}

#[test]
fn a_run_or_one_stage_is_retried() {
    let org = org_at(0);
    let user = User::of(&org);
    let attempts = |run: &str| {
        let stages = user.ado(run).json()["stages"].take();
        let stages = stages.as_array().unwrap().iter().filter(|it| it["type"] == "Stage");
        stages.map(|stage| stage["attempt"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_has(&user.ado("run retry 1041").fails(7), &["Retry the failed jobs of run 1041"]);
    user.ado("run retry 1041 --yes").ok();
    assert_eq!(attempts("run watch 1041"), [2, 1]);
    assert_has(&user.ado("run retry 1040 --yes").fails(6), &["no failed jobs", "--stage"]);
    assert_has(&user.ado("run retry 1033 --stage lanes --yes").fails(2), &["roll_out"]);
    assert_has(&user.ado("run retry 1033 --stage 'roll out' --yes").ok(), &["every job"]);
    assert_eq!(attempts("run 1033"), [1, 2]);
}

#[test]
fn an_approval_is_decided_by_its_run_or_its_own_id() {
    let org = org_at(0);
    let user = User::of(&org);
    user.ado("pipeline run deploy --yes").ok();
    let waiting = user.ado("run approvals").json();
    assert_eq!((&waiting[0]["run"], &waiting[0]["stage"]), (&json!(1043), &json!("Roll out")));
    assert_eq!(user.ado("run approvals 1044").json(), json!([waiting[1]]));

    let asked = user.ado("run approve 1043 -m 'Lane 4 is free'").fails(7);
    assert_has(&asked, &["Approve stage Roll out of run 1043", "env=prod", "Lane 4 is free"]);
    assert_has(&user.ado("run approve 1043 --stage Package --yes").fails(6), &["not waiting"]);
    assert_eq!(user.ado("run reject 1043 --yes").json()["status"], "rejected");
    assert_has(&user.ado("run why 1043").ok(), &["Roll out / Approval failed"]);
    user.ado(&format!("run approve {} --yes", waiting[1]["id"])).ok();
    user.ado("run watch 1044").ok();
    assert_eq!(user.ado("run approvals").json(), json!([]));
}

#[test]
fn a_filter_that_names_nothing_is_an_error_and_not_an_empty_list() {
    let org = Org::start();
    let user = User::of(&org);
    for line in ["run list --pipeline 99", "test runs --plan 99", "test runs --build 99"] {
        assert_has(&user.ado(line).fails(1), &["99"]);
    }
    assert_eq!(user.ado("run list --pipeline 3 --status failed").json(), json!([]));
    assert_has(&user.ado("run 1037").fails(1), &["not in Dock Yard", "--project"]);
}
