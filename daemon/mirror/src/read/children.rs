//! Walks down the hierarchy.

use std::collections::HashSet;

use ado_protocol::mirror::{Child, Children, ListChildren};
use ado_protocol::{Error, Result};
use rusqlite::{Connection, Row};

use super::record::transitions;
use crate::Mirror;
use crate::index::Facets;
use crate::store::{Sql, SqlResult, day};

const SELECT: &str =
    "SELECT id, type, state, title, assignee, area, iteration, tags, parent, closed FROM items";

impl Mirror {
    pub fn children(&self, id: u32, list: &ListChildren) -> Result<Children> {
        let found = self.read(|db| {
            let parent = db.first(&format!("{SELECT} WHERE id = ?"), [id], |it| child(it, 0))?;
            parent.map(|parent| descend(db, parent, list)).transpose()
        })?;
        found.ok_or_else(|| {
            Error::bad_input(format!("work item {id} is not in the local data"))
                .hint(format!("check the id, or run `ado sync` or `ado fetch {id}`"))
        })
    }
}

fn descend(db: &Connection, mut parent: Child, list: &ListChildren) -> SqlResult<Children> {
    let facets = Facets::new(db, &list.narrowing, None)?;
    let sql = format!("{SELECT} WHERE parent = ? ORDER BY type DESC, id DESC");
    let under = |id: u32, depth| db.all::<_, Vec<_>>(&sql, [id], |row| child(row, depth));
    // The service allows no cycle, but a folder that was merged by hand can have one.
    let mut seen = HashSet::from([parent.id]);
    let (mut items, mut waiting) = (Vec::new(), under(parent.id, 1)?);
    while let Some(mut item) = waiting.pop() {
        if !seen.insert(item.id) {
            continue;
        }
        if list.recursive {
            waiting.extend(under(item.id, item.depth + 1)?);
        }
        if facets.admit(db, item.id)? {
            item.closed_date = if list.include_closed_date { closed(db, &item)? } else { None };
            items.push(item);
        }
    }
    parent.closed_date.take_if(|_| !list.include_closed_date);
    Ok(Children { parent, items })
}

/// Some processes have no Closed Date field, and then the history knows.
fn closed(db: &Connection, item: &Child) -> SqlResult<Option<String>> {
    if item.closed_date.is_some() || item.state != "Closed" {
        return Ok(item.closed_date.clone());
    }
    Ok(transitions(db, item.id)?.pop().filter(|last| last.to == item.state).map(|last| last.date))
}

fn child(row: &Row, depth: usize) -> SqlResult<Child> {
    let (id, kind, state, title, assigned_to, area, iteration, tags, parent_id, closed) =
        row.try_into()?;
    let closed_date = Some(day(closed)).filter(|date| !date.is_empty());
    Ok(Child {
        id,
        kind,
        state,
        title,
        assigned_to,
        area,
        iteration,
        tags,
        parent_id,
        depth,
        closed_date,
    })
}
