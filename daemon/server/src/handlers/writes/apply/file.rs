//! A file of work items in any format, as a list of rows that know their parents.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use ado_protocol::work_items::{ApplyWorkItems, fields};
use ado_protocol::{Error, Result, is_spelt, one_line};

use super::{table, tree};
use crate::call::Call;
use crate::files;
use crate::handlers::meta::short_name;
use crate::handlers::writes::plan::{MOST_ITEMS, too_many};
use crate::handlers::writes::values::short_text;
use crate::handlers::writes::wish::{Key, Wish};
use crate::target::Reference;

const LARGEST_FILE: u64 = 32 << 20;
/// Each level takes a round trip or two.
const DEEPEST: usize = 30;

/// As many as the service lets a type have.
const MOST_FIELDS: usize = 1024;
/// What says which item a row is, when it has no id.
const IDENTITY: [&str; 3] = [fields::PROJECT, fields::TYPE, fields::TITLE];

/// Columns of an export that only the service can set.
const STAMPS: [&str; 5] =
    ["created date", "created by", "changed date", "changed by", "comment count"];

/// An item as a format's reader found it.
pub(super) struct Entry {
    /// Where it is in the file, for messages.
    pub place: String,
    pub values: Vec<(String, String)>,
    /// The entry that it is nested in.
    pub under: Option<usize>,
}

pub(super) struct Row {
    pub place: String,
    pub id: Option<u32>,
    /// The revision that the row was made from.
    pub rev: Option<u32>,
    pub parent: Parent,
    /// How many rows are above it in the tree.
    pub depth: usize,
    pub wish: Wish,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Parent {
    Unsaid,
    Item(u32),
    Row(usize),
}

/// The file's name, and its rows.
pub(super) fn read(call: &Call, asked: ApplyWorkItems) -> Result<(String, Vec<Row>)> {
    let (name, text) = match (asked.file, asked.text) {
        (None, Some(text)) => (String::new(), text),
        (Some(given), None) => {
            let name = given.file_name().unwrap_or_default().to_string_lossy().into_owned();
            (name, text_of(&call.path_to_read(&given)?)?)
        }
        _ => return Err(Error::bad_input("give either a file or its text")),
    };
    let mut rows = parse(&name, &text.replace("\r\n", "\n").replace('\r', "\n"))?;
    let stamps = Vec::from_iter(take_stamps(&mut rows));
    if !stamps.is_empty() {
        call.notice(format!("left to the service: {}", stamps.join(", ")));
    }
    Ok((name, rows))
}

/// Returns their names, as the file has them.
fn take_stamps(rows: &mut [Row]) -> BTreeSet<String> {
    let mut taken = BTreeSet::new();
    for row in rows {
        row.wish.values.retain(|(key, _)| match key {
            Key::Named(name) if STAMPS.iter().any(|stamp| is_column(name, stamp)) => {
                taken.insert(name.clone());
                false
            }
            _ => true,
        });
    }
    taken
}

fn text_of(path: &Path) -> Result<String> {
    let refused = |why: &str| Error::bad_input(format!("{} {why}", path.display()));
    match path.metadata() {
        Ok(file) if !file.is_file() => Err(refused("is not a file").hint("for a pipe, give -")),
        Ok(file) if file.len() > LARGEST_FILE => {
            Err(refused(&format!("is larger than {} MB", LARGEST_FILE >> 20)).hint("split it"))
        }
        _ => files::read_text(path)?.ok_or_else(|| refused("does not exist")),
    }
}

fn parse(name: &str, text: &str) -> Result<Vec<Row>> {
    let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
    let entries = match extension.to_str().unwrap_or_default() {
        "json" => tree::from_json(text),
        "yaml" | "yml" => tree::from_yaml(text),
        "csv" | "tsv" => table::read(text),
        _ if text.trim_start().starts_with(['[', '{']) => tree::from_json(text),
        _ if table::has_header(text) => table::read(text),
        _ => tree::from_yaml(text),
    }?;
    match entries.len() {
        0 => Err(Error::bad_input("the file has no work items")),
        1..=MOST_ITEMS => rows(&entries),
        _ => Err(too_many()),
    }
}

fn rows(entries: &[Entry]) -> Result<Vec<Row>> {
    // A key hides a title that is spelt the same.
    let mut named = HashMap::<_, Vec<_>>::new();
    for column in ["key", "title"] {
        for (at, entry) in entries.iter().enumerate() {
            if let Some(name) = entry.get(column) {
                named.entry((column, comparable(name))).or_default().push(at);
            }
        }
    }
    let row = |entry: &Entry| {
        if entry.values.len() > MOST_FIELDS {
            return Err(Error::bad_input(format!("it has more than {MOST_FIELDS} fields")));
        }
        let id = entry.get("id").map(item_id).transpose()?;
        let parent = match (entry.under, entry.get("parent")) {
            (Some(at), None) => Parent::Row(at),
            (None, None) => Parent::Unsaid,
            (None, Some(name)) => parent_named(name, &named)?,
            (Some(_), Some(_)) => {
                return Err(Error::bad_input("it is nested, and has a `parent` too"));
            }
        };
        let rev = entry.get("rev").map(revision).transpose()?;
        let row = Row { place: entry.place.clone(), id, rev, parent, depth: 0, wish: entry.wish() };
        let needed = [("title", fields::TITLE), ("type", fields::TYPE)];
        match needed.iter().find(|(_, field)| id.is_none() && row.text(field).is_empty()) {
            Some((name, _)) => {
                Err(Error::bad_input(format!("it has no `{name}`")).hint("give one, or an `id`"))
            }
            None => Ok(row),
        }
    };
    let rows = entries.iter().map(|entry| row(entry).map_err(|error| error.about(&entry.place)));
    let mut rows = rows.collect::<Result<Vec<_>>>()?;
    for at in 0..rows.len() {
        let above = |at: &usize| match rows[*at].parent {
            Parent::Row(parent) => Some(parent),
            _ => None,
        };
        rows[at].depth = std::iter::successors(above(&at), above).take(DEEPEST).count();
        if rows[at].depth == DEEPEST {
            let problem = format!("it is its own ancestor, or {DEEPEST} levels deep");
            return Err(Error::bad_input(problem).about(&rows[at].place));
        }
    }
    Ok(rows)
}

fn parent_named(name: &str, named: &HashMap<(&str, String), Vec<usize>>) -> Result<Parent> {
    let rows = |column| named.get(&(column, comparable(name))).map(Vec::as_slice);
    match (rows("key"), item_id(name), rows("title")) {
        (Some([at]), ..) | (None, Err(_), Some([at])) => Ok(Parent::Row(*at)),
        (None, Ok(id), _) => Ok(Parent::Item(id)),
        (None, Err(_), None) => Err(Error::bad_input(format!(
            "its parent `{name}` is no id, nor another item's key or title"
        ))
        .suggest(name, named.keys().map(|(_, name)| name))),
        _ => Err(Error::bad_input(format!("several items could be its parent `{name}`"))
            .hint("give the parent a `key` of its own, and name that")),
    }
}

/// What two spellings of one title have in common.
pub(super) fn comparable(title: &str) -> String {
    one_line(&short_text(title)).to_lowercase()
}

/// A spreadsheet may write a whole number as `12.0`.
fn whole(text: &str) -> &str {
    text.strip_suffix(".0").unwrap_or(text)
}

fn revision(text: &str) -> Result<u32> {
    whole(text).parse().map_err(|_| Error::bad_input(format!("`{text}` is not a revision")))
}

/// A URL could be another organization's.
fn item_id(text: &str) -> Result<u32> {
    let reference = Reference::work_item(whole(text))?;
    match reference.location {
        None => Ok(reference.id),
        Some(_) => Err(Error::bad_input("a file names a work item by its id, not its URL")),
    }
}

impl Entry {
    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.values.iter().find(|(key, _)| is_column(key, name));
        found.map(|(_, text)| text.trim()).filter(|text| !text.is_empty())
    }

