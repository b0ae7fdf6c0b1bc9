//! Finding, checking, keeping and drafting templates.

use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ReportFormat;
use crate::{Cell, Document, Done, Effect, Generated, Operation, Render, Row, TEXT_OR_FILE};

/// List the report templates: the workspace's, your own and the bundled ones.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListTemplates {
    /// Only those in this category.
    #[arg(long, value_name = "NAME")]
    pub category: Option<String>,
    /// Only those with this tag.
    #[arg(long, value_name = "TAG")]
    pub tag: Option<String>,
}

impl Operation for ListTemplates {
    const METHOD: &'static str = "report.template.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<TemplateSummary>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TemplateSummary {
    pub id: String,
    pub name: String,
    pub description: String,
    pub format: ReportFormat,
    pub category: Option<String>,
    pub tags: Vec<String>,
    pub origin: TemplateOrigin,
    /// A bundled one has none.
    pub path: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TemplateOrigin {
    /// Named by its path.
    File,
    Workspace,
    User,
    Bundled,
}

impl Row for TemplateSummary {
    const COLUMNS: &'static [&'static str] = &["Id", "Format", "From", "Category", "Description"];

    fn cells(&self) -> Vec<Cell> {
        let (format, origin) = (Cell::new(self.format), format!("{:?}", self.origin));
        let (category, about) = (self.category.as_ref(), &self.description);
        vec![(&self.id).into(), format, origin.to_lowercase().into(), category.into(), about.into()]
    }
}

/// Show a report template, and where it is from.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct ShowTemplate {
    /// Its id or its file.
    pub template: String,
}

impl Operation for ShowTemplate {
    const METHOD: &'static str = "report.template.show";
    const EFFECT: Effect = Effect::Read;
    type Output = TemplateFile;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TemplateFile {
    #[serde(flatten)]
    pub summary: TemplateSummary,
    /// With its front matter.
    pub text: String,
}

impl Render for TemplateFile {
    fn render(&self) -> Document {
        let TemplateSummary { id, name, path, .. } = &self.summary;
        let from = path.as_ref().map_or_else(|| "bundled".into(), |it| it.display().to_string());
        Document::new().title(name).field("Id", id).field("From", from).text(&self.text)
    }
}

/// Check a report template by rendering it on sample items, and on none.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct ValidateTemplate {
    /// Its id or its file.
    pub template: String,
}

impl Operation for ValidateTemplate {
    const METHOD: &'static str = "report.template.validate";
    const EFFECT: Effect = Effect::Read;
    type Output = Done;
}

/// Check a template file, and keep a copy among your own.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ImportTemplate {
    pub file: PathBuf,
    /// In lower case, with hyphens (default: from the file's name).
    #[arg(long, alias = "id", value_name = "ID")]
    pub template_id: Option<String>,
    /// Keep it in the workspace's .ado/reports, to share it.
    #[arg(long)]
    pub workspace: bool,
    /// Replace a template of that id.
    #[arg(long = "force")]
    pub overwrite: bool,
}

impl Operation for ImportTemplate {
    const METHOD: &'static str = "report.template.import";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

/// Delete a template of the workspace, or else one of your own.
#[derive(Debug, Args, Serialize, Deserialize, JsonSchema)]
pub struct RemoveTemplate {
    /// Its id.
    pub template: String,
}

impl Operation for RemoveTemplate {
    const METHOD: &'static str = "report.template.remove";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

/// Give all that a language model needs to know to write a report template.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PromptForTemplate {
    /// What the report is to show.
    #[arg(value_name = TEXT_OR_FILE)]
    pub goal: Option<String>,
    /// What the template is to write (default markdown).
    #[arg(long, value_name = "FORMAT")]
    pub output_format: Option<ReportFormat>,
}

impl Operation for PromptForTemplate {
    const METHOD: &'static str = "report.template.prompt";
    const EFFECT: Effect = Effect::Read;
    type Output = Generated;
}

/// Have your language model write a report template. It is kept only once it works.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DraftTemplate {
    /// What the report is to show.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub goal: String,
    /// In lower case, with hyphens (default: from --name).
    #[arg(long, alias = "id", value_name = "ID", required_unless_present_any = ["name", "preview"])]
    pub template_id: Option<String>,
    /// The report's title (default: the model's).
    #[arg(long, value_name = "TEXT")]
    pub name: Option<String>,
    /// What the template is to write (default markdown).
    #[arg(long, value_name = "FORMAT")]
    pub output_format: Option<ReportFormat>,
    /// For `report template list --category`.
    #[arg(long, value_name = "NAME")]
    pub category: Option<String>,
    /// For `report template list --tag`.
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub tags: Vec<String>,
    /// Print the template, and keep nothing.
    #[arg(long)]
    pub preview: bool,
    /// Keep it in the workspace's .ado/reports, to share it.
    #[arg(long)]
    pub workspace: bool,
    /// Replace a template of that id.
    #[arg(long = "force")]
    pub overwrite: bool,
    /// How long to wait for each answer of the model (default 180).
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    pub timeout: Option<u32>,
}

impl Operation for DraftTemplate {
    const METHOD: &'static str = "report.template.draft";
    const EFFECT: Effect = Effect::Admin;
    type Output = Drafted;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Drafted {
    pub id: String,
    pub text: String,
    /// None for a preview.
    pub path: Option<PathBuf>,
    /// How many times it went back to the model.
    pub repairs: usize,
}

impl Render for Drafted {
    fn render(&self) -> Document {
        let Self { id, text, path, .. } = self;
        Document::new().text(match path {
            Some(path) => format!("Saved {}. Try `ado report generate {id}`.", path.display()),
            None => text.clone(),
        })
    }
}
