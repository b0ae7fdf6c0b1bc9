//! Git repositories, their branches and their files.

use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::identity::Person;
use crate::wording::size;
use crate::{Cell, Document, Effect, Operation, Render, Row};

/// List a project's git repositories.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListRepos {}

impl Operation for ListRepos {
    const METHOD: &'static str = "repo.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Repository>;
}

/// Show a repository: its default branch, size and addresses.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetRepo {
    /// A repository's name or URL (default: the one in use).
    pub name: Option<String>,
}

impl Operation for GetRepo {
    const METHOD: &'static str = "repo.get";
    const EFFECT: Effect = Effect::Read;
    type Output = Repository;
}

/// List a repository's branches.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListBranches {
    /// A repository's name or URL (default: the one in use).
    pub name: Option<String>,
    /// Only branches whose name contains this.
    #[arg(long, alias = "filter", value_name = "TEXT")]
    pub search: Option<String>,
    /// The most branches to list (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListBranches {
    const METHOD: &'static str = "repo.branches";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Branch>;
}

/// Read a file of a repository, or list a folder.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetFile {
    /// A path from the top of the repository, or the file's URL.
    pub path: String,
    /// A branch, `refs/tags/NAME` or a full commit id (default: the default branch).
    #[arg(long = "ref", alias = "branch", value_name = "REF")]
    #[serde(rename = "ref")]
    pub version: Option<String>,
    /// Save it as this file, which binary and large files need.
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace that file if it exists.
    #[arg(long, requires = "output")]
    #[serde(default)]
    pub force: bool,
}

impl Operation for GetFile {
    const METHOD: &'static str = "repo.file";
    const EFFECT: Effect = Effect::Read;
    type Output = FileContent;
}

/// In the service's own shape.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Repository {
    pub id: String,
    pub name: String,
    pub project: ProjectRef,
    /// A full ref. An empty repository has none, and neither has one inside a pull request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_branch: Option<String>,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProjectRef {
    pub id: String,
    pub name: String,
}

impl Repository {
    fn text(&self, key: &str) -> Option<&str> {
        self.rest.get(key)?.as_str()
    }

    fn size(&self) -> Option<String> {
        self.rest.get("size")?.as_u64().map(size)
    }

    fn state(&self) -> Option<&str> {
        self.rest.get("isDisabled")?.as_bool()?.then_some("disabled")
    }
}

impl Row for Repository {
    const COLUMNS: &'static [&'static str] = &["Name", "Project", "Default branch", "Size"];

    fn cells(&self) -> Vec<Cell> {
        vec![
            Cell { link: self.text("webUrl").map(Into::into), ..Cell::new(&self.name) },
            Cell::new(&self.project.name),
            self.default_branch.as_deref().map(branch_name).into(),
            self.state().map(String::from).or(self.size()).into(),
        ]
    }
}

impl Render for Repository {
    fn render(&self) -> Document {
        Document::new()
            .title(&self.name)
            .field("Project", &self.project.name)
            .field("State", self.state())
            .field("Default branch", self.default_branch.as_deref().map(branch_name))
            .field("Size", self.size())
            .field("Clone", self.text("remoteUrl"))
            .field("SSH", self.text("sshUrl"))
            .field("URL", self.text("webUrl"))
            .field("Id", &self.id)
    }
}

/// In the service's own shape.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Branch {
    /// A full ref.
    pub name: String,
    /// The commit at its tip.
    pub object_id: String,
    pub creator: Person,
}

impl Row for Branch {
    const COLUMNS: &'static [&'static str] = &["Branch", "Commit", "Created by"];

    fn cells(&self) -> Vec<Cell> {
        [branch_name(&self.name), short_id(&self.object_id), &self.creator.display_name]
            .map(Cell::new)
            .into()
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileContent {
    Text(String),
    /// The paths in a folder. Those of folders end in `/`.
    Entries(Vec<String>),
    Saved(PathBuf),
}

impl Render for FileContent {
    fn render(&self) -> Document {
        Document::new().text(match self {
            Self::Text(text) => text.clone(),
            Self::Entries(paths) => paths.join("\n"),
            Self::Saved(path) => format!("Saved {}.", path.display()),
        })
    }
}

/// `main` for `refs/heads/main`.
pub fn branch_name(reference: &str) -> &str {
    reference.strip_prefix("refs/heads/").unwrap_or(reference)
}

/// `refs/heads/main` for `main`. A full ref stays as it is.
pub fn branch_ref(name: &str) -> String {
    if name.starts_with("refs/") { name.into() } else { format!("refs/heads/{name}") }
}

/// The start of a commit id, as people quote one.
pub fn short_id(commit: &str) -> &str {
    commit.get(..8).unwrap_or(commit)
}
