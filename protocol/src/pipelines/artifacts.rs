//! What a run published.

use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::RunChoice;
use crate::wording::size;
use crate::{Cell, Effect, Operation, Row};

/// List a run's artifacts.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListArtifacts {
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: RunChoice,
}

impl Operation for ListArtifacts {
    const METHOD: &'static str = "run.artifacts";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Artifact>;
}

/// Save a run's artifacts, each as NAME.zip.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DownloadArtifacts {
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: RunChoice,
    /// The artifacts to save (default: all).
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// The folder to save them in (default: the current one).
    #[arg(long, alias = "dir", value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Replace files that exist.
    #[arg(long)]
    pub force: bool,
}

impl Operation for DownloadArtifacts {
    const METHOD: &'static str = "run.download";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Downloaded>;
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    pub name: String,
    /// `PipelineArtifact`, `Container`, `FilePath` and others.
    #[serde(rename = "type")]
    pub kind: String,
    /// Of its files, before they are zipped.
    pub bytes: Option<u64>,
    pub download_url: String,
}

impl Row for Artifact {
    const COLUMNS: &[&str] = &["Name", "Type", "Size"];

    fn cells(&self) -> Vec<Cell> {
        vec![Cell::new(&self.name), Cell::new(&self.kind), self.bytes.map(size).into()]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Downloaded {
    pub name: String,
    pub path: PathBuf,
    pub bytes: u64,
}

impl Row for Downloaded {
    const COLUMNS: &[&str] = &["Artifact", "Saved as", "Size"];

    fn cells(&self) -> Vec<Cell> {
        vec![Cell::new(&self.name), Cell::new(self.path.display()), size(self.bytes).into()]
    }
}
