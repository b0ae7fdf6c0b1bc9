//! Test plans and their suites.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TestPoint;
use crate::identity::Person;
use crate::{Cell, Document, Effect, Operation, Render, Row, Table, Time};

/// List a project's test plans.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListTestPlans {
    /// Only active plans.
    #[arg(long)]
    pub active: bool,
    /// The most plans to list (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListTestPlans {
    const METHOD: &'static str = "test.plans";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<TestPlan>;
}

/// Show a test plan and its suites.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetTestPlan {
    /// The plan's name, id or URL.
    pub plan: String,
}

impl Operation for GetTestPlan {
    const METHOD: &'static str = "test.plan";
    const EFFECT: Effect = Effect::Read;
    type Output = PlanDetail;
}

/// List a test plan's suites.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListTestSuites {
    /// The plan's name, id or URL.
    pub plan: String,
}

impl Operation for ListTestSuites {
    const METHOD: &'static str = "test.suites";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<TestSuite>;
}

/// Show a test suite and the latest outcome of each of its test points.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetTestSuite {
    /// The plan's name, id or URL.
    pub plan: String,
    /// The suite's name or id (default: the one in the URL, else the whole plan).
    pub suite: Option<String>,
}

impl Operation for GetTestSuite {
    const METHOD: &'static str = "test.suite";
    const EFFECT: Effect = Effect::Read;
    type Output = SuiteDetail;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestPlan {
    pub id: u32,
    pub name: String,
    pub project: String,
    pub state: String,
    pub owner: Option<Person>,
    pub area: String,
    pub iteration: String,
    pub start: Option<Time>,
    pub end: Option<Time>,
    pub root_suite: u32,
    pub url: String,
}

impl TestPlan {
    fn owner(&self) -> Cell {
        self.owner.as_ref().map(|owner| &owner.display_name).into()
    }
}

impl Row for TestPlan {
    const COLUMNS: &[&str] = &["ID", "Plan", "State", "Iteration", "Owner"];

    fn cells(&self) -> Vec<Cell> {
        let [name, state, iteration] = [&self.name, &self.state, &self.iteration].map(Cell::new);
        vec![Cell::new(self.id).link(&self.url), name, state, iteration, self.owner()]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestSuite {
    pub id: u32,
    pub name: String,
    /// `static`, `dynamic` or `requirement`.
    #[serde(rename = "type")]
    pub kind: String,
    pub parent: Option<u32>,
    /// The work item that a requirement suite tests.
    pub requirement: Option<u32>,
    /// The WIQL of a dynamic suite.
    pub query: Option<String>,
}

impl Row for TestSuite {
    const COLUMNS: &[&str] = &["ID", "Suite", "Type", "Parent"];

    fn cells(&self) -> Vec<Cell> {
        let parent = self.parent.map(Cell::new).into();
        vec![Cell::new(self.id), Cell::new(&self.name), Cell::new(&self.kind), parent]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PlanDetail {
    #[serde(flatten)]
    pub plan: TestPlan,
    pub suites: Vec<TestSuite>,
}

impl Render for PlanDetail {
    fn render(&self) -> Document {
        let plan = &self.plan;
        let day = |time: Option<Time>| time.map(|time| time.0.strftime("%F").to_string());
        Document::new()
            .title(format!("Test plan {}: {}", plan.id, plan.name))
            .field("State", &plan.state)
            .field("Owner", plan.owner())
            .field("Area", &plan.area)
            .field("Iteration", &plan.iteration)
            .field("Starts", day(plan.start))
            .field("Ends", day(plan.end))
            .field("URL", &plan.url)
            .section("Suites")
            .table(Table::of(&self.suites))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SuiteDetail {
    #[serde(flatten)]
    pub suite: TestSuite,
    /// Those of the suites inside it too.
    pub points: Vec<TestPoint>,
}

impl Render for SuiteDetail {
    fn render(&self) -> Document {
        let suite = &self.suite;
        Document::new()
            .title(format!("Test suite {}: {}", suite.id, suite.name))
            .field("Type", &suite.kind)
            .field("Parent", suite.parent.map(Cell::new))
            .field("Requirement", suite.requirement.map(Cell::new))
            .field("Query", suite.query.as_ref())
            .section("Test points")
            .table(Table::of(&self.points))
    }
}
