//! What an item's states and dates say about its way from created to done.

use std::ops::Range;

use ado_protocol::work_items::StateCategory;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Item, Move};

/// In the order of work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Todo,
    Active,
    Done,
    Removed,
}

impl Stage {
    pub const NAMES: [&str; 4] = ["todo", "active", "done", "removed"];

    pub fn of(category: StateCategory) -> Self {
        match category {
            StateCategory::Proposed | StateCategory::Unknown => Self::Todo,
            StateCategory::InProgress | StateCategory::Resolved => Self::Active,
            StateCategory::Completed => Self::Done,
            StateCategory::Removed => Self::Removed,
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Move {
    pub(crate) fn stage(&self) -> Stage {
        Stage::of(self.category)
    }
}

impl Item {
    /// Keeps `moves` so that time runs forwards, and the last is into the present state.
    pub fn set_history(&mut self, mut moves: Vec<Move>) {
        if moves.last().is_none_or(|last| last.state != self.row.state) {
            let (state, category) = (self.row.state.clone(), self.row.category);
            let at = self.row.closed.filter(|_| self.stage() == Stage::Done).or(self.row.changed);
            moves.push(Move { state, category, at: at.unwrap_or_default().0, by: String::new() });
        }
        for next in 1..moves.len() {
            moves[next].at = moves[next].at.max(moves[next - 1].at);
            // A state that the process has since dropped says nothing, so it changes nothing.
            if moves[next].category == StateCategory::Unknown {
                moves[next].category = moves[next - 1].category;
            }
        }
        self.history = moves;
    }

    /// Marks it as carried over from a sprint that it was `away` from until its end. It forgets its
    /// later states, and being finished while away, which counts in another sprint.
    pub fn carry_over(&mut self, away: &Range<Timestamp>) {
        self.is_carried_over = true;
        let is_elsewhere =
            |it: &Move| it.at >= away.end || (it.at >= away.start && it.stage() == Stage::Done);
        let kept = self.history.iter().take_while(|it| !is_elsewhere(it)).count();
        self.history.truncate(kept.max(1));
        if let Some(last) = self.history.last() {
            (self.row.state, self.row.category) = (last.state.clone(), last.category);
        }
    }

    pub(crate) fn stage(&self) -> Stage {
        Stage::of(self.row.category)
    }

    /// When it first became active.
    pub(crate) fn started(&self) -> Option<Timestamp> {
        self.history.iter().find(|it| it.stage() == Stage::Active).map(|it| it.at)
    }

    /// When it last became done, if it still is. A process can lack a Closed Date, or leave the
    /// old one on a reopened item.
    pub(crate) fn closed(&self) -> Option<Timestamp> {
        let since = self.history.iter().rev().take_while(|it| it.stage() == Stage::Done).last();
        let by_field = self.row.closed.or(self.row.changed).map(|it| it.0);
        since.map(|it| it.at).or(by_field).filter(|_| self.stage() == Stage::Done)
    }

    /// How often it went from done back to open.
    pub(crate) fn reopened(&self) -> usize {
        let reopens =
            |[from, to]: &&[Move; 2]| from.stage() == Stage::Done && to.stage() < Stage::Done;
        self.history.array_windows().filter(reopens).count()
    }
}

/// Which backlog a work item type is on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Portfolio,
    #[default]
    Backlog,
    Task,
    Other,
}

impl Level {
    pub(crate) const NAMES: [&str; 4] = ["portfolio", "backlog", "task", "other"];

    /// By the names in Microsoft's processes. `has_type` tells of the item's own process.
    pub fn of(kind: &str, has_type: impl Fn(&str) -> bool) -> Self {
        const OTHERS: [&str; 5] = ["Test ", "Shared ", "Code Review ", "Feedback ", "Impediment"];
        match kind {
            "Epic" | "Feature" => Self::Portfolio,
            "Task" => Self::Task,
            // Only in Basic is an issue the work itself.
            "Issue" if has_type("User Story") || has_type("Requirement") => Self::Other,
            "Risk" | "Review" | "Change Request" if has_type("Requirement") => Self::Other,
            _ if OTHERS.iter().any(|start| kind.starts_with(start)) => Self::Other,
            _ => Self::Backlog,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}
