//! `pr link`. The link belongs to the work item, so that is what changes.

use std::collections::BTreeSet;

use ado_azure::Client;
use ado_azure::patch::{Patch, Subject};
use ado_azure::pull_requests::artifact_link;
use ado_azure::work_items::Selection;
use ado_mirror::sync::Written;
use ado_protocol::pull_requests::{LinkWorkItems, LinkedItem};
use ado_protocol::work_items::{Relation, WorkItem, fields};
use ado_protocol::{Error, Outcome, Result};

use super::change;
use crate::call::Call;
use crate::session::Session;

pub(super) async fn link(call: Call, asked: LinkWorkItems) -> Result<Outcome<Vec<LinkedItem>>> {
    let (session, pull) = call.pull_request(&asked.which).await?;
    let link = artifact_link(&pull);
    let is_link = |it: &Relation| it.url.eq_ignore_ascii_case(&link.url);
    let given = given_items(&call, &session, &asked.work_items).await?;
    let (pending, mut done): (Vec<_>, Vec<_>) =
        given.into_iter().partition(|item| item.relations.iter().any(is_link) == asked.remove);
    if pending.is_empty() {
        call.notice("nothing had to change");
        return Ok(Outcome::Done(done.iter().map(linked).collect()));
    }
    let patch = |item: &WorkItem| match asked.remove {
        true => Patch::at(item.rev).unlink(item, is_link),
        false => Patch::at(item.rev).link(&link),
    };
    let patches: Vec<_> = pending.iter().map(|it| (Subject::Existing(it.id), patch(it))).collect();
    let change = change(if asked.remove { "Unlink from" } else { "Link to" }, &pull)
        .details(pending.iter().map(WorkItem::label))
        .also_in(pending.iter().map(WorkItem::project));
    let apply = async |permit| {
        for (item, outcome) in
            pending.iter().zip(session.client.patch_items(permit, &patches).await)
        {
            match outcome.map_err(Error::from) {
                Ok(item) => done.push(item),
                Err(error) => call.fail_part(error.about(format_args!("work item {}", item.id))),
            }
        }
        call.keep(&session, Written::Items(pending.iter().map(|item| item.id).collect())).await;
        Ok(done.iter().map(linked).collect())
    };
    call.write(&session, change, apply).await
}

/// The items that the caller named, which must all be in the session's organization.
pub(super) async fn given_items(
    call: &Call,
    session: &Session,
    given: &[String],
) -> Result<Vec<WorkItem>> {
    let mut ids = BTreeSet::new();
    for text in given {
        ids.insert(call.item_in(session, text).await?);
    }
    session.whole_items(&Vec::from_iter(ids)).await
}

pub(super) async fn items(client: &Client, ids: &[u32]) -> Result<Vec<WorkItem>> {
    Ok(client.work_items(ids, Selection::EVERYTHING).await?)
}

pub(super) fn linked(item: &WorkItem) -> LinkedItem {
    let [kind, state, title] =
        [fields::TYPE, fields::STATE, fields::TITLE].map(|field| item.text(field).to_owned());
    LinkedItem { id: item.id, kind, state, title }
}
