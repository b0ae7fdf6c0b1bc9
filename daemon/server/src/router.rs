//! Finds a method's handler and runs it: decoding, cancellation, panics and the log line.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Instant;

use ado_protocol::wire::{self, Failure};
use ado_protocol::{
    Attempt, Caller, Context, Effect, Error, ErrorKind, Event, Operation, Result, limits,
};
use futures::future::BoxFuture;
use schemars::Schema;
use schemars::generate::SchemaSettings;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::call::Call;
use crate::daemon::Daemon;
use crate::handlers;

type Work = BoxFuture<'static, Result<Box<RawValue>>>;

pub(crate) struct Route {
    pub method: &'static str,
    pub effect: Effect,
    describe: fn() -> Schema,
    schema: OnceLock<Schema>,
    start: Box<dyn Fn(Call, Value) -> serde_json::Result<Work> + Send + Sync>,
}

/// Routes an operation to its handler.
pub(crate) fn route<O, F>(handler: fn(Call, O) -> F) -> Route
where
    O: Operation,
    F: Future<Output = Result<O::Output>> + Send + 'static,
{
    let start = move |call: Call, arguments| {
        let work = handler(call.clone(), serde_json::from_value(arguments)?);
        Ok(Box::pin(
            async move { to_raw_value(&call.reply(work.await?)).or_cannot("encode the reply") },
        ) as Work)
    };
    Route {
        method: O::METHOD,
        effect: O::EFFECT,
        describe: || {
            // The draft that OpenRPC uses, with each parameter whole in itself.
            let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
            settings.into_generator().into_root_schema_for::<O>()
        },
        schema: OnceLock::new(),
        start: Box::new(start),
    }
}

static ROUTES: LazyLock<HashMap<&str, Route>> =
    LazyLock::new(|| handlers::routes().map(|route| (route.method, route)).collect());

/// In no particular order.
pub(crate) fn routes() -> impl Iterator<Item = &'static Route> {
    ROUTES.values()
}

/// Runs one call to its end, handing each of its events to `emit`.
pub(crate) async fn answer<F: Future<Output = ()>>(
    daemon: &Arc<Daemon>,
    method: &str,
    params: &str,
    cancel: CancellationToken,
    mut emit: impl FnMut(Event) -> F,
) -> Result<Box<RawValue>, Failure> {
    let started = Instant::now();
    let route = ROUTES.get(method).ok_or_else(|| {
        let error = Error::bad_input(format!("there is no method `{method:.100}`"));
        Failure::new(wire::METHOD_NOT_FOUND, error.suggest(method, ROUTES.keys()))
    })?;
    let invalid = |error| Failure::new(wire::INVALID_PARAMS, error);
    let (context, arguments) = route.split(params).map_err(invalid)?;
    if route.effect == Effect::Admin && context.caller == Caller::Model {
        return Err(Error::refused(format!("only a person can call `{method}`")).into());
    }
    let (sender, mut events) = mpsc::channel(Call::EVENT_BACKLOG);
    let call = Call::new(daemon.clone(), context, route.effect, sender);
    let work =
        (route.start)(call.clone(), arguments).map_err(|cause| invalid(undecodable(cause)))?;
    let mut task = daemon.calls.spawn(async move {
        let outcome = tokio::select! {
            biased;
            outcome = work => outcome,
            () = call.cancelled(&cancel) => Err(Error::new(ErrorKind::Cancelled, "the call was cancelled")),
        };
        call.daemon().note_activity();
        outcome
    });
    let outcome = loop {
        tokio::select! {
            Some(event) = events.recv() => emit(event).await,
            outcome = &mut task => break outcome,
        }
    };
    while let Ok(event) = events.try_recv() {
        emit(event).await;
    }
    let outcome = outcome.unwrap_or_else(|_| {
        Err(Error::other("ado ran into a bug of its own").hint("`ado daemon logs` has the details"))
    });
    // Arguments and messages stay out of the log: they can hold anything that a user typed.
    let error = outcome.as_ref().err().map(|error| tracing::field::debug(error.kind));
    tracing::info!(method, took = ?started.elapsed(), error);
    Ok(outcome?)
}

/// Runs an operation as part of another call, which sees to its events and its cancellation.
pub(crate) async fn run(call: Call, method: &str, arguments: Value) -> Result<Box<RawValue>> {
    let route = ROUTES.get(method).filter(|route| route.effect != Effect::Admin);
    let route = route.ok_or_else(|| Error::other(format!("there is no method `{method}`")))?;
    arguments.as_object().map_or(Ok(()), limits::check_parameters)?;
    (route.start)(call, arguments).map_err(undecodable)?.await
}

impl Route {
    /// Of the operation's own parameters, as one object.
    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(self.describe)
    }

    /// Takes the caller's context from among the operation's own parameters.
    fn split(&self, params: &str) -> Result<(Context, Value)> {
        let mut arguments: Map<String, Value> =
            serde_json::from_str(params).map_err(undecodable)?;
        limits::check_parameters(&arguments)?;
        let context = arguments.remove("context").map(serde_json::from_value).transpose();
        let schema = self.schema();
        let known =
            || schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys);
        // A misspelt filter or branch that was ignored would be a wrong answer.
        if let Some(name) = arguments.keys().find(|name| !known().any(|known| known == *name)) {
            let error = Error::bad_input(format!("`{}` has no parameter `{name}`", self.method));
            return Err(error.suggest(name, known()));
        }
        Ok((context.map_err(undecodable)?.unwrap_or_default(), arguments.into()))
    }
}

fn undecodable(cause: serde_json::Error) -> Error {
    Error::bad_input(format!("the parameters do not fit the method: {cause}"))
}
