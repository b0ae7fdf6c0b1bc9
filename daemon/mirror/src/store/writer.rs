//! Every change to the rows, each of which keeps the search index in step.

use std::collections::{BTreeSet, HashSet};
use std::ops::Deref;

use ado_protocol::work_items::Comment;
use ado_text::mentions;
use rusqlite::{Connection, Transaction};
use serde::Serialize;

use super::{Entry, Json, Part, Sql, SqlResult};
use crate::State;
use crate::index::{self, Document};

/// One transaction.
pub struct Writer<'a> {
    transaction: Transaction<'a>,
    /// The rowids to index on commit. FTS5 is many times faster when given them all at once,
    /// in order.
    touched: BTreeSet<i64>,
    people: HashSet<String>,
}

pub struct Revision {
    pub item: u32,
    pub rev: u32,
    pub state: String,
    pub changed: Option<i64>,
    pub author: String,
}

#[derive(Debug, Clone, Default)]
pub struct Page {
    pub project: String,
    /// The wiki's id.
    pub wiki: String,
    pub wiki_name: String,
    pub path: String,
    pub title: String,
    /// The page's ETag, without quotes.
    pub version: String,
    pub updated: String,
    pub content: String,
}

impl<'a> Writer<'a> {
    pub(super) fn new(transaction: Transaction<'a>) -> Self {
        Self { transaction, touched: BTreeSet::new(), people: HashSet::new() }
    }

    pub fn set_meta(&self, key: &str, value: &impl Serialize) -> SqlResult<()> {
        self.run("REPLACE INTO meta VALUES (?, ?)", (key, Json(value))).map(drop)
    }

    pub fn update_state<T>(&self, update: impl FnOnce(&mut State) -> T) -> SqlResult<T> {
        let mut state = State::load(self)?;
        let value = update(&mut state);
        self.set_meta(State::KEY, &state).map(|()| value)
    }

    /// Stores an item, unless a later revision is there already. Says whether it is new.
    pub fn put_item(&mut self, entry: &Entry) -> SqlResult<bool> {
        let sql = "SELECT rev FROM items WHERE id = ?";
        let stored: Option<u32> = self.first(sql, [entry.id], |row| row.get(0))?;
        match stored {
            Some(rev) if rev > entry.rev() => return Ok(false),
            Some(_) => _ = self.run("DELETE FROM links WHERE source = ?", [entry.id])?,
            None => {}
        }
        entry.insert(self)?;
        for (label, identity) in entry.people() {
            if !self.people.contains(label) {
                self.run("REPLACE INTO people VALUES (?, ?)", (label, Json(identity)))?;
                self.people.insert(label.clone());
            }
        }
        self.touch(Document::Item(entry.id));
        Ok(stored.is_none())
    }

    /// Says whether the item was there.
    pub fn remove_item(&mut self, id: u32) -> SqlResult<bool> {
        for part in [Part::Item, Part::Comments, Part::History] {
            self.unmark(part, id)?;
        }
        self.run("DELETE FROM pinned WHERE id = ?", [id])?;
        if self.run("DELETE FROM items WHERE id = ?", [id])? == 0 {
            return Ok(false);
        }
        for table in ["fields", "bodies", "texts", "lines"] {
            self.run(&format!("DELETE FROM {table} WHERE id = ?"), [id])?;
        }
        for table in ["discussions", "comments", "revisions"] {
            self.run(&format!("DELETE FROM {table} WHERE item = ?"), [id])?;
        }
        self.run("DELETE FROM links WHERE source = ?", [id])?;
        self.touch(Document::Item(id));
        Ok(true)
    }

    /// Replaces the comments of an item, if it is mirrored.
    pub fn put_comments(&mut self, item: u32, comments: &[Comment]) -> SqlResult<()> {
        if self.run("DELETE FROM discussions WHERE item = ?", [item])? > 0 {
            self.run("DELETE FROM comments WHERE item = ?", [item])?;
            self.touch(Document::Item(item));
        }
        if comments.is_empty() || !crate::read::holds(self, item)? {
            return Ok(());
        }
        self.run("INSERT INTO discussions VALUES (?, ?)", (item, Json(comments)))?;
        for (position, comment) in (0..).zip(comments) {
            let Comment { text, created_by, created_date, .. } = comment;
            let text = if comment.is_markdown() {
                self.with_names(&ado_text::from_stored_markdown(text))?
            } else {
                ado_text::to_plain(text)
            };
            let row =
                (item, position, &created_by.display_name, created_date.0.as_millisecond(), text);
            self.run("INSERT INTO comments VALUES (?, ?, ?, ?, ?)", row)?;
        }
        self.touch(Document::Item(item));
        Ok(())
    }

    /// Names those whom the mirror knows, which is anybody in any item's fields.
    fn with_names(&self, markdown: &str) -> SqlResult<String> {
        let ids: BTreeSet<_> = mentions::ids_in_markdown(markdown).collect();
        let people = ids.into_iter().filter_map(|id| crate::read::person(self, id).transpose());
        Ok(mentions::with_names(markdown, &people.collect::<SqlResult<Vec<_>>>()?))
    }

    pub fn put_revision(&self, revision: &Revision) -> SqlResult<()> {
        let Revision { item, rev, state, changed, author } = revision;
        let sql = "REPLACE INTO revisions VALUES (?, ?, ?, ?, ?)";
        self.run(sql, (item, rev, state, changed, author)).map(drop)
    }

    pub fn put_page(&mut self, page: &Page) -> SqlResult<()> {
        let Page { project, wiki, wiki_name, path, title, version, updated, content } = page;
        self.remove_page(wiki, path)?;
        let row = (project, wiki, wiki_name, path, title, version, updated, content);
        self.run("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        self.touch(Document::Page(self.last_insert_rowid() as u32));
        Ok(())
    }

    pub fn remove_page(&mut self, wiki: &str, path: &str) -> SqlResult<()> {
        let sql = "DELETE FROM pages WHERE wiki = ? AND path = ? RETURNING id";
        self.change_pages(sql, (wiki, path))
    }

    pub fn move_pages(&mut self, from: &str, to: &str) -> SqlResult<()> {
        self.change_pages("UPDATE pages SET project = ? WHERE project = ? RETURNING id", (to, from))
    }

    fn change_pages(&mut self, sql: &str, params: (&str, &str)) -> SqlResult<()> {
        let changed: Vec<u32> = self.column(sql, params)?;
        changed.into_iter().for_each(|id| self.touch(Document::Page(id)));
        Ok(())
    }

    /// Removes the pages of all of a project's wikis but the `kept`, and says how many they were.
    pub fn remove_wikis(&mut self, project: &str, kept: &[String]) -> SqlResult<usize> {
        let sql = "SELECT wiki, path FROM pages WHERE project = ?";
        let mut pages: Vec<(String, String)> = self.all(sql, [project], |row| row.try_into())?;
        pages.retain(|(wiki, _)| !kept.contains(wiki));
        pages.iter().try_for_each(|(wiki, path)| self.remove_page(wiki, path)).map(|()| pages.len())
    }

    fn touch(&mut self, document: Document) {
        self.touched.insert(document.rowid());
    }

    pub(super) fn commit(self) -> SqlResult<()> {
        let documents = || self.touched.iter().copied().map(Document::at);
        documents().try_for_each(|document| index::update(&self, document))?;
        crate::wiql::note_changes(&self, documents().filter_map(Document::item))?;
        self.transaction.commit()
    }
}

impl Deref for Writer<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.transaction
    }
}
