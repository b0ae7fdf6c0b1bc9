//! `run list`, `show`, `timeline`, `cancel` and `retry`.

use ado_azure::Listing;
use ado_azure::pipelines::RunFilter;
use ado_protocol::pipelines::{
    CancelRun, GetRun, GetTimeline, ListRuns, Record, RetryRun, Run, RunDetail, RunList, Timeline,
};
use ado_protocol::{Change, Done, Error, Outcome, Result};

use super::approvals::tell_awaited;
use super::choice::pipeline_id;
use crate::call::Call;
use crate::session::Session;

const USUAL_TOP: usize = 20;

/// Each of `--status`, with the service's status and result.
const STATUSES: [(&str, Option<&str>, Option<&str>); 7] = [
    ("queued", Some("notStarted"), None),
    ("running", Some("inProgress"), None),
    ("completed", Some("completed"), None),
    ("succeeded", None, Some("succeeded")),
    ("partial", None, Some("partiallySucceeded")),
    ("failed", None, Some("failed")),
    ("canceled", None, Some("canceled")),
];

pub(super) async fn list(call: Call, asked: ListRuns) -> Result<RunList> {
    let top = Some(asked.top.unwrap_or(USUAL_TOP));
    let (call, asked) = (&call, &asked);
    let answers = match &asked.pipeline {
        Some(pipeline) if call.context().scope.connections.is_empty() => {
            let (session, id) = call.named_pipeline(pipeline).await?;
            vec![(None, matching(call, &session, asked, Some(id), top).await?)]
        }
        name => {
            let ask = |target| async move {
                let session = call.sign_in(target)?;
                let id = match name {
                    Some(name) => Some(pipeline_id(&session, name).await?),
                    None => None,
                };
                matching(call, &session, asked, id, top).await
            };
            call.across_connections(ask).await?
        }
    };
    let named = |(connection, listing): (Option<String>, Listing<Run>)| {
        listing.map(|run| Run { connection: connection.clone(), ..run })
    };
    Ok(RunList(call.listed(Listing::newest(answers.into_iter().map(named), top, |run| run.queued))))
}

async fn matching(
    call: &Call,
    session: &Session,
    asked: &ListRuns,
    pipeline: Option<u32>,
    top: Option<usize>,
) -> Result<Listing<Run>> {
    let (status, result) =
        asked.status.as_deref().map(status_filter).transpose()?.unwrap_or_default();
    let me = if asked.mine { Some(session.client.signed_in().await?) } else { None };
    let branch = call.given_branch(asked.branch.as_deref()).await?;
    let filter = RunFilter {
        pipeline,
        status,
        result,
        branch: branch.as_deref(),
        requested_for: me.as_ref().map(|me| &*me.user.id),
        ..RunFilter::default()
    };
    let (client, project) = (&session.client, session.project()?);
    let runs = match (asked.branch.as_deref(), &branch) {
        (Some("."), Some(current)) => call.runs_here(session, current, filter, top).await?,
        _ => client.runs(project, filter, top).await?,
    };
    // A filter that names nothing is no error to the service.
    if let Some(id) = pipeline.filter(|_| runs.items.is_empty()) {
        client.pipeline(project, id).await?;
    }
    Ok(runs)
}

fn status_filter(given: &str) -> Result<(Option<&'static str>, Option<&'static str>)> {
    let wanted = given.trim().to_lowercase().replace("cancelled", "canceled");
    let found = STATUSES.into_iter().find(|&(ours, status, result)| {
        ours == wanted || status.or(result).is_some_and(|it| it.eq_ignore_ascii_case(&wanted))
    });
    found.map(|(_, status, result)| (status, result)).ok_or_else(|| {
        Error::bad_input(format!("a run is never `{given}`"))
            .hint(format!("use one of: {}", STATUSES.map(|(ours, ..)| ours).join(", ")))
    })
}

