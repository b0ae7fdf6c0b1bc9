//! Reads a model's arguments. A slip with one meaning is accepted; anything else is refused.

use serde_json::{Map, Value};

use super::parameter::{Kind, Parameter};
use crate::{Error, Result, is_spelt, letters};

/// The arguments under the operation's names and in its types.
pub(super) fn read(
    tool: &str,
    parameters: &[Parameter],
    given: Map<String, Value>,
) -> Result<Map<String, Value>> {
    let mut read = Map::new();
    for (name, value) in given {
        let parameter = named(parameters, &name).ok_or_else(|| {
            let names: Vec<_> = parameters.iter().map(|it| &*it.name).collect();
            Error::bad_input(format!("`{tool}` has no argument `{name}`"))
                .hint(format!("it takes {}", names.join(", ")))
        })?;
        if parameter.kind.is_unset(&value) {
            continue;
        }
        let value = parameter.kind.fit(value).ok_or_else(|| {
            let message = format!("`{}` must be {}", parameter.name, parameter.kind.expected());
            explained(message, parameter)
        })?;
        if read.insert(parameter.field.clone(), value).is_some() {
            return Err(Error::bad_input(format!("`{}` is given twice", parameter.name)));
        }
    }
    let is_on = |it: &&Parameter| read.get(&it.field).is_some_and(|value| *value != false);
    for parameter in parameters.iter().filter(is_on) {
        let mut others = parameters.iter().filter(is_on);
        if let Some(other) = others.find(|it| parameter.excludes.contains(&it.field)) {
            let (one, other) = (&parameter.name, &other.name);
            return Err(Error::bad_input(format!("give `{one}` or `{other}`, not both")));
        }
    }
    for parameter in parameters {
        match &parameter.preset {
            _ if read.contains_key(&parameter.field) => {}
            Some(preset) => drop(read.insert(parameter.field.clone(), preset.clone())),
            None if parameter.required => {
                return Err(explained(format!("`{tool}` needs `{}`", parameter.name), parameter));
            }
            None => {}
        }
    }
    Ok(read)
}

fn explained(message: String, Parameter { name, description, .. }: &Parameter) -> Error {
    let hint = (!description.is_empty()).then(|| format!("`{name}`: {description}"));
    Error { hint, ..Error::bad_input(message) }
}

pub(super) fn object(given: &Value) -> Result<Map<String, Value>> {
    let not_an_object = "the arguments must be a JSON object";
    match given {
        Value::Null => Ok(Map::new()),
        Value::Object(object) => Ok(object.clone()),
        Value::String(text) if text.trim().is_empty() => Ok(Map::new()),
        Value::String(text) => serde_json::from_str(text)
            .map_err(|cause| Error::bad_input(format!("{not_an_object}: {cause}"))),
        _ => Err(Error::bad_input(not_an_object)),
    }
}

/// By its name in any style, else by a flag of the command line, else by its singular or plural.
fn named<'a>(parameters: &'a [Parameter], name: &str) -> Option<&'a Parameter> {
    let find = |is: &dyn Fn(&Parameter) -> bool| parameters.iter().find(|it| is(it));
    find(&|it| is_spelt(&it.name, name))
        .or_else(|| find(&|it| it.aliases.iter().any(|alias| is_spelt(alias, name))))
        .or_else(|| {
            // `tag` could as well mean `add_tags`, and `tags` replaces them all.
            let singular =
                |name: &str| String::from_iter(letters(name)).trim_end_matches('s').to_owned();
            let is_it = |it: &Parameter| singular(&it.name) == singular(name);
            find(&is_it).filter(|it| !matches!(it.kind, Kind::Joined))
        })
}

impl Kind {
    /// Some models fill in every argument, with blanks. Empty text is a value: it clears a field.
    fn is_unset(&self, value: &Value) -> bool {
        match value {
            Value::Null => true,
            Value::String(text) => text.is_empty() && !matches!(self, Self::Text | Self::Joined),
            Value::Array(list) => {
                list.is_empty() && matches!(self, Self::List { .. } | Self::Joined)
            }
            _ => false,
        }
    }

    fn fit(&self, value: Value) -> Option<Value> {
        match (self, value) {
            (Self::List { of, delimiter, pairs }, value) => {
                let members = members(value, *delimiter, *pairs)?;
                members.into_iter().map(|member| of.fit(member)).collect()
            }
            (Self::Json, value @ (Value::Array(_) | Value::Object(_))) => {
                Some(value.to_string().into())
            }
            (Self::Joined, Value::Array(parts)) => {
                Some(parts.into_iter().map(text).collect::<Option<Vec<_>>>()?.join("; ").into())
            }
            (_, Value::Array(mut list)) if list.len() == 1 => self.fit(list.pop()?),
            (Self::Text | Self::Json | Self::Joined, value) => text(value).map(Into::into),
            (Self::ListOfOne, value) => Some(vec![text(value)?].into()),
            (Self::Integer, value) => {
                text(value)?.trim().trim_start_matches('#').parse::<u64>().ok().map(Into::into)
            }
            (Self::Number, value) => text(value)?
                .trim()
                .parse()
                .ok()
                .and_then(serde_json::Number::from_f64)
                .map(Into::into),
            (Self::Boolean, value) => match &*String::from_iter(letters(&text(value)?)) {
                "true" | "yes" | "1" => Some(true.into()),
                "false" | "no" | "0" => Some(false.into()),
                _ => None,
            },
            (Self::Choice(choices), value) => {
                let given = text(value)?;
                choices.iter().find(|choice| is_spelt(choice, &given)).cloned().map(Into::into)
            }
        }
    }

    fn expected(&self) -> String {
        match self {
            Self::Text | Self::Json | Self::Joined | Self::ListOfOne => "one string".into(),
            Self::Integer => "a whole number, 0 or more".into(),
            Self::Number => "a number".into(),
            Self::Boolean => "true or false".into(),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::List { of, .. } => format!("an array, each member {}", of.expected()),
        }
    }
}

fn members(value: Value, delimiter: Option<char>, pairs: bool) -> Option<Vec<Value>> {
    match value {
        Value::Array(list) => Some(list),
        Value::Object(object) if pairs => {
            let pair = |(name, value): (String, Value)| {
                let value = if value.is_null() { String::new() } else { text(value)? };
                Some(format!("{name}={value}").into())
            };
            object.into_iter().map(pair).collect()
        }
        Value::String(text) => match (serde_json::from_str(&text), delimiter) {
            (Ok(inner @ (Value::Array(_) | Value::Object(_))), _) => members(inner, None, pairs),
            (_, Some(delimiter)) => {
                Some(text.split(delimiter).map(|it| it.trim().into()).collect())
            }
            _ => Some(vec![text.into()]),
        },
        value => Some(vec![value]),
    }
}

/// 7.0 reads as `7`.
fn text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Number(number) if number.is_f64() => number.as_f64().map(|it| it.to_string()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
