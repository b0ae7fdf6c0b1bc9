//! Why a run failed.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::log::excerpt;
use super::{LogLine, Record, Run, RunChoice};
use crate::testing::TestResult;
use crate::{Document, Effect, Operation, Render};

/// Say why a run failed: the step, its errors, the log around them, and the failed tests.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ExplainRun {
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: RunChoice,
    /// The most failed steps, errors of a step and failed tests to show (default 10 of each).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ExplainRun {
    const METHOD: &'static str = "run.why";
    const EFFECT: Effect = Effect::Read;
    type Output = Explanation;
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub run: Run,
    pub causes: Vec<Cause>,
    /// Steps that failed without failing the run.
    pub allowed_failures: Vec<Record>,
    pub failed_tests: Vec<TestResult>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cause {
    #[serde(flatten)]
    pub record: Record,
    /// The log around the first error, or else its end.
    pub window: Vec<LogLine>,
}

impl Render for Explanation {
    fn render(&self) -> Document {
        let mut page = self.run.render();
        if self.causes.is_empty() && self.run.validation_errors.is_empty() {
            page = page.text(match self.run.status.is_completed() {
                true => "No step made this run fail.",
                false => "No step has failed so far.",
            });
        }
        page = self.causes.iter().map(Render::render).fold(page, Document::append);
        if !self.failed_tests.is_empty() {
            page = page.section("Failed tests");
        }
        for test in &self.failed_tests {
            page = page.text(test.failure());
        }
        if !self.allowed_failures.is_empty() {
            page = page.section("Allowed to fail");
        }
        self.allowed_failures.iter().fold(page, |page, step| {
            page.field(step.path(), step.errors().next().map_or("failed", |it| &it.message))
        })
    }
}

impl Render for Cause {
    fn render(&self) -> Document {
        let record = &self.record;
        let log = record.log.map(|log| format!(" (log {log})")).unwrap_or_default();
        let heading = format!("{} {}{log}", record.path(), record.status.cell().text);
        let page = record.errors().fold(Document::new().section(heading), |page, error| {
            page.field(error.line.map_or("Error".into(), |it| format!("Line {it}")), &error.message)
        });
        page.text(excerpt(&self.window))
    }
}
