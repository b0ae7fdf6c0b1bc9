//! What the formats say about a graph and its nodes, worded once.

use ado_protocol::graph::LinkKind;
use ado_protocol::work_items::StateCategory;
use ado_protocol::{Tone, counted, one_line};

use super::model::{Graph, Node};

/// A longer list ends in "and 7 more".
const MOST_NAMED: usize = 20;

/// In the order that work moves through them.
pub(super) const CATEGORIES: [StateCategory; 6] = [
    StateCategory::Proposed,
    StateCategory::InProgress,
    StateCategory::Resolved,
    StateCategory::Completed,
    StateCategory::Removed,
    StateCategory::Unknown,
];

pub(super) fn category(category: StateCategory) -> &'static str {
    match category {
        StateCategory::Proposed => "not started",
        StateCategory::InProgress => "in progress",
        StateCategory::Resolved => "resolved",
        StateCategory::Completed => "done",
        StateCategory::Removed => "removed",
        StateCategory::Unknown => "in other states",
    }
}

/// What the source of such a link is to its target.
pub(super) fn relation(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Hierarchy => "parent of",
        LinkKind::Dependency => "comes before",
        LinkKind::Related => "related to",
    }
}

impl Graph {
    pub(super) fn heading(&self) -> String {
        let mut chosen = self.nodes.iter().filter(|node| node.is_chosen);
        match (&self.title, chosen.next(), chosen.next()) {
            (Some(title), ..) => title.clone(),
            (None, Some(only), None) => only.heading(),
            _ => self.subject.clone(),
        }
    }

    /// "12 items on 2027-01-04: 3 not started, 9 done".
    pub(super) fn summary(&self) -> String {
        let counts = CATEGORIES.into_iter().filter_map(|it| {
            let count = self.nodes.iter().filter(|node| node.item.category == it).count();
            (count > 0).then(|| format!("{count} {}", category(it)))
        });
        let counts = counts.collect::<Vec<_>>().join(", ");
        format!("{} on {}: {counts}", counted(self.size(), "item"), self.today)
    }

    pub(super) fn findings(&self) -> Vec<(Tone, String)> {
        let those = |has: fn(&Node) -> bool| {
            listed(self.nodes.iter().filter(|node| has(node)).map(|node| &node.label))
        };
        let cycles = self.cycles.iter().filter_map(|cycle| {
            let members = listed(cycle.iter().map(|node| &self.nodes[*node].label))?;
            Some((Tone::Bad, format!("Cycle: {members} wait for one another")))
        });
        let blocked = those(|node| !node.blockers.is_empty());
        let blocked = blocked.map(|it| (Tone::Bad, format!("Blocked by open predecessors: {it}")));
        let orphans = those(|node| node.is_orphan);
        let orphans = orphans.map(|it| (Tone::Warning, format!("Without a parent: {it}")));
        cycles.chain(blocked).chain(orphans).collect()
    }

    pub(super) fn caveats(&self) -> impl Iterator<Item = String> {
        self.notes.iter().map(|note| format!("Note: {}", one_line(note)))
    }

    /// The findings and the caveats.
    pub(super) fn footnotes(&self) -> impl Iterator<Item = (Tone, String)> {
        self.findings().into_iter().chain(self.caveats().map(|note| (Tone::Quiet, note)))
    }
}

impl Node {
    /// "Bug #7".
    pub fn name(&self) -> String {
        format!("{} {}", self.item.kind, self.label)
    }

    pub fn heading(&self) -> String {
        format!("{}: {}", self.name(), self.item.title)
    }

    /// "3/5 done, 8/13 pts", or an item's own "5 pts".
    pub fn progress(&self) -> Option<String> {
        let points = match self.rollup.filter(|rollup| rollup.points > 0.0) {
            Some(it) => Some(format!("{}/{} pts", rounded(it.points_done), rounded(it.points))),
            None => self
                .item
                .points
                .map(|it| format!("{} {}", rounded(it), if it == 1.0 { "pt" } else { "pts" })),
        };
        let items = self.rollup.map(|it| format!("{}/{} done", it.items_done, it.items));
        items.into_iter().chain(points).reduce(|items, points| format!("{items}, {points}"))
    }

    /// Its state, assignee and progress.
    pub fn details(&self) -> String {
        let texts = [self.item.state.clone(), self.item.assignee.clone()];
        let texts = texts.into_iter().filter(|it| !it.is_empty()).chain(self.progress());
        texts.collect::<Vec<_>>().join(" · ")
    }

    /// The gravest first.
    pub fn flags(&self) -> impl Iterator<Item = (Tone, String)> {
        let cycle = self.cycle.map(|_| (Tone::Bad, "in a cycle".into()));
        let blocked = listed(&self.blockers).map(|it| (Tone::Bad, format!("blocked by {it}")));
        let orphan = self.is_orphan.then(|| (Tone::Warning, "no parent".into()));
        [cycle, blocked, orphan].into_iter().flatten()
    }

    pub fn flag_line(&self) -> Option<String> {
        self.flags().map(|(_, flag)| flag).reduce(|line, flag| format!("{line}; {flag}"))
    }
}

pub(super) fn listed<'a>(labels: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let mut labels = labels.into_iter().map(String::as_str);
    let named = labels.by_ref().take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    match labels.count() {
        0 => Some(named).filter(|named| !named.is_empty()),
        more => Some(format!("{named} and {more} more")),
    }
}

/// Sums of tenths are not exact.
fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}
