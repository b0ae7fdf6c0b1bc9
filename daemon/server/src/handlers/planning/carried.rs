//! The part of a closed sprint's report that is no longer in the sprint.

use std::collections::{BTreeSet, HashMap};

use ado_azure::work_items::Selection;
use ado_protocol::planning::{ItemNote, Sprint};
use ado_protocol::work_items::{StateCategory, WorkItem, fields};
use ado_protocol::{Result, Time, is_under};
use ado_wiql::Query;
use futures::try_join;
use jiff::Timestamp;

use super::changes::note;
use super::closing::Closing;
use super::process::Process;
use super::team::TeamSession;
use crate::call::Call;

#[derive(Default)]
pub(super) struct Carried {
    /// As they were when the sprint ended, less their hours, which are another sprint's now.
    pub items: Vec<WorkItem>,
    pub notes: Vec<ItemNote>,
}

impl Carried {
    /// `staying` is what `query` matches now.
    pub async fn read(
        call: &Call,
        team: &TeamSession,
        process: &Process<'_>,
        sprint: &Sprint,
        query: &Query,
        wanted: &[&str],
        staying: &[WorkItem],
    ) -> Result<Self> {
        let mut carried = Self::default();
        let has_open_work = staying.iter().any(|item| process.is_unfinished(item));
        let Some(closing) = Closing::of(call, sprint, has_open_work)? else { return Ok(carried) };
        let members =
            |moment: Time| team.ids(call, Query { as_of: Some(moment.0.into()), ..query.clone() });
        let gone = closing.gone(staying.iter().map(|item| item.id).collect(), members).await?;
        let read = async |ids: &[u32], as_of| {
            team.client().work_items(ids, Selection { fields: wanted, as_of }).await
        };
        let ids = Vec::from_iter(gone.keys().copied());
        let (then, now) = match closing.end.0 < Timestamp::now() {
            true => try_join!(read(&ids, Some(closing.end)), read(&ids, None))?,
            false => read(&ids, None).await.map(|now| (now.clone(), now))?,
        };
        // One that was finished after it left is taken as it was when last seen here.
        let (done, mut then): (Vec<_>, Vec<_>) = (then.into_iter())
            .partition(|item| process.is_done(item) && gone[&item.id] < closing.end);
        for moment in BTreeSet::from_iter(done.iter().map(|item| gone[&item.id])) {
            let ids = done.iter().map(|item| item.id).filter(|id| gone[id] == moment);
            then.extend(read(&Vec::from_iter(ids), Some(moment)).await?);
        }
        then.sort_by_key(|item| item.id);
        let now =
            HashMap::<_, _>::from_iter(now.iter().map(|it| (it.id, it.text(fields::ITERATION))));
        for mut item in then {
            let place = now.get(&item.id).filter(|path| !is_under(path, &sprint.path));
            if let Some(place) = place.filter(|_| process.state(&item).1 != StateCategory::Removed)
            {
                carried
                    .notes
                    .push(note(&item, format!("{}, to {place}", item.text(fields::STATE))));
                item.fields
                    .retain(|field, _| Some(&**field) != process.backlogs.field("RemainingWork"));
                carried.items.push(item);
            }
        }
        Ok(carried)
    }
}
