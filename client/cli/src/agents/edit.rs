//! Changing a file that is somebody else's.

use std::path::{Path, PathBuf};

use ado_protocol::{Attempt, Error, Result};
use ado_rpc::{Home, files};

pub(super) struct TextFile {
    pub path: PathBuf,
    /// With `\n` for line ends. `None` if there is no such file.
    pub text: Option<String>,
    has_crlf: bool,
}

impl TextFile {
    pub fn open(path: PathBuf) -> Result<Self> {
        let text = files::read_text(&path)?;
        let has_crlf = text.as_ref().is_some_and(|text| text.contains("\r\n"));
        Ok(Self { path, text: text.map(|text| text.replace("\r\n", "\n")), has_crlf })
    }

    /// A file of the working directory, whose links may have come with a stranger's repository.
    pub fn in_workspace(path: impl AsRef<Path>) -> Result<Self> {
        let workspace = std::env::current_dir().or_cannot("find the working directory")?;
        let path = workspace.join(path);
        if files::within(&path, &workspace).is_none() {
            let message = format!("a link leads {} out of this folder", path.display());
            return Err(Error::refused(message).hint("remove the link"));
        }
        Self::open(path)
    }

    /// Returns where the old text is.
    pub fn save(&self, text: &str, home: &Home) -> Result<Option<PathBuf>> {
        let backup = self.text.as_ref().map(|_| self.back_up(home)).transpose()?;
        let text = if self.has_crlf { &text.replace('\n', "\r\n") } else { text };
        crate::files::overwrite(&self.path, text)?;
        Ok(backup)
    }

    /// Not beside the file: it can hold tokens, and its copy would escape a `.gitignore`.
    fn back_up(&self, home: &Home) -> Result<PathBuf> {
        home.prepare()?;
        let copy = || {
            let backups = home.path().join("backups");
            std::fs::create_dir_all(&backups)?;
            let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-").to_string();
            let folder = tempfile::TempDir::with_prefix_in(time, backups)?;
            let name = self.path.file_name().unwrap_or_default();
            std::fs::copy(&self.path, folder.path().join(name)).map(|_| folder.keep().join(name))
        };
        copy().or_cannot(format_args!("back up {}", self.path.display()))
    }
}
