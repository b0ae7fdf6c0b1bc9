//! `wi ID…`.

use std::collections::{HashMap, HashSet};

use ado_azure::Client;
use ado_azure::work_items::{Selection, no_such_item};
use ado_protocol::work_items::{
    Comment, GetWorkItems, ItemDetail, ItemDetails, LocateWorkItem, Passage, WebPage, WorkItem,
    fields,
};
use ado_protocol::{Error, Result, same_name};
use futures::future::{join_all, try_join_all};

use super::local::{Mirrored, name_mentions, not_mirrored};
use crate::call::Call;
use crate::handlers::testing::steps;
use crate::session::Session;
use crate::target::{Lead, Reference, Target};

pub(super) async fn get(call: Call, asked: GetWorkItems) -> Result<ItemDetails> {
    let (target, ids) = call.target_for_items(&asked.ids).await?;
    // Mentions get their names in a copy: the items themselves stay as the service has them.
    let (items, mut named);
    if asked.local {
        let mirrored = Mirrored::of(&call, target).await?;
        items = mirrored.items(&ids, asked.comments).await?;
        report_missing(&call, &ids, &items, not_mirrored)?;
        named = items.clone();
        name_mentions(mirrored.mirror(), markdown_of(&mut named))?;
    } else {
        let session = call.with_token_for(call.sign_in(target)?, &ids).await?;
        items = match asked.comments {
            true => session.items_with_comments(&ids).await?,
            false => session.client.work_items(&ids, Selection::EVERYTHING).await?,
        };
        report_missing(&call, &ids, &items, no_such_item)?;
        named = items.clone();
        call.name_mentions(&session, markdown_of(&mut named)).await;
    }
    let zone = call.zone()?;
    let items = items.into_iter().zip(named);
    let items = items.map(|(item, named)| ItemDetail { item, ..detail(named, &zone) }).collect();
    Ok(ItemDetails { several: asked.ids.len() > 1, items })
}

fn report_missing(
    call: &Call,
    ids: &[u32],
    items: &[WorkItem],
    missing: fn(u32) -> Error,
) -> Result<()> {
    let found: HashSet<_> = items.iter().map(|item| item.id).collect();
    for &id in ids.iter().filter(|id| !found.contains(id)) {
        if ids.len() == 1 {
            return Err(missing(id));
        }
        call.fail_part(missing(id));
    }
    Ok(())
}

fn markdown_of(items: &mut [WorkItem]) -> Vec<&mut String> {
    items.iter_mut().flat_map(WorkItem::markdown_mut).collect()
}

pub(super) async fn locate(call: Call, asked: LocateWorkItem) -> Result<WebPage> {
    let reference = Reference::work_item(&asked.id)?;
    let organization = call.target((&reference).into()).await?.url.value;
    Ok(WebPage { url: organization.join(["_workitems", "edit", &reference.id.to_string()]).into() })
}

impl Session {
    /// Those of `ids` that exist, in full.
    pub async fn items_with_comments(&self, ids: &[u32]) -> Result<Vec<WorkItem>> {
        // Comments need the item's project. Guessing the usual one saves a round trip, for as many
        // as can be asked for beside the items. The rest would wait their turn anyway.
        let (client, guess) = (&self.client, self.project_if_any());
        let first = ids.iter().take(Client::PARALLELISM - 2);
        let guessed = first.map(|&id| async move { client.comments(guess?, id).await.ok() });
        let (items, guessed) =
            tokio::join!(client.work_items(ids, Selection::EVERYTHING), join_all(guessed));
        let (mut items, mut guessed) = (items?, ids.iter().zip(guessed).collect::<HashMap<_, _>>());
        for item in &mut items {
            let right = guess.is_some_and(|guess| same_name(guess, item.project()));
            item.comments = guessed.remove(&item.id).flatten().filter(|_| right);
        }
        try_join_all(items.iter_mut().map(|item| add_comments(client, item))).await?;
        Ok(items)
    }

