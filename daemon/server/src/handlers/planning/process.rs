//! What the project's process and the team's settings make of an item.

use ado_azure::process::ItemType;
use ado_azure::teams::{Backlog, Backlogs};
use ado_protocol::planning::Sprint;
use ado_protocol::work_items::{StateCategory, WorkItem, fields};
use ado_wiql::{Query, field};

pub(super) struct Process<'a> {
    pub types: &'a [ItemType],
    pub backlogs: &'a Backlogs,
}

impl Process<'_> {
    /// Those of the team's `work` that are on the sprint's backlog.
    pub fn items_of(&self, sprint: &Sprint, work: Query) -> Query {
        work.and(field(fields::ITERATION).under(&sprint.path))
            .and(field(fields::TYPE).is_in(self.sprint_types()))
    }

    pub fn is_unfinished(&self, item: &WorkItem) -> bool {
        !self.state(item).1.is_over()
    }

    fn sprint_types(&self) -> impl Iterator<Item = &String> {
        let names = self.types.iter().map(|kind| &kind.name);
        names.filter(|name| {
            self.is_on(&self.backlogs.task_backlog, "asTasks", name)
                || self.is_on(&self.backlogs.requirement_backlog, "asRequirements", name)
        })
    }

    /// A backlog's list of types need not have the bugs that the team's setting puts on it.
    fn is_on(&self, backlog: &Backlog, with_bugs: &str, kind: &str) -> bool {
        backlog.work_item_types.iter().any(|it| it.name == kind)
            || (kind == "Bug" && self.backlogs.bugs_behavior == with_bugs)
    }

    pub fn is_task(&self, item: &WorkItem) -> bool {
        self.is_on(&self.backlogs.task_backlog, "asTasks", item.text(fields::TYPE))
    }

    /// The state's place in its type's workflow, and what it means.
    pub fn state(&self, item: &WorkItem) -> (usize, StateCategory) {
        let kind = self.types.iter().find(|kind| kind.name == item.text(fields::TYPE));
        let mut states = kind.into_iter().flat_map(|kind| &kind.states).enumerate();
        let found = states.find(|(_, state)| state.name == item.text(fields::STATE));
        found.map(|(place, state)| (place, state.category)).unwrap_or_default()
    }

    pub fn is_done(&self, item: &WorkItem) -> bool {
        self.state(item).1 == StateCategory::Completed
    }

    pub fn number(&self, item: &WorkItem, purpose: &str) -> Option<f64> {
        item.number(self.backlogs.field(purpose)?)
    }

    /// For an unfinished task, its hours if it has any. A finished one can still show some.
    pub fn remaining(&self, item: &WorkItem) -> Option<Option<f64>> {
        (self.is_task(item) && !self.is_done(item)).then(|| self.number(item, "RemainingWork"))
    }
}
