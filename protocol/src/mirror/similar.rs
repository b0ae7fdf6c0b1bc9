//! Finding likely duplicates.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cell, Effect, Operation, Row};

/// Find the mirrored work items that are most like one item, or like a title.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FindSimilar {
    /// A work item's id or URL, or a title.
    #[arg(value_name = "ID|TEXT")]
    pub to: String,
    /// The most items to list (default 10).
    #[arg(long = "top", value_name = "N")]
    pub limit: Option<usize>,
}

impl Operation for FindSimilar {
    const METHOD: &'static str = "wi.similar";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Lookalike>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Lookalike {
    pub id: u32,
    /// 100 for a title with the very same words.
    pub likeness: u8,
    #[serde(rename = "type")]
    pub kind: String,
    pub state: String,
    pub title: String,
    pub project: String,
}

impl Row for Lookalike {
    const COLUMNS: &'static [&'static str] = &["ID", "Alike", "Type", "State", "Title"];

    fn cells(&self) -> Vec<Cell> {
        let texts = [&self.kind, &self.state, &self.title].map(Cell::from);
        [Cell::new(self.id), format!("{}%", self.likeness).into()]
            .into_iter()
            .chain(texts)
            .collect()
    }
}
