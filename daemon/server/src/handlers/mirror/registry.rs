//! Which mirror is a caller's, and the mirrors that are open.
//!
//! An organization's folder has one mirror for each identity. Beside them, small files name the
//! identity behind each credential's fingerprint, and the one that synced last.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ado_azure::Client;
use ado_mirror::Mirror;
use ado_protocol::Result;
use parking_lot::Mutex;

use super::follower::Follower;
use crate::call::Call;
use crate::session::Session;
use crate::{credentials, files};

const LAST_USED: &str = "last";

#[derive(Default)]
pub(crate) struct Mirrors(Mutex<HashMap<PathBuf, Arc<Open>>>);

pub(crate) struct Open {
    pub mirror: Mirror,
    pub(super) follower: Follower,
}

impl Mirrors {
    pub(super) fn open(&self, path: &Path) -> Result<Arc<Open>> {
        let mut all = self.0.lock();
        if let Some(open) = all.get(path).filter(|open| open.mirror.is_sound()) {
            return Ok(open.clone());
        }
        // Whatever had the old file open lets go of it first.
        all.retain(|_, open| open.mirror.is_sound());
        let open = Arc::new(Open { mirror: Mirror::open(path)?, follower: Follower::default() });
        all.insert(path.into(), open.clone());
        Ok(open)
    }
}

/// The mirrors of one organization.
pub(super) struct Shelf<'a> {
    call: &'a Call,
    folder: PathBuf,
}

impl<'a> Shelf<'a> {
    pub fn new(call: &'a Call, storage: &Path) -> Self {
        Self { call, folder: storage.join("mirrors") }
    }

    /// The mirror of whoever the session signs in as, which is made if there is none.
    pub async fn own(call: &'a Call, Session { client, target }: &Session) -> Result<Arc<Open>> {
        let shelf = Self::new(call, &target.storage);
        let identity = identity(client).await?;
        let open = call.daemon().mirrors.open(&shelf.path(&identity))?;
        shelf.note(client.credential().fingerprint(), &identity)?;
        shelf.note(LAST_USED, &identity)?;
        Ok(open)
    }

    /// The mirror that may answer this client. The service is asked only about a new token.
    pub async fn find(&self, client: Option<&Client>) -> Result<Option<Arc<Open>>> {
        if let Some(client) = client
            && self.identity_of(Some(client)).is_none()
            && self.noted(LAST_USED).is_some()
        {
            self.note(client.credential().fingerprint(), &identity(client).await?)?;
        }
        self.known(client)
    }

    /// Like [`Self::find`], but a new token has none.
    pub fn known(&self, client: Option<&Client>) -> Result<Option<Arc<Open>>> {
        let path =
            self.identity_of(client).map(|it| self.path(&it)).filter(|it| Mirror::was_made(it));
        path.map(|path| self.call.daemon().mirrors.open(&path)).transpose()
    }

    fn identity_of(&self, client: Option<&Client>) -> Option<String> {
        let credential = client.map(Client::credential);
        let own = credential.and_then(|credential| self.noted(credential.fingerprint()));
        let is_anybody = credential.is_none_or(credentials::is_last_resort);
        own.or_else(|| is_anybody.then(|| self.noted(LAST_USED))?)
    }

    fn path(&self, identity: &str) -> PathBuf {
        self.folder.join(identity).with_extension("db")
    }

    fn noted(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(key).with_extension("identity")).ok()
    }

    fn note(&self, key: &str, identity: &str) -> Result<()> {
        if self.noted(key).as_deref() == Some(identity) {
            return Ok(());
        }
        files::replace(&self.folder.join(key).with_extension("identity"), identity.as_bytes())
    }
}

/// Who the client signs in as, spelled so that it can name a file.
pub(super) async fn identity(client: &Client) -> Result<String> {
    Ok(client.signed_in().await?.user.id.replace(|it: char| !it.is_ascii_alphanumeric(), "-"))
}
