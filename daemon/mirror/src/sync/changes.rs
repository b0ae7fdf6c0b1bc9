//! Follows the two change feeds.

use std::pin::pin;

use ado_azure::feeds::{Cursor, FeedPage, LinkChange};
use ado_protocol::work_items::{WorkItem, fields};
use ado_protocol::{ErrorKind, Result};
use futures::future::try_join_all;
use futures::{Stream, TryStreamExt};
use jiff::{SignedDuration, Timestamp};
use rusqlite::Connection;

use super::Run;
use crate::State;
use crate::read::holds;
use crate::store::{Part, Revision, Sql, SqlResult};

/// A change can reach a feed a little after the time that it bears.
const OVERLAP: SignedDuration = SignedDuration::from_mins(2);

/// A row of a feed.
pub(super) trait Change: Send + Sized + 'static {
    const FEED: &'static str;

    fn feed<'a>(
        run: &Run<'a>,
        project: Option<&str>,
        cursor: Cursor,
    ) -> impl Feed<Self> + use<'a, Self>;

    /// The items to read again because of it.
    fn concerns(&self, db: &Connection, state: &State) -> SqlResult<Vec<u32>>;

    fn revision(&self) -> Option<Revision> {
        None
    }

    fn project(&self) -> Option<&str> {
        None
    }
}

pub(super) trait Feed<T>: Stream<Item = ado_azure::Result<FeedPage<T>>> + Send {}
impl<T, S: Stream<Item = ado_azure::Result<FeedPage<T>>> + Send> Feed<T> for S {}

impl Run<'_> {
    /// Marks every item that changed as due. Says whether both feeds were read to their ends.
    pub(super) async fn read_changes(&self) -> bool {
        let both = futures::try_join!(self.read_feed::<WorkItem>(), self.read_feed::<LinkChange>());
        self.attempt("read what changed", both).is_some()
    }

    /// The server's time before the mirror's first read, which is where the feeds are taken up.
    pub(super) async fn began(&self, state: &State) -> Result<Timestamp> {
        match state.began {
            Some(began) => Ok(began),
            None => Ok(self.client.server_time().await? - OVERLAP),
        }
    }

    async fn read_feed<C: Change>(&self) -> Result<()> {
        let state = self.mirror.read(State::load)?;
        let read = |project, cursor| self.read_from::<C>(project, cursor);
        take_up::<C, _, _>(&state, read).await.map(drop)
    }

    async fn read_from<C: Change>(
        &self,
        project: Option<String>,
        cursor: Cursor,
    ) -> ado_azure::Result<()> {
        let project = project.as_deref();
        let mut pages = pin!(C::feed(self, project, cursor));
        while let Some(FeedPage { rows, mut cursor, caught_up }) = pages.try_next().await? {
            cursor.since = caught_up.map(|now| now - OVERLAP).or(cursor.since);
            let key = key::<C>(project);
            self.write(move |db| {
                let state = State::load(db)?;
                let has_news = rows.iter().filter_map(C::project).any(|it| state.is_news(it));
                for row in rows {
                    let concerned = row.concerns(db, &state)?;
                    if let Some(revision) = row.revision().filter(|_| !concerned.is_empty()) {
                        db.put_revision(&revision)?;
                    }
                    db.mark(Part::Item, concerned)?;
                }
                db.update_state(|state| {
                    state.projects_changed |= has_news;
                    state.cursors.insert(key, cursor)
                })
            })
            .await?;
        }
        Ok(())
    }
}

/// Has `read` go on from where a feed was left. The organization's feed also shows an item leaving
/// a project, so each project's is read only if that is refused.
pub(super) async fn take_up<C: Change, T, F: Future<Output = ado_azure::Result<T>>>(
    state: &State,
    read: impl Fn(Option<String>, Cursor) -> F,
) -> Result<Vec<T>> {
    let read = &read;
    let resume = |project: Option<String>| async move {
        let cursor = cursor::<C>(state, project.as_deref());
        match read(project.clone(), cursor.clone()).await {
            // Nothing says how long a token lasts.
            Err(refusal) if refusal.kind() == ErrorKind::BadInput && cursor.token.is_some() => {
                read(project, Cursor { token: None, ..cursor }).await
            }
            outcome => outcome,
        }
    };
    match resume(None).await {
        Err(refusal) if matches!(refusal.status, Some(403 | 404)) && !state.projects.is_empty() => {
            let each = Vec::from_iter(state.projects.iter().map(|it| resume(Some(it.id.clone()))));
            Ok(try_join_all(each).await?)
        }
        outcome => Ok(vec![outcome?]),
    }
}

fn cursor<C: Change>(state: &State, project: Option<&str>) -> Cursor {
    let saved = state.cursors.get(&key::<C>(project)).cloned();
    saved.unwrap_or(Cursor { token: None, since: state.began })
}

fn key<C: Change>(project: Option<&str>) -> String {
    format!("{}/{}", C::FEED, project.unwrap_or_default())
}

impl Change for WorkItem {
    const FEED: &'static str = "revisions";

    fn feed<'a>(run: &Run<'a>, project: Option<&str>, cursor: Cursor) -> impl Feed<Self> + use<'a> {
        run.client.revision_feed(project, cursor)
    }

    fn concerns(&self, db: &Connection, state: &State) -> SqlResult<Vec<u32>> {
        let is_linked =
            || db.value("SELECT EXISTS (SELECT 1 FROM links WHERE target = ?)", [self.id]);
        let matters =
            state.project(self.project()).is_some() || holds(db, self.id)? || is_linked()?;
        Ok(matters.then_some(self.id).into_iter().collect())
    }

    fn revision(&self) -> Option<Revision> {
        Some(revision(self))
    }

    fn project(&self) -> Option<&str> {
        Some(self.text(fields::PROJECT))
    }
}

impl Change for LinkChange {
    const FEED: &'static str = "links";

    fn feed<'a>(run: &Run<'a>, project: Option<&str>, cursor: Cursor) -> impl Feed<Self> + use<'a> {
        run.client.link_feed(project, cursor)
    }

    fn concerns(&self, db: &Connection, _: &State) -> SqlResult<Vec<u32>> {
        let [source, target] = self.ends();
        db.column("SELECT id FROM items WHERE id IN (?, ?)", (source, target))
    }
}

pub(super) fn revision(item: &WorkItem) -> Revision {
    let author = item.person(fields::CHANGED_BY).unwrap_or_default();
    Revision {
        item: item.id,
        rev: item.rev,
        state: item.text(fields::STATE).into(),
        changed: item.time(fields::CHANGED_DATE).map(|time| time.0.as_millisecond()),
        author: author.address_or_name().into(),
    }
}
