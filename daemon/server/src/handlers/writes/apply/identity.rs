//! Which existing item each row stands for.
//!
//! A row with no id is the item of its type and title under its parent. That is asked of the
//! service, so it holds after an interrupted run and on another machine. A ledger of earlier runs
//! covers an item that has since been renamed or moved.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ado_azure::query::QueryScope;
use ado_azure::work_items::{Selection, no_such_item};
use ado_protocol::work_items::{Relation, WorkItem, fields};
use ado_protocol::{Error, Result, letters};
use ado_wiql::{Query, field};
use futures::future::try_join_all;

use super::file::{Parent, Row, comparable};
use super::ledger::Ledger;
use crate::handlers::writes::values::short_text;
use crate::session::Session;

/// So many of the longest titles stay within the length of a query.
const TITLES_A_QUERY: usize = 50;

pub(super) enum Match {
    New {
        project: String,
    },
    /// By the row's id.
    Named(WorkItem),
    Recognized(WorkItem),
}

impl Match {
    pub fn item(&self) -> Option<&WorkItem> {
        match self {
            Self::New { .. } => None,
            Self::Named(item) | Self::Recognized(item) => Some(item),
        }
    }
}

/// A match for each row, and every item that was read on the way.
pub(super) async fn find(
    session: &Session,
    rows: &[Row],
    ledger: &Ledger,
) -> Result<(Vec<Match>, Vec<WorkItem>)> {
    let mut search =
        Search { session, rows, ledger, read: HashMap::new(), matches: BTreeMap::new() };
    let given = rows.iter().flat_map(|row| match row.parent {
        Parent::Item(parent) => [row.id, Some(parent)],
        _ => [row.id, None],
    });
    let given: BTreeSet<_> = given.flatten().collect();
    let (_, roots) = tokio::try_join!(search.load(given.clone()), namesakes(session, rows))?;
    if let Some(id) = given.into_iter().find(|id| !search.read.contains_key(id)) {
        return Err(no_such_item(id));
    }
    for depth in 0..=rows.iter().map(|row| row.depth).max().unwrap_or_default() {
        search.level(depth, if depth == 0 { &roots } else { &[] }).await?;
    }
    let mut taken = HashMap::new();
    for (at, item) in search.matches.iter().filter_map(|(at, found)| Some((*at, found.item()?))) {
        if let Some(first) = taken.insert(item.id, at) {
            let problem = format!("it is work item {}, and so is {}", item.id, rows[first].place);
            return Err(Error::bad_input(problem).about(&rows[at].place));
        }
    }
    Ok((search.matches.into_values().collect(), search.read.into_values().collect()))
}

struct Search<'a> {
    session: &'a Session,
    rows: &'a [Row],
    ledger: &'a Ledger,
    read: HashMap<u32, WorkItem>,
    matches: BTreeMap<usize, Match>,
}