pub(super) async fn get(call: Call, asked: GetRun) -> Result<RunDetail> {
    let (run, timeline) = call.chosen_run(&asked.choice, |_| true).await?.with_timeline().await?;
    tell_awaited(&call, &run, &timeline);
    Ok(detail(run, timeline))
}

pub(super) fn detail(run: Run, timeline: Timeline) -> RunDetail {
    RunDetail { run, stages: timeline.0.into_iter().filter(|it| !it.is_step()).collect() }
}

pub(super) async fn timeline(call: Call, asked: GetTimeline) -> Result<Timeline> {
    let (run, timeline) = call.chosen_run(&asked.choice, |_| true).await?.with_timeline().await?;
    if timeline.0.is_empty() {
        call.notice(format!("run {} has not run anything: see `ado run {0}`", run.id));
    }
    Ok(timeline)
}

pub(super) async fn cancel(call: Call, asked: CancelRun) -> Result<Outcome<Run>> {
    let chosen = &call.named_run(&asked.run).await?;
    let run = &chosen.run().await?;
    if run.status.is_completed() {
        let message = format!("run {} has already ended: {}", run.id, run.status.cell().text);
        return Err(Error::conflict(message));
    }
    let change = Change::new(&run.project, format!("Cancel {}", run.label()));
    call.write(&chosen.session, change, |permit| async move {
        Ok(chosen.client().cancel_run(permit, &run.project, run.id).await?)
    })
    .await
}

pub(super) async fn retry(call: Call, asked: RetryRun) -> Result<Outcome<Done>> {
    let chosen = &call.named_run(&asked.run).await?;
    let (run, timeline) = &chosen.with_timeline().await?;
    let stage = asked.stage.map(|name| stage_named(timeline, &name)).transpose()?;
    let (what, status) = match stage {
        Some(stage) => (format!("stage {} of {}", stage.name, run.label()), &stage.status),
        None => (run.label(), &run.status),
    };
    if !status.is_completed() {
        let hint = format!("wait for it with `ado run watch {}`, or cancel it", run.id);
        return Err(Error::conflict(format!("{what} has not ended")).hint(hint));
    }
    let all_jobs = status.passed();
    if all_jobs && stage.is_none() {
        return Err(Error::conflict(format!("{what} has no failed jobs"))
            .hint("run a stage again with --stage, or queue a new run with `ado pipeline run`"));
    }
    let jobs = format!("{} of {what}", if all_jobs { "every job" } else { "the failed jobs" });
    let change = Change::new(&run.project, format!("Retry {jobs}")).details(parameters(run));
    call.write(&chosen.session, change, |permit| async move {
        let (client, project) = (chosen.client(), &run.project);
        match stage {
            Some(it) => {
                client.retry_stage(permit, project, run.id, &it.identifier, all_jobs).await?
            }
            None => client.retry_run(permit, project, run.id).await?,
        }
        Ok(Done::new(format!("Retrying {jobs}. Follow it with `ado run watch {}`.", run.id)))
    })
    .await
}

/// They can decide where a run deploys to, so whoever consents must see them.
pub(super) fn parameters(run: &Run) -> impl Iterator<Item = String> {
    run.parameters.iter().map(|(name, value)| format!("parameter {name}={value}"))
}

pub(super) fn stage_named<'a>(timeline: &'a Timeline, name: &str) -> Result<&'a Record> {
    let stages = || timeline.0.iter().filter(|record| record.is_stage());
    // Identifiers are unique, and the names that are displayed need not be.
    let exact = stages().find(|stage| stage.identifier.eq_ignore_ascii_case(name));
    match (exact, &stages().filter(|stage| stage.is(name)).collect::<Vec<_>>()[..]) {
        (Some(stage), _) | (None, &[stage]) => Ok(stage),
        _ => Err(Error::bad_input(format!("`{name}` is not one stage of this run"))
            .suggest(name, stages().map(|stage| &stage.identifier))),
    }
}
