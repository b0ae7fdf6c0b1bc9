//! `/commands`. They are read here, so that every client has the same ones.

use ado_protocol::chat::{ChatEvent, Completion, Ending};
use ado_protocol::workspace::SlashCommand;
use ado_protocol::{Error, Result, one_line};
use tokio_util::sync::CancellationToken;

use super::entry::Entry;
use super::turn::Turn;
use super::{Chat, Host};
use crate::workspace::Expansion;

/// Name, arguments and description.
const OWN: [(&str, &str, &str); 7] = [
    ("help", "", "List the commands"),
    ("model", "[NAME]", "Show the model, or change to another of its provider's"),
    ("session", "[NAME]", "Change to another session"),
    ("new", "", "Begin a new session"),
    ("rename", "TITLE", "Give this session a title"),
    ("compact", "", "Shorten what the model is sent; the history is kept"),
    ("exit", "", "Leave"),
];

const OTHER_NAMES: [&str; 3] = ["quit", "sessions", "clear"];

/// A prompt of such a name could never be reached.
pub(crate) fn is_own_command(name: &str) -> bool {
    let mut names = OWN.iter().map(|(name, ..)| name).chain(&OTHER_NAMES);
    names.any(|it| it.eq_ignore_ascii_case(name))
}

impl Chat {
    /// Gives how it ended, and its last text.
    pub(super) async fn interpret(
        &self,
        host: &dyn Host,
        text: &str,
        stop: &CancellationToken,
    ) -> Result<(Ending, String)> {
        let only = |ending| Ok((ending, String::new()));
        let converse = async |expanded| {
            let said = Entry::User { text: text.into(), expanded };
            Turn::begin(self, host, stop).await?.answer(said).await
        };
        let Some((name, argument)) = command(text) else { return converse(None).await };
        let output = match (&*name, argument) {
            ("exit" | "quit", _) => return only(Ending::Exit),
            ("session" | "sessions", "") => {
                return self.check_stored().and(only(Ending::PickSession));
            }
            ("session", name) => {
                return self.move_to(host, Some(name)).await.and(only(Ending::Switched));
            }
            ("new" | "clear", _) => {
                return self.move_to(host, None).await.and(only(Ending::Switched));
            }
            ("help", _) => Some(self.help()?),
            ("rename", title) => Some(self.rename(title)?),
            ("model", name) => {
                stop.run_until_cancelled(self.change_model(host, name)).await.transpose()?
            }
            ("compact", _) => {
                let mut turn = Turn::begin(self, host, stop).await?;
                stop.run_until_cancelled(turn.compact_now()).await.transpose()?
            }
            _ => match self.expand(text, &name)? {
                Expansion::Message(expanded) => return converse(Some(expanded)).await,
                Expansion::Notice(output) => Some(output),
            },
        };
        let Some(text) = output else { return only(Ending::Stopped) };
        stop.run_until_cancelled(host.emit(ChatEvent::Text { text: text.clone() })).await;
        Ok((Ending::Done, text))
    }

    /// Those whose name begins with `typed`, or failing that has it anywhere.
    pub fn complete_command(&self, typed: &str) -> Result<Vec<Completion>> {
        let part = typed.trim_start_matches('/').to_lowercase();
        let mut commands = self.commands()?;
        commands.retain(|it| it.name.to_lowercase().contains(&part));
        if commands.iter().any(|it| it.name.starts_with(&part)) {
            commands.retain(|it| it.name.starts_with(&part));
        }
        let completion = |SlashCommand { name, description, .. }| Completion {
            replaces: typed.into(),
            text: format!("/{name}"),
            description,
        };
        Ok(commands.into_iter().map(completion).collect())
    }

    fn commands(&self) -> Result<Vec<SlashCommand>> {
        let own = OWN.map(|(name, arguments, description)| SlashCommand {
            name: name.into(),
            arguments: arguments.into(),
            description: description.into(),
        });
        Ok(own.into_iter().chain(self.workspace()?.commands()).collect())
    }

    fn help(&self) -> Result<String> {
        let row = |it: &SlashCommand| {
            let usage = format!("/{} {}", it.name, it.arguments);
            let cells = [format!("`{}`", usage.trim_end()), it.description.clone()];
            format!("| {} |\n", cells.map(|it| one_line(&it).replace('|', r"\|")).join(" | "))
        };
        Ok(format!(
            "| Command | Does |\n|-|-|\n{}",
            self.commands()?.iter().map(row).collect::<String>()
        ))
    }

    fn rename(&self, title: &str) -> Result<String> {
        self.check_stored()?;
        let name = self.store.rename(&self.store.held(self.id())?, title)?;
        Ok(format!("The session is now `{name}`."))
    }

    async fn change_model(&self, host: &dyn Host, name: &str) -> Result<String> {
        if name.is_empty() {
            let model = self.model(host, &self.store.held(self.id())?).await?;
            let (name, origin) = (model.name(), model.origin());
            return Ok(format!("The model is `{name}`, at {origin}. `/model NAME` changes it."));
        }
        let model = self.choose_model(host, Some(name), None).await?;
        self.store.set_model(self.id(), &model)?;
        Ok(format!("The model is now `{}`.", model.name()))
    }

    /// A prompt or a skill of the workspace.
    fn expand(&self, text: &str, name: &str) -> Result<Expansion> {
        let workspace = self.workspace()?;
        let Some(expansion) = workspace.expand(text)? else {
            let names = self.commands()?.into_iter().map(|it| format!("/{}", it.name));
            let error = Error::bad_input(format!("there is no command /{name:.60}"));
            return Err(error.suggest(&format!("{name:.60}"), names));
        };
        let mut memory = self.store.memory(&self.store.held(self.id())?)?;
        if memory.limits != workspace.state() {
            memory.limits = workspace.state();
            self.store.remember(self.id(), &memory)?;
        }
        Ok(expansion)
    }
}

/// The name and the rest. A path is no command, and nor is a comment in code.
fn command(text: &str) -> Option<(String, &str)> {
    if ["exit", "quit"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        return Some(("exit".into(), ""));
    }
    let line = text.strip_prefix('/')?;
    let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (!name.contains(['/', '*'])).then(|| (name.to_lowercase(), rest.trim()))
}
