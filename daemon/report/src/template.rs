//! A template's file: YAML front matter, and then Jinja.

use std::collections::BTreeMap;

use ado_protocol::reports::ReportFormat;
use ado_protocol::{Error, Result, front_matter};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::engine::is_attribute;

pub const BUNDLED: [(&str, &str); 8] = [
    ("sprint", include_str!("../templates/sprint.jinja")),
    ("standup", include_str!("../templates/standup.jinja")),
    ("status", include_str!("../templates/status.jinja")),
    ("epics", include_str!("../templates/epics.jinja")),
    ("bugs", include_str!("../templates/bugs.jinja")),
    ("flow", include_str!("../templates/flow.jinja")),
    ("release-notes", include_str!("../templates/release-notes.jinja")),
    ("export", include_str!("../templates/export.jinja")),
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Template {
    /// What errors call it.
    pub label: String,
    pub front: FrontMatter,
    /// The whole file.
    pub text: String,
    body_start: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FrontMatter {
    version: Option<u32>,
    pub name: Option<String>,
    pub description: String,
    pub format: ReportFormat,
    pub category: Option<String>,
    pub tags: Vec<String>,
    pub select: Select,
    pub since: Option<String>,
    pub needs: Vec<Need>,
    /// More attributes for items, each with the field that it is read from.
    pub fields: BTreeMap<String, String>,
    pub params: Map<String, Value>,
}

/// The filters that hold unless the caller gives others.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Select {
    pub types: Vec<String>,
    pub states: Vec<String>,
    pub sprint: Option<String>,
    pub area: Option<String>,
    pub mine: bool,
    pub all: bool,
}

/// What costs time to load, and so is loaded only for a template that asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    History,
    Descendants,
    /// The items that a closed sprint passed on, beside those that it still has.
    CarriedOver,
}

impl Template {
    pub const VERSION: u32 = 1;
    pub const MOST_BYTES: usize = 256 << 10;

    /// Reads the front matter. The rest is first looked at when it is rendered.
    pub fn parse(label: &str, text: &str) -> Result<Self> {
        #[derive(Default, Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        if split::<Versioned>(label, &text)?.0.version > Some(Self::VERSION) {
            let message = format!("{label} was written for a newer ado");
            return Err(Error::bad_input(message).hint("upgrade ado"));
        }
        let (front, body) = split::<FrontMatter>(label, &text)?;
        if let Some(name) = front.fields.keys().find(|name| is_attribute(name)) {
            let message = format!("{label}: items have a `{name}` already");
            return Err(Error::bad_input(message).hint("give it another name under `fields`"));
        }
        Ok(Self { label: label.into(), front, body_start: text.len() - body.len(), text })
    }

    /// Reads `text` as if its front matter began with `entries`, and had no others by those names.
    pub fn parse_with(label: &str, text: &str, mut entries: Map<String, Value>) -> Result<Self> {
        let (written, body) = split::<Map<_, _>>(label, text)?;
        for (key, value) in written {
            entries.entry(key).or_insert(value);
        }
        // JSON is YAML too.
        let lines: String = entries.iter().map(|(key, it)| format!("{key}: {it}\n")).collect();
        Self::parse(label, &format!("---\n{lines}---\n{body}"))
    }

    pub fn needs(&self, need: Need) -> bool {
        // The history says what state a carried item had when the sprint ended.
        self.front.needs.contains(&need) || (need == Need::History && self.needs(Need::CarriedOver))
    }

    /// The parameters, with those in `given` changed. Each keeps the type of its default, and a
    /// count stays a count.
    pub fn params(&self, given: &[String]) -> Result<Map<String, Value>> {
        let mut params = self.front.params.clone();
        for pair in given {
            let no_value = || Error::bad_input(format!("`{pair}` is not NAME=VALUE"));
            let (name, text) = pair.split_once('=').ok_or_else(no_value)?;
            let param = params.get_mut(name.trim()).ok_or_else(|| {
                Error::bad_input(format!("{} has no parameter `{name}`", self.label))
                    .suggest(name, self.front.params.keys())
            })?;
            let example = format!("its default is --set {name}={param}");
            let unfit = |kind| {
                Error::bad_input(format!("`{name}` is {kind}, and `{text}` is not")).hint(&example)
            };
            let word = text.trim().to_lowercase();
            *param = match param {
                Value::Number(usual) if usual.is_u64() => {
                    word.parse::<u64>().map_err(|_| unfit("a whole number from 0 up"))?.into()
                }
                Value::Number(_) => Value::Number(word.parse().map_err(|_| unfit("a number"))?),
                Value::Bool(_) => Value::Bool(word.parse().map_err(|_| unfit("true or false"))?),
                Value::Array(_) => text.split(',').map(str::trim).collect(),
                _ => text.into(),
            };
        }
        Ok(params)
    }

    /// Without the unseen spaces at the ends of lines, which after a tag would keep a line break.
    pub(crate) fn body(&self) -> String {
        let lines = self.text[self.body_start..].split('\n').map(|line| {
            let seen = line.trim_end_matches([' ', '\t']);
            let can_break = self.front.format == ReportFormat::Markdown && !seen.ends_with("%}");
            if can_break && !seen.is_empty() && line.ends_with("  ") { line } else { seen }
        });
        Vec::from_iter(lines).join("\n")
    }

    /// Says where in the file a line of the body is, and quotes it.
    pub(crate) fn error_at(&self, line: Option<usize>, problem: &str) -> Error {
        let Self { label, text, body_start, .. } = self;
        let Some(line) = line else { return Error::bad_input(format!("{label}: {problem}")) };
        let line = line + text[..*body_start].lines().count();
        let quoted = text.lines().nth(line - 1).unwrap_or_default().trim();
        Error::bad_input(format!("{label}, line {line}: {problem}\n    {quoted:.160}"))
    }
}

fn split<'a, T: DeserializeOwned + Default>(label: &str, text: &'a str) -> Result<(T, &'a str)> {
    let (front, body) = front_matter::split_exactly(text).map_err(|error| {
        let usual =
            "a list is written [a, b], and `ado config ai skills show reports` has the keys";
        Error::bad_input(format!("{label}, {}", error.message))
            .hint(error.hint.unwrap_or(usual.into()))
    })?;
    front.map(|front| (front, body)).ok_or_else(|| {
        Error::bad_input(format!("{label} does not start with front matter"))
            .hint("begin it with three lines: `---`, `format: markdown` and `---`")
    })
}
