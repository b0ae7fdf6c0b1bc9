//! Sends a request: signed in, at the right version, throttled and retried.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use ado_protocol::{Error as Cause, ErrorKind};
use backon::{BackoffBuilder, ExponentialBuilder};
use parking_lot::Mutex;
use reqwest::header::{ACCEPT, AUTHORIZATION};
use serde::de::DeserializeOwned;

use crate::cache::Cache;
use crate::gate::{Gate, MOST_IN_FLIGHT};
use crate::version::{Choice, Negotiation};
use crate::{
    ApiVersion, Credential, Error, Network, OrganizationUrl, Request, Response, Result, Streaming,
    Token, network,
};

/// One organization as one credential sees it. Clones share everything.
#[derive(Clone)]
pub struct Client(Arc<Inner>);

struct Inner {
    organization: OrganizationUrl,
    credential: Credential,
    network: Network,
    http: reqwest::Client,
    server: Arc<Server>,
    cache: Cache,
}

/// What holds for an organization whoever calls it.
#[derive(Default)]
struct Server {
    gate: Gate,
    versions: Negotiation,
}

const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_max_times(4)
    .with_jitter();

pub(crate) enum Failed {
    Transport(reqwest::Error),
    Refused(Error),
    TooLarge(Error),
}

impl Client {
    /// Running more requests than this at once gains nothing.
    pub const PARALLELISM: usize = MOST_IN_FLIGHT;

    pub async fn json<T: DeserializeOwned>(&self, request: Request) -> Result<T> {
        self.decoded(request, Response::json).await
    }

    /// Reads a null member as a missing one, which `#[serde(default)]` then fills.
    pub async fn json_without_nulls<T: DeserializeOwned>(&self, request: Request) -> Result<T> {
        self.decoded(request, Response::json_without_nulls).await
    }

    /// A write whose answer makes no sense may well have been applied.
    pub(crate) async fn decoded<T>(
        &self,
        request: Request,
        decode: fn(&Response) -> Result<T>,
    ) -> Result<T> {
        let writes = request.writes;
        decode(&self.send(request).await?)
            .map_err(|it| if writes { outcome_unknown(it) } else { it })
    }

    pub async fn send(&self, request: Request) -> Result<Response> {
        // Boxed, so that a handler that joins many requests stays small.
        Box::pin(self.exchange(&request, Streaming::finish)).await
    }

    /// For bodies too large to hold. One that is cut short is an error, not a retry.
    pub async fn stream(&self, request: Request) -> Result<Streaming> {
        self.exchange(&request, |streaming| std::future::ready(Ok(streaming))).await
    }

    async fn exchange<T, F>(&self, request: &Request, read: fn(Streaming) -> F) -> Result<T>
    where
        F: Future<Output = Result<T, Failed>>,
    {
        let Inner { organization, credential, server, .. } = &*self.0;
        let mut delays = BACKOFF.build();
        let mut renewed = false;
        loop {
            let token = credential.token().await?;
            let (version, answer) = self.attempt(request, &token).await?;
            let failed = match answer {
                Ok(streaming) => match read(streaming).await {
                    Ok(value) => return Ok(value),
                    Err(failed) => failed,
                },
                Err(failed) => failed,
            };
            let (error, passing, maybe_applied) = match failed {
                Failed::Transport(error) => {
                    let passing = !network::is_tls(&error) && !error.is_timeout();
                    (
                        network::unreachable(organization, &error).into(),
                        passing,
                        !error.is_connect(),
                    )
                }
                Failed::TooLarge(error) => (error, false, true),
                Failed::Refused(error) if server.versions.learn(request, &version, &error) => {
                    continue;
                }
                Failed::Refused(error) if error.kind() == ErrorKind::SignIn => {
                    if renewed || error.status == Some(403) || !credential.reject(&token).await {
                        return Err(error);
                    }
                    renewed = true;
                    continue;
                }
                Failed::Refused(error) => {
                    let failing = matches!(error.status, Some(408 | 500 | 502..=504));
                    // A stopped collection is a 503 too, and stays one.
                    let stopped = error.has_code("TF24668");
                    let passing = (failing && !stopped) || error.status == Some(429);
                    (error, passing, failing && !stopped)
                }
            };
            if request.writes && maybe_applied {
                return Err(outcome_unknown(error));
            }
            let Some(delay) = delays.next().filter(|_| passing) else { return Err(error) };
            tracing::warn!(route = request.route, status = error.status, "retrying");
            tokio::time::sleep(delay).await;
        }
    }

