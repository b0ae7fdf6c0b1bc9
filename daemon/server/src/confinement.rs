//! The paths that a caller gives, and which of them a model may read or save to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use ado_protocol::{Caller, Context, Error, Result};

use crate::call::Call;
use crate::files;

impl Call {
    /// A path that the caller gave, from the caller's directory. A model stays inside that.
    pub fn path(&self, given: &Path) -> Result<PathBuf> {
        let directory = self.context().directory.as_deref();
        let path = directory.map_or_else(|| given.into(), |directory| directory.join(given));
        if self.context().caller == Caller::Model {
            self.confine(&path).map_err(|error| error.about(given.display()))?;
        }
        if path.is_relative() {
            return Err(Error::bad_input(format!("{} is a relative path", given.display()))
                .hint("give `directory` in the context"));
        }
        Ok(path)
    }

    /// Like [`Self::path`], for reading. People keep tokens in `.env`, in `.vscode/mcp.json` and in
    /// a data folder's settings, so a model may not read such a file.
    pub fn path_to_read(&self, given: &Path) -> Result<PathBuf> {
        let (path, Context { caller, scope, .. }) = (self.path(given)?, self.context());
        let Some(within) = self.in_workspace(&path).filter(|_| *caller == Caller::Model) else {
            return Ok(path);
        };
        let settings = scope
            .data_dir
            .as_ref()
            .and_then(|folder| self.in_workspace(&self.path(&folder.join("config.toml")).ok()?));
        if within.iter().any(is_hidden) || settings == Some(within) {
            let error = Error::refused("a model cannot read hidden files or settings");
            return Err(error.about(given.display()).hint("they can hold tokens; ask the user"));
        }
        Ok(path)
    }

    /// Like [`Self::path`], for saving what the service sent. Anybody can put a file there, so a
    /// model may not save one where it would become settings or an agent's instructions.
    pub fn path_to_save(&self, given: &Path) -> Result<PathBuf> {
        let (path, Context { caller, .. }) = (self.path(given)?, self.context());
        let is_obeyed = |name: &OsStr| {
            is_hidden(name)
                || ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]
                    .iter()
                    .any(|it| name.eq_ignore_ascii_case(it))
        };
        let within = self.in_workspace(&path);
        if *caller == Caller::Model && within.is_some_and(|it| it.iter().any(is_obeyed)) {
            let error =
                Error::refused("a model cannot save hidden files or an agent's instructions");
            return Err(error.about(given.display()).hint("choose another --output"));
        }
        Ok(path)
    }

    fn in_workspace(&self, path: &Path) -> Option<PathBuf> {
        files::within(path, self.context().directory.as_deref()?)
    }

    fn confine(&self, path: &Path) -> Result<()> {
        let Context { directory, environment, .. } = self.context();
        let outside = || Error::refused("it is outside the workspace");
        let workspace = directory.as_deref().ok_or_else(outside)?;
        let within = files::within(path, workspace).ok_or_else(outside)?;
        if files::within(path, self.daemon().home.path()).is_some() {
            return Err(outside());
        }
        // Desktop hosts start their servers in `/` or the home folder, where the user's keys are.
        let mut homes = ["HOME", "USERPROFILE"].iter().filter_map(|name| environment.get(name));
        if homes.any(|home| files::within(home.as_ref(), workspace).is_some()) {
            return Err(Error::refused(
                "the home folder is too wide a workspace for a model's files",
            )
            .hint("the user can start ado in a project's folder, or name one with --work-dir"));
        }
        // These can hold tokens, safety levels and programs that git runs.
        match within
            .iter()
            .any(|it| it.eq_ignore_ascii_case(".git") || it.eq_ignore_ascii_case(".ado"))
        {
            true => Err(Error::refused("a model cannot use the files in .git or .ado")),
            false => Ok(()),
        }
    }
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
