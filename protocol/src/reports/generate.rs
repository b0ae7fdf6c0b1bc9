//! Making a report.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::work_items::ItemSelection;
use crate::{Effect, Error, Generated, Operation, Result};

const SPRINT: &str =
    "`current`, `previous`, `next`, a name or a path; `any` lifts the template's own";

/// Make a report on work items: a sprint summary, stand-up, status, epic progress, bug triage,
/// flow metrics, release notes or an export.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[command(mut_arg("sprint", |it| it.help(SPRINT)))]
pub struct GenerateReport {
    /// sprint, standup, status, epics, bugs, flow, release-notes, export, or a template of your
    /// own by its id or its file.
    pub template: String,
    /// markdown, html, text, csv or json (default: the template's own).
    #[arg(id = "format", long, value_name = "FORMAT")]
    pub format: Option<String>,
    /// Save the report in this file, whose extension can choose the format.
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// In place of the template's name.
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// The first day of the period: a date, a weekday, yesterday, workday or such as 30d.
    #[arg(long, value_name = "DAY")]
    pub since: Option<String>,
    /// The last day of the period.
    #[arg(long, value_name = "DAY")]
    pub until: Option<String>,
    /// Change one of the template's parameters, such as rows=100.
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// The earlier run (default: the last of that pipeline that passed before it).
    #[arg(long, value_name = "RUN", requires = "to_run")]
    pub from_run: Option<String>,
    /// Choose the items whose changes are new in this pipeline run, by its id or URL.
    #[arg(long, value_name = "RUN")]
    pub to_run: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: ItemSelection,
    /// With no format given, a Markdown template then gives text.
    #[arg(skip)]
    pub for_terminal: bool,
}

impl GenerateReport {
    /// The format that is named, or else that of the file. Markdown in a `.pdf` would help nobody.
    pub fn format(&self) -> Result<Option<ReportFormat>> {
        let extension = self.output.as_deref().and_then(Path::extension);
        match (&self.format, extension.map(|it| it.to_string_lossy())) {
            (Some(name), _) => name.parse().map(Some),
            (None, Some(extension)) => extension.parse().map(Some).map_err(|_| {
                Error::bad_input(format!("no format of a report ends in .{extension}"))
                    .hint("use .html, .md, .txt, .csv or .json, or give --format")
            }),
            (None, None) => Ok(None),
        }
    }
}

impl Operation for GenerateReport {
    const METHOD: &'static str = "report.generate";
    const EFFECT: Effect = Effect::Read;
    type Output = Generated;
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[schemars(!try_from)]
pub enum ReportFormat {
    #[default]
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "htm")]
    Html,
    #[value(alias = "txt", alias = "table")]
    Text,
    Csv,
    Json,
}

impl FromStr for ReportFormat {
    type Err = Error;

    /// Also reads a file's extension.
    fn from_str(name: &str) -> Result<Self> {
        <Self as ValueEnum>::from_str(name.trim(), true).map_err(|_| {
            Error::bad_input(format!("there is no format `{name}`"))
                .suggest(name, Self::value_variants().iter().map(Self::to_string))
        })
    }
}

impl TryFrom<String> for ReportFormat {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

impl fmt::Display for ReportFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
