//! What a chat finds in its workspace, and what of that may run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cell, Document, Done, Effect, Operation, Render, Row, Table, Time, Tone};

/// Show the skills, prompts, MCP servers and AGENTS.md that a chat would find, from where, and
/// what shadows what. Starts nothing.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ShowContext {
    /// The workspace (default: this folder).
    #[arg(long, value_name = "DIR")]
    pub workspace_root: Option<PathBuf>,
}

impl Operation for ShowContext {
    const METHOD: &'static str = "config.ai.context";
    const EFFECT: Effect = Effect::Read;
    type Output = Inventory;
}

/// Choose the skills that chats may use. Without options, a terminal gets a list to tick.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ChooseSkills {
    /// Enable every skill that is found here.
    #[arg(long, conflicts_with = "none")]
    pub all: bool,
    /// Disable every skill that is found here.
    #[arg(long)]
    pub none: bool,
    /// Enable these.
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub enable: Vec<String>,
    /// Disable these.
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub disable: Vec<String>,
}

impl ChooseSkills {
    pub fn only_lists(&self) -> bool {
        !self.all && !self.none && self.enable.is_empty() && self.disable.is_empty()
    }
}

impl Operation for ChooseSkills {
    const METHOD: &'static str = "config.ai.skills.choose";
    const EFFECT: Effect = Effect::Admin;
    type Output = Vec<Asset>;
}

/// Let chats use a workspace's MCP servers, its skills' scripts and its copy of ado's skill, as
/// they are now. Shows them and asks first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Trust {
    /// The workspace (default: this folder).
    #[arg(value_name = "DIR")]
    pub workspace: Option<PathBuf>,
}

impl Operation for Trust {
    const METHOD: &'static str = "trust";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

/// Stop trusting a workspace.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RevokeTrust {
    /// The workspace (default: this folder).
    #[arg(value_name = "DIR")]
    pub workspace: Option<PathBuf>,
}

impl Operation for RevokeTrust {
    const METHOD: &'static str = "trust.revoke";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

/// List the workspaces that you have trusted.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListTrusted {}

impl Operation for ListTrusted {
    const METHOD: &'static str = "trust.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<TrustedWorkspace>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TrustedWorkspace {
    pub workspace: PathBuf,
    pub covers: Vec<String>,
    pub since: Time,
}

impl Row for TrustedWorkspace {
    const COLUMNS: &'static [&'static str] = &["Workspace", "Covers", "Since"];

    fn cells(&self) -> Vec<Cell> {
        vec![Cell::new(self.workspace.display()), self.covers.join(", ").into(), self.since.into()]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Inventory {
    pub workspace: PathBuf,
    /// Within a kind, in the order of precedence.
    pub assets: Vec<Asset>,
    /// Files that were skipped or cut, and why.
    pub problems: Vec<String>,
}

impl Render for Inventory {
    fn render(&self) -> Document {
        let document = Document::new().field("Workspace", Cell::new(self.workspace.display()));
        let document = document.table(Table::of(&self.assets));
        let is_untrusted = self.assets.iter().any(|it| it.status == Status::Untrusted);
        let next = is_untrusted.then_some("`ado trust` shows what is untrusted, and turns it on.");
        let problems: String = self.problems.iter().map(|it| format!("- {it}\n")).collect();
        let document = document.text(next.unwrap_or_default());
        if problems.is_empty() { document } else { document.section("Problems").text(problems) }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Asset {
    pub kind: Kind,
    pub name: String,
    pub description: String,
    pub origin: Origin,
    /// Its file, from the workspace if it is the workspace's, or "bundled".
    pub source: String,
    pub status: Status,
    /// The `source` of what is used in its place.
    pub shadowed_by: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Instructions,
    Skill,
    /// All of one skill's.
    Scripts,
    Prompt,
    McpFile,
    McpServer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Workspace,
    User,
    Bundled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    On,
    /// In every chat from its start.
    Pinned,
    Disabled,
    Untrusted,
    Shadowed,
}

impl Row for Asset {
    const COLUMNS: &'static [&'static str] = &["Kind", "Name", "Status", "From"];

    fn cells(&self) -> Vec<Cell> {
        let kind = match self.kind {
            Kind::Instructions => "instructions",
            Kind::Skill => "skill",
            Kind::Scripts => "scripts",
            Kind::Prompt => "prompt",
            Kind::McpFile => "MCP file",
            Kind::McpServer => "MCP server",
        };
        let winner = self.shadowed_by.as_deref().unwrap_or_default();
        let status = match self.status {
            Status::On => Cell::new("on").tone(Tone::Good),
            Status::Pinned => Cell::new("pinned").tone(Tone::Good),
            Status::Disabled => Cell::new("disabled").tone(Tone::Quiet),
            Status::Untrusted => Cell::new("untrusted").tone(Tone::Warning),
            Status::Shadowed => Cell::new(format!("shadowed by {winner}")).tone(Tone::Quiet),
        };
        vec![kind.into(), (&self.name).into(), status, (&self.source).into()]
    }
}

/// Something to type after a slash in a chat.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SlashCommand {
    pub name: String,
    pub arguments: String,
    pub description: String,
}

/// All of a caller's variables. Only `${NAME}` in `mcp.json` reads them.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    pub fn get(&self, name: &str) -> Option<&str> {
        let is_it =
            |known: &str| known == name || cfg!(windows) && known.eq_ignore_ascii_case(name);
        self.iter().find(|(known, _)| is_it(known)).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl FromIterator<(OsString, OsString)> for Variables {
    fn from_iter<I: IntoIterator<Item = (OsString, OsString)>>(all: I) -> Self {
        let as_text = |(name, value): (OsString, OsString)| {
            name.into_string().ok().zip(value.into_string().ok())
        };
        Self(all.into_iter().filter_map(as_text).collect())
    }
}

/// Names only: the values include tokens.
impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
