//! What one source has for a selection.

use std::collections::HashSet;

use ado_azure::Listing;
use ado_azure::teams::TeamScope;
use ado_protocol::planning::Sprint;
use ado_protocol::questions::QuestionQuery;
use ado_protocol::work_items::{ItemFilter, ItemRow, ItemSelection, ListWorkItems};
use ado_protocol::{Error, Result};
use ado_wiql::{Condition, Query};
use indexmap::IndexSet;

use super::{Bound, Source};
use crate::call::Call;
use crate::handlers::mirror::{Areas, Iterations};
use crate::handlers::planning::{owned, pick_sprint};
use crate::handlers::questions::keep_asked;
use crate::handlers::work_items::query::Given;
use crate::handlers::work_items::rows::Written;

#[derive(Clone, Copy)]
pub(super) enum Way<'a> {
    Ids(&'a [u32]),
    Wiql(&'a Given),
    Question(&'a QuestionQuery),
    Filters,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub asked: &'a ItemSelection,
    pub bound: &'a Bound,
    pub way: Way<'a>,
    /// The team that was named, if any.
    pub team: Option<&'a str>,
}

/// Nothing is said of it until it is known to be the answer.
#[derive(Default)]
pub(super) struct Found {
    pub items: Vec<ItemRow>,
    pub more: bool,
    pub is_too_many: bool,
    pub missing: Vec<u32>,
    pub sprint: Option<Sprint>,
    pub query: Option<Query>,
    pub team: Option<String>,
    pub is_linked: bool,
}

impl Search<'_> {
    pub async fn run(self, call: &Call, source: &Source<'_>) -> Result<Found> {
        let Self { asked, bound, way, team } = self;
        let (top, mut found) = (asked.filter.top, Found::default());
        let written = match way {
            Way::Ids(ids) => {
                let Listing { items: ids, more } = Listing::cut(ids.to_vec(), top);
                let items = source.items(&ids).await?;
                let held: HashSet<_> = items.iter().map(|item| item.id).collect();
                let missing = ids.into_iter().filter(|id| !held.contains(id)).collect();
                return Ok(Found { items, more, missing, ..found });
            }
            Way::Wiql(given) => match source {
                Source::Mirror(mirrored) => given.local(mirrored).await?,
                Source::Service(session) => given.live(session).await?,
            },
            Way::Question(query) => Written::parse(&query.wiql)?,
            Way::Filters => {
                found.sprint = sprint(call, source, asked.filter.sprint.as_deref()).await?;
                let path = found.sprint.as_ref().map(|sprint| sprint.path.clone());
                let sprint = path.or_else(|| asked.filter.sprint.clone());
                let filter = ItemFilter { sprint, ..asked.filter.clone() };
                // A team that is only the default narrows nothing but its sprint, which others share.
                let is_meant = filter.sprint.is_some() || call.context().scope.team.is_some();
                found.team = team.filter(|_| is_meant && filter.area.is_none()).map(Into::into);
                let list = ListWorkItems { types: asked.types.clone(), filter };
                let mut written = source.query_for(call, &list).await?;
                if let Some(team) = &found.team {
                    written.query = written.query.and(work_of(team, source).await?);
                }
                written
            }
        };
        let question = if let Way::Question(query) = way { Some(query) } else { None };
        let its_own = question.and_then(|query| query.top).filter(|_| written.query.is_flat());
        // One more than fits is enough to know that they do not.
        let limit = top.or(its_own).unwrap_or(usize::MAX).min(bound.most + 1);
        let Listing { items: mut places, more } =
            source.places(call, &written, Some(limit)).await?;
        if let Some(query) = question {
            keep_asked(query, top, &mut places, |place| place.via.is_none());
        }
        if places.len() > bound.most {
            return Ok(Found { is_too_many: true, ..found });
        }
        let ids = distinct(places.iter().map(|place| place.id));
        let is_linked = places.iter().any(|place| place.via.is_some());
        let query = Some(written.query).filter(|_| !more);
        Ok(Found { items: source.items(&ids).await?, more, is_linked, query, ..found })
    }
}

pub(super) fn distinct(ids: impl Iterator<Item = u32>) -> Vec<u32> {
    ids.collect::<IndexSet<_>>().into_iter().collect()
}

/// `None` for what can still be the path of an iteration.
async fn sprint(call: &Call, source: &Source<'_>, given: Option<&str>) -> Result<Option<Sprint>> {
    let Some(given) = given else { return Ok(None) };
    let picked = source.sprints(call).await.and_then(|sprints| {
        pick_sprint("the team", source.project()?, &sprints, Some(given)).cloned()
    });
    let is_word = ["current", "next", "previous"].iter().any(|it| it.eq_ignore_ascii_case(given));
    if is_word || picked.is_ok() {
        return picked.map(Some);
    }
    // Teams drop their old sprints, and those still have dates.
    let project = source.project()?;
    let all = source.recall(Iterations(project)).await.unwrap_or_default();
    Ok(pick_sprint(project, project, &all, Some(given)).ok().cloned())
}

async fn work_of(name: &str, source: &Source<'_>) -> Result<Condition> {
    let scope = TeamScope { project: source.project()?, team: &source.team().await? };
    let areas = source.recall(Areas(scope)).await?;
    if areas.values.is_empty() {
        return Err(Error::bad_input(format!("{name} has no area yet"))
            .hint("choose the items with --area"));
    }
    owned(&areas)
}
