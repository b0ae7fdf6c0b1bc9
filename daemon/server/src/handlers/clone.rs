//! The git clone that the caller is in: what it is a clone of, and its branches.

use ado_protocol::repos::Repository;
use ado_protocol::{Error, Result, same_name};

use crate::call::Call;
use crate::session::Session;
use crate::target::Location;
use crate::{git, program};

impl Call {
    /// Runs git in the caller's work tree.
    pub async fn git(&self, arguments: &[&str]) -> Result<String> {
        let tree = git::work_tree(self.context()).ok_or_else(|| {
            Error::bad_input("this folder is not in a git repository")
                .hint("run this inside a clone")
        })?;
        let mut git = git::command(&self.context().environment, Some(tree));
        program::run(git.args(arguments), "").await
    }

    /// The short name of the branch that is checked out where the caller is, if one is.
    pub async fn current_branch(&self) -> Result<Option<String>> {
        let Some(head) = git::head(self.context()) else { return Ok(None) };
        // A repository that keeps its refs in tables has `.invalid` there.
        if let Some(name) = head.trim_end().strip_prefix("ref: refs/heads/")
            && name != ".invalid"
        {
            return Ok(Some(name.into()));
        }
        Ok(Some(self.git(&["branch", "--show-current"]).await?).filter(|it| !it.is_empty()))
    }

    /// A branch as an argument gives it, where `.` is the current one.
    pub async fn given_branch(&self, given: Option<&str>) -> Result<Option<String>> {
        match given.map(str::trim) {
            Some(".") => self.current_branch().await?.ok_or_else(no_branch).map(Some),
            // An unset shell variable must not turn into the default.
            Some("") => Err(Error::bad_input("an empty name is no branch")
                .hint("name one, or give `.` for the current one")),
            other => Ok(other.map(Into::into)),
        }
    }

    pub async fn origin_is(&self, session: &Session, repository: &Repository) -> bool {
        let organization = session.client.organization();
        let is_it = |origin: Location| {
            let Ok((its, Some(project))) = origin.split(std::slice::from_ref(organization)) else {
                return false;
            };
            its == *organization
                && same_name(&project, &repository.project.name)
                && origin.repo().is_some_and(|repo| same_name(repo, &repository.name))
        };
        let origin = self.daemon().remotes.origin(self.context()).await;
        origin.as_deref().and_then(Location::parse).is_some_and(is_it)
    }

    /// Whether the commit `from` is `to`, or comes before it.
    pub async fn leads_to(&self, from: &str, to: &str) -> bool {
        self.git(&["merge-base", "--is-ancestor", "--end-of-options", from, to]).await.is_ok()
    }

    /// Gives the ref that now holds origin's `branch`.
    pub async fn fetch_branch(&self, branch: &str) -> Result<String> {
        let [local, remote] = refs(branch);
        self.git(&["check-ref-format", &local]).await?;
        self.git(&["fetch", "--quiet", "origin", &format!("+{local}:{remote}")]).await?;
        Ok(remote)
    }

    pub async fn has_branch(&self, branch: &str) -> bool {
        self.git(&["rev-parse", "--verify", &refs(branch)[0]]).await.is_ok()
    }

    /// A new branch starts at the fetched one. Left to itself, git would replace ignored files,
    /// and leave the commits of a detached head behind.
    pub async fn switch_to(&self, branch: &str) -> Result<()> {
        let holders = self.git(&["for-each-ref", "--count=1", "--contains=HEAD"]).await;
        if holders.is_ok_and(|refs| refs.is_empty()) {
            return Err(Error::conflict("the commit that is checked out is on no branch")
                .hint("keep it with `git branch NAME`, or leave it with `git switch`"));
        }
        if self.has_branch(branch).await {
            return self.git(&["switch", KEEP_IGNORED, "--", branch]).await.map(drop);
        }
        let ([local, remote], create) = (refs(branch), format!("--create={branch}"));
        // `--track` fails in a clone of a single branch.
        self.git(&["switch", KEEP_IGNORED, "--no-track", &create, &remote]).await?;
        self.git(&["config", &format!("branch.{branch}.remote"), "origin"]).await?;
        self.git(&["config", &format!("branch.{branch}.merge"), &local]).await.map(drop)
    }

    pub async fn fast_forward(&self, to: &str) -> Result<()> {
        self.git(&["merge", "--ff-only", KEEP_IGNORED, to]).await.map(drop)
    }
}

const KEEP_IGNORED: &str = "--no-overwrite-ignore";

/// The local ref, and origin's.
fn refs(branch: &str) -> [String; 2] {
    ["heads", "remotes/origin"].map(|place| format!("refs/{place}/{branch}"))
}

pub(super) fn no_branch() -> Error {
    Error::bad_input("no git branch is checked out here").hint("give the branch's name")
}
