//! `config ai`: the language model and the agent skill.

use ado_protocol::models::{ClearModel, InstallCopilot, SetModel, ShowModel, TestModel};
use ado_protocol::workspace::ShowContext;
use ado_protocol::{Caller, Result};

use crate::command::Command;
use crate::shell::Shell;

pub(super) fn command() -> Command {
    Command::group("ai", "Choose the language model, and install the agent skill").with([
        Command::custom("set", set),
        Command::of::<ShowModel>("show"),
        Command::of::<ClearModel>("clear"),
        Command::of::<TestModel>("test"),
        Command::of::<ShowContext>("context"),
        crate::agents::skills::command(),
    ])
}

/// Choose the model. --approach starts afresh; without it, what you leave out stays as it is.
#[derive(clap::Args)]
struct Set {
    #[command(flatten)]
    asked: SetModel,
    /// Install the Copilot CLI without asking, if it is needed and missing.
    #[arg(long)]
    yes: bool,
}

fn set(shell: &mut Shell, Set { asked, yes }: Set) -> Result<()> {
    let mut chosen = shell.call(&asked)?;
    let agrees = |package: &str| {
        let question = format!("Install {package} for ado, with npm?");
        let ask = dialoguer::Confirm::new().with_prompt(question).default(true);
        yes || shell.context.caller == Caller::Person && ask.interact().unwrap_or(false)
    };
    if chosen.to_install.as_deref().is_some_and(agrees) {
        shell.call(&InstallCopilot {})?;
        chosen = shell.call(&ShowModel {})?;
    }
    shell.show(&chosen)
}
