//! `wi history` and `wi fields`.

use ado_azure::Client;
use ado_azure::process::Field;
use ado_azure::updates::Update;
use ado_protocol::Result;
use ado_protocol::identity::Person;
use ado_protocol::work_items::{
    GetFields, GetHistory, PastChange, RawFields, Relation, fields, label,
};
use serde_json::Value;

use super::meta::field_named;
use super::writes::{link_name, link_target};
use crate::call::Call;
use crate::router::{Route, route};

const MAIN_FIELDS: [&str; 8] = [
    fields::TYPE,
    fields::TITLE,
    fields::STATE,
    fields::ASSIGNED_TO,
    fields::TAGS,
    fields::STORY_POINTS,
    fields::DESCRIPTION,
    fields::ACCEPTANCE_CRITERIA,
];

pub(super) fn routes() -> Vec<Route> {
    vec![route(raw_fields), route(history)]
}

async fn raw_fields(call: Call, asked: GetFields) -> Result<RawFields> {
    let (session, id) = call.session_for_item(&asked.id).await?;
    let read = async { Ok(session.client.work_item(id).await?) };
    let (item, mut names) =
        tokio::try_join!(read, reference_names(&session.client, &asked.fields))?;
    if asked.all {
        names.extend(item.fields.keys().cloned());
    } else if names.is_empty() {
        // A Bug's body, and the points of a Scrum item, are in fields of their own.
        let own = [fields::REPRO_STEPS, fields::EFFORT];
        let own = own.into_iter().filter(|field| item.fields.contains_key(*field));
        names.extend(MAIN_FIELDS.into_iter().chain(own).map(Into::into));
    }
    let raw = |name: &String| match (item.fields.get(name), item.person(name)) {
        (Some(Value::Object(_)), Some(person)) => person.address_or_name().into(),
        (value, _) => value.cloned().unwrap_or_default(),
    };
    Ok(RawFields(names.iter().map(|name| (name.clone(), raw(name))).collect()))
}

async fn history(call: Call, asked: GetHistory) -> Result<Vec<PastChange>> {
    let (session, id) = call.session_for_item(&asked.id).await?;
    let client = &session.client;
    let (updates, wanted) =
        tokio::try_join!(updates(client, id), reference_names(client, &asked.fields))?;
    let is_wanted = |change: &PastChange| match wanted.is_empty() {
        true => !is_bookkeeping(&change.field),
        false => wanted.contains(&change.field),
    };
    let mut changes: Vec<_> = updates.into_iter().filter(is_wanted).collect();
    let earlier = asked.top.map_or(0, |top| changes.len().saturating_sub(top));
    if earlier > 0 {
        call.notice(format!("there are {earlier} earlier changes; raise --top to see them"));
    }
    Ok(changes.split_off(earlier))
}

/// What people have changed in an item, oldest first.
pub(super) async fn changes_of(client: &Client, id: u32) -> Result<Vec<PastChange>> {
    Ok(updates(client, id).await?.into_iter().filter(|it| !is_bookkeeping(&it.field)).collect())
}

async fn updates(client: &Client, id: u32) -> Result<Vec<PastChange>> {
    let (updates, known) = tokio::try_join!(client.updates(id), client.fields())?;
    Ok(updates.iter().flat_map(|update| changes(update, &known)).collect())
}

fn changes(update: &Update, known: &[Field]) -> Vec<PastChange> {
    let change = |field: &str, name, from, to| {
        let (rev, at, by) = (update.rev, update.at(), update.by());
        PastChange { rev, at, by, field: field.into(), name, from, to }
    };
    let mut changes = Vec::new();
    for (field, values) in update.fields.iter().flatten() {
        let known = known.iter().find(|it| it.reference_name == *field);
        let [from, to] = [&values.old_value, &values.new_value].map(|it| readable(it, known));
        changes.extend(match field.as_str() {
            // Each revision clears the one before's comment.
            fields::HISTORY if to.is_empty() => None,
            fields::HISTORY => Some(change(field, "Comment".into(), String::new(), to)),
            _ => Some(change(field, known.map_or(label(field), |it| it.name.clone()), from, to)),
        });
    }
    let link = |link: &Relation, added: bool| {
        let target = link_target(link);
        let (from, to) = if added { (String::new(), target) } else { (target, String::new()) };
        change(&link.rel, format!("Link: {}", link_name(link)), from, to)
    };
    if let Some(links) = &update.relations {
        changes.extend(links.removed.iter().flatten().map(|it| link(it, false)));
        changes.extend(links.added.iter().flatten().map(|it| link(it, true)));
    }
    changes
}

fn readable(value: &Value, field: Option<&Field>) -> String {
    let is_long = field.is_some_and(|it| matches!(it.kind.as_str(), "html" | "history"));
    match value {
        Value::Null => String::new(),
        // An update does not say which format its text was in.
        Value::String(text) if is_long && ado_text::is_html(text) => ado_text::to_markdown(text),
        Value::String(text) if is_long => ado_text::from_stored_markdown(text),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => Person::from_field(other).map_or_else(|| other.to_string(), |it| it.display_name),
    }
}

/// Whether the service keeps this field for itself, or works it out from others.
pub(super) fn is_bookkeeping(field: &str) -> bool {
    const KEPT: &str = "AreaId AuthorizedAs AuthorizedDate ChangedBy ChangedDate CreatedBy \
        CreatedDate Id IterationId NodeName Parent PersonId Rev RevisedDate Watermark";
    let is_kept = |name| KEPT.split(' ').any(|it| it == name);
    match field.strip_prefix("System.") {
        Some(name) => is_kept(name) || name.contains("Level") || name.ends_with("Count"),
        None => field.starts_with("WEF_") || field.ends_with(".StateChangeDate"),
    }
}

async fn reference_names(client: &Client, given: &[String]) -> Result<Vec<String>> {
    if given.is_empty() {
        return Ok(Vec::new());
    }
    let known = client.fields().await?;
    given.iter().map(|name| Ok(field_named(&known, name)?.reference_name.clone())).collect()
}
