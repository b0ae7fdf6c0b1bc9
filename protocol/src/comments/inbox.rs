//! The comments that mention the caller.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cell, Effect, Operation, Row, Time};

/// List the comments that mention you, newest first, on items that did so in the last 30 days.
///
/// Every project is covered, unless one is named with --project.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListMentions {
    /// Only comments made or changed since then: yesterday, a weekday, 3d, a date, or a time in
    /// UTC unless it has an offset.
    #[arg(long, value_name = "DAY")]
    pub since: Option<String>,
    /// Keep your own comments that mention you.
    #[arg(long)]
    pub include_own: bool,
    /// The most comments to list (default 50).
    #[arg(long = "top", value_name = "N")]
    pub limit: Option<usize>,
}

impl Operation for ListMentions {
    const METHOD: &'static str = "mentions";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Mentioned>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Mentioned {
    pub work_item_id: u32,
    pub title: String,
    pub state: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// An address, or "" for nobody.
    pub assigned_to: String,
    pub comment_id: u32,
    pub author: String,
    pub created_date: Time,
    /// Plain text, with mentions as `@Name`.
    pub text: String,
    /// Which organization it is from, when several were asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
}

impl Row for Mentioned {
    const COLUMNS: &'static [&'static str] =
        &["ID", "Title", "State", "Type", "Assigned to", "Comment", "Author", "Created", "Text"];

    fn cells(&self) -> Vec<Cell> {
        let Self { work_item_id: id, title, state, kind, assigned_to, author, text, .. } = self;
        let id = self.connection.as_ref().map_or(id.to_string(), |name| format!("{name}:{id}"));
        let item = [&id, title, state, kind, assigned_to].map(Cell::new);
        let comment =
            [Cell::new(self.comment_id), author.into(), self.created_date.into(), text.into()];
        item.into_iter().chain(comment).collect()
    }
}
