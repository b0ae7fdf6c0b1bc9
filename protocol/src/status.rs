//! Everything that waits for the caller, in one answer.

use clap::Args;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::Mentioned;
use crate::pipelines::RunList;
use crate::pull_requests::{Check, PullRequest, PullRequestList};
use crate::work_items::ItemList;
use crate::{Cell, Document, Effect, Operation, Render, Table, Tone};

/// Show what waits for you: reviews, your blocked pull requests, failed runs, mentions and items.
///
/// Every project of every connection is covered, unless you name an organization or a project.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetStatus {
    /// The first day of mentions and failed runs: yesterday, a weekday, 3d or a date (default 7d).
    #[arg(long, value_name = "DAY")]
    pub since: Option<String>,
    /// The most open items to list from each organization (default 20).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for GetStatus {
    const METHOD: &'static str = "status";
    const EFFECT: Effect = Effect::Read;
    type Output = Status;
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub since: Date,
    pub reviews: PullRequestList,
    pub blocked: Vec<Blocked>,
    pub failed_runs: RunList,
    pub mentions: Vec<Mentioned>,
    #[serde(flatten)]
    pub items: ItemList,
    /// The parts that some organization or project failed to give.
    pub incomplete: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Reviews,
    Blocked,
    FailedRuns,
    Mentions,
    Items,
}

impl Part {
    pub const ALL: [Self; 5] =
        [Self::Reviews, Self::Blocked, Self::FailedRuns, Self::Mentions, Self::Items];

    pub fn label(self) -> &'static str {
        match self {
            Self::Reviews => "Waiting for your review",
            Self::Blocked => "Your blocked pull requests",
            Self::FailedRuns => "Your failed runs",
            Self::Mentions => "Mentions",
            Self::Items => "Your open items",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Blocked {
    pub reasons: Vec<Check>,
    #[serde(flatten)]
    pub pull: PullRequest,
}

impl Render for Status {
    fn render(&self) -> Document {
        Part::ALL.into_iter().fold(Document::new(), |page, part| {
            let mut heading = Cell::new(part.label());
            if matches!(part, Part::FailedRuns | Part::Mentions) {
                heading.text += &format!(" since {}", self.since);
            }
            if self.incomplete.contains(&part) {
                heading = Cell::new(heading.text + " (incomplete)").tone(Tone::Bad);
            }
            page.section(heading).append(match part {
                Part::Reviews => self.reviews.render(),
                Part::Blocked => Document::new().table(blocked(&self.blocked)),
                Part::FailedRuns => self.failed_runs.render(),
                Part::Mentions => Document::new().table(mentions(&self.mentions)),
                Part::Items => self.items.render(),
            })
        })
    }
}

/// A row for each reason.
fn blocked(all: &[Blocked]) -> Table {
    let rows = all.iter().flat_map(|Blocked { pull, reasons }| {
        let id = id(pull.connection.as_ref(), pull.id).link(&pull.web_url);
        reasons.iter().map(move |reason| vec![id.clone(), (&pull.title).into(), Cell::new(reason)])
    });
    Table::new(["ID", "Title", "Reason"], rows)
}

fn mentions(all: &[Mentioned]) -> Table {
    let row = |it: &Mentioned| {
        let id = id(it.connection.as_ref(), it.work_item_id);
        vec![id, (&it.author).into(), it.created_date.into(), (&it.text).into()]
    };
    Table::new(["Item", "Author", "Created", "Text"], all.iter().map(row))
}

fn id(connection: Option<&String>, id: u32) -> Cell {
    connection.map_or_else(|| Cell::new(id), |name| Cell::new(format!("{name}:{id}")))
}
