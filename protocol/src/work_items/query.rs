//! Running WIQL and saved queries.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ItemList;
use crate::{Cell, Effect, Operation, Row, TEXT_OR_FILE};

/// Run WIQL or a saved query: flat, over links, or as a tree.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunWiql {
    /// WIQL, or a saved query's name, path, id or URL.
    #[arg(value_name = TEXT_OR_FILE, required = true)]
    pub query: String,
    /// The most rows to list (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Answer from the local mirror, which works offline.
    #[arg(long)]
    pub local: bool,
}

impl Operation for RunWiql {
    const METHOD: &'static str = "wiql";
    const EFFECT: Effect = Effect::Read;
    type Output = ItemList;
}

/// List a project's saved queries.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListQueries {}

impl Operation for ListQueries {
    const METHOD: &'static str = "query.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<SavedQuery>;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedQuery {
    pub id: String,
    pub path: String,
    /// `flat`, `oneHop` or `tree`.
    pub query_type: String,
    pub wiql: String,
}

impl Row for SavedQuery {
    const COLUMNS: &'static [&'static str] = &["Path", "Type", "ID"];

    fn cells(&self) -> Vec<Cell> {
        [&self.path, &self.query_type, &self.id].map(Cell::from).into()
    }
}
