//! `ado demo`.

use ado_protocol::daemon::ServeDemo;
use ado_protocol::{Cell, Document, Result, Tone};
use clap::Args;

use crate::command::Command;
use crate::output::Format;
use crate::shell::Shell;

pub(super) fn command() -> Command {
    Command::custom("demo", tour).with([Command::custom("serve", serve)])
}

/// Try ado on a made-up organization, with no account and no set-up.
#[derive(Args)]
struct Tour {}

const TOUR: [&str; 4] = [
    "sync *",
    "search gate timeout --top 5",
    "wi 7 --comments",
    "children 1 --recursive --format tree",
];

const NEXT: &[(&str, &str)] = &[
    ("search HTTP-502", "items, comments and wiki pages, offline"),
    ("grep -i 'dock-[0-9]+'", "the same, by regular expression"),
    ("status", "everything that waits for you"),
    ("board", "the team's board"),
    ("pr checks 42", "why a pull request cannot merge"),
    ("run why 1042", "why a run failed"),
    ("wi update 7 --add-tag triaged --dry-run", "a change, shown and not made"),
];

fn tour(shell: &mut Shell, _: Tour) -> Result<()> {
    shell.context.scope = ado_protocol::Scope { demo: true, ..Default::default() };
    let format = shell.format;
    let narrate = |shell: &Shell, page: Document| match format {
        Format::Json => Ok(()),
        _ => shell.out.text("\n").and_then(|()| shell.out.document(&page, format)),
    };
    for line in TOUR {
        narrate(
            shell,
            Document::new()
                .section(Cell::new(format!("$ ado {}", line.replace('*', "'*'"))).tone(Tone::Good)),
        )?;
        shell.format = format;
        shell.run_line(line.split(' '))?;
    }
    // After `cargo run` it is not on the PATH.
    let program = std::env::args_os().next().unwrap_or_default();
    let suggest = |page: Document, (line, what)| {
        page.field(format!("{} --demo {line}", program.display()), what)
    };
    let page = NEXT.iter().copied().fold(Document::new().section("Try next"), suggest);
    narrate(
        shell,
        page.text(
            "For your own organization, run `ado init`, or set ADO_ORG, ADO_PROJECT and ADO_PAT.",
        ),
    )
}

fn serve(shell: &mut Shell, options: ServeDemo) -> Result<()> {
    (shell.host.serve_demo)(options, &mut |variables| {
        let text = if shell.format == Format::Json {
            let members = variables.iter().map(|(name, value)| (name.to_string(), (*value).into()));
            serde_json::Value::Object(members.collect()).to_string()
        } else {
            let settings: Vec<_> =
                variables.iter().map(|(name, value)| format!("{name}='{value}'")).collect();
            format!("export {}", settings.join(" "))
        };
        shell.out.text(&format!("{text}\n"))
    })
}
