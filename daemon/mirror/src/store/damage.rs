//! Noticing that the file is damaged, and throwing it away.

use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;

use ado_protocol::{Error, Result};
use rusqlite::ErrorCode;

use super::{Mirror, Sql, connect};

impl Mirror {
    /// False once the file is gone, replaced or found damaged. It must then be opened again.
    pub fn is_sound(&self) -> bool {
        !self.0.damaged.load(Ordering::Relaxed) && self.is_in_place()
    }

    /// Reads the whole file. Pages have no checksums, so a query can pass over a torn one.
    pub fn verify(&self) -> Result<()> {
        // The other connections may remember pages as they were.
        let verdict = connect(&self.0.path).and_then(|db| db.value("PRAGMA quick_check(1)", []));
        match verdict {
            Ok::<String, _>(verdict) if verdict == "ok" => Ok(()),
            Err(error) if !is_damage(&error) => Err(self.unusable(error)),
            _ => Err(self.condemn()),
        }
    }

    /// What a failed statement means to the user.
    pub(crate) fn failure(&self, error: rusqlite::Error) -> Error {
        use rusqlite::Error::{InvalidColumnType, QueryReturnedNoRows, UserFunctionError};
        match &error {
            UserFunctionError(cause) if let Some(own) = cause.downcast_ref::<Error>() => {
                own.clone()
            }
            _ if is_damage(&error) => self.condemn(),
            InvalidColumnType(..) | QueryReturnedNoRows => {
                self.verify().err().unwrap_or_else(|| self.unusable(error))
            }
            _ => self.unusable(error),
        }
    }

    /// A new connection would make an empty file in place of one that was discarded.
    pub(super) fn require_undamaged(&self) -> Result<()> {
        if self.0.damaged.load(Ordering::Relaxed) { Err(self.condemn()) } else { Ok(()) }
    }

    fn is_in_place(&self) -> bool {
        file_number(&self.0.path).is_some_and(|number| Some(number) == self.0.file_number)
    }

    fn condemn(&self) -> Error {
        let path = &self.0.path;
        if !self.0.damaged.swap(true, Ordering::Relaxed) && self.is_in_place() {
            // Where an open file cannot be removed, a wrong format has the next open do it.
            _ = self.0.writer.try_lock().map(|it| it.pragma_update(None, "user_version", -1));
            discard(path);
        }
        Error::other(format!("the mirror {} was damaged and has been discarded", path.display()))
            .hint("run `ado sync` to rebuild it")
    }

    fn unusable(&self, error: rusqlite::Error) -> Error {
        Error::cannot(format_args!("use the mirror {}", self.0.path.display()), error)
    }
}

pub(super) fn is_damage(error: &rusqlite::Error) -> bool {
    use rusqlite::Error::{FromSqlConversionFailure, Utf8Error};
    let code = error.sqlite_error_code();
    matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
        || matches!(error, FromSqlConversionFailure(..) | Utf8Error(..))
}

pub(super) fn discard(path: &Path) {
    for suffix in ["-wal", "-shm", ""] {
        let mut file = path.as_os_str().to_owned();
        file.push(suffix);
        _ = fs::remove_file(file);
    }
}

/// Tells a file from its successor, without opening it: closing it would end SQLite's locks.
#[cfg(unix)]
pub(super) fn file_number(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| std::os::unix::fs::MetadataExt::ino(&file))
}

/// Here a file that is open has no successor.
#[cfg(not(unix))]
pub(super) fn file_number(path: &Path) -> Option<u64> {
    path.exists().then_some(0)
}
