//! `ado visualize`.

use ado_protocol::graph::{DrawGraph, Drawing, Line, Span, plain};
use ado_protocol::{Cell, Generated, Result, Tone};
use clap::Args;
use unicode_width::UnicodeWidthStr;

use crate::command::Command;
use crate::generate::Asking;
use crate::output::{Format, Terminal};
use crate::shell::Shell;

/// A title is cut no shorter than this to keep the rest on its line.
const NARROWEST: usize = 40;

pub(super) fn command() -> Command {
    Command::group("visualize", "Draw work items and their links")
        .with([Command::custom("graph", graph).reading_its_format()])
}

#[derive(Args)]
#[command(mut_arg("ids", |it| it.num_args(1..)))]
struct GraphArguments {
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    draw: DrawGraph,
}

fn graph(shell: &mut Shell, GraphArguments { asking, mut draw }: GraphArguments) -> Result<()> {
    if shell.format == Format::Json {
        draw.format = Some("graph".into());
    }
    draw.format = Some(draw.format()?.name());
    let output = draw.output.take();
    draw.for_file = output.is_some();
    if !shell.choose_items(asking, &mut draw.selection)? {
        return Ok(());
    }
    match (shell.call(&draw)?, &shell.out.terminal) {
        (Drawing::Nothing, _) => Ok(()),
        (Drawing::Tree(lines), Some(terminal)) if output.is_none() => {
            shell.out.styled(&lines.into_iter().map(|it| paint(it, terminal)).collect::<String>())
        }
        (Drawing::Tree(lines), _) => {
            shell.deliver(Generated::Text(plain(&lines)), output.as_deref())
        }
        (Drawing::File(generated), _) => shell.deliver(generated, output.as_deref()),
    }
}

fn paint(Line { spans, hanging }: Line, terminal: &Terminal) -> String {
    let fixed: usize = spans.iter().filter(|it| !it.yields).map(|it| it.text.width()).sum();
    let spare = terminal.width.checked_sub(fixed).filter(|spare| *spare >= NARROWEST);
    let (hanging, indent) = Terminal::paint(&Cell::new(hanging).tone(Tone::Quiet), usize::MAX);
    let (mut line, mut used) = (String::new(), 0_usize);
    for Span { text, tone, link, yields } in spans {
        let cell = Cell { text, tone, link, ..Cell::default() };
        let room = spare.unwrap_or(terminal.width.saturating_sub(used).max(NARROWEST));
        let (painted, width) = Terminal::paint(&cell, if yields { room } else { usize::MAX });
        if used > indent && used + width > terminal.width {
            line.extend(["\n", &hanging]);
            used = indent;
        }
        line += &painted;
        used += width;
    }
    line + "\n"
}
