//! Finds out what a failed save means: applied after all, worth another go, or why it failed.

use std::time::Instant;

use ado_azure::Client;
use ado_azure::query::QueryScope;
use ado_azure::work_items::Selection;
use ado_protocol::work_items::{Relation, WorkItem, fields};
use ado_protocol::{Error, ErrorKind, Result};
use ado_wiql::{Condition, Direction, Macro, Query, field};
use jiff::SignedDuration;

use super::allowed::check_allowed;
use super::draft::{Draft, brief};
use super::links::link_name;
use super::send::Sender;
use crate::handlers::history::changes_of;
use crate::journal::{Journal, Step};

/// How far the clocks of the service's machines may differ, for a new item to be recognized.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_secs(30);

impl Sender<'_> {
    /// `error` is the answer to `draft`, which was `sent` at that time.
    pub async fn recover(
        &self,
        draft: &Draft,
        mut error: ado_azure::Error,
        sent: Instant,
    ) -> Result<WorkItem> {
        if !draft.unlink.is_empty() && matches!(error.status, Some(400 | 412)) {
            error = match self.unlink_afresh(draft).await {
                Ok(item) => return Ok(item),
                Err(error) => error,
            };
        }
        let (client, before) = (self.client(), &draft.before);
        match error.kind() {
            ErrorKind::OutcomeUnknown if draft.is_new() => {
                self.find_created(draft, sent).await.ok_or(error.cause)
            }
            ErrorKind::OutcomeUnknown => {
                let now = client.work_item(before.id).await.ok();
                now.filter(|item| draft.is_in(item)).ok_or(error.cause)
            }
            ErrorKind::Conflict if !draft.is_new() && error.status.is_some() => {
                Err(moved_on(client, before.id, before.rev).await)
            }
            ErrorKind::BadInput => {
                check_allowed(client, std::slice::from_ref(draft)).await.and(Err(error.cause))
            }
            _ => Err(error.cause),
        }
    }

    /// The one item like `draft` that the caller has just created, and that no earlier write did.
    async fn find_created(&self, draft: &Draft, sent: Instant) -> Option<WorkItem> {
        const CANDIDATES: usize = 200;
        let same =
            [fields::PROJECT, fields::TYPE, fields::TITLE].map(|it| field(it).eq(draft.text(it)));
        let query = Query::work_items()
            .and(Condition::all(same))
            .and(field(fields::CREATED_BY).eq(Macro::me()))
            .order_by(fields::ID, Direction::Descending);
        let ids =
            self.client().query(&query, QueryScope::default(), Some(CANDIDATES)).await.ok()?.ids;
        let mut items = self.client().work_items(&ids.items, Selection::EVERYTHING).await.ok()?;
        // By the service's clock, since ours may be wrong.
        let since = self.client().server_time().await.ok()? - sent.elapsed() - CLOCK_SLACK;
        let parent = draft.far_ends().next();
        items.retain(|item| {
            item.time(fields::CREATED_DATE).is_some_and(|it| it.0 >= since)
                && item.parent() == parent
        });
        let journal = Journal::of(&self.session.target);
        for step in journal.entries().flatten().flat_map(|entry| entry.record().steps) {
            items.retain(|item| !matches!(&step, Step::Appeared(earlier) if earlier.id == item.id));
        }
        items.pop().filter(|_| items.is_empty())
    }

    /// A patch counts links as a read of the one item orders them, which a read of many may not.
    /// And a server may not know how to test a link; then only its reply can be checked.
    async fn unlink_afresh(&self, draft: &Draft) -> ado_azure::Result<WorkItem> {
        let (client, id) = (self.client(), draft.before.id);
        let reread = || async {
            let relations = client.relations_in_order(id).await?;
            let before = WorkItem { relations, ..draft.before.clone() };
            Ok::<_, ado_azure::Error>(Draft { before, ..draft.clone() })
        };
        let first = reread().await?;
        let refusal = match client.patch_item(self.permit, id, &first.patch().1).await {
            Err(error) if matches!(error.status, Some(400 | 412)) => error,
            answer => return answer,
        };
        let draft = reread().await?;
        if draft.before.relations != first.before.relations {
            return Err(refusal);
        }
        let after =
            client.patch_item(self.permit, id, &draft.patch().1.without_link_tests()).await?;
        if draft.is_in(&after) {
            return Ok(after);
        }
        let name = |link: &Relation| format!("{} {}", link_name(link), link.url);
        let lost = draft.before.relations.iter().filter(|link| !after.has_link(link)).map(name);
        let message = format!(
            "the links of work item {id} changed at that moment, and the wrong one was removed; \
             gone are: {}",
            lost.collect::<Vec<_>>().join(", ")
        );
        let hint = format!("see `ado wi history {id}`, and add it again");
        Err(Error::new(ErrorKind::OutcomeUnknown, message).hint(hint).into())
    }
}

pub(super) fn one_revision(rev: Option<u32>, several: bool) -> Result<()> {
    if several && rev.is_some() {
        return Err(Error::bad_input("a revision belongs to one work item").hint("give one id"));
    }
    Ok(())
}

/// Refuses `item` if the caller `read` another revision of it.
pub(super) async fn check_revision(
    client: &Client,
    item: &WorkItem,
    read: Option<u32>,
) -> Result<()> {
    match read.filter(|rev| *rev != item.rev) {
        Some(rev) => Err(moved_on(client, item.id, rev).await),
        None => Ok(()),
    }
}

/// The conflict of an item that is no longer at revision `rev`, with what has moved.
async fn moved_on(client: &Client, id: u32, rev: u32) -> Error {
    let changes = changes_of(client, id).await.unwrap_or_default();
    let mut message =
        format!("work item {id} is not as it was at revision {rev}, so it was not changed");
    for change in changes.iter().filter(|change| change.rev > rev) {
        let [from, to] = [&change.from, &change.to].map(|text| match text.as_str() {
            "" => brief(&().into()),
            text => brief(&text.into()),
        });
        let (rev, who, name) = (change.rev, &change.by.display_name, &change.name);
        message += &format!("\n  revision {rev}, {who}: {name}: {from} → {to}");
    }
    Error::conflict(message)
        .hint(format!("read it again with `ado wi {id}`, then repeat the change"))
}
