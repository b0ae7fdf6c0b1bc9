//! Opening and closing a chat, which holds one session at a time.

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SessionInfo;
use crate::workspace::Variables;
use crate::{Document, Done, Effect, Error, Operation, Render, Result, Time};

/// Talk to a model that can read and change Azure DevOps.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OpenChat {
    /// Continue the most recently active session.
    #[arg(long, short = 'c')]
    pub continue_last_session: bool,
    /// Continue the session of this name (see `ado chat session list`).
    #[arg(long, value_name = "NAME")]
    pub continue_session: Option<String>,
    /// Store no session. Its writes are still entered in the journal of `wi undo`.
    #[arg(long)]
    pub temporary_chat: bool,
    /// Do not check first that the model can call tools.
    #[arg(long)]
    pub skip_model_checks: bool,
    /// The project's folder (default: a continued session's own, else this one).
    #[arg(long, value_name = "DIR")]
    pub workspace_root: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub options: ChatOptions,
    /// The process whose end also ends the session's lock.
    #[arg(skip)]
    pub pid: u32,
    #[arg(skip)]
    pub kind: HolderKind,
    /// For the workspace's MCP servers.
    #[arg(skip)]
    pub variables: Variables,
}

impl OpenChat {
    pub fn check(&self) -> Result<()> {
        let ways =
            [self.continue_last_session, self.continue_session.is_some(), self.temporary_chat];
        if ways.iter().filter(|is_chosen| **is_chosen).count() > 1 {
            return Err(Error::bad_input("these exclude each other: --continue-last-session, --continue-session and --temporary-chat")
                .hint("give one of them"));
        }
        Ok(())
    }
}

impl Operation for OpenChat {
    const METHOD: &'static str = "chat.open";
    const EFFECT: Effect = Effect::Admin;
    type Output = ChatState;
}

// What holds for as long as a chat is open, whichever session it is in.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ChatOptions {
    /// Also write a transcript in Markdown, under $ADO_HOME/chats.
    #[arg(long)]
    pub record: bool,
    /// Show the model's reasoning.
    #[arg(long)]
    pub show_thoughts: bool,
    /// The model, at the configured provider (default: a continued session's own).
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The tools to offer, as for `ado mcp`: default, all, or areas such as search,wiki.
    #[arg(long, value_name = "all|AREA,…", value_delimiter = ',')]
    pub tools: Vec<String>,
    /// Leave out every tool of ado's that changes the service or saves a file.
    #[arg(long)]
    pub readonly: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HolderKind {
    Terminal,
    Browser,
    #[default]
    #[serde(other)]
    Script,
}

/// The process that has a session open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    pub pid: u32,
    pub kind: HolderKind,
    pub started: Time,
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            HolderKind::Terminal => "terminal",
            HolderKind::Browser => "browser",
            HolderKind::Script => "script",
        };
        write!(f, "process {} ({kind}, started {})", self.pid, self.started)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChatState {
    /// Names this chat in later calls, across a change of session and a restart of the daemon.
    pub chat: String,
    /// A temporary chat has none.
    pub session: Option<SessionInfo>,
    pub model: String,
    pub workspace: Option<PathBuf>,
    /// The file that `record` writes.
    pub transcript: Option<PathBuf>,
}

impl Render for ChatState {
    fn render(&self) -> Document {
        Document::new()
            .field("Session", self.session.as_ref().map_or("temporary", |it| &it.name))
            .field("Model", &self.model)
            .field("Workspace", self.workspace.as_ref().map(|it| it.display().to_string()))
    }
}

/// Say where a chat stands. Its session's title can change at any time.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetChat {
    pub chat: String,
}

impl Operation for GetChat {
    const METHOD: &'static str = "chat.get";
    const EFFECT: Effect = Effect::Read;
    type Output = ChatState;
}

/// Move a chat to another session. If that fails, it stays where it was.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct SwitchSession {
    pub chat: String,
    /// Without one, a new session begins.
    #[serde(default)]
    pub name: Option<String>,
}

impl Operation for SwitchSession {
    const METHOD: &'static str = "chat.switch";
    const EFFECT: Effect = Effect::Admin;
    type Output = ChatState;
}

/// End a chat and let go of its session. A session in which nothing was said is dropped.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct CloseChat {
    pub chat: String,
}

impl Operation for CloseChat {
    const METHOD: &'static str = "chat.close";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}
