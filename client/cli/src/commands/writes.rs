//! Commands that write work items, and those that say what may be written.

use std::path::PathBuf;

use ado_protocol::mirror::FindSimilar;
use ado_protocol::work_items::{
    AddLink, ApplyWorkItems, CreateWorkItem, DeleteWorkItems, GetFields, GetHistory, ListAreas,
    ListFields, ListIterationPaths, ListJournal, ListLinks, ListStates, ListTypes, RemoveLink,
    RestoreWorkItems, StartWork, UndoWrite, UpdateWorkItems,
};
use ado_protocol::{Attempt, Done, Error, Render, Result, counted};
use clap::Args;

use crate::command::Command;
use crate::input;
use crate::output::Format;
use crate::shell::Shell;

/// Subcommands of `wi`.
pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::of::<CreateWorkItem>("create"),
        Command::of::<UpdateWorkItems>("update"),
        Command::of::<DeleteWorkItems>("delete"),
        Command::of::<RestoreWorkItems>("restore"),
        Command::group("link", "Add, remove and list a work item's links").with([
            Command::of::<AddLink>("add"),
            Command::of::<RemoveLink>("remove"),
            Command::of::<ListLinks>("list"),
        ]),
        Command::custom("apply", apply).writing(),
        Command::of::<StartWork>("start"),
        Command::of::<UndoWrite>("undo"),
        Command::of::<ListJournal>("journal"),
        Command::custom("fields", fields),
        Command::of::<GetHistory>("history"),
        Command::of::<FindSimilar>("similar"),
    ]
}

pub(super) fn meta() -> Command {
    Command::group("meta", "List a project's types, fields, states, areas and iterations").with([
        Command::of::<ListTypes>("types"),
        Command::of::<ListFields>("fields"),
        Command::of::<ListStates>("states"),
        Command::of::<ListAreas>("areas"),
        Command::of::<ListIterationPaths>("iterations"),
    ])
}

fn apply(shell: &mut Shell, mut asked: ApplyWorkItems) -> Result<()> {
    if asked.file.take_if(|file| file.as_os_str() == "-").is_some() {
        asked.text = Some(input::text_or_file("-").map_err(Error::bad_input)?);
    }
    shell.run(&asked)
}

/// Print a work item's field values as the service stores them, as JSON.
#[derive(Args)]
struct Fields {
    #[command(flatten)]
    get: GetFields,
    /// Write the JSON to this file, as UTF-8.
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn fields(shell: &mut Shell, Fields { get, output }: Fields) -> Result<()> {
    let fields = shell.call(&get)?;
    let Some(path) = output else {
        if shell.format == Format::Text {
            shell.format = Format::Json;
        }
        return shell.show(&fields);
    };
    let json = fields.json().or_cannot("write JSON")? + "\n";
    crate::files::overwrite(&path, &json)?;
    shell.show(&Done::new(format!(
        "Wrote {} to {}.",
        counted(fields.0.len(), "field"),
        path.display()
    )))
}
