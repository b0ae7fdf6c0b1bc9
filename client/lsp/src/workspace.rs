//! What the server holds: the editor's abilities, the open documents, and the folder of each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ado_link::Link;
use ado_protocol::wire::MAX_REQUEST_BYTES;
use ado_protocol::{Context, Result, limits};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use tokio::sync::Notify;
use tokio::task::AbortHandle;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{
    ClientCapabilities, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};

use crate::folder::Folder;
use crate::pages::Pages;
use crate::text::{Syntax, Text};

pub struct Workspace {
    pub editor: Client,
    pub link: Arc<Link>,
    context: Context,
    pub abilities: OnceLock<Abilities>,
    pub pages: Pages,
    /// The editor's workspace folders, in its order.
    roots: Mutex<Vec<(Uri, Arc<Folder>)>>,
    folders: Mutex<HashMap<PathBuf, Arc<Folder>>>,
    documents: Mutex<HashMap<Uri, (Arc<Document>, AbortHandle)>>,
    pub hints_changed: Arc<Notify>,
    /// The waiting requests that the editor was last told of.
    pub announced: Mutex<Vec<u64>>,
}

/// The initialization options, and what matters of the editor's capabilities.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Abilities {
    pub virtual_documents: bool,
    pub approvals: bool,
    #[serde(skip)]
    pub capabilities: ClientCapabilities,
}

pub struct Document {
    pub uri: Uri,
    pub path: Option<PathBuf>,
    pub folder: Arc<Folder>,
    pub text: Mutex<Text>,
    pub edited: Notify,
    /// Whether it is one of our own read-only pages.
    pub is_page: bool,
}

impl Workspace {
    pub fn new(editor: Client, link: Arc<Link>, context: Context, pages: PathBuf) -> Arc<Self> {
        let (abilities, roots, folders, documents, hints_changed, announced) = Default::default();
        let pages = Pages::under(pages);
        Arc::new(Self {
            editor,
            link,
            context,
            abilities,
            pages,
            roots,
            folders,
            documents,
            hints_changed,
            announced,
        })
    }

    pub fn abilities(&self) -> &Abilities {
        self.abilities.get_or_init(Abilities::default)
    }

    pub fn add_root(&self, uri: Uri) {
        if let Some(path) = uri.to_file_path() {
            let folder = self.folder_at(&path);
            self.roots.lock().push((uri, folder));
        }
    }

    pub fn remove_root(&self, uri: &Uri) {
        self.roots.lock().retain(|(root, _)| root != uri);
    }

    /// As the editor spells it.
    pub fn uri_of(&self, folder: &Folder) -> Option<Uri> {
        let root = self.roots.lock().iter().find(|(_, it)| it.path == folder.path).cloned();
        root.map(|(uri, _)| uri).or_else(|| Uri::from_file_path(&folder.path))
    }

    fn folder_at(&self, path: &Path) -> Arc<Folder> {
        let new = || {
            // JSON cannot spell any other path.
            let directory = path.to_str().map(PathBuf::from);
            let context = Context { directory, ..self.context.clone() };
            Folder::new(path.into(), context, self.link.clone(), self.hints_changed.clone()).into()
        };
        self.folders.lock().entry(path.into()).or_insert_with(new).clone()
    }

    /// The one that a request names, or else the first.
    pub fn folder(&self, named: Option<&Uri>) -> Arc<Folder> {
        let first = || self.roots.lock().first().map(|(_, folder)| folder.path.clone());
        let path = named.and_then(|uri| Some(uri.to_file_path()?.into_owned())).or_else(first);
        self.folder_at(&path.or_else(|| self.context.directory.clone()).unwrap_or_default())
    }

    pub fn folder_with_key(&self, key: &str) -> Option<Arc<Folder>> {
        self.folders.lock().values().find(|folder| folder.key() == key).cloned()
    }

