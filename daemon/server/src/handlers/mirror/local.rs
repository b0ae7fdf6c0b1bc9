//! Finds the data that a local command reads, and says how it falls short.

use std::path::PathBuf;
use std::time::Duration;

use ado_azure::Client;
use ado_mirror::{Folder, Mirror, State, Status};
use ado_protocol::mirror::{ITEMS_FILE, PAGES_FILE, Sync};
use ado_protocol::{Error, Result, counted};
use jiff::Timestamp;

use super::follower::{SWEEP_EVERY, age};
use super::registry::{Open, Shelf};
use super::sync::settings;
use crate::call::Call;
use crate::session::Session;
use crate::target::{Lead, Target};

/// An older mirror catches up before it answers, or says its age.
pub(super) const FRESH_FOR: Duration = Duration::from_secs(60);

/// What a local command reads.
pub(crate) struct Local {
    pub mirror: Mirror,
    /// The data folder that `mirror` is the index of.
    pub folder: Option<PathBuf>,
    /// The project in use, if one is known.
    pub project: Option<String>,
    /// Ways in which an answer from it may be old or partial.
    pub caveats: Vec<String>,
    /// One more, for an answer that may have wiki pages. No feed reports their changes.
    pub(super) wiki_caveat: Option<String>,
    /// Unless the service is known to be out of reach.
    pub(super) client: Option<Client>,
}

impl Call {
    /// The data folder if there is one, and otherwise the caller's mirror.
    pub(crate) async fn local(&self) -> Result<Local> {
        self.local_for(Lead::None).await
    }

    /// The same, for the organization of a URL, if one was pasted.
    pub(super) async fn local_for(&self, lead: Lead<'_>) -> Result<Local> {
        let scope = &self.context().scope;
        let mut folder = self.folder()?;
        // A folder that happens to be here does not answer for an organization that was asked for.
        let is_chosen =
            matches!(lead, Lead::Pasted(_)) || (scope.org.is_some() && scope.data_dir.is_none());
        if let Some(here) = folder.as_ref().filter(|_| is_chosen)
            && let Err(error) = settings(here, &self.target(lead).await?)
        {
            if scope.data_dir.is_some() {
                return Err(error);
            }
            folder = None;
        }
        match folder {
            Some(folder) if folder.has_data() => self.local_folder(folder).await,
            Some(folder) if scope.data_dir.is_some() => {
                let path = folder.path().display();
                Err(Error::bad_input(format!("{path} has no {ITEMS_FILE} or {PAGES_FILE}"))
                    .hint("check the path, or fill it with `ado sync --data-dir`"))
            }
            _ => self.local_mirror(self.target(lead).await?).await,
        }
    }

    /// The id of the wiki in which the mirror has `path`, if there is a mirror and it does.
    pub(crate) async fn mirrored_wiki_with(&self, session: &Session, path: &str) -> Option<String> {
        let found = Shelf::new(self, &session.target.storage).find(Some(&session.client)).await;
        found.ok()??.mirror.wiki_with(path).ok()?
    }

    pub(super) fn folder(&self) -> Result<Option<Folder>> {
        Ok(self.data_folder()?.map(|path| self.folder_at(path)))
    }

    pub(super) fn folder_at(&self, path: PathBuf) -> Folder {
        Folder::new(path, &self.daemon().home.path().join("folders"))
    }

    async fn local_folder(&self, folder: Folder) -> Result<Local> {
        let mirror = self.daemon().mirrors.open(folder.index_path())?.mirror.clone();
        let path: PathBuf = folder.path().into();
        let caveat = || {
            let settings = path.join("config.toml");
            format!(
                "comments are missing or old, as {} has include_comments = false",
                settings.display()
            )
        };
        let is_left_out = folder.settings().is_ok_and(|it| it.filter.no_comments);
        let checked = folder.checked();
        mirror.blocking(move |index| folder.index_into(index)).await?;
        let how_old = match checked {
            Some(_) => (age(checked) > FRESH_FOR).then(|| last_checked(checked)),
            None => Some(match mirror.latest_change()? {
                Some(day) => format!("may be old, as its latest change is of {day}"),
                None => last_checked(None),
            }),
        };
        let how_old = how_old.map(|it| format!("the data folder {it}; `ado sync` updates it"));
        let caveats = Vec::from_iter(how_old.into_iter().chain(is_left_out.then(caveat)));
        Ok(Local {
            mirror,
            folder: Some(path),
            project: None,
            caveats,
            wiki_caveat: None,
            client: None,
        })
    }

    /// The demo's mirror goes with each daemon, and nobody should have to know that.
    pub(crate) async fn mirror_the_demo(&self, target: &Target) -> Result<()> {
        if target.is_demo && Shelf::new(self, &target.storage).known(None)?.is_none() {
            super::sync::sync(self.clone(), Sync { projects: vec!["*".into()], ..Sync::default() })
                .await?;
        }
        Ok(())
    }

