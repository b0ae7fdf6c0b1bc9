//! The JSON files under `$ADO_HOME` that any process may change.

use std::path::Path;

use ado_protocol::{Attempt, Error, Result};
use ado_rpc::Home;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, Lock};

pub(crate) trait Stored: Default + Serialize + DeserializeOwned {
    const PATH: &str;
    const FORMAT: u32 = 1;

    /// What to say of a file that cannot be read.
    fn damaged(_: &Path, error: Error) -> Error {
        error
    }

    fn drop_expired(&mut self) {}

    fn load(home: &Home) -> Result<Self> {
        let path = home.path().join(Self::PATH);
        let read = files::read_versioned(&path, Self::FORMAT, |it| Self::damaged(&path, it));
        let mut stored: Self = read?.unwrap_or_default();
        stored.drop_expired();
        Ok(stored)
    }

    /// Saves nothing if `change` fails.
    fn edit<T>(home: &Home, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let path = home.path().join(Self::PATH);
        let attempt = format!("write {}", path.display());
        path.parent().map_or(Ok(()), std::fs::create_dir_all).or_cannot(&attempt)?;
        let lock = Lock::on(path)?;
        let mut stored = Self::load(home)?;
        let result = change(&mut stored)?;
        let mut json = serde_json::to_value(stored).or_cannot(&attempt)?;
        json["format"] = Self::FORMAT.into();
        lock.replace(&format!("{json:#}\n")).map(|()| result)
    }
}
