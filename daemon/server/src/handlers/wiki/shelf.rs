//! The wikis that a command can mean.

use std::sync::Arc;

use ado_azure::wiki::Wiki;
use ado_protocol::wiki::WikiChoice;
use ado_protocol::{Error, Result, same_name};

use crate::session::Session;

pub(super) struct Shelf {
    /// The one that was named, or else the project's, each on the branch to use.
    pub chosen: Vec<Wiki>,
    /// Those that a path can start with the name of. None, once a wiki is named.
    others: Arc<Vec<Wiki>>,
}

impl Shelf {
    pub async fn load(session: &Session, choice: &WikiChoice) -> Result<Self> {
        match Self::from_cache(session, choice).await {
            Ok(shelf) if !shelf.chosen.is_empty() => Ok(shelf),
            // It may be new.
            _ => {
                session.client.forget_cached();
                Self::from_cache(session, choice).await
            }
        }
    }

    async fn from_cache(
        session: &Session,
        WikiChoice { wiki, branch }: &WikiChoice,
    ) -> Result<Self> {
        let client = &session.client;
        let project = async {
            let Some(project) = session.project_if_any() else { return Ok(None) };
            client.project(project).await.map(Some)
        };
        let (all, project) = tokio::try_join!(client.cached("wikis", client.wikis(None)), project)?;
        let is_near = |wiki: &Wiki| project.as_ref().is_none_or(|it| it.is(&wiki.project_id));
        let is_named = |it: &&Wiki| {
            wiki.iter().all(|name| same_name(name, &it.name) || same_name(name, &it.id))
        };
        let mut chosen: Vec<_> = all.iter().filter(is_named).cloned().collect();
        if wiki.is_none() || chosen.iter().any(is_near) {
            chosen.retain(is_near);
        }
        if let Some(name) = wiki.as_ref().filter(|_| chosen.is_empty()) {
            let error = Error::not_found(format!("there is no wiki `{name}`"));
            return Err(error.suggest(name, all.iter().map(|it| &it.name)));
        }
        if let Some(branch) = branch {
            chosen = on_branch(&chosen, branch)?;
        }
        let is_open = wiki.is_none() && branch.is_none();
        Ok(Self { chosen, others: if is_open { all } else { Arc::default() } })
    }

    /// Reads `/Fleet manual/Fuel` as search writes a path that two wikis have.
    pub fn led_by_name<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a Wiki, &'a str)> {
        let first = path.split('/').nth(1).unwrap_or_default();
        let rest = path.get(1 + first.len()..).unwrap_or_default();
        let named =
            self.others.iter().filter(move |it| same_name(&it.name, first) && !rest.is_empty());
        named.map(move |wiki| (wiki, rest))
    }

    /// Where a new page goes: the only wiki, or else the project's own.
    pub fn usual(&self) -> Result<&Wiki> {
        let own: Vec<_> = self.chosen.iter().filter(|wiki| wiki.kind == "projectWiki").collect();
        match (&self.chosen[..], &own[..]) {
            ([], _) => Err(no_wiki()),
            ([only], _) | (_, &[only]) => Ok(only),
            (several, _) => {
                Err(Error::bad_input("there are several wikis, so name one with --wiki")
                    .suggest("", several.iter().map(|wiki| &wiki.name)))
            }
        }
    }

    /// Whether neither a wiki nor a branch was named.
    pub fn is_open(&self) -> bool {
        !self.others.is_empty()
    }
}

pub(super) fn no_wiki() -> Error {
    Error::not_found("the project has no wiki")
        .hint("create one in the browser, or name another project's with --wiki")
}

fn on_branch(wikis: &[Wiki], branch: &str) -> Result<Vec<Wiki>> {
    let found: Vec<_> = wikis.iter().filter_map(|wiki| wiki.on(branch)).collect();
    if found.is_empty() {
        let published = wikis.iter().flat_map(|wiki| &wiki.versions).map(|it| &it.version);
        let error = Error::bad_input(format!("no wiki is published from the branch `{branch}`"));
        return Err(error.suggest(branch, published));
    }
    Ok(found)
}
