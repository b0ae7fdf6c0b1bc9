//! The filter flags of the local commands. Each value is indexed as a word that no text has, so
//! that a filter skips through the index instead of looking up every match.

use ado_protocol::mirror::Narrowing;
use rusqlite::Connection;
use unicode_normalization::UnicodeNormalization;

use super::{Document, STEP, word_from};
use crate::at_hand::with_parents;
use crate::store::{Sql, SqlResult};

#[derive(Clone, Copy)]
pub enum Facet {
    Project,
    Type,
    State,
    Area,
    Assignee,
    Tag,
}

impl Facet {
    /// `#`, a digit for the facet, and the value in lower case, as two letters to a byte.
    pub(super) fn token(self, value: &str) -> String {
        // A letter and its accent can come apart, in what is typed or in what is stored.
        let value: String = value.trim().to_lowercase().nfc().collect();
        let halves = value.bytes().flat_map(|byte| [byte >> 4, byte & 15]);
        let start = [b'#', b'0' + self as u8];
        start.into_iter().chain(halves.map(|half| b'a' + half)).map(char::from).collect()
    }
}

/// One for the area and for each above it. The closing `\` tells `Gate` from the start of `Gates`.
pub(super) fn of_area(area: &str) -> impl Iterator<Item = String> {
    with_parents(area).map(|path| Facet::Area.token(&format!("{path}\\")))
}

/// What a document must have, as FTS5 expressions.
pub struct Facets(pub(super) Vec<String>);

impl Facets {
    pub fn new(db: &Connection, narrowing: &Narrowing, project: Option<&str>) -> SqlResult<Self> {
        let project = Vec::from_iter(project.map(String::from));
        Self::of(db, [(Facet::Project, &project[..])].into_iter().chain(Self::asked(narrowing)))
    }

    pub fn asked(narrowing: &Narrowing) -> [(Facet, &[String]); 5] {
        let Narrowing { types, states, area, assigned_to, tag } = narrowing;
        [
            (Facet::Type, types),
            (Facet::State, states),
            (Facet::Area, area.as_slice()),
            (Facet::Assignee, assigned_to.as_slice()),
            (Facet::Tag, tag.as_slice()),
        ]
    }

    /// Any one of the values of each facet will do.
    pub fn of<'a>(
        db: &Connection,
        asked: impl IntoIterator<Item = (Facet, &'a [String])>,
    ) -> SqlResult<Self> {
        let any = |(facet, values): (Facet, &[String])| {
            let tokens = match (facet, values) {
                (Facet::Area, [start]) => areas_starting(db, start)?,
                _ => values.iter().map(|value| facet.token(value)).collect(),
            };
            Ok(format!("(\"{}\")", tokens.join("\" OR \"")))
        };
        let given = asked.into_iter().filter(|(_, values)| !values.is_empty());
        given.map(any).collect::<SqlResult<_>>().map(Self)
    }

    fn expression(&self) -> String {
        self.0.join(" AND ")
    }

    /// Whether an item that the mirror holds has them.
    pub fn admit(&self, db: &Connection, id: u32) -> SqlResult<bool> {
        if self.0.is_empty() {
            return Ok(true);
        }
        let sql = "SELECT EXISTS (SELECT 1 FROM titles(?) WHERE rowid = ?)";
        db.value(sql, (self.expression(), Document::Item(id).rowid()))
    }

    pub fn admit_any(&self, db: &Connection) -> SqlResult<bool> {
        db.value("SELECT EXISTS (SELECT 1 FROM titles(?))", [self.expression()])
    }

    /// SQL from `FROM` on, for the rows of `table` that belong to an admitted item whose id,
    /// in the column `key`, is below `?1`. They come in order of id.
    pub fn rows_of(&self, table: &str, key: &str) -> String {
        if self.0.is_empty() {
            return format!("FROM {table} WHERE {key} < ?1 ORDER BY {key}");
        }
        format!(
            "FROM titles('{}') CROSS JOIN {table} ON {key} = titles.rowid / {STEP}
             WHERE titles.rowid > {STEP} * ?1 ORDER BY titles.rowid DESC",
            self.expression()
        )
    }
}

/// The highest areas whose paths begin with `start`, and one that may match nothing.
fn areas_starting(db: &Connection, start: &str) -> SqlResult<Vec<String>> {
    let prefix = Facet::Area.token(&start.replace('/', "\\"));
    let (mut areas, mut least) = (vec![prefix.clone()], prefix.clone());
    while let Some(area) = word_from(db, &least, &prefix)? {
        // `z` sorts after every area beneath it.
        least = format!("{area}z");
        areas.push(area);
    }
    Ok(areas)
}
