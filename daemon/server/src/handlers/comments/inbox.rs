//! The comments that mention the caller.

use std::cmp::Reverse;

use ado_azure::query::QueryScope;
use ado_protocol::comments::{ListMentions, Mentioned};
use ado_protocol::work_items::{Comment, WorkItem, fields};
use ado_protocol::{Result, Time};
use ado_text::mentions::is_mentioned;
use ado_wiql::{Macro, Query, field};

use crate::call::Call;
use crate::days::past_day;
use crate::session::Session;

const USUAL_LIMIT: usize = 50;

#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted<'a> {
    /// `None` for the whole organization.
    pub project: Option<&'a str>,
    pub since: Option<Time>,
    pub include_own: bool,
}

pub(super) async fn list(call: Call, asked: ListMentions) -> Result<Vec<Mentioned>> {
    let since = asked.since.as_deref().map(|since| {
        since.trim().parse().or_else(|_| call.start_of(past_day(since, call.today()?)?))
    });
    let (call, project) = (&call, call.context().scope.project.as_deref());
    let wanted = Wanted { project, since: since.transpose()?, include_own: asked.include_own };
    let answers = call.across_connections(|target| async move {
        mentions_of_me(call, &call.sign_in(target)?, wanted).await
    });
    let named = answers.await?.into_iter().flat_map(|(connection, rows)| {
        rows.into_iter().map(move |row| Mentioned { connection: connection.clone(), ..row })
    });
    let mut rows: Vec<_> = named.collect();
    rows.sort_by_key(|row| Reverse(row.created_date));
    let (all, limit) = (rows.len(), asked.limit.unwrap_or(USUAL_LIMIT));
    if all > limit {
        call.notice(format!("these are the newest {limit} of {all}; raise --top to see them"));
    }
    rows.truncate(limit);
    Ok(rows)
}

/// Newest first.
pub(crate) async fn mentions_of_me(
    call: &Call,
    session: &Session,
    wanted: Wanted<'_>,
) -> Result<Vec<Mentioned>> {
    let mut query = Query::work_items().and(field(fields::ID).is_in([Macro::recent_mentions()]));
    if wanted.project.is_some() {
        query = query.and(field(fields::PROJECT).eq(Macro::project()));
    }
    call.debug(&query).await;
    let (client, scope) = (&session.client, QueryScope { project: wanted.project, team: None });
    let (me, matches) = tokio::try_join!(client.signed_in(), client.query(&query, scope, None))?;
    let counts = |comment: &Comment| {
        let changed = comment.modified_date.max(Some(comment.created_date));
        (wanted.include_own || !comment.created_by.id.eq_ignore_ascii_case(&me.user.id))
            && changed > wanted.since
            && is_mentioned(&me.user, &comment.text, comment.is_markdown())
    };
    let mut items = session.items_with_comments(&matches.ids.items).await?;
    for item in &mut items {
        item.comments.get_or_insert_default().retain(counts);
    }
    call.name_mentions(session, items.iter_mut().flat_map(WorkItem::markdown_mut).collect()).await;
    let rows = items.iter().flat_map(|it| it.comments.iter().flatten().map(|one| row(it, one)));
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| Reverse((row.created_date, row.comment_id)));
    Ok(rows)
}

fn row(item: &WorkItem, comment: &Comment) -> Mentioned {
    let Comment { text, created_by, .. } = comment;
    let html = if comment.is_markdown() { &ado_text::to_html(text) } else { text };
    Mentioned {
        work_item_id: item.id,
        title: item.title().into(),
        state: item.text(fields::STATE).into(),
        kind: item.text(fields::TYPE).into(),
        assigned_to: item.person(fields::ASSIGNED_TO).unwrap_or_default().unique_name,
        comment_id: comment.id,
        author: created_by.display_name.clone(),
        created_date: comment.created_date,
        text: ado_text::to_plain(html),
        connection: None,
    }
}
