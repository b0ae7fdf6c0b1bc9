//! The four tools that reach every operation which has no tool of its own.

use std::cmp::Reverse;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::parameter::{Kind, Parameter, Signature};
use super::toolset::every_tool;
use super::{CATALOGUE, Hints, Resolved, Tool, ToolDefinition, Toolset, arguments, wording};
use crate::{Attempt, Error, Result, words_of};

const MOST_FOUND: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finder {
    Find,
    Describe,
    Read,
    Write,
}

/// Find the many operations that have no tool here: links, history, attachments, merging, repos,
/// pipelines, logs, boards, capacity, tests, wiki edits, sync, REST, reports (templates such as
/// sprint, standup and release-notes).
#[derive(Default, Args, Deserialize, JsonSchema)]
#[serde(default)]
struct Find {
    /// A few words. Without any, every name is listed.
    query: Option<String>,
}

/// Give an operation's arguments.
#[derive(Args, Deserialize, JsonSchema)]
struct Describe {
    name: String,
}

// The arguments are text because some providers let a model fill in only those members of an
// object that its schema lists.
#[derive(Args, JsonSchema)]
struct Call {
    name: String,
    /// A JSON object.
    arguments: Option<String>,
}

impl Finder {
    pub const ALL: [Self; 4] = [Self::Find, Self::Describe, Self::Read, Self::Write];

    pub fn name(self) -> &'static str {
        match self {
            Self::Find => "find_operations",
            Self::Describe => "describe_operation",
            Self::Read => "call_read",
            Self::Write => "call_write",
        }
    }

    pub fn definition(self) -> ToolDefinition {
        let call = |verb| {
            let everyday =
                every_tool().filter(|it| it.is_everyday && Self::caller_of(it) == self.name());
            let calls =
                Vec::from_iter(everyday.map(|it| outline(it, &it.own_signature().parameters)));
            let description = format!(
                "Call an operation that {verb}: one that find_operations or an answer names, or {}.",
                calls.join(", ")
            );
            Signature { description, ..Signature::of::<Call>() }
        };
        let signature = match self {
            Self::Find => Signature::of::<Find>(),
            Self::Describe => Signature::of::<Describe>(),
            Self::Read => call("reads"),
            Self::Write => call("writes"),
        };
        let writes = self == Self::Write;
        let hints = Hints { read_only_hint: !writes, destructive_hint: writes.then_some(true) };
        signature.definition(self.name(), hints)
    }

    pub fn resolve(self, set: &Toolset, given: &Value) -> Result<Resolved> {
        match self {
            Self::Find => {
                let query = self.read::<Find>(given)?.query.unwrap_or_default();
                Ok(Resolved::Text(find(set, &query)))
            }
            Self::Describe => {
                Ok(Resolved::Text(describe(set.tool(&self.read::<Describe>(given)?.name)?)))
            }
            Self::Read | Self::Write => self.call(set, given),
        }
    }

    fn read<A: Args + JsonSchema + DeserializeOwned>(self, given: &Value) -> Result<A> {
        let parameters = Signature::of::<A>().parameters;
        let read = arguments::read(self.name(), &parameters, arguments::object(given)?)?;
        serde_json::from_value(read.into()).or_cannot("read the arguments")
    }

    fn call(self, set: &Toolset, given: &Value) -> Result<Resolved> {
        let mut beside = arguments::object(given)?;
        let Some(Value::String(name)) = beside.remove("name") else {
            return Err(Error::bad_input(format!("`{}` needs `name`", self.name()))
                .hint("`find_operations` has the names"));
        };
        let tool = set.tool(&name)?;
        // A host may let `call_read` through without asking anybody.
        if self == Self::Read && !tool.is_read_only() {
            return Err(Error::bad_input(format!("`{name}` writes")).hint("use `call_write`"));
        }
        // Models often put some of the arguments beside `arguments`.
        let mut all = arguments::object(&beside.remove("arguments").unwrap_or_default())?;
        if let Some(name) = beside.keys().find(|name| all.contains_key(*name)) {
            return Err(Error::bad_input(format!("`{name}` is given twice")));
        }
        all.extend(beside);
        tool.resolve(&all.into())
    }

    fn caller_of(tool: &Tool) -> &'static str {
        if tool.is_read_only() { Self::Read } else { Self::Write }.name()
    }
}

fn find(set: &Toolset, query: &str) -> String {
    let wanted: Vec<_> = stems(query).take(20).collect();
    let count =
        |text: &str| wanted.iter().filter(|it| stems(text).any(|stem| stem == **it)).count();
    let scored = set.reachable().map(|tool| {
        let Signature { description, parameters } = tool.own_signature();
        let call = outline(tool, &parameters);
        let whole = format!("{call} {} {description}", tool.method);
        let score = 2 * count(&whole) + count(&tool.name) + count(&description);
        let description = wording::for_model(&description, &parameters);
        (score, format!("- {call} [{}]: {description}\n", Finder::caller_of(tool)))
    });
    let mut found: Vec<_> = scored.filter(|(score, _)| *score > 0).collect();
    found.sort_by_key(|(score, _)| Reverse(*score));
    let heading = match found.len() {
        0 => return overview(set),
        1..=MOST_FOUND => String::new(),
        all => format!("The best {MOST_FOUND} of {all}; with no query, every name is listed.\n"),
    };
    found.iter().take(MOST_FOUND).fold(heading, |text, (_, line)| text + line)
}

/// Such as `run_approve(run, stage?)`. A choice that must be made comes with its values.
fn outline(tool: &Tool, parameters: &[Parameter]) -> String {
    let names = parameters.iter().map(|Parameter { name, kind, required, .. }| match kind {
        _ if !required => format!("{name}?"),
        Kind::Choice(values) => format!("{name}: {}", values.join("|")),
        Kind::List { pairs: true, .. } => format!("{name}: [KEY=VALUE]"),
        _ => name.clone(),
    });
    format!("{}({})", tool.name, Vec::from_iter(names).join(", "))
}

/// The words of `text`, with no plurals and none of the smallest.
fn stems(text: &str) -> impl Iterator<Item = String> {
    let words = words_of(text).map(str::to_lowercase);
    let words = words.filter(|word| !["a", "an", "of", "on", "the", "to"].contains(&&**word));
    words.map(|word| word.trim_end_matches('s').into())
}

fn overview(set: &Toolset) -> String {
    let mut text = String::from("Every operation; those with * write, and need call_write.\n");
    for area in CATALOGUE.iter() {
        let tools = area.tools.iter().filter(|tool| tool.is_read_only() || !set.readonly);
        let names = tools.map(|it| it.name.clone() + if it.is_read_only() { "" } else { "*" });
        text += &format!("- {}: {}\n", area.name, names.collect::<Vec<_>>().join(", "));
    }
    text
}

fn describe(tool: &Tool) -> String {
    let ToolDefinition { name, description, input_schema, .. } = tool.definition();
    let (caller, schema) = (Finder::caller_of(tool), Value::from(input_schema));
    format!("{name}: {description}\nCall it with {caller}. Its arguments:\n{schema}\n")
}
