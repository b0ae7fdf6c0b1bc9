//! What an operation is, and how one is called.

use std::fmt;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::chat::ChatEvent;
use crate::safety::PendingRequest;
use crate::wire::Params;
use crate::{Attempt, Context, Error, Render, Result};

/// A parameter struct that names its method and result. Its doc comments are the help text.
pub trait Operation:
    clap::Args + Serialize + DeserializeOwned + JsonSchema + Send + 'static
{
    const METHOD: &'static str;
    const EFFECT: Effect;
    type Output: Render + DeserializeOwned + Send;

    /// The effect of this very call, for an operation that stands for others.
    fn effect(&self) -> Effect {
        Self::EFFECT
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Changes nothing on the service, so it can be repeated.
    Read,
    Write,
    /// A write that is hard to take back, such as a deletion or a merge.
    Weighty,
    /// Changes ado itself: its settings, credentials or approvals. No model may call it.
    Admin,
}

/// The `value_name` of an argument for which the command line expands `@file`, `@@` and `-`.
pub const TEXT_OR_FILE: &str = "TEXT|@FILE|-";

/// An operation's result, with everything that qualifies it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reply<T> {
    pub value: T,
    /// Ways in which the value is cut short or may be old.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// Parts of the work that failed, and so are missing from the value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Error>,
}

/// Something that a call reports before its reply.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Progress(Progress),
    /// A piece of an answer that is too large or too slow to wait for whole.
    Output(String),
    /// A remark for whoever is watching.
    Note(String),
    /// A model's write has begun to wait for a person. A client with a dialog can ask now.
    Pending(PendingRequest),
    /// A part of a chat's turn.
    Chat(ChatEvent),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub label: String,
    pub done: u64,
    pub total: Option<u64>,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { label, done, total: Some(total) } => write!(f, "{label}: {done} of {total}"),
            Self { label, done: 0, .. } => f.write_str(label),
            Self { label, done, .. } => write!(f, "{label}: {done}"),
        }
    }
}

/// Something that answers operations: the daemon, or its handlers in this process.
pub trait Service {
    /// Returns the method's [`Reply`], still encoded.
    fn request(
        &mut self,
        method: &str,
        effect: Effect,
        params: &RawValue,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Box<RawValue>>;

    /// Another line to the same place, for a call beside this one's.
    fn another(&self) -> Box<dyn Service + Send>;
}

impl dyn Service + '_ {
    pub fn call<O: Operation>(
        &mut self,
        context: &Context,
        operation: &O,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Reply<O::Output>> {
        let params = serde_json::value::to_raw_value(&Params { context, operation })
            .or_cannot("encode the request")?;
        let reply = self.request(O::METHOD, operation.effect(), &params, on_event)?;
        serde_json::from_str(reply.get())
            .or_cannot("read the daemon's reply")
            .map_err(|error| error.hint("the daemon may be a newer ado: upgrade this one"))
    }
}
