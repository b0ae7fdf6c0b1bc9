//! Getting to work on an item.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Written;
use crate::{Document, Effect, Operation, Outcome, Render};

/// Take a work item: assign it to you, make it active, and create, link and check out a branch.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StartWork {
    /// A work item's id or pasted URL.
    #[arg(value_name = "ID")]
    pub id: String,
    /// The branch's name (default: the id and the title, such as `42-fix-login`).
    #[arg(long, value_name = "BRANCH")]
    pub branch: Option<String>,
    /// The branch to start from (default: the repository's default branch).
    #[arg(long, alias = "base", value_name = "BRANCH")]
    pub from: Option<String>,
    /// Only assign and activate.
    #[arg(long, conflicts_with_all = ["branch", "from"])]
    pub no_branch: bool,
    /// Leave the clone as it is.
    #[arg(long)]
    pub no_switch: bool,
}

impl Operation for StartWork {
    const METHOD: &'static str = "wi.start";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Started>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Started {
    pub written: Written,
    pub branch: Option<String>,
    /// Whether the caller's clone is now on it.
    pub switched: bool,
}

impl Render for Started {
    fn render(&self) -> Document {
        let here = if self.switched { " (checked out)" } else { "" };
        self.written.render().field("Branch", self.branch.as_ref().map(|it| format!("{it}{here}")))
    }

    fn json(&self) -> serde_json::Result<String> {
        let mut item = serde_json::to_value(self.written.items.first())?;
        (item["branch"], item["switched"]) = (self.branch.clone().into(), self.switched.into());
        serde_json::to_string_pretty(&item)
    }
}

/// Give the address of a work item's page in the browser. This asks the service nothing.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LocateWorkItem {
    /// A work item's id or pasted URL.
    #[arg(value_name = "ID")]
    pub id: String,
}

impl Operation for LocateWorkItem {
    const METHOD: &'static str = "wi.url";
    const EFFECT: Effect = Effect::Read;
    type Output = WebPage;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct WebPage {
    pub url: String,
}

impl Render for WebPage {
    fn render(&self) -> Document {
        Document::new().text(&self.url)
    }
}
