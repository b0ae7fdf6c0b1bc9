//! Takes a work item apart for storing, and puts it together again.

use std::collections::HashMap;
use std::mem;

use ado_protocol::identity::Person;
use ado_protocol::mirror::{Attachment, InlineImage};
use ado_protocol::work_items::{Comment, Relation, WorkItem, fields};
use ado_text::to_plain;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Json, Sql, SqlResult};
use crate::Definitions;

/// The long text fields that have a column of their own, in the order that they are shown.
pub const SHOWN_FIRST: [&str; 5] = [
    fields::DESCRIPTION,
    fields::REPRO_STEPS,
    fields::ACCEPTANCE_CRITERIA,
    "Custom.DevelopmentNotes",
    "Custom.Notes",
];
/// The format of a data folder's texts, beside the service's `html` and `markdown`.
pub const PLAIN: &str = "plain";
/// XML whose text is HTML.
const TEST_STEPS: &str = "Microsoft.VSTS.TCM.Steps";

/// An item made ready to store. Making it is the costly part, and needs no database.
pub struct Entry {
    pub id: u32,
    pub project: String,
    pub kind: String,
    pub state: String,
    pub area: String,
    pub has_comments: bool,
    pub files: Files,
    rev: u32,
    title: String,
    iteration: String,
    assignee: Person,
    tags: String,
    priority: Option<f64>,
    points: Option<f64>,
    parent: Option<u32>,
    /// Created, changed and closed.
    times: [Option<i64>; 3],
    /// Description, acceptance criteria, development notes, notes and the rest.
    texts: [String; 5],
    links: Vec<(u32, String)>,
    people: HashMap<String, Value>,
    fields: String,
    body: String,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Files {
    pub attachments: Vec<Attachment>,
    pub inline_images: Vec<InlineImage>,
}

impl Entry {
    pub fn new(mut item: WorkItem, definitions: &Definitions) -> Self {
        let time = |field| item.time(field).map(|time| time.0.as_millisecond());
        let parent = item.relations.iter().find(|link| link.rel == fields::PARENT_LINK);
        let link = |link: &Relation| Some((link.item_id()?, link.rel.clone()));
        let mut entry = Self {
            id: item.id,
            rev: item.rev,
            project: item.project().into(),
            kind: item.text(fields::TYPE).into(),
            state: item.text(fields::STATE).into(),
            title: item.title().into(),
            area: item.text(fields::AREA).into(),
            iteration: item.text(fields::ITERATION).into(),
            assignee: item.person(fields::ASSIGNED_TO).unwrap_or_default(),
            tags: item.tags().collect::<Vec<_>>().join(","),
            priority: item.number(fields::PRIORITY),
            points: item.points(),
            parent: (item.number(fields::PARENT).map(|id| id as u32))
                .or_else(|| parent.and_then(Relation::item_id)),
            times: [fields::CREATED_DATE, fields::CHANGED_DATE, fields::CLOSED_DATE].map(time),
            has_comments: item.number(fields::COMMENT_COUNT) != Some(0.0),
            texts: texts(&item, definitions),
            files: Files { attachments: attachments(&item), inline_images: Vec::new() },
            links: item.relations.iter().filter_map(link).collect(),
            people: HashMap::new(),
            fields: String::new(),
            body: String::new(),
        };
        let mut short = mem::take(&mut item.fields);
        short.retain(|name, value| {
            let is_long = is_long_text(name, &item, definitions);
            if is_long {
                item.fields.insert(name.clone(), value.take());
            } else if let Some(label) = label(value) {
                let identity = mem::replace(value, Value::from([label.as_str()]));
                entry.people.insert(label, identity);
            }
            !is_long
        });
        item.comments = None;
        entry.fields = serde_json::to_string(&short).unwrap_or_default();
        entry.body = serde_json::to_string(&item).unwrap_or_default();
        entry
    }

    pub(super) fn rev(&self) -> u32 {
        self.rev
    }

    pub(super) fn people(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.people.iter()
    }