impl Search<'_> {
    /// Matches the rows at one depth, all of whose parents have been matched.
    async fn level(&mut self, depth: usize, roots: &[u32]) -> Result<()> {
        let (mut wanted, mut candidates) = (HashMap::new(), BTreeSet::from_iter(roots.to_vec()));
        let mut parents = BTreeSet::new();
        for (at, row) in self.rows.iter().enumerate().filter(|(_, row)| row.depth == depth) {
            if let Some(item) = row.id.and_then(|id| self.read.get(&id)) {
                self.matches.insert(at, Match::Named(item.clone()));
                continue;
            }
            let parent = match row.parent {
                Parent::Row(above) => {
                    self.matches[&above].item().map_or(row.parent, |it| Parent::Item(it.id))
                }
                parent => parent,
            };
            let project = self.project_of(row).await.map_err(|error| error.about(&row.place))?;
            let key = key(&project, parent, row.text(fields::TYPE), row.text(fields::TITLE));
            candidates.extend(self.ledger.get(&key));
            parents.extend(if let Parent::Item(id) = parent { Some(id) } else { None });
            self.matches.insert(at, Match::New { project });
            if let Some(twin) = wanted.insert(key, at) {
                let problem =
                    format!("it has the type, title and parent of {}", self.rows[twin].place);
                return Err(Error::bad_input(problem)
                    .hint("give each its own title")
                    .about(&row.place));
            }
        }
        let links = parents.iter().flat_map(|id| &self.read[id].relations);
        candidates
            .extend(links.filter(|it| it.rel == fields::CHILD_LINK).filter_map(Relation::item_id));
        self.load(candidates.clone()).await?;
        let mut alike = HashMap::<_, Vec<_>>::new();
        for item in candidates.iter().filter_map(|id| self.read.get(id)) {
            alike.entry(key_of(item)).or_default().push(item);
        }
        for (key, at) in wanted {
            let earlier = self.ledger.get(&key).and_then(|id| self.read.get(&id));
            let item = match (earlier, alike.get(&key).map_or(&[][..], Vec::as_slice)) {
                (Some(item), _) | (None, &[item]) => item,
                (None, []) => continue,
                (None, several) => {
                    let ids: Vec<_> = several.iter().map(|item| item.id.to_string()).collect();
                    let error =
                        Error::bad_input(format!("it could be work item {}", ids.join(" or ")));
                    return Err(error.hint("give it an `id`").about(&self.rows[at].place));
                }
            };
            self.matches.insert(at, Match::Recognized(item.clone()));
        }
        Ok(())
    }

    /// The row's own project, or else that of the row above it, or else the one in use.
    async fn project_of(&self, row: &Row) -> Result<String> {
        match (row.text(fields::PROJECT), row.parent) {
            ("", Parent::Row(above)) => Ok(match &self.matches[&above] {
                Match::New { project } => project.clone(),
                Match::Named(item) | Match::Recognized(item) => item.project().into(),
            }),
            _ => project_named(self.session, row).await,
        }
    }

    async fn load(&mut self, ids: BTreeSet<u32>) -> Result<()> {
        let unread: Vec<_> = ids.into_iter().filter(|id| !self.read.contains_key(id)).collect();
        let items = self.session.client.work_items(&unread, Selection::EVERYTHING).await?;
        self.read.extend(items.into_iter().map(|item| (item.id, item)));
        Ok(())
    }
}

async fn project_named(session: &Session, row: &Row) -> Result<String> {
    let given = Some(row.text(fields::PROJECT)).filter(|name| !name.is_empty());
    Ok(session.client.project(given.map_or_else(|| session.project(), Ok)?).await?.name.clone())
}

/// The items that share a title with a row that has neither id nor parent.
async fn namesakes(session: &Session, rows: &[Row]) -> Result<Vec<u32>> {
    let mut titles = BTreeMap::<_, Vec<_>>::new();
    for row in rows.iter().filter(|row| row.id.is_none() && row.parent == Parent::Unsaid) {
        let project = project_named(session, row).await.map_err(|it| it.about(&row.place))?;
        titles.entry(project).or_default().push(short_text(row.text(fields::TITLE)));
    }
    let mut queries = Vec::new();
    for (project, titles) in &titles {
        queries.extend(titles.chunks(TITLES_A_QUERY).map(|titles| {
            let titled = field(fields::TITLE).is_in(titles.iter().map(String::as_str));
            Query::work_items().and(field(fields::PROJECT).eq(project.as_str())).and(titled)
        }));
    }
    let asked = queries.iter().map(|it| session.client.query(it, QueryScope::default(), None));
    let answers = try_join_all(asked.collect::<Vec<_>>()).await?;
    Ok(answers.into_iter().flat_map(|matches| matches.ids.items).collect())
}

fn key(project: &str, parent: Parent, kind: &str, title: &str) -> String {
    let parent = match parent {
        Parent::Unsaid => String::new(),
        Parent::Item(id) => id.to_string(),
        Parent::Row(at) => format!("row {at}"),
    };
    let kind: String = letters(kind).collect();
    format!("{project}/{parent}/{kind}/{}", comparable(title)).to_lowercase()
}

pub(super) fn key_of(item: &WorkItem) -> String {
    let parent = item.parent().map_or(Parent::Unsaid, Parent::Item);
    key(item.project(), parent, item.text(fields::TYPE), item.title())
}
