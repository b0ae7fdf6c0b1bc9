//! Writes a mirror into a folder. What the folder has and the mirror knows nothing of is kept.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::{self, File};

use ado_protocol::mirror::{ITEMS_FILE, ItemRecord, whole_number};
use ado_protocol::{Attempt, Result, Time};
use rusqlite::Connection;
use serde::Deserialize;

use super::files::{self, Saved, WantedFile};
use super::lines::{Line, Lines, Place, remove_drafts, replace};
use super::{Folder, FolderSettings};
use crate::read::item_record;
use crate::store::{Sql, SqlResult, abort, day, restore_item};
use crate::{Definitions, Filter, Mirror, State, same_name};

/// What to write.
#[derive(Debug, Clone, Default)]
pub struct Update {
    /// The mirror's organization.
    pub organization: String,
    /// Projects to write besides those that the folder names or has.
    pub projects: Vec<String>,
    /// Without this, all that the mirror has is written, and what it knows to be gone is removed.
    pub only: Option<Only>,
    /// Write comments even if the folder's settings leave them out.
    pub include_comments: bool,
    pub saved: Saved,
}

/// What has just been read or changed. The rest of the mirror may be older than the folder.
#[derive(Debug, Clone, Default)]
pub struct Only {
    /// Written whatever the folder's filter.
    pub items: Vec<u32>,
    /// The path of a page within its wiki.
    pub page: Option<String>,
}

/// What a folder has after a write.
#[derive(Debug, Default)]
pub struct Contents {
    pub items: usize,
    pub pages: usize,
    /// The items whose lines were left as they were, without being compared.
    pub unchecked: usize,
}

/// As much of a line as decides whether the mirror speaks for it.
#[derive(Deserialize)]
struct Head {
    #[serde(deserialize_with = "whole_number")]
    id: u32,
    project: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    state: Option<String>,
    area: Option<String>,
    created: Option<String>,
    updated: Option<String>,
}

impl Head {
    fn project(&self) -> &str {
        let named = self.project.as_deref().filter(|it| !it.is_empty());
        named.or_else(|| self.area.as_ref()?.split('\\').next()).unwrap_or_default()
    }
}

fn day_of(date: &Option<String>) -> Option<String> {
    Some(day(Some(date.as_ref()?.parse::<Time>().ok()?.0.as_millisecond())))
}

struct OldLine {
    place: Place,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// The mirror would have the item if it still existed.
    Covered,
    Uncovered,
    /// The line may know more: it changed after the mirror last looked, or a sync is reading it.
    Ahead,
}

pub(super) struct Merge<'a> {
    pub db: &'a Connection,
    pub state: State,
    pub projects: Vec<String>,
    pub old_projects: Vec<String>,
    pub filter: Filter,
    pub only: Option<&'a Only>,
    definitions: Definitions,
    saved: &'a Saved,
}

impl Folder {
    pub fn write(&self, mirror: &Mirror, update: &Update) -> Result<Contents> {
        let attempt = format!("write {}", self.path.display());
        for folder in [Some(&*self.path), self.index.parent()].into_iter().flatten() {
            fs::create_dir_all(folder).or_cannot(&attempt)?;
        }
        let lock = File::create(self.index.with_extension("lock")).or_cannot(&attempt)?;
        lock.lock().or_cannot(&attempt)?;
        remove_drafts(&self.path);

        let checked_before = self.checked();
        self.merging(mirror, update, |merge| {
            let contents = merge.items(self)?;
            let pages = merge.pages(self)?;
            self.write_settings(&update.organization, &merge.projects, &merge.coverage())?;
            self.set_checked(match merge.only {
                Some(_) => checked_before,
                None => merge.state.checked.filter(|_| contents.unchecked == 0),
            })?;
            Ok(Contents { pages, ..contents })
        })
    }

    /// The attachments and images of the items that `update` writes.
    pub fn wanted_files(&self, mirror: &Mirror, update: &Update) -> Result<Vec<WantedFile>> {
        self.merging(mirror, update, |merge| merge.files(self))
    }

