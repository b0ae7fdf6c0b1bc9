//! The modes of files. A list of changes has none, and git's trees do.

use std::collections::{BTreeSet, HashMap};

use ado_protocol::pull_requests::{ChangeKind, ChangedFile, CommitRef};
use futures::future::try_join_all;
use futures::try_join;
use serde::Deserialize;

use super::Push;
use crate::repos::{Repo, Version, at_version};
use crate::{Client, Result};

/// Such as `100755`, by path.
type Modes = HashMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tree {
    object_id: String,
    tree_entries: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    relative_path: String,
    mode: String,
}

impl Client {
    /// Of those `files` that `push` adds or deletes. Each of their folders costs two requests.
    pub async fn modes(&self, repo: Repo<'_>, push: &Push, files: &[ChangedFile]) -> Result<Modes> {
        let paths =
            |kind| files.iter().filter(|it| it.change == kind).map(|it| &*it.path).collect();
        let base = push.common_ref_commit.as_ref().or(push.target_ref_commit.as_ref());
        let (added, deleted) = try_join!(
            self.modes_at(repo, push.source_ref_commit.as_ref(), paths(ChangeKind::Add)),
            self.modes_at(repo, base, paths(ChangeKind::Delete))
        )?;
        Ok(added.into_iter().chain(deleted).collect())
    }

    async fn modes_at(
        &self,
        repo: Repo<'_>,
        commit: Option<&CommitRef>,
        paths: BTreeSet<&str>,
    ) -> Result<Modes> {
        let Some(commit) = commit else { return Ok(Modes::new()) };
        let folders =
            BTreeSet::from_iter(paths.iter().filter_map(|it| Some(it.rsplit_once('/')?.0)));
        let listed = folders.into_iter().map(|folder| async move {
            let item =
                repo.get("items").query("path", if folder.is_empty() { "/" } else { folder });
            let item: Tree =
                self.json(at_version(item, Version::Commit(&commit.commit_id))).await?;
            let tree: Tree = self.json(repo.get("trees").segment(item.object_id)).await?;
            let placed = |it: Entry| (format!("{folder}/{}", it.relative_path), it.mode);
            Result::<_>::Ok(Vec::from_iter(tree.tree_entries.into_iter().map(placed)))
        });
        let all = try_join_all(Vec::from_iter(listed)).await?.into_iter().flatten();
        Ok(all.filter(|(path, _)| paths.contains(path.as_str())).collect())
    }
}
