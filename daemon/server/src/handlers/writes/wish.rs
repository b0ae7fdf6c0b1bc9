//! What the caller asked of an item, checked against its project's process.

use std::collections::HashSet;

use ado_azure::process::{Field, ItemType};
use ado_protocol::work_items::{ItemValues, fields};
use ado_protocol::{Error, Result};
use futures::future::{OptionFuture, join_all};
use serde_json::Value;

use super::draft::{Draft, split_tags};
use super::values::Reader;
use crate::call::Call;
use crate::handlers::meta::{field_named, type_named};
use crate::session::Session;

/// Fields and their values, as typed.
#[derive(Default, Clone)]
pub(super) struct Wish {
    pub values: Vec<(Key, String)>,
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Key {
    /// The first of these fields that the item's type has.
    FirstOf(&'static [&'static str]),
    /// A reference or display name.
    Named(String),
}

impl Key {
    pub const BODY: Self = Self::FirstOf(&[fields::REPRO_STEPS, fields::DESCRIPTION]);
    pub const POINTS: Self = Self::FirstOf(&[fields::STORY_POINTS, fields::EFFORT, fields::SIZE]);
    const REASON: Self = Self::FirstOf(&[fields::RESOLVED_REASON, fields::REASON]);

    pub fn named(field: &str) -> Self {
        Self::Named(field.into())
    }
}

