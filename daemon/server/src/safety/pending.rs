//! A model's writes that wait for a person. They are kept in a file, so that any process can
//! answer them and a restart loses none.

use std::path::Path;
use std::time::Duration;

use ado_protocol::safety::{PendingRequest, Verdict};
use ado_protocol::{Change, Error, ErrorKind, Event, Result, Time};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::call::Call;
use crate::session::Session;
use crate::stored::Stored;

/// Hosts give up on a tool after a minute.
const LONGEST_WAIT: Duration = Duration::from_secs(45);
const POLL: Duration = Duration::from_millis(100);
const REQUEST_LIFE: SignedDuration = SignedDuration::from_hours(1);
const VERDICT_LIFE: SignedDuration = SignedDuration::from_mins(15);
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(1);
const MOST_REQUESTS: usize = 100;

impl Call {
    /// Returns once a person has allowed exactly this change, and uses the approval up.
    pub(super) async fn wait_for_approval(&self, session: &Session, change: &Change) -> Result<()> {
        let home = &self.daemon().home;
        let request = Queue::edit(home, |queue| queue.enter(self, session, change))?;
        let id = request.id;
        if request.state == Verdict::Waiting {
            self.emit(Event::Pending(request.clone())).await;
        }
        let asked = self.context().approval_wait.map_or(LONGEST_WAIT, Duration::from_secs);
        let deadline = tokio::time::Instant::now() + asked.min(LONGEST_WAIT);
        while Queue::load(home)?.find(id).is_ok_and(|it| it.state == Verdict::Waiting)
            && tokio::time::Instant::now() < deadline
        {
            tokio::time::sleep(POLL).await;
        }
        match Queue::edit(home, |queue| Ok(queue.claim(id)))? {
            Some(Verdict::Allowed) => Ok(()),
            Some(Verdict::Denied) => {
                Err(Error::refused(format!("a person denied request {id}, so nothing was changed"))
                    .hint(format!("do not try another way; if the user did not mean it, they can run `ado pending allow {id}`")))
            }
            Some(Verdict::Waiting) => {
                let message = format!("nothing is changed until a person allows it. {request}");
                Err(Error::new(ErrorKind::Unconfirmed, message).hint(format!(
                    "ask the user to run `ado pending allow {id}`, then send the same call again"
                )))
            }
            None => Err(Error::refused(format!("request {id} expired, or another call used it"))
                .hint("check whether the change was made before you ask again")),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Queue {
    /// Numbers are never used again, so a late answer cannot reach another request.
    last_id: u64,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The fingerprint of the credential that the change is to be made with.
    credential: String,
    request: PendingRequest,
}

impl Stored for Queue {
    const PATH: &str = "pending.json";

    fn damaged(_: &Path, error: Error) -> Error {
        error.hint("delete that file")
    }

    fn drop_expired(&mut self) {
        self.entries.retain(|Entry { request, .. }| {
            let life = if request.state == Verdict::Waiting { REQUEST_LIFE } else { VERDICT_LIFE };
            // With more left than it began with, the clock was set back and its age is unknown.
            let left = request.expires.0.duration_since(Timestamp::now());
            left.is_positive() && left <= life + CLOCK_SLACK
        });
    }
}

impl Queue {
    pub fn requests(&self) -> impl Iterator<Item = &PendingRequest> {
        self.entries.iter().map(|entry| &entry.request)
    }

    pub fn find(&self, id: u64) -> Result<&PendingRequest> {
        self.requests().find(|request| request.id == id).ok_or_else(|| {
            Error::not_found(format!("there is no request {id}"))
                .hint("it may have expired or been carried out; `ado pending list` has the rest")
        })
    }

    pub fn decide(&mut self, id: u64, verdict: Verdict) {
        for Entry { request, .. } in self.entries.iter_mut().filter(|it| it.request.id == id) {
            (request.state, request.expires) = (verdict, Time(Timestamp::now() + VERDICT_LIFE));
        }
    }

    /// The request for this change: the one already made, if the call is being sent again.
    fn enter(&mut self, call: &Call, session: &Session, change: &Change) -> Result<PendingRequest> {
        let org = session.client.organization().to_string();
        let credential = session.client.credential().fingerprint();
        let is_same = |it: &&Entry| {
            it.credential == credential && it.request.org == org && it.request.change == *change
        };
        if let Some(entry) = self.entries.iter().find(is_same) {
            return Ok(entry.request.clone());
        }
        if self.requests().filter(|it| it.state == Verdict::Waiting).count() >= MOST_REQUESTS {
            return Err(Error::refused(format!("{MOST_REQUESTS} requests are already waiting"))
                .hint("ask the user to answer them: `ado pending list`"));
        }
        self.last_id += 1;
        let now = Timestamp::now();
        let request = PendingRequest {
            id: self.last_id,
            state: Verdict::Waiting,
            org,
            directory: call.context().directory.as_ref().map(|it| it.display().to_string()),
            change: change.clone(),
            asked: Time(now),
            expires: Time(now + REQUEST_LIFE),
        };
        self.entries.push(Entry { credential: credential.into(), request: request.clone() });
        Ok(request)
    }

    /// A request's state. An approval is handed out only once.
    fn claim(&mut self, id: u64) -> Option<Verdict> {
        let state = self.find(id).ok()?.state;
        self.entries.retain(|entry| entry.request.id != id || state != Verdict::Allowed);
        Some(state)
    }
}
