//! Saves a download as a file, whole or not at all.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use ado_azure::Streaming;
use ado_protocol::{Attempt, Error, Result};

use crate::call::Call;

pub(super) struct Destination {
    pub path: PathBuf,
    replace: bool,
}

impl Destination {
    pub fn new(call: &Call, given: &Path, replace: bool) -> Result<Self> {
        let path = call.path_to_save(given)?;
        let old = path.symlink_metadata().ok();
        // Renaming would destroy it, and here `/dev/stdout` is not the caller's.
        if old.as_ref().is_some_and(|it| !it.is_file()) {
            let message = format!("{} exists, and is not a plain file", given.display());
            return Err(Error::conflict(message)
                .hint("a link, pipe, device or folder is never replaced; give another --output"));
        }
        if !replace && old.is_some() {
            return Err(Error::conflict(format!("{} exists", given.display()))
                .hint("pass --force to replace it, or another --output"));
        }
        Ok(Self { path, replace })
    }

    pub fn write(&self, text: &str) -> Result<()> {
        let write = || {
            std::fs::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
            let mut options = File::options();
            options.write(true).create(true).truncate(true).create_new(!self.replace);
            let written = options.open(&self.path)?.write_all(text.as_bytes());
            written.inspect_err(|_| _ = std::fs::remove_file(&self.path))
        };
        write().or_cannot(format_args!("save {}", self.path.display()))
    }

    /// Gives the number of bytes.
    pub async fn save(&self, content: Streaming) -> Result<u64> {
        let (path, attempt) = (&self.path, format!("save {}", self.path.display()));
        std::fs::create_dir_all(path.parent().unwrap_or(path)).or_cannot(&attempt)?;
        let draft = content.draft_of(path).await?;
        let bytes = draft.metadata().or_cannot(&attempt)?.len();
        // A script stays executable, and a private file private.
        if let Ok(old) = path.metadata() {
            std::fs::set_permissions(&draft, old.permissions()).or_cannot(&attempt)?;
        }
        let saved = if self.replace { draft.persist(path) } else { draft.persist_noclobber(path) };
        saved.map_err(|failed| failed.error).or_cannot(attempt)?;
        Ok(bytes)
    }
}