    /// The workspace folders, and those of the open documents. There is always one.
    pub fn folders_in_use(&self) -> Vec<Arc<Folder>> {
        let mut all: Vec<_> = self.roots.lock().iter().map(|(_, it)| it.clone()).collect();
        for folder in self.documents.lock().values().map(|(document, _)| &document.folder) {
            if !all.iter().any(|it| Arc::ptr_eq(it, folder)) {
                all.push(folder.clone());
            }
        }
        if all.is_empty() { vec![self.folder(None)] } else { all }
    }

    /// The nearest above `file` that is a workspace folder, a clone, or has settings of its own.
    fn folder_of(&self, file: &Path) -> Arc<Folder> {
        // The commit message of a linked work tree is kept in the main one, beside this pointer.
        let pointer = std::fs::read_to_string(file.with_file_name("gitdir"));
        let pointer = pointer.ok().filter(|_| file.iter().any(|name| name == "worktrees"));
        let file = pointer.map_or_else(|| file.into(), |it| file.with_file_name(it.trim()));
        let is_folder = |path: &&Path| {
            self.roots.lock().iter().any(|(_, root)| root.path == *path)
                || [".git", ".ado/config.toml"].iter().any(|name| path.join(name).exists())
        };
        let nearest = file.ancestors().skip(1).find(is_folder).or(file.parent());
        nearest.map_or_else(|| self.folder(None), |path| self.folder_at(path))
    }

    pub fn open(
        self: &Arc<Self>,
        TextDocumentItem { uri, language_id, text, .. }: TextDocumentItem,
    ) {
        let path =
            uri.to_file_path().filter(|_| uri.as_str().starts_with("file:")).map(PathBuf::from);
        let of_page = self.folder_of_page(&uri);
        let is_page = of_page.is_some();
        let folder = of_page.unwrap_or_else(|| match &path {
            Some(path) => self.folder_of(path),
            None => self.folder(repository_of_input(&uri).as_ref()),
        });
        let name = uri.path().as_str().rsplit('/').next().unwrap_or_default();
        let text = Text::new(text, Syntax::of(&language_id, name)).into();
        let document =
            Arc::new(Document { uri, path, folder, text, edited: Notify::new(), is_page });
        let task = tokio::spawn(self.clone().keep_diagnosing(document.clone())).abort_handle();
        self.forget(&document.uri);
        self.documents.lock().insert(document.uri.clone(), (document.clone(), task));
        self.watch(&document.folder);
    }

    /// Fails if the document has grown too large to be served.
    pub fn edit(&self, uri: &Uri, changes: Vec<TextDocumentContentChangeEvent>) -> Result<()> {
        let Some(document) = self.document(uri) else { return Ok(()) };
        let mut text = document.text.lock();
        for change in changes {
            match change.range {
                Some(range) => text.edit(range, &change.text),
                None => *text = Text::new(change.text, text.syntax),
            }
        }
        if text.as_str().len() > MAX_REQUEST_BYTES {
            return Err(limits::too_large("the document", MAX_REQUEST_BYTES));
        }
        document.edited.notify_one();
        Ok(())
    }

    pub fn forget(&self, uri: &Uri) -> Option<Arc<Document>> {
        let (document, task) = self.documents.lock().remove(uri)?;
        task.abort();
        Some(document)
    }

    pub fn document(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.documents.lock().get(uri).map(|(document, _)| document.clone())
    }

    pub fn is_open(&self, file: &Path) -> bool {
        self.documents.lock().values().any(|(it, _)| it.path.as_deref() == Some(file))
    }
}

impl Document {
    pub fn is_wiql(&self) -> bool {
        self.text.lock().syntax == Syntax::Wiql
    }

    pub fn content(&self) -> String {
        self.text.lock().as_str().into()
    }
}

/// VS Code's box for a commit message has its repository, encoded twice, in its URI's query.
fn repository_of_input(uri: &Uri) -> Option<Uri> {
    let query = percent_decode_str(uri.query()?.as_str()).decode_utf8().ok()?;
    percent_decode_str(query.strip_prefix("rootUri=")?).decode_utf8().ok()?.parse().ok()
}
