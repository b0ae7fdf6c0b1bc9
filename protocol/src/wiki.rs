//! Wikis and their pages.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row, TEXT_OR_FILE};

/// List a project's wikis.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListWikis {}

impl Operation for ListWikis {
    const METHOD: &'static str = "wiki.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<ListedWiki>;
}

/// List the pages of a project's wikis, each before those beneath it.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListPages {
    /// Only this page and those beneath it.
    #[arg(value_name = "PATH")]
    pub under: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: WikiChoice,
}

impl Operation for ListPages {
    const METHOD: &'static str = "wiki.pages";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<ListedPage>;
}

/// Read a wiki page, live from the service.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetPage {
    /// The page's path, file path, id or URL.
    pub page: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: WikiChoice,
}

impl Operation for GetPage {
    const METHOD: &'static str = "wiki.get";
    const EFFECT: Effect = Effect::Read;
    type Output = ShownPage;
}

/// Create a wiki page, in the project's own wiki unless another is named.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CreatePage {
    /// The new page's path, such as `/Runbooks/Roll-back plan`. Its parent must exist.
    pub path: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub text: PageText,
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: WikiChoice,
}

impl Operation for CreatePage {
    const METHOD: &'static str = "wiki.create";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<SavedPage>;
}

/// Replace a wiki page's text in place, so that its id and links stay.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EditPage {
    /// The page's path, file path, id or URL.
    pub page: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub text: PageText,
    /// Add the text to the end of the page instead.
    #[arg(long)]
    pub append: bool,
    /// The ETag of the version that you read. If the page has changed since, nothing is written.
    #[arg(long, alias = "rev")]
    pub etag: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub choice: WikiChoice,
}

impl Operation for EditPage {
    const METHOD: &'static str = "wiki.edit";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<SavedPage>;
}

#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PageText {
    /// Markdown.
    #[arg(value_name = TEXT_OR_FILE, allow_hyphen_values = true)]
    pub content: String,
    /// The message of the commit.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub message: Option<String>,
}

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WikiChoice {
    /// A wiki's name or id (default: those of the project).
    #[arg(long, value_name = "NAME")]
    pub wiki: Option<String>,
    /// Which published branch of a code wiki (default: its first).
    #[arg(long, value_name = "BRANCH")]
    pub branch: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedWiki {
    pub id: String,
    pub name: String,
    /// `projectWiki` or `codeWiki`.
    #[serde(rename = "type")]
    pub kind: String,
    pub branches: Vec<String>,
    pub folder: String,
    pub url: String,
}

impl Row for ListedWiki {
    const COLUMNS: &'static [&'static str] = &["Name", "Type", "Branches", "Folder"];

    fn cells(&self) -> Vec<Cell> {
        let Self { name, kind, branches, folder, url, .. } = self;
        vec![Cell::new(name).link(url), kind.into(), branches.join(", ").into(), folder.into()]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedPage {
    pub wiki: String,
    pub path: String,
    /// Its file in the wiki's repository.
    pub file: String,
}

impl Row for ListedPage {
    const COLUMNS: &'static [&'static str] = &["Wiki", "Path"];

    fn cells(&self) -> Vec<Cell> {
        vec![Cell::new(&self.wiki), Cell::new(&self.path)]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ShownPage {
    /// The oldest servers give none.
    pub id: Option<u32>,
    pub wiki: String,
    pub path: String,
    pub file: String,
    pub etag: String,
    /// By id, so that it outlasts a rename.
    pub url: String,
    pub content: String,
}

impl Render for ShownPage {
    fn render(&self) -> Document {
        Document::new()
            .title(&self.path)
            .field("Wiki", &self.wiki)
            .field("ETag", &self.etag)
            .field("URL", &self.url)
            .text(&self.content)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedPage(pub ShownPage);

impl Render for SavedPage {
    fn render(&self) -> Document {
        let ShownPage { wiki, path, etag, url, .. } = &self.0;
        Document::new()
            .text(format!("Saved {path} in {wiki}."))
            .field("ETag", etag)
            .field("URL", url)
    }
}
