//! Ranked search: an id, then matches in the title, then matches anywhere, then prefixes.

use ado_azure::Listing;
use ado_protocol::mirror::{Hit, HitId, ITEMS_FILE, PAGES_FILE, Search, Source};
use ado_protocol::{Result, item_number};
use indexmap::IndexSet;
use rusqlite::Connection;

use super::query::Query;
use super::{PAGE_ADDRESS, checked_limit, holds};
use crate::Mirror;
use crate::index::{Document, Facets, Ranking, Table, Term};
use crate::store::{Sql, SqlResult};

/// Only the newest matches of a tier are scored. A query with more has no telling word, and
/// scoring them all would take time in proportion to the mirror.
const MOST_SCORED: usize = 500;
const SNIPPET_LENGTH: u32 = 500;

impl Mirror {
    pub fn search(&self, search: &Search, project: Option<&str>) -> Result<Listing<Hit>> {
        let query = Query::parse(&search.query)?;
        let limit = checked_limit(search.limit())?;
        self.read(|db| {
            let facets = Facets::new(db, &search.narrowing, project)?;
            let mut found = IndexSet::new();
            if let Some(id) = item_number(&search.query)
                && holds(db, id)?
                && facets.admit(db, id)?
            {
                found.insert(Document::Item(id));
            }
            let whole = query.whole_words();
            let best = |table, terms: &[Term]| {
                let (facets, most) = (&facets, MOST_SCORED.max(limit + 1));
                let best = Ranking { table, terms, any: false, facets, most }.best(db)?;
                SqlResult::Ok(best.into_iter().take(limit + 1))
            };
            found.extend(best(Table::Titles, &whole)?);
            if found.len() <= limit {
                found.extend(best(Table::Search, &whole)?);
            }
            if found.len() <= limit
                && let prefixes = query.prefixes(db)?
                && prefixes != whole
            {
                found.extend(best(Table::Search, &prefixes)?);
            }
            let hits = found.iter().take(limit).filter_map(|it| hit(db, *it).transpose());
            Ok(Listing { items: hits.collect::<SqlResult<_>>()?, more: found.len() > limit })
        })
    }
}

fn hit(db: &Connection, document: Document) -> SqlResult<Option<Hit>> {
    const ITEM: &str = "
        SELECT id, items.title, type, state, project, substr(description, 1, ?2)
        FROM items JOIN texts USING (id) WHERE id = ?1";
    let (sql, key) = match document {
        Document::Item(id) => (ITEM.into(), id),
        Document::Page(id) => {
            let columns = "title, 'Wiki', '', project, substr(content, 1, ?2)";
            (format!("SELECT {PAGE_ADDRESS}, {columns} FROM pages WHERE id = ?1"), id)
        }
    };
    db.first(&sql, (key, SNIPPET_LENGTH), |row| {
        let (file_path, id, source) = match document {
            Document::Item(id) => {
                (format!("{ITEMS_FILE}#id={id}"), HitId::Item(id), Source::WorkItem)
            }
            Document::Page(_) => {
                let path: String = row.get(0)?;
                let file_path = format!("{PAGES_FILE}#path={}", path.trim_start_matches('/'));
                (file_path, HitId::Page(path), Source::Wiki)
            }
        };
        Ok(Hit {
            id,
            title: row.get(1)?,
            kind: row.get(2)?,
            state: row.get(3)?,
            project: row.get(4)?,
            file_path,
            source,
            description_snippet: row.get(5)?,
            connection: None,
        })
    })
}
