//! One work item or wiki page in full.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attachment, ItemRecord, PageRecord};
use crate::work_items::Passage;
use crate::{Cell, Document, Effect, Operation, Render, wording};

/// Show a work item or wiki page from the local mirror, as Markdown.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Show {
    /// A work item's id or pasted URL, a wiki page's path, or a path that `search` printed.
    #[arg(required = true, value_name = "ID|PATH")]
    pub target: String,
}

impl Operation for Show {
    const METHOD: &'static str = "show";
    const EFFECT: Effect = Effect::Read;
    type Output = Shown;
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    Item {
        record: Box<ItemRecord>,
        /// Every long text field, and then each comment, as Markdown.
        texts: Vec<Passage>,
        comments: Vec<Passage>,
    },
    Page(PageRecord),
}

impl Render for Shown {
    fn render(&self) -> Document {
        let markdown = match self {
            Self::Item { record, texts, comments } => item(record, texts, comments),
            Self::Page(page) if page.content.starts_with("# ") => page.content.clone(),
            Self::Page(page) => format!("# {}\n\n{}", page.title, page.content),
        };
        Document::new().text(markdown)
    }

    fn json(&self) -> serde_json::Result<String> {
        match self {
            Self::Item { record, .. } => serde_json::to_string_pretty(record),
            Self::Page(page) => serde_json::to_string_pretty(page),
        }
    }
}

fn item(record: &ItemRecord, texts: &[Passage], comments: &[Passage]) -> String {
    let comments = comments.iter().map(|it| format!("### {}\n{}\n\n", it.heading, it.markdown));
    let images = record.inline_images.iter();
    let history = record.state_history.iter();
    let lists: [(&str, String); 4] = [
        ("Comments", comments.collect()),
        ("Attachments", record.attachments.iter().map(attachment).collect()),
        (
            "Inline Images",
            images.map(|it| format!("- {}: {}\n", it.source_field, it.local_path)).collect(),
        ),
        (
            "State History",
            history
                .map(|it| format!("- {}: {} → {}, {}\n", it.date, it.from, it.to, it.by))
                .collect(),
        ),
    ];
    let texts = texts.iter().map(|text| (text.heading.as_str(), text.markdown.clone()));
    let sections = texts.chain(lists).filter(|(_, body)| !body.is_empty());
    let sections = sections.map(|(heading, body)| format!("\n## {heading}\n{}\n", body.trim_end()));
    front_matter(record) + &sections.collect::<String>()
}

fn front_matter(record: &ItemRecord) -> String {
    let tags: Vec<_> = record.tags.split_terminator(',').map(scalar).collect();
    let entries = [
        ("id", record.id.to_string()),
        ("title", scalar(&record.title)),
        ("type", scalar(&record.kind)),
        ("state", scalar(&record.state)),
        ("project", scalar(&record.project)),
        ("area", scalar(&record.area)),
        ("iteration", scalar(&record.iteration)),
        ("assigned_to", scalar(&record.assigned_to)),
        ("tags", format!("[{}]", tags.join(","))),
        ("priority", record.priority.map(|it| it.to_string()).unwrap_or_default()),
        ("story_points", record.story_points.as_ref().map(|it| it.to_string()).unwrap_or_default()),
        ("parent_id", record.parent_id.map(|it| it.to_string()).unwrap_or_default()),
        ("created", record.created.clone()),
        ("updated", record.updated.clone()),
    ];
    let lines = entries.map(|(key, value)| format!("{key}: {value}").trim_end().to_owned());
    format!("---\n{}\n---\n", lines.join("\n"))
}

/// Quotes a text that YAML would read as something else.
fn scalar(text: &str) -> String {
    let is_plain = text.chars().next().is_none_or(char::is_alphanumeric)
        && !text.contains(['\n', '\r', '[', ']', '{', '}'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.ends_with(':');
    if is_plain { text.into() } else { serde_json::Value::from(text).to_string() }
}

fn attachment(Attachment { name, size, local_path, .. }: &Attachment) -> String {
    let size = wording::size(*size);
    let arrow = if local_path.is_empty() { "" } else { " → " };
    Cell::from(format!("- {name} ({size}){arrow}{local_path}")).line() + "\n"
}
