//! Once a day, compares the few fields that the service can change without a revision.

use ado_azure::work_items::{BATCH_SIZE, Selection};
use ado_protocol::Result;
use ado_protocol::work_items::{WorkItem, fields};
use jiff::SignedDuration;

use super::Run;
use super::pipeline::Stage;
use crate::State;
use crate::store::{Part, Sql, SqlResult, Writer};

const AUDIT_EVERY: SignedDuration = SignedDuration::from_hours(24);
/// A tag or a person can be renamed, and nothing promises that a comment makes a revision.
const FIELDS: [&str; 3] = [fields::TAGS, fields::ASSIGNED_TO, fields::COMMENT_COUNT];

impl Run<'_> {
    pub(super) fn is_audit_due(&self) -> Result<bool> {
        Ok(!self.is_recent(self.mirror.read(State::load)?.audited, AUDIT_EVERY))
    }

    /// Marks the items that differ, or are gone, as due.
    pub(super) async fn audit(&self) -> Result<()> {
        if !self.is_audit_due()? {
            return Ok(());
        }
        let sql = "SELECT id FROM items EXCEPT SELECT id FROM due WHERE part = ?";
        let ids: Vec<u32> = self.mirror.read(|db| db.column(sql, [Part::Item]))?;
        let reads = ids.chunks(BATCH_SIZE).map(|ids| async move {
            Ok((ids.to_vec(), self.client.work_items(ids, Selection::fields(&FIELDS)).await?))
        });
        let stage = Stage { label: Some("Checking for renames"), total: ids.len(), backlog: 8 };
        self.pipeline(stage, reads.collect(), |db, batches| {
            batches.into_iter().try_fold(0, |count, (asked, items)| {
                // No list or feed tells of the end of an item that was fetched from elsewhere.
                let is_gone = |id: &u32| items.iter().all(|item| item.id != *id);
                db.mark(Part::Item, asked.iter().copied().filter(is_gone))?;
                items.iter().try_for_each(|item| compare(db, item)).map(|()| count + asked.len())
            })
        })
        .await?;
        let started = self.started;
        self.write(move |db| db.update_state(|state| state.audited = Some(started))).await
    }
}

fn compare(db: &Writer, item: &WorkItem) -> SqlResult<()> {
    let sql = r#"
        SELECT tags, assignee_name, json ->> '$."System.CommentCount"'
        FROM items JOIN fields USING (id) WHERE id = ?"#;
    let stored = db.first(sql, [item.id], |row| row.try_into())?;
    let tags = item.tags().collect::<Vec<_>>().join(",");
    let assignee = item.person(fields::ASSIGNED_TO).unwrap_or_default().display_name;
    let current = (tags, assignee, item.number(fields::COMMENT_COUNT));
    db.mark(Part::Item, (stored != Some(current)).then_some(item.id))
}
