//! Live commands on work items.

use ado_protocol::work_items::{GetWorkItems, ListBugs, ListWorkItems, RunWiql};

use crate::command::Command;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::of::<GetWorkItems>("wi")
            .with([Command::of::<ListWorkItems>("list"), Command::of::<GetWorkItems>("show")])
            .with(super::writes::commands())
            .with(super::comments::commands())
            .with([super::open::command()]),
        Command::of::<ListBugs>("bugs"),
        Command::of::<RunWiql>("wiql"),
        super::query::command(),
        super::writes::meta(),
    ]
}
