//! Ranked search.

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Narrowing;
use crate::{Cell, Document, Effect, Operation, Render, Table};

/// Search the text of work items, comments and wiki pages in the local mirror, best first.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Search {
    /// Words that must all occur, a "quoted phrase", or a work item id.
    #[arg(required = true)]
    pub query: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub narrowing: Narrowing,
    /// The most results to list (default 20).
    #[arg(long = "top", value_name = "N")]
    pub limit: Option<usize>,
}

impl Search {
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(20)
    }
}

impl Operation for Search {
    const METHOD: &'static str = "search";
    const EFFECT: Effect = Effect::Read;
    type Output = Hits;
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Hits {
    pub query: String,
    pub hits: Vec<Hit>,
    /// The data folder that was searched, if it was not the mirror.
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Hit {
    pub id: HitId,
    pub title: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub state: String,
    pub project: String,
    /// Where a data folder has it.
    pub file_path: String,
    pub source: Source,
    pub description_snippet: String,
    /// Which organization it is from, when several were searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
}

/// What `show` opens.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum HitId {
    Item(u32),
    Page(String),
}

impl fmt::Display for HitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(id) => id.fmt(f),
            Self::Page(path) => path.fmt(f),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    WorkItem,
    Wiki,
}

impl Render for Hits {
    fn render(&self) -> Document {
        if self.hits.is_empty() {
            return Document::new().text(format!("No results for \"{}\"", self.query));
        }
        let several = self.hits.iter().any(|hit| hit.project != self.hits[0].project);
        let shown = if self.hits[0].connection.is_some() { 6 } else { 4 + usize::from(several) };
        let cells = |hit: &Hit| {
            let rest = [&hit.kind, &hit.state, &hit.title, &hit.project].map(Cell::from);
            let connection = hit.connection.as_ref().into();
            [Cell::new(&hit.id)].into_iter().chain(rest).chain([connection]).take(shown).collect()
        };
        let columns = &["ID", "Type", "State", "Title", "Project", "Connection"][..shown];
        Document::new().table(Table::new(columns, self.hits.iter().map(cells)))
    }

    fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(&self.hits)
    }
}

impl Hits {
    /// Each result with the start of its text.
    pub fn detail(&self) -> Document {
        const SHOWN: usize = 200;
        let entry = |page: Document, hit: &Hit| {
            let Hit { id, kind, state, title, description_snippet, .. } = hit;
            let heading = Cell::new(format_args!("{id:<8} {kind:<12} {state:<10} {title}")).line();
            let snippet = Cell::from(description_snippet.chars().take(SHOWN).collect::<String>());
            page.text(format!("{heading}\n{:9}{}", "", snippet.line()).trim_end())
        };
        if self.hits.is_empty() {
            return self.render();
        }
        self.hits.iter().fold(Document::new(), entry)
    }

    /// One line a result, each of which `show` opens.
    pub fn paths(&self) -> Document {
        let path = |hit: &Hit| match &self.folder {
            Some(folder) => Cell::new(folder.join(&hit.file_path).display()).line() + "\n",
            None => Cell::new(&hit.id).line() + "\n",
        };
        Document::new().text(self.hits.iter().map(path).collect::<String>())
    }
}
