//! Creating and editing a pull request, and linking work items to it.

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LinkedItem, PullRequest, PullRequestDetail, Which};
use crate::{Effect, Operation, Outcome, TEXT_OR_FILE};

/// Create a pull request from a pushed branch, and link the work items that it names.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CreatePullRequest {
    /// The title (default: the subject of the branch's first commit).
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Markdown, of at most 4,000 characters.
    #[arg(long, value_name = TEXT_OR_FILE, allow_hyphen_values = true)]
    pub description: Option<String>,
    /// The branch to merge (default: the current one).
    #[arg(long, value_name = "BRANCH")]
    pub source: Option<String>,
    /// The branch to merge into (default: the default branch).
    #[arg(long, value_name = "BRANCH")]
    pub target: Option<String>,
    /// Create it as a draft.
    #[arg(long)]
    pub draft: bool,
    /// Optional reviewers, by name or address.
    #[arg(long, alias = "reviewer", value_name = "PERSON", value_delimiter = ',')]
    pub reviewers: Vec<String>,
    /// Required reviewers, by name or address.
    #[arg(long, value_name = "PERSON", value_delimiter = ',')]
    pub required: Vec<String>,
    /// Work items to link, by id or URL.
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub work_items: Vec<String>,
    /// Do not link the work items that the branch, title, description and commits name.
    #[arg(long)]
    pub no_link: bool,
}

impl Operation for CreatePullRequest {
    const METHOD: &'static str = "pr.create";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<PullRequestDetail>;
}

/// Change a pull request. Whatever is not given stays as it is.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UpdatePullRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// A new title.
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// A new description: Markdown, of at most 4,000 characters.
    #[arg(long, value_name = TEXT_OR_FILE, allow_hyphen_values = true)]
    pub description: Option<String>,
    /// Lines to add to the end of the description.
    #[arg(long, value_name = TEXT_OR_FILE, allow_hyphen_values = true)]
    pub append: Option<String>,
    /// Another branch to merge into.
    #[arg(long, value_name = "BRANCH")]
    pub target: Option<String>,
    /// Turn it into a draft.
    #[arg(long, conflicts_with = "publish")]
    pub draft: bool,
    /// Publish a draft.
    #[arg(long, alias = "ready")]
    pub publish: bool,
    /// Abandon or reactivate it. Completing is an operation of its own.
    #[arg(long)]
    pub status: Option<Standing>,
}

impl Operation for UpdatePullRequest {
    const METHOD: &'static str = "pr.update";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<PullRequest>;
}

#[derive(Debug, Clone, Copy, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Active,
    Abandoned,
}

/// Link work items to a pull request, or unlink them.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LinkWorkItems {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// The work items, by id or URL.
    #[arg(long, value_name = "ID", value_delimiter = ',', required = true)]
    pub work_items: Vec<String>,
    /// Unlink them.
    #[arg(long)]
    pub remove: bool,
}

impl Operation for LinkWorkItems {
    const METHOD: &'static str = "pr.link";
    const EFFECT: Effect = Effect::Write;
    /// Those of the items that are now as asked.
    type Output = Outcome<Vec<LinkedItem>>;
}
