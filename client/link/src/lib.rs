//! Calls the daemon from async code, and reads the messages that ask for those calls.

pub mod input;

use std::sync::Arc;

use ado_protocol::{Attempt, Context, Event, Operation, Reply, Result, Service};
use ado_rpc::{Canceller, Home, Remote};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

pub enum Link {
    /// Each call connects afresh, so that calls run side by side and a restart goes unnoticed.
    Daemon(Home),
    /// One call at a time, each to its end.
    InProcess(Mutex<Box<dyn Service + Send>>),
}

impl Link {
    pub fn in_process(service: Box<dyn Service + Send>) -> Self {
        Self::InProcess(service.into())
    }

    /// Whether a call would have to start a daemon first.
    pub fn is_down(&self) -> bool {
        matches!(self, Self::Daemon(home) if !home.daemon_is_alive())
    }

    /// Dropping the future cancels the call.
    pub async fn call<O: Operation, F: Future<Output = ()>>(
        self: &Arc<Self>,
        context: Context,
        operation: O,
        mut on_event: impl FnMut(Event) -> F,
    ) -> Result<Reply<O::Output>>
    where
        O::Output: 'static,
    {
        let (sender, mut events) = mpsc::unbounded_channel();
        let (link, canceller) = (self.clone(), Canceller::default());
        let mut guard = CancelOnDrop(Some(canceller.clone()));
        let reply = spawn_blocking(move || {
            let call = |service: &mut dyn Service| {
                service.call(&context, &operation, &mut |event| drop(sender.send(event)))
            };
            match &*link {
                Self::Daemon(home) => call(&mut Remote::new(home.clone()).cancelled_by(canceller)),
                Self::InProcess(service) => {
                    let mut service = service.lock();
                    canceller.check().and_then(|()| call(&mut **service))
                }
            }
        });
        while let Some(event) = events.recv().await {
            on_event(event).await;
        }
        guard.0 = None;
        reply.await.or_cannot("call the daemon")?
    }

    /// Runs a server that makes its calls through this link, on this thread.
    pub fn serve<T>(self, server: impl AsyncFnOnce(Arc<Self>) -> T) -> Result<T> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
        let (runtime, link) = (runtime.or_cannot("start the server")?, Arc::new(self));
        let served = runtime.block_on(server(link.clone()));
        // Calls that nobody waits for any more must not keep the process alive.
        runtime.shutdown_background();
        // A write that this process has begun must. The daemon finishes its own.
        if let Self::InProcess(service) = &*link {
            drop(service.lock());
        }
        Ok(served)
    }

    /// For calls that block.
    pub fn into_service(self) -> Box<dyn Service + Send> {
        match self {
            Self::Daemon(home) => Box::new(Remote::new(home)),
            Self::InProcess(service) => service.into_inner(),
        }
    }
}

struct CancelOnDrop(Option<Canceller>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(Canceller::cancel);
    }
}
