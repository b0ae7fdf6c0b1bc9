//! `workspace/executeCommand`. Each command takes one object.

use std::collections::HashMap;
use std::future::ready;
use std::sync::Arc;

use ado_protocol::editor::{Act, TabulateWiql};
use ado_protocol::mirror::Sync;
use ado_protocol::{Error, Event, Operation, Outcome, Progress, Render, Reply, Result, clean};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{
    Command, MessageType, Position, ProgressToken, Range, TextEdit, Uri, WorkspaceEdit,
};

use crate::actions::TodoPlace;
use crate::folder::{Folder, key};
use crate::text::Todo;
use crate::workspace::Workspace;

pub const ACT: &str = "ado.server.act";
pub const RUN_QUERY: &str = "ado.server.runQuery";
pub const ALL: [&str; 4] = [ACT, "ado.server.open", RUN_QUERY, "ado.server.sync"];

pub fn command(title: &str, name: &str, argument: Value) -> Command {
    Command::new(title.into(), name.into(), Some(vec![argument]))
}

#[derive(Deserialize)]
enum Order {
    #[serde(rename = "ado.server.act")]
    Act { folder: Option<Uri>, act: Act, todo: Option<TodoPlace> },
    #[serde(rename = "ado.server.open")]
    Open { folder: Option<Uri>, reference: String },
    #[serde(rename = "ado.server.runQuery")]
    RunQuery { uri: Uri },
    #[serde(rename = "ado.server.sync")]
    Sync { folder: Option<Uri> },
}

impl Workspace {
    /// A failure is shown as a message, since some editors only log that of a request.
    pub async fn execute(self: &Arc<Self>, name: &str, argument: Option<Value>) -> Result<()> {
        let order = serde_json::from_value(json!({name: argument.unwrap_or_else(|| json!({}))}));
        let outcome = match order.map_err(|it| Error::bad_input(format!("{name}: {it}")))? {
            Order::Act { folder, act, todo } => {
                self.act(&self.folder(folder.as_ref()), act, todo).await
            }
            Order::Open { folder, reference } => self
                .page_of(&self.folder(folder.as_ref()), &reference)
                .await
                .map(|it| self.show(it)),
            Order::RunQuery { uri } => self.run_query(&uri).await,
            Order::Sync { folder } => self.sync(&self.folder(folder.as_ref())).await,
        };
        if let Err(error) = outcome {
            self.editor.show_message(MessageType::ERROR, clean(&error.to_string())).await;
        }
        Ok(())
    }

    async fn run_query(&self, uri: &Uri) -> Result<()> {
        let document =
            self.document(uri).ok_or_else(|| Error::bad_input("the query is not open"))?;
        let markdown = document.folder.ask(TabulateWiql { text: document.content() }).await?;
        let name = document.path.as_ref().and_then(|path| path.file_stem()?.to_str());
        let name = format!("query-{}", name.unwrap_or("untitled"));
        self.show(self.page_with(&document.folder, &name, markdown).await?);
        Ok(())
    }

    async fn sync(&self, folder: &Folder) -> Result<()> {
        let (sender, progress) = watch::channel(None);
        let window = self.abilities().capabilities.window.as_ref();
        if window.is_some_and(|it| it.work_done_progress == Some(true)) {
            tokio::spawn(report(self.editor.clone(), progress));
        }
        let synced = self.link.call(folder.context.clone(), Sync::default(), move |event| {
            if let Event::Progress(progress) = event {
                sender.send_replace(Some(progress));
            }
            ready(())
        });
        self.tell(&synced.await?).await;
        Ok(())
    }

    async fn act(
        self: &Arc<Self>,
        folder: &Arc<Folder>,
        act: Act,
        todo: Option<TodoPlace>,
    ) -> Result<()> {
        match act {
            Act::Update(update) => drop(self.write(folder, *update).await?),
            Act::Resolve(resolve) => {
                let message = match folder.call(resolve).await?.value {
                    Outcome::Done(thread) => format!("Resolved thread {}", thread.label()),
                    dry_run => dry_run.render().markdown(),
                };
                self.editor.show_message(MessageType::INFO, clean(&message)).await;
            }
            Act::Create(create) => {
                if todo.as_ref().is_some_and(|todo| self.find_todo(todo).is_none()) {
                    return Err(Error::conflict("the TODO has changed, so nothing was created"));
                }
                if let (Outcome::Done(written), Some(todo)) =
                    (self.write(folder, *create).await?, todo)
                {
                    written.items.iter().for_each(|it| self.refer(&todo, it.item.id));
                }
            }
        }
        folder.forget();
        self.review(folder).await;
        Ok(())
    }

    async fn write<O: Operation<Output: 'static>>(
        &self,
        folder: &Folder,
        write: O,
    ) -> Result<O::Output> {
        let reply = folder.call(write).await?;
        self.tell(&reply).await;
        Ok(reply.value)
    }

    fn tell(&self, reply: &Reply<impl Render>) -> impl Future<Output = ()> {
        let Reply { value, notices, failures } = reply;
        let said = value.render().markdown();
        let lines = said.lines().map(|line| line.trim().into()).chain(notices.iter().cloned());
        let lines: Vec<String> = lines.chain(failures.iter().map(ToString::to_string)).collect();
        let kind = if failures.is_empty() { MessageType::INFO } else { MessageType::WARNING };
        self.editor.show_message(kind, clean(&lines.join(" · ")).into_owned())
    }

    fn find_todo(&self, TodoPlace { uri, row, line }: &TodoPlace) -> Option<(Todo, Position)> {
        let document = self.document(uri)?;
        let text = document.text.lock();
        text.todo_on(text.nearest(*row as usize, line)? as u32)
    }

    /// Puts a new item's id into its TODO. The message about the item has the id in any case.
    fn refer(&self, place: &TodoPlace, id: u32) {
        let Some((todo, at)) = self.find_todo(place) else { return };
        let edit = TextEdit::new(Range::new(at, at), todo.insertion(&format!("#{id}")));
        let edit = WorkspaceEdit::new(HashMap::from([(place.uri.clone(), vec![edit])]));
        let editor = self.editor.clone();
        tokio::spawn(async move { editor.apply_edit(edit).await });
    }
}

/// Shows each report until the sender goes.
async fn report(editor: Client, mut progress: watch::Receiver<Option<Progress>>) {
    let token = ProgressToken::String(key(std::time::Instant::now()));
    if editor.create_work_done_progress(token.clone()).await.is_err() {
        return;
    }
    let bar = editor.progress(token, "Syncing Azure DevOps").begin().await;
    while progress.changed().await.is_ok() {
        let latest = progress.borrow_and_update().as_ref().map(Progress::to_string);
        bar.report(latest.unwrap_or_default()).await;
    }
    bar.finish().await;
}
