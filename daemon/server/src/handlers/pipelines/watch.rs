//! `run watch`.

use std::collections::HashSet;
use std::time::Duration;

use ado_protocol::pipelines::{Record, Run, Timeline, WatchRun, WatchedRun};
use ado_protocol::{Caller, ErrorKind, Event, Result};

use super::approvals::{awaited, pending, tell_awaited};
use super::runs::detail;
use crate::call::Call;

/// The pause between looks grows from the first to the second while nothing happens.
const PAUSES: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(5));
/// A long watch outlasts this many outages in a row.
const MOST_OUTAGES: u32 = 5;

pub(super) async fn watch(call: Call, asked: WatchRun) -> Result<WatchedRun> {
    let chosen = call.chosen_run(&asked.choice, |status| !status.is_completed()).await?;
    let (mut run, mut timeline) = chosen.with_timeline().await?;
    let mut told: HashSet<_> =
        timeline.0.iter().filter(|it| it.status.is_completed()).map(news_key).collect();
    let (mut pause, mut outages) = (PAUSES.0, 0);
    // A person reads the note and can act on it. A script or a model is stuck until this returns.
    let stops_at_approval = !asked.past_approvals && call.context().caller != Caller::Person;
    loop {
        for record in
            timeline.0.iter().filter(|it| !stops_at_approval || awaited(&run, it).is_none())
        {
            if let Some(news) = news(&run, record).filter(|_| told.insert(news_key(record))) {
                call.emit(Event::Note(news)).await;
                pause = PAUSES.0;
            }
        }
        if run.status.is_completed() {
            if run.status.failed() {
                call.notice(format!("`ado run why {}` says what went wrong", run.id));
            }
            // The timeline was read beside the run, and so may be a moment older.
            if timeline.0.iter().any(|record| !record.status.is_completed()) {
                timeline = chosen.timeline().await?;
            }
            return Ok(WatchedRun { detail: detail(run, timeline), approvals: Vec::new() });
        }
        if stops_at_approval && timeline.0.iter().any(|it| awaited(&run, it).is_some()) {
            let approvals = pending(&chosen, &run, &timeline.0).await;
            // The timeline takes a moment to show a decision.
            if !approvals.as_ref().is_ok_and(Vec::is_empty) {
                tell_awaited(&call, &run, &timeline);
                let approvals = approvals.map_err(|it| call.fail_part(it)).unwrap_or_default();
                return Ok(WatchedRun { detail: detail(run, timeline), approvals });
            }
        }
        report_progress(&call, &run, &timeline);
        tokio::time::sleep(pause).await;
        pause = pause.mul_f32(1.5).min(PAUSES.1);
        match chosen.with_timeline().await {
            Ok(newer) => ((run, timeline), outages) = (newer, 0),
            Err(error) if error.kind == ErrorKind::Unavailable && outages < MOST_OUTAGES => {
                call.emit(Event::Note(format!("still watching, though {}", error.message))).await;
                outages += 1;
            }
            Err(error) => return Err(error),
        }
    }
}

fn news_key(record: &Record) -> (String, u32, bool) {
    (record.id.clone(), record.attempt, record.status.is_completed())
}

fn news(run: &Run, record: &Record) -> Option<String> {
    if let Some(news) = awaited(run, record) {
        return Some(news);
    }
    let is_over = record.status.is_completed() && record.status.word() != "skipped";
    (is_over && (record.is_step() || record.is_approval())).then(|| {
        let took = record.took().map(|took| format!(" ({took})")).unwrap_or_default();
        format!("{:9}  {}{took}", record.status.cell().text, record.path())
    })
}

fn report_progress(call: &Call, run: &Run, timeline: &Timeline) {
    let steps = || timeline.0.iter().filter(|record| record.is_step());
    let current = timeline.0.iter().rfind(|record| record.status.is_running());
    let label = current.map_or_else(|| run.status.cell().text, Record::path);
    let done = steps().filter(|step| step.status.is_completed()).count() as u64;
    call.progress(label, done, Some(steps().count() as u64).filter(|total| *total > 0));
}
