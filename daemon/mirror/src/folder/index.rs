//! Reads a folder into a mirror of its own, so that the same code searches both.

use std::collections::HashMap;
use std::fs;
use std::time::SystemTime;

use ado_protocol::identity::Person;
use ado_protocol::mirror::{ITEMS_FILE, ItemRecord, PAGES_FILE, PageRecord, Remark};
use ado_protocol::work_items::{Comment, WorkItem, fields};
use ado_protocol::{Result, Time};
use serde_json::{Value, json};

use super::Folder;
use super::lines::{Line, Lines};
use crate::store::{Entry, Files, PLAIN, Revision, SHOWN_FIRST, Sql, SqlResult, Writer, abort};
use crate::{Definitions, Mirror, Page, hash};

/// A file's length and time of change.
pub(super) type Stamp = Option<(u64, SystemTime)>;

impl Folder {
    /// Brings `index` up to date with the files. Only the lines that changed are parsed.
    pub fn index_into(&self, index: &Mirror) -> Result<()> {
        for file in [ITEMS_FILE, PAGES_FILE] {
            let stamp = self.stamp(file);
            if index.read(|db| db.meta::<Stamp>(file))? == stamp {
                continue;
            }
            let lines = Lines::open(self.path.join(file))?;
            index.write(|db| {
                if file == ITEMS_FILE { index_items(db, lines) } else { index_pages(db, lines) }?;
                db.set_meta(file, &stamp)
            })?;
        }
        Ok(())
    }

    pub(super) fn stamp(&self, file: &str) -> Stamp {
        fs::metadata(self.path.join(file)).and_then(|it| Ok((it.len(), it.modified()?))).ok()
    }
}

fn index_items(db: &mut Writer, mut lines: Lines) -> SqlResult<()> {
    let known: HashMap<i64, u32> =
        db.all("SELECT hash, id FROM lines", [], |row| row.try_into())?;
    let mut seen = HashMap::with_capacity(known.len());
    while let Some(line) = lines.next().map_err(abort)? {
        let hash = hash(line.text).cast_signed();
        let id = match known.get(&hash) {
            Some(id) => *id,
            None => index_item(db, &line, hash)?,
        };
        if seen.insert(id, hash).is_some_and(|earlier| earlier != hash) {
            return Err(abort(line.fault(&format!("work item {id} is also on an earlier line"))));
        }
    }
    let mut gone = known.into_values().filter(|id| !seen.contains_key(id));
    gone.try_for_each(|id| db.remove_item(id).map(drop))
}

fn index_item(db: &mut Writer, line: &Line, hash: i64) -> SqlResult<u32> {
    let record: ItemRecord = line.parse().map_err(abort)?;
    let dates = [&record.created, &record.updated, &record.closed_date].into_iter();
    let dates = dates.chain(record.comments.iter().map(|it| &it.date));
    if let Some(date) = dates
        .chain(record.state_history.iter().map(|it| &it.date))
        .find(|date| !date.is_empty() && time(date).is_none())
    {
        return Err(abort(line.fault(&format!("`{date}` is not a date like 2027-01-31"))));
    }
    let id = record.id;
    let mut entry = Entry::new(work_item(&record), &Definitions::default());
    entry.files = Files { attachments: record.attachments, inline_images: record.inline_images };
    db.remove_item(id)?;
    db.put_item(&entry)?;
    db.put_comments(id, &Vec::from_iter(record.comments.into_iter().map(comment)))?;
    let first = record.state_history.first().map(|it| (it.from.clone(), None, String::new()));
    let later = record.state_history.into_iter().map(|it| (it.to, time(&it.date), it.by));
    for (rev, (state, changed, author)) in (1..).zip(first.into_iter().chain(later)) {
        let changed = changed.map(|time| time.0.as_millisecond());
        db.put_revision(&Revision { item: id, rev, state, changed, author })?;
    }
    db.run("INSERT INTO lines VALUES (?, ?)", (id, hash)).map(|_| id)
}

fn work_item(record: &ItemRecord) -> WorkItem {
    let project = match record.project.as_str() {
        "" => record.area.split('\\').next().unwrap_or_default(),
        project => project,
    };
    let [description, _, criteria, dev_notes, notes] = SHOWN_FIRST;
    let values = [
        (fields::PROJECT, json!(project)),
        (fields::TITLE, json!(record.title)),
        (fields::TYPE, json!(record.kind)),
        (fields::STATE, json!(record.state)),
        (fields::AREA, json!(record.area)),
        (fields::ITERATION, json!(record.iteration)),
        (fields::ASSIGNED_TO, json!(record.assigned_to)),
        (fields::TAGS, json!(record.tags.replace(',', "; "))),
        (fields::PRIORITY, json!(record.priority)),
        (fields::STORY_POINTS, json!(record.story_points)),
        (fields::PARENT, json!(record.parent_id)),
        (fields::CREATED_DATE, json!(time(&record.created))),
        (fields::CHANGED_DATE, json!(time(&record.updated))),
        (fields::CLOSED_DATE, json!(time(&record.closed_date))),
        (description, json!(record.description)),
        (criteria, json!(record.acceptance_criteria)),
        (dev_notes, json!(record.dev_notes)),
        (notes, json!(record.notes)),
    ];
    let is_set = |(_, value): &(_, Value)| !value.is_null() && value != "";
    WorkItem {
        id: record.id,
        fields: values.into_iter().filter(is_set).map(|(name, it)| (name.into(), it)).collect(),
        multiline_fields_format: SHOWN_FIRST.map(|field| (field.into(), PLAIN.into())).into(),
        ..WorkItem::default()
    }
}

fn comment(Remark { author, date, text }: Remark) -> Comment {
    Comment {
        text,
        format: Some("markdown".into()),
        created_by: Person { display_name: author, ..Person::default() },
        created_date: time(&date).unwrap_or_default(),
        ..Comment::default()
    }
}

fn time(date: &str) -> Option<Time> {
    date.parse().ok()
}

fn index_pages(db: &mut Writer, mut lines: Lines) -> SqlResult<()> {
    let mut known: HashMap<String, String> =
        db.all("SELECT path, version FROM pages", [], |row| row.try_into())?;
    let mut seen = HashMap::new();
    while let Some(line) = lines.next().map_err(abort)? {
        let PageRecord { path, title, updated, content } = line.parse().map_err(abort)?;
        let version = hash(line.text).to_string();
        if seen.insert(path.clone(), version.clone()).is_some_and(|earlier| earlier != version) {
            return Err(abort(line.fault(&format!("the page {path} is also on an earlier line"))));
        }
        if known.remove(&path).as_ref() != Some(&version) {
            db.put_page(&Page { path, title, version, updated, content, ..Page::default() })?;
        }
    }
    known.keys().try_for_each(|path| db.remove_page("", path))
}
