//! The files that a pull request changes, and its diff.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Which;
use crate::{Cell, Document, Effect, Operation, Render, Row, Tone};

/// Show a pull request as a unified diff from its merge base, which `git apply` accepts.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DiffPullRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// Only these files or folders.
    #[arg(long = "path", alias = "file", value_name = "PATH")]
    pub paths: Vec<String>,
    /// Leave out this many files first.
    #[arg(long, value_name = "N")]
    pub skip: Option<usize>,
    /// The most files to show (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    /// Only name the binary files, as is done for a terminal and for a model.
    #[arg(long)]
    pub no_binary: bool,
}

impl Operation for DiffPullRequest {
    const METHOD: &'static str = "pr.diff";
    const EFFECT: Effect = Effect::Read;
    type Output = Diff;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Diff(pub Vec<FileDiff>);

#[derive(Debug, Serialize, Deserialize)]
pub struct FileDiff {
    #[serde(flatten)]
    pub file: ChangedFile,
    pub patch: String,
}

impl Diff {
    pub fn patch(&self) -> String {
        self.0.iter().map(|file| file.patch.as_str()).collect()
    }
}

impl Render for Diff {
    fn render(&self) -> Document {
        Document::new().text(self.patch())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFile {
    pub change: ChangeKind,
    /// Starts with `/`. For a deleted file, where it was.
    pub path: String,
    /// Where a renamed file was.
    pub original_path: Option<String>,
    pub object_id: Option<String>,
    pub original_object_id: Option<String>,
    /// What ties a thread to this file through later pushes.
    pub change_tracking_id: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Add,
    Edit,
    /// With or without an edit.
    Rename,
    Delete,
}

impl ChangedFile {
    pub fn old_path(&self) -> &str {
        self.original_path.as_ref().unwrap_or(&self.path)
    }
}

impl Row for ChangedFile {
    const COLUMNS: &'static [&'static str] = &["Change", "Path", "From"];

    fn cells(&self) -> Vec<Cell> {
        let change = match self.change {
            ChangeKind::Add => Cell::new("add").tone(Tone::Good),
            ChangeKind::Edit => Cell::new("edit"),
            ChangeKind::Rename => Cell::new("rename"),
            ChangeKind::Delete => Cell::new("delete").tone(Tone::Bad),
        };
        vec![change, Cell::new(&self.path), self.original_path.as_ref().into()]
    }
}
