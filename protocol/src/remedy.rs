//! The next step after a failure of the disk, whichever library met it.

use std::fmt::Display;

use crate::Error;

/// By the words of the system or of SQLite, since libraries wrap the error's code away.
const REMEDIES: [(&[&str], &str); 3] = [
    (
        &["No space left", "not enough space", "disk is full", "quota exceeded"],
        "free some space on that disk, and try again",
    ),
    (&["disk I/O error"], "free some space if that disk is full, or else have it checked"),
    (
        &["Read-only file system", "readonly database"],
        "make it writable, or choose another place; ADO_HOME moves ado's own files",
    ),
];

impl Error {
    /// A library's error as ours. `attempt` completes the sentence "cannot …".
    pub fn cannot(attempt: impl Display, cause: impl Display) -> Self {
        let cause = cause.to_string();
        let remedy = REMEDIES.iter().find(|(signs, _)| signs.iter().any(|it| cause.contains(it)));
        let hint = remedy.map(|(_, remedy)| (*remedy).into());
        Self { hint, ..Self::other(format!("cannot {attempt}: {cause}")) }
    }
}
