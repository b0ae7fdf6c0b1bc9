//! An operation's parameters, flattened to the schemas that every client accepts.
//!
//! Types and descriptions come from the JSON schema. What is required, what excludes what, and the
//! other spellings are declared for the command line, and come from there.

use clap::{Arg, Args, Command};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::{Hints, ToolDefinition, wording};
use crate::with_spellings;

pub(super) struct Signature {
    pub description: String,
    pub parameters: Vec<Parameter>,
}

pub(super) struct Parameter {
    /// What the model calls it.
    pub name: String,
    /// What the operation calls it.
    pub field: String,
    /// Its flags on the command line.
    pub aliases: Vec<String>,
    pub description: String,
    pub kind: Kind,
    pub required: bool,
    /// The fields that it cannot be given with.
    pub excludes: Vec<String>,
    /// Used when the model gives none.
    pub preset: Option<Value>,
}

pub(super) enum Kind {
    Text,
    /// Text that holds JSON, which may come as the JSON itself.
    Json,
    /// Text with parts between semicolons, which may come as a list.
    Joined,
    /// One text to the model, and a list to the operation.
    ListOfOne,
    Integer,
    Number,
    Boolean,
    Choice(Vec<String>),
    List {
        of: Box<Kind>,
        /// What separates several that come as one text.
        delimiter: Option<char>,
        /// Whether each is `NAME=VALUE`, so that they may come as an object.
        pairs: bool,
    },
}

impl Signature {
    pub fn of<A: Args + JsonSchema>() -> Self {
        let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<A>().to_value();
        let command = with_spellings(A::augment_args(Command::new("")));
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        // A field that the command line lacks is for clients' own use.
        let fields: Vec<_> = (schema["properties"].as_object().into_iter().flatten())
            .filter_map(|(field, schema)| Some((field, schema, argument(&command, field)?)))
            .collect();
        let parameter = |&(field, schema, arg): &(&String, &Value, &Arg)| {
            let conflicts = command.get_arg_conflicts_with(arg);
            let excluded = fields.iter().filter(|(.., other)| conflicts.contains(other));
            let flags = arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default());
            Parameter {
                name: field.clone(),
                field: field.clone(),
                aliases: flags.map(Into::into).collect(),
                description: description(schema),
                kind: Kind::of(schema, arg),
                required: arg.is_required_set() || required.iter().any(|it| it == field),
                excludes: excluded.map(|(field, ..)| field.to_string()).collect(),
                preset: None,
            }
        };
        Self {
            description: description(&schema),
            parameters: fields.iter().map(parameter).collect(),
        }
    }

    pub fn definition(&self, name: &str, annotations: Hints) -> ToolDefinition {
        let property = |parameter: &Parameter| {
            let mut schema = parameter.kind.schema();
            if !parameter.description.is_empty() {
                schema["description"] =
                    wording::for_model(&parameter.description, &self.parameters).into();
            }
            (parameter.name.clone(), schema)
        };
        let properties = Map::from_iter(self.parameters.iter().map(property));
        let mut input_schema = Map::from_iter([
            ("type".into(), "object".into()),
            ("properties".into(), properties.into()),
        ]);
        let required: Vec<_> =
            self.parameters.iter().filter(|it| it.required).map(|it| &*it.name).collect();
        if !required.is_empty() {
            input_schema.insert("required".into(), required.into());
        }
        let description = wording::for_model(&self.description, &self.parameters);
        ToolDefinition { name: name.into(), description, input_schema, annotations }
    }
}

/// A field that serde renames, such as `type`, has that name as its flag.
fn argument<'a>(command: &'a Command, field: &str) -> Option<&'a Arg> {
    let mut by_flag = command.get_arguments().filter(|arg| arg.get_long() == Some(field));
    command.get_arguments().find(|arg| arg.get_id() == field).or_else(|| by_flag.next())
}

/// On one line, and without what it says of exit codes.
fn description(schema: &Value) -> String {
    let words = schema["description"].as_str().unwrap_or_default().split_whitespace();
    let text = words.collect::<Vec<_>>().join(" ");
    text.split(" Exits with ").next().unwrap_or_default().into()
}

impl Kind {
    fn of(schema: &Value, arg: &Arg) -> Self {
        let choices = choices(schema);
        let is = |name: &str| {
            let types = &schema["type"];
            types == name || types.as_array().is_some_and(|all| all.iter().any(|it| it == name))
        };
        match () {
            () if !choices.is_empty() => Self::Choice(choices),
            () if is("array") => Self::List {
                of: Self::of(&schema["items"], arg).into(),
                delimiter: arg.get_value_delimiter(),
                pairs: arg.get_value_names().into_iter().flatten().any(|it| it.contains('=')),
            },
            () if is("integer") => Self::Integer,
            () if is("number") => Self::Number,
            () if is("boolean") => Self::Boolean,
            () => Self::Text,
        }
    }

    fn schema(&self) -> Value {
        match self {
            Self::Text | Self::Json | Self::Joined | Self::ListOfOne => json!({"type": "string"}),
            Self::Integer => json!({"type": "integer"}),
            Self::Number => json!({"type": "number"}),
            Self::Boolean => json!({"type": "boolean"}),
            Self::Choice(choices) => json!({"type": "string", "enum": choices}),
            Self::List { of, .. } => json!({"type": "array", "items": of.schema()}),
        }
    }
}

/// An enum's values, however deep in unions schemars has put them.
fn choices(schema: &Value) -> Vec<String> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let own = list("enum").chain([&schema["const"]]).filter_map(Value::as_str).map(Into::into);
    own.chain(list("oneOf").chain(list("anyOf")).flat_map(choices)).collect()
}
