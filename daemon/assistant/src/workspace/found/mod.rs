//! Discovery: what a workspace, the user and ado itself offer a chat. Nothing here runs anything.

mod agents_file;
mod mcp_file;
mod places;
mod prompts;
mod skill_files;
mod skills;
mod trust;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use ado_protocol::prompts::Prompt;
use ado_protocol::workspace::{Asset, Inventory, Kind, Status};
use ado_protocol::{Error, Result};

pub(super) use self::mcp_file::{Definition, Server};
use self::places::Places;
pub(super) use self::skills::Skill;
use self::trust::Trustable;
pub use self::trust::{Digests, Review};
pub(super) use self::trust::{command_line, visible};
use crate::model::Surroundings;

/// What the user has decided.
pub struct Preferences {
    /// The names of skills, in lower case.
    pub disabled: BTreeSet<String>,
    /// Asked anew before each script, so that `ado trust` reaches a chat that is open.
    pub trusted: Box<TrustIn>,
}

type TrustIn = dyn Fn(&Path) -> Result<Digests> + Send + Sync;

/// Each list is in the order of precedence, and includes what is off.
pub struct Found {
    pub(super) surroundings: Surroundings,
    pub(super) agents_file: Option<(Asset, String)>,
    pub(super) servers: Vec<Server>,
    skills: Vec<Skill>,
    prompts: Vec<(Asset, Prompt)>,
    mcp_files: Vec<Asset>,
    places: Places,
    preferences: Preferences,
    problems: Problems,
}

impl Found {
    pub fn discover(
        root: &Path,
        surroundings: Surroundings,
        preferences: Preferences,
    ) -> Result<Self> {
        let (places, mut problems) = (Places::new(root, &surroundings)?, Problems::default());
        let (mcp_files, servers) = mcp_file::discover(&places, &mut problems);
        let mut found = Self {
            agents_file: agents_file::discover(&places, &mut problems),
            skills: skills::discover(&places, &mut problems),
            prompts: prompts::discover(&places, &mut problems),
            surroundings,
            servers,
            mcp_files,
            places,
            preferences,
            problems,
        };
        found.withhold_untrusted()?;
        shadow(found.prompts.iter_mut().map(|(asset, _)| asset));
        shadow(found.skills.iter_mut().map(|skill| &mut skill.asset));
        for skill in found.skills.iter_mut().filter(|it| it.asset.status == Status::On) {
            if found.preferences.disabled.contains(&skill.asset.name.to_lowercase()) {
                skill.asset.status = Status::Disabled;
            } else if skill.has_our_name() {
                skill.asset.status = Status::Pinned;
            }
        }
        Ok(found)
    }

    pub fn root(&self) -> &Path {
        &self.places.root
    }

    pub fn inventory(&self) -> Result<Inventory> {
        let trusted = self.trusted()?;
        let mut assets = Vec::from_iter(self.agents_file.iter().map(|(asset, _)| asset.clone()));
        for skill in &self.skills {
            assets.push(skill.asset.clone());
            if skill.is_on() && !skill.scripts().is_empty() {
                let status =
                    if skill.is_covered_by(&trusted) { Status::On } else { Status::Untrusted };
                assets.push(Asset { kind: Kind::Scripts, status, ..skill.asset.clone() });
            }
        }
        assets.extend(self.prompts.iter().map(|(asset, _)| asset.clone()));
        assets.extend(self.mcp_files.iter().cloned());
        assets.extend(self.servers.iter().map(|server| server.asset.clone()));
        Ok(Inventory { workspace: self.root().into(), assets, problems: self.problems.0.clone() })
    }

    /// The skills that can be enabled and disabled: one of each name.
    pub fn choices(&self) -> Vec<Asset> {
        let winners =
            self.skills.iter().filter(|it| it.is_on() || it.asset.status == Status::Disabled);
        winners.map(|it| it.asset.clone()).collect()
    }

    pub(super) fn skills(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.is_on())
    }

    pub(super) fn skill(&self, name: &str) -> Result<&Skill> {
        let wanted = name.trim().to_lowercase();
        self.skills().find(|it| it.asset.name.to_lowercase() == wanted).ok_or_else(|| {
            Error::bad_input(format!("there is no skill `{name:.60}`, or it is disabled"))
                .suggest(&format!("{name:.60}"), self.skills().map(|it| &it.asset.name))
        })
    }

    pub(super) fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        self.prompts.iter().filter(|(asset, _)| asset.status == Status::On).map(|(_, it)| it)
    }

    /// What a person who opens a chat should hear.
    pub(super) fn warnings(&self) -> Vec<String> {
        let off = self.untrusted().join(", ");
        let off = (!off.is_empty())
            .then(|| format!("off until you run `ado trust` in {}: {off}", self.root().display()));
        self.problems.0.iter().cloned().chain(off).collect()
    }
}

/// Of those that are on and share a name, only the first stays so.
fn shadow<'a>(assets: impl Iterator<Item = &'a mut Asset>) {
    let mut winners = HashMap::<_, &String>::new();
    for asset in assets.filter(|it| it.status == Status::On) {
        let name = asset.name.to_lowercase();
        match winners.get(&name) {
            Some(winner) => {
                (asset.status, asset.shadowed_by) = (Status::Shadowed, Some((*winner).clone()));
            }
            None => drop(winners.insert(name, &asset.source)),
        }
    }
}

#[derive(Default)]
struct Problems(Vec<String>);

impl Problems {
    /// What was read, unless it is missing or broken.
    fn unless_broken<T>(&mut self, source: &str, read: Result<Option<T>>) -> Option<T> {
        read.unwrap_or_else(|error| {
            self.0.push(format!("skipped {}", error.about(source)));
            None
        })
    }
}
