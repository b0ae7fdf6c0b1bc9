//! The exact change to one work item.

use std::collections::BTreeSet;

use ado_azure::Client;
use ado_azure::patch::{Patch, Subject};
use ado_protocol::identity::Person;
use ado_protocol::work_items::{Relation, WorkItem, fields, label};
use ado_protocol::{Time, shortened};
use serde_json::{Map, Value};

use super::links::{link_name, link_target};
use crate::journal::Step;

#[derive(Clone, Default)]
pub(super) struct Draft {
    /// As it was read. A new item has id 0, and only a project and a type.
    pub before: WorkItem,
    /// Those that differ from `before`'s. Null clears a field.
    pub values: Map<String, Value>,
    /// What a new item gets in a second save, since it must start in its first state.
    pub later: Map<String, Value>,
    /// The fields that get their first text, as Markdown.
    pub markdown: Vec<String>,
    pub link: Vec<Relation>,
    pub unlink: Vec<Relation>,
    /// The place in the plan of a parent that has yet to be created.
    pub awaited_parent: Option<usize>,
}

impl Draft {
    pub fn of(before: WorkItem) -> Self {
        Self { before, ..Self::default() }
    }

    pub fn blank(project: &str) -> Self {
        let fields = Map::from_iter([(fields::PROJECT.into(), project.into())]);
        Self::of(WorkItem { fields, ..WorkItem::default() })
    }

    pub fn is_new(&self) -> bool {
        self.before.id == 0
    }

    pub fn changes_nothing(&self) -> bool {
        let links = self.link.len() + self.unlink.len();
        self.values.is_empty() && links == 0 && self.awaited_parent.is_none()
    }

    /// A text field as it will be.
    pub fn text(&self, field: &str) -> &str {
        self.values.get(field).map_or(self.before.text(field), |it| it.as_str().unwrap_or_default())
    }

    /// "Bug 7: Title", or for a new item "Bug: Title".
    pub fn label(&self) -> String {
        match self.is_new() {
            true => format!("{}: {}", self.text(fields::TYPE), self.text(fields::TITLE)),
            false => self.before.label(),
        }
    }

    pub fn set(&mut self, field: &str, value: Value) {
        if !holds(&self.before, field, &value) {
            self.values.insert(field.into(), value);
        }
    }

    pub fn add_link(&mut self, link: Relation) {
        if !self.before.has_link(&link) {
            self.link.push(link);
        }
    }

    pub fn remove_links(&mut self, unwanted: impl Fn(&Relation) -> bool) {
        self.unlink.extend(self.before.relations.iter().filter(|it| unwanted(it)).cloned());
    }

    pub fn set_parent(&mut self, client: &Client, parent: Option<u32>) {
        self.remove_links(|link| link.rel == fields::PARENT_LINK && link.item_id() != parent);
        if let Some(parent) = parent {
            self.add_link(client.item_link(fields::PARENT_LINK, parent));
        }
    }

    pub fn is_linked_to_itself(&self) -> bool {
        self.link.iter().any(|link| link.item_id() == Some(self.before.id))
    }

    /// The other work items whose links change too.
    pub fn far_ends(&self) -> impl Iterator<Item = u32> {
        self.link.iter().chain(&self.unlink).filter_map(Relation::item_id)
    }

    /// A line for each field and link. With `exact`, no new value is shortened.
    pub fn lines(&self, exact: bool) -> Vec<String> {
        let values = self.values.iter().chain(&self.later).map(|(field, value)| {
            let format = if self.markdown.contains(field) { " (Markdown)" } else { "" };
            // Indented, so that a line of the text cannot pass for another change.
            let new = if exact { shown(value).replace('\n', "\n    ") } else { brief(value) };
            let old = (!self.is_new()).then(|| brief(&held(&self.before, field)) + " → ");
            format!("{}{format}: {}{new}", label(field), old.unwrap_or_default())
        });
        let link = |verb, link: &Relation| {
            let target = link_target(link);
            let comment = link.attribute("comment").map(|it| format!(" ({it:?})"));
            format!("{verb} link: {} {target}{}", link_name(link), comment.unwrap_or_default())
        };
        values
            .chain(self.unlink.iter().map(|it| link("Remove", it)))
            .chain(self.link.iter().map(|it| link("Add", it)))
            .collect()
    }

