//! Ends a blocked call from another thread.

use std::io::Write;
use std::sync::Arc;

use ado_protocol::wire;
use ado_protocol::{Error, ErrorKind, Result};
use interprocess::local_socket::Stream;
use parking_lot::Mutex;
use serde_json::json;

/// Once cancelled, it stays so.
#[derive(Clone, Default)]
pub struct Canceller(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    cancelled: bool,
    /// The connection and id of the latest call.
    call: Option<(Arc<Stream>, u64)>,
}

impl Canceller {
    pub fn cancel(&self) {
        let mut state = self.0.lock();
        state.cancelled = true;
        state.deliver();
    }

    pub fn check(&self) -> Result<()> {
        match self.0.lock().cancelled {
            true => Err(Error::new(ErrorKind::Cancelled, "the call was cancelled")),
            false => Ok(()),
        }
    }

    /// For a call that has been sent whole, so that nothing is written into the middle of it.
    pub(crate) fn watch(&self, stream: Arc<Stream>, id: u64) {
        let mut state = self.0.lock();
        state.call = Some((stream, id));
        state.deliver();
    }
}

impl State {
    fn deliver(&mut self) {
        if let Some((stream, id)) = self.call.take_if(|_| self.cancelled) {
            let cancel = json!({"jsonrpc": "2.0", "method": wire::CANCEL, "params": {"id": id}});
            // A daemon that has gone has no call to cancel.
            let _ = (&*stream).write_all(format!("{cancel}\n").as_bytes());
        }
    }
}
