//! A language server on standard input and output. It knows text, positions and the protocol's
//! shapes, and asks the daemon what anything means.

mod actions;
mod commands;
mod completion;
mod diagnostics;
mod folder;
mod navigation;
mod pages;
mod panels;
mod review;
mod server;
mod text;
mod watch;
mod wiql;
mod workspace;

use std::path::PathBuf;

use ado_link::Link;
use ado_link::input::{self, Framing};
use ado_protocol::{Caller, Context, Result};
use tower_lsp_server::LspService;

use crate::server::Server;
use crate::workspace::Workspace;

/// Requests that wait for the service must leave room for edits.
const MOST_AT_ONCE: usize = 256;

/// Serves until the editor says `exit` or goes. Read-only pages are written under `pages`.
pub fn serve(context: Context, link: Link, pages: PathBuf) -> Result<()> {
    link.serve(async |link| {
        // Whatever an editor sends, a person chose.
        let context = Context { caller: Caller::Person, ..context };
        let server = |editor| Server(Workspace::new(editor, link, context, pages));
        let (service, socket) = LspService::build(server)
            .custom_method("ado/answer", Server::answer)
            .custom_method("ado/branch", Server::branch)
            .custom_method("ado/overview", Server::overview)
            .custom_method("ado/page", Server::page)
            .custom_method("ado/pending", Server::pending)
            .custom_method("ado/search", Server::search)
            .custom_method("ado/state", Server::state)
            .custom_method(input::DROPPED, Server::dropped)
            .custom_method(input::REFUSED, Server::refused)
            .finish();

        let messages = input::messages(Framing::Headers);
        let transport = tower_lsp_server::Server::new(messages, tokio::io::stdout(), socket);
        transport.concurrency_level(MOST_AT_ONCE).serve(service).await;
    })
}
