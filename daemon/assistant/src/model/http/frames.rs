//! Cuts a response's body into its JSON events.

use std::future::ready;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ado_protocol::{Error, Result, limits};
use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use reqwest::Response;
use serde_json::Value;
use sse_stream::SseByteStream;
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

use super::event_stream;
use crate::model::dialect::Dialect;
use crate::model::replying::{MOST_BYTES, REPLY, broke_off, past_limit};

pub(super) fn events(dialect: Dialect, response: Response) -> BoxStream<'static, Result<Value>> {
    let total = Arc::<AtomicUsize>::default();
    let bytes = bounded(response, total.clone());
    let texts = match dialect {
        Dialect::Ollama => {
            let lines = FramedRead::new(StreamReader::new(bytes), LinesCodec::new());
            lines.map_err(|_| broke_off()).boxed()
        }
        Dialect::Invoke => FramedRead::new(StreamReader::new(bytes), event_stream::codec())
            .map(|frame| event_stream::event(&frame.map_err(|_| broke_off())?))
            .boxed(),
        _ => SseByteStream::new(bytes)
            .map_ok(|event| event.data.unwrap_or_default())
            .map_err(|_| broke_off())
            .boxed(),
    };
    texts
        .map_err(move |error| match total.load(Ordering::Relaxed) {
            ..=MOST_BYTES => error,
            _ => past_limit(limits::too_large(REPLY, MOST_BYTES)),
        })
        .try_take_while(|text| ready(Ok(text != "[DONE]")))
        .try_filter(|text| ready(!text.trim().is_empty()))
        .and_then(|text| ready(parse(&text)))
        .boxed()
}

fn parse(event: &str) -> Result<Value> {
    limits::check_json(REPLY, event.as_bytes()).map_err(past_limit)?;
    serde_json::from_str(event).map_err(garbled)
}

fn garbled(cause: serde_json::Error) -> Error {
    match cause.is_eof() {
        true => broke_off(),
        false => Error::other("the endpoint's reply is not in the provider's format")
            .hint("check the endpoint and the approach in `ado config ai show`"),
    }
}

fn bounded(response: Response, total: Arc<AtomicUsize>) -> impl Stream<Item = io::Result<Bytes>> {
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(io::Error::other)?;
        let total = total.fetch_add(chunk.len(), Ordering::Relaxed) + chunk.len();
        if total > MOST_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(chunk) }
    })
}
