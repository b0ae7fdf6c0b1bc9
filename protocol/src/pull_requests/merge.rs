//! Ending a pull request: merging it now or later, or abandoning it.

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{PullRequest, Which};
use crate::{Effect, Operation, Outcome, TEXT_OR_FILE};

/// Merge a pull request, and wait until the service has done so.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CompletePullRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    #[command(flatten)]
    #[serde(flatten)]
    pub how: How,
    /// Merge only if the branch is still at this commit.
    #[arg(long, value_name = "ID")]
    pub commit: Option<String>,
    /// Merge though policies are not met, for this reason.
    #[arg(long, value_name = "REASON")]
    pub bypass_policy: Option<String>,
}

impl Operation for CompletePullRequest {
    const METHOD: &'static str = "pr.complete";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<PullRequest>;
}

/// Have a pull request merge by itself as soon as its policies are met, which may be at once.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SetAutoComplete {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
    #[command(flatten)]
    #[serde(flatten)]
    pub how: How,
    /// Turn auto-complete off.
    #[arg(long, alias = "off", conflicts_with = "How")]
    pub cancel: bool,
}

impl Operation for SetAutoComplete {
    const METHOD: &'static str = "pr.auto_complete";
    // Setting it is weighty, and cancelling is not.
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<PullRequest>;
}

/// Abandon a pull request. It can be reactivated.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AbandonPullRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub which: Which,
}

impl Operation for AbandonPullRequest {
    const METHOD: &'static str = "pr.abandon";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<PullRequest>;
}

#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct How {
    /// How to merge (default: as set on the pull request, or else a merge commit).
    #[arg(long)]
    pub strategy: Option<MergeStrategy>,
    /// The same as --strategy squash.
    #[arg(long, conflicts_with = "strategy")]
    pub squash: bool,
    /// Whether to delete the source branch afterwards.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub delete_branch: Option<bool>,
    /// Whether to move the linked work items to their next state.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub transition_work_items: Option<bool>,
    /// The merge commit's message.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub message: Option<String>,
}

#[derive(Debug, Clone, Copy, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MergeStrategy {
    #[value(alias = "noFastForward")]
    Merge,
    Squash,
    Rebase,
    #[value(alias = "rebaseMerge")]
    RebaseMerge,
}

/// The service's `completionOptions`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MergeOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge_strategy: Option<String>,
    pub delete_source_branch: bool,
    pub transition_work_items: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge_commit_message: Option<String>,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

impl How {
    /// The service replaces the options whole, so those already set are sent again, but never a
    /// bypass of policies.
    pub fn over(self, set: Option<MergeOptions>) -> MergeOptions {
        let mut set = set.unwrap_or_default();
        // `az` sets only this older spelling, which counts when there is no strategy.
        if set.rest.remove("squashMerge").is_some_and(|it| it == true) {
            set.merge_strategy.get_or_insert_with(|| "squash".into());
        }
        set.rest.retain(|name, _| name == "autoCompleteIgnoreConfigIds");
        let strategy = self.strategy.or(self.squash.then_some(MergeStrategy::Squash));
        let strategy = strategy.map(|strategy| match strategy {
            MergeStrategy::Merge => "noFastForward",
            MergeStrategy::Squash => "squash",
            MergeStrategy::Rebase => "rebase",
            MergeStrategy::RebaseMerge => "rebaseMerge",
        });
        MergeOptions {
            merge_strategy: strategy.map(Into::into).or(set.merge_strategy),
            delete_source_branch: self.delete_branch.unwrap_or(set.delete_source_branch),
            transition_work_items: self.transition_work_items.unwrap_or(set.transition_work_items),
            merge_commit_message: self.message.or(set.merge_commit_message),
            rest: set.rest,
        }
    }
}
