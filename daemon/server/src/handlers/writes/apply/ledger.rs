//! What earlier runs made or found.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::PathBuf;

use ado_protocol::work_items::WorkItem;
use ado_protocol::{Attempt, Error, Result};
use serde::{Deserialize, Serialize};

use super::identity::key_of;
use crate::files;
use crate::target::Target;

const FORMAT: u32 = 1;

/// The items that earlier runs of files with one name made or found. Holding it keeps a second
/// run out, which would not see the items that this one is about to create.
pub(super) struct Ledger {
    path: PathBuf,
    file: String,
    stored: Stored,
    _lock: File,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// By a file's name, and then by a row's key.
    files: BTreeMap<String, BTreeMap<String, u32>>,
}

impl Ledger {
    pub fn open(target: &Target, file: String) -> Result<Self> {
        let path = target.storage.join("applied.json");
        let attempt = format!("lock {}", path.display());
        std::fs::create_dir_all(&target.storage).or_cannot(&attempt)?;
        let lock = File::create(path.with_extension("lock")).or_cannot(&attempt)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::conflict("another file is being applied to this organization")
                    .hint("try again when that has finished"));
            }
            locked => locked.or_cannot(&attempt)?,
        }
        let stored = files::read_versioned(&path, FORMAT, |error| error)?.unwrap_or_default();
        Ok(Self { path, file, stored, _lock: lock })
    }

    pub fn get(&self, key: &str) -> Option<u32> {
        self.stored.files.get(&self.file)?.get(key).copied()
    }

    pub fn remember<'a>(mut self, items: impl Iterator<Item = &'a WorkItem>) -> Result<()> {
        self.stored.format = FORMAT;
        let known = self.stored.files.entry(self.file).or_default();
        known.extend(items.map(|item| (key_of(item), item.id)));
        files::write_json(&self.path, &self.stored)
    }
}
