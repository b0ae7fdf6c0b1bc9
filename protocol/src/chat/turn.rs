//! What a client does in an open chat.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ChatState, Transcript};
use crate::{Cell, Document, Done, Effect, Operation, Render, Row};

/// Send a message or a `/command`. The answer streams as `chat` events.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct SendMessage {
    pub chat: String,
    pub text: String,
}

impl Operation for SendMessage {
    const METHOD: &'static str = "chat.send";
    const EFFECT: Effect = Effect::Admin;
    type Output = Turn;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Turn {
    pub ending: Ending,
    /// The model's last message, or a command's output.
    pub text: String,
    pub state: ChatState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Done,
    Stopped,
    /// The chat is in another session now: show that one's history.
    Switched,
    /// The user wants to choose a session.
    PickSession,
    /// The user wants to leave.
    Exit,
}

impl Render for Turn {
    fn render(&self) -> Document {
        Document::new().text(&self.text)
    }
}

/// Allow or deny what a tool is waiting to do. Only a person can.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct AnswerApproval {
    pub chat: String,
    /// The approval's id.
    pub approval: String,
    #[arg(long)]
    pub allow: bool,
}

impl Operation for AnswerApproval {
    const METHOD: &'static str = "chat.answer";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

/// Stop the turn that is running, if there is one. A write that has begun is finished first.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct StopTurn {
    pub chat: String,
}

impl Operation for StopTurn {
    const METHOD: &'static str = "chat.stop";
    const EFFECT: Effect = Effect::Read;
    type Output = Done;
}

/// Get what has been said in a chat's session.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetHistory {
    pub chat: String,
    /// Only this many of the newest messages.
    #[serde(default)]
    pub last: Option<usize>,
}

impl Operation for GetHistory {
    const METHOD: &'static str = "chat.history";
    const EFFECT: Effect = Effect::Read;
    type Output = Transcript;
}

/// Complete the `/command`, `#id`, `@person` or `@sprint` that `text` ends in.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct CompleteInput {
    pub chat: String,
    /// The input up to the cursor.
    pub text: String,
}

impl CompleteInput {
    /// The word that is being typed.
    pub fn word(&self) -> &str {
        self.text.rsplit(|it: char| it.is_whitespace() || it == '(').next().unwrap_or_default()
    }
}

impl Operation for CompleteInput {
    const METHOD: &'static str = "chat.complete";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Completion>;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Completion {
    /// The end of the input, which `text` takes the place of.
    pub replaces: String,
    pub text: String,
    pub description: String,
}

impl Row for Completion {
    const COLUMNS: &'static [&'static str] = &["Text", "Description"];

    fn cells(&self) -> Vec<Cell> {
        vec![(&self.text).into(), (&self.description).into()]
    }
}