    fn wish(&self) -> Wish {
        // An export has both columns, and then each means its own field.
        let has_steps = self.values.iter().any(|(key, _)| is_column(key, "repro steps"));
        let has_effort = self.values.iter().any(|(key, _)| is_column(key, "effort"));
        let key = |name: &str| match () {
            () if is_spelt(name, "body") || is_spelt(name, "description") && !has_steps => {
                Key::BODY
            }
            () if is_spelt(name, "points") || is_spelt(name, "story points") && !has_effort => {
                Key::POINTS
            }
            () => Key::named(usual_field(name).unwrap_or(name.trim())),
        };
        let is_structure =
            |name: &str| ["id", "rev", "key", "parent"].iter().any(|it| is_column(name, it));
        let values = self.values.iter().filter(|(name, _)| !is_structure(name));
        Wish {
            values: values.map(|(name, text)| (key(name), text.clone())).collect(),
            ..Wish::default()
        }
    }
}

/// Whether `name` is `column`, or a reference name that ends in it.
pub(super) fn is_column(name: &str, column: &str) -> bool {
    let is_built_in = |owner: &str| ["System", "Microsoft"].iter().any(|it| is_spelt(it, owner));
    match (name.split_once('.'), name.rsplit_once('.')) {
        (Some((owner, _)), Some((_, last))) => is_built_in(owner) && is_spelt(last, column),
        _ => is_spelt(name, column),
    }
}

/// The fields that must be recognized before the service is asked anything.
fn usual_field(name: &str) -> Option<&'static str> {
    let usual = IDENTITY.into_iter().chain([fields::AREA, fields::ITERATION, fields::ASSIGNED_TO]);
    let mut usual = usual.filter(|field| is_column(name, field.trim_start_matches("System.")));
    usual.next().or_else(|| short_name(name))
}

impl Row {
    pub fn text(&self, field: &str) -> &str {
        self.wish.get(field).unwrap_or_default().trim()
    }

    /// For an item that may since have been renamed or moved, which is not to be reversed.
    pub fn without_identity(&self) -> Wish {
        let mut wish = self.wish.clone();
        wish.values.retain(|(key, _)| !IDENTITY.iter().any(|field| *key == Key::named(field)));
        wish
    }
}

#[cfg(test)]
mod tests;
