//! The one error type that crosses the wire: a kind, a cause and the next step.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::secrets::hide_quoted;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub kind: ErrorKind,
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The thing asked for does not exist, or the caller may not see it.
    NotFound,
    BadInput,
    SignIn,
    /// The service is unreachable or failing.
    Unavailable,
    /// A write was sent and no reply came: it may or may not have been applied.
    OutcomeUnknown,
    /// Someone else changed it first, or holds its lock.
    Conflict,
    /// The safety level forbids it, or a person said no.
    Refused,
    /// It needs a person's yes; the message describes the change.
    Unconfirmed,
    Cancelled,
    #[serde(other)]
    Other,
}

impl ErrorKind {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::NotFound => 1,
            Self::BadInput | Self::Other => 2,
            Self::SignIn => 4,
            Self::Unavailable | Self::OutcomeUnknown => 5,
            Self::Conflict => 6,
            Self::Refused | Self::Unconfirmed => 7,
            Self::Cancelled => 130,
        }
    }
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = match kind {
            // A yes is to the exact change.
            ErrorKind::Unconfirmed => message.into(),
            _ => hide_quoted(message.into()),
        };
        Self { kind, message, hint: None }
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub fn sign_in(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::SignIn, message)
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unavailable, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Conflict, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn other(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Other, message)
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hide_quoted(hint.into())), ..self }
    }

    /// Says which of several things this error is about.
    #[must_use]
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{}: {}", hide_quoted(subject.to_string()), self.message), ..self }
    }

    /// Hints at the `valid` values that are nearest to the one `given`.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, given: &str, valid: impl IntoIterator<Item = S>) -> Self {
        const SHOWN: usize = 5;
        // Comparing takes the product of the two lengths, and no name is longer.
        let given = format!("{given:.256}").to_lowercase();
        let likeness = |value: &S| {
            let value = value.as_ref().to_lowercase();
            // The last part of `System.Title` or `Dock\Cranes` is what people type.
            let last = value.rsplit(['.', '\\', '/']).next().unwrap_or_default();
            strsim::jaro_winkler(&given, &value).max(strsim::jaro_winkler(&given, last))
        };
        let mut ranked: Vec<_> = valid.into_iter().map(|value| (likeness(&value), value)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let nearest: Vec<_> = ranked.iter().take(SHOWN).map(|(_, value)| value.as_ref()).collect();
        match ranked.len() {
            0 => self,
            1..=SHOWN => self.hint(format!("use one of: {}", nearest.join(", "))),
            _ => self.hint(format!("the nearest are: {}", nearest.join(", "))),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for Error {}

/// Turns a library's error into ours, saying what was being attempted.
pub trait Attempt<T> {
    /// `attempt` completes the sentence "cannot …".
    fn or_cannot(self, attempt: impl fmt::Display) -> Result<T>;
}

impl<T, E: fmt::Display> Attempt<T> for Result<T, E> {
    fn or_cannot(self, attempt: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::cannot(attempt, cause))
    }
}
