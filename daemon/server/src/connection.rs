//! One client's connection: JSON-RPC 2.0, a message a line, any number of calls at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use ado_protocol::wire::{self, EventParams, Failure, Hello, Message};
use ado_protocol::{Error, ErrorKind, limits};
use futures::StreamExt;
use futures::future::join_all;
use interprocess::local_socket::tokio::Stream;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use tokio::io::AsyncWriteExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::timeout;
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};
use tokio_util::sync::CancellationToken;

use crate::daemon::{Daemon, Leaving};
use crate::{openrpc, router};

const LARGEST_BATCH: usize = 1000;
/// How many of a client's messages are worked on, or have their answers held, at once.
const MOST_UNANSWERED: usize = 256;
/// How long a client that has that many can go on asking without reading.
const PATIENCE: Duration = Duration::from_secs(5);

/// Serves until the client goes or `hang_up` fires. Either cancels the calls in progress.
pub(crate) async fn serve(daemon: Arc<Daemon>, stream: Stream, hang_up: CancellationToken) {
    let (incoming, mut outgoing) = (&stream, &stream);
    let (outbox, mut queued) = mpsc::channel::<Vec<u8>>(8);
    let client = Arc::new(Client { daemon, outbox, hang_up, calls: Mutex::default() });
    let dropped = &CancellationToken::new();
    let read = async move {
        let places = Arc::new(Semaphore::new(MOST_UNANSWERED));
        let mut lines =
            FramedRead::new(incoming, LinesCodec::new_with_max_length(wire::MAX_REQUEST_BYTES));
        while let Some(Some(line)) = client.hang_up.run_until_cancelled(lines.next()).await {
            let Some(place) = client.place_among(&places).await else {
                tracing::warn!("dropped a client that does not read its answers");
                dropped.cancel();
                break;
            };
            let client = client.clone();
            tokio::spawn(async move {
                match line {
                    Ok(line) if line.trim().is_empty() => {}
                    Ok(line) => client.receive(line).await,
                    Err(LinesCodecError::MaxLineLengthExceeded) => {
                        let error = limits::too_large("the request", wire::MAX_REQUEST_BYTES);
                        client.send(&refused(error)).await;
                    }
                    Err(cause) => client.send(&malformed(wire::PARSE_ERROR, cause)).await,
                }
                drop(place);
            });
        }
        client.hang_up.cancel();
    };
    let write = async move {
        while let Some(line) = queued.recv().await
            && outgoing.write_all(&line).await.is_ok()
        {}
    };
    tokio::join!(read, dropped.run_until_cancelled(write));
}

struct Client {
    daemon: Arc<Daemon>,
    outbox: mpsc::Sender<Vec<u8>>,
    hang_up: CancellationToken,
    /// By id, so that a client can cancel its own calls and no others.
    calls: Mutex<HashMap<Value, CancellationToken>>,
}

impl Client {
    /// Waits for an earlier message to be answered. `None` if that waits for the client to read.
    async fn place_among(&self, places: &Arc<Semaphore>) -> Option<OwnedSemaphorePermit> {
        loop {
            match timeout(PATIENCE, places.clone().acquire_owned()).await {
                Ok(place) => return place.ok(),
                Err(_) if self.outbox.capacity() == 0 => return None,
                Err(_) => {}
            }
        }
    }

    async fn receive(self: Arc<Self>, line: String) {
        if let Err(error) = limits::check_json("the request", line.as_bytes()) {
            return self.send(&refused(error)).await;
        }
        if !line.trim_start().starts_with('[') {
            if let Some(response) = self.respond(&line).await {
                self.send(&response).await;
            }
            return;
        }
        match serde_json::from_str::<Vec<&RawValue>>(&line) {
            Err(cause) => self.send(&malformed(wire::PARSE_ERROR, cause)).await,
            Ok(batch) if batch.is_empty() => {
                self.send(&malformed(wire::INVALID_REQUEST, "the batch is empty")).await;
            }
            Ok(batch) if batch.len() > LARGEST_BATCH => {
                let error = Error::bad_input(format!("a batch has at most {LARGEST_BATCH} calls"));
                self.send(&refused(error.hint("split it"))).await;
            }
            Ok(batch) => {
                let responses = join_all(batch.iter().map(|one| self.respond(one.get()))).await;
                let responses: Vec<_> = responses.into_iter().flatten().collect();
                if !responses.is_empty() {
                    self.send(&responses).await;
                }
            }
        }
    }

    /// A notification gets no response.
    async fn respond(&self, request: &str) -> Option<Message> {
        let (id, method, params) = match serde_json::from_str(request) {
            Ok(Message { id, method: Some(method), params, .. }) => (id, method, params),
            Ok(_) => return Some(malformed(wire::INVALID_REQUEST, "it has no method")),
            Err(cause) if cause.is_data() => return Some(malformed(wire::INVALID_REQUEST, cause)),
            Err(cause) => return Some(malformed(wire::PARSE_ERROR, cause)),
        };
        let params = params.as_deref().map_or("{}", RawValue::get);
        let outcome = match method.as_str() {
            wire::HELLO => {
                Ok(raw(&Hello { build: ado_rpc::this_build(), pid: std::process::id() }))
            }
            wire::RETIRE => {
                self.daemon.leave(Leaving::Retired);
                Ok(raw(&true))
            }
            wire::CANCEL => Ok(raw(&self.cancel(params))),
            openrpc::DISCOVER => Ok(raw(&*openrpc::DOCUMENT)),
            _ => self.call(id.as_ref().unwrap_or(&Value::Null), &method, params).await,
        };
        let cancelled =
            matches!(&outcome, Err(failure) if failure.data.kind == ErrorKind::Cancelled);
        // With no answer, the client repeats a read on the next daemon.
        if cancelled && *self.daemon.leaving.borrow() == Some(Leaving::Retired) {
            return None;
        }
        Some(Message::response(id?, outcome))
    }

    async fn call(&self, id: &Value, method: &str, params: &str) -> Result<Box<RawValue>, Failure> {
        let cancel = self.hang_up.child_token();
        self.calls.lock().insert(id.clone(), cancel.clone());
        let outcome = router::answer(&self.daemon, method, params, cancel, |event| async move {
            let params = raw(&EventParams { id: id.clone(), event });
            self.send(&Message::request(None, wire::EVENT, Some(params))).await;
        })
        .await;
        self.calls.lock().remove(id);
        outcome
    }

    /// Says whether there was such a call.
    fn cancel(&self, params: &str) -> bool {
        #[derive(Deserialize)]
        struct Cancel {
            id: Value,
        }
        let call = serde_json::from_str(params)
            .ok()
            .and_then(|Cancel { id }| self.calls.lock().remove(&id));
        call.inspect(CancellationToken::cancel).is_some()
    }

    async fn send(&self, message: &impl Serialize) {
        let mut line = serde_json::to_vec(message).expect("messages are plain data");
        line.push(b'\n');
        // A client that has gone wants no answer.
        let _ = self.outbox.send(line).await;
    }
}

fn raw(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("messages are plain data")
}

fn refused(error: Error) -> Message {
    Message::response(Value::Null, Err(Failure::new(wire::INVALID_REQUEST, error)))
}

fn malformed(code: i32, cause: impl std::fmt::Display) -> Message {
    let error = Error::bad_input(format!("this is not a JSON-RPC request: {cause}"));
    Message::response(Value::Null, Err(Failure::new(code, error)))
}
