//! `wi open`.

use ado_protocol::Result;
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
    let opened = match std::env::var("BROWSER") {
        Ok(browser) if !browser.is_empty() => open::with_detached(url, browser),
        _ => open::that_detached(url),
    };
    opened.unwrap_or_else(|cause| output::notice(&format!("cannot start a browser: {cause}")));
}
