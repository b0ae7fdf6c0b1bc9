//! The iterations that a team has chosen as its sprints.

use clap::Args;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Days;
use crate::work_items::{ItemList, Written};
use crate::{Cell, Done, Effect, Operation, Outcome, Row, Tone};

/// List a team's sprints.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListSprints {}

impl Operation for ListSprints {
    const METHOD: &'static str = "sprint.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Sprint>;
}

/// List a sprint's backlog, each item followed by its tasks.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListSprintItems {
    /// A name, number, path or URL, or `current` (the default), `next` or `previous`.
    pub sprint: Option<String>,
}

impl Operation for ListSprintItems {
    const METHOD: &'static str = "sprint.items";
    const EFFECT: Effect = Effect::Read;
    type Output = ItemList;
}

/// Close a sprint: carry the team's unfinished items and tasks over to the next one.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct CloseSprint {
    /// A name, number, path or URL, or `current` or `previous`.
    pub sprint: String,
    /// Another of the team's sprints to carry them to, or `backlog`.
    #[arg(long, value_name = "SPRINT")]
    pub to: Option<String>,
}

impl Operation for CloseSprint {
    const METHOD: &'static str = "sprint.close";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<Written>;
}

/// Make one of the project's iterations a sprint of the team.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct AddSprint {
    /// The iteration's name, number, path or URL.
    pub sprint: String,
}

impl Operation for AddSprint {
    const METHOD: &'static str = "sprint.add";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Done>;
}

/// Take a sprint off the team's list. The iteration and its work items stay.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct RemoveSprint {
    /// The sprint's name, number, path or URL.
    pub sprint: String,
}

impl Operation for RemoveSprint {
    const METHOD: &'static str = "sprint.remove";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Done>;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Sprint {
    pub id: String,
    pub name: String,
    /// As work items spell it: `Project\Release\Sprint`.
    pub path: String,
    pub start: Option<Date>,
    /// The last day, which belongs to the sprint.
    pub finish: Option<Date>,
    pub when: When,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum When {
    Past,
    Current,
    Future,
    #[default]
    #[serde(other)]
    Unknown,
}

impl Sprint {
    pub fn days(&self) -> Option<Days> {
        Some(Days { start: self.start?, end: self.finish? })
    }
}

impl Row for Sprint {
    const COLUMNS: &'static [&'static str] = &["Sprint", "Start", "Finish", "When", "Path"];

    fn cells(&self) -> Vec<Cell> {
        let when = match self.when {
            When::Past => Cell::new("past").tone(Tone::Quiet),
            When::Current => Cell::new("current").tone(Tone::Good),
            When::Future => Cell::new("future"),
            When::Unknown => Cell::default(),
        };
        let [start, finish] = [self.start, self.finish].map(|day| day.map(Cell::new).into());
        vec![Cell::new(&self.name), start, finish, when, Cell::new(&self.path)]
    }
}
