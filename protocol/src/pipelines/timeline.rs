//! A run's stages, jobs and steps.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::run::took;
use super::{RunChoice, Status};
use crate::{Cell, Document, Effect, Operation, Render, Row, Time, same_name};

/// List a run's stages, jobs and steps, with their results and log ids.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetTimeline {
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: RunChoice,
}

impl Operation for GetTimeline {
    const METHOD: &'static str = "run.timeline";
    const EFFECT: Effect = Effect::Read;
    type Output = Timeline;
}

/// Records in the order that they run, each followed by those inside it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Timeline(pub Vec<Record>);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub id: String,
    /// `Stage`, `Job`, `Task`, `Checkpoint.Approval` and others.
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    /// The name that the YAML file refers to it by.
    pub identifier: String,
    /// The names of the records that it is inside, outermost first.
    pub within: Vec<String>,
    #[serde(flatten)]
    pub status: Status,
    pub attempt: u32,
    pub started: Option<Time>,
    pub finished: Option<Time>,
    pub log: Option<u32>,
    pub issues: Vec<Issue>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Issue {
    /// `error` or `warning`.
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    /// Where it is in the record's log.
    pub line: Option<u64>,
}

impl Timeline {
    /// Each record, with those inside it.
    pub fn trees(&self) -> impl Iterator<Item = (&Record, &[Record])> {
        self.0.iter().enumerate().map(|(index, record)| {
            let rest = &self.0[index + 1..];
            let inside = rest.iter().take_while(|it| it.within.len() > record.within.len());
            (record, &rest[..inside.count()])
        })
    }
}

impl Render for Timeline {
    fn render(&self) -> Document {
        self.0.render()
    }
}

impl Record {
    pub fn is_stage(&self) -> bool {
        self.kind == "Stage"
    }

    pub fn is_step(&self) -> bool {
        self.kind == "Task"
    }

    pub fn is_approval(&self) -> bool {
        self.kind == "Checkpoint.Approval"
    }

    /// Whether this is its name, identifier or id, in any letter case.
    pub fn is(&self, text: &str) -> bool {
        let names = [&self.name, &self.identifier, &self.id, &self.path()];
        !text.trim().is_empty() && names.iter().any(|name| same_name(name, text))
    }

    /// `Stage / Job / Step`.
    pub fn path(&self) -> String {
        [&self.within[..], std::slice::from_ref(&self.name)].concat().join(" / ")
    }

    pub fn errors(&self) -> impl Iterator<Item = &Issue> {
        self.issues.iter().filter(|issue| issue.kind == "error")
    }

    pub fn took(&self) -> Option<String> {
        took(self.started, self.finished)
    }
}

impl Row for Record {
    const COLUMNS: &[&str] = &["Name", "Status", "Took", "Log", "Issue"];

    fn cells(&self) -> Vec<Cell> {
        let again = (self.attempt > 1).then(|| format!(" (attempt {})", self.attempt));
        vec![
            Cell {
                depth: self.within.len(),
                ..Cell::new(self.name.clone() + &again.unwrap_or_default())
            },
            self.status.cell(),
            self.took().into(),
            self.log.map(Cell::new).into(),
            self.errors().chain(&self.issues).next().map(|issue| &issue.message).into(),
        ]
    }
}
