//! Changing a board's columns. The service takes only the whole list, so each change reads it first.

use std::collections::BTreeSet;

use ado_azure::boards::BoardSetup;
use ado_protocol::planning::{Column, ListColumns, ReplaceColumns, SetColumn};
use ado_protocol::{Error, Outcome, Result, same_name};
use serde_json::{Map, Value, json};

use super::team::TeamSession;
use super::unrevised::write_if_unchanged;
use super::{nothing_to_change, position};
use crate::call::Call;

const IN_PROGRESS: &str = "inProgress";
/// The properties that a column can gain.
const OPTIONAL: [&str; 2] = ["isSplit", "description"];

pub(super) async fn list(call: Call, ListColumns { board }: ListColumns) -> Result<Vec<Column>> {
    Ok(TeamSession::at(&call, board.as_deref()).await?.board(board.as_deref()).await?.columns)
}

pub(super) async fn set(call: Call, asked: SetColumn) -> Result<Outcome<Vec<Column>>> {
    let SetColumn { column: name, limit, rename, states, split, description, after, .. } = &asked;
    let edits = [rename, description, after].iter().any(|it| it.is_some())
        || limit.is_some()
        || split.is_some()
        || !states.is_empty();
    match (edits || asked.add, asked.remove) {
        (false, false) => {
            return Err(nothing_to_change("--limit, --rename, --state, --add or the like"));
        }
        (true, true) => return Err(Error::bad_input("--remove goes with no other change")),
        _ => {}
    }
    let team = TeamSession::at(&call, asked.board.as_deref()).await?;
    let board = team.board(asked.board.as_deref()).await?;
    let mut columns = board.columns.clone();
    let (mut column, mut place) = if asked.add {
        (blank(name), columns.len().saturating_sub(1))
    } else {
        let place = find(&columns, name)?;
        (columns.remove(place), place)
    };
    if let Some(after) = after {
        place = find(&columns, after)? + 1;
    }
    if asked.add
        && let Some(left) = columns[..place].last()
    {
        column.state_mappings = left.state_mappings.clone();
    }
    column.name = rename.as_ref().map_or(column.name, |name| name.trim().into());
    column.item_limit = limit.unwrap_or(column.item_limit);
    column.is_split = split.or(column.is_split);
    column.description = description.clone().or(column.description);
    for state in states {
        map_state(&board, &mut column, state)?;
    }
    if !asked.remove {
        columns.insert(place, column);
    }
    save(&call, &team, &board, columns).await
}

pub(super) async fn replace(call: Call, asked: ReplaceColumns) -> Result<Outcome<Vec<Column>>> {
    let unreadable = |cause| {
        Error::bad_input(format!("cannot read the columns: {cause}"))
            .hint("give a JSON array like that of `ado board columns --json`")
    };
    let given: Vec<Map<String, Value>> =
        serde_json::from_str(&asked.columns).map_err(unreadable)?;
    let team = TeamSession::at(&call, asked.board.as_deref()).await?;
    let board = team.board(asked.board.as_deref()).await?;
    let mut columns = Vec::<Column>::new();
    for mut properties in given {
        let id = properties.remove("id");
        let name = properties.get("name").and_then(Value::as_str).unwrap_or_default();
        let by_id = board.columns.iter().find(|it| id == Some(json!(it.id)));
        let existing = by_id.or_else(|| board.columns.iter().find(|it| same_name(&it.name, name)));
        let mut column = json!(existing.cloned().unwrap_or_else(|| {
            let left = columns.last().map(|it| it.state_mappings.clone());
            Column { state_mappings: left.unwrap_or_default(), ..blank(name) }
        }));
        for (property, value) in properties {
            // The service would drop a misspelt property without a word.
            if column.get(&property).is_none() && !OPTIONAL.contains(&&*property) {
                let known = column.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
                let error = Error::bad_input(format!("a column has no property `{property}`"));
                return Err(error.suggest(&property, BTreeSet::from_iter(known.chain(OPTIONAL))));
            }
            column[property] = value;
        }
        columns.push(serde_json::from_value(column).map_err(unreadable)?);
    }
    save(&call, &team, &board, columns).await
}

fn find(columns: &[Column], name: &str) -> Result<usize> {
    position("column", name, columns.iter().map(|column| &column.name))
}

