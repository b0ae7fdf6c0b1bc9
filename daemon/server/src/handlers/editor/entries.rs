//! Items, pull requests and runs as lines of a list.

use ado_mirror::Outline;
use ado_protocol::editor::{Entry, EntryKind};
use ado_protocol::pipelines::Run;
use ado_protocol::pull_requests::PullRequest;
use ado_protocol::work_items::StateCategory;
use ado_protocol::{Tone, one_line};

use super::folder::Folder;

impl Folder {
    pub fn item_entry(&self, item: &Outline) -> Entry {
        let tone = tone(item.category);
        let description = dotted([&item.kind, &item.state, &item.assignee]);
        Entry { tone, description, ..self.plain_item_entry(item.id, &item.title) }
    }

    pub fn plain_item_entry(&self, id: u32, title: &str) -> Entry {
        let sign = if self.is_ours { "#" } else { "AB#" };
        Entry {
            kind: EntryKind::Item,
            label: one_line(&format!("#{id} {title}")),
            description: String::new(),
            tone: Tone::Plain,
            url: self.item_url(id),
            reference: Some(format!("{sign}{id}")),
        }
    }

    pub fn item_url(&self, id: u32) -> String {
        self.url.join(["_workitems", "edit", &id.to_string()]).into()
    }

    pub fn pull_entry(&self, pull: &PullRequest) -> Entry {
        let author = &pull.created_by.display_name;
        Entry {
            kind: EntryKind::PullRequest,
            label: one_line(&format!("!{} {}", pull.id, pull.title)),
            description: dotted([&pull.repository.name, standing(pull), author]),
            tone: if pull.is_active() && !pull.is_draft { Tone::Plain } else { Tone::Quiet },
            url: pull.web_url.clone(),
            reference: self.is_ours.then(|| format!("!{}", pull.id)),
        }
    }
}

pub(super) fn tone(category: StateCategory) -> Tone {
    match category {
        StateCategory::InProgress => Tone::Good,
        _ if category.is_over() => Tone::Quiet,
        _ => Tone::Plain,
    }
}

pub(super) fn run_entry(run: &Run) -> Entry {
    let status = run.status.cell();
    Entry {
        kind: EntryKind::Run,
        label: one_line(&format!("{} {}", run.pipeline, run.number)),
        description: dotted([&status.text, &run.branch]),
        tone: status.tone,
        url: run.url.clone(),
        reference: None,
    }
}

pub(super) fn standing(pull: &PullRequest) -> &str {
    if pull.is_draft && pull.is_active() { "draft" } else { &pull.status }
}

pub(super) fn dotted<const N: usize>(parts: [&str; N]) -> String {
    one_line(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · "))
}
