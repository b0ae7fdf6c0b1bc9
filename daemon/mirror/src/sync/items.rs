//! Reads the items that are due, and stores or removes each.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ado_azure::work_items::{BATCH_SIZE, Selection};
use ado_azure::{List, Response};
use ado_protocol::work_items::WorkItem;
use ado_protocol::{Attempt, Result};
use futures::future::try_join_all;
use jiff::SignedDuration;
use serde_json::value::RawValue;
use tokio::sync::Semaphore;

use super::Run;
use super::pipeline::Stage;
use crate::store::{Entry, Part, Sql, SqlResult, Writer, due};
use crate::{Definitions, State};

const DEFINITIONS_LAST: SignedDuration = SignedDuration::from_hours(1);
/// More would only take processor time from the one writer, which sets the pace.
const PARSERS: usize = 2;

struct Batch {
    asked: Vec<u32>,
    entries: Vec<Entry>,
}

impl Run<'_> {
    /// `followed` says that what is due includes every change up to the start of this run.
    pub(super) async fn read_items(
        &self,
        definitions: Arc<Definitions>,
        followed: bool,
    ) -> Result<()> {
        let (parsers, removed) = (Semaphore::new(PARSERS), Arc::new(AtomicUsize::new(0)));
        let mut outcome = Ok(());
        // Storing an item can make its neighbours due.
        while outcome.is_ok()
            && let ids @ [_, ..] = &self.mirror.read(|db| due(db, Part::Item))?[..]
        {
            let reads = ids.chunks(BATCH_SIZE).map(|ids| self.batch(ids, &definitions, &parsers));
            let (reads, removed) = (Vec::from_iter(reads), removed.clone());
            let stage = Stage { label: Some("Work items"), total: ids.len(), backlog: 8 };
            let store = move |db: &mut Writer, batches| store(db, batches, &removed);
            outcome = self.pipeline(stage, reads, store).await;
        }
        self.report.lock().items_removed += removed.load(Ordering::Relaxed);
        if self.attempt("read work items", outcome).is_some() && followed {
            let started = self.started;
            self.write(move |db| db.update_state(|state| state.checked = Some(started))).await?;
        }
        Ok(())
    }

    async fn batch(
        &self,
        ids: &[u32],
        definitions: &Arc<Definitions>,
        parsers: &Semaphore,
    ) -> Result<Batch> {
        let response = self.client.work_item_batch(ids, Selection::EVERYTHING).await?;
        let (_turn, definitions) = (parsers.acquire().await, definitions.clone());
        let entries = self.mirror.blocking(move |_| entries(&response, &definitions)).await?;
        self.report.lock().items_read += entries.len();
        Ok(Batch { asked: ids.into(), entries })
    }

    /// The stored definitions, read again if they are old or lack a project.
    pub(super) async fn definitions(&self) -> Result<Arc<Definitions>> {
        let (state, stored) = (self.mirror.read(State::load)?, self.mirror.definitions()?);
        let names = || state.projects.iter().map(|project| project.name.clone());
        let is_recent = self.is_recent(state.defined, DEFINITIONS_LAST);
        if is_recent && names().all(|name| stored.types.contains_key(&name)) {
            return Ok(Arc::new(stored));
        }
        let types = try_join_all(names().map(|name| async move {
            match self.client.item_types(&name).await {
                // A project that is gone is dealt with by the next sweep.
                Err(error) if error.status == Some(404) => Ok((name, Vec::new())),
                types => types.map(|types| (name, types.to_vec())),
            }
        }));
        let (fields, types, me) =
            futures::try_join!(self.client.fields(), types, self.client.signed_in())?;
        let fields = fields.iter().map(|field| (field.reference_name.clone(), field.clone()));
        let fresh = Definitions {
            fields: fields.collect(),
            types: types.into_iter().collect(),
            me: me.user.clone(),
        };
        let started = self.started;
        self.write(move |db| {
            db.set_meta(Definitions::KEY, &fresh)?;
            db.update_state(|state| state.defined = Some(started))?;
            Ok(Arc::new(fresh))
        })
        .await
    }
}

/// Parses one item at a time, so that each one's memory is used again for the next.
fn entries(response: &Response, definitions: &Definitions) -> Result<Vec<Entry>> {
    let entry = |item: Box<RawValue>| {
        let item: WorkItem = serde_json::from_str(item.get()).or_cannot("read a work item")?;
        Ok(Entry::new(item, definitions))
    };
    response.json::<List<Option<Box<RawValue>>>>()?.value.into_iter().flatten().map(entry).collect()
}

fn store(db: &mut Writer, batches: Vec<Batch>, removed: &AtomicUsize) -> SqlResult<usize> {
    let state = State::load(db)?;
    let pinned: HashSet<u32> = db.column("SELECT id FROM pinned", [])?;
    let (mut count, mut came_or_went) = (0, Vec::new());
    for Batch { asked, entries } in batches {
        count += asked.len();
        let mut unwanted: HashSet<_> = asked.into_iter().collect();
        let mut gone = unwanted.clone();
        for entry in entries {
            gone.remove(&entry.id);
            if state.admits(&entry) || pinned.contains(&entry.id) {
                unwanted.remove(&entry.id);
                db.unmark(Part::Item, entry.id)?;
                came_or_went.extend(db.put_item(&entry)?.then_some(entry.id));
                mark_discussion(db, &entry, &state)?;
            }
        }
        for id in unwanted {
            removed.fetch_add(db.remove_item(id)?.into(), Ordering::Relaxed);
        }
        came_or_went.extend(gone);
    }
    came_or_went.into_iter().try_for_each(|id| db.mark_neighbours(id))?;
    Ok(count)
}

fn mark_discussion(db: &mut Writer, entry: &Entry, state: &State) -> SqlResult<()> {
    let is_left_out = state.project(&entry.project).is_some_and(|it| it.filter.no_comments);
    if entry.has_comments && !is_left_out {
        db.mark(Part::Comments, [entry.id])?;
    } else {
        db.unmark(Part::Comments, entry.id)?;
        db.put_comments(entry.id, &[])?;
    }
    db.mark(Part::History, [entry.id])
}
