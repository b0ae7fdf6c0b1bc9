//! The mirror and the service behind one face.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ado_azure::Listing;
use ado_azure::process::ItemType;
use ado_azure::teams::TeamScope;
use ado_azure::work_items::Selection;
use ado_mirror::Outline;
use ado_protocol::planning::Sprint;
use ado_protocol::work_items::{
    ItemRef, ItemRow, ListWorkItems, Place, StateCategory, WorkItem, fields,
};
use ado_protocol::{Error, Result, counted};
use futures::future::try_join_all;
use serde_json::Value;

use crate::call::Call;
use crate::handlers::meta::with_current_metadata;
use crate::handlers::mirror::Remembered;
use crate::handlers::planning::mark_current;
use crate::handlers::work_items::list::{live_query, local_query};
use crate::handlers::work_items::local::Mirrored;
use crate::handlers::work_items::rows::Written;
use crate::session::Session;

pub(crate) enum Source<'a> {
    Mirror(Box<Mirrored<'a>>),
    Service(Box<Session>),
}

/// The work item types of some projects.
pub(crate) struct Process(BTreeMap<String, Vec<ItemType>>);

impl Process {
    pub fn has_type(&self, project: &str, kind: &str) -> bool {
        self.0.get(project).is_some_and(|types| types.iter().any(|it| it.name == kind))
    }

    pub fn category(&self, project: &str, kind: &str, state: &str) -> StateCategory {
        self.0.get(project).map(|types| Outline::category(types, kind, state)).unwrap_or_default()
    }
}

impl Source<'_> {
    /// Those of `ids` that it has, in the order given.
    pub async fn items(&self, ids: &[u32]) -> Result<Vec<ItemRow>> {
        let mut items = match self {
            Self::Mirror(mirrored) => {
                let ids = ids.to_vec();
                mirrored.mirror().blocking(move |mirror| mirror.rows(&ids)).await?
            }
            Self::Service(session) => live_items(session, ids, ItemRow::FIELDS.to_vec())
                .await?
                .iter()
                .map(ItemRow::from)
                .collect(),
        };
        let process = self.process(&items).await?;
        for item in &mut items {
            item.category = process.category(&item.project, &item.kind, &item.state);
        }
        Ok(items)
    }

    /// For each of `ids`, the value of each field that is named, or null.
    pub async fn values(&self, ids: &[u32], names: Vec<String>) -> Result<Vec<Vec<Value>>> {
        match self {
            _ if names.is_empty() => Ok(vec![Vec::new(); ids.len()]),
            Self::Mirror(mirrored) => {
                let ids = ids.to_vec();
                mirrored.mirror().blocking(move |mirror| mirror.values(&ids, &names)).await
            }
            Self::Service(session) => {
                let items = live_items(session, ids, names.iter().map(String::as_str).collect());
                let mut items = items.await?.into_iter().peekable();
                let values = |id: &u32| {
                    let item = items.next_if(|item| item.id == *id).unwrap_or_default();
                    names
                        .iter()
                        .map(|it| item.fields.get(it).cloned().unwrap_or_default())
                        .collect()
                };
                Ok(ids.iter().map(values).collect())
            }
        }
    }

    pub async fn links(&self, ids: &[u32]) -> Result<Vec<ItemRef>> {
        match self {
            Self::Mirror(mirrored) => {
                let ids = ids.to_vec();
                mirrored.mirror().blocking(move |mirror| mirror.links_from(&ids)).await
            }
            Self::Service(session) => {
                let items = session.client.work_items(ids, Selection::EVERYTHING).await?;
                Ok(items.into_iter().flat_map(links_of).collect())
            }
        }
    }

    /// The ids of everything beneath `ids`, parents first.
    pub async fn descendants(&self, ids: &[u32]) -> Result<Vec<u32>> {
        let mut seen: HashSet<_> = ids.iter().copied().collect();
        let (mut beneath, mut level) = (Vec::new(), ids.to_vec());
        while !level.is_empty() {
            let links = self.links(&level).await?.into_iter();
            let children = links.filter(|link| link.rel == fields::CHILD_LINK);
            level = children.map(|link| link.target).filter(|id| seen.insert(*id)).collect();
            beneath.extend(&level);
        }
        Ok(beneath)
    }

    /// Of the projects that `items` are in.
    pub async fn process(&self, items: &[ItemRow]) -> Result<Process> {
        match self {
            Self::Mirror(mirrored) => Ok(Process(mirrored.mirror().definitions()?.types)),
            Self::Service(session) => {
                let projects: BTreeSet<_> = items.iter().map(|it| it.project.clone()).collect();
                let types = projects.into_iter().map(|project| async move {
                    let types = session.item_types(&project).await?;
                    Ok::<_, Error>((project, types.to_vec()))
                });
                Ok(Process(try_join_all(types).await?.into_iter().collect()))
            }
        }
    }

    /// What to say of `count` linked items that it does not have.
    pub fn lack_of(&self, count: usize) -> String {
        let missing = counted(count, "linked item");
        match self {
            Self::Mirror(_) => format!("{missing} outside the mirror; --live asks the service"),
            Self::Service(_) => format!("{missing} that you cannot see"),
        }
    }

    /// The team's.
    pub async fn sprints(&self, call: &Call) -> Result<Vec<Sprint>> {
        let (project, team) = (self.project()?, &self.team().await?);
        let mut sprints = self.recall(TeamScope { project, team }).await?;
        mark_current(&mut sprints, call.today()?);
        Ok(sprints)
    }

    pub async fn recall<R: Remembered>(&self, what: R) -> Result<R::Value> {
        match self {
            Self::Mirror(mirrored) => mirrored.recall(what).await,
            Self::Service(session) => Ok(what.read(&session.client).await?),
        }
    }

    /// Its name or its id.
    pub async fn team(&self) -> Result<String> {
        match self {
            Self::Mirror(mirrored) => Ok(mirrored.team()?.team.into()),
            Self::Service(session) => Ok(session.find_team().await?.id.clone()),
        }
    }

    pub fn project(&self) -> Result<&str> {
        match self {
            Self::Mirror(mirrored) => mirrored.project(),
            Self::Service(session) => session.project(),
        }
    }

    pub(super) async fn query_for(&self, call: &Call, list: &ListWorkItems) -> Result<Written> {
        let query = match self {
            Self::Mirror(mirrored) => local_query(mirrored, list),
            Self::Service(session) => {
                with_current_metadata(session, || live_query(call, session, list)).await
            }
        };
        query.map(Written::from)
    }

    pub(super) async fn places(
        &self,
        call: &Call,
        written: &Written,
        top: Option<usize>,
    ) -> Result<Listing<Place>> {
        match self {
            Self::Mirror(mirrored) => mirrored.places(written, top).await,
            Self::Service(session) => Ok(call.matched(session, written, top).await?.places),
        }
    }
}

async fn live_items(
    session: &Session,
    ids: &[u32],
    mut wanted: Vec<&str>,
) -> Result<Vec<WorkItem>> {
    // The service refuses a field that none of its processes has.
    let defined = session.client.fields().await?;
    wanted.retain(|name| defined.iter().any(|it| it.reference_name == *name));
    Ok(session.client.work_items(ids, Selection::fields(&wanted)).await?)
}

fn links_of(WorkItem { id, relations, .. }: WorkItem) -> impl Iterator<Item = ItemRef> {
    relations.into_iter().filter_map(move |link| {
        Some(ItemRef { source: id, target: link.item_id()?, rel: link.rel })
    })
}
