//! References in a text: `#12`, `AB#12`, `!42` and URLs.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Data, Entry, Suggestion};
use crate::pull_requests::ResolveThread;
use crate::work_items::{CreateWorkItem, UpdateWorkItems};
use crate::{Effect, Operation};

/// Say what each reference stands for, in the order given.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LookUp {
    pub references: Vec<String>,
    /// Ask the service about those that the mirror lacks.
    #[arg(long)]
    pub live: bool,
}

impl Operation for LookUp {
    const METHOD: &'static str = "editor.look_up";
    const EFFECT: Effect = Effect::Read;
    type Output = Data<Vec<Lookup>>;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lookup {
    Found(Box<Summary>),
    /// The service says that there is no such thing, in this sentence.
    Missing(String),
    /// The mirror lacks it, and the service was not asked or did not answer.
    Unknown,
    /// In this folder, it refers to nothing in the user's organizations.
    Unrelated,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub title: String,
    pub state: String,
    /// Whether the work is done or was given up.
    pub is_over: bool,
    pub url: String,
    /// Why this may be out of date.
    pub caveat: Option<String>,
}

/// Give what a reference stands for as Markdown that loads and runs nothing.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Describe {
    pub reference: String,
    /// A whole page, rather than what fits in a hover.
    #[arg(long)]
    pub whole: bool,
}

impl Operation for Describe {
    const METHOD: &'static str = "editor.describe";
    const EFFECT: Effect = Effect::Read;
    type Output = Data<Option<String>>;
}

/// Complete a reference, a person or a sprint.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct CompleteReference {
    /// From its `#`, `AB#`, `!` or `@` to the cursor.
    pub typed: String,
    /// The text is for Azure DevOps, as a chat's is, whatever the folder is a clone of.
    #[arg(long)]
    #[serde(default)]
    pub anywhere: bool,
}

impl Operation for CompleteReference {
    const METHOD: &'static str = "editor.complete";
    const EFFECT: Effect = Effect::Read;
    type Output = Data<Vec<Suggestion>>;
}

/// Find work items by the start of their id or of words in their title, likeliest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FindItems {
    pub query: String,
    /// The user did not ask for work items, so a folder that is not Azure DevOps's has none.
    #[arg(long)]
    pub in_passing: bool,
}

impl Operation for FindItems {
    const METHOD: &'static str = "editor.find";
    const EFFECT: Effect = Effect::Read;
    type Output = Data<Vec<Entry>>;
}

/// List the writes that can be offered for a reference, or for a TODO that has none.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListOffers {
    pub reference: Option<String>,
    /// What the TODO says.
    pub todo: Option<String>,
    /// Its file and line.
    pub place: Option<String>,
}

impl Operation for ListOffers {
    const METHOD: &'static str = "editor.offers";
    const EFFECT: Effect = Effect::Read;
    type Output = Data<Vec<Offer>>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Offer {
    pub title: String,
    pub act: Act,
}

/// An ordinary operation, which the client calls if the user takes the offer.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Create(Box<CreateWorkItem>),
    Update(Box<UpdateWorkItems>),
    Resolve(ResolveThread),
}
