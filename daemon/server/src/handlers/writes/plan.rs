//! Changes to any number of items, previewed and allowed as one.

use std::collections::{BTreeSet, HashMap};

use ado_azure::work_items::{Selection, no_such_item};
use ado_protocol::work_items::{Relation, WorkItem, Written, fields};
use ado_protocol::{Caller, Change, Effect, Error, Outcome, Result, counted};
use futures::future::join_all;

use super::allowed::check_allowed;
use super::draft::Draft;
use super::send::Sender;
use crate::call::Call;
use crate::journal::Entry;
use crate::session::Session;

pub(super) const MOST_ITEMS: usize = 10_000;

#[derive(Default)]
pub(super) struct Plan {
    pub drafts: Vec<Draft>,
    pub deletes: Vec<WorkItem>,
    pub restores: Vec<WorkItem>,
    /// Whether the caller could expect more than one item. Such a change is weighty.
    pub several: bool,
    /// The projects of items that have been read, by id.
    pub projects: HashMap<u32, String>,
    /// The write that this one reverses.
    pub undoes: Option<Entry>,
    /// What it is all for, which goes before the summary.
    pub purpose: Option<String>,
}

impl Plan {
    pub fn of(drafts: Vec<Draft>) -> Self {
        Self { drafts, ..Self::default() }
    }

    pub fn several(self, several: bool) -> Self {
        Self { several, ..self }
    }

