//! Bringing the mirror and the data folder up to date.

use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Document, Done, Effect, Operation, Render, counted};

/// Copy work items, comments, state history and wiki pages into the local mirror.
///
/// After the first time, only what changed is read. Filters are remembered for each project.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sync {
    /// Projects to sync, or `*` for all (default: the current one and those already mirrored).
    #[arg(value_name = "PROJECT")]
    pub projects: Vec<String>,
    /// Keep only these work item types.
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,
    /// Keep only these states.
    #[arg(long = "state", value_name = "STATE", value_delimiter = ',')]
    pub states: Vec<String>,
    /// Keep only items in or under these area paths. Each applies to the project it starts with.
    #[arg(long = "area", value_name = "PATH")]
    pub areas: Vec<String>,
    /// Keep only the wikis with these names.
    #[arg(long = "wiki", value_name = "NAME")]
    pub wikis: Vec<String>,
    /// Leave out the wikis.
    #[arg(long, conflicts_with = "wikis")]
    pub no_wiki: bool,
    /// Leave out comments, which cost one request for each item that has any.
    #[arg(long)]
    pub no_comments: bool,
    /// Keep comments, even if an earlier sync or the data folder's config.toml left them out.
    #[arg(long, conflicts_with = "no_comments")]
    pub include_comments: bool,
    /// Download attachments and inline images into the data folder.
    #[arg(long)]
    pub include_attachments: bool,
    /// Forget the filters of earlier syncs.
    #[arg(long)]
    pub no_filters: bool,
    /// Read everything again.
    #[arg(long)]
    pub full: bool,
}

impl Operation for Sync {
    const METHOD: &'static str = "sync";
    const EFFECT: Effect = Effect::Read;
    type Output = Synced;
}

/// Copy particular work items into the local mirror and keep them there, whatever its filters.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Fetch {
    /// Work item ids or pasted URLs.
    #[arg(value_name = "ID", required = true, value_delimiter = ',')]
    pub ids: Vec<String>,
    /// Write comments to the data folder even if its config.toml leaves them out.
    #[arg(long)]
    pub include_comments: bool,
    /// Download attachments and inline images into the data folder. Implies comments.
    #[arg(long)]
    pub include_attachments: bool,
}

impl Operation for Fetch {
    const METHOD: &'static str = "fetch";
    const EFFECT: Effect = Effect::Read;
    type Output = Done;
}

/// Write the mirror to a folder as sorted JSONL files, fit to commit.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Export {
    /// The folder, which is made if it is missing.
    #[arg(required = true, value_name = "DIR")]
    pub folder: PathBuf,
}

impl Operation for Export {
    const METHOD: &'static str = "export";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Synced {
    pub projects: Vec<String>,
    /// Nothing was stored, and the counts of what was read are of what would be.
    pub dry_run: bool,
    /// Whether nothing is missing. Otherwise the reply's failures say what is.
    pub complete: bool,
    pub items_read: usize,
    pub items_removed: usize,
    pub pages_read: usize,
    pub pages_removed: usize,
    /// What the whole mirror now holds.
    pub items: usize,
    pub comments: usize,
    pub pages: usize,
    /// The data folder that was brought up to date.
    pub folder: Option<PathBuf>,
}

impl Render for Synced {
    fn render(&self) -> Document {
        let projects = self.projects.join(", ");
        let read = format!(
            "{} and {}",
            counted(self.items_read, "work item"),
            counted(self.pages_read, "wiki page")
        );
        if self.dry_run {
            return Document::new().text(format!("Dry run: would read {read} from {projects}."));
        }
        let verb = if self.complete { "Synced" } else { "Partly synced" };
        let changes = match self.items_removed + self.pages_removed {
            0 if self.complete && self.items_read + self.pages_read == 0 => "no changes".into(),
            0 => format!("read {read}"),
            removed => format!("read {read}, removed {removed}"),
        };
        let folder = self.folder.as_ref().map(|it| format!("\n{} is up to date.", it.display()));
        Document::new().text(format!(
            "{verb} {projects}: {changes}.\nThe mirror holds {}, {} and {}.{}",
            counted(self.items, "work item"),
            counted(self.comments, "comment"),
            counted(self.pages, "wiki page"),
            folder.unwrap_or_default(),
        ))
    }
}
