//! From a reference to what it stands for: hovers, hints, links, definitions and symbols.

use std::collections::HashSet;

use ado_protocol::editor::{Describe, Entry, FindItems, Lookup};
use ado_protocol::{Result, clean, shortened};
use futures::future::join_all;
use tower_lsp_server::ls_types::{
    DocumentLink, Hover, HoverContents, InlayHint, Location, MarkupContent, MarkupKind, OneOf,
    Position, Range, SymbolKind, WorkspaceSymbol,
};

use crate::folder::Folder;
use crate::text::Reference;
use crate::workspace::{Document, Workspace};

const LONGEST_HINT: usize = 48;

pub fn hover(kind: MarkupKind, value: String, range: Range) -> Hover {
    Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range: Some(range) }
}

impl Document {
    pub async fn describe(&self, position: Position) -> Option<Hover> {
        let Reference { text, range, .. } = self.text.lock().reference_at(position)?;
        Some(match self.folder.ask(Describe { reference: text, whole: false }).await {
            Ok(markdown) => hover(MarkupKind::Markdown, markdown?, range),
            Err(error) => hover(MarkupKind::PlainText, clean(&error.to_string()).into(), range),
        })
    }

    /// What the service adds comes later, with a request to ask again.
    pub async fn hints(&self, range: Range) -> Vec<InlayHint> {
        let mut references = self.text.lock().references(range.start.line, range.end.line);
        // A page gives its own URL, whose hint would repeat the heading.
        references.retain(|it| !(self.is_page && it.is_url()));
        self.folder.consult_mirror(&references).await;
        let hint = |reference: Reference| {
            let Lookup::Found(it) = self.folder.lookup(&reference) else { return None };

            let doubt = if it.caveat.is_some() { "?" } else { "" };
            let caveat = it.caveat.map(|caveat| format!(" ({caveat})")).unwrap_or_default();
            Some(InlayHint {
                position: reference.range.end,
                label: format!("{}{doubt}: {}", it.state, shortened(&it.title, LONGEST_HINT))
                    .into(),
                tooltip: Some(format!("{}{caveat}", it.title).into()),
                padding_left: Some(true),
                padding_right: None,
                kind: None,
                text_edits: None,
                data: None,
            })
        };
        references.into_iter().filter_map(hint).collect()
    }

    /// An editor cannot be told to ask for these again, so they wait for the service.
    pub async fn links(&self) -> Vec<DocumentLink> {
        let mut references = self.references();
        // Editors make links of URLs themselves.
        references.retain(|it| !it.is_url());
        self.folder.consult_mirror(&references).await;
        self.folder.consult_service(&references).await;
        let link = |reference: Reference| {
            let Lookup::Found(it) = self.folder.lookup(&reference) else { return None };
            let (target, tooltip) =
                (Some(it.url.parse().ok()?), Some("Open in Azure DevOps".into()));
            Some(DocumentLink { range: reference.range, target, tooltip, data: None })
        };
        references.into_iter().filter_map(link).collect()
    }
}

impl Workspace {
    pub async fn definition(
        &self,
        document: &Document,
        position: Position,
    ) -> Result<Option<Location>> {
        let Some(reference) = document.text.lock().reference_at(position) else { return Ok(None) };
        let folder = &document.folder;
        folder.consult_mirror(std::slice::from_ref(&reference)).await;
        if matches!(folder.lookup(&reference), Lookup::Unrelated | Lookup::Missing(_)) {
            return Ok(None);
        }
        Ok(Some(Location::new(self.page_of(folder, &reference.text).await?, Range::default())))
    }

    pub async fn symbols(&self, query: &str) -> Vec<WorkspaceSymbol> {
        let (folders, mut symbols, mut seen) = (self.folders_in_use(), Vec::new(), HashSet::new());
        for folder in &folders {
            let found = folder.ask(FindItems { query: query.into(), in_passing: true }).await;
            // Several folders can be in one organization.
            let new = found.into_iter().flatten().filter(|it| seen.insert(it.url.clone()));
            symbols.extend(new.map(|entry| self.symbol(folder, entry)));
        }
        join_all(symbols).await.into_iter().flatten().collect()
    }

    async fn symbol(&self, folder: &Folder, entry: Entry) -> Option<WorkspaceSymbol> {
        let uri = self.page_of(folder, &entry.reference?).await.ok()?;
        Some(WorkspaceSymbol {
            name: entry.label,
            kind: SymbolKind::EVENT,
            container_name: Some(entry.description),
            location: OneOf::Left(Location::new(uri, Range::default())),
            tags: None,
            data: None,
        })
    }
}
