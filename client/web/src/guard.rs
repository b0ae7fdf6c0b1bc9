//! Keeps other sites, and other users of this machine, out of the chat.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ado_protocol::{Attempt, Result};
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", POLICY),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-dns-prefetch-control", "off"),
];

/// The token travels in a header. A cookie would go to every port of this host.
pub(crate) struct Guard {
    port: u16,
    token: String,
    /// Can be exchanged for the token, once.
    ticket: String,
    is_ticket_spent: AtomicBool,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        Ok(Self { port, token: secret()?, ticket: secret()?, is_ticket_spent: false.into() })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/#{}", self.port, self.token)
    }

    pub fn single_use_address(&self) -> String {
        format!("http://127.0.0.1:{}/#{}", self.port, self.ticket)
    }

    /// A site that points its own name at loopback still sends that name.
    fn is_own_page(&self, headers: &HeaderMap) -> bool {
        let host = text(headers, HOST).unwrap_or_default();
        ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
            && headers.get(ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
    }
}

pub(crate) async fn own_page(
    State(guard): State<Arc<Guard>>,
    asked: Request,
    next: Next,
) -> Response {
    let response = match guard.is_own_page(asked.headers()) {
        true => next.run(asked).await,
        false => StatusCode::FORBIDDEN.into_response(),
    };
    (HEADERS, response).into_response()
}

pub(crate) async fn token(State(guard): State<Arc<Guard>>, asked: Request, next: Next) -> Response {
    match bears(asked.headers(), &guard.token) {
        true => next.run(asked).await,
        false => StatusCode::UNAUTHORIZED.into_response(),
    }
}

/// Gives the token for either of the secrets that an address can end in.
pub(crate) async fn enter(State(guard): State<Arc<Guard>>, headers: HeaderMap) -> Response {
    let spend = || !guard.is_ticket_spent.swap(true, Ordering::Relaxed);
    match bears(&headers, &guard.token) || bears(&headers, &guard.ticket) && spend() {
        true => axum::Json(&guard.token).into_response(),
        false => StatusCode::UNAUTHORIZED.into_response(),
    }
}

/// Takes as long however much of a guess is right.
fn bears(headers: &HeaderMap, secret: &str) -> bool {
    let given = text(headers, AUTHORIZATION).and_then(|it| it.strip_prefix("Bearer "));
    given.is_some_and(|given| given.as_bytes().ct_eq(secret.as_bytes()).into())
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).or_cannot("make a token")?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
