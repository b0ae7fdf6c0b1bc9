//! `wi list` and `bugs`: filters turned into WIQL.

use ado_azure::process::ItemType;
use ado_protocol::work_items::{ItemFilter, ItemList, ListBugs, ListWorkItems, fields};
use ado_protocol::{Error, Result, is_me, same_name};
use ado_wiql::{Condition, Direction, Macro, Query, field};
use futures::future::OptionFuture;

use super::local::Mirrored;
use super::rows::{composed, merge};
use crate::call::Call;
use crate::handlers::meta::with_current_metadata;
use crate::handlers::planning::{is_place, mark_current, pick_sprint};
use crate::session::Session;

const USUAL_TOP: usize = 50;

pub(super) async fn bugs(call: Call, ListBugs { filter }: ListBugs) -> Result<ItemList> {
    list(call, ListWorkItems { types: vec!["Bug".into()], filter }).await
}

pub(super) async fn list(call: Call, asked: ListWorkItems) -> Result<ItemList> {
    let (call, asked) = (&call, &asked);
    let answers = call.across_connections(|target| async move {
        let top = asked.filter.top.or(Some(USUAL_TOP));
        if asked.filter.local {
            let mirrored = Mirrored::of(call, target).await?;
            let sprint = mirrored_sprint(call, &mirrored, asked.filter.sprint.as_deref()).await?;
            let filter = ItemFilter { sprint, ..asked.filter.clone() };
            let asked = ListWorkItems { types: asked.types.clone(), filter };
            return mirrored.rows(&local_query(&mirrored, &asked)?.into(), top).await;
        }
        let session = &call.sign_in(target)?;
        let query = with_current_metadata(session, || live_query(call, session, asked)).await?;
        let list = call.rows(session, &query.into(), top).await?;
        if let Some(name) = asked.filter.assigned.as_deref().filter(|_| list.items.is_empty()) {
            doubt_person(call, session, name).await;
        }
        Ok(list)
    });
    Ok(merge(answers.await?))
}

pub(crate) async fn live_query(
    call: &Call,
    session: &Session,
    asked: &ListWorkItems,
) -> Result<Query> {
    let (project, ItemFilter { area, sprint, .. }) = (session.project()?, &asked.filter);
    let process = OptionFuture::from(asked.needs_process().then(|| session.item_types(project)));
    let area = OptionFuture::from(area.as_deref().map(|it| session.area(project, it)));
    let named = sprint.as_deref().filter(|it| !is_current(it));
    let named = OptionFuture::from(named.map(|it| session.iteration(call, project, it)));
    let (process, area, named) = tokio::join!(process, area, named);
    let process = process.transpose()?.unwrap_or_default();
    query(&process, asked, area.transpose()?, named.transpose()?)
}

pub(crate) fn local_query(mirrored: &Mirrored, asked: &ListWorkItems) -> Result<Query> {
    let project = mirrored.project()?;
    let [area, sprint] = [&asked.filter.area, &asked.filter.sprint]
        .map(|path| path.as_deref().map(|path| in_project(project, path)));
    query(&mirrored.item_types()?, asked, area, sprint)
}

/// The path of a sprint that is named by its place. The query itself knows the current one.
async fn mirrored_sprint(
    call: &Call,
    mirrored: &Mirrored<'_>,
    given: Option<&str>,
) -> Result<Option<String>> {
    let Some(place) = given.filter(|it| is_place(it) && !is_current(it)) else {
        return Ok(given.map(Into::into));
    };
    let team = mirrored.team()?;
    let mut sprints = mirrored.recall(team).await?;
    mark_current(&mut sprints, call.today()?);
    Ok(Some(match pick_sprint(team.team, team.project, &sprints, given) {
        // An iteration can be called `2027`.
        Err(_) if place.parse::<u32>().is_ok() => place.into(),
        sprint => sprint?.path.clone(),
    }))
}

/// An empty list for a misspelt name would pass for an idle colleague.
async fn doubt_person(call: &Call, session: &Session, name: &str) {
    if session.client.people(name).await.is_ok_and(|found| found.is_empty())
        && let Err(nobody) = session.client.person(name).await
    {
        call.notice(nobody.cause.to_string());
    }
}

