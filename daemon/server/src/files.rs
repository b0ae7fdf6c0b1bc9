//! Reading the files that people write, and replacing our own.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ado_protocol::limits::LARGEST_SETTINGS;
use ado_protocol::{Attempt, Error, Result};
use ado_rpc::Home;
use ado_rpc::files::read_text_up_to;
pub(crate) use ado_rpc::files::{read_text, within};
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

pub(crate) fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(text) = read_text_up_to(path, LARGEST_SETTINGS)? else { return Ok(None) };
    toml::from_str(&text).map(Some).map_err(|error| {
        // The error's own rendering quotes the line, which can hold a token.
        let line =
            text.bytes().take(error.span().unwrap_or_default().start).filter(|byte| *byte == b'\n');
        unreadable(path, format_args!("line {}: {}", line.count() + 1, error.message()))
    })
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_json_up_to(path, usize::MAX)
}

/// Another program's settings, where [`read_json`] is for a file of our own.
pub(crate) fn read_json_settings<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_json_up_to(path, LARGEST_SETTINGS)
}

fn read_json_up_to<T: DeserializeOwned>(path: &Path, most: usize) -> Result<Option<T>> {
    let Some(text) = read_text_up_to(path, most)? else { return Ok(None) };
    serde_json::from_str(&text).map(Some).map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("cannot read {}: {cause}", path.display())).hint("correct that file")
}

pub(crate) fn check_format(path: &Path, found: Option<u32>, known: u32) -> Result<()> {
    if found > Some(known) {
        let message = format!("{} was written by a newer ado", path.display());
        return Err(Error::bad_input(message).hint("upgrade ado"));
    }
    Ok(())
}

/// A JSON file of our own, whose `format` must be no newer than `known`.
pub(crate) fn read_versioned<T: DeserializeOwned>(
    path: &Path,
    known: u32,
    damaged: impl Fn(Error) -> Error,
) -> Result<Option<T>> {
    let Some(value) = read_json::<serde_json::Value>(path).map_err(&damaged)? else {
        return Ok(None);
    };
    check_format(path, serde_json::from_value(value["format"].clone()).ok(), known)?;
    serde_json::from_value(value).map(Some).map_err(|error| damaged(unreadable(path, error)))
}

/// A file beside `path`, to be moved there once it is whole. Only the owner can read it.
pub(crate) fn draft(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(content).map(|()| file)
}

/// Replaces a file that has one writer. A reader sees the old content or the new, whole.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let replaced = draft(path, content).and_then(|draft| Ok(draft.persist(path)?));
    replaced.map(drop).or_cannot(format_args!("write {}", path.display()))
}

pub(crate) fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    replace(path, &serde_json::to_vec(value).or_cannot("encode JSON")?)
}

/// The right, among all processes, to read a file and then replace it. Never held over an await.
pub(crate) struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    pub fn on(path: PathBuf) -> Result<Self> {
        let held = Home::open_lock(&path.with_extension("lock"))?;
        held.lock().or_cannot(format_args!("lock {}", path.display()))?;
        Ok(Self { path, _held: held })
    }

    /// A reader sees the old text or the new, whole. Only the owner can read the new file.
    pub fn replace(self, text: &str) -> Result<()> {
        // A link into somebody's dotfiles stays a link.
        let path = self.path.canonicalize().unwrap_or(self.path);
        let replace = || {
            let file = draft(&path, text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&path).map(drop).map_err(|failed| failed.error)
        };
        replace().or_cannot(format_args!("write {}", path.display()))
    }
}
