//! The approvals that stages wait for.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::identity::Person;
use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row, TEXT_OR_FILE, Time};

/// List the approvals that runs are waiting for.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListApprovals {
    /// Only those of this run: its id or URL.
    pub run: Option<String>,
    /// The most approvals to list (default 100).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListApprovals {
    const METHOD: &'static str = "run.approvals";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Approval>;
}

#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    /// The run's id or URL, or an approval's id.
    pub run: String,
    /// The stage, if several are waiting.
    #[arg(long)]
    pub stage: Option<String>,
    /// The reason, which is kept with the decision.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub comment: Option<String>,
}

/// Approve the stage that a run is waiting at.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct Approve {
    #[command(flatten)]
    #[serde(flatten)]
    pub decision: Decision,
}

impl Operation for Approve {
    const METHOD: &'static str = "run.approve";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<Approval>;
}

/// Reject the stage that a run is waiting at.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct Reject {
    #[command(flatten)]
    #[serde(flatten)]
    pub decision: Decision,
}

impl Operation for Reject {
    const METHOD: &'static str = "run.reject";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<Approval>;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    pub id: String,
    /// `pending`, `approved`, `rejected` and others.
    pub status: String,
    pub run: Option<u32>,
    pub pipeline: Option<String>,
    pub stage: Option<String>,
    pub instructions: String,
    /// The approvers who have not answered.
    pub waiting_for: Vec<Person>,
    pub created: Option<Time>,
}

impl Approval {
    fn approvers(&self) -> String {
        self.waiting_for.iter().map(|it| it.display_name.as_str()).collect::<Vec<_>>().join(", ")
    }
}

impl Row for Approval {
    const COLUMNS: &[&str] = &["Run", "Pipeline", "Stage", "Waiting for", "Since", "Approval"];

    fn cells(&self) -> Vec<Cell> {
        vec![
            self.run.map(Cell::new).into(),
            self.pipeline.as_ref().into(),
            self.stage.as_ref().into(),
            self.approvers().into(),
            self.created.into(),
            Cell::new(&self.id),
        ]
    }
}

impl Render for Approval {
    fn render(&self) -> Document {
        Document::new()
            .field("Run", self.run.map(Cell::new))
            .field("Pipeline", self.pipeline.as_ref())
            .field("Stage", self.stage.as_ref())
            .field("Approval", &self.status)
            .field("Waiting for", self.approvers())
            .field("Instructions", &self.instructions)
    }
}
