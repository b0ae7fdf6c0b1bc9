//! The chats that this process serves.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ado_protocol::chat::OpenChat;
use ado_protocol::tools::Toolset;
use ado_protocol::workspace::Variables;
use ado_protocol::{Attempt, Result};
use parking_lot::Mutex;

use super::models::Checked;
use super::opening::Wish;
use super::process::Process;
use super::{Chat, Host, Seat, Store, random_id, store};

pub struct Chats {
    /// `$ADO_HOME`.
    home: PathBuf,
    store: Mutex<Option<Store>>,
    open: Mutex<HashMap<String, Arc<Chat>>>,
    checked: Arc<Checked>,
}

impl Chats {
    pub fn new(home: &Path) -> Self {
        let (store, open, checked) = Default::default();
        Self { home: home.into(), store, open, checked }
    }

    /// The stored sessions.
    pub fn store(&self) -> Result<Store> {
        match &mut *self.store.lock() {
            Some(store) if store.is_sound() => Ok(store.clone()),
            other => Ok(other.insert(Store::open(&self.folder())?).clone()),
        }
    }

    fn folder(&self) -> PathBuf {
        self.home.join("sessions")
    }

    pub async fn open(&self, host: &dyn Host, asked: OpenChat) -> Result<Arc<Chat>> {
        asked.check()?;
        Toolset { tools: asked.options.tools.clone(), readonly: false }.check()?;
        let store = if asked.temporary_chat { Store::in_memory()? } else { self.store()? };
        let session = match &asked.continue_session {
            Some(name) => Some(store.named(name)?),
            None if asked.continue_last_session => store.active()?,
            None => None,
        };
        if asked.continue_last_session && session.is_none() {
            host.notice("there is no session to continue, so this is a new one".into());
        }
        let id = random_id();
        let seat = Seat {
            process: Process::find(asked.pid)?,
            kind: asked.kind,
            checks_models: !asked.skip_model_checks,
            transcript: asked.options.record.then(|| self.transcript(host, &id)).transpose()?,
            options: asked.options.clone(),
            chat: id,
        };
        let chat = self.chat(seat, store, Some(asked.variables));
        let wish = Wish { session, model: asked.options.model, workspace: asked.workspace_root };
        if let Err(error) = chat.enter(host, wish).await {
            chat.store.release(chat.id())?;
            return Err(error);
        }
        self.open.lock().insert(chat.id().into(), chat.clone());
        Ok(chat)
    }

    fn transcript(&self, host: &dyn Host, id: &str) -> Result<PathBuf> {
        let folder = self.home.join("chats");
        std::fs::create_dir_all(&folder).or_cannot(format_args!("make {}", folder.display()))?;
        Ok(folder.join(format!("{}-{id:.6}.md", host.now()?.strftime("%Y%m%d-%H%M%S"))))
    }

    fn chat(&self, seat: Seat, store: Store, variables: Option<Variables>) -> Arc<Chat> {
        let (workspace, busy, stop, question, titled) = Default::default();
        let checked = self.checked.clone();
        Arc::new(Chat { seat, store, checked, variables, workspace, busy, stop, question, titled })
    }

    pub fn get(&self, id: &str) -> Option<Arc<Chat>> {
        self.open.lock().get(id).cloned()
    }

    /// Takes up a chat that an earlier daemon served.
    pub fn take_up(&self, host: &dyn Host, id: &str) -> Result<Arc<Chat>> {
        if !self.folder().exists() {
            return Err(store::not_open());
        }
        let store = self.store()?;
        let chat = self.chat(store.seat(id)?, store, None);
        chat.load_workspace(host)?;
        Ok(self.open.lock().entry(id.into()).or_insert(chat).clone())
    }

    /// Waits for a write that has begun, so that its result is stored.
    pub async fn close(&self, chat: &Chat) -> Result<()> {
        chat.stop();
        let _idle = chat.busy.lock().await;
        let released = chat.store.release(chat.id());
        self.open.lock().remove(chat.id());
        chat.workspace.lock().take();
        released
    }
}
