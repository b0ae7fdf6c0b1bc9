//! The projects and filters that the user chose. The service cannot give them back, so a copy is
//! kept beside the mirror, and a new mirror begins with it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ado_protocol::{Attempt, Result};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{Covered, Filter, Mirror, State};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Coverage {
    format: u32,
    projects: Vec<Project>,
    every_project: Option<Filter>,
}

#[derive(Serialize, Deserialize)]
struct Project {
    id: String,
    name: String,
    filter: Filter,
}

impl Mirror {
    /// Whether there is a mirror at `path`, or was one until it was discarded.
    pub fn was_made(path: &Path) -> bool {
        path.exists() || path_beside(path).exists()
    }

    pub(crate) fn save_coverage(&self) -> Result<()> {
        let (State { projects, every_project, .. }, path) =
            (self.state()?, path_beside(self.path()));
        let project = |Covered { id, name, filter, .. }| Project { id, name, filter };
        let projects = projects.into_iter().map(project).collect();
        let save = || -> io::Result<()> {
            let json = serde_json::to_vec(&Coverage { format: FORMAT, projects, every_project })?;
            if fs::read(&path).is_ok_and(|saved| saved == json) {
                return Ok(());
            }
            let draft = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            draft.as_file().write_all(&json)?;
            Ok(draft.persist(&path).map(drop)?)
        };
        save().or_cannot(format_args!("write {}", path.display()))
    }

    pub(super) fn restore_coverage(&self) -> Result<()> {
        let saved = fs::read(path_beside(self.path())).ok();
        let saved = saved.and_then(|json| serde_json::from_slice::<Coverage>(&json).ok());
        let Some(saved) = saved.filter(|it| it.format == FORMAT) else { return Ok(()) };
        let cover =
            |Project { id, name, filter }| Covered { id, name, filter, ..Covered::default() };
        self.write(|db| {
            db.update_state(|state| {
                state.projects = saved.projects.into_iter().map(cover).collect();
                state.every_project = saved.every_project;
            })
        })
    }
}

fn path_beside(mirror: &Path) -> PathBuf {
    mirror.with_extension("coverage")
}
