//! One call in progress: who made it, and how a handler talks back.

use std::fmt::Display;
use std::sync::Arc;

use ado_assistant::chat::Gate;
use ado_protocol::{Context, Effect, Error, Event, Progress, Reply};
use parking_lot::Mutex;
use tokio::sync::{RwLock, mpsc};
use tokio_util::sync::CancellationToken;

use crate::daemon::Daemon;

#[derive(Clone)]
pub(crate) struct Call {
    inner: Arc<Inner>,
    gate: Option<Gate>,
}

struct Inner {
    daemon: Arc<Daemon>,
    context: Context,
    effect: Effect,
    events: mpsc::Sender<Event>,
    notices: Mutex<Vec<String>>,
    failures: Mutex<Vec<Error>>,
    /// Read-locked by work that cancellation must wait for.
    unbroken: Arc<RwLock<()>>,
}

impl Call {
    pub const EVENT_BACKLOG: usize = 32;

    pub fn new(
        daemon: Arc<Daemon>,
        context: Context,
        effect: Effect,
        events: mpsc::Sender<Event>,
    ) -> Self {
        let (notices, failures, unbroken) = Default::default();
        let inner = Inner { daemon, context, effect, events, notices, failures, unbroken };
        Self { inner: Arc::new(inner), gate: None }
    }

    /// A call within this one: it has its own notices, and shares events and cancellation.
    pub fn nested(&self, context: Context, effect: Effect) -> Self {
        let (daemon, events) = (self.inner.daemon.clone(), self.inner.events.clone());
        let ((notices, failures), unbroken) = (Default::default(), self.inner.unbroken.clone());
        let inner = Inner { daemon, context, effect, events, notices, failures, unbroken };
        Self { inner: Arc::new(inner), gate: self.gate.clone() }
    }

    /// This call, with a chat to ask before each of its writes.
    pub fn behind(self, gate: Gate) -> Self {
        Self { gate: Some(gate), ..self }
    }

    pub fn gate(&self) -> Option<&Gate> {
        self.gate.as_ref()
    }

    pub fn daemon(&self) -> &Arc<Daemon> {
        &self.inner.daemon
    }

    pub fn context(&self) -> &Context {
        &self.inner.context
    }

    pub fn effect(&self) -> Effect {
        self.inner.effect
    }

    /// Says how the answer is cut short or may be old.
    pub fn notice(&self, notice: impl Into<String>) {
        self.inner.notices.lock().push(notice.into());
    }

    /// The notices and failures so far, for a document that will be read without them.
    pub fn caveats(&self) -> Vec<String> {
        let failures = self.inner.failures.lock();
        let failures = failures.iter().map(|failure| failure.message.clone());
        let mut caveats: Vec<_> = failures.chain(self.inner.notices.lock().clone()).collect();
        caveats.dedup();
        caveats
    }

    /// The items of a listing, with a notice if `--top` left some out.
    pub fn listed<T>(&self, listing: ado_azure::Listing<T>) -> Vec<T> {
        if listing.more {
            let shown = listing.items.len();
            self.notice(format!("there are more than these {shown}; raise --top to see them"));
        }
        listing.items
    }

    /// Records a part that failed. The rest is still answered, and the command exits non-zero.
    pub fn fail_part(&self, error: Error) {
        self.inner.failures.lock().push(error);
    }

    /// Dropped when the client is behind: a later report supersedes it.
    pub fn progress(&self, label: impl Into<String>, done: u64, total: Option<u64>) {
        if self.inner.events.capacity() > Self::EVENT_BACKLOG / 2 {
            let _ = self.inner.events.try_send(Event::Progress(Progress {
                label: label.into(),
                done,
                total,
            }));
        }
    }

    /// Waits while the client is behind, which keeps memory flat. A client that has gone cancels.
    pub async fn emit(&self, event: Event) {
        let _ = self.inner.events.send(event).await;
    }

    /// Shown under `--debug`.
    pub async fn debug(&self, what: &(impl Display + Sync)) {
        if self.context().debug {
            self.emit(Event::Note(what.to_string())).await;
        }
    }

    /// Runs `work` to its end even if the call is cancelled meanwhile.
    pub async fn unbroken<T>(&self, work: impl Future<Output = T>) -> T {
        let _held = self.inner.unbroken.read().await;
        work.await
    }

    /// Resolves once `cancel` has fired and the call can be abandoned.
    pub async fn cancelled(&self, cancel: &CancellationToken) {
        cancel.cancelled().await;
        drop(self.inner.unbroken.write().await);
    }

    pub fn reply<T>(&self, value: T) -> Reply<T> {
        let mut notices = std::mem::take(&mut *self.inner.notices.lock());
        // Each of several organizations can have said the same.
        notices.dedup();
        Reply { value, notices, failures: std::mem::take(&mut *self.inner.failures.lock()) }
    }
}