/// `area` and `iteration` are the whole paths that were asked for.
fn query(
    process: &[ItemType],
    asked: &ListWorkItems,
    area: Option<String>,
    iteration: Option<String>,
) -> Result<Query> {
    let ItemFilter { states, mine, assigned, sprint, search, all, .. } = &asked.filter;
    let mut conditions = vec![field(fields::PROJECT).eq(Macro::project())];
    if asked.needs_process() {
        let types = known("work item type", &asked.types, process.iter().map(|kind| &kind.name))?;
        let every_state = process.iter().flat_map(|kind| &kind.states).map(|state| &state.name);
        let states = known("state", states, every_state)?;
        conditions.extend((!types.is_empty()).then(|| field(fields::TYPE).is_in(types.clone())));
        if !states.is_empty() {
            conditions.push(field(fields::STATE).is_in(states));
        } else if !all {
            conditions.push(open(
                process.iter().filter(|it| types.is_empty() || types.contains(&&*it.name)),
            ));
        }
    }
    conditions.extend(mine.then(|| field(fields::ASSIGNED_TO).eq(Macro::me())));
    conditions.extend(assigned.as_deref().map(|name| match is_me(name) {
        true => field(fields::ASSIGNED_TO).eq(Macro::me()),
        false => field(fields::ASSIGNED_TO).contains(composed(name)),
    }));
    conditions.extend(match sprint.as_deref().is_some_and(is_current) {
        true => Some(field(fields::ITERATION).eq(Macro::current_iteration(None))),
        false => iteration.map(|path| field(fields::ITERATION).under(path)),
    });
    conditions.extend(area.map(|path| field(fields::AREA).under(path)));
    conditions.extend(search.as_deref().map(|text| field(fields::TITLE).contains(composed(text))));
    Ok(Query::work_items()
        .and(Condition::all(conditions))
        .order_by(fields::CHANGED_DATE, Direction::Descending))
}

impl Session {
    /// A project's types and states, or an error that offers the nearest projects.
    pub async fn item_types(&self, project: &str) -> Result<std::sync::Arc<Vec<ItemType>>> {
        let types = self.client.item_types(project).await;
        if types.as_ref().is_err_and(|error| error.status == Some(404)) {
            self.client.project(project).await?;
        }
        Ok(types?)
    }
}

/// One state's name can be open for one type and not for another.
pub(crate) fn open<'a>(types: impl Iterator<Item = &'a ItemType>) -> Condition {
    let mut by_states = std::collections::BTreeMap::<_, Vec<_>>::new();
    for kind in types {
        let open = kind.states.iter().filter(|state| state.category.is_open());
        let states: Vec<_> = open.map(|state| state.name.as_str()).collect();
        by_states.entry(states).or_default().push(kind.name.as_str());
    }
    Condition::any(by_states.into_iter().map(|(states, types)| {
        Condition::all([field(fields::TYPE).is_in(types), field(fields::STATE).is_in(states)])
    }))
}

/// The service answers a misspelt name with an empty list, which would pass for the truth.
fn known<'a>(
    noun: &str,
    given: &[String],
    valid: impl Iterator<Item = &'a String>,
) -> Result<Vec<&'a str>> {
    let valid: std::collections::BTreeSet<_> = valid.map(String::as_str).collect();
    let find = |given: &String| {
        let found = valid.iter().find(|name| same_name(name, given));
        let unknown = || {
            Error::bad_input(format!("the project has no {noun} `{given}`")).suggest(given, &valid)
        };
        found.copied().ok_or_else(unknown)
    };
    given.iter().map(find).collect()
}

fn is_current(sprint: &str) -> bool {
    sprint.eq_ignore_ascii_case("current")
}

/// An area or iteration path as the service wants it, from `Web`, `Dock/Web` or `\Dock\Web`.
pub(crate) fn in_project(project: &str, path: &str) -> String {
    let mut parts: Vec<_> = path.split(['\\', '/']).filter(|part| !part.is_empty()).collect();
    if parts.first().is_none_or(|first| !same_name(first, project)) {
        parts.insert(0, project);
    }
    parts.join("\\")
}
