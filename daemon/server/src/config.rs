//! The user's own settings, and a workspace's.

mod edit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ado_azure::OrganizationUrl;
use ado_protocol::models::ModelSettings;
use ado_protocol::safety::Level;
use ado_protocol::secrets::without_passwords;
use ado_protocol::{Context, Error, Result};
use ado_rpc::Home;
pub(crate) use edit::Draft;
use serde::Deserialize;

use crate::files::{check_format, read_toml};

const FORMAT: u32 = 1;

/// `$ADO_HOME/config.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    format: Option<u32>,
    pub org: Option<String>,
    pub project: Option<String>,
    pub repo: Option<String>,
    pub team: Option<String>,
    pub safety: Option<Level>,
    pub ai: ModelSettings,
    pub connections: BTreeMap<String, Connection>,
    pub organizations: BTreeMap<String, Organization>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Connection {
    pub url: String,
    pub project: Option<String>,
    pub team: Option<String>,
    pub ca_file: Option<PathBuf>,
    pub safety: Option<Level>,
    #[serde(default)]
    pub projects: Projects,
    pub sync: Option<SyncSettings>,
}

/// What `ado sync` covers when it is given no flags and no data folder.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SyncSettings {
    pub projects: Vec<String>,
    pub work_item_types: Vec<String>,
    pub states: Vec<String>,
    pub area_paths: Vec<String>,
    pub wiki_names: Vec<String>,
    pub include_comments: Option<bool>,
}

/// The safety levels of an organization that needs no connection.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Organization {
    pub safety: Option<Level>,
    pub projects: Projects,
}

/// By name or id.
pub(crate) type Projects = BTreeMap<String, ProjectSettings>;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProjectSettings {
    pub safety: Option<Level>,
    /// Keeps the level with the project when that is renamed.
    pub id: Option<String>,
}

impl Config {
    pub fn path(home: &Home) -> PathBuf {
        home.path().join("config.toml")
    }

    pub fn load(home: &Home) -> Result<Self> {
        let path = Self::path(home);
        let config: Self = read_toml(&path)?.unwrap_or_default();
        check_format(&path, config.format, FORMAT)?;
        config.check().map(|()| config).map_err(|it| it.about(path.display()))
    }

    /// A table whose address cannot be read would silently lose its safety levels.
    fn check(&self) -> Result<()> {
        let is_hidden =
            |name: &&String| self.connection_named(name).is_some_and(|it| it.0 != *name);
        if let Some(name) = self.connections.keys().find(is_hidden) {
            let message = format!("two connections are called `{name}`, since case is ignored");
            return Err(Error::bad_input(message).hint("rename one"));
        }
        for name in self.connections.keys().chain(self.organizations.keys()) {
            self.organization(name).map_err(|it| {
                let message = format!("under `{}`, {}", without_passwords(name), it.message);
                Error { message, ..it }
            })?;
        }
        Ok(())
    }

    /// With one connection, that one is the default.
    pub fn default_org(&self) -> Option<&String> {
        let only = self.connections.keys().next().filter(|_| self.connections.len() == 1);
        self.org.as_ref().or(only)
    }

    pub fn connection_named(&self, name: &str) -> Option<(&String, &Connection)> {
        self.connections.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
    }

    pub fn connections_to(
        &self,
        url: &OrganizationUrl,
    ) -> impl Iterator<Item = (&String, &Connection)> {
        self.connections
            .iter()
            .filter(|(_, it)| OrganizationUrl::parse(&it.url).is_ok_and(|it| it == *url))
    }

    /// A connection's name, a bare name on dev.azure.com, or a base URL.
    pub fn organization(&self, text: &str) -> Result<OrganizationUrl> {
        OrganizationUrl::parse(self.connection_named(text).map_or(text, |(_, it)| &it.url))
    }
}

/// The nearest `.ado/config.toml` at or above the caller's directory. It may come with a clone,
/// so it names no credential and earns no host one.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Workspace {
    #[serde(skip)]
    pub path: PathBuf,
    /// Where `safety` is from: a file further up, if that one is tighter.
    #[serde(skip)]
    pub safety_file: Option<PathBuf>,
    format: Option<u32>,
    pub org: Option<String>,
    pub project: Option<String>,
    pub repo: Option<String>,
    pub team: Option<String>,
    pub safety: Option<Level>,
}

impl Workspace {
    /// Each `.ado` from the caller's directory upwards, but never a home.
    pub fn folders(context: &Context, home: &Home) -> impl Iterator<Item = PathBuf> {
        let is_a_home = move |folder: &Path| {
            let is = |other: &Path| same_file::is_same_file(folder, other).unwrap_or(false);
            is(home.path()) || std::env::home_dir().is_some_and(|user| is(&user.join(".ado")))
        };
        let folders =
            context.directory.iter().flat_map(|it| it.ancestors()).map(|it| it.join(".ado"));
        folders.filter(move |folder| folder.is_dir() && !is_a_home(folder))
    }

    pub fn find(context: &Context, home: &Home) -> Result<Self> {
        let mut nearest = None;
        for folder in Self::folders(context, home) {
            let path = folder.join("config.toml");
            if let Some(workspace) = read_toml::<Self>(&path)? {
                check_format(&path, workspace.format, FORMAT)?;
                let (safety, file) = (workspace.safety, Some(path.clone()));
                let nearest = nearest.get_or_insert(Self { path, safety: None, ..workspace });
                if safety > nearest.safety {
                    (nearest.safety, nearest.safety_file) = (safety, file);
                }
            }
        }
        Ok(nearest.unwrap_or_default())
    }
}
