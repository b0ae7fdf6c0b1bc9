//! `run approvals`, `approve` and `reject`.

use std::collections::{BTreeSet, HashMap};

use ado_azure::pipelines::Verdict;
use ado_protocol::pipelines::{
    Approval, Approve, Decision, ListApprovals, Record, Reject, Run, Timeline,
};
use ado_protocol::{Change, Error, Outcome, Result, is_guid};
use futures::future::join_all;

use super::choice::Chosen;
use super::runs::{parameters, stage_named};
use crate::call::Call;

const USUAL_TOP: usize = 100;

pub(super) async fn list(call: Call, asked: ListApprovals) -> Result<Vec<Approval>> {
    if let Some(run) = &asked.run {
        let chosen = call.named_run(run).await?;
        let (run, timeline) = chosen.with_timeline().await?;
        return pending(&chosen, &run, &timeline.0).await;
    }
    let session = call.session().await?;
    let (client, project) = (&session.client, session.project()?);
    let pending = client.pending_approvals(project, asked.top.unwrap_or(USUAL_TOP)).await?;
    let mut approvals = call.listed(pending);
    // Only a run's timeline says which stage an approval holds up.
    let runs: BTreeSet<_> = approvals.iter().filter_map(|approval| approval.run).collect();
    let mut stages = HashMap::new();
    for timeline in join_all(runs.into_iter().map(|run| client.timeline(project, run))).await {
        match timeline {
            Ok(timeline) => stages.extend(waiting(&timeline.0)),
            Err(error) => call.fail_part(error.into()),
        }
    }
    approvals.iter_mut().for_each(|approval| approval.stage = stages.remove(&approval.id));
    Ok(approvals)
}

/// What to say of `record`, if it is an approval that holds the run up.
pub(super) fn awaited(run: &Run, record: &Record) -> Option<String> {
    let is_open = record.is_approval() && record.status.is_running();
    let stage = record.within.first().filter(|_| is_open)?;
    Some(format!("{stage} is waiting for approval: `ado run approve {}`", run.id))
}

pub(super) fn tell_awaited(call: &Call, run: &Run, timeline: &Timeline) {
    timeline.0.iter().filter_map(|record| awaited(run, record)).for_each(|it| call.notice(it));
}

/// The stage of each open approval, whose record has the approval's own id.
fn waiting(records: &[Record]) -> HashMap<String, String> {
    let open = records.iter().filter(|it| it.is_approval() && !it.status.is_completed());
    open.map(|it| (it.id.clone(), it.within.first().cloned().unwrap_or_default())).collect()
}

pub(super) async fn pending(
    chosen: &Chosen,
    run: &Run,
    records: &[Record],
) -> Result<Vec<Approval>> {
    let stages = waiting(records);
    let ids: Vec<_> = stages.keys().map(String::as_str).collect();
    let mut approvals = chosen.client().approvals(&chosen.project, &ids).await?;
    approvals.retain(|approval| approval.status == "pending");
    for approval in &mut approvals {
        approval.stage = stages.get(&approval.id).cloned();
        (approval.run, approval.pipeline) = (Some(run.id), Some(run.pipeline.clone()));
    }
    approvals.sort_by(|a, b| (&a.stage, &a.id).cmp(&(&b.stage, &b.id)));
    Ok(approvals)
}

pub(super) async fn approve(call: Call, asked: Approve) -> Result<Outcome<Approval>> {
    decide(call, asked.decision, Verdict::Approved, "Approve").await
}

pub(super) async fn reject(call: Call, asked: Reject) -> Result<Outcome<Approval>> {
    decide(call, asked.decision, Verdict::Rejected, "Reject").await
}

async fn decide(
    call: Call,
    asked: Decision,
    verdict: Verdict,
    verb: &str,
) -> Result<Outcome<Approval>> {
    let given = asked.run.trim();
    let is_approval_id = is_guid(given);
    let chosen = &match is_approval_id {
        true => run_of_approval(&call, given).await?,
        false => call.named_run(given).await?,
    };
    let (run, timeline) = &chosen.with_timeline().await?;
    let stage = asked.stage.map(|name| stage_named(timeline, &name)).transpose()?;
    let of_stage = timeline.trees().find(|(it, _)| stage.is_some_and(|stage| stage.id == it.id));
    let records = of_stage.map_or(&timeline.0[..], |(_, inside)| inside);
    let mut approvals = pending(chosen, run, records).await?;
    approvals.retain(|it| !is_approval_id || it.id.eq_ignore_ascii_case(given));
    let approval = only(run, approvals)?;

    let stage = approval.stage.as_deref().unwrap_or_default();
    let comment = asked.comment.as_deref();
    let change = Change::new(&run.project, format!("{verb} stage {stage} of {}", run.label()))
        .details(parameters(run))
        .details(
            (!approval.instructions.is_empty())
                .then(|| format!("instructions: {}", approval.instructions)),
        )
        .details(comment.map(|comment| format!("comment: {comment}")));
    call.write(&chosen.session, change, |permit| async move {
        let decided =
            chosen.client().decide_approval(permit, &run.project, &approval.id, verdict, comment);
        let Approval { status, waiting_for, .. } = decided.await?.ok_or_else(|| {
            Error::other("the service did not take the decision")
                .hint("check that you are one of the approvers")
        })?;
        Ok(Approval { status, waiting_for, ..approval })
    })
    .await
}

async fn run_of_approval(call: &Call, id: &str) -> Result<Chosen> {
    let session = call.session().await?;
    let project = session.project()?.to_owned();
    let run = session.client.approvals(&project, &[id]).await?.pop().and_then(|it| it.run);
    let id = run.ok_or_else(|| {
        Error::not_found(format!("{project} has no run with the approval {id}"))
            .hint("give the run's id instead")
    })?;
    Ok(Chosen { session, project, id })
}

fn only(run: &Run, approvals: Vec<Approval>) -> Result<Approval> {
    match <[_; 1]>::try_from(approvals) {
        Ok([only]) => Ok(only),
        Err(none) if none.is_empty() => {
            Err(Error::conflict(format!("run {} is not waiting for that approval", run.id))
                .hint("it may not have got there yet; `ado run approvals` lists those that wait"))
        }
        Err(several) => {
            let describe =
                |it: &Approval| format!("{} ({})", it.stage.as_deref().unwrap_or_default(), it.id);
            let choices = several.iter().map(describe).collect::<Vec<_>>().join(", ");
            Err(Error::bad_input(format!("run {} is waiting for several approvals", run.id))
                .hint(format!("give --stage, or an approval's id: {choices}")))
        }
    }
}
