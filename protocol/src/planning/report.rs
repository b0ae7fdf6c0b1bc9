//! How a sprint is going.

use clap::Args;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Sprint, amount};
use crate::work_items::StateCategory;
use crate::{Cell, Document, Effect, Operation, Render, Row, Table, Tone, counted};

/// Show how a sprint is going: by person and state, against capacity, what is stuck and what changed.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ShowSprint {
    /// A name, number, path or URL, or `current` (the default), `next` or `previous`.
    pub sprint: Option<String>,
    /// Show changes from the start of this day: `yesterday`, `monday`, `3d`, `2027-02-08`, or
    /// `start` for the sprint's first (default: the last working day).
    #[arg(long, value_name = "DAY")]
    pub since: Option<String>,
    /// Work in progress is stuck after this many working days without a change (default 3).
    #[arg(long, value_name = "DAYS")]
    pub stuck_after: Option<usize>,
}

impl Operation for ShowSprint {
    const METHOD: &'static str = "sprint.show";
    const EFFECT: Effect = Effect::Read;
    type Output = SprintReport;
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SprintReport {
    pub team: String,
    pub sprint: Sprint,
    /// Missing if the sprint has no dates.
    pub working_days: Option<usize>,
    /// Today counts.
    pub working_days_left: Option<usize>,
    /// Story points, or the process's measure of effort.
    pub points: f64,
    pub points_done: f64,
    /// Open tasks with no remaining work given, which the hours therefore leave out.
    pub unestimated: usize,
    pub total: Load,
    pub people: Vec<Load>,
    pub stuck: Vec<ItemNote>,
    /// What a closed sprint passed on. The counts and points include it, and the hours do not.
    pub carried_over: Vec<ItemNote>,
    pub since: Date,
    /// Missing if they could not be read.
    pub changes: Option<Vec<ItemNote>>,
}

/// The work of one person, or of all.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Load {
    pub name: String,
    /// In the order that work passes through them.
    pub states: Vec<StateCount>,
    pub remaining_hours: f64,
    /// The hours that are left from today on. Missing where no capacity is set.
    pub capacity_hours: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StateCount {
    pub state: String,
    pub category: StateCategory,
    pub count: usize,
}

/// An item, and why it is worth a look.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemNote {
    pub id: u32,
    pub title: String,
    pub assigned_to: Option<String>,
    pub note: String,
    pub url: Option<String>,
}

impl Row for ItemNote {
    const COLUMNS: &'static [&'static str] = &["ID", "Assigned to", "What", "Title"];

    fn cells(&self) -> Vec<Cell> {
        let id = Cell { link: self.url.clone(), ..Cell::new(self.id) };
        vec![id, self.assigned_to.as_ref().into(), Cell::new(&self.note), Cell::new(&self.title)]
    }
}

impl Load {
    /// "12 h of 18 h", and by how much that is too much.
    fn against_capacity(&self) -> Cell {
        let remaining = amount(self.remaining_hours);
        let Some(capacity) = self.capacity_hours else { return format!("{remaining} h").into() };
        let text = format!("{remaining} h of {} h", amount(capacity));
        match self.remaining_hours - capacity {
            excess @ 0.005.. => {
                Cell::new(format!("{text}, {} h over", amount(excess))).tone(Tone::Bad)
            }
            _ => Cell::new(text).tone(Tone::Good),
        }
    }
}

impl SprintReport {
    fn by_person(&self) -> Table {
        let states = || self.total.states.iter().map(|it| it.state.as_str());
        let row = |load: &Load| {
            let count = |state| load.states.iter().find(|it| it.state == state).map(|it| it.count);
            let counts = states().map(|state| match count(state) {
                Some(count) => Cell::new(count),
                None => Cell::new(0).tone(Tone::Quiet),
            });
            [Cell::new(&load.name)]
                .into_iter()
                .chain(counts)
                .chain([load.against_capacity()])
                .collect()
        };
        let headings = ["Person"].into_iter().chain(states()).chain(["Remaining work"]);
        Table::new(headings, self.people.iter().map(row))
    }
}

impl Render for SprintReport {
    fn render(&self) -> Document {
        let dates = self.sprint.days().map(|days| format!("{} to {}", days.start, days.end));
        let days = self.working_days_left.zip(self.working_days);
        let states = self.total.states.iter().map(|it| format!("{} {}", it.count, it.state));
        let points = format!("{} of {} done", amount(self.points_done), amount(self.points));
        let unestimated = (self.unestimated > 0).then(|| counted(self.unestimated, "open task"));
        let carried = Some(&self.carried_over).filter(|items| !items.is_empty());
        let mut page = Document::new()
            .title(format!("{}: {}", self.team, self.sprint.name))
            .field("Dates", dates.as_deref().unwrap_or("none set"))
            .field("Working days", days.map(|(left, all)| format!("{left} of {all} left")))
            .field("Items", states.collect::<Vec<_>>().join(", "))
            .field("Carried over", carried.map(|items| counted(items.len(), "item")))
            .field("Points", (self.points > 0.).then_some(points))
            .field("Remaining work", self.total.against_capacity())
            .field("Not estimated", unestimated)
            .section("By person")
            .table(self.by_person())
            .section(format!("Stuck ({})", self.stuck.len()))
            .table(Table::of(&self.stuck));
        if let Some(items) = carried {
            page = page.section(format!("Carried over ({})", items.len())).table(Table::of(items));
        }
        let Some(changes) = &self.changes else { return page };
        page.section(format!("Changed since {} ({})", self.since.strftime("%a %F"), changes.len()))
            .table(Table::of(changes))
    }
}
