//! `pending list|allow|deny`.

use ado_protocol::safety::{
    AllowPending, DenyPending, ListPending, PendingRequest, PendingRequests, Verdict,
};
use ado_protocol::{Done, Error, Result};

use crate::call::Call;
use crate::safety::pending::Queue;
use crate::stored::Stored;

pub(super) async fn list(call: Call, _: ListPending) -> Result<PendingRequests> {
    Ok(PendingRequests(Queue::load(&call.daemon().home)?.requests().cloned().collect()))
}

pub(super) async fn allow(call: Call, asked: AllowPending) -> Result<Done> {
    call.require_person("allow a request")?;
    Queue::edit(&call.daemon().home, |queue| {
        let request = chosen(queue, asked.id)?;
        // The number may have come from the model, so the person sees what it stands for.
        call.confirm(request.to_string())?;
        let id = request.id;
        queue.decide(id, Verdict::Allowed);
        Ok(Done::new(format!(
            "Allowed request {id}. If the model has stopped waiting, tell it to try again."
        )))
    })
}

pub(super) async fn deny(call: Call, asked: DenyPending) -> Result<Done> {
    Queue::edit(&call.daemon().home, |queue| {
        let id = chosen(queue, asked.id)?.id;
        queue.decide(id, Verdict::Denied);
        Ok(Done::new(format!("Denied request {id}.")))
    })
}

fn chosen(queue: &Queue, id: Option<u64>) -> Result<&PendingRequest> {
    let waiting: Vec<_> = queue.requests().filter(|it| it.state == Verdict::Waiting).collect();
    match (id, &waiting[..]) {
        (Some(id), _) => queue.find(id),
        (None, [only]) => Ok(only),
        (None, []) => Err(Error::not_found("no request is waiting")
            .hint("one waits when a model asks to write; `ado pending list` shows them")),
        (None, several) => Err(Error::bad_input(format!("{} requests wait", several.len()))
            .hint("give one's number; `ado pending list` shows them")),
    }
}
