//! What every request says about its caller, so that no shell colours another's calls.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// The caller's working directory.
    pub directory: Option<PathBuf>,
    pub environment: Environment,
    pub scope: Scope,
    pub caller: Caller,
    pub consent: Consent,
    /// How many seconds a model's write waits for a person: 45 by default, and at most.
    pub approval_wait: Option<u64>,
    /// Describe a write instead of making it.
    pub dry_run: bool,
    /// Report generated queries as notes.
    pub debug: bool,
}

/// Where the caller asked for the operation to happen.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scope {
    pub org: Option<String>,
    pub project: Option<String>,
    pub repo: Option<String>,
    pub team: Option<String>,
    /// Several organizations to ask at once.
    pub connections: Vec<String>,
    /// A folder of JSONL files to read and keep current.
    pub data_dir: Option<PathBuf>,
    pub demo: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caller {
    /// A person at a terminal or in an editor's dialog, who can be asked.
    Person,
    /// A command that someone wrote, with nobody to ask.
    #[default]
    Script,
    /// A model chose the arguments.
    Model,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    #[default]
    None,
    /// Yes to the change with exactly this description.
    To(String),
    /// Yes to whatever the change turns out to be.
    Any,
}

/// The caller's variables that choose an organization, credential, zone, proxy or helper program.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment(BTreeMap<String, String>);

impl Environment {
    /// In order of precedence.
    pub const PAT_VARIABLES: [&str; 4] =
        ["AZURE_DEVOPS_PAT", "AZURE_DEVOPS_EXT_PAT", "DEVOPS_PAT", "ADO_PAT"];

    /// What git, `az` and PowerShell need to find themselves, their settings and their secrets.
    const FOR_HELPERS: [&str; 22] = [
        "ALL_PROXY",
        "APPDATA",
        "AZURE_CONFIG_DIR",
        "DBUS_SESSION_BUS_ADDRESS",
        "GCM_CREDENTIAL_STORE",
        "GIT_CONFIG_GLOBAL",
        "GIT_CONFIG_NOSYSTEM",
        "GNUPGHOME",
        "HOME",
        "HTTPS_PROXY",
        "HTTP_PROXY",
        "LOCALAPPDATA",
        "NO_PROXY",
        "PATH",
        "PATHEXT",
        "PSMODULEPATH",
        "REQUESTS_CA_BUNDLE",
        "SSH_AUTH_SOCK",
        "SSL_CERT_FILE",
        "USERPROFILE",
        "XDG_CONFIG_HOME",
        "XDG_RUNTIME_DIR",
    ];

    const FOR_ADO: [&str; 10] = [
        "ADO_CONFIG",
        "ADO_NO_KEYRING",
        "ADO_ORG",
        "ADO_PROJECT",
        "ADO_REPO",
        "ADO_TEAM",
        "SYSTEM_ACCESSTOKEN",
        "SYSTEM_TEAMFOUNDATIONCOLLECTIONURI",
        "SYSTEM_TEAMPROJECT",
        "TZ",
    ];

    const FOR_MODELS: [&str; 11] = [
        "ADO_AI_API_KEY",
        "ADO_USE_GLOBAL_COPILOT",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_FOUNDRY_API_KEY",
        "AZURE_OPENAI_API_KEY",
        "GH_HOST",
        "GH_TOKEN",
        "GITHUB_TOKEN",
        "NODE_EXTRA_CA_CERTS",
        "OLLAMA_HOST",
        "OPENAI_API_KEY",
    ];

    /// The beginnings of the many variables of AWS, Copilot, and the npm that installs Copilot.
    const FAMILIES: [&str; 3] = ["AWS_", "COPILOT_", "NPM_CONFIG_"];

    /// The beginnings of those that say how git reaches a remote. None chooses the repository, as
    /// a hook's `GIT_DIR` would.
    const FOR_GIT: [&str; 9] = [
        "GCM_",
        "GIT_CONFIG_",
        "GIT_EXEC_PATH",
        "GIT_HTTP_",
        "GIT_LFS_",
        "GIT_PROXY_",
        "GIT_SSH",
        "GIT_SSL_",
        "KRB5",
    ];

    /// Keeps those of `variables` that the daemon has a use for. Names are held in upper case.
    pub fn select(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let wanted = |name: &str| {
            [&Self::PAT_VARIABLES[..], &Self::FOR_HELPERS, &Self::FOR_ADO, &Self::FOR_MODELS]
                .iter()
                .any(|names| names.contains(&name))
                || Self::FAMILIES
                    .iter()
                    .chain(&Self::FOR_GIT)
                    .any(|prefix| name.starts_with(prefix))
        };
        let named = variables.into_iter().map(|(name, value)| (name.to_ascii_uppercase(), value));
        Self(named.filter(|(name, value)| wanted(name) && !value.is_empty()).collect())
    }

    /// The variable's value, unless it is unset or blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// The caller's home folder.
    pub fn user_home(&self) -> Option<&Path> {
        self.get("HOME").or(self.get("USERPROFILE")).map(Path::new)
    }

    pub(crate) fn set(&mut self, name: &str, value: String) {
        self.0.insert(name.into(), value);
    }

    /// The variables whose names begin with `prefix`.
    pub fn family(&self, prefix: &str) -> impl Iterator<Item = (&str, &str)> {
        let members = self.0.iter().filter(move |(name, _)| name.starts_with(prefix));
        members.map(|(name, value)| (name.as_str(), value.trim()))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn for_helpers(&self) -> impl Iterator<Item = (&'static str, &str)> {
        Self::FOR_HELPERS.into_iter().filter_map(|name| Some((name, self.get(name)?)))
    }

    pub fn for_git(&self) -> impl Iterator<Item = (&str, &str)> {
        Self::FOR_GIT.into_iter().flat_map(|prefix| self.family(prefix))
    }
}

/// Names only: the values include tokens.
impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
