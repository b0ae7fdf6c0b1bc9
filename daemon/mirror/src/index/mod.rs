//! The full-text index: what goes into it, and the best of what matches.
//!
//! It is two FTS5 tables. `search` has all of a document's words, and `titles` only those of its
//! title, so that finding none there does not mean reading every body's.

mod facets;
mod occurrences;
mod rank;

use rusqlite::{Connection, Row};

pub use facets::{Facet, Facets};
pub use occurrences::register;
pub use rank::{Ranking, Table, Term, rarities};

use crate::store::{Sql, SqlResult};
use crate::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Document {
    Item(u32),
    Page(u32),
}

/// From one id's rowid to the next. It is negative because FTS5 can skip ahead only towards higher
/// rowids, and the newest items are wanted first. It leaves gaps because FTS5 keeps replaced rows
/// in a hash table, where an unbroken run of them makes every search five times slower.
const STEP: i64 = -2;

impl Document {
    /// Pages count on from the highest id that an item can have.
    const PAGES: i64 = 1 << 32;

    pub fn rowid(self) -> i64 {
        match self {
            Self::Item(id) => STEP * i64::from(id),
            Self::Page(id) => STEP * (Self::PAGES + i64::from(id)),
        }
    }

    pub fn at(rowid: i64) -> Self {
        let number = rowid / STEP;
        if number < Self::PAGES { Self::Item(number as u32) } else { Self::Page(number as u32) }
    }

    pub fn item(self) -> Option<u32> {
        if let Self::Item(id) = self { Some(id) } else { None }
    }
}

/// Makes the index agree with what is stored of `document`, which may be nothing.
pub fn update(db: &Connection, document: Document) -> SqlResult<()> {
    const ITEM: &str = "
        SELECT items.title, tags,
            concat_ws(' ', description, acceptance_criteria, dev_notes, notes, other),
            (SELECT coalesce(group_concat(text, ' '), '') FROM comments WHERE item = ?1),
            project, type, state, area, assignee, assignee_name
        FROM items JOIN texts USING (id) WHERE id = ?1";
    const PAGE: &str =
        "SELECT title, '', path || ' ' || content, '', project FROM pages WHERE id = ?";
    const INTO_TITLES: &str = "REPLACE INTO titles (rowid, facets, title) VALUES (?,?,?)";
    const INTO_SEARCH: &str =
        "REPLACE INTO search (rowid, facets, title, tags, body, comments) VALUES (?,?,?,?,?,?)";

    let (sql, id) = match document {
        Document::Item(id) => (ITEM, id),
        Document::Page(id) => (PAGE, id),
    };
    let rowid = document.rowid();
    let insert = |row: &Row| {
        let text = |column: usize| SqlResult::Ok(row.get_ref(column)?.as_str()?);
        let mut facets = vec![Facet::Project.token(text(4)?)];
        if document.item().is_some() {
            use Facet::{Assignee, State, Type};
            for (facet, column) in [(Type, 5), (State, 6), (Assignee, 8), (Assignee, 9)] {
                facets.push(facet.token(text(column)?));
            }
            facets.extend(text(1)?.split(',').map(|tag| Facet::Tag.token(tag)));
            facets.extend(facets::of_area(text(7)?));
        }
        let (facets, words) = (facets.join(" "), |column| text(column).map(words::of));
        let title = words(0)?;
        db.run(INTO_TITLES, (rowid, &facets, &title))?;
        db.run(INTO_SEARCH, (rowid, &facets, &title, words(1)?, words(2)?, words(3)?))
    };
    if db.first(sql, [id], insert)?.is_none() {
        db.run("DELETE FROM titles WHERE rowid = ?", [rowid])?;
        db.run("DELETE FROM search WHERE rowid = ?", [rowid])?;
    }
    Ok(())
}

/// Merges each table into one piece, which takes time in proportion to all that it holds.
pub fn compact(db: &Connection) -> SqlResult<()> {
    db.execute_batch(
        "INSERT INTO titles (titles) VALUES ('optimize');
         INSERT INTO search (search) VALUES ('optimize')",
    )
}

/// The first indexed word from `least` on, if it begins with `prefix`.
fn word_from(db: &Connection, least: &str, prefix: &str) -> SqlResult<Option<String>> {
    let sql = "SELECT term FROM vocabulary WHERE term >= ? LIMIT 1";
    let word: Option<String> = db.first(sql, [least], |row| row.get(0))?;
    Ok(word.filter(|word| word.starts_with(prefix)))
}

/// The indexed words that begin with `prefix`, unless there are more than `most`.
pub fn completions(db: &Connection, prefix: &str, most: usize) -> SqlResult<Option<Vec<String>>> {
    let (mut words, mut least) = (Vec::new(), prefix.to_owned());
    while let Some(word) = word_from(db, &least, prefix)? {
        if words.len() == most {
            return Ok(None);
        }
        // `!` sorts before every character of a word.
        least = format!("{word}!");
        words.push(word);
    }
    Ok(Some(words))
}
