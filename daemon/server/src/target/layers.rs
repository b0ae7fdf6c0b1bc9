//! The places that can name an organization, project, repository or team.

use std::path::{Path, PathBuf};

use ado_protocol::{Context, Result};
use serde::Deserialize;

use crate::config::{Config, Connection, Workspace};
use crate::files::{read_json_settings, read_toml};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    /// Completes "from …".
    #[serde(skip)]
    pub source: String,
    pub org: Option<String>,
    pub project: Option<String>,
    pub repo: Option<String>,
    pub team: Option<String>,
}

impl Layer {
    fn new(source: impl ToString, [org, project, repo, team]: [&Option<String>; 4]) -> Self {
        let [org, project, repo, team] = [org, project, repo, team].map(Clone::clone);
        Self { source: source.to_string(), org, project, repo, team }
    }

    pub fn flags(Context { scope, .. }: &Context) -> Self {
        Self::new("a flag", [&scope.org, &scope.project, &scope.repo, &scope.team])
    }

    pub fn variables(context: &Context) -> Self {
        let values = ["ADO_ORG", "ADO_PROJECT", "ADO_REPO", "ADO_TEAM"]
            .map(|name| context.environment.get(name).map(Into::into));
        Self::new("the environment", values.each_ref())
    }

    pub fn workspace(it: &Workspace) -> Self {
        Self::new(it.path.display(), [&it.org, &it.project, &it.repo, &it.team])
    }

    pub fn connection(name: &str, it: &Connection) -> Self {
        Self::new(format_args!("connection {name}"), [&None, &it.project, &None, &it.team])
    }

    pub fn defaults(it: &Config) -> Self {
        let org = it.default_org().cloned();
        Self::new("your configuration", [&org, &it.project, &it.repo, &it.team])
    }

    pub fn pipeline(context: &Context) -> Self {
        let [org, project] = ["SYSTEM_TEAMFOUNDATIONCOLLECTIONURI", "SYSTEM_TEAMPROJECT"]
            .map(|name| context.environment.get(name).map(Into::into));
        Self::new("the pipeline", [&org, &project, &None, &None])
    }

    /// The `config.toml` of a folder of JSONL files.
    pub fn data_folder(folder: Option<&Path>) -> Result<Self> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct File {
            organization: Organization,
        }
        #[derive(Default, Deserialize)]
        struct Organization {
            url: Option<String>,
            project: Option<String>,
        }
        let Some(path) = folder.map(|folder| folder.join("config.toml")) else {
            return Ok(Self::default());
        };
        let File { organization } = read_toml(&path)?.unwrap_or_default();
        Ok(Self::new(path.display(), [&organization.url, &organization.project, &None, &None]))
    }

    /// `~/.config/ado/config.json`, which `ADO_CONFIG` or `XDG_CONFIG_HOME` moves.
    pub fn json_file(context: &Context) -> Result<Self> {
        let variable = |name| context.environment.get(name).map(PathBuf::from);
        let user = || Some(context.environment.user_home()?.join(".config"));
        let usual =
            || Some(variable("XDG_CONFIG_HOME").or_else(user)?.join("ado").join("config.json"));
        let Some(path) = variable("ADO_CONFIG").or_else(usual) else { return Ok(Self::default()) };
        let path = context.directory.clone().unwrap_or_default().join(path);
        Ok(Self {
            source: path.display().to_string(),
            ..read_json_settings(&path)?.unwrap_or_default()
        })
    }
}
