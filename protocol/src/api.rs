//! Any REST call, for what has no operation of its own.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Document, Effect, Operation, Outcome, Render, TEXT_OR_FILE};

/// Send a request to the REST API, signed in. Anything but a GET counts as a weighty write.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CallApi {
    /// `projects`, `{project}/_apis/build/builds?$top=5` or a full URL. {project}, {team} and
    /// {repo} are filled in.
    #[arg(value_name = "PATH")]
    pub path: String,
    /// GET, POST, PUT, PATCH or DELETE (default: GET, or POST with a body).
    #[arg(long, short = 'X', value_name = "METHOD")]
    pub method: Option<String>,
    /// A text member of the JSON body, or a query parameter of a GET or beside --body.
    #[arg(long = "field", value_name = "NAME=TEXT")]
    pub fields: Vec<String>,
    /// Like --field, for a number, boolean, array or object.
    #[arg(long = "json-field", short = 'F', value_name = "NAME=JSON")]
    pub json_fields: Vec<String>,
    /// The whole body.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub body: Option<String>,
    /// The body's media type (default: JSON, or JSON Patch for a list of operations).
    #[arg(long, value_name = "TYPE")]
    pub content_type: Option<String>,
    /// Write only if the resource still has this ETag.
    #[arg(long, value_name = "ETAG")]
    pub if_match: Option<String>,
    /// Follow a GET to its last page, and join the lists.
    #[arg(long)]
    pub paginate: bool,
}

impl Operation for CallApi {
    const METHOD: &'static str = "api";
    const EFFECT: Effect = Effect::Weighty;
    type Output = Outcome<ApiAnswer>;
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ApiAnswer {
    Json(Value),
    Text(String),
}

impl Render for ApiAnswer {
    fn render(&self) -> Document {
        match self {
            Self::Json(value) => Document::new().text(format!("{value:#}")),
            Self::Text(text) => Document::new().text(text),
        }
    }

    fn json(&self) -> serde_json::Result<String> {
        match self {
            Self::Json(value) => serde_json::to_string_pretty(value),
            Self::Text(text) => serde_json::to_string(text),
        }
    }
}
