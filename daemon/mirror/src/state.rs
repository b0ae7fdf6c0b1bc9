//! What a mirror is meant to hold, and how far it has got.

use std::collections::BTreeMap;

use ado_azure::feeds::Cursor;
use ado_protocol::{Result, counted, is_under};
use jiff::Timestamp;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::store::{Entry, Part, Sql, SqlResult};
use crate::{Mirror, same_name};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct State {
    pub projects: Vec<Covered>,
    /// The filter for projects yet to appear, if `*` was asked for.
    pub every_project: Option<Filter>,
    /// The projects that the organization had when it was last asked, mirrored or not.
    pub(crate) visible: Vec<String>,
    /// Whether a feed has since named another: one that is new, or was renamed.
    pub(crate) projects_changed: bool,
    /// When the last look for changes began whose items are all in.
    pub checked: Option<Timestamp>,
    /// When the last sync began that also listed every id and read the wikis.
    pub swept: Option<Timestamp>,
    /// The server's time before anything was read. `None` in a mirror that was never filled.
    pub(crate) began: Option<Timestamp>,
    /// When every item was last compared with the service.
    pub(crate) audited: Option<Timestamp>,
    /// When the definitions were read.
    pub(crate) defined: Option<Timestamp>,
    /// How far each change feed has been read.
    pub(crate) cursors: BTreeMap<String, Cursor>,
}

/// A project that the mirror follows.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Covered {
    pub id: String,
    pub name: String,
    pub filter: Filter,
    /// Whether every item that the filter admits is stored or due.
    pub(crate) listed: bool,
    /// How far its past revisions have been read, until `history_read`.
    pub(crate) history: Cursor,
    pub(crate) history_read: bool,
    pub(crate) wikis_read: bool,
    /// When the last sync began that read its wikis to the end.
    pub wikis_checked: Option<Timestamp>,
    /// By wiki, a digest of its files when its pages were last all read.
    pub(crate) wiki_versions: BTreeMap<String, String>,
}

/// Which part of a project is kept. An empty list admits everything.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    pub types: Vec<String>,
    pub states: Vec<String>,
    pub areas: Vec<String>,
    pub wikis: Vec<String>,
    pub no_wiki: bool,
    pub no_comments: bool,
}

impl State {
    pub(crate) const KEY: &str = "state";

    pub(crate) fn load(db: &Connection) -> SqlResult<Self> {
        db.meta(Self::KEY)
    }

    /// Whether nothing was ever synced or fetched.
    pub fn is_blank(&self) -> bool {
        self.began.is_none()
    }

    pub fn project(&self, name: &str) -> Option<&Covered> {
        self.projects.iter().find(|project| same_name(&project.name, name))
    }

    pub(crate) fn is_news(&self, project: &str) -> bool {
        let is_known = self.visible.iter().any(|name| same_name(name, project));
        !is_known && !project.is_empty() && !self.projects.is_empty()
    }

    pub(crate) fn has_every_project(&self) -> bool {
        !self.visible.is_empty() && self.visible.iter().all(|name| self.project(name).is_some())
    }

    pub(crate) fn update_project(&mut self, id: &str, update: impl FnOnce(&mut Covered)) {
        if let Some(project) = self.projects.iter_mut().find(|project| project.id == id) {
            update(project);
        }
    }

    pub(crate) fn admits(&self, Entry { project, kind, state, area, .. }: &Entry) -> bool {
        self.project(project).is_some_and(|covered| covered.filter.admits(kind, state, area))
    }
}

impl Covered {
    /// Where the area and iteration paths of the project with this id are kept, by node.
    pub(crate) fn paths_key(id: &str) -> String {
        format!("paths of {id}")
    }
}

impl Filter {
    /// With names as people type them put as the service spells them.
    pub fn tidy(mut self) -> Self {
        for list in [&mut self.types, &mut self.states, &mut self.areas, &mut self.wikis] {
            list.iter_mut().for_each(|name| *name = name.trim().into());
            list.retain(|name| !name.is_empty());
        }
        if self.types.iter().any(|name| name == "*") {
            self.types.clear();
        }
        for area in &mut self.areas {
            *area = area.replace('/', "\\").trim_matches('\\').into();
        }
        self
    }

    pub(crate) fn admits(&self, kind: &str, state: &str, area: &str) -> bool {
        allows(&self.types, |it| same_name(it, kind))
            && allows(&self.states, |it| same_name(it, state))
            && allows(&self.areas, |it| is_under(area, it))
    }

    pub(crate) fn admits_wiki(&self, name: &str) -> bool {
        !self.no_wiki && allows(&self.wikis, |it| same_name(it, name))
    }

    /// Without the area paths of other projects.
    pub(crate) fn within(&self, project: &str) -> Self {
        let areas = self.areas.iter().filter(|area| is_under(area, project)).cloned().collect();
        Self { areas, ..self.clone() }
    }

    /// Admits whatever either does.
    pub(crate) fn or(&self, other: &Self) -> Self {
        let either = |ours: &[String], theirs: &[String]| {
            let more = theirs.iter().filter(|it| !ours.iter().any(|known| same_name(known, it)));
            let limited = !ours.is_empty() && !theirs.is_empty();
            ours.iter().chain(more).filter(|_| limited).cloned().collect()
        };
        Self {
            types: either(&self.types, &other.types),
            states: either(&self.states, &other.states),
            areas: either(&self.areas, &other.areas),
            wikis: either(&self.wikis, &other.wikis),
            no_wiki: self.no_wiki && other.no_wiki,
            no_comments: self.no_comments && other.no_comments,
        }
    }

    /// In words, or `None` if it admits everything.
    pub fn describe(&self) -> Option<String> {
        let Self { types, states, areas, wikis, no_wiki, no_comments } = self;
        let lists = [("types", types), ("states", states), ("areas", areas), ("wikis", wikis)];
        let lists = lists.into_iter().filter(|(_, values)| !values.is_empty());
        let mut parts: Vec<_> =
            lists.map(|(name, values)| format!("only the {name} {}", values.join(", "))).collect();
        parts.extend(no_wiki.then(|| "no wiki".into()));
        parts.extend(no_comments.then(|| "no comments".into()));
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

fn allows(list: &[String], matches: impl Fn(&str) -> bool) -> bool {
    list.is_empty() || list.iter().any(|entry| matches(entry))
}

/// A mirror's state, and what it is known to lack.
#[derive(Debug, Clone)]
pub struct Status {
    pub state: State,
    /// In words. Empty when the mirror is whole.
    pub missing: Vec<String>,
}

impl Mirror {
    /// Unlike [`Self::status`], this counts nothing, and so is quick during a sync too.
    pub fn state(&self) -> Result<State> {
        self.read(State::load)
    }

    pub fn status(&self) -> Result<Status> {
        self.read(|db| {
            let state = State::load(db)?;
            let mut missing = Vec::new();
            let parts = [
                (Part::Item, ""),
                (Part::Comments, "the comments of "),
                (Part::History, "the history of "),
            ];
            for (part, prefix) in parts {
                let count: u32 = db.value("SELECT count FROM due_counts WHERE part = ?", [part])?;
                missing.extend(
                    (count > 0).then(|| prefix.to_owned() + &counted(count as usize, "work item")),
                );
            }
            for Covered { name, listed, wikis_read, .. } in &state.projects {
                missing.extend((!listed).then(|| format!("the list of work items in {name}")));
                missing.extend((!wikis_read).then(|| format!("wiki pages of {name}")));
            }
            Ok(Status { state, missing })
        })
    }
}
