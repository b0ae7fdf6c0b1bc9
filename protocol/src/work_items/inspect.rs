//! A work item's raw fields, its history, and the items that resemble it.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::identity::Person;
use crate::{Cell, Document, Effect, Operation, Render, Row, Table, Time};

/// Print a work item's field values as the service stores them, as JSON.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetFields {
    /// The work item's id or URL.
    pub id: String,
    /// These fields instead of the main ones, by reference or display name.
    #[arg(long = "field", value_name = "NAME")]
    pub fields: Vec<String>,
    /// Every field that has a value.
    #[arg(long, conflicts_with = "fields")]
    pub all: bool,
}

impl Operation for GetFields {
    const METHOD: &'static str = "wi.fields";
    const EFFECT: Effect = Effect::Read;
    type Output = RawFields;
}

/// By reference name. A person is their address, and no value is null.
#[derive(Debug, Serialize, Deserialize)]
pub struct RawFields(pub Map<String, Value>);

impl Render for RawFields {
    fn render(&self) -> Document {
        let rows = self.0.iter().map(|(name, value)| match value {
            Value::Null => vec![name.into(), Cell::default()],
            Value::String(text) => vec![name.into(), text.into()],
            other => vec![name.into(), Cell::new(other)],
        });
        Document::new().table(Table::new(["Field", "Value"], rows))
    }
}

/// Show who changed what in a work item, oldest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetHistory {
    /// The work item's id or URL.
    pub id: String,
    /// Only changes to these fields, by reference or display name.
    #[arg(long = "field", value_name = "NAME")]
    pub fields: Vec<String>,
    /// Only the latest N changes (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for GetHistory {
    const METHOD: &'static str = "wi.history";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<PastChange>;
}

/// One field's new value, or one link that was added or removed.
#[derive(Debug, Serialize, Deserialize)]
pub struct PastChange {
    pub rev: u32,
    pub at: Option<Time>,
    pub by: Person,
    /// The field's reference name, or the link's.
    pub field: String,
    pub name: String,
    /// Long text is given as Markdown.
    pub from: String,
    pub to: String,
}

impl Row for PastChange {
    const COLUMNS: &'static [&'static str] = &["Rev", "When", "By", "Field", "From", "To"];

    fn cells(&self) -> Vec<Cell> {
        let texts = [&self.by.display_name, &self.name, &self.from, &self.to].map(Cell::from);
        [Cell::new(self.rev), self.at.into()].into_iter().chain(texts).collect()
    }
}
