//! The graph that every format draws, with what is worth pointing out in it.

use std::collections::{HashMap, HashSet};

use ado_protocol::graph::{ColorBy, DrawGraph, LinkKind};
use ado_protocol::one_line;
use ado_protocol::planning::Days;
use ado_protocol::work_items::ItemRow;
use jiff::civil::Date;

use super::rollup::{self, Rollup};
use super::{Walk, cycles};

/// The built-in types that a backlog has beneath another.
const USUALLY_CHILDREN: [&str; 6] =
    ["Feature", "User Story", "Product Backlog Item", "Requirement", "Bug", "Task"];

/// What was read from one organization.
pub struct Part {
    pub connection: Option<String>,
    /// An item's page is here, under its id.
    pub address: String,
    pub walk: Walk,
    pub items: Vec<ItemRow>,
    /// Only a Gantt chart needs these.
    pub bars: HashMap<u32, Bar>,
}

#[derive(Clone, Copy)]
pub struct Bar {
    pub days: Days,
    /// Otherwise it grows to cover the bars beneath it.
    pub is_planned: bool,
}

pub struct Graph {
    /// How the graph may be partial or old.
    pub notes: Vec<String>,
    pub(super) title: Option<String>,
    pub(super) subject: String,
    pub(super) today: Date,
    pub(super) color_by: ColorBy,
    pub(super) nodes: Vec<Node>,
    pub(super) links: Vec<Link>,
    /// Groups of nodes that wait for one another.
    pub(super) cycles: Vec<Vec<usize>>,
    parts: usize,
}

/// Its texts are on one line, and have no control characters.
pub(super) struct Node {
    pub item: ItemRow,
    pub connection: Option<String>,
    /// Unique, and an identifier in every format.
    pub key: String,
    /// `#7`, or `east#7`.
    pub label: String,
    pub url: String,
    pub is_chosen: bool,
    pub rollup: Option<Rollup>,
    pub bar: Option<Bar>,
    /// The labels of its open predecessors, shown or not.
    pub blockers: Vec<String>,
    pub is_orphan: bool,
    pub cycle: Option<usize>,
}

/// From a parent to its child, or from a predecessor to its successor.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub kind: LinkKind,
    pub from: usize,
    pub to: usize,
}

impl Graph {
    pub fn new(asked: &DrawGraph, subject: String, today: Date) -> Self {
        let (title, subject) = (asked.title.as_deref().map(one_line), one_line(&subject));
        let (color_by, (notes, nodes, links, cycles)) =
            (asked.color_by.unwrap_or_default(), Default::default());
        Self { notes, title, subject, today, color_by, nodes, links, cycles, parts: 0 }
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, Part { connection, address, walk, mut items, bars }: Part) {
        self.parts += 1;
        items.sort_unstable_by_key(|item| item.id);
        let (links, first) = (walk.links(), self.nodes.len());
        let between = |items: &[ItemRow]| -> Vec<Link> {
            let place = |id| items.binary_search_by_key(&id, |item| item.id).ok();
            let link = |&(kind, from, to)| Some(Link { kind, from: place(from)?, to: place(to)? });
            links.iter().filter_map(link).collect()
        };
        let name = connection.as_deref().map(one_line);
        let label = |id: u32| format!("{}#{id}", name.as_deref().unwrap_or_default());
        let prefix = if name.is_some() { format!("c{}", self.parts) } else { String::new() };

        // These depend on items that are not shown, too.
        let all = between(&items);
        let rollups = rollup::of(&items, &all);
        let children = links.iter().filter(|it| it.0 == LinkKind::Hierarchy).map(|it| it.2);
        let orphans = orphans(&items, &all, &children.collect());
        let mut blockers = vec![Vec::new(); items.len()];
        for link in all.iter().filter(|link| link.blocks(&items[link.from], &items[link.to])) {
            blockers[link.to].push(label(items[link.from].id));
        }

        let mut shown = vec![None; items.len()];
        for (place, mut item) in items.into_iter().enumerate().filter(|(_, it)| walk.shows(it.id)) {
            for text in [&mut item.title, &mut item.kind, &mut item.state, &mut item.assignee] {
                *text = one_line(text);
            }
            shown[place] = Some(self.nodes.len());
            self.nodes.push(Node {
                connection: name.clone(),
                key: format!("{prefix}n{}", item.id),
                label: label(item.id),
                url: format!("{address}/{}", item.id),
                is_chosen: walk.chosen.contains(&item.id),
                rollup: rollups[place],
                bar: bars.get(&item.id).copied(),
                blockers: std::mem::take(&mut blockers[place]),
                is_orphan: orphans[place],
                cycle: None,
                item,
            });
        }
        let among_shown = |it: Link| Some(Link { from: shown[it.from]?, to: shown[it.to]?, ..it });
        let links: Vec<_> = all.into_iter().filter_map(among_shown).collect();
        for cycle in cycles::among(first..self.nodes.len(), &links) {
            cycle.iter().for_each(|node| self.nodes[*node].cycle = Some(self.cycles.len()));
            self.cycles.push(cycle);
        }
        self.links.extend(links.into_iter().filter(|link| walk.rules.draws(link.kind)));
    }

    pub(super) fn ends(&self, link: &Link) -> [&Node; 2] {
        [&self.nodes[link.from], &self.nodes[link.to]]
    }

    pub(super) fn is_blocking(&self, link: &Link) -> bool {
        link.blocks(&self.nodes[link.from].item, &self.nodes[link.to].item)
    }

    pub(super) fn is_in_cycle(&self, link: &Link) -> bool {
        let [from, to] = self.ends(link);
        link.kind != LinkKind::Related && from.cycle.is_some() && from.cycle == to.cycle
    }

    pub(super) fn is_alarming(&self, link: &Link) -> bool {
        self.is_blocking(link) || self.is_in_cycle(link)
    }
}

impl Node {
    pub fn is_stuck(&self) -> bool {
        self.cycle.is_some() || !self.blockers.is_empty()
    }
}

impl Link {
    fn blocks(&self, from: &ItemRow, to: &ItemRow) -> bool {
        self.kind == LinkKind::Dependency && from.category.is_open() && to.category.is_open()
    }
}

/// Which of `items` are open and have no parent, though their type has one as a rule.
fn orphans(items: &[ItemRow], links: &[Link], children: &HashSet<u32>) -> Vec<bool> {
    let hierarchy = links.iter().filter(|link| link.kind == LinkKind::Hierarchy);
    let pairs = hierarchy.map(|link| (&*items[link.from].kind, &*items[link.to].kind));
    let (upper, lower): (HashSet<_>, HashSet<_>) = pairs.filter(|(a, b)| a != b).unzip();
    // A type in the middle is a level of a backlog. One at the bottom can be a test case.
    let beneath: HashSet<_> = upper.intersection(&lower).copied().chain(USUALLY_CHILDREN).collect();
    let is_orphan = |item: &ItemRow| {
        item.category.is_open() && !children.contains(&item.id) && beneath.contains(&*item.kind)
    };
    items.iter().map(is_orphan).collect()
}
