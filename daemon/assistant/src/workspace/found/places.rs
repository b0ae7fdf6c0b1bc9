//! Where things are looked for, and reading them without being led astray by a link.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ado_protocol::workspace::{Asset, Kind, Origin, Status};
use ado_protocol::{Attempt, Error, Result};

use super::Problems;
use crate::model::Surroundings;

const WORKSPACE_FOLDERS: [&str; 3] = [".agents", ".github", ".claude"];
const MOST_BYTES: usize = 512 << 10;

/// Every path here has its links resolved.
pub(super) struct Places {
    pub root: PathBuf,
    pub ado_home: PathBuf,
    pub user_home: Option<PathBuf>,
}

impl Places {
    pub fn new(root: &Path, Surroundings { environment, home, .. }: &Surroundings) -> Result<Self> {
        let root = dunce::canonicalize(root).ok().filter(|it| it.is_dir()).ok_or_else(|| {
            Error::bad_input(format!("there is no folder {}", root.display()))
                .hint("give the project's folder")
        })?;

        Ok(Self {
            root,
            ado_home: dunce::canonicalize(home).unwrap_or_else(|_| home.clone()),
            user_home: environment.user_home().and_then(|it| dunce::canonicalize(it).ok()),
        })
    }

    /// The folders called `name` in the workspace, then those of `others`, if they exist.
    pub fn folders(&self, name: &str, others: &[PathBuf], problems: &mut Problems) -> Vec<Spot> {
        let workspace = self.spot(&self.root, &self.root);
        let in_workspace = WORKSPACE_FOLDERS.iter().map(|folder| workspace.join(folder).join(name));
        let of_user = others.iter().map(|path| Spot::of_user(path));
        let mut folders = Vec::<Spot>::new();
        for spot in in_workspace.chain(of_user) {
            let found = problems.unless_broken(&spot.source, spot.resolved());
            // One is often a link to another.
            folders.extend(found.filter(|new| folders.iter().all(|it| it.path != new.path)));
        }
        folders
    }

    /// A folder that somebody else may have filled, whose links must stay in `project`.
    pub fn spot(&self, folder: &Path, project: &Path) -> Spot {
        if self.user_home.as_deref() == Some(folder) {
            return Spot::of_user(folder);
        }
        let fence = Fence { project: project.into(), ado_home: self.ado_home.clone() };
        let source = folder.strip_prefix(&self.root).unwrap_or(folder).display().to_string();
        Spot { path: folder.into(), source, fence: Some(fence.into()) }
    }
}

/// A file or folder. The user's own have no fence.
#[derive(Clone)]
pub(super) struct Spot {
    pub path: PathBuf,
    /// What a person is told.
    pub source: String,
    fence: Option<Arc<Fence>>,
}

struct Fence {
    project: PathBuf,
    ado_home: PathBuf,
}

impl Spot {
    fn of_user(path: &Path) -> Self {
        Self { path: path.into(), source: path.display().to_string(), fence: None }
    }

    pub fn origin(&self) -> Origin {
        if self.fence.is_some() { Origin::Workspace } else { Origin::User }
    }

    pub fn asset(&self, kind: Kind, name: &str, description: &str) -> Asset {
        Asset {
            origin: self.origin(),
            source: self.source.clone(),
            ..bundled(kind, name, description)
        }
    }

    pub fn join(&self, name: &str) -> Self {
        let is_bare = self.source.is_empty() || name.is_empty();
        let source = format!("{}{}{name}", self.source, if is_bare { "" } else { "/" });
        Self { path: self.path.join(name), source, fence: self.fence.clone() }
    }

    /// The same with its links followed, if it exists.
    pub fn resolved(&self) -> Result<Option<Self>> {
        let Some(path) = present(dunce::canonicalize(&self.path))? else { return Ok(None) };
        if self.fence.as_ref().is_some_and(|fence| !fence.admits(&path)) {
            return Err(Error::refused("it links out of the workspace, or to a private file"));
        }
        Ok(Some(Self { path, ..self.clone() }))
    }

    /// As `join` and `resolved`, of a folder that is resolved, for one system call.
    pub fn child(&self, name: &str) -> Result<Option<Self>> {
        let child = self.join(name);
        match present(child.path.symlink_metadata())? {
            Some(entry) if entry.is_symlink() => child.resolved(),
            entry => Ok(entry.map(|_| child)),
        }
    }

    /// The names in a folder, in order, without hidden ones.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.path).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
        names.sort();
        names
    }

    /// The start of a resolved file: at most `most` bytes, and one more if there are more.
    pub fn bytes(&self, most: usize) -> Result<Vec<u8>> {
        // Opening a pipe would wait for ever.
        let entry = self.path.metadata().ok().filter(|it| it.is_file());
        let length = entry.ok_or_else(|| Error::bad_input("it is not a file"))?.len();
        let mut bytes = Vec::with_capacity(most.min(length as usize) + 1);
        let read = |file: File| file.take(most as u64 + 1).read_to_end(&mut bytes);
        File::open(&self.path).and_then(read).or_cannot("read it")?;
        Ok(bytes)
    }

    pub fn text(&self) -> Result<String> {
        let bytes = self.bytes(MOST_BYTES)?;
        if bytes.len() > MOST_BYTES {
            return Err(Error::bad_input(format!("it is larger than {} KB", MOST_BYTES >> 10)));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (_, _, true) => Err(not_utf8(&bytes)),
            (text, ..) if text.contains('\r') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
            (text, ..) => Ok(text.into()),
        }
    }
}

impl Fence {
    /// A clone's `.env` and `.git/config` are its user's, and hold tokens.
    fn admits(&self, path: &Path) -> bool {
        let Ok(inner) = path.strip_prefix(&self.project) else { return false };
        let is_private = [".git", ".ado", ".ado-search"]
            .iter()
            .any(|name| inner.iter().any(|it| it.eq_ignore_ascii_case(name)));
        let is_hidden = inner.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        let is_ours = path.starts_with(&self.ado_home) && !self.project.starts_with(&self.ado_home);
        !(is_private || is_ours || is_hidden && !path.is_dir())
    }
}

pub(super) fn bundled(kind: Kind, name: &str, description: &str) -> Asset {
    Asset {
        kind,
        name: name.into(),
        description: description.into(),
        origin: Origin::Bundled,
        source: "bundled".into(),
        status: Status::On,
        shadowed_by: None,
    }
}

pub(super) fn not_utf8(bytes: &[u8]) -> Error {
    let good = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    Error::bad_input(format!("line {}: it is not UTF-8", line_after(good))).hint("save it as UTF-8")
}

pub(super) fn line_after(text: &str) -> usize {
    text.matches('\n').count() + 1
}

fn present<T>(result: io::Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some).or_cannot("read it"),
    }
}
