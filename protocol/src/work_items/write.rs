//! Creating, changing, deleting and restoring work items.

use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{WorkItem, fields};
use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row, TEXT_OR_FILE, Table, Time};

/// Create a work item.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[command(mut_arg("kind", |it| it.required(true)), mut_arg("title", |it| it.required(true)))]
pub struct CreateWorkItem {
    #[command(flatten)]
    #[serde(flatten)]
    pub values: ItemValues,
}

impl Operation for CreateWorkItem {
    const METHOD: &'static str = "wi.create";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Written>;
}

/// Change a work item, several, or all that a query matches. Only what is given changes.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UpdateWorkItems {
    /// Work item ids or pasted URLs.
    #[arg(value_name = "ID", value_delimiter = ',', required_unless_present = "query")]
    pub ids: Vec<String>,
    /// Change every item that this WIQL or saved query matches.
    #[arg(long = "wiql", value_name = TEXT_OR_FILE, conflicts_with = "ids")]
    pub query: Option<String>,
    /// The revision that you read. If the item has moved on, nothing is changed.
    #[arg(long, value_name = "N")]
    pub rev: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub values: ItemValues,
    /// Take these tags off, and keep the others.
    #[arg(long = "remove-tag", value_name = "TAG")]
    pub remove_tags: Vec<String>,
    /// Move the item to this project.
    #[arg(long, value_name = "PROJECT")]
    pub move_to: Option<String>,
}

impl Operation for UpdateWorkItems {
    const METHOD: &'static str = "wi.update";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Written>;
}

// An empty text clears its field.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ItemValues {
    /// The work item type, such as Bug or "User Story".
    #[arg(long = "type", value_name = "TYPE")]
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The title.
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// The body, as Markdown or HTML. A Bug's goes to Repro Steps.
    #[arg(long, value_name = TEXT_OR_FILE, allow_hyphen_values = true)]
    pub description: Option<String>,
    /// The acceptance criteria, as Markdown or HTML.
    #[arg(long, value_name = TEXT_OR_FILE, allow_hyphen_values = true)]
    pub acceptance_criteria: Option<String>,
    /// The state, such as Active.
    #[arg(long)]
    pub state: Option<String>,
    /// The Resolved Reason, or the Reason of a type that has none.
    #[arg(long)]
    pub reason: Option<String>,
    /// A name, an address or @me; "" for nobody.
    #[arg(long, value_name = "PERSON")]
    pub assigned_to: Option<String>,
    /// The area path, or its end.
    #[arg(long, value_name = "PATH")]
    pub area: Option<String>,
    /// The team's `current`, `next` or `previous` sprint, its number, or an iteration path.
    #[arg(long = "sprint", value_name = "SPRINT")]
    pub iteration: Option<String>,
    /// The priority, usually 1 to 4.
    #[arg(long, value_name = "N")]
    pub priority: Option<u32>,
    /// The Story Points, Effort or Size: whichever the type has.
    #[arg(long, value_name = "N")]
    pub story_points: Option<f64>,
    /// All of the item's tags, separated by ; or ,
    #[arg(long)]
    pub tags: Option<String>,
    /// Add these tags, and keep the others.
    #[arg(long = "add-tag", value_name = "TAG")]
    pub add_tags: Vec<String>,
    /// The parent's id or URL; `none` for no parent.
    #[arg(long, value_name = "ID")]
    pub parent: Option<String>,
    /// Any field, as NAME=VALUE, by its reference or display name. NAME= clears it.
    #[arg(long = "field", value_name = "NAME=VALUE")]
    pub fields: Vec<String>,
}

/// Move work items to the recycle bin.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DeleteWorkItems {
    /// Work item ids or pasted URLs.
    #[arg(value_name = "ID", required = true, value_delimiter = ',')]
    pub ids: Vec<String>,
    /// The revision that you read. If the item has moved on, it is not deleted.
    #[arg(long, value_name = "N")]
    pub rev: Option<u32>,
}

impl Operation for DeleteWorkItems {
    const METHOD: &'static str = "wi.delete";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<Written>;
}

/// Bring work items back from the recycle bin.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RestoreWorkItems {
    /// Work item ids or pasted URLs.
    #[arg(value_name = "ID", required = true, value_delimiter = ',')]
    pub ids: Vec<String>,
}

impl Operation for RestoreWorkItems {
    const METHOD: &'static str = "wi.restore";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Written>;
}

/// Create or update a tree of work items from JSON, YAML or CSV. Running it again makes no
/// duplicates.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ApplyWorkItems {
    /// The file. An item has `type`, `title`, any other fields, and `children`.
    #[arg(required_unless_present = "text")]
    pub file: Option<PathBuf>,
    /// The items themselves, instead of a file.
    #[arg(long, conflicts_with = "file", value_name = TEXT_OR_FILE, allow_hyphen_values = true)]
    pub text: Option<String>,
}

impl Operation for ApplyWorkItems {
    const METHOD: &'static str = "wi.apply";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<Written>;
}

/// Reverse ado's last write, unless someone has changed the same things since.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UndoWrite {
    /// An earlier write, by its number in `ado wi journal`.
    pub number: Option<u64>,
}

impl Operation for UndoWrite {
    const METHOD: &'static str = "wi.undo";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Written>;
}

/// List ado's latest writes to this organization, newest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListJournal {}

impl Operation for ListJournal {
    const METHOD: &'static str = "wi.journal";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<PastWrite>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PastWrite {
    pub number: u64,
    pub at: Time,
    /// Whether it can be undone, or has been.
    pub status: String,
    pub summary: String,
}

impl Row for PastWrite {
    const COLUMNS: &'static [&'static str] = &["Number", "When", "Status", "Write"];

    fn cells(&self) -> Vec<Cell> {
        vec![Cell::new(self.number), self.at.into(), (&self.status).into(), (&self.summary).into()]
    }
}

/// The items that a write reached. Those that it failed to reach are the reply's failures.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Written {
    /// Whether the caller could expect more than one, however many there are.
    pub several: bool,
    pub items: Vec<WrittenItem>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct WrittenItem {
    #[serde(flatten)]
    pub item: WorkItem,
    pub action: Action,
    /// What an update changed, in words.
    pub changes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Created,
    Updated,
    /// It was already as asked.
    Unchanged,
    Deleted,
    Restored,
}

impl Written {
    fn only(&self) -> Option<&WrittenItem> {
        self.items.first().filter(|_| !self.several)
    }
}

impl Render for Written {
    fn render(&self) -> Document {
        let Some(WrittenItem { item, action, changes }) = self.only() else {
            return Document::new().table(Table::of(&self.items));
        };
        let changes = changes.iter().map(|change| format!("  {change}"));
        let url = item.web_url().filter(|_| *action != Action::Deleted);
        let lines = [format!("{action:?} {}", item.label())].into_iter().chain(changes).chain(url);
        Document::new().text(lines.collect::<Vec<_>>().join("\n"))
    }

    fn json(&self) -> serde_json::Result<String> {
        match self.only() {
            Some(only) => serde_json::to_string_pretty(only),
            None => serde_json::to_string_pretty(&self.items),
        }
    }
}

impl Row for WrittenItem {
    const COLUMNS: &'static [&'static str] = &["ID", "Result", "Type", "State", "Title"];

    fn cells(&self) -> Vec<Cell> {
        let [id, kind, state, title] =
            [fields::ID, fields::TYPE, fields::STATE, fields::TITLE].map(|it| self.item.cell(it));
        vec![id, format!("{:?}", self.action).into(), kind, state, title]
    }
}
