//! Regular expressions: a quick scan finds the items, and only those are read whole.

use std::borrow::Cow;
use std::collections::BTreeSet;

use ado_azure::Listing;
use ado_protocol::mirror::{Grep, GrepField, GrepHit, GrepMatch, ItemRecord, Remark, Transition};
use ado_protocol::{Error, Result};
use fancy_regex::Regex;
use rusqlite::Connection;

use super::record::transitions;
use super::{checked_limit, item_record, pattern};
use crate::Mirror;
use crate::index::Facets;
use crate::store::{Sql, SqlResult, abort};

const USUAL_LIMIT: usize = 50;
const USUAL_CONTEXT: usize = 60;
/// For all the matches of an answer, each of which takes about [`MATCH_BYTES`] besides its text.
const MOST_BYTES: usize = 64 << 20;
const MATCH_BYTES: usize = 200;

impl Mirror {
    pub fn grep(&self, grep: &Grep, project: Option<&str>) -> Result<Listing<GrepHit>> {
        let pattern = pattern::compile(&grep.pattern, grep.ignore_case)?;
        let asked = if grep.fields.is_empty() { &GrepField::USUAL[..] } else { &grep.fields };
        let first_mentions = asked.iter().enumerate().filter(|(at, it)| !asked[..*at].contains(it));
        let fields: Vec<_> = first_mentions.map(|(_, field)| *field).collect();
        let limit = checked_limit(grep.limit.unwrap_or(USUAL_LIMIT))?;
        let context = grep.context_chars.unwrap_or(USUAL_CONTEXT);
        self.read(|db| {
            let only = Facets::new(db, &grep.narrowing, project)?;
            let scan = Scan { db, pattern: &pattern, only: &only, limit };
            let ids = scan.fields(&fields)?;
            let records = ids.iter().take(limit).filter_map(|id| item_record(db, *id).transpose());
            let mut room = MOST_BYTES;
            let hits = records.map(|record| hit(record?, &fields, &pattern, context, &mut room));
            Ok(Listing { items: hits.collect::<SqlResult<_>>()?, more: ids.len() > limit })
        })
    }
}

struct Scan<'a> {
    db: &'a Connection,
    pattern: &'a Regex,
    only: &'a Facets,
    limit: usize,
}

impl Scan<'_> {
    /// The lowest ids that match in any of `fields`, and at least one more if there is one.
    fn fields(&self, fields: &[GrepField]) -> SqlResult<BTreeSet<u32>> {
        let mut ids = BTreeSet::new();
        for (table, key) in [("texts", "id"), ("comments", "item"), ("items", "id")] {
            let places = fields.iter().filter_map(|field| place(*field));
            let columns: Vec<_> = places.filter(|it| it.0 == table).map(|it| it.1).collect();
            if !columns.is_empty() {
                let below = ids.iter().nth(self.limit).copied().unwrap_or(u32::MAX);
                ids.extend(self.table(table, key, &columns, below)?);
            }
        }
        if fields.contains(&GrepField::StateHistory) {
            ids.extend(self.histories()?);
        }
        Ok(ids)
    }

    fn table(&self, table: &str, key: &str, columns: &[&str], below: u32) -> SqlResult<Vec<u32>> {
        let chosen: String = columns.iter().map(|column| format!(", {table}.{column}")).collect();
        let sql = format!("SELECT {key}{chosen} {}", self.only.rows_of(table, key));
        let mut statement = self.db.prepare(&sql)?;
        let mut rows = statement.query([below])?;
        let mut ids = Vec::new();
        while ids.len() <= self.limit
            && let Some(row) = rows.next()?
        {
            for column in 1..=columns.len() {
                let text = row.get_ref(column)?.as_str()?;
                if !text.is_empty() && self.pattern.is_match(text).map_err(gave_up)? {
                    let id = row.get(0)?;
                    ids.extend((ids.last() != Some(&id)).then_some(id));
                    break;
                }
            }
        }
        Ok(ids)
    }

    fn histories(&self) -> SqlResult<Vec<u32>> {
        let sql = format!("SELECT id {}", self.only.rows_of("items", "id"));
        let mut ids = Vec::new();
        for id in self.db.column::<u32, Vec<_>>(&sql, [u32::MAX])? {
            if ids.len() > self.limit {
                break;
            }
            for transition in transitions(self.db, id)? {
                if self.pattern.is_match(&sentence(&transition)).map_err(gave_up)? {
                    ids.push(id);
                    break;
                }
            }
        }
        Ok(ids)
    }
}

