//! Completion. The daemon filters and ranks, so the editor is told to do neither.

use ado_protocol::editor::{CompleteReference, Suggestion};
use tower_lsp_server::ls_types::{
    CompletionItem, CompletionItemKind, CompletionItemLabelDetails, CompletionList, Documentation,
    Position, Range, TextEdit,
};

use crate::workspace::Document;

impl Document {
    /// Typing is never interrupted by an error. A hover says what is wrong.
    pub async fn complete_reference(&self, position: Position) -> Option<CompletionList> {
        let (typed, range) = self.text.lock().typing_at(position)?;
        let asked = CompleteReference { typed: typed.clone(), anywhere: false };
        let reply = self.folder.call(asked).await.ok()?;
        Some(list(reply.value.0, &typed, range, CompletionItemKind::REFERENCE, &reply.notices))
    }
}

pub fn list(
    suggestions: Vec<Suggestion>,
    typed: &str,
    range: Range,
    kind: CompletionItemKind,
    notices: &[String],
) -> CompletionList {
    let note = (!notices.is_empty()).then(|| format!("Note: {}", notices.join("; ")));
    let item = |(rank, Suggestion { label, detail, text })| {
        let detail: Option<String> = Some(detail).filter(|it: &String| !it.is_empty());
        CompletionItem {
            label,
            kind: Some(kind),
            label_details: Some(CompletionItemLabelDetails {
                detail: None,
                description: detail.clone(),
            }),
            detail,
            documentation: note.clone().map(Documentation::String),
            sort_text: Some(format!("{rank:04}")),
            filter_text: Some(typed.into()),
            text_edit: Some(TextEdit::new(range, text).into()),
            ..CompletionItem::default()
        }
    };
    CompletionList {
        is_incomplete: true,
        items: suggestions.into_iter().enumerate().map(item).collect(),
    }
}