fn blank(name: &str) -> Column {
    Column { name: name.trim().into(), column_type: IN_PROGRESS.into(), ..Column::default() }
}

/// Applies `STATE` to every type that may have it in this column, or `TYPE=STATE` to one.
fn map_state(board: &BoardSetup, column: &mut Column, given: &str) -> Result<()> {
    let (kind, state) =
        given.split_once('=').map_or((None, given), |(kind, state)| (Some(kind), state));
    let allowed = board.allowed_states(&column.column_type).into_iter().flatten();
    let mut types = Vec::from_iter(allowed);
    if let Some(kind) = kind {
        types = vec![types[position("work item type", kind, types.iter().map(|it| it.0))?]];
    }
    let having = Vec::from_iter(types.iter().filter_map(|&(kind, states)| {
        Some((kind.clone(), states.iter().find(|it| same_name(it, state))?.clone()))
    }));
    if having.is_empty() {
        let valid = BTreeSet::from_iter(types.iter().flat_map(|it| it.1));
        let message = format!("`{state}` is not a state that {} can have", column.name);
        return Err(Error::bad_input(message).suggest(state, valid));
    }
    column.state_mappings.extend(having);
    Ok(())
}

async fn save(
    call: &Call,
    team: &TeamSession,
    board: &BoardSetup,
    columns: Vec<Column>,
) -> Result<Outcome<Vec<Column>>> {
    check(&columns)?;
    if columns == board.columns && !call.context().dry_run {
        call.notice("the board is like that already");
        return Ok(Outcome::Done(columns));
    }
    let removed = board.columns.iter().filter(|old| columns.iter().all(|new| new.id != old.id));
    let removed = Vec::from_iter(removed.map(|old| format!("remove {}", old.name)));
    let change = team
        .change(format!("Change the board {} of {}", board.name, team.name()))
        .weighty_if(!removed.is_empty())
        .details(removed)
        .details(differences(&board.columns, &columns));
    call.write(&team.session, change, |permit| async move {
        let (client, scope) = (team.client(), team.scope());
        let read = async { Ok(client.board(scope, &board.id).await?.columns) };
        let write = client.set_columns(permit, scope, &board.id, &columns);
        write_if_unchanged("the board's columns", &board.columns, read, write).await
    })
    .await
}

/// The service's own rules, checked here so that a dry run keeps to them too.
fn check(columns: &[Column]) -> Result<()> {
    let is_between = |column: &Column| column.column_type == IN_PROGRESS;
    let has_ends = matches!(columns, [first, between @ .., last]
        if first.column_type == "incoming" && last.column_type == "outgoing" && between.iter().all(is_between));
    if !has_ends {
        return Err(Error::bad_input(
            "a board's first and last columns cannot be moved or removed",
        )
        .hint("they can be renamed, and other columns go between them"));
    }
    let mut names = BTreeSet::new();
    for column @ Column { name, .. } in columns {
        if name.trim().is_empty() {
            return Err(Error::bad_input("a column needs a name"));
        }
        if !names.insert(name.to_lowercase()) {
            return Err(Error::bad_input(format!("two columns would be called `{name}`")));
        }
        if !is_between(column) && (column.item_limit > 0 || column.is_split == Some(true)) {
            return Err(Error::bad_input(format!("{name} can have no limit and no split"))
                .hint("only the columns between the first and the last can"));
        }
    }
    Ok(())
}

/// A line for each column that is added, each property that changes, and a new order.
fn differences(old: &[Column], new: &[Column]) -> Vec<String> {
    let mut lines = Vec::new();
    for column in new {
        let Some(before) = old.iter().find(|it| it.id == column.id) else {
            lines.push(format!("add {}: {}", column.name, json!(column)));
            continue;
        };
        let (was, is) = (json!(before), json!(column));
        for (property, value) in is.as_object().into_iter().flatten() {
            if was[property] != *value {
                lines.push(format!("{}: {property} {} → {value}", before.name, was[property]));
            }
        }
    }
    let kept = old.iter().map(|it| &it.id).filter(|id| new.iter().any(|it| it.id == **id));
    if kept.ne(new.iter().map(|it| &it.id)) {
        lines.push(format!("order: {}", Vec::from_iter(new.iter().map(|it| &*it.name)).join(", ")));
    }
    lines
}
