//! The protocol's methods, each handed to its feature.

use std::sync::Arc;

use ado_protocol::clean;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;

use crate::commands;
use crate::workspace::{Abilities, Document, Workspace};

const REQUEST_FAILED: i64 = -32803;

pub struct Server(pub Arc<Workspace>);

pub fn failed(error: ado_protocol::Error) -> Error {
    let message = clean(&error.to_string()).into_owned().into();
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message, data: None }
}

/// What is left of a message that was past a limit.
#[derive(Deserialize)]
pub struct Refusal {
    why: String,
}

impl Server {
    pub async fn refused(&self, Refusal { why }: Refusal) -> Result<()> {
        Err(failed(ado_protocol::Error::bad_input(why)))
    }

    pub async fn dropped(&self, Refusal { why }: Refusal) {
        let message = format!("ado passed over a document or an edit: {why}");
        self.0.editor.show_message(MessageType::WARNING, message).await;
    }

    fn query(&self, named: &TextDocumentIdentifier) -> Option<Arc<Document>> {
        self.0.document(&named.uri).filter(|document| document.is_wiql())
    }

    /// If so, formatting is claimed for queries alone, and competes with no other formatter.
    fn registers_formatting(&self) -> bool {
        let text = self.0.abilities().capabilities.text_document.as_ref();
        text.and_then(|it| it.formatting.as_ref()?.dynamic_registration) == Some(true)
    }

    fn capabilities(&self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        ServerCapabilities {
            text_document_sync: Some(sync.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(["#", "!", "@", "[", "'"].map(Into::into).into()),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            inlay_hint_provider: Some(OneOf::Left(true)),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(true.into()),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
            document_formatting_provider: (!self.registers_formatting())
                .then_some(OneOf::Left(true)),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: commands::ALL.map(Into::into).into(),
                ..Default::default()
            }),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: None,
            }),
            ..Default::default()
        }
    }
}

impl LanguageServer for Server {
    /// Calls nobody, so that no editor's start waits for the daemon's.
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let options = params.initialization_options.and_then(|it| serde_json::from_value(it).ok());
        _ = self
            .0
            .abilities
            .set(Abilities { capabilities: params.capabilities, ..options.unwrap_or_default() });
        #[expect(deprecated, reason = "an editor without workspace folders has nothing else")]
        let only = params.root_uri;
        match params.workspace_folders {
            Some(folders) => folders.into_iter().for_each(|folder| self.0.add_root(folder.uri)),
            None => only.into_iter().for_each(|root| self.0.add_root(root)),
        }
        let version = Some(env!("CARGO_PKG_VERSION").into());
        let server_info = Some(ServerInfo { name: "ado".into(), version });
        Ok(InitializeResult {
            capabilities: self.capabilities(),
            server_info,
            offset_encoding: None,
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.0.folders_in_use().iter().for_each(|folder| self.0.watch(folder));
        let workspace = self.0.abilities().capabilities.workspace.as_ref();
        if workspace.and_then(|it| it.inlay_hint.as_ref()?.refresh_support) == Some(true) {
            tokio::spawn(self.0.clone().keep_hints_fresh());
        }
        if self.registers_formatting() {
            let queries =
                json!({"documentSelector": [{"language": "wiql"}, {"pattern": "**/*.wiql"}]});
            let (id, method) = ("wiql".into(), "textDocument/formatting".into());
            let formatting = Registration { id, method, register_options: Some(queries) };
            let editor = self.0.editor.clone();
            tokio::spawn(async move { editor.register_capability(vec![formatting]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        params.event.removed.iter().for_each(|folder| self.0.remove_root(&folder.uri));
        params.event.added.into_iter().for_each(|folder| self.0.add_root(folder.uri));
        self.0.folders_in_use().iter().for_each(|folder| self.0.watch(folder));
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.0.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        if let Err(why) = self.0.edit(&params.text_document.uri, params.content_changes) {
            self.did_close(DidCloseTextDocumentParams {
                text_document: TextDocumentIdentifier::new(params.text_document.uri),
            })
            .await;
            self.dropped(Refusal { why: why.to_string() }).await;
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        if let Some(it) = self.0.forget(&params.text_document.uri) {
            self.0.publish_closed(&it.folder, it.uri.clone(), it.path.as_deref()).await;
        }
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let list = match self.0.document(&text_document.uri) {
            Some(query) if query.is_wiql() => query.complete_query(position).await,
            Some(document) => document.complete_reference(position).await,
            None => None,
        };
        Ok(list.map(Into::into))
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } =
            params.text_document_position_params;
        Ok(match self.0.document(&text_document.uri) {
            Some(query) if query.is_wiql() => query.explain_query(position).await,
            Some(document) => document.describe(position).await,
            None => None,
        })
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } =
            params.text_document_position_params;
        let Some(document) = self.0.document(&text_document.uri) else { return Ok(None) };
        Ok(self.0.definition(&document, position).await.map_err(failed)?.map(Into::into))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let Some(document) = self.0.document(&params.text_document.uri) else { return Ok(None) };
        Ok(Some(document.hints(params.range).await))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        let Some(document) = self.0.document(&params.text_document.uri) else { return Ok(None) };
        Ok(Some(document.links().await))
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        Ok(Some(self.0.symbols(&params.query).await.into()))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let Some(document) = self.0.document(&params.text_document.uri) else { return Ok(None) };
        let mut actions = self.0.actions(&document, params.range).await;
        // Editors apply some kinds on their own when a file is saved.
        if let Some(only) = params.context.only {
            actions.retain(|action| action.kind.as_ref().is_some_and(|kind| only.contains(kind)));
        }
        Ok(Some(actions.into_iter().map(Into::into).collect()))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        Ok(self.query(&params.text_document).map(|query| vec![query.run_lens()]))
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let Some(query) = self.query(&params.text_document) else { return Ok(None) };
        Ok(query.format_query(&params.options).await)
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let argument = params.arguments.into_iter().next();
        self.0.execute(&params.command, argument).await.map_err(failed).map(|()| None)
    }
}
