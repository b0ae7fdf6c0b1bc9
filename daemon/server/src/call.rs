//! One call in progress: who made it, and how a handler talks back.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ado_assistant::chat::Gate;
use ado_protocol::{Caller, Context, Effect, Error, Event, Progress, Reply, Result};
use jiff::tz::TimeZone;
use parking_lot::Mutex;
use tokio::sync::{RwLock, mpsc};
use tokio_util::sync::CancellationToken;

use crate::daemon::Daemon;
use crate::files;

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

    /// The caller's time zone, in which "today" and "yesterday" are meant.
    pub fn zone(&self) -> Result<TimeZone> {
        let Some(name) = self.context().environment.get("TZ") else {
            return Ok(TimeZone::system());
        };
        let name = name.trim_start_matches(':');
        if name == "/etc/localtime" {
            return Ok(TimeZone::system());
        }
        let name = name.rsplit("zoneinfo/").next().unwrap_or(name);
        TimeZone::get(name).or_else(|_| TimeZone::posix(name)).map_err(|_| {
            Error::bad_input(format!("TZ names no time zone: `{name}`"))
                .hint("use a name such as Europe/Lisbon, or unset it")
        })
    }

    /// A path that the caller gave, from the caller's directory. A model stays inside that.
    pub fn path(&self, given: &Path) -> Result<PathBuf> {
        let directory = self.context().directory.as_deref();
        let path = directory.map_or_else(|| given.into(), |directory| directory.join(given));
        if self.context().caller == Caller::Model {
            self.confine(&path).map_err(|error| error.about(given.display()))?;
        }
        if path.is_relative() {
            return Err(Error::bad_input(format!("{} is a relative path", given.display()))
                .hint("give `directory` in the context"));
        }
        Ok(path)
    }

    /// Like [`Self::path`], for reading. People keep tokens in `.env`, in `.vscode/mcp.json` and in
    /// a data folder's settings, so a model may not read such a file.
    pub fn path_to_read(&self, given: &Path) -> Result<PathBuf> {
        let (path, Context { caller, scope, .. }) = (self.path(given)?, self.context());
        let Some(within) = self.in_workspace(&path).filter(|_| *caller == Caller::Model) else {
            return Ok(path);
        };
        let settings = scope
            .data_dir
            .as_ref()
            .and_then(|folder| self.in_workspace(&self.path(&folder.join("config.toml")).ok()?));
        if within.iter().any(is_hidden) || settings == Some(within) {
            let error = Error::refused("a model cannot read hidden files or settings");
            return Err(error.about(given.display()).hint("they can hold tokens; ask the user"));
        }
        Ok(path)
    }

    /// Like [`Self::path`], for saving what the service sent. Anybody can put a file there, so a
    /// model may not save one where it would become settings or an agent's instructions.
    pub fn path_to_save(&self, given: &Path) -> Result<PathBuf> {
        let (path, Context { caller, .. }) = (self.path(given)?, self.context());
        let is_obeyed = |name: &OsStr| {
            is_hidden(name)
                || ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]
                    .iter()
                    .any(|it| name.eq_ignore_ascii_case(it))
        };
        let within = self.in_workspace(&path);
        if *caller == Caller::Model && within.is_some_and(|it| it.iter().any(is_obeyed)) {
            let error =
                Error::refused("a model cannot save hidden files or an agent's instructions");
            return Err(error.about(given.display()).hint("choose another --output"));
        }
        Ok(path)
    }

    fn in_workspace(&self, path: &Path) -> Option<PathBuf> {
        files::within(path, self.context().directory.as_deref()?)
    }

    fn confine(&self, path: &Path) -> Result<()> {
        let Context { directory, environment, .. } = self.context();
        let outside = || Error::refused("it is outside the workspace");
        let workspace = directory.as_deref().ok_or_else(outside)?;
        let within = files::within(path, workspace).ok_or_else(outside)?;
        if files::within(path, self.daemon().home.path()).is_some() {
            return Err(outside());
        }
        // Desktop hosts start their servers in `/` or the home folder, where the user's keys are.
        let mut homes = ["HOME", "USERPROFILE"].iter().filter_map(|name| environment.get(name));
        if homes.any(|home| files::within(home.as_ref(), workspace).is_some()) {
            return Err(Error::refused(
                "the home folder is too wide a workspace for a model's files",
            )
            .hint("the user can start ado in a project's folder, or name one with --work-dir"));
        }
        // These can hold tokens, safety levels and programs that git runs.
        match within
            .iter()
            .any(|it| it.eq_ignore_ascii_case(".git") || it.eq_ignore_ascii_case(".ado"))
        {
            true => Err(Error::refused("a model cannot use the files in .git or .ado")),
            false => Ok(()),
        }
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

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