    pub fn patch(&self) -> (Subject<'_>, Patch) {
        let before = &self.before;
        let (subject, mut patch) = match self.is_new() {
            true => {
                let (project, kind) = (before.project(), before.text(fields::TYPE));
                (Subject::New { project, kind }, Patch::default())
            }
            false => (Subject::Existing(before.id), Patch::at(before.rev)),
        };
        // First, since a move to another project changes the links' addresses.
        patch = patch.unlink(before, |link| self.unlink.iter().any(|it| it.is_same(link)));
        for (field, value) in &self.values {
            patch = match value {
                Value::Null => patch.clear(field),
                _ if field == fields::TAGS && before.fields.contains_key(field) => {
                    patch.replace(field, value)
                }
                _ => patch.add(field, value),
            };
        }
        patch = self.markdown.iter().fold(patch, |patch, field| patch.markdown(field));
        (subject, self.link.iter().fold(patch, Patch::link))
    }

    /// Whether `item` has all of this change.
    pub fn is_in(&self, item: &WorkItem) -> bool {
        self.values.iter().all(|(field, value)| holds(item, field, value))
            && self.link.iter().all(|link| item.has_link(link))
            && !self.unlink.iter().any(|link| item.has_link(link))
    }

    /// What the journal needs to reverse this change, which led to `after`.
    pub fn step(&self, after: &WorkItem) -> Step {
        if self.is_new() {
            return Step::Appeared(after.clone());
        }
        // A change of state can reassign an item.
        let touched = self.values.keys().map(String::as_str).chain([fields::ASSIGNED_TO]);
        let fields = touched
            .filter(|field| {
                *field == fields::HISTORY || !holds(after, field, &held(&self.before, field))
            })
            .map(|field| (field.into(), [held(&self.before, field), held(after, field)]));
        let (linked, unlinked) = (self.link.clone(), self.unlink.clone());
        Step::Updated { id: after.id, fields: fields.collect(), linked, unlinked }
    }
}

/// A field's value in the form that a patch takes.
pub(super) fn held(item: &WorkItem, field: &str) -> Value {
    match item.fields.get(field) {
        // This one holds the last revision's comment, and a write adds another.
        _ if field == fields::HISTORY => Value::Null,
        Some(value @ Value::Object(_)) => {
            Person::from_field(value).map_or_else(|| value.clone(), |it| it.with_address().into())
        }
        value => value.cloned().unwrap_or_default(),
    }
}

/// Whether the field has `value`, however that is spelt.
pub(super) fn holds(item: &WorkItem, field: &str, value: &Value) -> bool {
    let tags = |text| split_tags(text).map(str::to_lowercase).collect::<BTreeSet<_>>();
    match (&held(item, field), value) {
        (Value::Number(held), Value::Number(value)) => held.as_f64() == value.as_f64(),
        (Value::String(held), Value::String(value)) if field == fields::TAGS => {
            tags(held) == tags(value)
        }
        (Value::String(held), Value::String(value)) if held.ends_with('Z') && held != value => {
            matches!((held.parse::<Time>(), value.parse()), (Ok(held), Ok(value)) if held == value)
        }
        (held, value) => held == value,
    }
}

pub(super) fn split_tags(text: &str) -> impl Iterator<Item = &str> {
    text.split([';', ',']).map(str::trim).filter(|tag| !tag.is_empty())
}

pub(super) fn shown(value: &Value) -> String {
    match value {
        Value::Null => "(empty)".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// A value on one short line.
pub(super) fn brief(value: &Value) -> String {
    const LONGEST: usize = 70;
    shortened(&shown(value), LONGEST).replace(char::is_whitespace, " ")
}
