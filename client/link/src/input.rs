//! Standard input for a JSON-RPC library, which would hold a message of any size, and would stop
//! or stay silent at one that it cannot parse.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use ado_protocol::wire::MAX_REQUEST_BYTES;
use ado_protocol::{Error, limits};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use serde_json::value::RawValue;
use tokio::io::AsyncRead;
use tokio::sync::mpsc;
use tokio_util::io::StreamReader;

/// Takes the place of a request that is past a limit, with its id. `params.why` is the answer.
pub const REFUSED: &str = "ado/refused";
/// The same for a notification.
pub const DROPPED: &str = "ado/dropped";

const LONGEST_HEADER: u64 = 1024;
const LONGEST_ID: usize = 1024;

#[derive(Clone, Copy)]
pub enum Framing {
    /// MCP's: a message a line.
    Lines,
    /// LSP's: each message after its `Content-Length`.
    Headers,
}

pub fn messages(framing: Framing) -> impl AsyncRead + Send + Unpin {
    let (sender, mut receiver) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(message)) = framing.next(&mut input)
            && sender.blocking_send(io::Result::Ok(Cursor::new(message))).is_ok()
        {}
    });
    StreamReader::new(futures::stream::poll_fn(move |context| receiver.poll_recv(context)))
}

impl Framing {
    fn next(self, input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(match self {
            Self::Lines if input.fill_buf()?.is_empty() => return Ok(None),
            Self::Lines => {
                let mut message = screened(Line { input, is_over: false })?;
                message.push(b'\n');
                message
            }
            Self::Headers => {
                let Some(length) = content_length(input)? else { return Ok(None) };
                let mut message = screened(input.take(length))?;
                let header = format!("Content-Length: {}\r\n\r\n", message.len());
                message.splice(..0, header.into_bytes());
                message
            }
        }))
    }
}

/// Ends at the next line break, which it swallows.
struct Line<R> {
    input: R,
    is_over: bool,
}

impl<R: BufRead> Read for Line<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_over {
            return Ok(0);
        }
        let ready = self.input.fill_buf()?;
        let end = memchr::memchr(b'\n', ready);
        let length = (&ready[..end.unwrap_or(ready.len())]).read(buffer)?;
        self.is_over = end == Some(length);
        self.input.consume(length + usize::from(self.is_over));
        Ok(length)
    }
}

/// Reads the headers. With no length, there is no telling where the next message begins.
fn content_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    for line in input.take(LONGEST_HEADER).lines() {
        match line?.split_once(':') {
            Some(("Content-Length", value)) => length = value.trim().parse().ok(),
            None if length.is_some() => break,
            _ => {}
        }
    }
    Ok(length)
}

/// All of `body`, or what takes its place.
fn screened(mut body: impl Read) -> io::Result<Vec<u8>> {
    let mut message = Vec::new();
    let verdict =
        match body.by_ref().take(MAX_REQUEST_BYTES as u64 + 1).read_to_end(&mut message)? {
            ..=MAX_REQUEST_BYTES => limits::check_json("the message", &message),
            _ => Err(limits::too_large("the message", MAX_REQUEST_BYTES)),
        };
    let Err(why) = verdict else {
        mend_surrogates(&mut message);
        return Ok(message);
    };
    let stand_in = stand_in(BufReader::new(message.as_slice().chain(&mut body)), &why);
    io::copy(&mut body, &mut io::sink())?;
    Ok(stand_in.into_bytes())
}

/// Some clients put the id last, so the whole message is passed over in search of it.
fn stand_in(message: impl Read, why: &Error) -> String {
    #[derive(Deserialize)]
    struct Request {
        id: Box<RawValue>,
        #[serde(rename = "method")]
        _method: IgnoredAny,
    }
    let request = Request::deserialize(&mut serde_json::Deserializer::from_reader(message));
    let id = request.ok().map(|it| it.id).filter(|id| id.get().len() <= LONGEST_ID);
    let mut stand_in =
        json!({"jsonrpc": "2.0", "method": DROPPED, "params": {"why": why.to_string()}});
    if let Some(id) = id.and_then(|id| serde_json::from_str(id.get()).ok()) {
        (stand_in["id"], stand_in["method"]) = (id, REFUSED.into());
    }
    stand_in.to_string()
}

/// JavaScript writes half an emoji as `\ud83d`, which no Rust string can hold. The replacement
/// character is as long, so that an editor's columns still hold.
fn mend_surrogates(json: &mut [u8]) {
    const LENGTH: usize = r"\ud83d".len();
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + LENGTH)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(gap) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += gap;
        at += match (unit(json, at), unit(json, at + LENGTH)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 2 * LENGTH,
            (Some(0xd800..0xe000), _) => {
                json[at..at + LENGTH].copy_from_slice(br"\ufffd");
                LENGTH
            }
            _ => 2,
        };
    }
}
