//! Starting an MCP server, or reaching one over HTTP.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use ado_azure::network::{self, Network};
use ado_protocol::secrets::Secrets;
use ado_protocol::workspace::Variables;
use ado_protocol::{Attempt, Error, Result};
use rmcp::model::{ClientConfig, Implementation};
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig as HttpConfig;
use rmcp::{RoleClient, ServiceExt};
use serde_json::Value;
use tokio::process::Command;
use tokio::time::timeout;

use super::process::{self, Process, start_of};
use super::{OutsideTool, PATIENCE, variables};
use crate::workspace::found::{Definition, Found, Server};

type Client = RunningService<RoleClient, ClientConfig>;

pub(super) struct Launch {
    name: String,
    approved: Vec<String>,
    secrets: Secrets,
    way: Way,
}

enum Way {
    Program(Box<Command>),
    Http(Network, Box<HttpConfig>),
}

/// The server lives as long as any of its tools.
pub(super) struct Connection {
    pub name: String,
    /// The tools that run without asking.
    pub approved: Vec<String>,
    /// Hidden in whatever it says.
    pub secrets: Secrets,
    pub client: Client,
    _process: Option<Process>,
}

impl Launch {
    pub fn of(server: &Server, found: &Found, variables: Option<&Variables>) -> Result<Self> {
        let Server { asset, definition, folder } = server;
        let expand = |text: &str| variables::expand(text, found.root(), variables);
        let pairs = |pairs: &BTreeMap<String, Value>| -> Result<HashMap<_, _>> {
            let values = pairs.iter().map(|(name, value)| (name.clone(), Definition::text(value)));
            values.map(|(name, value)| Ok((name, expand(&value)?))).collect()
        };
        let secrets = Secrets::of(&found.surroundings.environment)
            .among(variables.into_iter().flat_map(Variables::iter));
        let (way, secrets) = if let Some(url) = &definition.url {
            let (url, headers) = (expand(url)?, pairs(&definition.headers)?);
            let secrets = secrets.among([("url", &url)]).among(&headers);
            let headers = http::HeaderMap::try_from(&headers);
            let headers: http::HeaderMap = headers.or_cannot("use its headers")?;
            let headers = headers.iter().map(|(name, value)| (name.clone(), value.clone()));
            let config = HttpConfig::with_uri(url).custom_headers(headers.collect());
            (Way::Http(Network::new(&found.surroundings.environment, None), config.into()), secrets)
        } else {
            let words: Vec<_> =
                definition.words().iter().map(|it| expand(it)).collect::<Result<_>>()?;
            let folder = folder.join(expand(definition.cwd.as_deref().unwrap_or_default())?);
            let mut command = process::command(&found.surroundings, &words, &folder);
            let own = pairs(&definition.env)?;
            command.envs(&own);
            // What follows `secret-server` is no secret, as what follows `--secret` is.
            let flags = words.iter().map(|it| if it.starts_with('-') { it.as_str() } else { "" });
            let options = flags.zip(words.iter().skip(1));
            (Way::Program(command.into()), secrets.among(own).among(options))
        };
        Ok(Self { name: asset.name.clone(), approved: definition.approve.clone(), secrets, way })
    }

    pub async fn connect(self) -> Result<Vec<OutsideTool>> {
        let Self { name, approved, secrets, way } = self;
        let connected = async {
            let (client, _process) = match way {
                Way::Program(command) => over_pipes(*command).await?,
                Way::Http(network, config) => (over_http(&network, *config).await?, None),
            };
            let tools = client.list_all_tools().await.or_cannot("list its tools")?;
            let secrets = secrets.clone();
            let connection = Arc::new(Connection { name, approved, secrets, client, _process });
            Ok(tools.into_iter().map(|tool| OutsideTool::new(&connection, tool)).collect())
        };
        let silent = |_| Error::unavailable(format!("it said nothing in {} s", PATIENCE.as_secs()));
        timeout(PATIENCE, connected).await.map_err(silent)?.map_err(|error| secrets.hide_in(error))
    }
}

fn introduction() -> ClientConfig {
    ClientConfig::new(Default::default(), Implementation::new("ado", env!("CARGO_PKG_VERSION")))
}

async fn over_pipes(command: Command) -> Result<(Client, Option<Process>)> {
    let mut process = Process::start(command)?;
    let complaints = tokio::spawn(start_of(process.child.stderr.take(), 600));
    let pipes = process.child.stdout.take().zip(process.child.stdin.take());
    match introduction().serve(pipes.ok_or_else(|| Error::other("it has no pipes"))?).await {
        Ok(client) => Ok((client, Some(process))),
        Err(_) => {
            drop(process);
            let said = timeout(Duration::from_secs(2), complaints).await.ok().and_then(Result::ok);
            let said = said.filter(|it| !it.is_empty()).map(|it| format!(", and said: {it}"));
            Err(Error::unavailable(format!("it did not start{}", said.unwrap_or_default()))
                .hint("try its command in a terminal"))
        }
    }
}

async fn over_http(network: &Network, config: HttpConfig) -> Result<Client> {
    let http = network::build(network.builder()?.read_timeout(PATIENCE))?;
    let transport = StreamableHttpClientTransport::with_client(http, config);
    // The library's message has the whole address, into which a secret may have been put.
    introduction().serve(transport).await.map_err(|error| match error.is_authorization_required() {
        true => Error::sign_in("it wants a token").hint("give one in its `headers`"),
        false => Error::unavailable("it cannot be reached, or does not answer as an MCP server")
            .hint("check its `url` and `headers`"),
    })
}
