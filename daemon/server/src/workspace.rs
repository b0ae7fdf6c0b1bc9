//! The user's say over workspaces: which are trusted, and which skills are off.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ado_assistant::workspace::{Digests, Found, Preferences, Workspace};
use ado_protocol::workspace::Variables;
use ado_protocol::{Result, Time};
use serde::{Deserialize, Serialize};

use crate::call::Call;
use crate::stored::Stored;

impl Call {
    /// Discovers what a chat in `root` has, and starts those of its servers that may run.
    pub fn workspace(&self, root: &Path, variables: Option<&Variables>) -> Result<Workspace> {
        Ok(Workspace::open(self.discover(root)?, variables))
    }

    /// Only reads.
    pub fn discover(&self, root: &Path) -> Result<Found> {
        let home = self.daemon().home.clone();
        let disabled = SkillFilter::load(&home)?.disabled;
        let trusted = Box::new(move |root: &Path| {
            Ok(Trusted::load(&home)?
                .workspaces
                .remove(root)
                .map(|it| it.digests)
                .unwrap_or_default())
        });
        Found::discover(root, self.surroundings(), Preferences { disabled, trusted })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Trusted {
    /// By their paths, with links resolved.
    pub workspaces: BTreeMap<PathBuf, Grant>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Grant {
    pub since: Time,
    pub digests: Digests,
}

impl Stored for Trusted {
    const PATH: &str = "trust.json";
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SkillFilter {
    pub disabled: BTreeSet<String>,
}

impl Stored for SkillFilter {
    const PATH: &str = "config/skill-filter.json";
}