    /// Saves reading `items` again to learn their projects.
    pub fn knowing<'a>(mut self, items: impl IntoIterator<Item = &'a WorkItem>) -> Self {
        self.projects.extend(items.into_iter().map(|item| (item.id, item.project().into())));
        self
    }

    pub async fn commit(self, call: &Call, session: &Session) -> Result<Outcome<Written>> {
        if let Some(draft) = self.drafts.iter().find(|it| it.is_linked_to_itself()) {
            let id = draft.before.id;
            return Err(Error::bad_input(format!("work item {id} cannot be linked to itself")));
        }
        let dry_run = call.context().dry_run;
        if !dry_run && self.changes_nothing() {
            return Ok(Outcome::Done(Sender::unchanged(self)));
        }
        // For a single write the service's own refusal does as well, a round trip sooner.
        let checked = if dry_run || self.several { &self.drafts[..] } else { &[] };
        let (projects, ()) =
            tokio::try_join!(self.reached(call, session), check_allowed(&session.client, checked))?;
        let change = self.describe(projects);
        let send = |permit, entry| Sender { call, session, permit, entry }.send(self);
        call.write_undoable(session, change, send).await
    }

    pub fn changes_nothing(&self) -> bool {
        self.changing().count() + self.deletes.len() + self.restores.len() == 0
    }

    fn changing(&self) -> impl Iterator<Item = &Draft> {
        self.drafts.iter().filter(|draft| !draft.changes_nothing())
    }

    /// The items at the other end of a link that comes or goes.
    pub fn far_ends(&self) -> BTreeSet<u32> {
        let severed = self.deletes.iter().flat_map(|item| &item.relations);
        let severed = severed.filter_map(Relation::item_id);
        self.drafts.iter().flat_map(Draft::far_ends).chain(severed).collect()
    }

    /// Every project in which something changes: where an item is, where it goes, and where its
    /// links end.
    async fn reached(&self, call: &Call, session: &Session) -> Result<Vec<String>> {
        let mut ends = self.far_ends();
        if !self.turns_on_projects(call, session) {
            ends.retain(|id| self.projects.contains_key(id));
        }
        let unread =
            Vec::from_iter(ends.iter().copied().filter(|it| !self.projects.contains_key(it)));
        let read =
            session.client.work_items(&unread, Selection::fields(&[fields::PROJECT])).await?;
        let undone = self.undoes.iter().flat_map(|entry| entry.record().projects);
        let projects: BTreeSet<_> = self
            .changing()
            .flat_map(|draft| [draft.before.project(), draft.text(fields::PROJECT)])
            .chain(self.deletes.iter().chain(&self.restores).chain(&read).map(WorkItem::project))
            .chain(ends.iter().filter_map(|id| self.projects.get(id)).map(String::as_str))
            .map(str::to_owned)
            .chain(undone)
            .collect();
        // The recycle bin can give a project's id for its name.
        let named = projects.into_iter().map(|project| async {
            match self.restores.is_empty() {
                true => Ok(project),
                false => Ok(session.client.project(&project).await?.name.clone()),
            }
        });
        join_all(named).await.into_iter().collect()
    }

    /// Whether the projects are worth a round trip: they will be shown, or can differ in safety.
    fn turns_on_projects(&self, call: &Call, session: &Session) -> bool {
        let mut holders = session.target.config.holders_of(session.client.organization());
        call.context().dry_run
            || call.context().caller == Caller::Model
            || call.effect() == Effect::Weighty
            || self.is_weighty()
            || holders.any(|it| it.projects.values().any(|project| project.safety.is_some()))
    }

    fn is_weighty(&self) -> bool {
        self.several || !self.deletes.is_empty()
    }

    fn describe(&self, projects: Vec<String>) -> Change {
        let drafted = |draft: &Draft| {
            let parent = draft.awaited_parent.map(|at| self.drafts[at].label());
            let mut lines = draft.lines(true);
            lines.extend(parent.map(|parent| format!("Add link: parent, the new {parent}")));
            (if draft.is_new() { "Create" } else { "Update" }, draft.label(), lines)
        };
        let deleted = |item: &WorkItem| {
            let children = item.relations.iter().filter(|it| it.rel == fields::CHILD_LINK).count();
            let losses = [
                (item.relations.iter().filter_map(Relation::item_id).count(), "link", "will go"),
                (children, "child item", "will have no parent"),
            ];
            let losses = losses.into_iter().filter(|(count, ..)| *count > 0);
            let lines =
                losses.map(|(count, noun, fate)| format!("{} {fate}", counted(count, noun)));
            ("Delete", item.label(), lines.collect())
        };
        let parts: Vec<_> = (self.changing().map(drafted))
            .chain(self.deletes.iter().map(deleted))
            .chain(self.restores.iter().map(|item| ("Restore", item.label(), Vec::new())))
            .collect();
        let place = projects.join(" and ");
        let (mut summary, details) = match &parts[..] {
            [] => ("Change nothing".into(), Vec::new()),
            [(verb, item, lines)] => (format!("{verb} {item} (in {place})"), lines.clone()),
            _ => {
                let tally =
                    ["Create", "Update", "Delete", "Restore"].into_iter().filter_map(|verb| {
                        let count = parts.iter().filter(|(it, ..)| *it == verb).count();
                        (count > 0).then(|| format!("{verb} {}", counted(count, "work item")))
                    });
                let details = parts.iter().flat_map(|(verb, item, lines)| {
                    let lines = lines.iter().map(|line| format!("  {line}"));
                    [format!("{verb} {item}")].into_iter().chain(lines)
                });
                (format!("{} (in {place})", Vec::from_iter(tally).join(", ")), details.collect())
            }
        };
        if let Some(entry) = &self.undoes {
            summary = format!("Undo write {}: {summary}", entry.number);
        }
        if let Some(purpose) = &self.purpose {
            summary = format!("{purpose}: {summary}");
        }
        Change { summary, details, projects, weighty: self.is_weighty() }
    }
}

impl Session {
    /// Each of `ids` in full and in order, or the error for the first that is missing.
    pub async fn whole_items(&self, ids: &[u32]) -> Result<Vec<WorkItem>> {
        if ids.len() > MOST_ITEMS {
            return Err(too_many());
        }
        let items = self.client.work_items(ids, Selection::EVERYTHING).await?;
        let found = items.iter().map(|item| Some(item.id)).chain([None]);
        match ids.iter().zip(found).find(|(id, found)| Some(**id) != *found) {
            Some((id, _)) => Err(no_such_item(*id)),
            None => Ok(items),
        }
    }
}

pub(super) fn too_many() -> Error {
    Error::bad_input(format!("one change takes at most {MOST_ITEMS} work items"))
        .hint("split it into several")
}
