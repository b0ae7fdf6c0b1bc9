//! A pull request, in the service's own shape.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{MergeOptions, Reviewer, Vote};
use crate::identity::Person;
use crate::planning::Team;
use crate::repos::{Repository, branch_name};
use crate::{Cell, Document, Render, Time, Tone};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PullRequest {
    #[serde(rename = "pullRequestId")]
    pub id: u32,
    pub title: String,
    pub description: String,
    /// Lists have only the first 400 characters of a description. This is ado's own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub description_may_be_cut: bool,
    /// `active`, `completed` or `abandoned`.
    pub status: String,
    pub is_draft: bool,
    pub repository: Repository,
    pub source_ref_name: String,
    pub target_ref_name: String,
    pub created_by: Person,
    pub creation_date: Option<Time>,
    pub reviewers: Vec<Reviewer>,
    /// How the trial merge went. It says nothing of policies.
    pub merge_status: String,
    pub last_merge_source_commit: CommitRef,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto_complete_set_by: Option<Person>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completion_options: Option<MergeOptions>,
    /// Its page in the browser. This is ado's own.
    pub web_url: String,
    /// Which organization it is from, when several were asked. This is ado's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CommitRef {
    pub commit_id: String,
}

impl PullRequest {
    pub fn project(&self) -> &str {
        &self.repository.project.name
    }

    pub fn source(&self) -> &str {
        branch_name(&self.source_ref_name)
    }

    pub fn target(&self) -> &str {
        branch_name(&self.target_ref_name)
    }

    pub fn is_active(&self) -> bool {
        self.status == "active"
    }

    pub fn is_completed(&self) -> bool {
        self.status == "completed"
    }

    pub fn is_from_fork(&self) -> bool {
        self.rest.get("forkSource").is_some_and(Value::is_object)
    }

    pub fn reviewer(&self, person: &Person) -> Option<&Reviewer> {
        self.reviewers.iter().find(|it| it.person.id.eq_ignore_ascii_case(&person.id))
    }

    /// Whether it is somebody else's, is published, and lacks the vote of this reviewer or, unless
    /// they have answered, of one of their teams.
    pub fn waits_on(&self, person: &Person, teams: &[Team]) -> bool {
        let is_silent = |it: &Reviewer| it.cast() == Vote::None && !it.has_declined;
        let is_theirs = self.created_by.id.eq_ignore_ascii_case(&person.id);
        let is_a_team =
            |it: &&Reviewer| teams.iter().any(|team| team.id.eq_ignore_ascii_case(&it.person.id));
        let is_asked = match self.reviewer(person) {
            Some(own) => is_silent(own),
            None => self.reviewers.iter().filter(is_a_team).any(is_silent),
        };
        self.is_active() && !self.is_draft && !is_theirs && is_asked
    }

    /// `pull request 42 (Its title)`.
    pub fn label(&self) -> String {
        format!("pull request {} ({})", self.id, self.title)
    }

    pub(super) fn state(&self) -> Cell {
        match self.status.as_str() {
            "active" if self.is_draft => Cell::new("draft").tone(Tone::Quiet),
            "active" => Cell::new("active").tone(Tone::Good),
            other => other.into(),
        }
    }

    /// The title and the facts, without the description.
    pub(super) fn summary(&self) -> Document {
        let automatic = self.auto_complete_set_by.as_ref().filter(|_| self.is_active());
        let reviewers: Vec<_> = self.reviewers.iter().map(Reviewer::to_string).collect();
        let conflicts = (self.merge_status == "conflicts").then_some("has conflicts");
        Document::new()
            .title(format!("Pull request {}: {}", self.id, self.title))
            .field("Status", self.state())
            .field("Repository", format!("{}/{}", self.project(), self.repository.name))
            .field("Branches", format!("{} into {}", self.source(), self.target()))
            .field("Merge", Cell::from(conflicts).tone(Tone::Bad))
            .field("Auto-complete", automatic.map(|it| format!("set by {}", it.display_name)))
            .field("Author", &self.created_by.display_name)
            .field("Created", self.creation_date)
            .field("Reviewers", reviewers.join(", "))
            .field("URL", &self.web_url)
    }
}

impl Render for PullRequest {
    fn render(&self) -> Document {
        self.summary()
    }
}