    pub(super) fn insert(&self, db: &Connection) -> SqlResult<()> {
        let Self { id, rev, project, kind, state, title, area, iteration, tags, .. } = self;
        let Self { assignee, priority, points, parent, times: [created, changed, closed], .. } =
            self;
        let (address, display_name) = (assignee.address_or_name(), &assignee.display_name);
        #[rustfmt::skip]
        db.run("REPLACE INTO items VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", params![
            id, rev, project, kind, state, title, area, iteration, address, display_name, tags,
            priority, points, parent, created, changed, closed,
        ])?;
        db.run("REPLACE INTO fields VALUES (?, jsonb(?))", (id, &self.fields))?;
        db.run("REPLACE INTO bodies VALUES (?, ?)", (id, &self.body))?;

        let [description, criteria, dev_notes, notes, other] = &self.texts;
        let names = self.files.attachments.iter().map(|file| file.name.as_str());
        let other = joined([other.as_str()].into_iter().chain(names));
        let files = (self.files != Files::default()).then_some(Json(&self.files));
        let texts = (id, title, description, criteria, dev_notes, notes, other, files);
        db.run("REPLACE INTO texts VALUES (?,?,?,?,?,?,?,?)", texts)?;

        let mut link = db.prepare_cached("INSERT OR IGNORE INTO links VALUES (?, ?, ?)")?;
        self.links.iter().try_for_each(|(target, rel)| link.execute((id, target, rel)).map(drop))
    }
}

/// The item as the service gave it, with its comments.
pub fn restore_item(db: &Connection, id: u32) -> SqlResult<Option<WorkItem>> {
    let Some(mut item) = db.json::<WorkItem>("SELECT json FROM bodies WHERE id = ?", [id])? else {
        return Ok(None);
    };
    let short = db.json("SELECT json(json) FROM fields WHERE id = ?", [id])?;
    let mut short: Map<String, Value> = short.unwrap_or_default();
    for value in short.values_mut() {
        if let Some(label) = value.get(0).and_then(Value::as_str)
            && let Some(identity) = db.json("SELECT json FROM people WHERE label = ?", [label])?
        {
            *value = identity;
        }
    }
    short.append(&mut item.fields);
    let comments = db.json::<Vec<Comment>>("SELECT json FROM discussions WHERE item = ?", [id])?;
    Ok(Some(WorkItem { fields: short, comments: Some(comments.unwrap_or_default()), ..item }))
}

fn is_long_text(field: &str, item: &WorkItem, definitions: &Definitions) -> bool {
    SHOWN_FIRST.contains(&field)
        || item.multiline_fields_format.contains_key(field)
        || definitions.is_long_text(field)
}

/// The text of a field that is known not to be HTML.
pub fn as_typed(item: &WorkItem, field: &str) -> Option<String> {
    let text = item.text(field);
    match item.multiline_fields_format.get(field) {
        Some(format) if format == PLAIN => Some(text.into()),
        _ => item.is_markdown(field).then(|| ado_text::from_stored_markdown(text)),
    }
}

pub fn texts(item: &WorkItem, definitions: &Definitions) -> [String; 5] {
    let plain = |field: &str| match item.text(field) {
        _ if let Some(typed) = as_typed(item, field) => typed,
        text if definitions.is_plain_text(field) => text.to_owned(),
        xml if field == TEST_STEPS => to_plain(&to_plain(&xml.replace("><", "> <"))),
        html => to_plain(html),
    };
    let other = item.fields.keys().filter_map(|field| {
        // History repeats the latest comment, and built-in short fields hold picks from a list.
        if SHOWN_FIRST.contains(&field.as_str()) || field == fields::HISTORY {
            None
        } else if is_long_text(field, item, definitions) {
            Some(plain(field))
        } else {
            let is_built_in =
                ["System.", "Microsoft.", "WEF_"].iter().any(|it| field.starts_with(it));
            (!is_built_in && item.time(field).is_none()).then(|| item.text(field).to_owned())
        }
    });
    let [description, repro_steps, criteria, dev_notes, notes] = SHOWN_FIRST.map(plain);
    let description =
        if description == repro_steps { description } else { joined([description, repro_steps]) };
    [description, criteria, dev_notes, notes, joined(other)]
}

fn joined(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut whole = String::new();
    for text in texts.into_iter().filter(|text| !text.as_ref().is_empty()) {
        whole += if whole.is_empty() { "" } else { "\n\n" };
        whole += text.as_ref();
    }
    whole
}

fn attachments(item: &WorkItem) -> Vec<Attachment> {
    let attachment = |link: &Relation| Attachment {
        name: link.attribute("name").unwrap_or_default().into(),
        size: link.attributes.get("resourceSize").and_then(Value::as_u64).unwrap_or_default(),
        guid: link.url.split('?').next().and_then(|it| it.rsplit('/').next()).unwrap_or("").into(),
        local_path: String::new(),
    };
    let links = item.relations.iter().filter(|link| link.rel == fields::ATTACHMENT_LINK);
    let mut attachments: Vec<_> = links.map(attachment).collect();
    // Relations come in no fixed order, and an exported line should not change without cause.
    attachments.sort_by(|a, b| (&a.name, &a.guid).cmp(&(&b.name, &b.guid)));
    attachments
}

/// An identity as WIQL writes it.
fn label(value: &Value) -> Option<String> {
    let name = value.get("displayName")?.as_str()?;
    Some(match value.get("uniqueName").and_then(Value::as_str) {
        Some(address) => format!("{name} <{address}>"),
        None => name.into(),
    })
}
