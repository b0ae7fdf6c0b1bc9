//! A pull request's comment threads.

use std::fmt;

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Which;
use crate::identity::Person;
use crate::{Document, Effect, Operation, Outcome, Render, TEXT_OR_FILE, Time};

/// Show a pull request's comment threads, oldest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListThreads {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// Only threads that are not resolved.
    #[arg(long, alias = "active")]
    pub open: bool,
    /// Include the service's own notes of votes and pushes.
    #[arg(long)]
    pub system: bool,
}

impl Operation for ListThreads {
    const METHOD: &'static str = "pr.threads";
    const EFFECT: Effect = Effect::Read;
    type Output = Threads;
}

/// Start a thread on a pull request, on one of its files, or on lines of one.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CommentOnPullRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// The comment, in Markdown.
    #[arg(value_name = TEXT_OR_FILE)]
    #[schemars(required)]
    pub text: Option<String>,
    /// The path of a file that the pull request changes.
    #[arg(long, alias = "path", value_name = "PATH")]
    pub file: Option<String>,
    /// A line of that file, or a range such as 8-10.
    #[arg(long, alias = "lines", value_name = "N[-M]")]
    pub line: Option<String>,
    /// Count the lines in the file as it was before the pull request.
    #[arg(long)]
    pub old: bool,
    /// Text that the author can apply in place of those lines.
    #[arg(long, value_name = TEXT_OR_FILE, allow_hyphen_values = true)]
    pub suggest: Option<String>,
}

impl Operation for CommentOnPullRequest {
    const METHOD: &'static str = "pr.comment";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Thread>;
}

/// Reply in one of a pull request's threads.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReplyToThread {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// The reply, in Markdown.
    #[arg(value_name = TEXT_OR_FILE)]
    #[schemars(required)]
    pub text: Option<String>,
    /// The thread's id, unless the pull request's URL has it.
    #[arg(long, value_name = "N")]
    pub thread: Option<u32>,
    /// Also mark the thread as resolved.
    #[arg(long)]
    pub resolve: bool,
}

impl Operation for ReplyToThread {
    const METHOD: &'static str = "pr.reply";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Thread>;
}

/// Resolve one of a pull request's threads, or open it again.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ResolveThread {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// The thread's id, unless the pull request's URL has it.
    #[arg(long, value_name = "N")]
    pub thread: Option<u32>,
    /// Its new status (default fixed).
    #[arg(long)]
    pub status: Option<ThreadStatus>,
}

impl Operation for ResolveThread {
    const METHOD: &'static str = "pr.resolve";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Thread>;
}

#[derive(Debug, Clone, Copy, Default, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ThreadStatus {
    #[default]
    #[value(alias = "resolved")]
    Fixed,
    #[value(alias = "wontFix")]
    WontFix,
    #[value(alias = "byDesign")]
    ByDesign,
    Closed,
    Pending,
    Active,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Threads(pub Vec<Thread>);

/// In the service's own shape.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thread {
    pub id: u32,
    /// The service's own notes have none.
    pub status: String,
    pub thread_context: Option<Place>,
    pub comments: Vec<ThreadComment>,
    pub is_deleted: bool,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ThreadComment {
    pub id: u32,
    pub parent_comment_id: u32,
    pub author: Person,
    /// Markdown.
    pub content: String,
    pub published_date: Option<Time>,
    pub comment_type: String,
    pub is_deleted: bool,
}

/// The left file is the old one.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Place {
    pub file_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_file_start: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_file_end: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_file_start: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_file_end: Option<Position>,
}

/// Both count from 1, and an end's offset is the first that is left out.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    pub line: usize,
    pub offset: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file_path)?;
        let (start, end, side) = match (self.right_file_start, self.left_file_start) {
            (Some(start), _) => (start, self.right_file_end, ""),
            (None, Some(start)) => (start, self.left_file_end, " of the old file"),
            (None, None) => return Ok(()),
        };
        match end.filter(|end| end.line > start.line) {
            Some(end) => write!(f, ":{}-{}{side}", start.line, end.line),
            None => write!(f, ":{}{side}", start.line),
        }
    }
}

impl Thread {
    pub fn is_open(&self) -> bool {
        matches!(self.status.as_str(), "active" | "pending")
    }

    /// A note of a vote or a push. A bot's comment can have that type too, but also a status.
    pub fn is_system(&self) -> bool {
        matches!(self.status.as_str(), "" | "unknown")
            && self.comments.iter().all(|comment| comment.comment_type == "system")
    }

    /// `7 on /src/a.cs:12`.
    pub fn label(&self) -> String {
        match &self.thread_context {
            Some(place) => format!("{} on {place}", self.id),
            None => self.id.to_string(),
        }
    }
}

impl Render for Thread {
    fn render(&self) -> Document {
        let status = if self.status.is_empty() { "note" } else { &self.status };
        let page = Document::new().section(format!("Thread {} ({status})", self.label()));
        self.comments.iter().fold(page, |page, comment| {
            let when = comment.published_date.map(|at| format!(", {at}")).unwrap_or_default();
            page.text(format!("**{}{when}**\n{}", comment.author.display_name, comment.content))
        })
    }
}

impl Render for Threads {
    fn render(&self) -> Document {
        let threads = self.0.iter().map(Render::render).reduce(Document::append);
        threads.unwrap_or_else(|| Document::new().text("No threads."))
    }
}
