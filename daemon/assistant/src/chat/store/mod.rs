//! Sessions in SQLite. Any number of processes can share the file.

mod entries;
mod file;
mod locks;
mod naming;
mod sessions;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use ado_protocol::{Attempt, Error, Result};
pub(super) use entries::{Doubt, Memory};
pub(super) use locks::{Taking, not_open};
use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior};
pub use sessions::Session;
pub(super) use sessions::SessionId;

/// The format's number is how many of these it has had. One that has shipped is never changed.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE sessions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        title TEXT,
        created INTEGER NOT NULL,
        updated INTEGER NOT NULL,
        -- The greatest is the session that was active last.
        activation INTEGER NOT NULL DEFAULT 0,
        messages INTEGER NOT NULL DEFAULT 0,
        provider TEXT NOT NULL DEFAULT '',
        model TEXT NOT NULL DEFAULT '',
        workspace TEXT,
        memory TEXT NOT NULL DEFAULT '{}'
    );
    CREATE INDEX sessions_by_activation ON sessions (activation);
    CREATE TABLE names (
        name TEXT PRIMARY KEY COLLATE NOCASE,
        session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE
    );
    CREATE INDEX names_by_session ON names (session);
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY,
        session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
        kind TEXT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE INDEX entries_by_session ON entries (session, id, kind);
    CREATE TABLE locks (
        session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
        chat TEXT NOT NULL UNIQUE,
        seat TEXT NOT NULL
    );
    CREATE TABLE checked_models (model TEXT PRIMARY KEY);
"];

/// SQLite's or serde's error, or one of ours that is to reach the user as it is.
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    /// A temporary store has none.
    path: Option<Arc<Path>>,
    damage: Arc<OnceLock<Error>>,
}

impl Store {
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join("sessions.db");
        file::open(&path).and_then(|it| Self::prepare(it, Some(path.into()))).map_err(ours)
    }

    pub(super) fn in_memory() -> Result<Self> {
        let connection = Connection::open_in_memory().or_cannot("start a temporary session")?;
        Self::prepare(connection, None).map_err(ours)
    }

    fn prepare(mut connection: Connection, path: Option<Arc<Path>>) -> Fallible<Self> {
        connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY")?;
        connection.set_prepared_statement_cache_capacity(64);
        migrate(&mut connection, MIGRATIONS)?;
        Ok(Self { connection: Arc::new(connection.into()), path, damage: Arc::default() })
    }

    pub(super) fn is_temporary(&self) -> bool {
        self.path.is_none()
    }

    /// False once its file is found damaged, or has been moved away.
    pub(super) fn is_sound(&self) -> bool {
        self.damage.get().is_none() && self.path.as_deref().is_none_or(Path::exists)
    }

    pub(super) fn has_checked(&self, model: &str) -> Result<bool> {
        self.read(|db| {
            Ok(db.prepare("SELECT 1 FROM checked_models WHERE model = ?")?.exists([model])?)
        })
    }

    pub(super) fn note_checked(&self, model: &str) -> Result<()> {
        self.write(|db| run(db, "INSERT OR IGNORE INTO checked_models VALUES (?)", [model]))
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> Fallible<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Deferred, work)
    }

    fn write<T>(&self, work: impl FnOnce(&Connection) -> Fallible<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Immediate, work)
    }

    fn transaction<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Fallible<T>,
    ) -> Result<T> {
        self.with(|connection| {
            let transaction = connection.transaction_with_behavior(behavior)?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }

    /// Other calls go on meanwhile, since this can wait for the disk or for another process.
    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Fallible<T>) -> Result<T> {
        tokio::task::block_in_place(|| {
            let mut connection = self.connection.lock();
            self.damage.get().cloned().map_or(Ok(()), Err)?;
            work(&mut connection).map_err(|cause| match &self.path {
                Some(path) if cause.downcast_ref().is_some_and(file::is_damage) => {
                    self.damage.get_or_init(|| file::give_up(&connection, path)).clone()
                }
                _ => ours(cause),
            })
        })
    }
}

/// All of the missing steps are made, or none is.
fn migrate(connection: &mut Connection, steps: &[&str]) -> Fallible<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let format: u32 = transaction.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    let missing = steps.get(format as usize..).ok_or_else(|| {
        Error::bad_input("the sessions were written by a newer ado").hint("upgrade ado")
    })?;
    for (step, format) in missing.iter().zip(format + 1..) {
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "user_version", format)?;
    }
    Ok(transaction.commit()?)
}

fn run(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Fallible<()> {
    db.prepare_cached(sql)?.execute(params)?;
    Ok(())
}

fn rows<T>(
    db: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row) -> Fallible<T>,
) -> Fallible<Vec<T>> {
    db.prepare_cached(sql)?.query_and_then(params, read)?.collect()
}

fn json<T: serde::de::DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Fallible<T> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str()?)?)
}

fn ours(cause: Box<dyn std::error::Error>) -> Error {
    cause.downcast().map_or_else(
        |cause| {
            let error = Error::cannot("use the sessions in $ADO_HOME/sessions", cause);
            let remedy = error.hint.as_deref().unwrap_or("check that folder and its disk");
            error.clone().hint(format!("{remedy}; --temporary-chat needs no stored sessions"))
        },
        |error| *error,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_migration_keeps_what_is_stored_and_one_that_fails_changes_nothing() {
        let first = "CREATE TABLE said (text); INSERT INTO said VALUES ('kept')";
        let second = "ALTER TABLE said RENAME text TO words";
        let mut db = Connection::open_in_memory().unwrap();
        migrate(&mut db, &[first]).unwrap();
        migrate(&mut db, &[first, second, "no such statement"]).unwrap_err();
        migrate(&mut db, &[first, second]).unwrap();
        let words: String = db.query_row("SELECT words FROM said", [], |it| it.get(0)).unwrap();
        assert_eq!(words, "kept");
        assert!(migrate(&mut db, &[first]).unwrap_err().to_string().contains("newer ado"));
    }
}
