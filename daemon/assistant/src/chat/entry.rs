//! What a session stores, and what a model and a person each see of it.

use ado_protocol::chat::{Activity, ChatEvent, Standing};
use ado_protocol::one_line;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::clip;
use crate::model::{Answer, Message, ToolCall, ToolResult};

const SHOWN_OF_ARGUMENTS: usize = 200;

/// This is a stored format: a change to it, or to a type in it, needs a migration.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Entry {
    User {
        text: String,
        /// What the model gets in place of a prompt's `/command`.
        expanded: Option<String>,
    },
    Assistant(Answer),
    Tool(ToolResult),
    /// From here on, the model sees these in place of everything before.
    Compaction(Vec<Message>),
}

impl Entry {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::User { .. } => "user",
            Self::Assistant(_) => "assistant",
            Self::Tool(_) => "tool",
            Self::Compaction(_) => "compaction",
        }
    }

    /// What a person or the model said.
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::User { text, .. } | Self::Assistant(Answer { text, .. }) => Some(text.as_str()),
            _ => None,
        }
        .filter(|text| !text.trim().is_empty())
    }

    pub fn add_to(self, context: &mut Vec<Message>) {
        match self {
            Self::User { text, expanded } => context.push(Message::User(expanded.unwrap_or(text))),
            Self::Assistant(answer) => context.push(Message::Assistant(answer)),
            Self::Tool(result) => context.push(Message::Tool(result)),
            Self::Compaction(messages) => *context = messages,
        }
    }
}

/// A call is shown with its result, and not without.
pub(super) fn events(entries: &[Entry], with_thoughts: bool) -> Vec<ChatEvent> {
    let (mut events, mut calls) = (Vec::new(), &[][..]);
    for entry in entries {
        match entry {
            Entry::User { text, .. } => events.push(ChatEvent::User { text: text.clone() }),
            Entry::Assistant(answer) => {
                if with_thoughts && !answer.reasoning.is_empty() {
                    events.push(ChatEvent::Thought { text: answer.reasoning.clone() });
                }
                events.extend(entry.words().map(|text| ChatEvent::Text { text: text.into() }));
                calls = &answer.calls;
            }
            Entry::Tool(result) => {
                let call = calls.iter().find(|call| call.id == result.id);
                events.extend(call.map(|call| activity(call, Some(result))));
            }
            Entry::Compaction(_) => {
                events.push(ChatEvent::Notice { text: "The context was compacted here.".into() });
            }
        }
    }
    events
}

pub(super) fn activity(call: &ToolCall, result: Option<&ToolResult>) -> ChatEvent {
    let bare = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let arguments = match &call.arguments {
        Value::Object(named) => {
            let pairs = named.iter().map(|(name, value)| format!("{name}: {}", bare(value)));
            pairs.collect::<Vec<_>>().join(", ")
        }
        other => bare(other),
    };
    ChatEvent::Tool(Activity {
        id: call.id.clone(),
        name: one_line(&call.name),
        arguments: one_line(&clip(&arguments, SHOWN_OF_ARGUMENTS)),
        standing: match result {
            None => Standing::Running,
            Some(result) if result.is_error => Standing::Failed,
            Some(_) => Standing::Done,
        },
        result: result.map(|it| it.text.clone()).unwrap_or_default(),
    })
}

/// The calls of the last step that have no result, because a turn was cut off.
pub(super) fn unanswered(context: &[Message]) -> Vec<ToolCall> {
    let results = context.iter().rev().take_while(|it| matches!(it, Message::Tool(_))).count();
    match context.iter().rev().nth(results) {
        // Results are stored in the order of their calls.
        Some(Message::Assistant(answer)) => answer.calls.iter().skip(results).cloned().collect(),
        _ => Vec::new(),
    }
}
