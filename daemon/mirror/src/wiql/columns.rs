//! The fields that queries have used, held in memory one column at a time.
//!
//! Scanning a column takes a hundredth of the time of scanning a table, and most columns have
//! few distinct values, each of which is then tested once.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use ado_protocol::Time;
use ado_protocol::work_items::fields;
use ado_wiql::{FieldInfo, FieldType};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};
use unicode_normalization::UnicodeNormalization;

use crate::store::{SHOWN_FIRST, Sql, SqlResult};

/// How many changes the `changes` table keeps. Columns that are further behind are read anew.
const CHANGES_KEPT: i64 = 1000;
/// A column with more distinct texts than this is taken to have few repeats.
const MOST_SHARED: usize = 4096;
const KEPT_FOR: Duration = Duration::from_mins(9);

#[derive(Default)]
pub struct Columns {
    /// Ascending. An item's row is its position here.
    pub(super) ids: Vec<u32>,
    by_field: BTreeMap<String, Column>,
    /// The last change that the columns reflect.
    stamp: i64,
    used: Option<Instant>,
}

pub(super) struct Column {
    info: FieldInfo,
    /// By row, a position in `values`.
    pub codes: Vec<u32>,
    pub values: Vec<Datum>,
    shared: HashMap<Box<[u8]>, u32>,
}

/// Dates are milliseconds, and booleans 0 or 1. Text is in lower case, except for tags.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub(super) enum Datum {
    Unset,
    Number(f64),
    Text(Box<str>),
}

/// Records that these items were stored or removed, for the columns of any process to follow.
pub fn note_changes(db: &Connection, mut ids: impl Iterator<Item = u32>) -> SqlResult<()> {
    ids.try_for_each(|id| db.run("INSERT INTO changes (id) VALUES (?)", [id]).map(drop))?;
    let prune = "DELETE FROM changes WHERE stamp <= (SELECT max(stamp) FROM changes) - ?";
    db.run(prune, [CHANGES_KEPT]).map(drop)
}

pub fn last_change(db: &Connection) -> SqlResult<i64> {
    db.value("SELECT coalesce(max(stamp), 0) FROM changes", [])
}

/// The service's other own fields are about past revisions, or are worked out for each query.
pub(super) fn is_held(field: &str) -> bool {
    const HELD: &str = "Id Rev TeamProject WorkItemType Title Description State Reason Tags Parent \
        AssignedTo CreatedBy CreatedDate ChangedBy ChangedDate CommentCount AreaPath AreaId \
        IterationPath IterationId BoardColumn BoardColumnDone BoardLane";
    field.strip_prefix("System.").is_none_or(|name| HELD.split(' ').any(|held| held == name))
}

impl Columns {
    /// Catches up with `db`, and reads those of `needed` that are not here yet.
    pub(super) fn load(&mut self, db: &Connection, needed: &[&FieldInfo]) -> SqlResult<()> {
        // Moved out meanwhile, so that a failure leaves nothing half done.
        let mut columns = std::mem::take(self).caught_up(db)?;
        let is_here = |info: &FieldInfo| {
            columns.by_field.get(&info.reference_name).is_some_and(|column| column.info == *info)
        };
        let missing = needed.iter().filter(|info| !is_here(info));
        let mut missing: BTreeMap<_, _> =
            missing.map(|&info| (info.reference_name.clone(), Column::new(info))).collect();
        if !missing.is_empty() || columns.ids.is_empty() {
            columns.ids = db.all(&select(missing.values(), "ORDER BY id"), [], |row| {
                read_row(row, missing.values_mut(), Vec::push)?;
                row.get(0)
            })?;
            columns.by_field.append(&mut missing);
        }
        *self = Self { used: Some(Instant::now()), ..columns };
        Ok(())
    }

    /// Gives back their memory once nobody is querying.
    pub fn rest(&mut self) {
        if self.used.is_some_and(|used| used.elapsed() > KEPT_FOR) {
            *self = Self::default();
        }
    }

    fn caught_up(mut self, db: &Connection) -> SqlResult<Self> {
        let stamp = last_change(db)?;
        // A value that is replaced stays in its column, so starting afresh also tidies up.
        let is_cluttered = |it: &Column| it.values.len() > 2 * it.codes.len() + MOST_SHARED;
        if self.ids.is_empty()
            || !(0..=CHANGES_KEPT).contains(&(stamp - self.stamp))
            || self.by_field.values().any(is_cluttered)
        {
            return Ok(Self { stamp, ..Self::default() });
        }
        let changed: Vec<u32> =
            db.column("SELECT id FROM changes WHERE stamp > ?", [self.stamp])?;
        let sql = select(self.by_field.values(), "WHERE id = ?");
        for id in changed {
            let at = self.ids.partition_point(|other| *other < id);
            if self.ids.get(at) == Some(&id) {
                self.ids.remove(at);
                self.by_field.values_mut().for_each(|column| _ = column.codes.remove(at));
            }
            db.first(&sql, [id], |row| {
                self.ids.insert(at, id);
                read_row(row, self.by_field.values_mut(), |codes, code| codes.insert(at, code))
            })?;
        }
        Ok(Self { stamp, ..self })
    }

