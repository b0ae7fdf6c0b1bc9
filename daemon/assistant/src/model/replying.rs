//! Puts a reply together from its pieces, and knows whether it is whole.

use std::time::Duration;

use ado_protocol::{Error, Result};
use futures::StreamExt;
use futures::stream::BoxStream;
use serde_json::Value;

use super::{Reply, ToolCall, Usage, thinking};

/// Twice the longest reply that any model gives, with its framing.
pub(super) const MOST_BYTES: usize = 64 << 20;
pub(super) const REPLY: &str = "the model's reply";
/// A model on a CPU can take minutes over a long prompt before its first word.
pub(super) const LONGEST_SILENCE: Duration = Duration::from_secs(600);

/// What every provider's stream is turned into.
#[derive(Debug)]
pub(super) enum Piece {
    Text(String),
    Reasoning(String),
    Sealed(Value),
    Call(ToolCall),
    Usage(Usage),
    /// The provider says that the reply is over. Only its usage can follow.
    End {
        is_cut: bool,
    },
}

pub(super) type Pieces = BoxStream<'static, Result<Piece>>;

/// Something to show while the reply is on its way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delta {
    Text(String),
    Reasoning(String),
}

pub struct Replying {
    pieces: Pieces,
    reply: Reply,
    /// An error, until the provider says that the reply is over.
    outcome: Result<()>,
}

impl Replying {
    pub(super) fn new(pieces: Pieces) -> Self {
        let pieces = thinking::set_apart(pieces).fuse().boxed();
        Self { pieces, reply: Reply::default(), outcome: Err(broke_off()) }
    }

    /// `None` once there is no more. Only [`Self::finish`] says whether that was all.
    pub async fn next(&mut self) -> Option<Delta> {
        let Reply { answer, usage, is_cut } = &mut self.reply;
        loop {
            match self.pieces.next().await? {
                Ok(Piece::Text(text)) => {
                    answer.text.push_str(&text);
                    return Some(Delta::Text(text));
                }
                Ok(Piece::Reasoning(text)) => {
                    answer.reasoning.push_str(&text);
                    return Some(Delta::Reasoning(text));
                }
                Ok(Piece::Sealed(block)) => answer.sealed.push(block),
                // A result is matched to its call by the id, which some servers repeat.
                Ok(Piece::Call(call)) if answer.calls.iter().any(|it| it.id == call.id) => {
                    answer.calls.push(ToolCall { id: ToolCall::new_id(), ..call });
                }
                Ok(Piece::Call(call)) => answer.calls.push(call),
                Ok(Piece::Usage(total)) => *usage = total,
                Ok(Piece::End { is_cut: cut }) => (*is_cut, self.outcome) = (cut, Ok(())),
                Err(error) => {
                    if self.outcome.is_err() {
                        self.outcome = Err(error);
                    }
                    self.pieces = futures::stream::empty().boxed();
                }
            }
        }
    }

    /// Waits for the rest. A reply that broke off is an error, whatever had come of it.
    pub async fn finish(mut self) -> Result<Reply> {
        while self.next().await.is_some() {}
        if self.reply.is_cut {
            self.reply.answer.calls.clear();
        }
        self.outcome.map(|()| self.reply)
    }
}

/// Waits for the first piece, in whose place a provider can still report a fault.
pub(super) async fn begun(mut pieces: Pieces) -> Result<Pieces> {
    let first = pieces.next().await.ok_or_else(broke_off)??;
    Ok(futures::stream::iter([Ok(first)]).chain(pieces).boxed())
}

pub(super) fn broke_off() -> Error {
    Error::unavailable("the model's reply broke off before its end").hint("try again")
}

pub(super) fn past_limit(error: Error) -> Error {
    Error::other(error.message).hint("check the endpoint and the model in `ado config ai show`")
}
