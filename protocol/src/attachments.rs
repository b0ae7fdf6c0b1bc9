//! The files attached to a work item.

use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::Image;
use crate::{Cell, Document, Effect, Operation, Outcome, Render, Row};

/// Attach files to a work item.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UploadAttachments {
    /// A work item's id or pasted URL.
    #[arg(value_name = "ID")]
    pub id: String,
    /// Files of at most 60 MB each.
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// A remark to show beside them.
    #[arg(long, value_name = crate::TEXT_OR_FILE)]
    pub comment: Option<String>,
}

impl Operation for UploadAttachments {
    const METHOD: &'static str = "wi.attach.upload";
    const EFFECT: Effect = Effect::Write;
    type Output = Outcome<Vec<AttachedFile>>;
}

/// List a work item's attachments, oldest first.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListAttachments {
    /// A work item's id or pasted URL.
    #[arg(value_name = "ID")]
    pub id: String,
}

impl Operation for ListAttachments {
    const METHOD: &'static str = "wi.attach.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<AttachedFile>;
}

/// Save a work item's attachments and inline images. No file is ever replaced.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DownloadAttachments {
    /// A work item's id or pasted URL.
    #[arg(value_name = "ID")]
    pub id: String,
    /// Only the files with these names or GUIDs.
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// The folder to save them in (default: attachments/ID).
    #[arg(long, value_name = "DIR")]
    pub output: Option<PathBuf>,
}

impl Operation for DownloadAttachments {
    const METHOD: &'static str = "wi.attach.download";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<SavedFile>;
}

/// Look at the screenshots in a work item's text, comments and attachments.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GetImages {
    /// A work item's id or pasted URL.
    pub id: String,
    /// Only the images with these names or GUIDs.
    pub names: Vec<String>,
}

impl Operation for GetImages {
    const METHOD: &'static str = "wi.images";
    const EFFECT: Effect = Effect::Read;
    type Output = ItemImages;
}

/// Each with its caption.
#[derive(Debug, Serialize, Deserialize)]
pub struct ItemImages(pub Vec<(String, Image)>);

impl Render for ItemImages {
    fn render(&self) -> Document {
        if self.0.is_empty() {
            return Document::new().text("No images.");
        }
        self.0.iter().zip(1..).fold(Document::new(), |page, ((caption, _), number)| {
            page.field(format!("Image {number}"), caption)
        })
    }

    fn images(&self) -> Vec<Image> {
        self.0.iter().map(|(_, image)| image.clone()).collect()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AttachedFile {
    pub name: String,
    pub size: Option<u64>,
    pub guid: String,
    pub comment: Option<String>,
    /// The name under which it is saved: safe on every system, and unique within its item.
    pub file_name: String,
}

impl Row for AttachedFile {
    const COLUMNS: &'static [&'static str] = &["Name", "Bytes", "GUID", "Comment"];

    fn cells(&self) -> Vec<Cell> {
        let Self { name, size, guid, comment, .. } = self;
        vec![name.into(), size.map(Cell::new).into(), guid.into(), comment.as_ref().into()]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedFile {
    pub guid: String,
    pub path: PathBuf,
}

impl Row for SavedFile {
    const COLUMNS: &'static [&'static str] = &["Saved"];

    fn cells(&self) -> Vec<Cell> {
        vec![Cell::new(self.path.display())]
    }
}
