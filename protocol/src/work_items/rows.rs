//! The rows that a list or a query answers with.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::get::label;
use super::{WorkItem, fields};
use crate::{Cell, Document, Render, Table};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ItemList {
    /// The reference names of the fields to show.
    pub columns: Vec<String>,
    /// Whether the query was over links, so that rows hang beneath one another.
    #[serde(default)]
    pub linked: bool,
    pub items: Vec<ListedItem>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedItem {
    #[serde(flatten)]
    pub item: WorkItem,
    /// Missing at the top level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    /// Which organization it is from, when several were asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
}

/// The link by which a query reached an item.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Via {
    pub source: u32,
    pub rel: String,
    /// 1 beneath a top-level row.
    pub depth: usize,
}

/// A row whose item is yet to be read.
#[derive(Debug, Clone)]
pub struct Place {
    pub id: u32,
    pub via: Option<Via>,
}

impl Place {
    pub fn root(id: u32) -> Self {
        Self { id, via: None }
    }
}

impl From<WorkItem> for ListedItem {
    fn from(item: WorkItem) -> Self {
        Self { item, via: None, connection: None }
    }
}

impl ItemList {
    pub const USUAL_COLUMNS: [&str; 5] =
        [fields::ID, fields::TYPE, fields::STATE, fields::ASSIGNED_TO, fields::TITLE];

    /// Besides the usual columns, so that a list's JSON answers the usual questions.
    const USUAL_FIELDS: [&str; 7] = [
        fields::PROJECT,
        fields::AREA,
        fields::ITERATION,
        fields::TAGS,
        fields::PARENT,
        fields::CREATED_DATE,
        fields::CHANGED_DATE,
    ];

    /// With no rows yet. The id alone stands for the usual columns.
    pub fn with_columns(mut columns: Vec<String>, linked: bool) -> Self {
        if columns.iter().all(|column| column == fields::ID) {
            columns = Self::USUAL_COLUMNS.map(Into::into).into();
        }
        Self { columns, linked, items: Vec::new() }
    }

    /// The fields to read of each item.
    pub fn fields(&self) -> Vec<&str> {
        let more = Self::USUAL_FIELDS.into_iter().filter(|_| self.columns == Self::USUAL_COLUMNS);
        more.chain(self.columns.iter().map(String::as_str)).collect()
    }

    /// Adds a row for each place. An item that was deleted meanwhile is left out.
    pub fn fill(&mut self, places: Vec<Place>, mut items: HashMap<u32, WorkItem>) {
        for Place { id, via } in places {
            // Only links can lead to one item twice.
            let item = if self.linked { items.get(&id).cloned() } else { items.remove(&id) };
            self.items.extend(item.map(|item| ListedItem { via, ..item.into() }));
        }
    }
}

impl Render for ItemList {
    fn render(&self) -> Document {
        let several = self.items.iter().any(|row| row.connection.is_some());
        let headings = self.columns.iter().map(|field| match field.as_str() {
            fields::ID => "ID".into(),
            fields::TYPE => "Type".into(),
            other => label(other),
        });
        let indented = self.columns.iter().position(|it| it == fields::TITLE).unwrap_or(0);
        let cells = |row: &ListedItem| {
            let mut cells: Vec<_> = self.columns.iter().map(|field| row.item.cell(field)).collect();
            match &row.via {
                Some(via) => {
                    cells.extend([link_name(&via.rel).into(), Cell::new(via.source)]);
                    cells[indented].depth = via.depth;
                }
                None if self.linked => cells.extend([Cell::default(), Cell::default()]),
                None => {}
            }
            row.connection.iter().map(Cell::new).chain(cells).collect()
        };
        let headings = several.then(|| "Connection".into()).into_iter().chain(headings);
        let of_links = ["Link", "Of"].map(String::from).into_iter().filter(|_| self.linked);
        Document::new().table(Table::new(headings.chain(of_links), self.items.iter().map(cells)))
    }

    fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(&self.items)
    }
}

/// What the target of such a link is to its source.
fn link_name(rel: &str) -> &str {
    match rel.strip_prefix("System.LinkTypes.").unwrap_or(rel) {
        "Hierarchy-Forward" => "Child",
        "Hierarchy-Reverse" => "Parent",
        "Dependency-Forward" => "Successor",
        "Dependency-Reverse" => "Predecessor",
        "Microsoft.VSTS.Common.TestedBy-Forward" => "Tested By",
        "Microsoft.VSTS.Common.TestedBy-Reverse" => "Tests",
        other => other,
    }
}
