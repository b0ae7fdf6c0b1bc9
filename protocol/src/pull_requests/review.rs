//! Reviewers and their votes.

use std::fmt;

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Which;
use crate::identity::Person;
use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row, Tone};

/// Vote on a pull request, which makes you one of its reviewers.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct CastVote {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// Your vote. `none` takes it back.
    #[schemars(required)]
    pub vote: Option<Vote>,
}

impl Operation for CastVote {
    const METHOD: &'static str = "pr.vote";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Reviewer>;
}

/// List a pull request's reviewers, after adding and removing any that are given.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EditReviewers {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    /// People to add, by name or address.
    #[arg(long, value_name = "PERSON", value_delimiter = ',')]
    pub add: Vec<String>,
    /// People whose approval is to be required.
    #[arg(long, value_name = "PERSON", value_delimiter = ',')]
    pub required: Vec<String>,
    /// People to remove.
    #[arg(long, value_name = "PERSON", value_delimiter = ',')]
    pub remove: Vec<String>,
}

impl Operation for EditReviewers {
    const METHOD: &'static str = "pr.reviewers";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Vec<Reviewer>>;
}

/// Each has the service's number for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Vote {
    Approve = 10,
    #[value(alias = "suggest")]
    ApproveWithSuggestions = 5,
    #[value(alias = "reset")]
    None = 0,
    #[value(alias = "wait")]
    WaitForAuthor = -5,
    Reject = -10,
}

impl fmt::Display for Vote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Approve => "approved",
            Self::ApproveWithSuggestions => "approved with suggestions",
            Self::None => "no vote",
            Self::WaitForAuthor => "waiting for the author",
            Self::Reject => "rejected",
        })
    }
}

/// In the service's own shape.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reviewer {
    #[serde(flatten)]
    pub person: Person,
    pub vote: i32,
    pub is_required: bool,
    pub has_declined: bool,
    /// A group, whose vote is that of a member.
    pub is_container: bool,
}

impl Reviewer {
    pub fn cast(&self) -> Vote {
        match self.vote {
            10.. => Vote::Approve,
            1.. => Vote::ApproveWithSuggestions,
            0 => Vote::None,
            -9.. => Vote::WaitForAuthor,
            _ => Vote::Reject,
        }
    }

    fn stance(&self) -> Cell {
        match self.vote {
            0 if self.has_declined => Cell::new("declined"),
            0 => Cell::new(self.cast()),
            vote => Cell::new(self.cast()).tone(if vote > 0 { Tone::Good } else { Tone::Bad }),
        }
    }
}

impl fmt::Display for Reviewer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let required = if self.is_required { "required, " } else { "" };
        write!(f, "{} ({required}{})", self.person.display_name, self.stance().text)
    }
}

impl Render for Reviewer {
    fn render(&self) -> Document {
        Document::new().text(self.to_string())
    }
}

impl Row for Reviewer {
    const COLUMNS: &'static [&'static str] = &["Reviewer", "Address", "Role", "Vote"];

    fn cells(&self) -> Vec<Cell> {
        let Person { display_name, unique_name, .. } = &self.person;
        let role = if self.is_required { "required" } else { "optional" };
        vec![display_name.into(), unique_name.into(), role.into(), self.stance()]
    }
}
