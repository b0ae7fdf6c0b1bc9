//! Listing and reading pull requests.

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ChangedFile, PullRequest, Threads, Which};
use crate::repos::short_id;
use crate::{Cell, Document, Done, Effect, Operation, Render, Row, Table, Time};

/// List the pull requests of the repository in use, or else of the whole project, newest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListPullRequests {
    /// Only those in this state (default active).
    #[arg(long)]
    pub status: Option<StatusFilter>,
    /// Only those that you created.
    #[arg(long, conflicts_with = "author")]
    pub mine: bool,
    /// Only those that this person created.
    #[arg(long, alias = "creator", value_name = "PERSON")]
    pub author: Option<String>,
    /// Only those where you are a reviewer.
    #[arg(long, conflicts_with = "reviewer")]
    pub reviewer_me: bool,
    /// Only those where this person is a reviewer.
    #[arg(long, value_name = "PERSON")]
    pub reviewer: Option<String>,
    /// Only other people's published ones that ask you or a team of yours, and lack that vote.
    #[arg(long, conflicts_with_all = ["reviewer", "mine", "status"])]
    pub waiting: bool,
    /// Only those into this branch.
    #[arg(long, value_name = "BRANCH")]
    pub target: Option<String>,
    /// Only those from this branch.
    #[arg(long, value_name = "BRANCH")]
    pub source: Option<String>,
    /// Look in every repository of the project.
    #[arg(long)]
    pub all_repos: bool,
    /// The most pull requests to list (default 50).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl ListPullRequests {
    pub fn waiting_on_me() -> Self {
        Self { waiting: true, ..Self::default() }
    }

    pub fn my_own() -> Self {
        Self { mine: true, ..Self::default() }
    }
}

impl Operation for ListPullRequests {
    const METHOD: &'static str = "pr.list";
    const EFFECT: Effect = Effect::Read;
    type Output = PullRequestList;
}

#[derive(Debug, Clone, Copy, Default, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StatusFilter {
    #[default]
    Active,
    Completed,
    Abandoned,
    All,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PullRequestList(pub Vec<PullRequest>);

impl Render for PullRequestList {
    fn render(&self) -> Document {
        let several = self.0.iter().any(|it| it.connection.is_some());
        let columns = ["ID", "Status", "Repository", "Author", "Created", "Branch", "Title"];
        let row = |it: &PullRequest| {
            let cells = [
                Cell::new(it.id).link(&it.web_url),
                it.state(),
                Cell::new(&it.repository.name),
                Cell::new(&it.created_by.display_name),
                it.creation_date.into(),
                it.source().into(),
                Cell::new(&it.title),
            ];
            it.connection.iter().map(Cell::new).chain(cells).collect()
        };
        let columns = several.then_some("Connection").into_iter().chain(columns);
        Document::new().table(Table::new(columns, self.0.iter().map(row)))
    }
}

/// Show a pull request, with its reviewers and work items.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetPullRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// Include the comment threads.
    #[arg(long, alias = "comments")]
    pub threads: bool,
    /// Include the changed files.
    #[arg(long)]
    pub files: bool,
}

impl Operation for GetPullRequest {
    const METHOD: &'static str = "pr.get";
    const EFFECT: Effect = Effect::Read;
    type Output = PullRequestDetail;
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PullRequestDetail {
    #[serde(flatten)]
    pub pull_request: PullRequest,
    pub work_items: Vec<LinkedItem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<ChangedFile>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads: Option<Threads>,
}

impl Render for PullRequestDetail {
    fn render(&self) -> Document {
        let mut page = self.pull_request.summary().text(&self.pull_request.description);
        if !self.work_items.is_empty() {
            page = page.section("Work items").table(Table::of(&self.work_items));
        }
        if let Some(files) = &self.files {
            page = page.section(format!("Files ({})", files.len())).table(Table::of(files));
        }
        if let Some(threads) = &self.threads {
            page = page.section(format!("Threads ({})", threads.0.len())).append(threads.render());
        }
        page
    }
}

/// One that the caller cannot read has only its id.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LinkedItem {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub state: String,
    pub title: String,
}

impl Row for LinkedItem {
    const COLUMNS: &'static [&'static str] = &["ID", "Type", "State", "Title"];

    fn cells(&self) -> Vec<Cell> {
        [&self.id.to_string(), &self.kind, &self.state, &self.title].map(Cell::new).into()
    }
}

/// List a pull request's commits, newest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListCommits {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// The most commits to list (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListCommits {
    const METHOD: &'static str = "pr.commits";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Commit>;
}

/// In the service's own shape.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Commit {
    pub commit_id: String,
    pub author: Signature,
    pub comment: String,
    pub comment_truncated: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Signature {
    pub name: String,
    pub email: String,
    pub date: Option<Time>,
}

impl Row for Commit {
    const COLUMNS: &'static [&'static str] = &["Commit", "Author", "Date", "Subject"];

    fn cells(&self) -> Vec<Cell> {
        let Signature { name, date, .. } = &self.author;
        let subject = self.comment.lines().next();
        vec![short_id(&self.commit_id).into(), name.into(), (*date).into(), subject.into()]
    }
}

/// Fetch a pull request's branch into this clone, and switch to it.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CheckOutPullRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
}

impl Operation for CheckOutPullRequest {
    const METHOD: &'static str = "pr.checkout";
    // It puts somebody else's code in the work tree, which is not for a model to decide.
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}
