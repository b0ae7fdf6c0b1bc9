//! Work items nested in JSON or YAML.

use std::fmt;

use ado_protocol::{Error, Result, limits};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;

use super::file::{Entry, is_column};

/// Its reader takes much stack for each level, and an item with its `children` is two.
const DEEPEST_YAML: usize = 64;

pub(super) fn from_json(text: &str) -> Result<Vec<Entry>> {
    limits::check_json("the file", text.as_bytes())?;
    let value = serde_json::from_str(text).map_err(|cause| unreadable("JSON", cause))?;
    Node::deserialize(stringified(value)).map(entries).map_err(|cause| unreadable("JSON", cause))
}

pub(super) fn from_yaml(text: &str) -> Result<Vec<Entry>> {
    // A field is two events, and each item can be a document of its own.
    let budget = serde_saphyr::budget! {
        max_events: 2 * limits::MOST_VALUES,
        max_documents: limits::MOST_VALUES,
        max_depth: DEEPEST_YAML,
    };
    let options = serde_saphyr::options! { budget: budget };
    let documents = serde_saphyr::from_multiple_with_options(text, options).map_err(|cause| {
        match cause.without_snippet() {
            serde_saphyr::Error::Budget { breach: BudgetBreach::Events { .. }, .. } => {
                limits::too_many_values("the file")
            }
            serde_saphyr::Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
                Error::bad_input(format!("the file is nested more than {DEEPEST_YAML} levels deep"))
            }
            _ => unreadable("YAML", cause),
        }
    })?;
    Ok(entries(Node { values: Vec::new(), children: documents }))
}

fn unreadable(format: &str, cause: impl fmt::Display) -> Error {
    Error::bad_input(format!("cannot read the items as {format}: {cause}"))
}

/// Every value is read as text, as in CSV. YAML gives that itself, which keeps `1.10` whole.
fn stringified(value: Value) -> Value {
    match value {
        Value::Array(all) => all.into_iter().map(stringified).collect(),
        Value::Object(all) => all.into_iter().map(|(key, it)| (key, stringified(it))).collect(),
        Value::Bool(_) | Value::Number(_) => value.to_string().into(),
        other => other,
    }
}

/// An item, or with no values a mere list of items.
#[derive(Default)]
struct Node {
    values: Vec<(String, String)>,
    children: Vec<Node>,
}

fn entries(root: Node) -> Vec<Entry> {
    let (mut entries, mut pending) = (Vec::new(), vec![(root, None)]);
    while let Some((Node { values, children }, mut under)) = pending.pop() {
        if !values.is_empty() {
            let mut entry = Entry { place: format!("item {}", entries.len() + 1), values, under };
            if let Some(title) = entry.get("title") {
                entry.place = format!("{} ({title})", entry.place);
            }
            under = Some(entries.len());
            entries.push(entry);
        }
        pending.extend(children.into_iter().rev().map(|child| (child, under)));
    }
    entries
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Node {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a work item with a `type` and a `title`, or a list of them")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(child) = list.next_element()? {
            self.children.push(child);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            if is_column(&name, "children") || is_column(&name, "items") {
                self.children.push(map.next_value()?);
            } else if is_column(&name, "fields") {
                let fields = map.next_value::<IndexMap<String, Option<String>>>();
                let fields = fields.map_err(|cause| not_plain(&name, cause))?;
                self.values
                    .extend(fields.into_iter().map(|(k, text)| (k, text.unwrap_or_default())));
            } else if is_column(&name, "tags") {
                self.values.push((name, map.next_value::<Tags>()?.0));
            } else {
                let text = map.next_value::<Option<String>>().map_err(|it| not_plain(&name, it))?;
                self.values.push((name, text.unwrap_or_default()));
            }
        }
        Ok(self)
    }
}

fn not_plain<E: de::Error>(name: &str, cause: E) -> E {
    E::custom(format_args!("`{name}`: {cause}; a field's value is one text or number"))
}

/// One text, or a list of them.
#[derive(Default)]
struct Tags(String);

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Tags {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("tags, in quotes or as a list")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(tag) = list.next_element::<String>()? {
            self.0 += &format!("{tag};");
        }
        Ok(self)
    }
}
