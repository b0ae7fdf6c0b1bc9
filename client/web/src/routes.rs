//! What the page's script can ask for. It reaches this one chat and the sessions, and nothing else.

use std::sync::Arc;
use std::time::Duration;

use ado_protocol::chat::{
    ChatState, CompleteInput, GetChat, ListSessions, RenameSession, SessionInfo,
};
use ado_protocol::wire::MAX_REQUEST_BYTES;
use ado_protocol::{Attempt, Result, limits};
use axum::body::to_bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use crate::assets;
use crate::chat::Chat;
use crate::guard::{self, Guard};

/// Browsers give up on a request that is silent for long.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

pub(crate) fn all(guard: Arc<Guard>, chat: Arc<Chat>) -> Router {
    Router::new()
        .route("/api/changes", post(changes))
        .route("/api/sessions", post(sessions))
        .route("/api/complete", post(complete))
        .route("/api/act", post(act))
        .with_state(chat)
        .route_layer(DefaultBodyLimit::disable())
        .route_layer(from_fn(within_limits))
        .route_layer(from_fn_with_state(guard.clone(), guard::token))
        .route("/api/enter", post(guard::enter).with_state(guard.clone()))
        .merge(assets::routes())
        .layer(from_fn_with_state(guard, guard::own_page))
}

async fn within_limits(request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let body = match to_bytes(body, MAX_REQUEST_BYTES).await {
        Ok(body) => limits::check_json("the message", &body).map(|()| body),
        Err(_) => Err(limits::too_large("the message", MAX_REQUEST_BYTES)),
    };
    match body {
        Ok(body) => next.run(Request::from_parts(head, body.into())).await,
        Err(error) => (StatusCode::PAYLOAD_TOO_LARGE, error.to_string()).into_response(),
    }
}

/// Waits until there is anything newer than `version`.
async fn changes(State(chat): State<Arc<Chat>>, Json(version): Json<u64>) -> Response {
    let mut board = chat.board.subscribe();
    let newer = async { drop(board.wait_for(|it| it.version > version).await) };
    // After a timeout, the answer is that nothing has changed.
    let _ = tokio::time::timeout(LONGEST_WAIT, newer).await;
    Json(board.borrow().since(version)).into_response()
}

#[derive(Serialize)]
struct Sessions {
    state: ChatState,
    sessions: Vec<SessionInfo>,
}

async fn sessions(State(chat): State<Arc<Chat>>, Json(top): Json<usize>) -> Response {
    blocking(move || {
        let state = chat.call(&GetChat { chat: chat.id.clone() })?;
        // A temporary chat can change to none, and listing them would make their file.
        let listed = state.session.as_ref().map(|_| chat.call(&ListSessions { top: Some(top) }));
        Ok(Sessions { state, sessions: listed.transpose()?.unwrap_or_default() })
    })
    .await
}

async fn complete(State(chat): State<Arc<Chat>>, Json(text): Json<String>) -> Response {
    blocking(move || chat.call(&CompleteInput { chat: chat.id.clone(), text })).await
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Act {
    Send { text: String },
    Stop,
    Answer { approval: String, allow: bool },
    Earlier,
    Switch { name: Option<String> },
    Rename { name: String, title: String },
    Delete { name: String },
}

async fn act(State(chat): State<Arc<Chat>>, Json(act): Json<Act>) -> Response {
    blocking(move || match act {
        Act::Send { text } => chat.send(text),
        Act::Stop => chat.stop(),
        Act::Answer { approval, allow } => chat.answer(&approval, allow),
        Act::Earlier => chat.show_earlier(),
        Act::Switch { name } => chat.switch(name),
        Act::Rename { name, title } => chat.call(&RenameSession { name, title }).map(drop),
        Act::Delete { name } => chat.delete(name),
    })
    .await
}

async fn blocking<T: Serialize + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await.or_cannot("call the daemon").flatten() {
        Ok(value) => Json(value).into_response(),
        Err(error) => (StatusCode::CONFLICT, error.to_string()).into_response(),
    }
}
