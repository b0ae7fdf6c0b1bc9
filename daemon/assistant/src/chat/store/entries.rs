//! What was said in a session. Entries are only ever added.

use ado_protocol::chat::{SessionMatch, Transcript};
use ado_protocol::{Result, one_line};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Fallible, Session, Store, json, locks, rows, run, sessions};
use crate::chat::clip;
use crate::chat::entry::{self, Entry};
use crate::model::Message;

const SPOKEN: &str = "session = ?1 AND kind IN ('user', 'assistant')";
const EXCERPT: usize = 120;
const WORDS_BEFORE: usize = 4;

/// What no compaction may forget.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::chat) struct Memory {
    /// The workspace's own note of which tools the active skills allow.
    pub limits: Value,
    pub doubts: Vec<Doubt>,
}

/// A write that began, and whose outcome was not learnt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::chat) struct Doubt {
    pub call: String,
    pub change: String,
}

impl Store {
    pub(in crate::chat) fn append(&self, chat: &str, entry: &Entry) -> Result<()> {
        self.write(|db| {
            let (id, body) = (locks::held(db, chat)?, serde_json::to_string(entry)?);
            let sql = "INSERT INTO entries (session, kind, body) VALUES (?, ?, ?)";
            run(db, sql, params![id, entry.kind(), body])?;
            let sql = "UPDATE sessions SET updated = ?, messages = messages + ? WHERE id = ?";
            let now = jiff::Timestamp::now().as_millisecond();
            run(db, sql, params![now, entry.words().is_some(), id])?;
            sessions::activate(db, id)
        })
    }

    /// What the model is to see.
    pub(in crate::chat) fn context(&self, session: &Session) -> Result<Vec<Message>> {
        let sql = "SELECT body FROM entries WHERE session = ?1 AND id >= coalesce(
            (SELECT max(id) FROM entries WHERE session = ?1 AND kind = 'compaction'), 0) ORDER BY id";
        let entries: Vec<Entry> = self.read(|db| rows(db, sql, [session.id], |it| json(it, 0)))?;
        let mut context = Vec::new();
        entries.into_iter().for_each(|entry| entry.add_to(&mut context));
        Ok(context)
    }

    pub(in crate::chat) fn memory(&self, session: &Session) -> Result<Memory> {
        let sql = "SELECT memory FROM sessions WHERE id = ?";
        Ok(self.read(|db| rows(db, sql, [session.id], |it| json(it, 0)))?.pop().unwrap_or_default())
    }

    /// Returns once it, and all before it, would survive a power cut.
    pub(in crate::chat) fn remember(&self, chat: &str, memory: &Memory) -> Result<()> {
        self.with(|db| {
            let (id, memory) = (locks::held(db, chat)?, serde_json::to_string(memory)?);
            db.pragma_update(None, "synchronous", "FULL")?;
            let stored =
                run(db, "UPDATE sessions SET memory = ? WHERE id = ?", params![memory, id]);
            db.pragma_update(None, "synchronous", "NORMAL")?;
            stored
        })
    }

    /// All of a session, or its `last` messages with their tool calls.
    pub fn transcript(
        &self,
        session: &Session,
        last: Option<usize>,
        with_thoughts: bool,
    ) -> Result<Transcript> {
        let sql = format!(
            "SELECT body FROM entries WHERE session = ?1 AND id >= (SELECT min(id) FROM
            (SELECT id FROM entries WHERE {SPOKEN} ORDER BY id DESC LIMIT ?2)) ORDER BY id"
        );
        let limit = last.and_then(|it| i64::try_from(it).ok()).unwrap_or(-1);
        let entries: Vec<Entry> =
            self.read(|db| rows(db, &sql, [session.id, limit], |row| json(row, 0)))?;
        let shown = entries.iter().filter_map(Entry::words).count();
        Ok(Transcript {
            title: session.info.title.clone(),
            earlier: session.info.messages.saturating_sub(shown),
            events: entry::events(&entries, with_thoughts),
        })
    }

    /// The text of a session's first messages.
    pub(in crate::chat) fn opening(&self, session: &Session, most: i64) -> Result<Vec<String>> {
        self.read(|db| spoken(db, session, most))
    }

    /// A transaction for each session, so that no chat waits for all of it.
    pub fn search(&self, wanted: &[String], most: usize) -> Result<Vec<SessionMatch>> {
        let mut matches = Vec::new();
        let wanted: Vec<_> = wanted.iter().map(|word| word.to_lowercase()).collect();
        for session in self.sessions()? {
            let mut texts = self.read(|db| spoken(db, &session, -1))?;
            texts.push(session.info.title);
            let lower: Vec<_> = texts.iter().map(|text| text.to_lowercase()).collect();
            let place = |word: &String| lower.iter().position(|text| text.contains(word));
            let places: Option<Vec<_>> = wanted.iter().map(place).collect();
            if let Some(&[first, ..]) = places.as_deref() {
                let (name, updated) = (session.info.name, session.info.updated);
                matches.push(SessionMatch {
                    name,
                    updated,
                    excerpt: excerpt(&texts[first], &wanted[0]),
                });
            }
            if matches.len() == most {
                break;
            }
        }
        Ok(matches)
    }
}

fn spoken(db: &Connection, session: &Session, most: i64) -> Fallible<Vec<String>> {
    let sql = format!("SELECT body FROM entries WHERE {SPOKEN} ORDER BY id LIMIT ?2");
    let entries: Vec<Entry> = rows(db, &sql, [session.id, most], |row| json(row, 0))?;
    Ok(entries.iter().filter_map(Entry::words).map(Into::into).collect())
}

fn excerpt(text: &str, wanted: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    let at = words.iter().position(|word| word.to_lowercase().contains(wanted));
    let from = at.unwrap_or_default().saturating_sub(WORDS_BEFORE);
    let text = one_line(&clip(&words[from..].join(" "), EXCERPT));
    if from > 0 { format!("…{text}") } else { text }
}
