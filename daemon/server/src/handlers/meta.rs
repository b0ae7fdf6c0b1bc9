//! `meta`, and finding a process's names from what people type.

use std::sync::Arc;

use ado_azure::nodes::{Node, Trees};
use ado_azure::process::{Field, ItemType, TypeField};
use ado_protocol::work_items::{
    AreaInfo, FieldInfo, IterationInfo, ListAreas, ListFields, ListIterationPaths, ListStates,
    ListTypes, StateInfo, TypeInfo, fields,
};
use ado_protocol::{Error, ErrorKind, Result, Time, is_spelt};

use crate::call::Call;
use crate::router::{Route, route};
use crate::session::Session;

/// What the flags call these fields.
const SHORT_NAMES: [(&str, &str); 6] = [
    ("type", fields::TYPE),
    ("project", fields::PROJECT),
    ("area", fields::AREA),
    ("iteration", fields::ITERATION),
    ("sprint", fields::ITERATION),
    ("assignee", fields::ASSIGNED_TO),
];

pub(super) fn routes() -> Vec<Route> {
    vec![route(types), route(list_fields), route(states), route(areas), route(iterations)]
}

async fn types(call: Call, _: ListTypes) -> Result<Vec<TypeInfo>> {
    let describe = |kind: &ItemType| TypeInfo {
        name: kind.name.clone(),
        states: kind.states.iter().map(|state| state.name.clone()).collect(),
        description: kind.description.clone(),
    };
    let types = current_types(&uncached(&call).await?).await?;
    Ok(types.iter().filter(|kind| !kind.is_disabled).map(describe).collect())
}

async fn states(call: Call, asked: ListStates) -> Result<Vec<StateInfo>> {
    let types = current_types(&uncached(&call).await?).await?;
    let types = match &asked.kind {
        Some(kind) => vec![type_named(&types, kind)?],
        None => types.iter().filter(|kind| !kind.is_disabled).collect(),
    };
    let states = types.into_iter().flat_map(|kind| {
        kind.states.iter().map(|state| StateInfo {
            kind: kind.name.clone(),
            name: state.name.clone(),
            category: state.category,
        })
    });
    Ok(states.collect())
}

async fn list_fields(call: Call, asked: ListFields) -> Result<Vec<FieldInfo>> {
    let session = uncached(&call).await?;
    let rules = async {
        let Some(kind) = &asked.kind else { return Ok(None) };
        let types = current_types(&session).await?;
        let kind = type_named(&types, kind)?;
        Ok(Some(session.client.type_fields(session.project()?, &kind.name).await?))
    };
    let (known, rules) = tokio::try_join!(session.client.fields(), rules)?;
    let describe = |field: &Field| {
        let is_its = |rule: &&TypeField| rule.reference_name == field.reference_name;
        let rule = match &rules {
            Some(rules) => Some(rules.iter().find(is_its)?),
            None => None,
        };
        Some(FieldInfo {
            reference_name: field.reference_name.clone(),
            name: field.name.clone(),
            kind: if field.is_identity { "identity".into() } else { field.kind.clone() },
            read_only: field.read_only,
            required: rule.map(|rule| rule.always_required),
            allowed_values: rule.map(TypeField::allowed),
        })
    };
    let mut fields: Vec<_> = known.iter().filter_map(describe).collect();
    fields.sort_by(|a, b| a.reference_name.cmp(&b.reference_name));
    Ok(fields)
}

async fn areas(call: Call, _: ListAreas) -> Result<Vec<AreaInfo>> {
    Ok(trees(&call).await?.areas.iter().map(|node| AreaInfo { path: node.path.clone() }).collect())
}

async fn iterations(call: Call, _: ListIterationPaths) -> Result<Vec<IterationInfo>> {
    let describe = |node: &Node| IterationInfo {
        path: node.path.clone(),
        start: node.start.map(Time::utc_day),
        finish: node.finish.map(Time::utc_day),
    };
    Ok(trees(&call).await?.iterations.iter().map(describe).collect())
}

/// People ask for metadata when they have just changed it, or doubt it.
async fn uncached(call: &Call) -> Result<Session> {
    call.session().await.inspect(|session| session.client.forget_cached())
}

async fn current_types(session: &Session) -> Result<Arc<Vec<ItemType>>> {
    session.item_types(session.project()?).await
}

async fn trees(call: &Call) -> Result<Arc<Trees>> {
    let session = uncached(call).await?;
    let (client, project) = (&session.client, session.project()?);
    // The first of these offers the nearest projects.
    let (found, trees) = tokio::join!(client.project(project), client.trees(project));
    Ok(trees.or_else(|error| found.and(Err(error)))?)
}

/// A name that is refused may be newer than the cached metadata, so `attempt` gets a second go.
pub(super) async fn with_current_metadata<T, F>(
    session: &Session,
    attempt: impl Fn() -> F,
) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    match attempt().await {
        Err(error) if matches!(error.kind, ErrorKind::BadInput | ErrorKind::NotFound) => {
            session.client.forget_cached();
            attempt().await
        }
        outcome => outcome,
    }
}

/// A field by its reference name, its display name, or the end of its reference name.
pub(super) fn field_named<'a>(known: &'a [Field], given: &str) -> Result<&'a Field> {
    let only = |is_it: &dyn Fn(&Field) -> bool| {
        let mut found = known.iter().filter(|field| is_it(field));
        found.next().filter(|_| found.next().is_none())
    };
    let short = short_name(given);
    known
        .iter()
        .find(|field| field.reference_name.eq_ignore_ascii_case(given))
        .or_else(|| only(&|field| field.name.eq_ignore_ascii_case(given)))
        .or_else(|| only(&|field| is_spelt(&field.name, given)))
        .or_else(|| only(&|field| short == Some(&field.reference_name)))
        .or_else(|| {
            only(&|it| it.reference_name.rsplit('.').next().is_some_and(|it| is_spelt(it, given)))
        })
        .ok_or_else(|| {
            Error::bad_input(format!("there is no field `{given}`"))
                .suggest(given, known.iter().map(|field| &field.reference_name))
        })
}

pub(super) fn short_name(given: &str) -> Option<&'static str> {
    SHORT_NAMES.iter().find(|(short, _)| is_spelt(short, given)).map(|(_, field)| *field)
}

pub(super) fn type_named<'a>(types: &'a [ItemType], given: &str) -> Result<&'a ItemType> {
    let problem = match given {
        "" => "a new work item needs a type".into(),
        _ => format!("the project has no work item type `{given}`"),
    };
    one_of(types, |kind| &kind.name, given, problem)
}

/// The one of `all` whose name is `given`, or else the `problem` with the nearest names.
pub(super) fn one_of<'a, T>(
    all: &'a [T],
    name: fn(&T) -> &String,
    given: &str,
    problem: String,
) -> Result<&'a T> {
    all.iter()
        .find(|it| name(it).eq_ignore_ascii_case(given))
        .or_else(|| all.iter().find(|it| is_spelt(name(it), given)))
        .ok_or_else(|| Error::bad_input(problem).suggest(given, all.iter().map(name)))
}
