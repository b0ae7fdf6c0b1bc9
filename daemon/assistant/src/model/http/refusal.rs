//! Reads a provider's "no": whether to try again, and what the user can do about it.

use std::time::Duration;

use ado_azure::network;
use ado_protocol::Error;
use ado_protocol::secrets::Secrets;
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{Response, StatusCode};
use serde_json::Value;

use super::{Backend, Failure};
use crate::model::dialect::{Dialect, complaint};

const MOST_READ: usize = 64 << 10;
const MOST_QUOTED: usize = 1000;

pub(super) struct Refusal {
    status: StatusCode,
    pause: Option<Duration>,
    /// In the provider's words.
    reason: String,
}

impl Refusal {
    pub fn is(response: &Response) -> bool {
        !response.status().is_success() || is_page(response)
    }

    pub async fn read(mut response: Response, sent: &HeaderMap) -> Self {
        let headers = response.headers();
        let exact = headers.get("retry-after-ms").and_then(|it| it.to_str().ok()?.parse().ok());
        let pause = exact.map(Duration::from_millis).or_else(|| network::retry_after(headers));
        let mut body = Vec::new();
        while body.len() < MOST_READ
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend(chunk);
        }
        let json = serde_json::from_slice(&body).unwrap_or(Value::Null);
        let reason = match complaint(&json) {
            Some(reason) => reason.into(),
            None if is_page(&response) => "it sent a web page".into(),
            None => String::from_utf8_lossy(&body),
        };
        let sent = sent.iter().filter_map(|(name, value)| Some((name, value.to_str().ok()?)));
        let reason = Secrets::default().among(sent).hide(&reason);
        let reason = reason.trim().chars().take(MOST_QUOTED).collect();
        Self { status: response.status(), pause, reason }
    }

    pub fn judge(self, backend: &Backend, sent: &Value) -> Failure {
        let (destination, dialect) = (&backend.destination, backend.dialect);
        let Self { status, pause, reason } = self;
        let lower = reason.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let mut niceties = dialect.niceties().iter();
        if let 400 | 422 = status.as_u16()
            && let Some(nicety) =
                niceties.find(|it| sent.get(it.member).is_some() && says(it.words))
        {
            return Failure::Refused(nicety);
        }
        let (origin, model) = (destination.origin(), destination.model());
        let colon = if reason.is_empty() { "" } else { ": " };
        let message = format!("{origin} answered {}{colon}{reason}", status.as_u16());
        let is_ollama = dialect == Dialect::Ollama;
        let is_too_long = crate::model::is_too_long(&reason);
        Failure::Lasting(match status.as_u16() {
            401 | 403 => Error::sign_in(message)
                .hint(format!("if you may use {model}, {}", destination.how_to_sign_in())),
            402 | 429 if says(&["billing", "credit"]) => {
                Error::unavailable(message).hint("check your plan with the provider")
            }
            _ if is_too_long && is_ollama => Error::bad_input(message)
                .hint("ask for less, or make room: `ado config ai set --context-size TOKENS`"),
            _ if is_too_long => Error::bad_input(message).hint("ask for less"),
            408 | 429 | 500.. => {
                return Failure::Passing(
                    Error::unavailable(message).hint("try again later"),
                    pause,
                );
            }
            404 if is_ollama && says(&["model"]) => {
                Error::bad_input(message).hint(format!("run `ollama pull {model}`"))
            }
            _ if says(&["support tools", "tools are not", "tool choice", "--jinja"]) => {
                Error::bad_input(message).hint("choose a model that can call tools")
            }
            _ => Error::bad_input(message)
                .hint("check the model, the deployment and the endpoint in `ado config ai show`"),
        })
    }
}

fn is_page(response: &Response) -> bool {
    response.headers().get(CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"text/html"))
}
