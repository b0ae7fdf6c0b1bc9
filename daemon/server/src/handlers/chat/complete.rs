//! Completes `/commands`, and `#id`, `@person` and `@sprint` as an editor does.

use std::time::Duration;

use ado_protocol::chat::{CompleteInput, Completion};
use ado_protocol::editor::{CompleteReference, Suggestion};
use ado_protocol::{Attempt, Result};

use crate::call::Call;
use crate::handlers::editor;

/// A terminal's prompt takes no key meanwhile.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) async fn complete(call: Call, asked: CompleteInput) -> Result<Vec<Completion>> {
    let (chat, word) = (call.chat(&asked.chat)?, asked.word());
    if word.starts_with('/') && word == asked.text {
        return chat.complete_command(word);
    } else if !word.starts_with(['#', '@']) {
        return Ok(Vec::new());
    }
    let call = call.within(&chat.state()?.workspace.unwrap_or_default());
    let asked = CompleteReference { typed: word.into(), anywhere: true };
    let found = tokio::time::timeout(PATIENCE, editor::complete::complete(call, asked)).await;
    let completion = |Suggestion { label, detail, text }| {
        let description = match label.trim_start_matches(&text).trim() {
            "" => detail,
            title => format!("{title} ({detail})"),
        };
        Completion { replaces: word.into(), text, description }
    };
    Ok(found.or_cannot("complete that")??.0.into_iter().map(completion).collect())
}
