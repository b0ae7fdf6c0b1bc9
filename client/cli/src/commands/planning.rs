//! Teams, boards and sprints.

use ado_protocol::planning::{
    AddSprint, CloseSprint, GetCapacity, ListBoards, ListColumns, ListMembers, ListSprintItems,
    ListSprints, ListTeams, RemoveSprint, ReplaceCapacity, ReplaceColumns, SetCapacity, SetColumn,
    ShowBoard, ShowSprint,
};
use ado_protocol::{Document, Result};

use crate::command::Command;
use crate::output::{Format, board};
use crate::shell::Shell;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::group("team", "List teams and their members")
            .with([Command::of::<ListTeams>("list"), Command::of::<ListMembers>("members")]),
        Command::custom("board", show_board).with([
            Command::of::<ListBoards>("list"),
            Command::custom("show", show_board),
            Command::of::<ListColumns>("columns"),
            Command::of::<SetColumn>("set-column"),
            Command::of::<ReplaceColumns>("replace-columns"),
        ]),
        Command::custom("sprint", show_sprint).with([
            Command::of::<ListSprints>("list"),
            Command::custom("show", show_sprint),
            Command::of::<ListSprintItems>("items"),
            Command::of::<CloseSprint>("close"),
            Command::of::<AddSprint>("add"),
            Command::of::<RemoveSprint>("remove"),
            Command::of::<GetCapacity>("capacity"),
            Command::of::<SetCapacity>("set-capacity"),
            Command::of::<ReplaceCapacity>("replace-capacity"),
        ]),
    ]
}

/// A pipe gets Markdown, because the counts by state mean nothing without their headings.
fn show_sprint(shell: &mut Shell, asked: ShowSprint) -> Result<()> {
    if shell.format == Format::Text && shell.out.terminal.is_none() {
        shell.format = Format::Markdown;
    }
    shell.run(&asked)
}

fn show_board(shell: &mut Shell, asked: ShowBoard) -> Result<()> {
    let board = shell.call(&asked)?;
    match (shell.format, &shell.out.terminal) {
        (Format::Text, Some(terminal)) => shell.out.styled(&board::draw(&board, terminal)),
        (Format::Text | Format::Csv, _) => {
            shell.out.document(&Document::new().table(board.rows()), shell.format)
        }
        _ => shell.show(&board),
    }
}