    pub async fn item_with_comments(&self, id: u32) -> Result<WorkItem> {
        self.items_with_comments(&[id]).await?.pop().ok_or_else(|| no_such_item(id))
    }
}

impl Call {
    pub async fn session_for_item(&self, item: &str) -> Result<(Session, u32)> {
        let reference = Reference::work_item(item)?;
        let session = self.session_for(&reference).await?;
        Ok((self.with_token_for(session, &[reference.id]).await?, reference.id))
    }

    /// The id of `item`, which must be in the session's organization.
    pub async fn item_in(&self, session: &Session, item: &str) -> Result<u32> {
        let reference = Reference::work_item(item)?;
        match reference.location.is_none()
            || self.target((&reference).into()).await?.url.value == session.target.url.value
        {
            true => Ok(reference.id),
            false => Err(Error::bad_input(format!(
                "work item {} is in another organization",
                reference.id
            ))),
        }
    }

    /// The distinct ids among `items`, and a session for the organization that they are in.
    pub async fn session_for_items(&self, items: &[String]) -> Result<(Session, Vec<u32>)> {
        let (target, ids) = self.target_for_items(items).await?;
        Ok((self.with_token_for(self.sign_in(target)?, &ids).await?, ids))
    }

    pub async fn target_for_items(&self, items: &[String]) -> Result<(Target, Vec<u32>)> {
        let references =
            items.iter().map(|it| Reference::work_item(it)).collect::<Result<Vec<_>>>()?;
        let lead = references.first().map_or(Lead::None, Lead::from);
        let target = self.target(lead).await?;
        for other in
            references.iter().filter(|it| it.location.is_some() || matches!(lead, Lead::Pasted(_)))
        {
            if self.target(other.into()).await?.url.value != target.url.value {
                return Err(Error::bad_input("these work items are in different organizations")
                    .hint("ask for each organization's in a command of its own"));
            }
        }
        let mut seen = HashSet::new();
        Ok((target, references.iter().map(|it| it.id).filter(|id| seen.insert(*id)).collect()))
    }
}

async fn add_comments(client: &Client, item: &mut WorkItem) -> Result<()> {
    if item.comments.is_none() {
        item.comments = Some(client.comments(item.project(), item.id).await?);
    }
    Ok(())
}

pub(crate) fn detail(item: WorkItem, zone: &jiff::tz::TimeZone) -> ItemDetail {
    const FIRST: [&str; 3] =
        [fields::DESCRIPTION, fields::REPRO_STEPS, fields::ACCEPTANCE_CRITERIA];
    // Asking for the fields' types would be another request, and the text itself tells.
    let is_long_text = |field: &&str| {
        let is_ours = FIRST.contains(field)
            || [fields::TITLE, fields::TAGS, fields::HISTORY, steps::STEPS].contains(field);
        let text = item.text(field);
        !is_ours && (item.is_markdown(field) || text.contains('\n') || ado_text::is_html(text))
    };
    let others = item.fields.keys().map(String::as_str).filter(is_long_text);
    let texts = FIRST.into_iter().chain(others).filter(|field| !item.text(field).is_empty());
    let texts = texts
        .map(|field| Passage::of_field(field, markdown(item.text(field), item.is_markdown(field))));
    let comments = item.comments.iter().flatten().map(|comment| comment_passage(comment, zone));
    ItemDetail {
        texts: texts.chain(steps::passage(&item)).collect(),
        comments: comments.collect(),
        item,
    }
}

fn comment_passage(comment: &Comment, zone: &jiff::tz::TimeZone) -> Passage {
    let when =
        comment.created_date.0.to_zoned_datetime(zone.clone()).strftime("%F %R %Z").to_string();
    let heading = format!("{}, {when} (comment {})", comment.created_by.display_name, comment.id);
    Passage { heading, markdown: markdown(&comment.text, comment.is_markdown()) }
}

/// A stored text, which is HTML unless it `is_markdown`.
pub(crate) fn markdown(text: &str, is_markdown: bool) -> String {
    if is_markdown { ado_text::from_stored_markdown(text) } else { ado_text::to_markdown(text) }
}