impl Wish {
    pub fn of(asked: &ItemValues) -> Result<Self> {
        let flags = [
            (Key::named(fields::TYPE), asked.kind.clone()),
            (Key::named(fields::TITLE), asked.title.clone()),
            (Key::named(fields::STATE), asked.state.clone()),
            (Key::REASON, asked.reason.clone()),
            (Key::named(fields::ASSIGNED_TO), asked.assigned_to.clone()),
            (Key::named(fields::AREA), asked.area.clone()),
            (Key::named(fields::ITERATION), asked.iteration.clone()),
            (Key::named(fields::PRIORITY), asked.priority.map(|it| it.to_string())),
            (Key::POINTS, asked.story_points.map(|it| it.to_string())),
            (Key::named(fields::TAGS), asked.tags.clone()),
            (Key::BODY, asked.description.clone()),
            (Key::named(fields::ACCEPTANCE_CRITERIA), asked.acceptance_criteria.clone()),
        ];
        let mut values: Vec<_> =
            flags.into_iter().filter_map(|(k, text)| Some((k, text?))).collect();
        for field in &asked.fields {
            let (name, text) = field.split_once('=').ok_or_else(|| {
                Error::bad_input(format!("the field `{field}` has no value"))
                    .hint("write NAME=VALUE, or NAME= to clear it")
            })?;
            values.push((Key::named(name.trim()), text.into()));
        }
        Ok(Self { values, add_tags: asked.add_tags.clone(), remove_tags: Vec::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.add_tags.is_empty() && self.remove_tags.is_empty()
    }

    /// The text given for a field, if it was named by its reference name.
    pub fn get(&self, field: &str) -> Option<&str> {
        let is_it = |key: &Key| matches!(key, Key::Named(name) if name == field);
        self.values.iter().find(|(key, _)| is_it(key)).map(|(_, text)| text.as_str())
    }

    /// Puts this wish into `draft`, or says which part of it the process does not allow.
    pub async fn fill(&self, call: &Call, session: &Session, mut draft: Draft) -> Result<Draft> {
        let known = session.client.fields().await?;
        let given = |field: &str| {
            let is_it =
                |name: &str| field_named(&known, name).is_ok_and(|it| it.reference_name == field);
            let named = |key: &Key| matches!(key, Key::Named(name) if is_it(name));
            self.values.iter().find(|(key, _)| named(key)).map(|(_, text)| text.trim())
        };
        if let Some(project) = given(fields::PROJECT) {
            let project = session.client.project(project).await?;
            place(&mut draft, fields::PROJECT, &project.name);
        }
        let project = draft.text(fields::PROJECT).to_owned();
        let types = session.item_types(&project).await?;
        let kind = type_named(&types, given(fields::TYPE).unwrap_or(draft.text(fields::TYPE)))?;
        place(&mut draft, fields::TYPE, &kind.name);
        if project != draft.before.project() {
            draft.set(fields::AREA, project.as_str().into());
            draft.set(fields::ITERATION, project.as_str().into());
        }

        let reader = Reader { call, session, project: &project, kind };
        let mut seen = HashSet::new();
        for (key, text) in &self.values {
            let field = writable(&known, kind, key)?;
            let name = field.reference_name.as_str();
            if !seen.insert(name) {
                return Err(Error::bad_input(format!("{} is given twice", field.name)));
            }
            // An export's Description column must not overwrite a Bug's steps.
            let is_exported = *key == Key::BODY
                && !text.is_empty()
                && text == draft.before.text(fields::DESCRIPTION);
            if name != fields::PROJECT && name != fields::TYPE && !is_exported {
                reader.read(field, text, &mut draft).await?;
            }
        }
        self.retag(&mut draft);
        if draft.text(fields::TITLE).is_empty() {
            return Err(Error::bad_input("a work item needs a title"));
        }
        let state = draft.text(fields::STATE);
        if draft.is_new() && !state.is_empty() && kind.first_state() != Some(state) {
            for field in [fields::STATE, fields::REASON, fields::RESOLVED_REASON] {
                draft.later.extend(draft.values.shift_remove_entry(field));
            }
        }
        Ok(draft)
    }

    fn retag(&self, draft: &mut Draft) {
        if self.add_tags.is_empty() && self.remove_tags.is_empty() {
            return;
        }
        let removed = self.remove_tags.iter().flat_map(|it| split_tags(it));
        let mut seen: HashSet<_> = removed.map(str::to_lowercase).collect();
        let added = self.add_tags.iter().flat_map(|it| split_tags(it));
        let tags = split_tags(draft.text(fields::TAGS)).chain(added);
        let tags =
            tags.filter(|tag| seen.insert(tag.to_lowercase())).collect::<Vec<_>>().join("; ");
        draft.set(fields::TAGS, if tags.is_empty() { Value::Null } else { tags.into() });
    }
}

/// Asks at once for all that filling `wishes` is likely to need, so that it comes from the cache.
/// Failures are met again, and reported, when the answer is really needed.
pub(super) async fn prefetch(call: &Call, session: &Session, wishes: &[&Wish]) {
    let Session { client, .. } = session;
    let project = session.project_if_any();
    let people = wishes.iter().filter_map(|wish| wish.get(fields::ASSIGNED_TO));
    let people: HashSet<_> = people.filter(|it| !it.is_empty()).collect();
    let _ = tokio::join!(
        client.fields(),
        client.signed_in(),
        OptionFuture::from(project.map(|it| client.project(it))),
        OptionFuture::from(project.map(|it| prefetch_project(call, session, it, wishes))),
        join_all(people.into_iter().map(|it| client.person(it))),
    );
}

/// The part of [`prefetch`] that differs by project.
pub(super) async fn prefetch_project(
    call: &Call,
    session: &Session,
    project: &str,
    wishes: &[&Wish],
) {
    let first = |field| wishes.iter().find_map(|wish| wish.get(field));
    let _ = tokio::join!(
        session.client.item_types(project),
        OptionFuture::from(first(fields::AREA).map(|text| session.area(project, text))),
        OptionFuture::from(first(fields::ITERATION).map(|it| session.iteration(call, project, it))),
    );
}

/// A new item's project and type go in its address rather than its patch.
fn place(draft: &mut Draft, field: &str, name: &str) {
    if draft.is_new() {
        draft.before.fields.insert(field.into(), name.into());
    } else {
        draft.set(field, name.into());
    }
}

fn writable<'a>(known: &'a [Field], kind: &ItemType, key: &Key) -> Result<&'a Field> {
    let field = match key {
        Key::Named(name) => field_named(known, name)?,
        Key::FirstOf(names) => {
            field_named(known, names.iter().find(|it| kind.has(it)).unwrap_or(&names[0]))?
        }
    };
    let refused = |why: &str| Error::bad_input(format!("{} {why}", field.name));
    match field.reference_name.as_str() {
        fields::PARENT => Err(refused("is a link, not a field").hint("use --parent")),
        // A node's id could be another project's, which would move the item unseen.
        "System.AreaId" | "System.IterationId" => Err(refused("is set by its path")),
        _ if field.read_only => Err(refused("is read-only").hint("leave it out")),
        // The service would take the value, and show it nowhere.
        name if !kind.has(name) => Err(refused(&format!("is not a field of a {}", kind.name))
            .hint(format!("see `ado meta fields --type {:?}`", kind.name))),
        _ => Ok(field),
    }
}
