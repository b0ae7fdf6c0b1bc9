//! What all calls in one process share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ado_assistant::chat::Chats;
use ado_azure::Clients;
use ado_protocol::{Attempt, Result, Time};
use ado_rpc::Home;
use parking_lot::Mutex;
use tokio::runtime::Runtime;
use tokio::sync::{OnceCell, watch};
use tokio_util::task::TaskTracker;

use crate::demo::Demo;
use crate::git::Remotes;
use crate::handlers::mirror::Mirrors;
use crate::model::Models;

pub(crate) struct Daemon {
    pub home: Home,
    pub started: Time,
    pub clients: Clients,
    pub remotes: Remotes,
    pub mirrors: Mirrors,
    pub models: Models,
    pub chats: Chats,

    pub demo: OnceCell<Demo>,
    pub calls: TaskTracker,
    last_call: Mutex<Instant>,
    pub leaving: watch::Sender<Option<Leaving>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leaving {
    /// Asked to stop: calls are cancelled.
    Stopped,
    /// Idle or replaced: calls get time to finish, and reads that do not are repeated by their
    /// clients on the next daemon.
    Retired,
}

impl Daemon {
    pub fn new(home: Home) -> Result<Arc<Self>> {
        home.prepare()?;
        Ok(Arc::new(Self {
            chats: Chats::new(home.path()),

            home,
            started: Time(jiff::Timestamp::now()),
            clients: Clients::default(),
            remotes: Remotes::default(),
            mirrors: Mirrors::default(),
            models: Models::default(),
            demo: OnceCell::new(),
            calls: TaskTracker::new(),
            last_call: Mutex::new(Instant::now()),
            leaving: watch::Sender::new(None),
        }))
    }

    pub fn note_activity(&self) {
        *self.last_call.lock() = Instant::now();
    }

    pub fn idle_for(&self) -> Duration {
        if self.calls.is_empty() { self.last_call.lock().elapsed() } else { Duration::ZERO }
    }

    pub fn leave(&self, why: Leaving) {
        self.leaving.send_replace(Some(why));
    }
}

pub(crate) fn runtime() -> Result<Runtime> {
    tokio::runtime::Builder::new_multi_thread().enable_all().build().or_cannot("start threads")
}
