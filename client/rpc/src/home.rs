//! `$ADO_HOME`: the folder that holds everything, and decides the daemon's address.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use ado_protocol::{Attempt, Error, Result};
use interprocess::local_socket::{GenericFilePath, ListenerOptions, ToFsName, tokio::Listener};
use sha2::{Digest, Sha256};

use crate::os;

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn from_environment() -> Result<Self> {
        let chosen = std::env::var_os("ADO_HOME").filter(|path| !path.is_empty());
        let path = chosen.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".ado")));
        let path =
            path.ok_or_else(|| Error::other("you have no home folder").hint("set ADO_HOME"))?;
        Self::at(&path)
    }

    pub fn at(path: &Path) -> Result<Self> {
        std::path::absolute(path).map(Self).or_cannot("resolve ADO_HOME")
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    /// Creates the folder if need be, and makes sure that only its owner can enter it.
    pub fn prepare(&self) -> Result<()> {
        os::make_private(&self.0)
    }

    /// The file whose OS lock the one daemon holds for as long as it lives.
    pub fn daemon_lock(&self) -> PathBuf {
        self.0.join("daemon.lock")
    }

    pub fn daemon_is_alive(&self) -> bool {
        // A shared lock, so that two clients who ask at once do not see each other.
        File::open(self.daemon_lock())
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub fn open_lock(path: &Path) -> Result<File> {
        let file = File::options().create(true).append(true).read(true).open(path);
        file.or_cannot(format_args!("open {}", path.display()))
    }

    /// Where a running daemon listens.
    pub fn address(&self) -> Option<PathBuf> {
        os::address(self)
    }

    /// Starts listening, in place of any dead daemon. Only for the holder of the daemon's lock.
    pub fn listen(&self) -> Result<Listener> {
        let address = os::claim_address(self)?;
        let name = address.as_path().to_fs_name::<GenericFilePath>();
        name.and_then(|name| ListenerOptions::new().name(name).reclaim_name(false).create_tokio())
            .or_cannot(format_args!("listen on {}", address.display()))
    }

    /// Whether clients can still find the listener: cleaners remove old files.
    pub fn is_reachable(&self) -> bool {
        os::signpost(self).exists()
    }

    /// Stops clients from finding the listener.
    pub fn withdraw_address(&self) {
        // It is gone already, or the next daemon replaces it.
        let _ = std::fs::remove_file(os::signpost(self));
    }

    pub(crate) fn digest(&self) -> String {
        let path = self.0.canonicalize().unwrap_or_else(|_| self.0.clone());
        let digest = Sha256::digest(path.as_os_str().as_encoded_bytes());
        hex::encode(&digest[..8])
    }
}
