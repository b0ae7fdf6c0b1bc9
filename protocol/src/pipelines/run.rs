//! A run, and the operations on a whole run.

use std::collections::BTreeMap;

use clap::Args;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Approval, Record};
use crate::identity::Person;
use crate::{Cell, Document, Done, Effect, Operation, Outcome, Render, Row, Table, Time, Tone};

/// List a project's runs, newest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListRuns {
    /// Only runs of this pipeline: its name, id or URL.
    #[arg(long)]
    pub pipeline: Option<String>,
    /// Only runs of this branch; `.` is the current one.
    #[arg(long)]
    pub branch: Option<String>,
    /// Only runs that are queued, running, completed, succeeded, partial, failed or canceled.
    #[arg(long, alias = "result")]
    pub status: Option<String>,
    /// Only runs that were requested for you.
    #[arg(long)]
    pub mine: bool,
    /// The most runs to list (default 20).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListRuns {
    const METHOD: &'static str = "run.list";
    const EFFECT: Effect = Effect::Read;
    type Output = RunList;
}

#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunChoice {
    /// The run's id or URL (default: the current branch's latest).
    pub run: Option<String>,
}

/// Show a run and its stages.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetRun {
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: RunChoice,
}

impl Operation for GetRun {
    const METHOD: &'static str = "run.get";
    const EFFECT: Effect = Effect::Read;
    type Output = RunDetail;
}

/// Follow a run to its end or, except at a terminal, to an approval. Exits with 1 unless it
/// succeeded.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct WatchRun {
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: RunChoice,
    /// Keep waiting while somebody else decides an approval.
    #[arg(long)]
    #[serde(default)]
    pub past_approvals: bool,
}

impl Operation for WatchRun {
    const METHOD: &'static str = "run.watch";
    const EFFECT: Effect = Effect::Read;
    type Output = WatchedRun;
}

/// Cancel a run.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct CancelRun {
    /// The run's id or URL.
    pub run: String,
}

impl Operation for CancelRun {
    const METHOD: &'static str = "run.cancel";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Run>;
}

/// Run the failed jobs of a run, or of one stage, again.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct RetryRun {
    /// The run's id or URL.
    pub run: String,
    /// Only this stage. One that succeeded is run again in full.
    #[arg(long)]
    pub stage: Option<String>,
}

impl Operation for RetryRun {
    const METHOD: &'static str = "run.retry";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<Done>;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub id: u32,
    /// Such as `20270102.3`.
    pub number: String,
    pub pipeline: String,
    pub pipeline_id: u32,
    pub project: String,
    #[serde(flatten)]
    pub status: Status,
    /// A branch's name, or any other ref in full.
    pub branch: String,
    pub commit: String,
    pub reason: String,
    pub requested_for: Option<Person>,
    pub parameters: BTreeMap<String, String>,
    /// Why the pipeline's definition could not be run.
    pub validation_errors: Vec<String>,
    pub queued: Option<Time>,
    pub started: Option<Time>,
    pub finished: Option<Time>,
    pub url: String,
    /// Which organization it is from, when several were asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
}

/// How far a run or a part of one is, in the service's words, which are an open set.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub status: String,
    /// Missing until it has completed.
    pub result: Option<String>,
}

impl Status {
    pub fn is_completed(&self) -> bool {
        self.status == "completed"
    }

    pub fn is_running(&self) -> bool {
        self.status == "inProgress"
    }

    /// Whether it passed, with or without failures that were allowed.
    pub fn passed(&self) -> bool {
        matches!(self.word(), "succeeded" | "partiallySucceeded" | "succeededWithIssues")
    }

    pub fn failed(&self) -> bool {
        self.word() == "failed"
    }

    /// The result if there is one, else the status.
    pub fn word(&self) -> &str {
        self.result.as_deref().unwrap_or(&self.status)
    }

    pub fn cell(&self) -> Cell {
        let (text, tone) = match self.word() {
            "succeeded" => ("succeeded", Tone::Good),
            "failed" => ("failed", Tone::Bad),
            "partiallySucceeded" | "succeededWithIssues" => ("partial", Tone::Warning),
            "inProgress" => ("running", Tone::Warning),
            "notStarted" => ("queued", Tone::Quiet),
            other => (other, Tone::Quiet),
        };
        Cell::new(text).tone(tone)
    }
}

/// `4m 12s`, up to now if it has not finished.
pub(super) fn took(started: Option<Time>, finished: Option<Time>) -> Option<String> {
    let end = finished.map_or_else(Timestamp::now, |time| time.0);
    let seconds = end.duration_since(started?.0).as_secs().max(0);
    Some(match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, seconds) => format!("{minutes}m {seconds}s"),
        (hours, minutes, _) => format!("{hours}h {minutes}m"),
    })
}

impl Run {
    /// "run 1042 of api-ci on main".
    pub fn label(&self) -> String {
        format!("run {} of {} on {}", self.id, self.pipeline, self.branch)
    }

    pub fn id_cell(&self) -> Cell {
        Cell::new(self.id).link(&self.url)
    }

    fn requester(&self) -> Cell {
        self.requested_for.as_ref().map(|person| &person.display_name).into()
    }
}

impl Row for Run {
    const COLUMNS: &[&str] = &["ID", "Status", "Pipeline", "Branch", "For", "Queued", "Took"];

    fn cells(&self) -> Vec<Cell> {
        vec![
            self.id_cell(),
            self.status.cell(),
            Cell::new(&self.pipeline),
            Cell::new(&self.branch),
            self.requester(),
            self.queued.into(),
            took(self.started, self.finished).into(),
        ]
    }
}

impl Render for Run {
    fn render(&self) -> Document {
        let parameters = self.parameters.iter().map(|(name, value)| format!("{name}={value}"));
        let page = Document::new()
            .title(format!("Run {}: {} {}", self.id, self.pipeline, self.number))
            .field("Status", self.status.cell())
            .field("Branch", &self.branch)
            .field("Commit", &self.commit)
            .field("Parameters", parameters.collect::<Vec<_>>().join(", "))
            .field("For", self.requester())
            .field("Reason", &self.reason)
            .field("Queued", self.queued)
            .field("Took", took(self.started, self.finished))
            .field("URL", &self.url);
        self.validation_errors.iter().fold(page, |page, error| page.field("Error", error))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunList(pub Vec<Run>);

impl Render for RunList {
    fn render(&self) -> Document {
        let several = self.0.iter().any(|run| run.connection.is_some());
        let columns = several.then_some(&"Connection").into_iter().chain(Run::COLUMNS);
        let cells = |run: &Run| run.connection.iter().map(Cell::new).chain(run.cells()).collect();
        Document::new().table(Table::new(columns, self.0.iter().map(cells)))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunDetail {
    #[serde(flatten)]
    pub run: Run,
    /// The stages, each followed by its jobs and approvals.
    pub stages: Vec<Record>,
}

impl Render for RunDetail {
    fn render(&self) -> Document {
        match &self.stages[..] {
            [] => self.run.render(),
            stages => self.run.render().section("Stages").table(Table::of(stages)),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct WatchedRun {
    #[serde(flatten)]
    pub detail: RunDetail,
    /// What it is waiting for. Empty if it has ended.
    pub approvals: Vec<Approval>,
}

impl Render for WatchedRun {
    fn render(&self) -> Document {
        self.approvals.iter().fold(self.detail.render(), |page, approval| {
            page.section("Waiting for approval").append(approval.render())
        })
    }

    fn is_no(&self) -> bool {
        !self.detail.run.status.passed()
    }
}
