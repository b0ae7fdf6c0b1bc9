//! The links of a work item.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Written;
use crate::{Cell, Effect, Operation, Outcome, Row, TEXT_OR_FILE};

/// Link a work item to another, or to a web page.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AddLink {
    #[command(flatten)]
    #[serde(flatten)]
    pub link: LinkEnds,
    /// A note on the link.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub comment: Option<String>,
}

impl Operation for AddLink {
    const METHOD: &'static str = "wi.link.add";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Written>;
}

/// Remove a link from a work item.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RemoveLink {
    #[command(flatten)]
    #[serde(flatten)]
    pub link: LinkEnds,
}

impl Operation for RemoveLink {
    const METHOD: &'static str = "wi.link.remove";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Written>;
}

#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LinkEnds {
    /// The work item's id or URL.
    pub id: String,
    /// The other work item's id or URL, or a hyperlink's address.
    pub target: String,
    /// What the target is to the item: related, parent, child, duplicate, duplicate-of,
    /// depends-on, predecessor, successor, tested-by, tests, hyperlink, or any link type's name.
    /// A new link is `related` by default.
    #[arg(long = "type", value_name = "TYPE")]
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

/// List a work item's links.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListLinks {
    /// The work item's id or URL.
    pub id: String,
}

impl Operation for ListLinks {
    const METHOD: &'static str = "wi.link.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<ItemLink>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ItemLink {
    pub name: String,
    pub rel: String,
    pub url: String,
    pub comment: Option<String>,
    /// The work item at the other end, if it is one.
    pub id: Option<u32>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub state: Option<String>,
    pub title: Option<String>,
}

impl Row for ItemLink {
    const COLUMNS: &'static [&'static str] = &["Link", "To", "Type", "State", "Title", "Comment"];

    fn cells(&self) -> Vec<Cell> {
        let target = self.id.map_or_else(|| Cell::new(&self.url), Cell::new);
        let rest = [&self.kind, &self.state, &self.title, &self.comment];
        [Cell::new(&self.name), target]
            .into_iter()
            .chain(rest.map(|it| it.as_ref().into()))
            .collect()
    }
}
