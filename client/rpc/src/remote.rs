//! The daemon as a [`Service`].

use ado_protocol::chat::SendMessage;
use ado_protocol::daemon::StopDaemon;
use ado_protocol::{Context, Effect, Error, ErrorKind, Event, Operation, Result, Service};
use serde_json::value::RawValue;

use crate::connection::Connection;
use crate::{Canceller, Home, start};

pub struct Remote {
    home: Home,
    connection: Option<Connection>,
    canceller: Option<Canceller>,
}

impl Remote {
    /// Connects at the first call, and again whenever the daemon has gone.
    pub fn new(home: Home) -> Self {
        Self { home, connection: None, canceller: None }
    }

    #[must_use]
    pub fn cancelled_by(self, canceller: Canceller) -> Self {
        Self { canceller: Some(canceller), ..self }
    }

    /// The daemon that is running now, however old. Starts none.
    pub fn running(home: Home) -> Result<Option<Self>> {
        let opened = start::wait_until(&home, || {
            let opened = Connection::open(&home)?;
            // One that holds the lock but does not listen is on its way in or out.
            Ok((opened.is_some() || !home.daemon_is_alive()).then_some(opened))
        })?;
        Ok(opened.map(|(connection, _)| Self { connection: Some(connection), ..Self::new(home) }))
    }

    /// Stops the daemon and waits until it has gone.
    pub fn stop(mut self) -> Result<()> {
        (&mut self as &mut dyn Service).call(&Context::default(), &StopDaemon {}, &mut |_| {})?;
        // Once it has stopped listening, only its successor can answer.
        let gone =
            || !self.home.daemon_is_alive() || matches!(Connection::open(&self.home), Ok(Some(_)));
        start::wait_until(&self.home, || Ok(gone().then_some(())))
    }
}

impl Service for Remote {
    fn request(
        &mut self,
        method: &str,
        effect: Effect,
        params: &RawValue,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Box<RawValue>> {
        let mut may_repeat = effect == Effect::Read;
        loop {
            let mut connection =
                self.connection.take().map_or_else(|| start::connect(&self.home), Ok)?;
            self.canceller.iter().try_for_each(Canceller::check)?;
            connection.canceller = self.canceller.clone();
            let answer = connection.exchange(method, Some(params), &mut |event| {
                may_repeat &= !matches!(event, Event::Output(_));
                on_event(event);
            });
            match answer {
                Ok(answer) => {
                    self.connection = Some(connection);
                    return answer;
                }
                Err(_) if may_repeat => may_repeat = false,
                Err(_) => return Err(went_away(method, effect)),
            }
        }
    }

    fn another(&self) -> Box<dyn Service + Send> {
        Box::new(Self::new(self.home.clone()))
    }
}

fn went_away(method: &str, effect: Effect) -> Error {
    // Most turns change nothing, and the session knows of a change that had begun.
    if method == SendMessage::METHOD {
        return Error::new(ErrorKind::OutcomeUnknown, "the daemon went away during the turn")
            .hint("a stored session has all but the unfinished reply, and can be carried on");
    }
    if effect == Effect::Read {
        return Error::other("the daemon went away before it had answered")
            .hint("try again; `ado daemon logs` may say why");
    }
    Error::new(
        ErrorKind::OutcomeUnknown,
        "the daemon went away, so the change's outcome is unknown",
    )
    .hint("check whether it was applied before you send it again")
}
