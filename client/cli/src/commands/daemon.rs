//! `ado daemon`.

use ado_protocol::daemon::{DaemonStatus, GetDaemonStatus, StopDaemon};
use ado_protocol::{Attempt, Done, Result, Service};
use ado_rpc::Remote;
use clap::Args;

use crate::command::Command;
use crate::shell::Shell;

pub(super) fn command() -> Command {
    Command::group(
        "daemon",
        "Look after the background process, which otherwise looks after itself",
    )
    .with([
        Command::custom("start", start),
        Command::custom("stop", stop),
        Command::custom("status", status),
        Command::custom("logs", logs),
        Command::custom("run", |shell, options| {
            (shell.host.run_daemon)(shell.home.clone(), options)
        }),
        Command::custom("render", |shell, _: RenderReport| (shell.host.render_report)()),
    ])
}

/// Render one report for the daemon, which runs this itself.
#[derive(Args)]
struct RenderReport {}

/// Start the daemon now rather than at the next command.
#[derive(Args)]
struct Start {}

fn start(shell: &mut Shell, _: Start) -> Result<()> {
    show_status(shell, &mut Remote::new(shell.home.clone()))
}

fn status(shell: &mut Shell, _: GetDaemonStatus) -> Result<()> {
    match Remote::running(shell.home.clone())? {
        Some(mut daemon) => show_status(shell, &mut daemon),
        None => {
            shell.show(&DaemonStatus { home: shell.home.path().into(), ..DaemonStatus::default() })
        }
    }
}

fn show_status(shell: &mut Shell, daemon: &mut dyn Service) -> Result<()> {
    shell.show(&daemon.call(&shell.context, &GetDaemonStatus {}, &mut |_| {})?.value)
}

fn stop(shell: &mut Shell, _: StopDaemon) -> Result<()> {
    let stopped = Remote::running(shell.home.clone())?.map(Remote::stop).transpose()?;
    shell.show(&Done::new(
        stopped.map_or("The daemon was not running.", |()| "The daemon has stopped."),
    ))
}

/// Print the end of the daemon's log.
#[derive(Args)]
struct Logs {
    /// How many lines.
    #[arg(long = "tail", alias = "lines", value_name = "N", default_value_t = 100)]
    lines: usize,
}

fn logs(shell: &mut Shell, asked: Logs) -> Result<()> {
    let entries = std::fs::read_dir(shell.home.logs()).into_iter().flatten().flatten();
    let mut days: Vec<_> = entries.map(|entry| entry.path()).collect();
    days.sort();
    let mut lines = Vec::new();
    while lines.len() < asked.lines
        && let Some(day) = days.pop()
    {
        let text =
            std::fs::read_to_string(&day).or_cannot(format_args!("read {}", day.display()))?;
        lines.extend(text.lines().rev().take(asked.lines - lines.len()).map(String::from));
    }
    lines.reverse();
    shell.show(&LogLines(lines))
}

#[derive(serde::Serialize)]
struct LogLines(Vec<String>);

impl ado_protocol::Render for LogLines {
    fn render(&self) -> ado_protocol::Document {
        ado_protocol::Document::new().text(self.0.join("\n"))
    }
}
