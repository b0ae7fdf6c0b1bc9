//! Decides which projects a sync covers, and under which filters.

use ado_azure::projects::Project;
use ado_protocol::{Error, Result};
use futures::future::try_join_all;

use super::Run;
use crate::store::{Sql, SqlResult, Writer};
use crate::{Covered, Filter, State, same_name};

const EVERY_PROJECT: &str = "*";

#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// Names, ids or `*`. With none, whatever the mirror already covers.
    pub projects: Vec<String>,
    /// A project to cover as well, when `projects` is empty.
    pub current_project: Option<String>,
    pub filter: FilterChange,
    /// Keep comments, whatever the filters say.
    pub with_comments: bool,
    /// Read everything again.
    pub full: bool,
}

#[derive(Debug, Clone, Default)]
pub enum FilterChange {
    #[default]
    Keep,
    Replace(Filter),
    /// Cover at least this much.
    Widen(Filter),
}

pub(super) struct Chosen {
    pub present: Vec<Covered>,
    /// Covered projects that the service no longer lists.
    pub vanished: Vec<Covered>,
    /// Whether the two together are all that the mirror covers.
    pub is_everything: bool,
    every_project: Option<Filter>,
    visible: Vec<String>,
}

impl Run<'_> {
    /// Records the plan in the mirror before anything is read, so that what is missing is known.
    pub(super) async fn adopt(&self, plan: &Plan) -> Result<Chosen> {
        let state = self.mirror.read(State::load)?;
        let (began, mut chosen) =
            futures::try_join!(self.began(&state), self.choose(plan, &state))?;
        let full = plan.full;
        self.write(move |db| {
            for project in &mut chosen.present {
                reconcile(db, project, &state, full)?;
            }
            chosen.vanished.iter().try_for_each(|project| db.mark_project(&project.name))?;
            db.update_state(|state| {
                state.began.get_or_insert(began);
                state.defined.take_if(|_| full);
                state.every_project.clone_from(&chosen.every_project);
                state.visible.clone_from(&chosen.visible);
                state.projects_changed = false;
                state.projects.retain(|old| chosen.present.iter().all(|new| new.id != old.id));
                state.projects.extend(chosen.present.iter().cloned());
                state.projects.sort_by(|a, b| a.name.cmp(&b.name));
            })?;
            Ok(chosen)
        })
        .await
    }

    pub(super) async fn choose(&self, plan: &Plan, state: &State) -> Result<Chosen> {
        let visible = self.client.projects().await?;
        let asks_for_all = plan.projects.iter().any(|name| name == EVERY_PROJECT);
        let is_unnamed = plan.projects.is_empty();
        let named: Vec<_> = match is_unnamed {
            true => plan.current_project.iter().collect(),
            false => plan.projects.iter().filter(|name| *name != EVERY_PROJECT).collect(),
        };
        let names = || visible.iter().map(|project| &project.name);
        if let Some(unknown) = named.iter().find(|name| !visible.iter().any(|it| it.is(name))) {
            let message = format!("{} has no project `{unknown}`", self.client.organization());
            return Err(Error::bad_input(message).suggest(unknown, names()));
        }
        let is_new = state.is_blank() && state.projects.is_empty();
        if is_unnamed && named.is_empty() && is_new && visible.len() > 1 {
            let some: Vec<_> = names().take(10).map(String::as_str).collect();
            return Err(Error::bad_input("no project is chosen")
                .hint(format!("run `ado sync '*'` for all, or name some: {}", some.join(", "))));
        }

        let covered = |project: &Project| state.projects.iter().find(|it| it.id == project.id);
        let every_project = match asks_for_all {
            true => Some(plan.filter.applied(state.every_project.as_ref())),
            false => state.every_project.clone(),
        };
        let takes_all =
            asks_for_all || (is_unnamed && (every_project.is_some() || is_new && named.is_empty()));
        let is_chosen = |project: &&Project| {
            takes_all
                || named.iter().any(|name| project.is(name))
                || (is_unnamed && covered(project).is_some())
        };
        let cover = |project: &Project| {
            let Project { id, name } = project.clone();
            let old = covered(project);
            let inherited = every_project.as_ref().map(|filter| filter.within(&name));
            let mut filter =
                plan.filter.within(&name).applied(old.map(|it| &it.filter).or(inherited.as_ref()));
            filter.no_comments &= !plan.with_comments;
            Covered { id, name, filter, ..old.cloned().unwrap_or_default() }
        };
        let present: Vec<_> = visible.iter().filter(is_chosen).map(cover).collect();
        if let FilterChange::Replace(filter) = &plan.filter {
            self.check(filter, &present).await?;
        }
        let is_gone = |project: &&Covered| visible.iter().all(|it| it.id != project.id);
        let vanished: Vec<_> = state.projects.iter().filter(is_gone).cloned().collect();
        let is_seen = |old: &Covered| present.iter().chain(&vanished).any(|it| it.id == old.id);
        let is_everything = state.projects.iter().all(is_seen);
        Ok(Chosen {
            present,
            vanished,
            is_everything,
            every_project,
            visible: names().cloned().collect(),
        })
    }

    /// Refuses a name that no project has, since a slip of the finger would empty the mirror.
    async fn check(&self, filter: &Filter, projects: &[Covered]) -> Result<()> {
        let needed = |values: &[String]| {
            projects.iter().take(if values.is_empty() { 0 } else { usize::MAX })
        };
        let typed = [&filter.types[..], &filter.states].concat();
        let (types, paths, wikis) = futures::try_join!(
            try_join_all(needed(&typed).map(|it| self.client.item_types(&it.name))),
            try_join_all(needed(&filter.areas).map(|it| self.client.node_paths(&it.id))),
            try_join_all(needed(&filter.wikis).map(|it| self.client.wikis(Some(&it.id)))),
        )?;
        let types = || types.iter().flat_map(|types| types.iter());
        known("work item type", &filter.types, types().map(|it| &it.name))?;
        known("state", &filter.states, types().flat_map(|it| &it.states).map(|it| &it.name))?;
        known("area", &filter.areas, paths.iter().flat_map(|paths| paths.values()))?;
        known("wiki", &filter.wikis, wikis.iter().flatten().map(|it| &it.name))
    }

    /// Stops covering projects that are gone, once the service has said so of each of their items.
    pub(super) async fn retire(&self, vanished: Vec<Covered>) -> Result<()> {
        for Covered { id, name, .. } in vanished {
            self.write(move |db| {
                if db.value("SELECT EXISTS (SELECT 1 FROM items WHERE project = ?)", [&name])? {
                    return Ok(());
                }
                db.remove_wikis(&name, &[])?;
                db.update_state(|state| state.projects.retain(|project| project.id != id))
            })
            .await?;
        }
        Ok(())
    }
}

