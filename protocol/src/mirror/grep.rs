//! Regular expressions over work items.

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Narrowing;
use crate::{Cell, Document, Effect, Operation, Render, counted};

/// Find a regular expression in the work items of the local mirror.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Grep {
    /// The regular expression.
    #[arg(required = true)]
    pub pattern: String,
    /// Where to look (default: title, description, dev_notes, notes and comments).
    #[arg(long = "field", value_name = "FIELD", value_delimiter = ',')]
    pub fields: Vec<GrepField>,
    #[command(flatten)]
    #[serde(flatten)]
    pub narrowing: Narrowing,
    /// Ignore letter case.
    #[arg(short, long)]
    pub ignore_case: bool,
    /// Characters to show on each side of a match (default 60).
    #[arg(short = 'C', long = "context", value_name = "N")]
    pub context_chars: Option<usize>,
    /// The most items to list (default 50).
    #[arg(long = "top", value_name = "N")]
    pub limit: Option<usize>,
}

impl Operation for Grep {
    const METHOD: &'static str = "grep";
    const EFFECT: Effect = Effect::Read;
    type Output = GrepHits;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum GrepField {
    Title,
    Description,
    AcceptanceCriteria,
    DevNotes,
    Notes,
    Comments,
    Tags,
    AssignedTo,
    Area,
    Iteration,
    StateHistory,
}

impl GrepField {
    pub const USUAL: [Self; 5] =
        [Self::Title, Self::Description, Self::DevNotes, Self::Notes, Self::Comments];

    fn label(self) -> String {
        match self.to_possible_value() {
            Some(value) if self != Self::Comments => value.get_name().into(),
            _ => "comment".into(),
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct GrepHits(pub Vec<GrepHit>);

#[derive(Debug, Serialize, Deserialize)]
pub struct GrepHit {
    pub id: u32,
    pub title: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub state: String,
    pub matches: Vec<GrepMatch>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GrepMatch {
    pub field: GrepField,
    pub matched: String,
    pub context: String,
    /// In characters, from the start of the field or comment.
    pub offset: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment_author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment_date: Option<String>,
}

impl Render for GrepHits {
    fn render(&self) -> Document {
        let entry = |hit: &GrepHit| {
            let lines: String = hit.matches.iter().map(GrepMatch::line).collect();
            format!("{}\n{lines}", hit.heading())
        };
        self.summed_up(self.0.iter().map(entry).fold(Document::new(), Document::text))
    }

    fn is_no(&self) -> bool {
        self.0.is_empty()
    }
}

impl GrepHits {
    /// One line an item, naming the fields that matched.
    pub fn brief(&self) -> Document {
        let tally = |same: &[GrepMatch]| match same.len() {
            1 => same[0].field.label(),
            count => format!("{} x{count}", same[0].field.label()),
        };
        let line = |hit: &GrepHit| {
            let fields: Vec<_> =
                hit.matches.chunk_by(|a, b| a.field == b.field).map(tally).collect();
            format!("{}  [{}]\n", hit.heading(), fields.join(", "))
        };
        self.summed_up(Document::new().text(self.0.iter().map(line).collect::<String>()))
    }

    fn summed_up(&self, page: Document) -> Document {
        match self.0.len() {
            0 => page.text("No matches found."),
            count => page.text(format!("{} matched", counted(count, "item"))),
        }
    }
}

impl GrepHit {
    fn heading(&self) -> String {
        let Self { id, kind, state, title, .. } = self;
        Cell::from(format!("#{id} {kind} [{state}] — {title}")).line()
    }
}

impl GrepMatch {
    fn line(&self) -> String {
        let label = match (&self.comment_author, &self.comment_date) {
            (Some(author), Some(date)) => format!("comment by {author}, {date}"),
            _ => self.field.label(),
        };
        Cell::from(format!("  [{label}] {}", self.context)).line() + "\n"
    }
}
