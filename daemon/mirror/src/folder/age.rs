//! How old a folder's data is. Its files' times cannot say, since git sets them at checkout.

use std::fs;
use std::path::PathBuf;

use ado_protocol::mirror::{ITEMS_FILE, PAGES_FILE};
use ado_protocol::{Attempt, Result};
use jiff::Timestamp;

use super::Folder;
use super::index::Stamp;
use crate::Mirror;
use crate::store::{Sql, day};

impl Folder {
    /// When all of it was last compared with the service, unless others have written it since.
    pub fn checked(&self) -> Option<Timestamp> {
        let (stamps, checked): ([Stamp; 2], _) =
            serde_json::from_slice(&fs::read(self.record()).ok()?).ok()?;
        (stamps == self.stamps()).then_some(checked)?
    }

    pub(super) fn set_checked(&self, checked: Option<Timestamp>) -> Result<()> {
        let record = serde_json::json!([self.stamps(), checked]).to_string();
        fs::write(self.record(), record).or_cannot("note the data folder's age")
    }

    fn record(&self) -> PathBuf {
        self.index.with_extension("checked")
    }

    fn stamps(&self) -> [Stamp; 2] {
        [ITEMS_FILE, PAGES_FILE].map(|file| self.stamp(file))
    }
}

impl Mirror {
    /// The day of the latest change to any item.
    pub fn latest_change(&self) -> Result<Option<String>> {
        let latest: Option<i64> = self.read(|db| db.value("SELECT max(changed) FROM items", []))?;
        Ok(latest.map(|time| day(Some(time))))
    }
}
