//! How much each person can work in a sprint.

use std::fmt;

use clap::Args;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Sprint, amount};
use crate::identity::Person;
use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row, TEXT_OR_FILE, Table};

/// Show each person's hours and days off in a sprint.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetCapacity {
    /// A name, number, path or URL, or `current` (the default), `next` or `previous`.
    pub sprint: Option<String>,
}

impl Operation for GetCapacity {
    const METHOD: &'static str = "sprint.capacity";
    const EFFECT: Effect = Effect::Read;
    type Output = Capacities;
}

/// Change one person's hours or days off in a sprint, keeping everything else.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SetCapacity {
    /// A name or an address, or `me`.
    pub person: String,
    /// A name, number, path or URL, or `current` (the default), `next` or `previous`.
    #[arg(long, value_name = "SPRINT")]
    pub sprint: Option<String>,
    /// Hours a day, such as `6`, or for one activity `Testing=2`.
    #[arg(long, value_name = "[ACTIVITY=]HOURS")]
    pub hours: Vec<String>,
    /// Days off to add, such as `2027-02-08` or `2027-02-08..2027-02-10`.
    #[arg(long, value_name = "DAY[..DAY]", value_delimiter = ',')]
    pub off: Vec<String>,
    /// Drop the days off that the person has now.
    #[arg(long)]
    pub clear_off: bool,
}

impl Operation for SetCapacity {
    const METHOD: &'static str = "sprint.set_capacity";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Capacities>;
}

/// Replace the whole team's capacity in a sprint. People who are left out lose theirs.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReplaceCapacity {
    /// A JSON array such as `[{"person": "Ann Lee", "hours": ["Testing=6"], "off": ["2027-02-08"]}]`.
    #[arg(value_name = TEXT_OR_FILE)]
    pub people: Option<String>,
    /// Copy everybody's hours from this sprint instead. Their days off stay as they are.
    #[arg(long, value_name = "SPRINT")]
    pub from: Option<String>,
    /// A name, number, path or URL, or `current` (the default), `next` or `previous`.
    #[arg(long, value_name = "SPRINT")]
    pub sprint: Option<String>,
}

impl Operation for ReplaceCapacity {
    const METHOD: &'static str = "sprint.replace_capacity";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<Capacities>;
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Capacities {
    pub sprint: Sprint,
    pub team_days_off: Vec<Days>,
    pub people: Vec<Capacity>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Capacity {
    pub person: Person,
    pub activities: Vec<Activity>,
    pub days_off: Vec<Days>,
    /// Hours in the whole sprint, less days off. Missing if the sprint has no dates.
    pub hours: Option<f64>,
    /// The same, counting from today.
    pub hours_left: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Activity {
    /// Empty for work of no particular kind.
    pub name: String,
    pub capacity_per_day: f64,
}

/// Calendar dates, with both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Days {
    pub start: Date,
    pub end: Date,
}

impl Days {
    pub fn contains(&self, day: Date) -> bool {
        (self.start..=self.end).contains(&day)
    }
}

impl fmt::Display for Days {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { start, end } = self;
        if start == end { write!(f, "{start}") } else { write!(f, "{start}..{end}") }
    }
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.name.is_empty() { "" } else { "=" };
        write!(f, "{}{separator}{}", self.name, amount(self.capacity_per_day))
    }
}

impl Capacity {
    pub fn hours_per_day(&self) -> f64 {
        self.activities.iter().map(|activity| activity.capacity_per_day).sum()
    }

    /// "Design=2, Testing=4 hours a day, off 2027-02-08".
    pub fn summary(&self) -> String {
        let hours = if self.activities.is_empty() { "0".into() } else { listed(&self.activities) };
        let off = if self.days_off.is_empty() { "" } else { ", off " };
        format!("{hours} hours a day{off}{}", listed(&self.days_off))
    }
}

fn listed(values: &[impl ToString]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl Row for Capacity {
    const COLUMNS: &'static [&'static str] =
        &["Person", "Hours a day", "Days off", "Hours", "Left"];

    fn cells(&self) -> Vec<Cell> {
        vec![
            Cell::new(&self.person.display_name),
            listed(&self.activities).into(),
            listed(&self.days_off).into(),
            self.hours.map(amount).into(),
            self.hours_left.map(amount).into(),
        ]
    }
}

impl Render for Capacities {
    fn render(&self) -> Document {
        let total = |hours: fn(&Capacity) -> Option<f64>| {
            self.people.iter().map(hours).sum::<Option<f64>>().map(amount).into()
        };
        let team = vec![
            "Whole team".into(),
            total(|it| Some(it.hours_per_day())),
            listed(&self.team_days_off).into(),
            total(|it| it.hours),
            total(|it| it.hours_left),
        ];
        let mut table = Table::of(&self.people);
        table.rows.push(team);
        Document::new().title(&self.sprint.name).table(table)
    }
}