/// Only look-around and back-references backtrack, and so can run away.
fn gave_up(cause: fancy_regex::Error) -> rusqlite::Error {
    let error = Error::bad_input(format!("the pattern takes too many steps on one text: {cause}"));
    abort(error.hint("simplify its repetitions, or do without look-around and back-references"))
}

fn too_much() -> rusqlite::Error {
    let error = Error::bad_input(format!("the matches come to over {} MB", MOST_BYTES >> 20));
    abort(error.hint("narrow the pattern, or lower --top or --context-chars"))
}

/// The table and column that hold a field.
fn place(field: GrepField) -> Option<(&'static str, &'static str)> {
    Some(match field {
        GrepField::Title => ("texts", "title"),
        GrepField::Description => ("texts", "description"),
        GrepField::AcceptanceCriteria => ("texts", "acceptance_criteria"),
        GrepField::DevNotes => ("texts", "dev_notes"),
        GrepField::Notes => ("texts", "notes"),
        GrepField::Comments => ("comments", "text"),
        GrepField::Tags => ("items", "tags"),
        GrepField::AssignedTo => ("items", "assignee"),
        GrepField::Area => ("items", "area"),
        GrepField::Iteration => ("items", "iteration"),
        GrepField::StateHistory => return None,
    })
}

fn hit(
    record: ItemRecord,
    fields: &[GrepField],
    pattern: &Regex,
    context: usize,
    room: &mut usize,
) -> SqlResult<GrepHit> {
    let mut matches = Vec::new();
    for &field in fields {
        for (text, remark) in texts(&record, field).iter().filter(|(text, _)| !text.is_empty()) {
            let (mut offset, mut counted_to) = (0, 0);
            for found in pattern.find_iter(&**text) {
                let found = found.map_err(gave_up)?;
                offset += text[counted_to..found.start()].chars().count();
                counted_to = found.start();
                let context = around(text, found.range(), context);
                let bytes = MATCH_BYTES + found.range().len() + context.len();
                *room = room.checked_sub(bytes).ok_or_else(too_much)?;
                matches.push(GrepMatch {
                    field,
                    matched: found.as_str().into(),
                    context,
                    offset,
                    comment_author: remark.map(|it| it.author.clone()),
                    comment_date: remark.map(|it| it.date.clone()),
                });
            }
        }
    }
    let ItemRecord { id, title, kind, state, .. } = record;
    Ok(GrepHit { id, title, kind, state, matches })
}

fn texts(record: &ItemRecord, field: GrepField) -> Vec<(Cow<'_, str>, Option<&Remark>)> {
    let text = match field {
        GrepField::Title => &record.title,
        GrepField::Description => &record.description,
        GrepField::AcceptanceCriteria => &record.acceptance_criteria,
        GrepField::DevNotes => &record.dev_notes,
        GrepField::Notes => &record.notes,
        GrepField::Tags => &record.tags,
        GrepField::AssignedTo => &record.assigned_to,
        GrepField::Area => &record.area,
        GrepField::Iteration => &record.iteration,
        GrepField::Comments => {
            return record.comments.iter().map(|it| (Cow::from(&it.text), Some(it))).collect();
        }
        GrepField::StateHistory => {
            return record.state_history.iter().map(|it| (sentence(it).into(), None)).collect();
        }
    };
    vec![(text.into(), None)]
}

fn sentence(Transition { from, to, date, by }: &Transition) -> String {
    format!("{from} -> {to} by {by} on {date}")
}

/// The match with `context` characters on each side.
fn around(text: &str, found: std::ops::Range<usize>, context: usize) -> String {
    let before = text[..found.start].char_indices().rev().take(context).last();
    let start = before.map_or(found.start, |(at, _)| at);
    let after = text[found.end..].char_indices().nth(context);
    let end = after.map_or(text.len(), |(at, _)| found.end + at);
    let dots = |cut: bool| if cut { "..." } else { "" };
    format!("{}{}{}", dots(start > 0), &text[start..end], dots(end < text.len()))
}
