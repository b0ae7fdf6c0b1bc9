//! `ado query`: WIQL, a saved query, or a question in plain language.

use ado_protocol::questions::{AnswerQuestion, QuestionQuery, ReadQuestion};
use ado_protocol::work_items::{ListQueries, RunWiql};
use ado_protocol::{Caller, Consent, Error, Result};
use clap::Args;

use crate::command::Command;
use crate::output;
use crate::shell::Shell;

pub(super) fn command() -> Command {
    Command::custom("query", run).with([Command::of::<ListQueries>("list")])
}

/// Run WIQL or a saved query, or ask a question in plain language.
#[derive(Args)]
#[command(mut_arg("query", |it| it.required(false).required_unless_present("ai").default_value("").hide_default_value(true)))]
struct Query {
    #[command(flatten)]
    wiql: RunWiql,
    /// A question, such as "my open bugs from last week".
    #[arg(long, value_name = "TEXT", conflicts_with = "query")]
    ai: Option<String>,
    /// Run the question's WIQL without asking.
    #[arg(long)]
    yes: bool,
    /// Only print the question's WIQL.
    #[arg(id = "dry-run", long, conflicts_with = "query")]
    dry_run: bool,
}

fn run(shell: &mut Shell, Query { wiql, ai, .. }: Query) -> Result<()> {
    let Some(question) = ai else { return shell.run(&wiql) };
    let RunWiql { top, local, .. } = wiql;
    match shell.agree_on(&ReadQuestion { question, local })? {
        Some(queries) => shell.run(&AnswerQuestion { queries, top, local }),
        None => Ok(()),
    }
}

impl Shell {
    /// Shows how a question was read, and asks whether to go on. `None` under `--dry-run`.
    pub fn agree_on(&mut self, question: &ReadQuestion) -> Result<Option<Vec<QuestionQuery>>> {
        let reading = self.call(question)?;
        match self.context.dry_run {
            true => self.show(&reading)?,
            false => output::remark(&reading.wiql()),
        }
        reading.remarks().for_each(|remark| output::notice(&remark));
        if self.context.dry_run || reading.queries.is_empty() {
            return Ok(None);
        }
        let ask = || dialoguer::Confirm::new().with_prompt("Run it?").default(true).interact();
        match (&self.context.consent, self.context.caller) {
            (Consent::Any, _) => Ok(Some(reading.queries)),
            (_, Caller::Person) if ask().unwrap_or(false) => Ok(Some(reading.queries)),
            (_, Caller::Person) => Err(Error::refused("the query was not run")),
            _ => Err(Error::refused("the query was not run, as there is no terminal to ask in")
                .hint("pass --yes to run it")),
        }
    }
}
