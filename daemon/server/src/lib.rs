//! The ado daemon: socket, life cycle, configuration, safety and a handler module per area.

mod call;
mod config;
mod confinement;
mod connection;
mod credentials;
mod daemon;
mod days;
mod demo;
mod files;
mod git;
mod handlers;
mod in_process;
mod journal;
mod lifecycle;
mod model;
mod openrpc;
mod program;
mod router;
mod safety;
mod session;
mod stored;
mod target;
mod workspace;

pub use demo::serve_demo;
pub use in_process::in_process;
pub use lifecycle::run_daemon;

/// The process in which a template that is not ours is rendered.
pub fn render_report() -> ado_protocol::Result<()> {
    ado_report::Job::serve()
}
