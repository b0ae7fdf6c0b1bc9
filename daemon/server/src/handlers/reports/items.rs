//! Loads what a template needs besides the chosen items' common fields.

use ado_azure::Client;
use ado_azure::process::Field;
use ado_mirror::History;
use ado_protocol::identity::Person;
use ado_protocol::work_items::{ItemRow, fields};
use ado_protocol::{Error, Result, counted};
use ado_report::{Item, Level, Move, Need, Template};
use futures::{StreamExt, TryStreamExt, stream, try_join};
use serde_json::Value;

use crate::call::Call;
use crate::handlers::selection::{Selected, Source};

/// Each costs a request.
const MOST_LIVE_HISTORIES: usize = 2000;

pub(super) async fn load(
    call: &Call,
    selected: Vec<Selected<'_>>,
    template: &Template,
) -> Result<Vec<Item>> {
    let ids_of = |rows: &[ItemRow]| Vec::from_iter(rows.iter().map(|row| row.id));
    let mut items = Vec::new();
    for (origin, Selected { items: mut rows, source, .. }) in selected.into_iter().enumerate() {
        let chosen = rows.len();
        if template.needs(Need::Descendants) {
            let beneath = source.descendants(&ids_of(&rows)).await?;
            rows.extend(source.items(&beneath).await?);
            if let missing @ 1.. = chosen + beneath.len() - rows.len() {
                call.notice(format!("the figures lack {}", source.lack_of(missing)));
            }
        }
        let ids = ids_of(&rows);
        let histories = async {
            match template.needs(Need::History) {
                true => histories(call, &source, &ids).await,
                false => Ok(Vec::new()),
            }
        };
        let (histories, values, process) =
            try_join!(histories, values(call, &source, &ids, template), source.process(&rows))?;
        if let partial @ 1.. = histories.iter().filter(|it| !it.is_whole).count() {
            call.notice(format!(
                "the state history of {} is not whole, so figures over time may be off",
                counted(partial, "item")
            ));
        }
        let (mut histories, mut values) = (histories.into_iter(), values.into_iter());
        items.extend(rows.into_iter().enumerate().map(|(place, row)| {
            let (is_chosen, fields) = (place < chosen, values.next().unwrap_or_default());
            let level = Level::of(&row.kind, |kind| process.has_type(&row.project, kind));
            let mut item = Item { row, level, origin, is_chosen, fields, ..Item::default() };
            if let Some(History { changes, .. }) = histories.next() {
                let moves = changes.into_iter().map(|(state, at, by)| {
                    let category = process.category(&item.row.project, &item.row.kind, &state);
                    Move { state, category, at, by }
                });
                item.set_history(moves.collect());
            }
            item
        }));
    }
    Ok(items)
}

async fn histories(call: &Call, source: &Source<'_>, ids: &[u32]) -> Result<Vec<History>> {
    let (client, ids) = match (source, ids.to_vec()) {
        (Source::Mirror(it), ids) => {
            return it.mirror().blocking(move |it| it.histories(&ids)).await;
        }
        (Source::Service(session), ids) => (&session.client, ids),
    };
    let total = ids.len();
    if total > MOST_LIVE_HISTORIES {
        let message = format!("the history of {total} items is too much to ask the service for");
        return Err(Error::bad_input(message).hint(format!(
            "run `ado sync` to report from the mirror, or choose at most {MOST_LIVE_HISTORIES}"
        )));
    }
    let read = |(done, id)| async move {
        call.progress("Reading histories", done as u64, Some(total as u64));
        let updates = client.updates(id).await?;
        let changes = updates.iter().filter_map(|update| {
            let state = update.fields.as_ref()?.get(fields::STATE)?.new_value.as_str()?;
            Some((state.into(), update.at()?.0, update.by().display_name))
        });
        Ok::<_, Error>(History { changes: changes.collect(), is_whole: true })
    };
    let reads = Vec::from_iter(ids.into_iter().enumerate().map(read));
    stream::iter(reads).buffered(Client::PARALLELISM).try_collect().await
}

/// For each item, the template's `fields`: a person by name, and long text as plain text.
async fn values(
    call: &Call,
    source: &Source<'_>,
    ids: &[u32],
    template: &Template,
) -> Result<Vec<Vec<Value>>> {
    if template.front.fields.is_empty() {
        return Ok(Vec::new());
    }
    let known: Vec<Field> = match source {
        Source::Mirror(it) => it.mirror().definitions()?.fields.into_values().collect(),
        Source::Service(session) => session.client.fields().await?.to_vec(),
    };
    let find = |name: &String| {
        let found = known.iter().find(|field| field.is_named(name)).cloned();
        // Each process has only some of Microsoft's fields.
        if found.is_none() && !name.starts_with("Microsoft.VSTS.") {
            call.notice(format!("there is no field `{name}`, so it is empty throughout"));
        }
        found
    };
    let wanted = Vec::from_iter(template.front.fields.values().map(find));
    let names = Vec::from_iter(wanted.iter().flatten().map(|it| it.reference_name.clone()));
    let raw = source.values(ids, names).await?;
    let of_item = |raw: Vec<Value>| {
        let mut raw = raw.into_iter();
        let value = |field: &Option<Field>| Some(plain(field.as_ref()?, raw.next()?));
        wanted.iter().map(value).map(Option::unwrap_or_default).collect()
    };
    Ok(raw.into_iter().map(of_item).collect())
}

fn plain(field: &Field, value: Value) -> Value {
    match value {
        Value::String(html) if field.kind == "html" && ado_text::is_html(&html) => {
            ado_text::to_plain(&html).into()
        }
        Value::String(text) if field.kind == "html" => ado_text::from_stored_markdown(&text).into(),
        // The mirror keeps a person as a list of one.
        Value::Array(_) | Value::Object(_) => {
            Person::from_field(value.get(0).unwrap_or(&value)).map(|it| it.display_name).into()
        }
        value => value,
    }
}
