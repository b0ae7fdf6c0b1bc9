//! Work items and their links, drawn.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::work_items::ItemSelection;
use crate::{Document, Effect, Error, Generated, Operation, Render, Result, Tone};

/// Draw work items with their hierarchy, dependencies and progress, and point out what is blocked,
/// in a cycle or without a parent.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DrawGraph {
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: ItemSelection,
    /// The links to follow and draw (default: all).
    #[arg(long, alias = "link-types", alias = "link-type", value_name = "KIND")]
    #[arg(value_delimiter = ',')]
    pub links: Vec<LinkKind>,
    /// How many links to follow from the chosen items (default: all, and none after a query over
    /// links).
    #[arg(long, alias = "max-depth", value_name = "N")]
    pub depth: Option<usize>,
    /// Down to children and successors, up to parents and predecessors, or both (the default).
    #[arg(long)]
    pub direction: Option<Direction>,
    /// What the colours stand for (default: type).
    #[arg(long, alias = "colour-by", value_name = "WHAT")]
    pub color_by: Option<ColorBy>,
    /// The heading.
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// tree (the default), markdown, svg, html, graphviz, graph (JSON), graphml,
    /// mermaid-flowchart, mermaid-er, mermaid-requirement, mermaid-kanban or mermaid-gantt.
    #[arg(long, value_name = "FORMAT")]
    pub format: Option<String>,
    /// Save it as this file, whose extension can stand for the format.
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The client saves it, so a tree too must say how it falls short.
    #[arg(skip)]
    pub for_file: bool,
}

impl Operation for DrawGraph {
    const METHOD: &'static str = "graph.draw";
    const EFFECT: Effect = Effect::Read;
    type Output = Drawing;
}

impl DrawGraph {
    pub fn format(&self) -> Result<Format> {
        let extension = self.output.as_deref().and_then(Path::extension);
        match (&self.format, extension.map(|it| it.to_string_lossy())) {
            (Some(name), _) => Format::from_str(name, true).map_err(|_| {
                Error::bad_input(format!("a graph has no format `{name}`"))
                    .suggest(name, Format::names())
            }),
            (None, Some(extension)) => Format::from_str(&extension, true).map_err(|_| {
                Error::bad_input(format!("no format of a graph ends in .{extension}")).hint(
                    "use .svg, .html, .md, .txt, .mmd, .dot, .json or .graphml, or give --format",
                )
            }),
            (None, None) => Ok(Format::Tree),
        }
    }
}

/// The aliases include each format's file extensions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[value(aliases = ["text", "txt"])]
    Tree,
    #[value(alias = "md")]
    Markdown,
    Svg,
    #[value(alias = "htm")]
    Html,
    #[value(aliases = ["dot", "gv"])]
    Graphviz,
    #[value(alias = "json")]
    Graph,
    Graphml,
    #[value(aliases = ["mermaid", "mmd"])]
    MermaidFlowchart,
    MermaidEr,
    MermaidRequirement,
    MermaidKanban,
    MermaidGantt,
}

impl Format {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    pub fn names() -> Vec<String> {
        Self::value_variants().iter().map(|format| format.name()).collect()
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    ValueEnum,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum LinkKind {
    Hierarchy,
    Dependency,
    Related,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Down,
    Up,
    #[default]
    Both,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum ColorBy {
    #[default]
    Type,
    State,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Drawing {
    /// No item was chosen.
    Nothing,
    Tree(Vec<Line>),
    File(Generated),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Line {
    pub spans: Vec<Span>,
    /// What a narrow window puts before the spans that it moves to another line.
    pub hanging: String,
}

/// A piece of a line, with what a terminal can add to it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Span {
    pub text: String,
    pub tone: Tone,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// Whether this is what gets cut in a narrow window.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub yields: bool,
}

pub fn plain(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| line.spans.iter().map(|span| &*span.text).chain(["\n"])).collect()
}

impl Render for Drawing {
    fn render(&self) -> Document {
        match self {
            Self::Nothing => Document::new().text("None."),
            Self::Tree(lines) => Document::new().text(plain(lines)),
            Self::File(generated) => generated.render(),
        }
    }

    fn is_no(&self) -> bool {
        matches!(self, Self::Nothing)
    }
}
