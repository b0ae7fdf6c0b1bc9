//! The keys of AI providers, kept as personal access tokens are.

use ado_protocol::{Environment, Error, Result};
use serde::{Deserialize, Serialize};

use super::SignIns;
use super::keyring::{Key, Keyring};
use crate::call::Call;
use crate::stored::Stored;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ModelKey {
    /// New for every key, so that nothing kept for the one before is found again.
    pub id: String,
    /// The only origin that it goes to, whatever the settings are changed to.
    url: String,
    /// Unless it is in the keyring.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

impl ModelKey {
    pub fn source(&self) -> String {
        if self.token.is_some() { "credentials.json" } else { "the keyring" }.into()
    }

    pub async fn secret(&self, environment: &Environment) -> Result<String> {
        let found = match (&self.token, Keyring::of(environment)) {
            (None, Some(keyring)) => keyring.get(self.key()).await,
            (token, _) => Ok(token.clone()),
        };
        let missing =
            || Error::sign_in(format!("the key for {} is not in this caller's keyring", self.url));
        found.and_then(|secret| secret.ok_or_else(missing)).map_err(|error| {
            error.hint(
                "store it again with `ado config ai set --api-key -`; \
                 with ADO_NO_KEYRING=1 it is kept in a file",
            )
        })
    }

    fn key(&self) -> Key<'_> {
        Key { id: &self.id, url: &self.url }
    }
}

impl Call {
    pub fn stored_model_key(&self, origin: &str) -> Result<Option<ModelKey>> {
        Ok(SignIns::load(&self.daemon().home)?.model_keys.into_iter().find(|it| it.url == origin))
    }

    pub async fn remember_model_key(&self, origin: &str, secret: &str) -> Result<()> {
        let id = format!("{:016x}", fastrand::u64(..));
        let mut new = ModelKey { id, url: origin.into(), token: None };
        if !self.put_in_keyring(new.key(), secret).await {
            new.token = Some(secret.into());
        }
        self.replace_model_keys(|old| old.url == origin, Some(new)).await.map(drop)
    }

    /// Says how many there were.
    pub async fn forget_model_keys(&self) -> Result<usize> {
        self.replace_model_keys(|_| true, None).await
    }

    async fn replace_model_keys(
        &self,
        is_old: impl Fn(&ModelKey) -> bool,
        new: Option<ModelKey>,
    ) -> Result<usize> {
        let gone: Vec<_> = SignIns::edit(&self.daemon().home, |all| {
            let gone = all.model_keys.extract_if(.., |it| is_old(it)).collect();
            all.model_keys.extend(new);
            Ok(gone)
        })?;
        self.daemon().models.forget();
        for old in gone.iter().filter(|it| it.token.is_none()) {
            self.take_from_keyring(old.key()).await;
        }
        Ok(gone.len())
    }
}
