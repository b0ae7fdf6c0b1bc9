//! All that a report is made from.

use ado_protocol::planning::{Days, Sprint};
use ado_protocol::work_items::{ItemRow, StateCategory};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Level;

#[derive(Debug, Serialize, Deserialize)]
pub struct Data {
    pub title: String,
    /// Which items these are, in a few words.
    pub scope: String,
    /// Ways in which they may be partial or old.
    pub notes: Vec<String>,
    /// Whether they were chosen by ids, a query or runs, and so not by filters.
    pub is_query: bool,
    /// The work item types that the filters name.
    pub types: Vec<String>,
    pub now: Timestamp,
    /// `None` is the system's, which may have no name to be written by.
    #[serde(with = "jiff::fmt::serde::tz::optional")]
    pub zone: Option<TimeZone>,
    pub period: Days,
    /// Those of the period.
    pub working_days: Vec<Date>,
    pub sprint: Option<Sprint>,
    pub release: Option<Release>,
    pub params: Map<String, Value>,
    pub origins: Vec<Origin>,
    pub items: Vec<Item>,
}

/// An organization.
#[derive(Debug, Serialize, Deserialize)]
pub struct Origin {
    /// Set where there are several.
    pub connection: Option<String>,
    /// An item's page, less its id.
    pub page: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Item {
    pub row: ItemRow,
    pub level: Level,
    /// A place in [`Data::origins`].
    pub origin: usize,
    /// If not, it is only beneath one that is.
    pub is_chosen: bool,
    /// Whether the report's sprint passed it on. Its state and history then stop at that one's end.
    pub is_carried_over: bool,
    /// Oldest first. Empty unless the template needs it.
    pub history: Vec<Move>,
    /// In the order of the template's `fields`.
    pub fields: Vec<Value>,
}

/// An item's coming into a state.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    pub state: String,
    pub category: StateCategory,
    pub at: Timestamp,
    pub by: String,
}

/// What lies between two runs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Release {
    pub from: ReleaseRun,
    pub to: ReleaseRun,
    /// Newest first.
    pub commits: Vec<ReleaseCommit>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ReleaseRun {
    pub id: u32,
    pub number: String,
    pub pipeline: String,
    pub branch: String,
    pub commit: String,
    pub url: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ReleaseCommit {
    pub id: String,
    pub subject: String,
    pub author: String,
    /// The items that are linked to it, or to the pull request that merged it.
    pub item_ids: Vec<u32>,
}
