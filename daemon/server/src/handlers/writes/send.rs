//! Sends an allowed plan, and accounts for each of its items.

use std::collections::BTreeMap;
use std::time::Instant;

use ado_azure::{Client, Permit};
use ado_mirror::sync;
use ado_protocol::work_items::{Action, Relation, WorkItem, Written, WrittenItem, fields};
use ado_protocol::{Error, ErrorKind, Result, counted};
use futures::future::join_all;

use super::draft::Draft;
use super::plan::Plan;
use crate::call::Call;
use crate::journal::{Entry, Status, Step};
use crate::session::Session;

pub(super) struct Sender<'a> {
    pub call: &'a Call,
    pub session: &'a Session,
    pub permit: Permit,
    pub entry: Entry,
}

impl Sender<'_> {
    /// The answer to a plan that changes nothing.
    pub fn unchanged(plan: Plan) -> Written {
        let items = plan.drafts.into_iter().map(|draft| written(Action::Unchanged, draft.before));
        Written { several: plan.several, items: items.collect() }
    }

    pub async fn send(self, mut plan: Plan) -> Result<Written> {
        let saved = self.save_in_waves(&mut plan.drafts).await;
        let deleted = join_all(plan.deletes.iter().map(|item| self.delete(item))).await;
        let restored = join_all(plan.restores.iter().map(|item| self.restore(item))).await;
        let gone = deleted.iter().flatten().map(|it| Step::Deleted(it.item.id));
        self.note(gone.chain(restored.iter().flatten().map(|it| Step::Appeared(it.item.clone()))));

        let name = |draft: &Draft| match draft.before.id {
            0 => format!("`{}`", draft.text(fields::TITLE)),
            id => id.to_string(),
        };
        let others = plan.deletes.iter().chain(&plan.restores).map(|item| item.id.to_string());
        let names = plan.drafts.iter().map(name).chain(others);
        let (mut items, mut failures) = (Vec::new(), Vec::new());
        for (name, outcome) in names.zip(saved.into_iter().chain(deleted).chain(restored)) {
            match outcome {
                Ok(item) => items.push(item),
                Err(error) => failures.push((name, error)),
            }
        }
        self.close_journal(&plan, &failures);
        self.refresh_mirror(&plan, &items).await;
        match failures.pop() {
            Some((_, error)) if !plan.several => return Err(error),
            last => failures.extend(last),
        }
        self.report(&items, failures);
        Ok(Written { several: plan.several, items })
    }

    /// Each wave has the drafts whose parents exist by then.
    async fn save_in_waves(&self, drafts: &mut [Draft]) -> Vec<Result<WrittenItem>> {
        let untouched = |draft: &Draft| {
            draft.changes_nothing().then(|| Ok(written(Action::Unchanged, draft.before.clone())))
        };
        let mut outcomes: Vec<_> = drafts.iter().map(untouched).collect();
        loop {
            let mut wave = Vec::new();
            for (at, draft) in drafts.iter_mut().enumerate().filter(|it| outcomes[it.0].is_none()) {
                match draft.awaited_parent.map(|parent| &outcomes[parent]) {
                    Some(Some(Ok(WrittenItem { item, .. }))) => {
                        draft.link.push(self.client().item_link(fields::PARENT_LINK, item.id));
                    }
                    Some(_) => continue,
                    None => {}
                }
                wave.push((at, &*draft));
            }
            if wave.is_empty() {
                break;
            }
            let done = outcomes.iter().flatten().count();
            self.call.progress("Saving", done as u64, Some(outcomes.len() as u64));
            let (places, wave): (Vec<_>, Vec<_>) = wave.into_iter().unzip();
            for (at, outcome) in places.into_iter().zip(self.save_wave(&wave).await) {
                outcomes[at] = Some(outcome);
            }
        }
        let orphaned = || Err(Error::other("the parent was not created"));
        outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(orphaned)).collect()
    }

    async fn save_wave(&self, drafts: &[&Draft]) -> Vec<Result<WrittenItem>> {
        let mut saved = self.save(drafts).await;
        let (mut created, mut seconds) = (Vec::new(), Vec::new());
        for (draft, item) in drafts.iter().zip(&mut saved) {
            if let (Ok(item), false) = (item, draft.later.is_empty()) {
                seconds.push(Draft { values: draft.later.clone(), ..Draft::of(item.clone()) });
                created.push(item);
            }
        }
        for (item, second) in created.into_iter().zip(self.save(&Vec::from_iter(&seconds)).await) {
            match second {
                Ok(moved) => *item = moved,
                Err(error) => self.call.fail_part(
                    error.about(format_args!("{} was created, but not given its state", item.id)),
                ),
            }
        }
        let pairs = || drafts.iter().zip(&saved);
        self.note(pairs().filter_map(|(draft, item)| Some(draft.step(item.as_ref().ok()?))));
        let describe = |draft: &Draft, item| match draft.is_new() {
            true => written(Action::Created, item),
            false => WrittenItem { item, action: Action::Updated, changes: draft.lines(false) },
        };
        drafts.iter().zip(saved).map(|(draft, item)| Ok(describe(draft, item?))).collect()
    }

    async fn save(&self, drafts: &[&Draft]) -> Vec<Result<WorkItem>> {
        let sent = Instant::now();
        let patches: Vec<_> = drafts.iter().map(|draft| draft.patch()).collect();
        let answers = self.client().patch_items(self.permit, &patches).await;
        let settled = drafts.iter().zip(answers).map(|(draft, answer)| async move {
            match answer {
                Ok(item) => Ok(item),
                Err(error) => self.recover(draft, error, sent).await,
            }
        });
        join_all(settled).await
    }

    async fn delete(&self, item: &WorkItem) -> Result<WrittenItem> {
        if let Err(error) = self.client().delete_item(self.permit, item.id).await {
            let is_unknown = error.kind() == ErrorKind::OutcomeUnknown;
            if !is_unknown || self.client().recycled(item.id).await.is_err() {
                return Err(error.into());
            }
        }
        Ok(written(Action::Deleted, item.clone()))
    }

    async fn restore(&self, recycled: &WorkItem) -> Result<WrittenItem> {
        let id = recycled.id;
        let item = match self.client().restore_item(self.permit, id).await {
            Err(error) if error.kind() != ErrorKind::OutcomeUnknown => return Err(error.into()),
            Err(unknown) => self.client().work_item(id).await.map_err(|_| unknown)?,
            Ok(()) => self.client().work_item(id).await.unwrap_or_else(|error| {
                self.call.notice(format!("{id} is restored, but cannot be shown whole: {error}"));
                recycled.clone()
            }),
        };
        Ok(written(Action::Restored, item))
    }

    fn note(&self, steps: impl Iterator<Item = Step>) {
        let steps: Vec<_> = steps.collect();
        if !steps.is_empty() {
            self.warn(self.entry.change(|record| record.steps.extend(steps)));
        }
    }

    /// An undo leaves no entry of its own, so that the next one goes further back.
    fn close_journal(&self, plan: &Plan, failures: &[(String, Error)]) {
        let is_doubtful = failures.iter().any(|(_, error)| error.kind == ErrorKind::OutcomeUnknown);
        if let Some(undone) = plan.undoes.as_ref().filter(|_| failures.is_empty()) {
            self.warn(undone.change(|record| record.status = Status::Undone));
        }
        self.warn(self.entry.change(|record| {
            record.status = match () {
                () if plan.undoes.is_some() => Status::Void,
                () if is_doubtful => Status::Doubtful,
                () if record.steps.is_empty() => Status::Void,
                () => Status::Done,
            }
        }));
    }

    fn warn(&self, journalled: Result<()>) {
        if let Err(error) = journalled {
            self.call.notice(format!("this write cannot be undone: {error}"));
        }
    }

    /// A reply has all of its own item, and nothing of those at the other end of its links.
    async fn refresh_mirror(&self, plan: &Plan, items: &[WrittenItem]) {
        let changed = items.iter().filter(|it| it.action != Action::Unchanged);
        // What the recycle bin tells of an item has no revision.
        let (unread, present): (Vec<_>, Vec<_>) =
            changed.partition(|it| it.action == Action::Deleted || it.item.rev == 0);
        let restored = present.iter().filter(|it| it.action == Action::Restored);
        let mut stale = plan.far_ends();
        stale.extend(unread.iter().map(|it| it.item.id));
        stale.extend(restored.flat_map(|it| &it.item.relations).filter_map(Relation::item_id));
        if unread.len() + present.len() > 0 {
            let present = present.into_iter().map(|it| it.item.clone()).collect();
            self.call
                .keep(self.session, sync::Written::Batch(present, Vec::from_iter(stale)))
                .await;
        }
    }

    /// Names every item that failed, and each cause once.
    fn report(&self, items: &[WrittenItem], failures: Vec<(String, Error)>) {
        if !failures.is_empty() {
            let applied = items.iter().filter(|it| it.action != Action::Unchanged).count();
            let all = counted(applied + failures.len(), "change");
            self.call.notice(format!("applied {applied} of {all}"));
        }
        let mut by_cause = BTreeMap::new();
        for (name, error) in failures {
            by_cause.entry(error.to_string()).or_insert((error, Vec::new())).1.push(name);
        }
        for (error, names) in by_cause.into_values() {
            let is_unknown = error.kind == ErrorKind::OutcomeUnknown;
            let verdict = if is_unknown { "perhaps not applied" } else { "not applied" };
            self.call.fail_part(error.about(format_args!("{verdict} to {}", names.join(", "))));
        }
    }

    pub fn client(&self) -> &Client {
        &self.session.client
    }
}

fn written(action: Action, item: WorkItem) -> WrittenItem {
    WrittenItem { item, action, changes: Vec::new() }
}
