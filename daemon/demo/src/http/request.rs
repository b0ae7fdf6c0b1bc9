//! A request as it arrives, and as a handler sees it.

use std::ops::Range;
use std::str::FromStr;

use axum::body::Bytes;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::de::DeserializeOwned;

use super::{Caller, Refusal, Result, Version};
use crate::core::projects::Project;
use crate::core::teams::Team;
use crate::time::Time;

pub struct Incoming {
    pub method: Method,
    /// The path and query, still encoded.
    pub target: String,
    pub headers: HeaderMap,
    pub body: Bytes,
    /// Set by the fault of that name.
    pub repeat_token: bool,
}

impl Incoming {
    pub fn new(head: Parts, body: Bytes) -> Self {
        let target = head.uri.path_and_query().map_or("/", |target| target.as_str()).to_owned();
        Self { method: head.method, target, headers: head.headers, body, repeat_token: false }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn token(&self) -> Option<String> {
        let (scheme, credential) = self.header("authorization")?.split_once(' ')?;
        if scheme.eq_ignore_ascii_case("bearer") {
            return Some(credential.to_owned());
        }
        let pair = String::from_utf8(STANDARD.decode(credential).ok()?).ok()?;
        scheme.eq_ignore_ascii_case("basic").then_some(pair.split_once(':')?.1.to_owned())
    }

    pub fn path(&self) -> &str {
        self.target.split_once('?').map_or(&self.target, |(path, _)| path)
    }

    pub fn decoded_target(&self) -> String {
        decode(&self.target)
    }

    pub(super) fn query(&self) -> Vec<(String, String)> {
        let query = self.target.split_once('?').map_or("", |(_, query)| query).replace('+', " ");
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        pairs.map(|(name, value)| (decode(name), decode(value))).collect()
    }
}

pub struct Request {
    pub incoming: Incoming,
    pub caller: Caller,
    pub version: Version,
    /// Scheme, host and port as the caller spelled them.
    pub origin: String,
    /// The organization's URL as the caller spelled it.
    pub base: String,
    pub project: Option<&'static Project>,
    pub team: Option<Team>,
    /// The route's values, then the query's.
    pub(super) parameters: Vec<(String, String)>,
}

impl Request {
    /// A value from the route or the query. Names ignore case.
    pub fn text(&self, name: &str) -> Option<&str> {
        let found = self.parameters.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn parsed<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.text(name).map(|text| text.parse().map_err(|_| not_valid(name, text))).transpose()
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T> {
        let missing = || Refusal::invalid(format!("A value is required for parameter {name}."));
        self.parsed(name)?.ok_or_else(missing)
    }

    pub fn time(&self, name: &str) -> Result<Option<Time>> {
        let parse = |text| Time::parse(text).ok_or_else(|| not_valid(name, text));
        self.text(name).map(parse).transpose()
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.text(name).is_some_and(|text| text.eq_ignore_ascii_case(value))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.is(name, "true")
    }

    /// A list with commas between its members.
    pub fn list<T: FromStr>(&self, name: &str) -> Result<Option<Vec<T>>> {
        let parse = |member: &str| member.trim().parse().map_err(|_| not_valid(name, member));
        self.text(name).map(|text| text.split(',').map(parse).collect()).transpose()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let kind = self.incoming.header("content-type").unwrap_or("application/octet-stream");
        if !kind.contains("json") {
            let message = format!("The request indicated a Content-Type of \"{kind}\".");
            return Err(Refusal::new(415, "VssRequestContentTypeNotSupportedException", message));
        }
        serde_json::from_slice(&self.incoming.body)
            .map_err(|error| Refusal::invalid(format!("The request body is not valid: {error}")))
    }

    /// The project in the URL, for a resource that makes no sense without one.
    pub fn in_project(&self) -> Result<&'static Project> {
        self.project.ok_or_else(|| Refusal::invalid("A project name is required in the URL."))
    }

    /// Whether the caller may see `project`, and the URL names no other.
    pub fn covers(&self, project: &Project) -> bool {
        self.caller.sees(project) && self.project.is_none_or(|named| named == project)
    }

    /// The API URL of `path` inside a project, which links name by its GUID.
    pub fn url(&self, project: &Project, path: impl std::fmt::Display) -> String {
        format!("{}/{}/_apis/{path}", self.base, project.id)
    }

    /// The part of a list that `$skip` and `$top` ask for.
    pub fn window(&self, length: usize, default_top: usize) -> Result<Range<usize>> {
        let start = self.parsed("$skip")?.unwrap_or(0).min(length);
        let top = self.parsed("$top")?.unwrap_or(default_top);
        Ok(start..start.saturating_add(top).min(length))
    }

    /// What `$top` asks for, up to `most`.
    pub fn page_size(&self, most: usize) -> Result<usize> {
        Ok(self.parsed("$top")?.unwrap_or(most).min(most))
    }

    /// The part of a list that `token` stands at, and the token for what follows it.
    pub fn page(
        &self,
        token: Option<&str>,
        size: usize,
        length: usize,
    ) -> Result<(Range<usize>, Option<String>)> {
        let start = match token {
            Some(token) => token.parse().map_err(|_| not_valid("continuationToken", token))?,
            None => self.parsed("$skip")?.unwrap_or(0),
        };
        let page = start.min(length)..start.saturating_add(size.max(1)).min(length);
        let next = match self.incoming.repeat_token {
            true => Some(start),
            false => (page.end < length).then_some(page.end),
        };
        Ok((page, next.map(|offset| offset.to_string())))
    }

    /// This request's URL, moved on to `token`.
    pub fn next_link(&self, token: &str) -> String {
        let mut link = format!("{}{}?", self.origin, self.incoming.path());
        for (name, value) in self.incoming.query() {
            if !["continuationtoken", "startdatetime"].contains(&name.to_lowercase().as_str()) {
                link += &format!("{}={}&", encode(&name), encode(&value));
            }
        }
        link + "continuationToken=" + &encode(token)
    }
}

fn not_valid(name: &str, value: &str) -> Refusal {
    Refusal::invalid(format!("The value '{value}' is not valid for parameter {name}."))
}

pub fn encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
