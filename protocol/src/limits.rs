//! The limits that hold for every message, whichever way it comes. `docs/limits.md` has them all.

use std::fmt::Display;

use serde_json::{Map, Value};

use crate::{Error, Result};

/// A value of two bytes takes a hundred once it is parsed, so a limit on bytes is not enough.
pub const MOST_VALUES: usize = 500_000;
pub const DEEPEST: usize = 100;
/// Of a settings file. Parsing TOML takes fifty times its size.
pub const LARGEST_SETTINGS: usize = 1 << 20;
/// As many as one query gives.
const LONGEST_LIST: usize = 20_000;
/// Also the longest argument that Linux hands to a program.
const LONGEST_PARAMETER: usize = 128 << 10;
/// Of a regular expression. Compiling `\w` takes 7 KB.
const LONGEST_PATTERN: usize = 8 << 10;
/// Of a tool's, in all. A model can give a list or an object as text, which is then parsed.
const LONGEST_ARGUMENTS: usize = 2 << 20;
/// The parameters that carry a whole text or file. Each has a limit of its own.
#[rustfmt::skip]
const DOCUMENTS: [&str; 11] = [
    "acceptance_criteria", "append", "body", "consent", "content", "description",
    "fields", "json_fields", "people", "suggest", "text",
];

pub fn too_large(what: impl Display, most_bytes: usize) -> Error {
    Error::bad_input(match most_bytes >> 20 {
        0 => format!("{what} is larger than {} KB", most_bytes >> 10),
        megabytes => format!("{what} is larger than {megabytes} MB"),
    })
}

pub fn too_many_values(what: impl Display) -> Error {
    Error::bad_input(format!("{what} has more than {MOST_VALUES} values")).hint("split it")
}

/// Refuses JSON that would cost too much to parse. It takes no memory, and judges no syntax.
pub fn check_json(what: &str, json: &[u8]) -> Result<()> {
    let (mut values, mut depth, mut in_string) = (0, 0_usize, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            _ if in_string => {}
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'[' | b'{' | b',' => {
                (values, depth) = (values + 1, depth + usize::from(*byte != b','));
                if values > MOST_VALUES {
                    return Err(too_many_values(what));
                } else if depth > DEEPEST {
                    let message = format!("{what} is nested more than {DEEPEST} levels deep");
                    return Err(Error::bad_input(message));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Lets every handler take a name, a pattern or a list to be of a size that someone could type.
pub fn check_parameters(parameters: &Map<String, Value>) -> Result<()> {
    parameters.iter().try_for_each(|(name, value)| match name.len() {
        ..=LONGEST_PARAMETER => check_parameter(name, value),
        _ => Err(too_large("a parameter's name", LONGEST_PARAMETER)),
    })
}

fn check_parameter(name: &str, value: &Value) -> Result<()> {
    let longest =
        if matches!(name, "pattern" | "grep") { LONGEST_PATTERN } else { LONGEST_PARAMETER };
    match value {
        _ if name == "arguments" => match value.to_string().len() {
            ..=LONGEST_ARGUMENTS => Ok(()),
            _ => Err(too_large("`arguments`", LONGEST_ARGUMENTS)),
        },
        Value::Array(list) if list.len() > LONGEST_LIST => {
            let message = format!("`{name}` is a list of more than {LONGEST_LIST}");
            Err(Error::bad_input(message).hint("split it among several calls"))
        }
        _ if DOCUMENTS.contains(&name) => Ok(()),
        Value::String(text) if text.len() > longest => {
            Err(too_large(format_args!("`{name}`"), longest))
        }
        Value::Array(list) => list.iter().try_for_each(|it| check_parameter(name, it)),
        Value::Object(members) => check_parameters(members),
        _ => Ok(()),
    }
}
