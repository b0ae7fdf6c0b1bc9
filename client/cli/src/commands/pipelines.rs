//! `ado pipeline` and `ado run`.

use ado_protocol::pipelines::{
    Approve, CancelRun, DownloadArtifacts, ExplainRun, GetPipeline, GetRun, GetTimeline,
    ListApprovals, ListArtifacts, ListPipelines, ListRuns, ReadLog, Reject, RetryRun, RunChoice,
    RunPipeline, WatchRun,
};
use ado_protocol::{Outcome, Result};
use clap::Args;

use crate::command::Command;
use crate::output::{self, Format};
use crate::shell::Shell;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::group("pipeline", "List, show and run pipelines").with([
            Command::of::<ListPipelines>("list"),
            Command::of::<GetPipeline>("show"),
            Command::custom("run", queue).writing(),
        ]),
        Command::of::<GetRun>("run").with([
            Command::of::<ListRuns>("list"),
            Command::of::<GetRun>("show"),
            Command::of::<ExplainRun>("why"),
            Command::of::<WatchRun>("watch"),
            Command::of::<GetTimeline>("timeline"),
            Command::custom("log", log),
            Command::of::<ListArtifacts>("artifacts"),
            Command::of::<DownloadArtifacts>("download"),
            Command::of::<CancelRun>("cancel"),
            Command::of::<RetryRun>("retry"),
            Command::of::<ListApprovals>("approvals"),
            Command::of::<Approve>("approve"),
            Command::of::<Reject>("reject"),
        ]),
    ]
}

/// Queue a run of a pipeline.
#[derive(Args)]
struct Queue {
    #[command(flatten)]
    run: RunPipeline,
    /// Follow the run as `run watch` does, and exit with 1 unless it succeeded.
    #[arg(long)]
    watch: bool,
    /// Keep waiting while somebody else decides an approval.
    #[arg(long, requires = "watch")]
    past_approvals: bool,
}

fn queue(shell: &mut Shell, asked: Queue) -> Result<()> {
    match shell.call(&asked.run)? {
        // A run that is not as it was asked for must be reported now, not when it has ended.
        Outcome::Done(run) if asked.watch && !shell.has_failures() => {
            output::remark(&format!("Queued {}", run.label()));
            let choice = RunChoice { run: Some(run.url) };
            shell.run(&WatchRun { choice, past_approvals: asked.past_approvals })
        }
        outcome => shell.show(&outcome),
    }
}

fn log(shell: &mut Shell, asked: ReadLog) -> Result<()> {
    match shell.format {
        Format::Text => shell.call(&ReadLog { stream: true, ..asked }).map(drop),
        _ => shell.run(&asked),
    }
}
