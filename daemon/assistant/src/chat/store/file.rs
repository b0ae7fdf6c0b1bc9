//! The sessions' file. It is the only copy, so once it is found damaged nothing is written to it.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use ado_protocol::Error;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode};

use super::Fallible;

/// Opens it, or makes it if there is none.
pub(super) fn open(path: &Path) -> Fallible<Connection> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    // SQLite does not wait for another process that is turning the log on.
    let turn = File::create(path.with_file_name("open.lock"))?;
    turn.lock()?;
    let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
    if !path.try_exists()? && size(&path.with_extension("db-wal")) == 0 {
        // Never empty under its own name, so that an empty one has lost something.
        let draft = path.with_extension("new");
        Connection::open(&draft)?.execute_batch("PRAGMA journal_mode = WAL")?;
        fs::rename(draft, path)?;
    }
    // SQLite would take it for a new one, and delete its log.
    if size(path) == 0 {
        return Err(damaged(path).into());
    }
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(60))?;
    match connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)) {
        Ok(verdict) if verdict == "ok" => {}
        Err(error) if !is_damage(&error) => return Err(error.into()),
        _ => return Err(give_up(&connection, path).into()),
    }
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON",
    )?;
    Ok(connection)
}

pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// Keeps even the closing of `connection` from writing.
pub(super) fn give_up(connection: &Connection, path: &Path) -> Error {
    _ = connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
    damaged(path)
}

fn damaged(path: &Path) -> Error {
    Error::other(format!("{} is damaged, and has been left as it is", path.display())).hint(
        "move its folder aside to begin again, and try sqlite3's `.recover` on it; \
         --temporary-chat needs no stored sessions",
    )
}