    async fn attempt(
        &self,
        request: &Request,
        token: &Token,
    ) -> Result<(Choice, Result<Streaming, Failed>)> {
        let Inner { organization, http, server, .. } = &*self.0;
        let place = server.gate.enter().await?;
        let version = server.versions.choose(request)?;
        let mut builder = http
            .request(request.method.clone(), request.url(organization, &version.to_string())?)
            .header(AUTHORIZATION, token.header.clone())
            .header(ACCEPT, request.accept)
            .header("x-tfs-fedauthredirect", "Suppress");
        for (name, value) in &request.headers {
            builder = builder.header(*name, value);
        }
        if let Some(body) = &request.body {
            builder = builder.body(body.clone());
        }
        let streaming = match builder.send().await {
            Ok(response) => Streaming { response, client: self.clone(), _place: place },
            Err(error) => return Ok((version, Err(Failed::Transport(error)))),
        };
        let status = streaming.response.status().as_u16();
        match streaming.retry_after() {
            Some(pause) => server.gate.push_back(pause),
            None if matches!(status, 429 | 503) => {
                server.gate.push_back(Duration::from_millis(100))
            }
            None => server.gate.note_calm(),
        }
        if streaming.is_success(request.accept) {
            return Ok((version, Ok(streaming)));
        }
        let failed = match streaming.finish().await {
            Ok(response) => Failed::Refused(self.refusal(&response, token)),
            Err(failed) => failed,
        };
        Ok((version, Err(failed)))
    }

    /// A server, or a proxy on the way, can repeat the request in its complaint.
    fn refusal(&self, response: &Response, token: &Token) -> Error {
        let error = response.refusal(&self.0.credential.describe(token));
        let sent = [(AUTHORIZATION, String::from_utf8_lossy(token.header.as_bytes()))];
        Error { cause: self.0.network.secrets().among(sent).hide_in(error.cause), ..error }
    }

    pub fn organization(&self) -> &OrganizationUrl {
        &self.0.organization
    }

    pub fn credential(&self) -> &Credential {
        &self.0.credential
    }

    /// The highest version that the server has not refused so far.
    pub fn api_version(&self) -> ApiVersion {
        self.0.server.versions.highest()
    }

    /// Metadata, loaded once for all callers and kept for a few minutes.
    pub fn cached<T: Send + Sync + 'static>(
        &self,
        key: &str,
        load: impl Future<Output = Result<T>>,
    ) -> impl Future<Output = Result<Arc<T>>> {
        // Each layer below holds its own copy, so nested loads would outgrow the stack.
        let load = Box::pin(load);
        async move {
            // An issuer's next token can be somebody else's.
            let holder = self.0.credential.token().await?.fingerprint();
            self.0.cache.get(format!("{holder} {key}"), load).await
        }
    }

    /// For when the metadata is known or suspected to have changed.
    pub fn forget_cached(&self) {
        self.0.cache.clear();
    }
}

pub(crate) fn outcome_unknown(error: Error) -> Error {
    let message =
        format!("the change was sent but its outcome is unknown: {}", error.cause.message);
    let cause = Cause::new(ErrorKind::OutcomeUnknown, message)
        .hint("check whether it was applied before you send it again");
    Error { cause, ..error }
}

/// Every client of one process, so that connections, limits and tokens outlive a call.
#[derive(Default)]
pub struct Clients(Mutex<Pool>);

#[derive(Default)]
struct Pool {
    networks: HashMap<Network, reqwest::Client>,
    servers: HashMap<OrganizationUrl, Arc<Server>>,
    clients: HashMap<(OrganizationUrl, [String; 3], Network), Client>,
}

impl Clients {
    pub fn get(
        &self,
        organization: &OrganizationUrl,
        credential: Credential,
        network: Network,
    ) -> ado_protocol::Result<Client> {
        let mut pool = self.0.lock();
        let key = (organization.clone(), credential.key(), network.clone());
        if let Some(client) = pool.clients.get(&key) {
            return Ok(client.clone());
        }
        let http = pool.networks.get(&network).cloned().map_or_else(|| network.connect(), Ok)?;
        pool.networks.insert(network.clone(), http.clone());
        let server = pool.servers.entry(organization.clone()).or_default().clone();
        let (organization, cache) = (organization.clone(), Cache::default());
        let client =
            Client(Arc::new(Inner { organization, credential, network, http, server, cache }));
        Ok(pool.clients.entry(key).or_insert(client).clone())
    }
}
