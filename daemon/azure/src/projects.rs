//! An organization's projects.

use std::sync::Arc;

use ado_protocol::{Error, same_name};
use serde::Deserialize;

use crate::{Client, Request, Result};

#[derive(Debug, Clone, Deserialize)]
pub struct Project {
    pub id: String,
    pub name: String,
}

impl Project {
    /// Whether this is its id, or its name in any letter case.
    pub fn is(&self, name_or_id: &str) -> bool {
        self.id.eq_ignore_ascii_case(name_or_id) || same_name(&self.name, name_or_id)
    }
}

impl Client {
    /// Every project that the credential can see, live.
    pub async fn projects(&self) -> Result<Vec<Project>> {
        Ok(self.list(Request::get("projects").query("$top", 500), None).await?.items)
    }

    /// Like [`Self::projects`], but up to five minutes old.
    pub async fn known_projects(&self) -> Result<Arc<Vec<Project>>> {
        self.cached("projects", self.projects()).await
    }

    /// One project by name or id, or an error that offers the nearest names.
    pub async fn project(&self, name_or_id: &str) -> Result<Arc<Project>> {
        let find = async {
            let projects = self.projects().await?;
            projects.iter().find(|project| project.is(name_or_id)).cloned().ok_or_else(|| {
                Error::bad_input(format!("{} has no project `{name_or_id}`", self.organization()))
                    .suggest(name_or_id, projects.iter().map(|project| &project.name))
                    .into()
            })
        };
        self.cached(name_or_id, find).await
    }
}
