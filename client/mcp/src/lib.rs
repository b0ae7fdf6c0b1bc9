//! An MCP server on standard input and output. The tools are the daemon's; this only forwards.

mod approval;
mod prompts;
mod resources;
mod server;

use ado_link::Link;
use ado_link::input::{self, Framing};
use ado_protocol::tools::{Limits, Toolset};
use ado_protocol::{Attempt, Context, Result};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

pub struct Settings {
    pub context: Context,
    pub set: Toolset,
    pub limits: Limits,
    /// The host asks the user before each call, so its calls count as approved.
    pub client_approvals: bool,
}

/// Serves until the host closes standard input.
pub fn serve(settings: Settings, link: Link) -> Result<()> {
    settings.set.check()?;
    link.serve(async |link| {
        // The input has its own limit.
        let transport =
            AsyncRwTransport::new_server(input::messages(Framing::Lines), tokio::io::stdout())
                .with_max_line_length(usize::MAX);
        match server::Bridge::new(settings, link).serve(transport).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            running => running.or_cannot("start MCP")?.waiting().await.map(drop).or_cannot("serve"),
        }
    })?
}
