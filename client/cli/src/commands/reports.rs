//! `ado report`.

use std::path::PathBuf;

use ado_protocol::reports::{
    DraftTemplate, GenerateReport, ImportTemplate, ListTemplates, PromptForTemplate,
    RemoveTemplate, ReportFormat, ShowTemplate, ValidateTemplate,
};
use ado_protocol::{Error, Generated, Result};
use clap::Args;

use crate::command::Command;
use crate::generate::Asking;
use crate::output::Format;
use crate::shell::Shell;

pub(super) fn command() -> Command {
    let templates = [
        Command::of::<ListTemplates>("list"),
        Command::of::<ShowTemplate>("show"),
        Command::of::<ValidateTemplate>("validate"),
        Command::of::<ImportTemplate>("import"),
        Command::custom("export", export),
        Command::of::<RemoveTemplate>("remove").writing(),
        Command::of::<PromptForTemplate>("ai-prompt"),
        Command::of::<DraftTemplate>("ai-generate"),
    ];
    Command::group("report", "Make reports on work items, from templates").with([
        Command::custom("generate", generate).with_formats(&["html"]),
        Command::group("template", "Find, check, keep and draft report templates").with(templates),
    ])
}

/// Make a report: a sprint summary, stand-up, status, epic progress, bug triage, flow metrics,
/// release notes, an export, or one of your own.
#[derive(Args)]
struct Generate {
    #[command(flatten)]
    report: GenerateReport,
    #[command(flatten)]
    asking: Asking,
}

fn generate(shell: &mut Shell, Generate { mut report, asking }: Generate) -> Result<()> {
    if shell.format == Format::Json {
        report.format = Some(ReportFormat::Json.to_string());
    }
    report.format = report.format()?.map(|format| format.to_string());
    let output = report.output.take();
    report.for_terminal = output.is_none() && shell.out.terminal.is_some();
    if !shell.choose_items(asking, &mut report.selection)? {
        return Ok(());
    }
    let generated = shell.call(&report)?;
    shell.deliver(generated, output.as_deref())
}

/// Print a template's file, or save it, to change or to share.
#[derive(Args)]
struct Export {
    #[command(flatten)]
    template: ShowTemplate,
    /// Save it in this file.
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file if it exists.
    #[arg(long = "force")]
    overwrite: bool,
}

fn export(shell: &mut Shell, Export { template, output, overwrite }: Export) -> Result<()> {
    if let Some(path) = output.as_ref().filter(|path| path.is_file() && !overwrite) {
        return Err(Error::conflict(format!("{} exists", path.display()))
            .hint("pass --force to replace it, or another --output"));
    }
    let file = shell.call(&template)?;
    match (shell.format, &output) {
        (Format::Json, None) => shell.show(&file),
        _ => shell.deliver(Generated::Text(file.text), output.as_deref()),
    }
}
