//! Calls that can run side by side, and that do not mind a daemon's restart between them.

use std::sync::Arc;

use ado_protocol::{Context, Event, Operation, Reply, Result, Service};
use parking_lot::Mutex;

use crate::output::ProgressBar;
use crate::shell::Shell;

#[derive(Clone)]
pub(super) struct Line {
    /// Each call gets another like it.
    service: Arc<Mutex<Box<dyn Service + Send>>>,
    context: Context,
}

impl Line {
    pub fn of(shell: &mut Shell) -> Result<Self> {
        Ok(Self { service: Arc::new(shell.service()?.into()), context: shell.context.clone() })
    }

    pub fn call<O: Operation>(&self, operation: &O) -> Result<O::Output> {
        self.stream(operation, &mut |_| {}).map(|reply| reply.value)
    }

    /// For a call that may have to ask a model first, and then says so.
    pub fn patiently<O: Operation>(&self, operation: &O) -> Result<Reply<O::Output>> {
        let mut bar = ProgressBar::default();
        self.stream(operation, &mut |event| {
            if let Event::Progress(progress) = event {
                bar.show(&progress);
            }
        })
    }

    pub fn stream<O: Operation>(
        &self,
        operation: &O,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Reply<O::Output>> {
        let mut service: Box<dyn Service> = self.service.lock().another();
        service.call(&self.context, operation, on_event)
    }
}
