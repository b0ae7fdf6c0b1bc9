//! `chat`: hands each call to its chat, and is that chat's way to everything else.

mod complete;
mod host;
mod sessions;

use std::sync::Arc;
use std::time::Duration;

use ado_assistant::chat::Chat;
use ado_protocol::chat::{
    AnswerApproval, ChatState, CloseChat, GetChat, GetHistory, OpenChat, SendMessage, StopTurn,
    SwitchSession, Transcript, Turn,
};
use ado_protocol::{Attempt, Done, Result};

use tokio_util::sync::CancellationToken;

use crate::call::Call;
use crate::router::{Route, route};

const HOLDER_CHECK: Duration = Duration::from_secs(1);

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(open),
        route(get),
        route(switch),
        route(close),
        route(send),
        route(answer),
        route(stop),
        route(history),
        route(complete::complete),
        route(sessions::list),
        route(sessions::activate),
        route(sessions::rename),
        route(sessions::delete),
        route(sessions::refresh),
        route(sessions::search),
        route(sessions::export),
    ]
}

async fn open(call: Call, asked: OpenChat) -> Result<ChatState> {
    let chat = call.daemon().chats.open(&call, asked).await?;
    call.watch(&chat);
    chat.state()
}

async fn get(call: Call, asked: GetChat) -> Result<ChatState> {
    call.chat(&asked.chat)?.state()
}

async fn switch(call: Call, asked: SwitchSession) -> Result<ChatState> {
    let chat = call.chat(&asked.chat)?;
    chat.switch(&call, asked.name.as_deref()).await?;
    chat.state()
}

async fn close(call: Call, asked: CloseChat) -> Result<Done> {
    let chat = call.chat(&asked.chat)?;
    call.daemon().chats.close(&chat).await?;
    Ok(Done::new("Closed the chat."))
}

/// The turn is a task of its own, so that a caller who goes away stops it and does not break it.
async fn send(call: Call, asked: SendMessage) -> Result<Turn> {
    let (chat, daemon) = (call.chat(&asked.chat)?, call.daemon().clone());
    let stop = CancellationToken::new();
    let _stops_on_drop = stop.clone().drop_guard();
    let turn = daemon.calls.spawn(async move { chat.send(&call, &asked.text, stop).await });
    turn.await.or_cannot("finish the turn")?
}

async fn answer(call: Call, asked: AnswerApproval) -> Result<Done> {
    call.require_person("answer a request")?;
    call.chat(&asked.chat)?.answer(&asked.approval, asked.allow)?;
    Ok(Done::new(if asked.allow { "Allowed." } else { "Denied." }))
}

async fn stop(call: Call, asked: StopTurn) -> Result<Done> {
    call.chat(&asked.chat)?.stop();
    Ok(Done::new("Stopped."))
}

async fn history(call: Call, asked: GetHistory) -> Result<Transcript> {
    call.chat(&asked.chat)?.history(asked.last)
}

impl Call {
    fn chat(&self, id: &str) -> Result<Arc<Chat>> {
        let chats = &self.daemon().chats;
        chats.get(id).map_or_else(|| chats.take_up(self, id).inspect(|chat| self.watch(chat)), Ok)
    }

    /// Keeps the daemon awake while the chat's holder lives, and then closes the chat.
    fn watch(&self, chat: &Chat) {
        let (daemon, id) = (self.daemon().clone(), chat.id().to_owned());
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(HOLDER_CHECK).await;
                match daemon.chats.get(&id) {
                    Some(chat) if chat.holder_is_alive() => daemon.note_activity(),
                    Some(chat) => break daemon.chats.close(&chat).await,
                    None => break Ok(()),
                }
            }
        });
    }
}
