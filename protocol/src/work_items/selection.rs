//! The items that a graph or a report is about.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ItemFilter, StateCategory, WorkItem, fields};
use crate::questions::QuestionQuery;
use crate::{Error, Result, TEXT_OR_FILE, Time};

// Ids, WIQL, a question's queries or the filters of `wi list`: one of the four.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[command(mut_arg("top", |it| it.help(ItemSelection::TOP)))]
#[command(mut_arg("local", |it| it.help(ItemSelection::LOCAL)))]
pub struct ItemSelection {
    /// These work items, by id or URL.
    #[arg(long, alias = "id", value_name = "ID", value_delimiter = ',')]
    #[arg(conflicts_with = "wiql", conflicts_with_all = ItemSelection::FILTERS)]
    pub ids: Vec<String>,
    /// The items of this WIQL, or of a saved query by its name, path, id or URL.
    #[arg(long, value_name = TEXT_OR_FILE)]
    #[arg(conflicts_with_all = ItemSelection::FILTERS)]
    pub wiql: Option<String>,
    /// Only these work item types.
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: ItemFilter,
    /// Ask the service even where the mirror could answer.
    #[arg(long, conflicts_with = "local")]
    pub live: bool,
    /// As `question.read` gave them.
    #[arg(skip)]
    pub queries: Vec<QuestionQuery>,
}

impl ItemSelection {
    /// The arguments that only narrow a list.
    pub const FILTERS: [&str; 7] =
        ["types", "states", "mine", "assigned", "sprint", "area", "search"];
    pub const TOP: &str = "The most items to take from each organization (default: all)";
    pub const LOCAL: &str = "Use the local mirror only, and never the service";

    pub fn is_by_filter(&self) -> bool {
        self.ids.is_empty() && self.wiql.is_none() && self.queries.is_empty()
    }

    pub fn has_filters(&self) -> bool {
        let ItemFilter { states, mine, assigned, sprint, area, search, .. } = &self.filter;
        let texts = [assigned, sprint, area, search];
        *mine || !self.types.is_empty() || !states.is_empty() || texts.iter().any(|it| it.is_some())
    }

    /// A part that was passed over would make the answer a wrong one.
    pub fn check(&self) -> Result<()> {
        let Self { ids, wiql, queries, .. } = self;
        let ways = [!ids.is_empty(), wiql.is_some(), !queries.is_empty(), self.has_filters()];
        if ways.into_iter().filter(|is_used| *is_used).count() > 1 {
            return Err(Error::bad_input("the items are chosen in more than one way")
                .hint("give ids, WIQL, a question or filters"));
        }
        match self.filter.top {
            Some(0) => Err(Error::bad_input("--top 0 takes nothing").hint("give 1 or more")),
            _ => Ok(()),
        }
    }
}

/// The common fields of an item. A missing text is "".
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ItemRow {
    pub id: u32,
    pub project: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub state: String,
    pub category: StateCategory,
    pub title: String,
    pub area: String,
    pub iteration: String,
    pub assignee: String,
    pub assignee_address: String,
    pub tags: Vec<String>,
    pub priority: Option<u32>,
    pub points: Option<f64>,
    pub parent: Option<u32>,
    pub created: Option<Time>,
    pub changed: Option<Time>,
    pub closed: Option<Time>,
}

impl ItemRow {
    /// What a row is made from.
    pub const FIELDS: [&str; 16] = [
        fields::PROJECT,
        fields::TYPE,
        fields::STATE,
        fields::TITLE,
        fields::AREA,
        fields::ITERATION,
        fields::ASSIGNED_TO,
        fields::TAGS,
        fields::PRIORITY,
        fields::STORY_POINTS,
        fields::EFFORT,
        fields::SIZE,
        fields::PARENT,
        fields::CREATED_DATE,
        fields::CHANGED_DATE,
        fields::CLOSED_DATE,
    ];
}

/// Without its category, which only the project's process knows.
impl From<&WorkItem> for ItemRow {
    fn from(item: &WorkItem) -> Self {
        let assignee = item.person(fields::ASSIGNED_TO).unwrap_or_default();
        Self {
            id: item.id,
            project: item.project().into(),
            kind: item.text(fields::TYPE).into(),
            state: item.text(fields::STATE).into(),
            category: StateCategory::Unknown,
            title: item.title().into(),
            area: item.text(fields::AREA).into(),
            iteration: item.text(fields::ITERATION).into(),
            assignee: assignee.display_name,
            assignee_address: assignee.unique_name,
            tags: item.tags().map(Into::into).collect(),
            priority: item.number(fields::PRIORITY).map(|priority| priority as u32),
            points: item.points(),
            parent: item.number(fields::PARENT).map(|id| id as u32),
            created: item.time(fields::CREATED_DATE),
            changed: item.time(fields::CHANGED_DATE),
            closed: item.time(fields::CLOSED_DATE),
        }
    }
}

/// A link from one work item to another.
#[derive(Debug, Clone)]
pub struct ItemRef {
    pub source: u32,
    pub target: u32,
    pub rel: String,
}