    pub(crate) async fn local_mirror(&self, target: Target) -> Result<Local> {
        let (shelf, name) = (Shelf::new(self, &target.storage), target.name.clone());
        self.mirror_the_demo(&target).await?;
        let project = target.project.as_ref().map(|project| project.value.clone());
        let client = self.sign_in(target).ok().map(|session| session.client);
        let nothing = || {
            Error::bad_input(format!("nothing from {name} is mirrored yet")).hint("run `ado sync`")
        };
        let open = shelf.find(client.as_ref()).await?.ok_or_else(nothing)?;
        let mut status = open.mirror.status()?;
        if status.state.is_blank() && !status.state.projects.is_empty() {
            let message = format!("the mirror of {name} was damaged or outdated, and is empty");
            return Err(Error::bad_input(message).hint("run `ado sync` to rebuild it"));
        } else if status.state.is_blank() {
            return Err(nothing());
        }
        if let Some(client) = &client {
            open.follow(client.clone());
            if age(status.state.checked) > FRESH_FOR {
                open.catch_up().await;
                status = open.mirror.status()?;
            }
        }
        let caveats = caveats(&open, &status, project.as_deref());
        let wiki_caveat = wiki_caveat(&status);
        let client = client.filter(|_| open.problem().is_none());
        Ok(Local {
            mirror: open.mirror.clone(),
            folder: None,
            project,
            caveats,
            wiki_caveat,
            client,
        })
    }
}

impl Local {
    /// Runs `read`, and qualifies what it answers, even if that is "there is no such thing".
    pub async fn answer<T: Send + 'static>(
        &self,
        call: &Call,
        read: impl FnOnce(&Mirror) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.caveats.iter().for_each(|caveat| call.notice(caveat));
        self.mirror.in_turn(read).await.map_err(|error| {
            let hints: Vec<_> =
                error.hint.iter().chain(&self.caveats).map(String::as_str).collect();
            Error { hint: Some(hints.join("; ")).filter(|it| !it.is_empty()), ..error.clone() }
        })
    }
}

pub(super) fn caveats(
    open: &Open,
    Status { state, missing }: &Status,
    project: Option<&str>,
) -> Vec<String> {
    let mut caveats = Vec::new();
    if !missing.is_empty() {
        caveats.push(format!(
            "the mirror still lacks {}; `ado sync` completes it",
            missing.join(", ")
        ));
    }
    if state.checked.is_some() || missing.is_empty() {
        caveats.extend(age_caveat(open, state));
    }
    if let Some(project) = project.filter(|project| !is_covered(state, project)) {
        caveats.push(format!("{project} is not mirrored; `ado sync` adds it"));
    } else if state.projects.is_empty() {
        caveats.push(
            "the mirror has only the items that were fetched; `ado sync` adds the rest".into(),
        );
    }
    let filtered: Vec<_> = (state.projects.iter())
        .filter_map(|project| Some(format!("{} ({})", project.name, project.filter.describe()?)))
        .collect();
    if !filtered.is_empty() {
        let filtered = filtered.join(", ");
        caveats.push(format!(
            "the mirror has part of {filtered}; `ado sync --no-filters` gets the rest"
        ));
    }
    caveats
}

pub(super) fn age_caveat(open: &Open, state: &State) -> Option<String> {
    (age(state.checked) > FRESH_FOR).then(|| {
        let why = open.problem().map(|problem| format!(": {}", problem.message));
        format!("the mirror {}{}", last_checked(state.checked), why.unwrap_or_default())
    })
}

pub(super) fn is_covered(state: &State, project: &str) -> bool {
    state.project(project).is_some() || state.projects.iter().any(|it| it.id == project)
}

fn wiki_caveat(Status { state, .. }: &Status) -> Option<String> {
    let with_wikis = state.projects.iter().filter(|it| !it.filter.no_wiki);
    let checked = Some(with_wikis.filter_map(|it| it.wikis_checked).min()?);
    (age(checked) > SWEEP_EVERY + FRESH_FOR).then(|| format!("the wiki {}", last_checked(checked)))
}

pub(super) fn last_checked(time: Option<Timestamp>) -> String {
    let age = age(time);
    let (count, unit) = match age.as_secs() / 60 {
        _ if time.is_none() => return "has not been checked for changes".into(),
        _ if age == Duration::MAX => {
            return "may be old, as the clock was set back since its last check".into();
        }
        minutes @ ..120 => (minutes, "minute"),
        minutes @ ..2880 => (minutes / 60, "hour"),
        minutes => (minutes / 1440, "day"),
    };
    format!("was last checked for changes {} ago", counted(count as usize, unit))
}
