//! Test runs and their results.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::outcome_cell;
use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row, TEXT_OR_FILE, Table, Time};

/// List test runs, newest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListTestRuns {
    /// All those of this test plan: its name, id or URL.
    #[arg(long)]
    pub plan: Option<String>,
    /// All those of this pipeline run: its id or URL.
    #[arg(long, value_name = "RUN", conflicts_with = "plan")]
    pub build: Option<String>,
    /// Otherwise, those that changed since this day: yesterday, a weekday, 3d or a date in the
    /// last year (default 7d).
    #[arg(long, value_name = "DAY", conflicts_with_all = ["plan", "build"])]
    pub since: Option<String>,
    /// The most test runs to list (default 50).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListTestRuns {
    const METHOD: &'static str = "test.runs";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<TestRun>;
}

/// Show a test run and its first results.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetTestRun {
    /// The test run's id or URL.
    pub run: String,
}

impl Operation for GetTestRun {
    const METHOD: &'static str = "test.run";
    const EFFECT: Effect = Effect::Read;
    type Output = TestRunDetail;
}

/// List a test run's results.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListTestResults {
    /// The test run's id or URL.
    pub run: String,
    /// Only these outcomes, such as `failed`.
    #[arg(long = "outcome", value_name = "OUTCOME", value_delimiter = ',')]
    #[serde(default)]
    pub outcomes: Vec<String>,
    /// The most results to list (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListTestResults {
    const METHOD: &'static str = "test.results";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<TestResult>;
}

/// Create a test run from the points of a plan or a suite.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct StartTestRun {
    /// The plan's name, id or URL.
    pub plan: String,
    /// The suite's name or id (default: the one in the URL, else the whole plan).
    pub suite: Option<String>,
    /// Only these test cases: their ids or URLs.
    #[arg(long = "case", value_name = "CASE", value_delimiter = ',')]
    #[serde(default)]
    pub cases: Vec<String>,
    /// Only this configuration.
    #[arg(long, value_name = "NAME")]
    pub configuration: Option<String>,
    /// The test run's name (default: the plan's).
    #[arg(long)]
    pub name: Option<String>,
}

impl Operation for StartTestRun {
    const METHOD: &'static str = "test.start";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<TestRun>;
}

/// Record outcomes by test case, in an open test run or in a plan.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RecordOutcomes {
    /// Each as CASE=OUTCOME, such as `77=failed`. Common outcomes are passed, failed, blocked and
    /// notApplicable.
    #[arg(value_name = "CASE=OUTCOME", required = true)]
    pub outcomes: Vec<String>,
    /// Record them in this open test run: its id or URL.
    #[arg(long, conflicts_with_all = ["plan", "suite"])]
    pub run: Option<String>,
    /// Record them in a new test run of this plan, and complete it.
    #[arg(long)]
    pub plan: Option<String>,
    /// The plan's suite, for a case that is in several.
    #[arg(long)]
    pub suite: Option<String>,
    /// The configuration, for a case that has several.
    #[arg(long, value_name = "NAME")]
    pub configuration: Option<String>,
    /// A comment for each of the results.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub comment: Option<String>,
    /// Complete the open test run afterwards.
    #[arg(long)]
    pub complete: bool,
}

impl Operation for RecordOutcomes {
    const METHOD: &'static str = "test.record";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<TestRunDetail>;
}

/// Complete a test run.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct CompleteTestRun {
    /// The test run's id or URL.
    pub run: String,
}

impl Operation for CompleteTestRun {
    const METHOD: &'static str = "test.complete";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<TestRun>;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestRun {
    pub id: u32,
    pub name: String,
    pub project: String,
    /// `InProgress`, `Completed`, `Aborted` and others.
    pub state: String,
    pub plan: Option<u32>,
    /// The pipeline run that published it.
    pub build: Option<u32>,
    /// The job that published it, and the attempts of that job's stage, phase and self.
    #[serde(skip)]
    pub attempt: (String, [u32; 3]),
    pub total: u32,
    pub passed: u32,
    pub incomplete: u32,
    pub started: Option<Time>,
    pub completed: Option<Time>,
    pub url: String,
}

impl TestRun {
    pub fn is_open(&self) -> bool {
        !matches!(self.state.as_str(), "Completed" | "Aborted" | "NeedsInvestigation")
    }

    fn score(&self) -> String {
        format!("{} of {}", self.passed, self.total)
    }
}

impl Row for TestRun {
    const COLUMNS: &[&str] = &["ID", "State", "Passed", "Started", "Name"];

    fn cells(&self) -> Vec<Cell> {
        let (id, state) = (Cell::new(self.id).link(&self.url), Cell::new(&self.state));
        vec![id, state, self.score().into(), self.started.into(), Cell::new(&self.name)]
    }
}

impl Render for TestRun {
    fn render(&self) -> Document {
        Document::new()
            .title(format!("Test run {}: {}", self.id, self.name))
            .field("State", &self.state)
            .field("Passed", self.score())
            .field("Not run", (self.incomplete > 0).then(|| Cell::new(self.incomplete)))
            .field("Plan", self.plan.map(Cell::new))
            .field("Pipeline run", self.build.map(Cell::new))
            .field("Started", self.started)
            .field("Completed", self.completed)
            .field("URL", &self.url)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TestRunDetail {
    #[serde(flatten)]
    pub run: TestRun,
    pub results: Vec<TestResult>,
}

impl Render for TestRunDetail {
    fn render(&self) -> Document {
        self.run.render().section("Results").table(Table::of(&self.results))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestResult {
    /// Unique only within its test run.
    pub id: u32,
    pub case: Option<u32>,
    pub title: String,
    pub configuration: String,
    /// Missing if it has not been run.
    pub outcome: Option<String>,
    pub comment: String,
    pub error: String,
    pub stack_trace: String,
}

impl TestResult {
    /// Its title, over the start of its error and of its stack trace.
    pub(crate) fn failure(&self) -> String {
        const LINES: usize = 4;
        let lines = [&self.error, &self.stack_trace].map(|text| text.lines().take(LINES));
        let lines = lines.into_iter().flatten().map(|line| format!("  {:.500}\n", line.trim()));
        format!("- {}\n{}", Cell::new(&self.title).line(), lines.collect::<String>())
    }
}

impl Row for TestResult {
    const COLUMNS: &[&str] = &["Result", "Case", "Outcome", "Configuration", "Title", "Note"];

    fn cells(&self) -> Vec<Cell> {
        vec![
            Cell::new(self.id),
            self.case.map(Cell::new).into(),
            outcome_cell(self.outcome.as_deref().unwrap_or("not run")),
            Cell::new(&self.configuration),
            Cell::new(&self.title),
            self.error.lines().chain(self.comment.lines()).next().into(),
        ]
    }
}
