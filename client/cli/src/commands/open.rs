//! `wi open`.

use std::io;
use std::process::{self, Stdio};

use ado_protocol::Result;
use ado_protocol::secrets::{is_secret, without_passwords};
use ado_protocol::work_items::LocateWorkItem;
use clap::Args;

use crate::command::Command;
use crate::output::{self, Format};
use crate::shell::Shell;

pub(super) fn command() -> Command {
    Command::custom("open", open)
}

/// Open a work item in the browser, or in the program that BROWSER names.
#[derive(Args)]
struct Open {
    /// A work item's id or pasted URL.
    #[arg(value_name = "ID")]
    id: String,
    /// Only print the address.
    #[arg(long, alias = "no-browser")]
    print: bool,
}

fn open(shell: &mut Shell, Open { id, print }: Open) -> Result<()> {
    let page = shell.call(&LocateWorkItem { id })?;
    shell.show(&page)?;
    if !print && shell.format != Format::Json {
        browse(&page.url);
    }
    Ok(())
}

pub(crate) fn browse(url: &str) {
    let launchers = match std::env::var("BROWSER") {
        Ok(browser) if !browser.is_empty() => vec![open::with_command(url, browser)],
        _ => open::commands(url),
    };
    let mut tries = launchers.into_iter().map(start);
    if let Some(Err(cause)) = tries.next()
        && !tries.any(|tried| tried.is_ok())
    {
        output::notice(&format!("cannot start a browser: {cause}"));
    }
}

/// A browser outlives this command, and hands its variables to whatever it opens.
fn start(mut launcher: process::Command) -> io::Result<process::Child> {
    for (name, value) in std::env::vars_os() {
        if is_secret(&name.to_string_lossy()) {
            launcher.env_remove(name);
        } else if let Some(value) = value.to_str() {
            launcher.env(name, without_passwords(value));
        }
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut launcher, 0);
    launcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}
