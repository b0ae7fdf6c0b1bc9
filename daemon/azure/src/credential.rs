//! A token and where it came from, renewed once for all who share it.

use ado_protocol::{Error, Result};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use futures::future::BoxFuture;
use jiff::Timestamp;
use reqwest::header::HeaderValue;
use sha2::{Digest, Sha256};
use tokio::sync::Mutex;

pub struct Credential {
    origin: String,
    fingerprint: String,
    issuer: Option<Box<dyn Issuer>>,
    current: Mutex<Option<Token>>,
}

/// A program or store that hands out tokens. It is not asked until a request needs one.
pub trait Issuer: Send + Sync {
    fn issue(&self) -> BoxFuture<'_, Result<Token>>;

    /// Whether the tokens that it has issued must no longer be used, as after signing out.
    fn is_withdrawn(&self) -> bool {
        false
    }

    /// How it reaches its program or store. Callers who differ in this share no issuer.
    fn route(&self) -> String {
        String::new()
    }
}

impl Credential {
    /// `origin` says where the token came from, for error messages: "the ADO_PAT variable".
    pub fn fixed(origin: impl Into<String>, token: Token) -> Self {
        let fingerprint = token.fingerprint();
        Self { origin: origin.into(), fingerprint, issuer: None, current: Mutex::new(Some(token)) }
    }

    /// `identity` holds everything that could make the issuer answer for somebody else.
    pub fn issued(
        origin: impl Into<String>,
        identity: &str,
        issuer: impl Issuer + 'static,
    ) -> Self {
        let origin = origin.into();
        let fingerprint = digest(&format!("{origin}\0{identity}"));
        Self { origin, fingerprint, issuer: Some(Box::new(issuer)), current: Mutex::default() }
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// What must be equal for two callers to share one credential, and so its tokens.
    pub(crate) fn key(&self) -> [String; 3] {
        let route = self.issuer.as_ref().map(|issuer| issuer.route()).unwrap_or_default();
        [self.fingerprint.clone(), self.origin.clone(), route]
    }

    /// The origin, and whose `token` is if it says so itself.
    pub(crate) fn describe(&self, token: &Token) -> String {
        token.holder().map_or_else(|| self.origin.clone(), |it| format!("{} for {it}", self.origin))
    }

    /// Tells credentials apart without revealing them, and without asking an issuer.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub(crate) async fn token(&self) -> Result<Token> {
        let mut current = self.current.lock().await;
        match (&*current, &self.issuer) {
            (Some(token), None) => Ok(token.clone()),
            (Some(token), Some(issuer)) if !token.is_expired() && !issuer.is_withdrawn() => {
                Ok(token.clone())
            }
            (_, Some(issuer)) => Ok(current.insert(issuer.issue().await?).clone()),
            (None, None) => Err(Error::sign_in(format!("{} has no token", self.origin))),
        }
    }

    /// Drops a token that the service refused, and says whether another can be had.
    pub(crate) async fn reject(&self, refused: &Token) -> bool {
        if self.issuer.is_some() {
            self.current.lock().await.take_if(|token| token.header == refused.header);
        }
        self.issuer.is_some()
    }
}

/// An `Authorization` header, which never shows in debug output.
#[derive(Debug, Clone)]
pub struct Token {
    pub(crate) header: HeaderValue,
    expires: Option<Timestamp>,
}

impl Token {
    pub fn pat(secret: &str) -> Result<Self> {
        Self::new(&format!("Basic {}", BASE64_STANDARD.encode(format!(":{secret}"))))
    }

    pub fn bearer(secret: &str) -> Result<Self> {
        Self::new(&format!("Bearer {secret}"))
    }

    fn new(header: &str) -> Result<Self> {
        let mut header = HeaderValue::from_str(header).map_err(|_| {
            Error::sign_in("the token has a character that no token has").hint("copy it again")
        })?;
        header.set_sensitive(true);
        Ok(Self { header, expires: None })
    }

    /// By the wall clock, which unlike a monotonic one runs on while the machine sleeps.
    #[must_use]
    pub fn good_until(self, expires: Timestamp) -> Self {
        Self { expires: Some(expires), ..self }
    }

    /// The account and tenant that an Entra token names. They serve only to explain a refusal.
    fn holder(&self) -> Option<String> {
        let claims = self.header.to_str().ok()?.split('.').nth(1)?;
        let claims: serde_json::Value =
            serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claims).ok()?).ok()?;
        let account =
            ["upn", "unique_name", "email", "appid"].iter().find_map(|it| claims[it].as_str());
        Some(format!("{} in tenant {}", account?, claims["tid"].as_str()?))
    }

    fn is_expired(&self) -> bool {
        self.expires.is_some_and(|expires| expires <= Timestamp::now())
    }

    pub(crate) fn fingerprint(&self) -> String {
        digest(&String::from_utf8_lossy(self.header.as_bytes()))
    }
}

pub(crate) fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}
