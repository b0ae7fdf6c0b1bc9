//! `yyyyMMdd-HHmmss-Title`. A name belongs to one session for as long as that exists.

use ado_protocol::{Error, Result, one_line, slug};
use rusqlite::{Connection, params};

use super::{Fallible, SessionId, rows, run};

pub(super) const UNTITLED: &str = "Session";
pub(super) const STAMP: &str = "%Y%m%d-%H%M%S";
const STAMP_LENGTH: usize = "yyyyMMdd-HHmmss".len();
const LONGEST_TITLE: usize = 100;

pub(super) fn check_title(given: &str) -> Result<String> {
    let title = one_line(given);
    if title.is_empty() || title.chars().count() > LONGEST_TITLE {
        return Err(Error::bad_input(format!("a title has 1 to {LONGEST_TITLE} characters"))
            .hint("give a few words"));
    }
    Ok(title)
}

/// Names the session for `title`, keeping the time that `stamped` begins with.
pub(super) fn name(db: &Connection, id: SessionId, stamped: &str, title: &str) -> Fallible<String> {
    let slug = Some(slug(title)).filter(|it| !it.is_empty()).unwrap_or(UNTITLED.into());
    let wanted = format!("{}-{slug}", stamped.get(..STAMP_LENGTH).unwrap_or(stamped));
    let (mut name, mut number) = (wanted.clone(), 1);
    while owner(db, &name)?.is_some_and(|owner| owner != id) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    run(db, "INSERT OR IGNORE INTO names VALUES (?, ?)", params![name, id])?;
    run(db, "UPDATE sessions SET name = ? WHERE id = ?", params![name, id])?;
    Ok(name)
}

pub(super) fn find(db: &Connection, name: &str) -> Fallible<SessionId> {
    if let Some(id) = owner(db, name.trim())? {
        return Ok(id);
    }
    let sql =
        "SELECT name FROM sessions WHERE instr(lower(name), lower(?)) ORDER BY id DESC LIMIT 5";
    let like: Vec<String> = rows(db, sql, [name.trim()], |row| Ok(row.get(0)?))?;
    let error = Error::not_found(format!("there is no session `{name:.100}`"));
    Err(error.hint("`ado chat session list` has the names").suggest(name, like).into())
}

fn owner(db: &Connection, name: &str) -> Fallible<Option<SessionId>> {
    Ok(rows(db, "SELECT session FROM names WHERE name = ?", [name], |row| Ok(row.get(0)?))?.pop())
}
