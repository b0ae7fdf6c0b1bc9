//! Helpers that lay things out as suits the format that they are shown in.

use ado_protocol::reports::ReportFormat;
use minijinja::value::{Kwargs, ValueKind};
use minijinja::{State, Value};

use super::escape::markdown;
use super::item::ItemValue;
use super::lists::{attribute, members};
use super::words::{date, number, text, with_commas};
use super::world::World;
use super::{Helped, misuse};
use crate::convert;
use crate::markup::entities;

/// The attributes that a table shows as dates.
const DATES: [&str; 9] =
    ["created", "changed", "closed", "started", "moved", "at", "day", "start", "end"];

pub(super) fn link(item: Value) -> Helped {
    let item = ItemValue::of(&item)?;
    let (label, shown) = (item.connection().unwrap_or_default(), item.world.shown());
    let label = format!("{label}#{}", item.item().row.id);
    Ok(match shown {
        ReportFormat::Html => {
            let (url, label) = (item.url().replace('"', "%22"), entities(&label));
            Value::from_safe_string(format!("<a href=\"{url}\">{label}</a>"))
        }
        ReportFormat::Markdown => {
            let url = item.url().replace('(', "%28").replace(')', "%29");
            Value::from_safe_string(format!("[{}]({url})", markdown(&label, shown)))
        }
        _ if item.world.is_for_programs() && item.connection().is_none() => {
            item.item().row.id.into()
        }
        _ => label.into(),
    })
}

pub(super) fn badge(item: Value) -> Helped {
    let value = ItemValue::of(&item)?;
    let (state, stage) = (&value.item().row.state, value.item().stage().name());
    let html = || format!("<span class=\"badge {stage}\">{}</span>", entities(state));
    let is_html = value.world.shown() == ReportFormat::Html;
    Ok(if is_html { Value::from_safe_string(html()) } else { state.into() })
}

pub(super) fn meter(state: &State, percent: Option<f64>) -> Value {
    let (world, Some(percent)) = (World::of(state), percent) else { return ().into() };
    let words = format!("{}%", with_commas(percent, 0));
    match world.shown() {
        ReportFormat::Html => Value::from_safe_string(format!(
            "<span class=\"meter\"><i style=\"width:{:.0}%\"></i></span>{words}",
            percent.clamp(0., 100.)
        )),
        _ if world.is_for_programs() => super::figure(percent),
        _ => words.into(),
    }
}

/// The headings and attributes of `{"Heading": "attribute", …}`.
pub(super) fn pairs(map: &Value) -> Helped<Vec<(String, Value)>> {
    if map.kind() != ValueKind::Map || !map.is_true() {
        return Err(misuse("expected a map such as {\"Title\": \"title\"}"));
    }
    map.try_iter()?.map(|key| Ok((text(&key).into(), map.get_item(&key)?))).collect()
}

pub(super) fn tiles(state: &State, figures: Value) -> Helped {
    let (world, figures) = (World::of(state), pairs(&figures)?);
    if let Some((label, _)) = figures.iter().find(|(_, value)| value.is_undefined()) {
        return Err(misuse(format!("the value of `{label}` is undefined")));
    }
    if world.shown() != ReportFormat::Html {
        let (labels, values): (Vec<_>, Vec<_>) = figures.into_iter().unzip();
        return block(&world, &markdown_table(state, &labels, &[values]));
    }
    let tile = |(label, value): &(String, Value)| {
        let value = if value.is_none() { "–".into() } else { cell(state, &world, value) };
        format!("<div><b>{value}</b> {}</div>", entities(label))
    };
    block(
        &world,
        &format!("<div class=\"tiles\">{}</div>\n", String::from_iter(figures.iter().map(tile))),
    )
}

pub(super) fn table(state: &State, list: Value, columns: Value, options: Kwargs) -> Helped {
    let (top, empty) = (options.get("top")?, options.get::<Option<&str>>("empty")?);
    options.assert_all_used()?;
    let (world, rows) = (World::of(state), members(state, &list, 1)?);
    if rows.is_empty() && !world.is_for_programs() {
        let words = markdown(empty.unwrap_or("None."), world.shown());
        return block(&world, &format!("*{words}*\n"));
    }
    let (rows, more) = first_rows(&world, &rows, top);
    block(&world, &(rows_as_table(state, rows, &pairs(&columns)?)? + &more))
}

/// The first `top`, and Markdown that says how many follow. Programs get them all.
pub(super) fn first_rows<'a>(
    world: &World,
    rows: &'a [Value],
    top: Option<usize>,
) -> (&'a [Value], String) {
    match top.filter(|top| *top < rows.len() && !world.is_for_programs()) {
        Some(top) => {
            let more = with_commas((rows.len() - top) as f64, 0);
            (&rows[..top], format!("\n*And {more} more.*\n"))
        }
        None => (rows, String::new()),
    }
}

pub(super) fn rows_as_table(
    state: &State,
    rows: &[Value],
    columns: &[(String, Value)],
) -> Helped<String> {
    state.consume_fuel((rows.len() * columns.len()) as u64)?;
    let (headings, paths): (Vec<_>, Vec<_>) =
        columns.iter().map(|(heading, path)| (heading.clone(), text(path))).unzip();
    let values = |row| paths.iter().map(|path| shown_value(state, row, path)).collect();
    let rows: Vec<Vec<_>> = rows.iter().map(values).collect::<Helped<_>>()?;
    Ok(markdown_table(state, &headings, &rows))
}

fn shown_value(state: &State, row: &Value, path: &str) -> Helped {
    let (owner, name) = match path.rsplit_once('.') {
        Some((owner, name)) => (attribute(state, row, owner)?, name),
        None => (row.clone(), path),
    };
    let (value, is_item) =
        (attribute(state, &owner, name)?, owner.downcast_object_ref::<ItemValue>().is_some());
    match name {
        "id" if is_item => link(owner),
        "state" if is_item => badge(owner),
        "parent" if is_item => Ok(text(&value).into()),
        "percent" => Ok(meter(state, value.try_into().ok())),
        _ if DATES.contains(&name) => date(state, value.clone(), None).or(Ok(value)),
        _ => Ok(value),
    }
}

/// Columns of numbers are aligned to the right, which is how JSON tells them from text.
fn markdown_table(state: &State, headings: &[String], rows: &[Vec<Value>]) -> String {
    let world = World::of(state);
    let rule = |column: usize| {
        let mut values = rows.iter().map(|row| &row[column]).filter(|it| !it.is_none()).peekable();
        let is_numeric = values.peek().is_some() && values.all(Value::is_number);
        String::from(if is_numeric { "--:" } else { "---" })
    };
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut table = line(headings.iter().map(|it| markdown(it, world.shown())).collect());
    table += &line((0..headings.len()).map(rule).collect());
    table.extend(
        rows.iter().map(|row| line(row.iter().map(|it| cell(state, &world, it)).collect())),
    );
    table
}

fn cell(state: &State, world: &World, value: &Value) -> String {
    match value {
        _ if value.is_safe() => text(value).into(),
        _ if value.is_number() => number(state, value.clone().try_into().ok(), Some(2)),
        _ => markdown(&text(value), world.shown()),
    }
}

/// A piece of Markdown in the template's own format, set apart from what is around it.
pub(super) fn block(world: &World, markdown: &str) -> Helped {
    let text = match world.language {
        ReportFormat::Markdown => format!("\n{markdown}"),
        format => convert::fragment(markdown, format).map_err(|error| misuse(error.message))?,
    };
    Ok(Value::from_safe_string(text))
}
