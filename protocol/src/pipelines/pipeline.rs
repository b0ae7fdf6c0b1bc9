//! Listing, showing and running pipelines.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row, Table};

/// List a project's pipelines, each with its latest run.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListPipelines {
    /// Only pipelines whose name contains this.
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// The most pipelines to list (default: all).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ListPipelines {
    const METHOD: &'static str = "pipeline.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Pipeline>;
}

/// Show a pipeline and its latest runs.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct GetPipeline {
    /// The pipeline's name, id or URL.
    pub pipeline: String,
}

impl Operation for GetPipeline {
    const METHOD: &'static str = "pipeline.get";
    const EFFECT: Effect = Effect::Read;
    type Output = PipelineDetail;
}

/// Queue a run of a pipeline.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct RunPipeline {
    /// The pipeline's name, id or URL.
    pub pipeline: String,
    /// The branch, or a full ref (default: the current branch in a clone of the pipeline's
    /// repository, else the pipeline's default branch).
    #[arg(long)]
    pub branch: Option<String>,
    /// Parameters of the YAML file, each as NAME=VALUE.
    #[arg(long = "parameter", short, aliases = ["param", "parameters"], value_name = "NAME=VALUE")]
    #[serde(default)]
    pub parameters: Vec<String>,
    /// Variables, each as NAME=VALUE.
    #[arg(long = "variable", aliases = ["var", "variables"], value_name = "NAME=VALUE")]
    #[serde(default)]
    pub variables: Vec<String>,
}

impl Operation for RunPipeline {
    const METHOD: &'static str = "pipeline.run";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<Run>;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pipeline {
    pub id: u32,
    pub name: String,
    /// Such as `Release\Nightly`. Empty at the top.
    pub folder: String,
    pub project: String,
    /// `enabled`, `paused` or `disabled`.
    pub queue_status: String,
    /// Like the next three, missing from lists.
    pub repository: Option<String>,
    pub default_branch: Option<String>,
    pub yaml_file: Option<String>,
    /// The variables that a run may set.
    pub variables: Vec<String>,
    pub latest_run: Option<Run>,
    pub url: String,
}

impl Pipeline {
    /// Its name, after its folder if it has one.
    pub fn path(&self) -> String {
        format!("{}\\{}", self.folder, self.name).trim_start_matches('\\').into()
    }
}

impl Row for Pipeline {
    const COLUMNS: &[&str] = &["ID", "Pipeline", "Latest run", "Status", "Queued"];

    fn cells(&self) -> Vec<Cell> {
        let latest = self.latest_run.as_ref();
        vec![
            Cell::new(self.id).link(&self.url),
            self.path().into(),
            latest.map(Run::id_cell).into(),
            latest.map(|run| run.status.cell()).into(),
            latest.and_then(|run| run.queued).into(),
        ]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PipelineDetail {
    #[serde(flatten)]
    pub pipeline: Pipeline,
    pub runs: Vec<Run>,
}

impl Render for PipelineDetail {
    fn render(&self) -> Document {
        let pipeline = &self.pipeline;
        Document::new()
            .title(format!("Pipeline {}: {}", pipeline.id, pipeline.path()))
            .field("Repository", pipeline.repository.as_ref())
            .field("Default branch", pipeline.default_branch.as_ref())
            .field("File", pipeline.yaml_file.as_ref())
            .field("Variables", pipeline.variables.join(", "))
            .field("Queue", &pipeline.queue_status)
            .field("URL", &pipeline.url)
            .section("Latest runs")
            .table(Table::of(&self.runs))
    }
}