/// Marks what a change of name or filter, or a full sync, makes out of date.
fn reconcile(db: &mut Writer, new: &mut Covered, state: &State, full: bool) -> SqlResult<()> {
    let Some(old) = state.projects.iter().find(|old| old.id == new.id) else {
        // Some of its items may have been fetched one by one.
        return db.mark_project(&new.name);
    };
    if full || old.name != new.name || old.filter.no_comments != new.filter.no_comments {
        db.mark_project(&old.name)?;
        db.move_pages(&old.name, &new.name)?;
    }
    if full {
        db.run("UPDATE pages SET version = '' WHERE project = ?", [&new.name])?;
        let Covered { id, name, filter, .. } = new.clone();
        *new = Covered { id, name, filter, ..Covered::default() };
    } else if old.filter != new.filter {
        (new.listed, new.wikis_read) = (false, false);
    }
    Ok(())
}

fn known<'a>(noun: &str, given: &[String], valid: impl Iterator<Item = &'a String>) -> Result<()> {
    let valid: std::collections::BTreeSet<_> = valid.collect();
    match given.iter().find(|given| !valid.iter().any(|it| same_name(it, given))) {
        Some(unknown) => {
            let message = format!("no project being synced has the {noun} `{unknown}`");
            Err(Error::bad_input(message).suggest(unknown, valid))
        }
        None => Ok(()),
    }
}

impl FilterChange {
    fn within(&self, project: &str) -> Self {
        match self {
            Self::Keep => Self::Keep,
            Self::Replace(filter) => Self::Replace(filter.within(project)),
            Self::Widen(filter) => Self::Widen(filter.within(project)),
        }
    }

    fn applied(&self, old: Option<&Filter>) -> Filter {
        match (self, old) {
            (Self::Keep, old) => old.cloned().unwrap_or_default(),
            (Self::Widen(more), Some(old)) => old.or(more),
            (Self::Replace(new) | Self::Widen(new), _) => new.clone(),
        }
    }
}
