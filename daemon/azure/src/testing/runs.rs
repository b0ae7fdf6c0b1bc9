//! Test runs and their results.

use std::cmp::Reverse;

use ado_protocol::Time;
use ado_protocol::testing::{TestResult, TestRun};
use futures::future::try_join_all;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::read_outcome;
use crate::loose::Loose;
use crate::{Client, Listing, Permit, Request, Result};

const ROUTE: &str = "test/runs";
const PAGE_SIZE: usize = 1000;
/// A query by date spans no more than this.
const QUERY_DAYS: u16 = 7;
const QUERY_PAGE_SIZE: usize = 100;

#[derive(Debug, Clone, Copy)]
pub enum RunsOf {
    Plan(u32),
    Build(u32),
    Since(Time),
}

/// What to record in one result.
pub struct Verdict<'a> {
    pub result: u32,
    /// Such as `Failed`.
    pub outcome: &'a str,
    pub comment: Option<&'a str>,
}

impl Client {
    /// Newest first. The service lists the oldest first, so every page is read.
    pub async fn test_runs(&self, project: &str, of: RunsOf) -> Result<Vec<TestRun>> {
        let request = Request::get(ROUTE).project(project);
        let by = |name, value: String| {
            let request = request.clone().query(name, value).query("includeRunDetails", true);
            self.list_by_skip(request, PAGE_SIZE, None)
        };
        let listings = match of {
            RunsOf::Plan(plan) => vec![by("planId", plan.to_string()).await?],
            RunsOf::Build(run) => {
                vec![by("buildUri", format!("vstfs:///Build/Build/{run}")).await?]
            }
            RunsOf::Since(Time(since)) => {
                // The server's clock may be ahead of this one.
                let end = Timestamp::now() + SignedDuration::from_mins(5);
                let week = SignedDuration::from_hours(24 * i64::from(QUERY_DAYS));
                let ends = std::iter::successors(Some(end), |end| Some(*end - week));
                let weeks = ends.take_while(|end| *end > since).map(|end| {
                    let start = since.max(end - week);
                    let request = request.clone().query("minLastUpdatedDate", Time(start));
                    let request = request.query("maxLastUpdatedDate", Time(end));
                    self.list(request.query("$top", QUERY_PAGE_SIZE), None)
                });
                try_join_all(weeks).await?
            }
        };
        let listed = listings.into_iter().flat_map(|listing| listing.items);
        let mut runs: Vec<_> = listed.map(|run| self.read_test_run(project, &run)).collect();
        runs.sort_by_key(|run| Reverse(run.id));
        runs.dedup_by_key(|run| run.id);
        Ok(runs)
    }

    pub async fn test_run(&self, project: &str, id: u32) -> Result<TestRun> {
        self.test_run_from(Request::get(ROUTE).segment(id), project).await
    }

    /// It has a result for each point, and stays open until it is completed.
    pub async fn create_test_run(
        &self,
        permit: Permit,
        project: &str,
        name: &str,
        plan: u32,
        points: &[u32],
    ) -> Result<TestRun> {
        let body = json!({ "name": name, "plan": { "id": plan.to_string() }, "pointIds": points });
        self.test_run_from(Request::post(permit, ROUTE).json(&body), project).await
    }

    pub async fn complete_test_run(
        &self,
        permit: Permit,
        project: &str,
        id: u32,
    ) -> Result<TestRun> {
        let request = Request::patch(permit, ROUTE).segment(id);
        self.test_run_from(request.json(&json!({ "state": "Completed" })), project).await
    }

    /// With no `outcomes`, all of them.
    pub async fn test_results(
        &self,
        project: &str,
        run: u32,
        outcomes: &[&str],
        limit: Option<usize>,
    ) -> Result<Listing<TestResult>> {
        let outcomes = Some(outcomes.join(",")).filter(|outcomes| !outcomes.is_empty());
        let request = results_of(Request::get(ROUTE), project, run).query_if("outcomes", outcomes);
        Ok(self.list_by_skip(request, PAGE_SIZE, limit).await?.map(read_result))
    }

    pub async fn record_outcomes(
        &self,
        permit: Permit,
        project: &str,
        run: u32,
        verdicts: &[Verdict<'_>],
    ) -> Result<()> {
        let update = |verdict: &Verdict| {
            // An outcome reaches its test point only once the result is completed.
            let mut update =
                json!({ "id": verdict.result, "outcome": verdict.outcome, "state": "Completed" });
            verdict.comment.inspect(|comment| update["comment"] = json!(comment));
            update
        };
        let request = results_of(Request::patch(permit, ROUTE), project, run);
        self.send(request.json(&verdicts.iter().map(update).collect::<Vec<_>>())).await.map(drop)
    }

    async fn test_run_from(&self, request: Request, project: &str) -> Result<TestRun> {
        Ok(self.read_test_run(project, &self.json(request.project(project)).await?))
    }

    fn read_test_run(&self, project: &str, run: &Loose) -> TestRun {
        let id = run.count("id");
        let levels = ["stage", "phase", "job"];
        let of = |level, member: &str| format!("pipelineReference/{level}Reference/{member}");
        let job = levels.map(|level| run.text(&of(level, &format!("{level}Name")))).join("/");
        TestRun {
            id,
            name: run.text("name"),
            project: run.text("project/name"),
            state: run.text("state"),
            plan: run.id("plan/id"),
            build: run.id("build/id"),
            attempt: (job, levels.map(|level| run.count(&of(level, "attempt")))),
            total: run.count("totalTests"),
            passed: run.count("passedTests"),
            incomplete: run.count("incompleteTests"),
            started: run.time("startedDate"),
            completed: run.time("completedDate"),
            url: self.page(project, "_testManagement/runs", "runId", id),
        }
    }
}

fn results_of(request: Request, project: &str, run: u32) -> Request {
    request.project(project).segment(run).segment("results")
}

fn read_result(result: Loose) -> TestResult {
    let titles = ["automatedTestName", "testCaseTitle", "testCase/name"];
    TestResult {
        id: result.count("id"),
        case: result.id("testCase/id"),
        title: titles.into_iter().find_map(|path| result.some_text(path)).unwrap_or_default(),
        configuration: result.text("configuration/name"),
        outcome: read_outcome(&result, "outcome"),
        comment: result.text("comment"),
        error: result.text("errorMessage"),
        stack_trace: result.text("stackTrace"),
    }
}
