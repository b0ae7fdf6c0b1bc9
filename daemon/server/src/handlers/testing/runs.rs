//! `test runs`, `run`, `results`, `start` and `complete`.

use ado_azure::Listing;
use ado_azure::testing::RunsOf;
use ado_protocol::testing::{
    CompleteTestRun, GetTestRun, ListTestResults, ListTestRuns, StartTestRun, TestPoint,
    TestResult, TestRun, TestRunDetail,
};
use ado_protocol::{Change, Error, Outcome, Result, Time, counted};

use super::plans::{Place, named_plan};
use super::record::{in_configuration, outcome};
use crate::call::Call;
use crate::days::past_day;
use crate::session::Session;
use crate::target::Reference;

const USUAL_TOP: usize = 50;

pub(super) async fn list(call: Call, asked: ListTestRuns) -> Result<Vec<TestRun>> {
    let (session, of) = match (asked.plan, asked.build, asked.since) {
        (Some(plan), None, None) => {
            let (session, id) = named_plan(&call, &plan).await?;
            (session, RunsOf::Plan(id))
        }
        (None, Some(build), None) => {
            let chosen = call.named_run(&build).await?;
            (chosen.session, RunsOf::Build(chosen.id))
        }
        (None, None, since) => {
            let since = first_moment(&call, since.as_deref())?;
            (call.session().await?, RunsOf::Since(since))
        }
        _ => return Err(Error::bad_input("give only one of --plan, --build and --since")),
    };
    let (client, project) = (&session.client, session.project()?);
    let runs = client.test_runs(project, of).await?;
    // A filter that names nothing is no error to the service.
    match of {
        RunsOf::Plan(id) if runs.is_empty() => drop(client.test_plan(project, id).await?),
        RunsOf::Build(id) if runs.is_empty() => drop(client.run(project, id).await?),
        _ => {}
    }
    Ok(call.listed(Listing::cut(runs, asked.top.or(Some(USUAL_TOP)))))
}

fn first_moment(call: &Call, since: Option<&str>) -> Result<Time> {
    if since.is_none() {
        call.notice("these are from the last 7 days; see --since and --plan");
    }
    let today = call.today()?;
    let day = past_day(since.unwrap_or("7d"), today)?;
    // The service is asked a week at a time.
    if day < past_day("366d", today)? {
        return Err(Error::bad_input(format!("{day} is over a year ago"))
            .hint("--plan and --build list test runs of any age"));
    }
    call.start_of(day)
}

pub(super) async fn named_run(call: &Call, text: &str) -> Result<(Session, u32)> {
    let reference = Reference::parse(text, "test run", &["runId", "runs"])?;
    Ok((call.session_for(&reference).await?, reference.id))
}

pub(super) async fn read_run(
    session: &Session,
    id: u32,
    limit: Option<usize>,
) -> Result<(TestRun, Listing<TestResult>)> {
    let (client, project) = (&session.client, session.project()?);
    let (run, results) =
        tokio::join!(client.test_run(project, id), client.test_results(project, id, &[], limit));
    Ok((run?, results?))
}

pub(super) async fn get(call: Call, asked: GetTestRun) -> Result<TestRunDetail> {
    let (session, id) = named_run(&call, &asked.run).await?;
    let (run, results) = read_run(&session, id, Some(USUAL_TOP)).await?;
    if results.more {
        call.notice(format!("these are the first {USUAL_TOP}; `ado test results {id}` has all"));
    }
    Ok(TestRunDetail { run, results: results.items })
}

pub(super) async fn results(call: Call, asked: ListTestResults) -> Result<Vec<TestResult>> {
    let outcomes = asked.outcomes.iter().map(|it| outcome(it)).collect::<Result<Vec<_>>>()?;
    let (session, id) = named_run(&call, &asked.run).await?;
    Ok(call
        .listed(session.client.test_results(session.project()?, id, &outcomes, asked.top).await?))
}

pub(super) async fn start(call: Call, asked: StartTestRun) -> Result<Outcome<TestRun>> {
    let cases = asked.cases.iter().map(|case| Ok(Reference::work_item(case)?.id));
    let cases = cases.collect::<Result<Vec<_>>>()?;
    let place = Place::find(&call, &asked.plan, asked.suite).await?;
    let all = place.points(&cases).await?;
    let wanted = asked.configuration.as_deref();
    for case in cases {
        let own = all.iter().filter(|point| point.case == case);
        in_configuration(&format!("test case {case}"), own, wanted, |point| &point.configuration)?;
    }
    let Place { session, plan, suite } = &place;
    let points = in_configuration(&suite.name, &all, wanted, |point| &point.configuration)?;
    if points.is_empty() {
        return Err(Error::not_found(format!("{} has no test points", suite.name)));
    }
    let name = asked.name.as_ref().unwrap_or(&plan.name);
    let summary = format!("Create the test run `{name}` with {}", counted(points.len(), "point"));
    let change = Change::new(&plan.project, summary).details(points.iter().map(|it| describe(it)));
    let ids: Vec<_> = points.iter().map(|point| point.id).collect();
    call.write(session, change, |permit| async move {
        Ok(session.client.create_test_run(permit, &plan.project, name, plan.id, &ids).await?)
    })
    .await
}

pub(super) fn describe(point: &TestPoint) -> String {
    format!("{} {} ({}, in {})", point.case, point.title, point.configuration, point.suite)
}

pub(super) async fn complete(call: Call, asked: CompleteTestRun) -> Result<Outcome<TestRun>> {
    let (session, id) = &named_run(&call, &asked.run).await?;
    let run = &session.client.test_run(session.project()?, *id).await?;
    must_be_open(run)?;
    let unrun =
        format!("{} will stay without an outcome", counted(run.incomplete as usize, "test"));
    let change = Change::new(&run.project, format!("Complete test run {id}: {}", run.name))
        .details((run.incomplete > 0).then_some(unrun));
    call.write(session, change, |permit| async move {
        Ok(session.client.complete_test_run(permit, &run.project, run.id).await?)
    })
    .await
}

pub(super) fn must_be_open(run: &TestRun) -> Result<()> {
    if run.is_open() {
        return Ok(());
    }
    Err(Error::conflict(format!("test run {} has ended: it is {}", run.id, run.state))
        .hint("`ado test start` creates another"))
}
