//! A result laid out once, from which come its Markdown and its terminal form.

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::tools::Image;

/// How a result is shown.
pub trait Render: Serialize {
    fn render(&self) -> Document;

    /// What `--json` prints.
    fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(self)
    }

    /// Whether this answers "no", like a failed run or a search of `grep` with no match.
    fn is_no(&self) -> bool {
        false
    }

    /// What a model is shown beside the text.
    fn images(&self) -> Vec<Image> {
        Vec::new()
    }
}

/// A value whose lists are shown as a table.
pub trait Row: Serialize {
    const COLUMNS: &'static [&'static str];

    fn cells(&self) -> Vec<Cell>;
}

impl<R: Row> Render for Vec<R> {
    fn render(&self) -> Document {
        Document::new().table(Table::of(self))
    }
}

/// A result that is one sentence.
#[derive(Debug, Serialize, Deserialize)]
pub struct Done {
    pub message: String,
}

impl Done {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }
}

impl Render for Done {
    fn render(&self) -> Document {
        Document::new().text(&self.message)
    }
}

#[derive(Debug, Default)]
pub struct Document {
    pub blocks: Vec<Block>,
}

#[derive(Debug)]
pub enum Block {
    Heading {
        level: usize,
        text: Cell,
    },
    Fields(Vec<(String, Cell)>),
    /// Markdown, or text that is shown as it is.
    Text(String),
    Table(Table),
}

impl Document {
    pub fn new() -> Self {
        Self::default()
    }

    #[must_use]
    pub fn title(self, text: impl Into<Cell>) -> Self {
        self.block(Block::Heading { level: 1, text: text.into() })
    }

    #[must_use]
    pub fn section(self, text: impl Into<Cell>) -> Self {
        self.block(Block::Heading { level: 2, text: text.into() })
    }

    /// A labelled value, left out when it is empty.
    #[must_use]
    pub fn field(mut self, label: impl Into<String>, value: impl Into<Cell>) -> Self {
        let field = (label.into(), value.into());
        match self.blocks.last_mut() {
            _ if field.1.text.is_empty() => {}
            Some(Block::Fields(fields)) => fields.push(field),
            _ => self.blocks.push(Block::Fields(vec![field])),
        }
        self
    }

    #[must_use]
    pub fn text(self, text: impl Into<String>) -> Self {
        let text = text.into();
        if text.is_empty() { self } else { self.block(Block::Text(text)) }
    }

    #[must_use]
    pub fn table(self, table: Table) -> Self {
        self.block(Block::Table(table))
    }

    #[must_use]
    pub fn append(mut self, other: Self) -> Self {
        self.blocks.extend(other.blocks);
        self
    }

    fn block(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    pub fn markdown(&self) -> String {
        self.blocks.iter().map(Block::markdown).collect::<Vec<_>>().join("\n")
    }
}

impl Block {
    pub fn markdown(&self) -> String {
        match self {
            Self::Heading { level, text } => format!("{} {}\n", "#".repeat(*level), text.line()),
            Self::Fields(fields) => fields
                .iter()
                .map(|(label, value)| format!("- {label}: {}\n", value.line()))
                .collect(),
            Self::Text(text) if text.ends_with('\n') => text.clone(),
            Self::Text(text) => format!("{text}\n"),
            Self::Table(table) => table.markdown(),
        }
    }
}

#[derive(Debug, Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(
        columns: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let columns = columns.into_iter().map(|column| column.to_string()).collect();
        Self { columns, rows: rows.into_iter().collect() }
    }

    pub fn of<'a, R: Row + 'a>(rows: impl IntoIterator<Item = &'a R>) -> Self {
        Self::new(R::COLUMNS, rows.into_iter().map(Row::cells))
    }

    fn markdown(&self) -> String {
        if self.rows.is_empty() {
            return "None.\n".into();
        }
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = format!("{}|\n", "|-".repeat(self.columns.len()));
        let rows = self
            .rows
            .iter()
            .map(|row| line(row.iter().map(|cell| cell.line().replace('|', r"\|")).collect()));
        [line(self.columns.clone()), rule].into_iter().chain(rows).collect()
    }
}

/// A short value, with what a terminal can add to it.
#[derive(Debug, Clone, Default)]
pub struct Cell {
    pub text: String,
    pub tone: Tone,
    pub link: Option<String>,
    /// Lets a terminal say "3 hours ago".
    pub time: Option<Time>,
    /// How many levels a terminal indents it.
    pub depth: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Warning,
    Bad,
    Quiet,
}

impl Cell {
    pub fn new(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    #[must_use]
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    #[must_use]
    pub fn link(self, url: impl Into<String>) -> Self {
        Self { link: Some(url.into()), ..self }
    }

    /// The text on one line, so that it cannot pass for another row or column.
    pub fn line(&self) -> String {
        self.text.replace(['\r', '\n', '\t'], " ")
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<Time> for Cell {
    fn from(time: Time) -> Self {
        Self { time: Some(time), ..Self::new(time) }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}
