//! The ado command line: parses input, calls an operation and shows the result.

mod agents;
mod aliases;
mod chat;
mod command;
mod commands;
mod extension;
mod files;
mod generate;
mod globals;
mod input;
mod output;
mod shell;

use std::process::ExitCode;

use ado_protocol::daemon::{Announce, RunDaemon, ServeDemo};
use ado_protocol::{Result, Service};
use ado_rpc::Home;

use crate::shell::Shell;

/// The daemon's entry points, handed in so that this crate cannot reach anything else of it.
#[derive(Clone, Copy)]
pub struct Host {
    pub run_daemon: fn(Home, RunDaemon) -> Result<()>,
    pub in_process: fn(Home) -> Result<Box<dyn Service + Send>>,
    pub serve_demo: fn(ServeDemo, Announce<'_>) -> Result<()>,
    pub render_report: fn() -> Result<()>,
}

pub fn run(host: Host) -> ExitCode {
    // Before an upgrade can replace the executable under a process that lives long.
    ado_rpc::this_build();
    let root = commands::root();
    let arguments: Vec<_> = std::env::args_os().collect();
    if let Err(error) = extension::hand_over(&root, &arguments) {
        return output::report(&error).into();
    }
    let matches = root.parse(arguments);
    let (command, matches) = root.chosen(&matches);
    let code = match Shell::new(host, command, matches) {
        Ok(mut shell) => {
            let outcome = command.run(&mut shell, matches);
            shell.finish(outcome)
        }
        Err(error) => output::report(&error),
    };
    code.into()
}
