//! What the service answered, and what a refusal means.

use std::path::Path;
use std::time::Duration;

use ado_protocol::{Attempt, Error as Cause, ErrorKind, limits};
use bytes::Bytes;
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tempfile::TempPath;
use tokio::io::AsyncWriteExt;
use tokio::sync::OwnedSemaphorePermit;

use crate::client::Failed;
use crate::{Client, Error, Result, network, probe};

/// Once it is unpacked. A batch of items that each have the longest description is smaller.
const LARGEST_REPLY: usize = 256 << 20;

pub struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Bytes,
}

/// The `{count, value}` wrapper around most lists.
#[derive(Deserialize)]
pub struct List<T> {
    pub value: Vec<T>,
}

impl Response {
    /// A null where a value was expected counts as a missing member.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse().or_else(|_| self.json_without_nulls())
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let body = self.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.body);
        serde_json::from_slice(body).map_err(unexpected)
    }

    pub(crate) fn json_without_nulls<T: DeserializeOwned>(&self) -> Result<T> {
        let mut value = self.parse()?;
        drop_nulls(&mut value);
        T::deserialize(value).map_err(unexpected)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }

    /// The time on the server's clock.
    pub fn date(&self) -> Option<Timestamp> {
        http_date(self.header("date")?)
    }

    /// The error that a failed response stands for. `credential` says where the token came from.
    pub(crate) fn refusal(&self, credential: &str) -> Error {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Fault {
            message: String,
            type_key: String,
            custom_properties: Option<serde_json::Value>,
        }
        let fault: Fault = self.json().unwrap_or_default();
        let said = Some(fault.message).filter(|it| !it.is_empty()).or_else(|| self.plain_reason());
        let said = said.map(|said| with_validation_details(said, fault.custom_properties));
        let status = self.status.as_u16();
        let reason =
            || said.clone().unwrap_or_else(|| format!("the service answered {}", self.status));
        let cause = match status {
            200..=399 | 401 => {
                let why = said.as_ref().map(|said| format!(": {said}")).unwrap_or_default();
                let tenant = probe::tenant(&self.headers)
                    .map(|it| format!("; the organization is in tenant {it}"));
                let why = why + &tenant.unwrap_or_default();
                Cause::sign_in(format!("the service refused the token from {credential}{why}")).hint(
                    "it may have expired, lack a scope that this needs, or be another organization's",
                )
            }
            403 => Cause::sign_in(reason()).hint(format!(
                "ask for this permission, or use another token than the one from {credential}"
            )),
            404 => Cause::not_found(reason())
                .hint("check its id or name, and the project that it is in"),
            409 | 412 => Cause::conflict(reason()),
            407 => Cause::unavailable("the proxy wants you to sign in")
                .hint("put your user name and password in HTTPS_PROXY"),
            408 | 429 | 500.. => Cause::unavailable(reason()).hint("try again later"),
            _ => Cause::new(ErrorKind::BadInput, reason()),
        };
        Error { status: Some(status), type_key: fault.type_key, cause }
    }

    fn plain_reason(&self) -> Option<String> {
        const LONGEST: usize = 500;
        if let Some(reason) = self.header("x-tfs-serviceerror") {
            return Some(percent_decode_str(reason).decode_utf8_lossy().into_owned());
        }
        let is_text = self.header("content-type")?.starts_with("text/plain");
        let text = String::from_utf8_lossy(&self.body).trim().chars().take(LONGEST).collect();
        Some(text).filter(|text: &String| is_text && !text.is_empty())
    }
}

fn unexpected(cause: serde_json::Error) -> Error {
    Cause::unavailable(format!("the service's answer is not what was expected: {cause}"))
        .hint("check that the organization's address is that of Azure DevOps")
        .into()
}

fn drop_nulls(value: &mut serde_json::Value) {
    if let Some(members) = value.as_object_mut() {
        members.retain(|_, member| !member.is_null());
        members.values_mut().for_each(drop_nulls);
    }
    value.as_array_mut().into_iter().flatten().for_each(drop_nulls);
}

/// A run that cannot be queued says why only in `customProperties`.
fn with_validation_details(said: String, properties: Option<serde_json::Value>) -> String {
    let results = properties.as_ref().and_then(|it| it.get("ValidationResults")?.as_array());
    let details = results.into_iter().flatten().filter_map(|it| it.get("message")?.as_str());
    details.fold(said, |said, detail| format!("{said}\n  {detail}"))
}

/// A successful response whose body has yet to arrive. It counts as in flight until dropped.
pub struct Streaming {
    pub(crate) response: reqwest::Response,
    pub(crate) client: Client,
    pub(crate) _place: OwnedSemaphorePermit,
}

impl Streaming {
    /// The next piece of the body, or `None` at its end.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>> {
        let chunk = self.response.chunk().await;
        Ok(chunk.map_err(|error| network::unreachable(self.client.organization(), &error))?)
    }

    /// The whole body in a temporary file beside `path`, to be renamed to it.
    pub async fn draft_of(mut self, path: &Path) -> Result<TempPath> {
        let attempt = format!("save {}", path.display());
        let draft = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(path), |draft| std::fs::File::create_new(draft));
        let (file, draft) = draft.or_cannot(&attempt)?.into_parts();
        let mut file = tokio::fs::File::from_std(file);
        while let Some(chunk) = self.chunk().await? {
            file.write_all(&chunk).await.or_cannot(&attempt)?;
        }
        file.flush().await.or_cannot(&attempt)?;
        Ok(draft)
    }

    /// The whole body, or `None` if it is longer than `limit`.
    pub async fn at_most(mut self, limit: usize) -> Result<Option<Vec<u8>>> {
        let mut body = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            if body.len() + chunk.len() > limit {
                return Ok(None);
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Some(body))
    }

    pub(crate) async fn finish(mut self) -> Result<Response, Failed> {
        let (status, headers) =
            (self.response.status(), std::mem::take(self.response.headers_mut()));
        let (mut chunks, mut length) = (Vec::new(), 0);
        while let Some(chunk) = self.response.chunk().await.map_err(Failed::Transport)? {
            length += chunk.len();
            if length > LARGEST_REPLY {
                let error = limits::too_large("the service's reply", LARGEST_REPLY);
                return Err(Failed::TooLarge(error.hint("ask for less at a time").into()));
            }
            chunks.push(chunk);
        }
        let body = if chunks.len() == 1 { chunks.remove(0) } else { chunks.concat().into() };
        Ok(Response { status, headers, body })
    }

    /// A rejected token can end as a 2xx page that asks a person to sign in.
    pub(crate) fn is_success(&self, accept: &str) -> bool {
        let media_type = header(self.response.headers(), "content-type").unwrap_or_default();
        let is_page = media_type.starts_with("text/html") && accept == "application/json";
        let status = self.response.status();
        status.is_success() && status != StatusCode::NON_AUTHORITATIVE_INFORMATION && !is_page
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        crate::network::retry_after(self.response.headers())
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

pub(crate) fn http_date(text: &str) -> Option<Timestamp> {
    jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()
}
