//! People, and who the caller is.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Document, Effect, Operation, Render};

/// A person or group, in the service's own shape.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Person {
    pub id: String,
    pub display_name: String,
    /// An e-mail address, or on Server `DOMAIN\name`.
    pub unique_name: String,
}

impl Person {
    pub fn address_or_name(&self) -> &str {
        if self.unique_name.is_empty() { &self.display_name } else { &self.unique_name }
    }

    pub fn with_address(&self) -> String {
        match self.unique_name.as_str() {
            "" => self.display_name.clone(),
            address => format!("{} <{address}>", self.display_name),
        }
    }

    /// Reads an identity field: an object, or in feeds and older servers `Name <address>`.
    pub fn from_field(value: &Value) -> Option<Self> {
        if value.get("displayName").is_some() {
            return Self::deserialize(value).ok();
        }
        // A feed can also put that text in an object of its own.
        let text = value.get("uniqueName").unwrap_or(value).as_str()?;
        let named = text.strip_suffix('>').and_then(|text| text.rsplit_once('<'));
        let (name, address) = named.unwrap_or((text, text));
        let (display_name, unique_name) = (name.trim().into(), address.into());
        Some(Self { id: String::new(), display_name, unique_name })
    }
}

/// Show who you are signed in as, and which organization, project, repository and team are in use.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct WhoAmI {}

impl Operation for WhoAmI {
    const METHOD: &'static str = "me";
    const EFFECT: Effect = Effect::Read;
    type Output = Me;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Me {
    /// Missing when signing in failed, which the reply reports as a failure.
    pub user: Option<Person>,
    /// Where the credential came from.
    pub credential: Option<String>,
    pub url: String,
    pub org: String,
    pub project: Option<String>,
    pub repo: Option<String>,
    pub team: Option<String>,
    /// Where each of `org`, `project`, `repo` and `team` came from.
    pub sources: std::collections::BTreeMap<String, String>,
}

impl Render for Me {
    fn render(&self) -> Document {
        let sourced = |key: &str, value: Option<&String>| {
            Some(format!("{} (from {})", value?, self.sources.get(key)?))
        };
        Document::new()
            .field("User", self.user.as_ref().map(Person::with_address))
            .field("Credential", self.credential.as_ref())
            .field("Organization", sourced("org", Some(&self.url)))
            .field("Project", sourced("project", self.project.as_ref()))
            .field("Repository", sourced("repo", self.repo.as_ref()))
            .field("Team", sourced("team", self.team.as_ref()))
    }
}