    fn merging<T>(
        &self,
        mirror: &Mirror,
        update: &Update,
        work: impl FnOnce(&mut Merge) -> Result<T>,
    ) -> Result<T> {
        let FolderSettings { mut projects, mut filter, .. } = self.settings()?;
        projects.extend_from_slice(&update.projects);
        filter.no_comments &= !update.include_comments;
        let (definitions, saved, only) =
            (mirror.definitions()?, &update.saved, update.only.as_ref());
        mirror.read(|db| {
            let (state, old_projects) = (State::load(db)?, Vec::new());
            let mut merge =
                Merge { db, state, projects, old_projects, filter, only, definitions, saved };
            work(&mut merge).map_err(abort)
        })
    }
}

impl Merge<'_> {
    fn items(&mut self, folder: &Folder) -> Result<Contents> {
        let path = folder.path.join(ITEMS_FILE);
        let mut lines = Lines::open(path.clone())?;
        let old = self.survey(&mut lines)?;
        let wanted = self.wanted(&old).or_cannot("read the mirror")?;
        let ids: BTreeSet<_> = old.keys().chain(&wanted).copied().collect();
        let mut contents = Contents::default();
        replace(&path, |write_line| {
            // Owned here, since Windows cannot replace a file that is open.
            let mut lines = lines;
            for id in ids {
                let standing = old.get(&id).map(|it| it.standing);
                let old = old.get(&id).map(|it| lines.at(it.place)).transpose()?;
                let text = if wanted.contains(&id) {
                    let old = old.map(|line| line.parse()).transpose()?;
                    let record = self.record(id, old).or_cannot("read the mirror")?;
                    record
                        .map(|it| serde_json::to_string(&it))
                        .transpose()
                        .or_cannot("encode an item")?
                } else if self.only.is_none() && standing == Some(Standing::Covered) {
                    None
                } else {
                    contents.unchecked += 1;
                    old.map(|line| line.text.to_owned())
                };
                if let Some(text) = text {
                    write_line(&text)?;
                    contents.items += 1;
                }
            }
            Ok(())
        })?;
        Ok(contents)
    }

    fn files(&mut self, folder: &Folder) -> Result<Vec<WantedFile>> {
        const WITH_FILES: &str = "SELECT id FROM bodies WHERE json LIKE '%/wit/attachments/%'
            UNION SELECT item FROM discussions WHERE json LIKE '%/wit/attachments/%'";
        let mut lines = Lines::open(folder.path.join(ITEMS_FILE))?;
        let old = self.survey(&mut lines)?;
        let wanted = self.wanted(&old).or_cannot("read the mirror")?;
        let with_files: SqlResult<Vec<u32>> =
            self.only.map_or_else(|| self.db.column(WITH_FILES, []), |it| Ok(it.items.clone()));
        let mut files = Vec::new();
        for id in with_files.or_cannot("read the mirror")?.iter().filter(|id| wanted.contains(id)) {
            let Some(mut item) = restore_item(self.db, *id).or_cannot("read the mirror")? else {
                continue;
            };
            item.comments.take_if(|_| self.filter.no_comments);
            let line = old.get(id).map(|it| lines.at(it.place)?.parse()).transpose()?;
            files.extend(folder.files_of(&item, &line.unwrap_or_default()));
        }
        Ok(files)
    }

    /// Finds each item's line, and notes the projects that they are from.
    fn survey(&mut self, lines: &mut Lines) -> Result<BTreeMap<u32, OldLine>> {
        let due: HashSet<u32> =
            self.db.column("SELECT id FROM due", []).or_cannot("read the mirror")?;
        let mut old = BTreeMap::new();
        while let Some(line) = lines.next()? {
            let head: Head = line.parse()?;
            let standing = match due.contains(&head.id) {
                true => Standing::Ahead,
                false => self.standing(&head, &line)?,
            };
            old.insert(head.id, OldLine { place: line.place, standing });
            if !self.had(head.project()) {
                self.old_projects.push(head.project().into());
            }
            if !self.takes(head.project()) {
                self.projects.push(head.project().into());
            }
        }
        Ok(old)
    }

    fn standing(&self, head: &Head, line: &Line) -> Result<Standing> {
        let sql = "SELECT project, created, changed FROM items WHERE id = ?";
        let ours: Option<(String, _, _)> =
            self.db.first(sql, [head.id], |row| row.try_into()).or_cannot("read the mirror")?;
        // An item can move to another project, but keeps the day that it was made.
        if let Some((project, created, _)) = &ours
            && !same_name(project, head.project())
            && day_of(&head.created).is_some_and(|it| it != day(*created))
        {
            let cause = format!("work item {} is another organization's", head.id);
            return Err(line.fault(&cause).hint("choose that one with --org, or another folder"));
        }
        let checked = self.state.checked.map(|time| time.as_millisecond());
        let known_until = checked.max(ours.and_then(|(.., changed)| changed));
        let [kind, state, area] =
            [&head.kind, &head.state, &head.area].map(|it| it.as_deref().unwrap_or_default());
        let covered = self.state.project(head.project()).filter(|it| it.listed);
        Ok(if day_of(&head.updated) > Some(day(known_until)) {
            Standing::Ahead
        } else if covered.is_some_and(|it| it.filter.admits(kind, state, area)) {
            Standing::Covered
        } else {
            Standing::Uncovered
        })
    }

    /// Whether the folder already had items of this project.
    pub(super) fn had(&self, project: &str) -> bool {
        self.old_projects.iter().any(|it| same_name(it, project))
    }

    pub(super) fn takes(&self, project: &str) -> bool {
        self.projects.iter().any(|it| it == "*" || same_name(it, project))
    }

    /// The part of its projects that a new folder has been given.
    fn coverage(&self) -> Filter {
        let is_new = self.only.is_none() && self.old_projects.is_empty();
        let taken = self.state.projects.iter().filter(|it| is_new && self.takes(&it.name));
        let filters = taken.map(|it| &it.filter);
        let areas = filters.clone().flat_map(|it| it.areas.clone()).collect();
        let mut filter = filters.cloned().reduce(|all, it| all.or(&it)).unwrap_or_default();
        if filter.types.is_empty() {
            // ado-search has no word for all types, and passes over one that does not exist.
            let processes = self.definitions.types.iter().filter(|(it, _)| self.takes(it));
            let names = processes.flat_map(|(_, types)| types).map(|it| it.name.clone());
            filter.types = Vec::from_iter(BTreeSet::from_iter(names.chain(["*".into()])));
        }
        Filter { areas, ..filter }
    }

    /// The mirror's items that the folder's settings admit, or that it has already.
    fn wanted(&self, old: &BTreeMap<u32, OldLine>) -> SqlResult<BTreeSet<u32>> {
        if let Some(only) = self.only {
            return Ok(only.items.iter().copied().collect());
        }
        let mut filters = HashMap::new();
        let admitted = self.db.all("SELECT id, project, type, state, area FROM items", [], |row| {
            let (id, project, kind, state, area): (u32, String, String, String, String) =
                row.try_into()?;
            let filter = filters.entry(project).or_insert_with_key(|project: &String| {
                self.takes(project).then(|| self.filter.within(project))
            });
            let is_admitted = filter.as_ref().is_some_and(|it| it.admits(&kind, &state, &area));
            Ok(old.get(&id).map_or(is_admitted, |it| it.standing != Standing::Ahead).then_some(id))
        });
        admitted.map(|ids: Vec<_>| ids.into_iter().flatten().collect())
    }

    /// The mirror's record, with what only the old line knows.
    fn record(&self, id: u32, old: Option<ItemRecord>) -> SqlResult<Option<ItemRecord>> {
        let Some(mut record) = item_record(self.db, id)? else { return Ok(None) };
        let old = old.unwrap_or_default();
        // ado-search writes 5.0 for 5, and that is no reason for a line to change.
        let points = |it: &ItemRecord| it.story_points.as_ref()?.as_f64();
        if points(&old) == points(&record) {
            record.story_points.clone_from(&old.story_points);
        }
        let paths = files::paths(&old, self.saved.get(&id));
        for attachment in &mut record.attachments {
            attachment.local_path =
                paths.get(&attachment.guid.to_lowercase()).cloned().unwrap_or_default();
        }
        if !paths.is_empty()
            && let Some(item) = restore_item(self.db, id)?
        {
            files::illustrate(&mut record, item, &paths, &self.definitions);
        }
        // An item that has just been read has its comments, whatever its project's filter.
        let covered = self.state.project(&record.project).filter(|_| self.only.is_none());
        if self.filter.no_comments || covered.is_some_and(|it| it.filter.no_comments) {
            record.comments = old.comments;
        }
        Ok(Some(record))
    }
}
