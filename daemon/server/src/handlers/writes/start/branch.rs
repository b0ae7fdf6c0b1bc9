//! The branch on which an item is worked on.

use ado_azure::branch_links::{branch_in, link_to};
use ado_azure::repos::Repo;
use ado_azure::{Client, Permit};
use ado_protocol::repos::{Branch, Repository, branch_name};
use ado_protocol::work_items::{Relation, StartWork, WorkItem};
use ado_protocol::{Error, ErrorKind, Result, words_of};

use crate::session::Session;

const LONGEST_NAME: usize = 50;

pub(super) struct WorkBranch {
    pub repository: Repository,
    pub name: String,
    /// Where it is to start, or `None` if it exists.
    pub base: Option<Branch>,
}

impl WorkBranch {
    pub async fn plan(
        session: &Session,
        item: &WorkItem,
        asked: &StartWork,
    ) -> Result<Option<Self>> {
        if asked.no_branch {
            return Ok(None);
        }
        let usual = Repo { project: item.project(), name: item.project() };
        let client = &session.client;
        let repository = client.repository(session.chosen_repo().unwrap_or(usual)).await;
        let repository = repository.map_err(|error| {
            let nearest = error.cause.hint.iter().map(|hint| format!("; {hint}"));
            let hint = format!("pass --repo or --no-branch{}", nearest.collect::<String>());
            if error.kind() == ErrorKind::NotFound { error.cause.hint(hint) } else { error.cause }
        })?;

        // The title may have changed since the item was first started.
        let mut linked = item.relations.iter().filter_map(|link| branch_in(link, &repository));
        let earlier = linked.find(|name| name.starts_with(&format!("{}-", item.id)));
        let given = asked.branch.as_deref().map(|name| branch_name(name).to_owned());
        let name = given.or(earlier).unwrap_or_else(|| usual_name(item));
        if name.is_empty() || name.starts_with('-') {
            return Err(Error::bad_input(format!("`{name}` cannot be the name of a branch")));
        }
        let from = asked.from.as_ref().or(repository.default_branch.as_ref()).ok_or_else(|| {
            Error::bad_input(format!("the repository {} is empty", repository.name))
                .hint("push a first commit, or pass --no-branch")
        })?;
        let repo = Repo::from(&repository);
        let (existing, base) =
            tokio::try_join!(client.branch(repo, &name), client.branch(repo, from))?;
        let base = base.ok_or_else(|| {
            Error::bad_input(format!("{} has no branch `{from}`", repository.name))
                .hint("`ado repo branches` lists them")
        })?;
        Ok(Some(Self { base: existing.is_none().then_some(base), repository, name }))
    }

    /// The link that `item` lacks.
    pub fn link_from(&self, item: &WorkItem) -> Option<Relation> {
        let mut linked = item.relations.iter().filter_map(|it| branch_in(it, &self.repository));
        linked.all(|name| name != self.name).then(|| link_to(&self.repository, &self.name))
    }

    /// What [`Self::create`] will do.
    pub fn creation(&self) -> Option<String> {
        let (name, repository) = (&self.name, &self.repository.name);
        let base = branch_name(&self.base.as_ref()?.name);
        Some(format!("Create the branch {name} in {repository}, from {base}"))
    }

    pub async fn create(&self, client: &Client, permit: Permit) -> Result<()> {
        let Some(base) = &self.base else { return Ok(()) };
        let repo = Repo::from(&self.repository);
        match client.create_branch(permit, repo, &self.name, &base.object_id).await {
            Err(unknown) if unknown.kind() == ErrorKind::OutcomeUnknown => {
                let now = client.branch(repo, &self.name).await.ok().flatten();
                now.map(drop).ok_or(unknown.cause)
            }
            created => Ok(created?),
        }
    }
}

/// `42-fix-the-login`, in whole words.
fn usual_name(item: &WorkItem) -> String {
    let title = item.title().to_lowercase().replace(['\'', '’'], "");
    let mut name = item.id.to_string();
    for word in words_of(&title) {
        if name.chars().count() + word.chars().count() >= LONGEST_NAME {
            break;
        }
        name = format!("{name}-{word}");
    }
    // A bare number could be taken for the start of a commit's id.
    if name.contains('-') { name } else { name + "-work" }
}
