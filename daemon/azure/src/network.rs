//! How one caller reaches the network: its proxies and its trusted certificates.

use std::error::Error as _;
use std::fmt::Display;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use ado_protocol::secrets::Secrets;
use ado_protocol::{Attempt, Environment, Error, Result};
use jiff::Timestamp;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{Certificate, ClientBuilder, NoProxy, Proxy};

use crate::response::http_date;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Network {
    http_proxy: Option<String>,
    https_proxy: Option<String>,
    no_proxy: String,
    /// PEM files trusted in addition to the operating system's store, each with when it was
    /// written, so that a corrected file is read again.
    ca_files: Vec<(PathBuf, Option<SystemTime>)>,
}

/// A throttled request is held for up to 30 s before the service starts on it.
const READ_TIMEOUT: Duration = Duration::from_secs(120);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

impl Network {
    pub fn new(environment: &Environment, ca_file: Option<PathBuf>) -> Self {
        let proxy = |name| environment.get(name).or(environment.get("ALL_PROXY")).map(Into::into);
        let from_environment = environment.get("SSL_CERT_FILE").map(PathBuf::from);
        let dated = |file: PathBuf| {
            let written = file.metadata().and_then(|it| it.modified()).ok();
            (file, written)
        };
        Self {
            http_proxy: proxy("HTTP_PROXY"),
            https_proxy: proxy("HTTPS_PROXY"),
            no_proxy: environment.get("NO_PROXY").unwrap_or_default().into(),
            ca_files: ca_file.into_iter().chain(from_environment).map(dated).collect(),
        }
    }

    /// The proxies' passwords.
    pub(crate) fn secrets(&self) -> Secrets {
        let proxies = self.http_proxy.iter().chain(&self.https_proxy);
        Secrets::default().among(proxies.map(|address| ("proxy", address)))
    }

    pub(crate) fn connect(&self) -> Result<reqwest::Client> {
        build(self.builder()?)
    }

    pub fn builder(&self) -> Result<ClientBuilder> {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("ado/", env!("CARGO_PKG_VERSION")))
            // A redirect leads to a sign-in page, or to a host that has earned no credential.
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(READ_TIMEOUT);
        let proxies = [
            self.http_proxy.as_ref().map(Proxy::http),
            self.https_proxy.as_ref().map(Proxy::https),
        ];
        for proxy in proxies.into_iter().flatten() {
            let proxy = proxy.map_err(|_| {
                Error::bad_input("the proxy's address is not a URL")
                    .hint("check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY")
            })?;
            builder = builder.proxy(proxy.no_proxy(NoProxy::from_string(&self.no_proxy)));
        }
        for (file, _) in &self.ca_files {
            let attempt = format!("read the certificates in {}", file.display());
            let pem = std::fs::read(file).or_cannot(&attempt)?;
            builder =
                builder.tls_certs_merge(Certificate::from_pem_bundle(&pem).or_cannot(&attempt)?);
        }
        Ok(builder)
    }
}

pub fn build(builder: ClientBuilder) -> Result<reqwest::Client> {
    builder.build().map_err(|error| root_cause(&error)).or_cannot("set up HTTPS")
}

pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?;
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => http_date(value)?.duration_since(Timestamp::now()).try_into().ok(),
    }
}

/// Words a failure to get an answer at all.
pub fn unreachable(server: &impl Display, error: &reqwest::Error) -> Error {
    let cause = root_cause(error);
    if is_tls(error) {
        return Error::unavailable(format!("TLS failed with {server}: {cause}")).hint(
            "add the server's certificate authority to the system's trust store, \
             or name its PEM file in SSL_CERT_FILE or in the connection's `ca_file`",
        );
    }
    Error::unavailable(format!("cannot reach {server}: {cause}"))
        .hint("check the address, your network and your proxy, then try again")
}

fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn std::error::Error + 'static)> {
    std::iter::successors(error.source(), |&cause| {
        // `source` of an I/O error skips the error that it wraps.
        match cause.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref) {
            Some(wrapped) => Some(wrapped as _),
            None => cause.source(),
        }
    })
}

fn root_cause(error: &reqwest::Error) -> String {
    causes(error).last().map_or_else(|| "no answer".into(), ToString::to_string)
}

pub fn is_tls(error: &reqwest::Error) -> bool {
    causes(error).any(|cause| cause.is::<rustls::Error>())
}
