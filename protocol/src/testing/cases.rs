//! Test cases, their steps, and the points at which they are run.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::outcome_cell;
use crate::identity::Person;
use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row, TEXT_OR_FILE, Table};

/// List the test cases of a plan or a suite.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListTestCases {
    /// The plan's name, id or URL.
    pub plan: String,
    /// The suite's name or id (default: the one in the URL, else the whole plan).
    pub suite: Option<String>,
    /// Include each case's steps.
    #[arg(long)]
    #[serde(default)]
    pub steps: bool,
    /// The most cases to list (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListTestCases {
    const METHOD: &'static str = "test.cases";
    const EFFECT: Effect = Effect::Read;
    type Output = TestCases;
}

/// Show the steps of a test case, or of shared steps.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetTestCase {
    /// The work item's id or URL.
    pub case: String,
}

impl Operation for GetTestCase {
    const METHOD: &'static str = "test.case";
    const EFFECT: Effect = Effect::Read;
    type Output = TestCase;
}

/// Change, add or remove one step of a test case, or of shared steps, and keep the others.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct EditTestStep {
    /// The work item's id or URL.
    pub case: String,
    /// The step's number, from 1.
    pub step: usize,
    /// What the tester does, as plain text.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub action: Option<String>,
    /// What the tester should see, as plain text.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub expected: Option<String>,
    /// Add a step with this number, and move the later ones down.
    #[arg(long, requires = "action")]
    #[serde(default)]
    pub add: bool,
    /// Remove the step.
    #[arg(long, conflicts_with_all = ["add", "action", "expected"])]
    #[serde(default)]
    pub remove: bool,
    /// Refuse if the case has changed since this revision.
    #[arg(long, value_name = "N")]
    pub rev: Option<u32>,
}

impl Operation for EditTestStep {
    const METHOD: &'static str = "test.step";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<TestCase>;
}

/// List test points: each case in each configuration, with its latest outcome.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListTestPoints {
    /// The plan's name, id or URL.
    pub plan: String,
    /// The suite's name or id (default: the one in the URL, else the whole plan).
    pub suite: Option<String>,
    /// Only those of this test case: its id or URL.
    #[arg(long)]
    pub case: Option<String>,
    /// The most points to list (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListTestPoints {
    const METHOD: &'static str = "test.points";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<TestPoint>;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TestCase {
    pub id: u32,
    pub title: String,
    pub state: String,
    /// Present in a list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub configurations: Vec<String>,
    /// Present with the steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rev: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Step>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// For shared steps, their title.
    pub action: String,
    pub expected: String,
    /// The work item of the shared steps that this stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<u32>,
    /// The steps of `shared`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

impl Step {
    /// A list that is numbered as the web page numbers it: 3 is followed by 3.1 if it is shared.
    pub fn numbered(steps: &[Self], prefix: &str) -> String {
        let line = |(step, number): (&Step, usize)| {
            let label = format!("{prefix}{number}.");
            let indent = " ".repeat(label.len() + 1);
            let shared = step.shared.map(|id| format!(" (shared steps {id})")).unwrap_or_default();
            let mut text = format!("{}{shared}", step.action).trim_start().to_owned();
            if !step.expected.is_empty() {
                text += &format!("\nExpected: {}", step.expected);
            }
            let inside = Self::numbered(&step.steps, &format!("{indent}{number}."));
            format!("{label} {}\n{inside}", text.replace('\n', &format!("\n{indent}")))
        };
        steps.iter().zip(1..).map(line).collect()
    }
}

impl Render for TestCase {
    fn render(&self) -> Document {
        let steps = self.steps.as_deref().filter(|steps| !steps.is_empty());
        Document::new()
            .title(format!("{}: {}", self.id, self.title))
            .field("State", &self.state)
            .field("Configurations", self.configurations.join(", "))
            .field("Revision", self.rev.map(Cell::new))
            .text(steps.map_or("No steps.".into(), |steps| Step::numbered(steps, "")))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TestCases(pub Vec<TestCase>);

impl Render for TestCases {
    fn render(&self) -> Document {
        if self.0.iter().any(|case| case.steps.is_some()) {
            return self.0.iter().map(Render::render).fold(Document::new(), Document::append);
        }
        let cells = |case: &TestCase| {
            let configurations = case.configurations.join(", ").into();
            vec![Cell::new(case.id), Cell::new(&case.state), Cell::new(&case.title), configurations]
        };
        let columns = ["ID", "State", "Title", "Configurations"];
        Document::new().table(Table::new(columns, self.0.iter().map(cells)))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestPoint {
    pub id: u32,
    pub case: u32,
    pub title: String,
    pub suite: String,
    pub suite_id: u32,
    pub configuration: String,
    /// Missing if it has not been run.
    pub outcome: Option<String>,
    pub last_run: Option<u32>,
    pub tester: Option<Person>,
}

impl Row for TestPoint {
    const COLUMNS: &[&str] = &["Point", "Case", "Outcome", "Configuration", "Suite", "Title"];

    fn cells(&self) -> Vec<Cell> {
        let outcome = outcome_cell(self.outcome.as_deref().unwrap_or("not run"));
        let names = [&self.configuration, &self.suite, &self.title].map(Cell::new);
        [Cell::new(self.id), Cell::new(self.case), outcome].into_iter().chain(names).collect()
    }
}
