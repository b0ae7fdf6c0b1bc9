//! The hierarchy under a work item.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Narrowing;
use crate::{Cell, Document, Effect, Operation, Render, Table, counted};

/// List the children of a work item, from the local mirror.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListChildren {
    /// The parent's id or pasted URL.
    #[arg(required = true)]
    pub id: String,
    /// List every descendant.
    #[arg(short, long)]
    pub recursive: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub narrowing: Narrowing,
    /// Say when each closed item was closed.
    #[arg(long)]
    pub include_closed_date: bool,
}

impl Operation for ListChildren {
    const METHOD: &'static str = "children";
    const EFFECT: Effect = Effect::Read;
    type Output = Children;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Children {
    pub parent: Child,
    /// Each item is followed by its own descendants.
    pub items: Vec<Child>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Child {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub state: String,
    pub title: String,
    pub assigned_to: String,
    pub area: String,
    pub iteration: String,
    pub tags: String,
    pub parent_id: Option<u32>,
    /// 1 for a direct child.
    pub depth: usize,
    pub closed_date: Option<String>,
}

impl Render for Children {
    fn render(&self) -> Document {
        if self.is_no() {
            return Document::new().text(format!("No children found for #{}.", self.parent.id));
        }
        let dated = self.items.iter().any(|child| child.closed_date.is_some());
        let shown = if dated { 7 } else { 6 };
        let cells = |it: &Child| {
            let texts = [&it.kind, &it.state, &it.title, &it.assigned_to, &it.tags].map(Cell::from);
            let closed = it.closed_date.as_ref().into();
            [Cell::new(it.id)].into_iter().chain(texts).chain([closed]).take(shown).collect()
        };
        let columns = &["ID", "Type", "State", "Title", "Assigned To", "Tags", "Closed"][..shown];
        Document::new().table(Table::new(columns, self.items.iter().map(cells)))
    }

    fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(&self.items)
    }

    fn is_no(&self) -> bool {
        self.items.is_empty()
    }
}

impl Children {
    /// The parent, with its descendants indented beneath it.
    pub fn tree(&self) -> Document {
        if self.is_no() {
            return self.render();
        }
        // Indenting by the ancestors that are listed keeps an item whose parent was filtered out
        // from passing for the child of the line above.
        let (mut lines, mut ancestors) = (self.parent.line(0), Vec::new());
        for child in &self.items {
            let above = ancestors.iter().position(|id| Some(*id) == child.parent_id);
            ancestors.truncate(above.map_or(0, |position| position + 1));
            ancestors.push(child.id);
            lines += &child.line(ancestors.len());
        }
        let sum = format!("{} under #{}", counted(self.items.len(), "item"), self.parent.id);
        Document::new().text(lines).text(sum)
    }
}

impl Child {
    fn line(&self, level: usize) -> String {
        let Self { id, kind, state, title, closed_date, .. } = self;
        let closed = closed_date.as_ref().map(|date| format!(" (closed {date})"));
        let line = format!("#{id} {kind} [{state}] — {title}{}", closed.unwrap_or_default());
        format!("{}{}\n", "  ".repeat(level), Cell::from(line).line())
    }
}
