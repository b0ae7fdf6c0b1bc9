//! Listing work items by filter.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ItemList;
use crate::{Effect, Operation};

/// List a project's open work items, most recently changed first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListWorkItems {
    /// Only these work item types.
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: ItemFilter,
}

impl ListWorkItems {
    /// Whether it depends on the project's types and states.
    pub fn needs_process(&self) -> bool {
        !(self.filter.all && self.types.is_empty() && self.filter.states.is_empty())
    }
}

impl Operation for ListWorkItems {
    const METHOD: &'static str = "wi.list";
    const EFFECT: Effect = Effect::Read;
    type Output = ItemList;
}

/// List a project's open bugs, most recently changed first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListBugs {
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: ItemFilter,
}

impl Operation for ListBugs {
    const METHOD: &'static str = "wi.bugs";
    const EFFECT: Effect = Effect::Read;
    type Output = ItemList;
}

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ItemFilter {
    /// Only these states, open or not.
    #[arg(long = "state", value_name = "STATE", value_delimiter = ',')]
    pub states: Vec<String>,
    /// Only items assigned to you.
    #[arg(long, conflicts_with = "assigned")]
    pub mine: bool,
    /// Only items whose assignee's name or address contains this, or `me`.
    #[arg(long = "assigned-to", value_name = "PERSON")]
    pub assigned: Option<String>,
    /// The team's `current`, `next` or `previous` sprint, its number, or an iteration path.
    #[arg(long, value_name = "SPRINT")]
    pub sprint: Option<String>,
    /// Only items in or under this area path.
    #[arg(long, value_name = "PATH")]
    pub area: Option<String>,
    /// Only items whose title contains this.
    #[arg(long, value_name = "TEXT")]
    pub search: Option<String>,
    /// Include items whose state is in the category Resolved, Completed or Removed.
    #[arg(long)]
    pub all: bool,
    /// The most items to list (default 50).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Answer from the local mirror, which works offline.
    #[arg(long)]
    pub local: bool,
}
