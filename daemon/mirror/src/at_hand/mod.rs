//! Reads that keep up with typing, and what is held in memory for them.

mod titles;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ado_azure::process::ItemType;
use ado_protocol::Result;
use ado_protocol::work_items::{StateCategory, fields};
use jiff::Timestamp;
use parking_lot::Mutex;
pub use titles::Titled;

use crate::store::Sql;
use crate::wiql::{last_change, narrow_column};
use crate::{Definitions, Mirror, State};

/// Only free text has this many distinct values.
const MOST_VALUES: u32 = 20_000;
/// Finding a field's values reads every item, so a changing mirror is not asked more often.
const VALUES_LAST: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct AtHand {
    titles: Mutex<titles::Held>,
    /// With the time at which they were read from the service.
    definitions: Mutex<(Option<Timestamp>, Arc<Definitions>)>,
    values: Mutex<HashMap<String, Values>>,
}

struct Values {
    all: Arc<BTreeSet<String>>,
    stamp: i64,
    read: Instant,
}

impl AtHand {
    pub fn rest(&self) {
        self.titles.try_lock().iter_mut().for_each(|titles| titles.rest());
    }
}

/// What a line about a work item needs.
#[derive(Debug, Clone)]
pub struct Outline {
    pub id: u32,
    pub rev: u32,
    pub project: String,
    pub kind: String,
    pub state: String,
    pub title: String,
    /// A display name, or "" for nobody.
    pub assignee: String,
    pub is_mine: bool,
    pub category: StateCategory,
}

impl Outline {
    pub fn category(types: &[ItemType], kind: &str, state: &str) -> StateCategory {
        let states = types.iter().filter(|it| it.name == kind).flat_map(|it| &it.states);
        states.filter(|it| it.name == state).map(|it| it.category).next().unwrap_or_default()
    }
}

impl Definitions {
    fn category(&self, project: &str, kind: &str, state: &str) -> StateCategory {
        self.types.get(project).map(|it| Outline::category(it, kind, state)).unwrap_or_default()
    }

    fn is_me(&self, address: &str) -> bool {
        !address.is_empty() && self.me.unique_name.eq_ignore_ascii_case(address)
    }
}

impl Mirror {
    /// Grows whenever an item or its comments change, whichever process changes them.
    pub fn stamp(&self) -> Result<i64> {
        self.read(last_change)
    }

    /// Like [`Self::definitions`], but parsed only when they have changed.
    pub fn held_definitions(&self) -> Result<Arc<Definitions>> {
        self.read(|db| {
            let (defined, mut held) = (State::load(db)?.defined, self.at_hand().definitions.lock());
            if defined.is_none() || held.0 != defined {
                *held = (defined, Arc::new(db.meta(Definitions::KEY)?));
            }
            Ok(held.1.clone())
        })
    }

    /// Those of `ids` that the mirror has, in the same order.
    pub fn outlines(&self, ids: &[u32]) -> Result<Vec<Outline>> {
        let definitions = self.held_definitions()?;
        let sql = "SELECT rev, project, type, state, title, assignee_name, assignee
            FROM items WHERE id = ?";
        self.read(|db| {
            let outline = |&id: &u32| {
                let found = db.first(sql, [id], |row| {
                    let text = |column| row.get::<_, String>(column);
                    let (project, kind, state) = (text(1)?, text(2)?, text(3)?);
                    Ok(Outline {
                        id,
                        rev: row.get(0)?,
                        category: definitions.category(&project, &kind, &state),
                        title: text(4)?,
                        assignee: text(5)?,
                        is_mine: definitions.is_me(&text(6)?),
                        project,
                        kind,
                        state,
                    })
                });
                found.transpose()
            };
            ids.iter().filter_map(outline).collect()
        })
    }

    /// Everybody whom a field of an item names, as `Name <address>`.
    pub fn people(&self) -> Result<Vec<String>> {
        self.read(|db| db.column("SELECT label FROM people", []))
    }

    /// The values that items have in a short field. Tags come one by one, and paths with every
    /// path above them.
    pub fn values_of(&self, field: &str) -> Result<Arc<BTreeSet<String>>> {
        let (stamp, mut held) = (self.stamp()?, self.at_hand().values.lock());
        let is_good = |it: &&Values| it.stamp == stamp || it.read.elapsed() < VALUES_LAST;
        if let Some(values) = held.get(field).filter(is_good) {
            return Ok(values.all.clone());
        }
        let source = match narrow_column(field) {
            Some(column) => format!("{column} AS value FROM items"),
            None => "json ->> ?1 AS value FROM fields".into(),
        };
        let sql = format!(
            "SELECT cast(value AS TEXT) FROM (SELECT DISTINCT {source}) WHERE value <> '' LIMIT ?2"
        );
        let path = format!("$.\"{field}\"");
        let stored: Vec<String> = self.read(|db| db.column(&sql, (&path, MOST_VALUES)))?;
        let all = stored.iter().flat_map(|value| match field {
            fields::TAGS => value.split(',').collect(),
            fields::AREA | fields::ITERATION => with_parents(value).collect(),
            _ => vec![value.as_str()],
        });
        let all = Arc::new(all.map(String::from).collect::<BTreeSet<_>>());
        held.insert(field.into(), Values { all: all.clone(), stamp, read: Instant::now() });
        Ok(all)
    }
}

pub(crate) fn with_parents(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('\\').map(|(end, _)| &path[..end]).chain([path])
}
