//! Git repositories, their refs and their files.

use ado_protocol::Error;
use ado_protocol::pull_requests::Commit;
use ado_protocol::repos::{Branch, Repository, branch_name, branch_ref};
use serde::Deserialize;
use serde_json::json;

use crate::{Client, List, Listing, Permit, Request, Result, Streaming};

/// The most bytes of one file that are held in memory.
pub const LARGEST_FILE: usize = 16 << 20;

pub(crate) const REPOSITORIES: &str = "git/repositories";

/// Where a repository is. Each part is a name or an id.
#[derive(Debug, Clone, Copy)]
pub struct Repo<'a> {
    pub project: &'a str,
    pub name: &'a str,
}

impl<'a> From<&'a Repository> for Repo<'a> {
    fn from(repository: &'a Repository) -> Self {
        Self { project: &repository.project.id, name: &repository.id }
    }
}

impl Repo<'_> {
    /// Points a request for [`REPOSITORIES`] at this one.
    pub(crate) fn at(self, request: Request) -> Request {
        request.project(self.project).segment(self.name)
    }

    pub(crate) fn get(self, resource: &str) -> Request {
        self.at(Request::get(REPOSITORIES)).segment(resource)
    }
}

/// What a path is read at.
#[derive(Debug, Clone, Copy)]
pub enum Version<'a> {
    DefaultBranch,
    Branch(&'a str),
    Tag(&'a str),
    Commit(&'a str),
}

impl<'a> Version<'a> {
    pub fn parse(text: &'a str) -> Self {
        match text.strip_prefix("refs/tags/") {
            Some(tag) => Self::Tag(tag),
            None if text.len() == 40 && text.bytes().all(|it| it.is_ascii_hexdigit()) => {
                Self::Commit(text)
            }
            None => Self::Branch(branch_name(text)),
        }
    }
}

/// A file or a folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Item {
    pub path: String,
    pub object_id: String,
    pub is_folder: bool,
}

impl Client {
    /// The repositories of a project, or else of the whole organization.
    pub async fn repositories(&self, project: Option<&str>) -> Result<Vec<Repository>> {
        Ok(self.list(Request::get(REPOSITORIES).project(project), None).await?.items)
    }

    pub async fn repository(&self, repo: Repo<'_>) -> Result<Repository> {
        self.in_repo(repo, self.json(repo.at(Request::get(REPOSITORIES)))).await
    }

    /// The outcome of `request`, with the nearest names if there is no such repository.
    pub(crate) async fn in_repo<T>(
        &self,
        repo: Repo<'_>,
        request: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        match request.await {
            Err(error) if error.type_key == "GitRepositoryNotFoundException" => {
                let Repo { project, name } = repo;
                let known = self.repositories(Some(project)).await?;
                let error = Error::not_found(format!("{project} has no repository `{name}`"));
                Err(error.suggest(name, known.iter().map(|it| &it.name)).into())
            }
            outcome => outcome,
        }
    }

    pub async fn branches(
        &self,
        repo: Repo<'_>,
        containing: Option<&str>,
        limit: Option<usize>,
    ) -> Result<Listing<Branch>> {
        let request = repo.get("refs").query("filter", "heads/").query("$top", 1000);
        self.in_repo(repo, self.list(request.query_if("filterContains", containing), limit)).await
    }

    /// The branch of exactly this name, given short or as a full ref.
    pub async fn branch(&self, repo: Repo<'_>, name: &str) -> Result<Option<Branch>> {
        // The filter is a prefix, so `main` finds `maintenance` too.
        let request = repo.get("refs").query("filter", format!("heads/{}", branch_name(name)));
        let found = self.in_repo(repo, self.list::<Branch>(request, None)).await?;
        Ok(found.items.into_iter().find(|it| branch_name(&it.name) == branch_name(name)))
    }

    /// Makes a branch at `commit`. One that exists already is a conflict.
    pub async fn create_branch(
        &self,
        permit: Permit,
        repo: Repo<'_>,
        name: &str,
        commit: &str,
    ) -> Result<()> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Update {
            success: bool,
            update_status: String,
            custom_message: Option<String>,
        }
        let nothing = "0".repeat(40);
        let body =
            json!([{"name": branch_ref(name), "oldObjectId": nothing, "newObjectId": commit}]);
        let request = repo.at(Request::post(permit, REPOSITORIES)).segment("refs").json(&body);
        // A refusal comes inside a 200.
        let update = self.json::<List<Update>>(request).await?.value.pop().unwrap_or_default();
        let error = match update.update_status.as_str() {
            _ if update.success => return Ok(()),
            "staleOldObjectId" => Error::conflict(format!("the branch `{name}` exists already")),
            status => {
                let why = update.custom_message.as_deref().unwrap_or(status);
                Error::bad_input(format!("the service refused the branch `{name}`: {why}"))
            }
        };
        Err(error.into())
    }

    /// The commits that the branch `source` has and the branch `target` lacks, newest first.
    pub async fn commits_between(
        &self,
        repo: Repo<'_>,
        target: &str,
        source: &str,
    ) -> Result<Vec<Commit>> {
        // History is walked from `compareVersion`, and stops at `itemVersion`.
        let request = repo
            .get("commits")
            .query("searchCriteria.itemVersion.version", target)
            .query("searchCriteria.compareVersion.version", source)
            .query("searchCriteria.$top", 1000);
        Ok(self.list(request, None).await?.items)
    }

    /// A list has only the start of a long message.
    pub async fn with_whole_message(&self, repo: Repo<'_>, listed: Commit) -> Result<Commit> {
        match listed.comment_truncated {
            true => self.json(repo.get("commits").segment(&listed.commit_id)).await,
            false => Ok(listed),
        }
    }

    /// The file at `path`, or else the folder there followed by what it holds.
    pub async fn items(
        &self,
        repo: Repo<'_>,
        path: &str,
        version: Version<'_>,
    ) -> Result<Vec<Item>> {
        let request =
            repo.get("items").query("scopePath", path).query("recursionLevel", "oneLevel");
        Ok(self.in_repo(repo, self.list(at_version(request, version), None)).await?.items)
    }

    /// A file's bytes, with a Git LFS pointer replaced by what it points to.
    pub async fn file(
        &self,
        repo: Repo<'_>,
        path: &str,
        version: Version<'_>,
    ) -> Result<Streaming> {
        let request = repo.get("items").query("path", path).query("resolveLfs", true);
        self.stream(at_version(request, version).accept("application/octet-stream")).await
    }
}

pub(crate) fn at_version(request: Request, version: Version<'_>) -> Request {
    let (kind, name) = match version {
        Version::DefaultBranch => return request,
        Version::Branch(name) => ("branch", name),
        Version::Tag(name) => ("tag", name),
        Version::Commit(id) => ("commit", id),
    };
    request.query("versionDescriptor.versionType", kind).query("versionDescriptor.version", name)
}