    /// A column that was loaded.
    pub(super) fn of(&self, field: &str) -> &Column {
        &self.by_field[field]
    }

    pub(super) fn row(&self, id: u32) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }
}

fn read_row<'a>(
    row: &Row,
    columns: impl Iterator<Item = &'a mut Column>,
    place: impl Fn(&mut Vec<u32>, u32),
) -> SqlResult<()> {
    for (index, column) in (1..).zip(columns) {
        let code = column.code(row.get_ref::<usize>(index)?);
        place(&mut column.codes, code);
    }
    Ok(())
}

fn select<'a>(columns: impl Iterator<Item = &'a Column>, ending: &str) -> String {
    let values: String = columns.map(|column| format!(", {}", column.sql())).collect();
    // SQLite leaves out a join that nothing is selected from.
    format!(
        "SELECT id{values} FROM items LEFT JOIN fields USING (id) LEFT JOIN bodies USING (id) {ending}"
    )
}

/// Where the `items` table has a field, which is many times quicker to scan than its JSON.
pub fn narrow_column(field: &str) -> Option<&'static str> {
    Some(match field {
        fields::ID => "id",
        fields::PROJECT => "project",
        fields::TYPE => "type",
        fields::STATE => "state",
        fields::TITLE => "title",
        fields::AREA => "area",
        fields::ITERATION => "iteration",
        fields::TAGS => "tags",
        fields::PRIORITY => "priority",
        fields::PARENT => "parent",
        fields::CREATED_DATE => "created",
        fields::CHANGED_DATE => "changed",
        fields::CLOSED_DATE => "closed",
        fields::ASSIGNED_TO => {
            "iif(assignee = assignee_name, assignee, assignee_name || ' <' || assignee || '>')"
        }
        _ => return None,
    })
}

/// The SQL text of a JSON path to a field.
pub(super) fn path(root: &str, field: &str) -> String {
    format!("'{root}.\"{}\"'", field.replace(['\'', '"', '\\'], ""))
}

impl Column {
    fn new(info: &FieldInfo) -> Self {
        let (info, values) = (info.clone(), vec![Datum::Unset]);
        Self { info, codes: Vec::new(), values, shared: HashMap::new() }
    }

    pub fn at(&self, row: usize) -> &Datum {
        &self.values[self.codes[row] as usize]
    }

    fn sql(&self) -> String {
        let name = self.info.reference_name.as_str();
        match narrow_column(name) {
            Some(column) => column.into(),
            // Long text is only ever asked whether it is empty.
            None if self.info.field_type == FieldType::LongText => {
                format!("nullif(bodies.json ->> {} <> '', 0)", path("$.fields", name))
            }
            None if SHOWN_FIRST.contains(&name) => {
                format!("bodies.json ->> {}", path("$.fields", name))
            }
            None => format!("fields.json ->> {}", path("$", name)),
        }
    }

    fn code(&mut self, value: ValueRef) -> u32 {
        let code = self.values.len() as u32;
        let datum = match value {
            ValueRef::Integer(number) => Datum::Number(number as f64),
            ValueRef::Real(number) => Datum::Number(number),
            ValueRef::Text(text) if !text.is_empty() => {
                if self.shared.len() < MOST_SHARED {
                    if let Some(known) = self.shared.get(text) {
                        return *known;
                    }
                    self.shared.insert(text.into(), code);
                }
                self.datum(&String::from_utf8_lossy(text))
            }
            _ => return 0,
        };
        self.values.push(datum);
        code
    }

    fn datum(&self, text: &str) -> Datum {
        if self.info.field_type == FieldType::DateTime {
            let time = text.parse::<Time>();
            time.map_or(Datum::Unset, |time| Datum::Number(time.0.as_millisecond() as f64))
        } else if self.info.reference_name == fields::TAGS {
            Datum::Text(text.into())
        } else if self.info.is_identity
            && let Ok([label]) = serde_json::from_str::<[String; 1]>(text)
        {
            Datum::folded(&label)
        } else {
            Datum::folded(text)
        }
    }
}

impl Datum {
    /// Azure DevOps requires a collation that ignores case and heeds accents.
    pub fn folded(text: &str) -> Self {
        let lower = text.to_lowercase();
        Self::Text(if lower.is_ascii() { lower.into() } else { lower.nfc().collect() })
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }
}
