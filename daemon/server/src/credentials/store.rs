//! `$ADO_HOME/credentials.json`: how each connection signs in, and the keys of AI providers.
//! Only its owner can read it.

use std::path::Path;

use ado_azure::OrganizationUrl;
use ado_protocol::setup::AuthMethod;
use ado_protocol::{Environment, Error, Result, same_name};
use ado_rpc::Home;
use serde::{Deserialize, Serialize};

use super::ModelKey;
use super::keyring::{Key, Keyring};
use crate::call::Call;
use crate::stored::Stored;
use crate::target::Target;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SignIns {
    sign_ins: Vec<SignIn>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) model_keys: Vec<ModelKey>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SignIn {
    /// New at every login, so that nothing kept for the one before is found again.
    pub id: String,
    pub connection: String,
    /// The only address that its tokens go to, whatever the connection is changed to.
    pub url: String,
    /// The name, and then the id if that is known, of the one project that it is for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub project: Vec<String>,
    pub method: AuthMethod,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant: Option<String>,
    /// A personal access token, unless it is in the keyring.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

impl SignIn {
    pub fn new(connection: &str, url: &OrganizationUrl, method: AuthMethod) -> Self {
        Self {
            id: format!("{:016x}", fastrand::u64(..)),
            connection: connection.into(),
            url: url.to_string(),
            project: Vec::new(),
            method,
            tenant: None,
            token: None,
        }
    }

    pub fn is_of(&self, connection: &str, url: &OrganizationUrl) -> bool {
        same_name(&self.connection, connection)
            && OrganizationUrl::parse(&self.url).is_ok_and(|own| own == *url)
    }

    /// Whether it is for exactly this project, or with `None` for the whole connection.
    pub fn is_for(&self, project: Option<&str>) -> bool {
        project
            .map_or(self.project.is_empty(), |it| self.project.iter().any(|own| same_name(own, it)))
    }

    pub fn best_for<'a>(among: &'a [Self], project: Option<&str>) -> Option<&'a Self> {
        [project, None].into_iter().find_map(|it| among.iter().find(|own| own.is_for(it)))
    }

    /// "the Azure CLI", "credentials.json for project Fleet".
    pub fn source(&self) -> String {
        let source = match (self.method, &self.token) {
            (AuthMethod::Pat, Some(_)) => "credentials.json".into(),
            (AuthMethod::Pat, None) => "the keyring".into(),
            (method, _) => method.to_string(),
        };
        self.project.first().map_or(source.clone(), |name| format!("{source} for project {name}"))
    }

    pub fn origin(&self) -> String {
        format!("{} (connection {})", self.source(), self.connection)
    }

    pub(super) async fn secret(&self, environment: &Environment) -> Result<String> {
        if let Some(token) = &self.token {
            return Ok(token.clone());
        }
        self.keyring(environment)?.get(self.key()).await?.ok_or_else(|| {
            Error::sign_in(format!("the token of {} is not in the keyring", self.connection))
                .hint("run `ado auth login`")
        })
    }

    fn keyring(&self, environment: &Environment) -> Result<Keyring> {
        Keyring::of(environment).ok_or_else(|| {
            let name = &self.connection;
            Error::sign_in(format!("the token of {name} is in a keyring that this caller lacks"))
                .hint(
                    "pass on DBUS_SESSION_BUS_ADDRESS, or run `ado auth login` with \
                 ADO_NO_KEYRING=1 to keep the token in a file",
                )
        })
    }

    fn key(&self) -> Key<'_> {
        Key { id: &self.id, url: &self.url }
    }
}

impl Stored for SignIns {
    const PATH: &str = "credentials.json";

    /// The parser's own words can quote a token.
    fn damaged(path: &Path, _: Error) -> Error {
        Error::sign_in(format!("cannot read {}", path.display()))
            .hint("delete that file, and run `ado auth login`")
    }
}

impl SignIns {
    pub fn iter(&self) -> impl Iterator<Item = &SignIn> {
        self.sign_ins.iter()
    }

    pub fn of(&self, connection: &str, url: &OrganizationUrl) -> Vec<SignIn> {
        self.iter().filter(|it| it.is_of(connection, url)).cloned().collect()
    }

    /// Returns those that were removed.
    fn replace(
        home: &Home,
        is_old: impl Fn(&SignIn) -> bool,
        new: Option<SignIn>,
    ) -> Result<Vec<SignIn>> {
        Self::edit(home, |all| {
            let old = all.sign_ins.extract_if(.., |it| is_old(it)).collect();
            all.sign_ins.extend(new);
            Ok(old)
        })
    }
}

impl Call {
    /// The sign-ins of the target's connection.
    pub fn sign_ins(&self, target: &Target) -> Result<Vec<SignIn>> {
        match target.connection {
            Some(_) => Ok(SignIns::load(&self.daemon().home)?.of(&target.name, &target.url.value)),
            None => Ok(Vec::new()),
        }
    }

    /// Saves `new` in place of the sign-in that it succeeds, and returns it as saved.
    pub async fn remember(&self, mut new: SignIn) -> Result<SignIn> {
        if let Some(token) = &new.token
            && self.put_in_keyring(new.key(), token).await
        {
            new.token = None;
        }
        let is_old = |it: &SignIn| {
            let same_project = new.project.iter().any(|project| it.is_for(Some(project)));
            same_name(&it.connection, &new.connection)
                && (same_project || it.project == new.project)
        };
        self.wipe(&SignIns::replace(&self.daemon().home, is_old, Some(new.clone()))?).await;
        Ok(new)
    }

    /// Removes sign-ins, and says how many there were.
    pub async fn forget(&self, is_old: impl Fn(&SignIn) -> bool) -> Result<usize> {
        let old = SignIns::replace(&self.daemon().home, is_old, None)?;
        self.wipe(&old).await;
        Ok(old.len())
    }

    /// Takes the tokens of sign-ins that are gone out of the keyring.
    async fn wipe(&self, gone: &[SignIn]) {
        for old in gone.iter().filter(|it| it.method == AuthMethod::Pat && it.token.is_none()) {
            self.take_from_keyring(old.key()).await;
        }
    }

    /// Says whether it is there now. If not, it is for the file.
    pub(super) async fn put_in_keyring(&self, key: Key<'_>, token: &str) -> bool {
        let Some(keyring) = Keyring::of(&self.context().environment) else { return false };
        let Err(Error { message, .. }) = keyring.set(key, token).await else { return true };
        self.notice(format!(
            "{message}; the token is in credentials.json, which only you can read"
        ));
        false
    }

    pub(super) async fn take_from_keyring(&self, key: Key<'_>) {
        let url = key.url;
        let is_gone = match Keyring::of(&self.context().environment) {
            Some(keyring) => keyring.delete(key).await.is_ok(),
            None => false,
        };
        if !is_gone {
            self.notice(format!(
                "the keyring is out of reach, so the old token for {url} stays there, unused"
            ));
        }
    }
}
