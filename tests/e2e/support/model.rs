//! A model's server that answers from a script, in the dialect that each request's path asks for.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Response, Uri};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use super::User;

pub struct ModelServer {
    /// The scheme, host and port.
    pub url: String,
    state: Arc<Mutex<State>>,
    pub runtime: Runtime,
}

#[derive(Default)]
struct State {
    script: VecDeque<Step>,
    /// By the beginning of the path.
    fixed: Vec<(&'static str, u16, Value)>,
    asked: Vec<Asked>,
}

enum Step {
    Say(String),
    Call(String, Value),
    Raw(Response<Body>),
}

/// A request as it arrived.
#[derive(Debug, Clone)]
pub struct Asked {
    /// With the query.
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
}

impl ModelServer {
    pub fn start() -> Self {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let answer = async move |uri: Uri, headers: HeaderMap, body: Bytes| {
            let mut state = shared.lock().unwrap();
            let body = serde_json::from_slice(&body).unwrap_or_default();
            state.asked.push(Asked { path: uri.to_string(), headers, body });
            if let Some((_, status, body)) =
                state.fixed.iter().find(|it| uri.path().starts_with(it.0))
            {
                return json_response(*status, body.clone());
            }
            let id = format!("call_{}", state.asked.len());
            match state.script.pop_front() {
                Some(Step::Raw(response)) => response,
                Some(Step::Say(text)) => stream(uri.path(), &text, None),
                Some(Step::Call(name, input)) => stream(uri.path(), "", Some((&id, &name, &input))),
                None => response(400, &[], r#"{"error": "the script has run out"}"#),
            }
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        Self { url, state, runtime }
    }

    /// Starts one, and makes it this user's Ollama.
    pub fn of(user: &User) -> Self {
        let server = Self::start();
        let flags = format!("--approach ollama --model scripted --endpoint {}", server.url);
        user.ado(&format!("config ai set {flags}")).ok();
        server
    }

    /// Adds a reply to the script: text, or a JSON value.
    pub fn say(&self, text: impl ToString) -> &Self {
        self.then(Step::Say(text.to_string()))
    }

    pub fn call(&self, tool: &str, arguments: Value) -> &Self {
        self.then(Step::Call(tool.into(), arguments))
    }

    pub fn send(&self, status: u16, headers: &[(&str, &str)], body: impl Into<Body>) -> &Self {
        self.then(Step::Raw(response(status, headers, body)))
    }

    /// Answers every request under `path` alike, outside the script.
    pub fn always(&self, path: &'static str, status: u16, body: Value) -> &Self {
        self.state.lock().unwrap().fixed.push((path, status, body));
        self
    }

    fn then(&self, step: Step) -> &Self {
        self.state.lock().unwrap().script.push_back(step);
        self
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.state.lock().unwrap().asked.clone()
    }
}

pub fn response(status: u16, headers: &[(&str, &str)], body: impl Into<Body>) -> Response<Body> {
    let start = Response::builder().status(status);
    let with_headers = headers.iter().fold(start, |it, (name, value)| it.header(*name, *value));
    with_headers.body(body.into()).unwrap()
}

pub fn json_response(status: u16, body: Value) -> Response<Body> {
    response(status, &[("content-type", "application/json")], body.to_string())
}

/// An id, a tool's name and its arguments.
type Call<'a> = Option<(&'a str, &'a str, &'a Value)>;

fn stream(path: &str, text: &str, call: Call) -> Response<Body> {
    let events = match path.rsplit('/').next().unwrap() {
        "chat" => {
            let lines: String = ollama(text, call).iter().map(|it| format!("{it}\n")).collect();
            return response(200, &[("content-type", "application/x-ndjson")], lines);
        }
        "completions" => chat(text, call),
        "responses" => responses(text, call),
        "messages" => messages(text, call),
        "invoke-with-response-stream" => {
            let frames: Vec<_> = messages(text, call).iter().flat_map(aws_chunk).collect();
            return response(
                200,
                &[("content-type", "application/vnd.amazon.eventstream")],
                frames,
            );
        }
        _ => return response(404, &[], "404 page not found"),
    };
    response(200, &[("content-type", "text/event-stream")], sse(&events))
}

pub fn sse(events: &[Value]) -> String {
    let name = |it: &Value| it["type"].as_str().map(|name| format!("event: {name}\n"));
    events.iter().map(|it| format!("{}data: {it}\n\n", name(it).unwrap_or_default())).collect()
}

pub fn aws_chunk(event: &Value) -> Vec<u8> {
    let headers = [(":message-type", "event"), (":event-type", "chunk")];
    aws_frame(&headers, &json!({"bytes": BASE64_STANDARD.encode(event.to_string())}))
}

pub fn aws_frame(headers: &[(&str, &str)], payload: &Value) -> Vec<u8> {
    let header = |(name, value): &(&str, &str)| {
        [&[name.len() as u8], name.as_bytes(), &[7, 0, value.len() as u8], value.as_bytes()]
            .concat()
    };
    let (headers, payload) = (Vec::from_iter(headers.iter().flat_map(header)), payload.to_string());
    let lengths = [headers.len() + payload.len() + 16, headers.len()];
    let summed = |bytes: Vec<u8>| [&bytes[..], &crc32fast::hash(&bytes).to_be_bytes()].concat();
    let prelude = summed(lengths.map(|it| (it as u32).to_be_bytes()).concat());
    summed([prelude, headers, payload.into()].concat())
}

fn ollama(text: &str, call: Call) -> Vec<Value> {
    let calls =
        call.map(|(id, name, it)| [json!({"id": id, "function": {"name": name, "arguments": it}})]);
    vec![
        json!({"message": {"role": "assistant", "content": text, "tool_calls": calls}, "done": false}),
        json!({"done": true, "done_reason": "stop", "prompt_eval_count": 20, "eval_count": 5}),
    ]
}

fn chat(text: &str, call: Call) -> Vec<Value> {
    let calls = call.map(|(id, name, arguments)| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        [json!({"index": 0, "id": id, "type": "function", "function": function})]
    });
    let chunk = |delta: Value, reason: Option<&str>| {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": reason});
        json!({"id": "1", "object": "chat.completion.chunk", "model": "scripted", "choices": [choice]})
    };
    vec![
        chunk(json!({"role": "assistant", "content": text, "tool_calls": calls}), None),
        chunk(json!({}), Some(if call.is_some() { "tool_calls" } else { "stop" })),
    ]
}

fn responses(text: &str, call: Call) -> Vec<Value> {
    let said = match call {
        Some((id, name, it)) => json!({"type": "response.output_item.done", "item": {
            "type": "function_call", "call_id": id, "name": name, "arguments": it.to_string(),
        }}),
        None => json!({"type": "response.output_text.delta", "delta": text}),
    };
    vec![said, json!({"type": "response.completed", "response": {"status": "completed"}})]
}

pub fn messages(text: &str, call: Call) -> Vec<Value> {
    let (block, delta, reason) = match call {
        Some((id, name, arguments)) => (
            json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": arguments.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
    };
    vec![
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 20}}}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 5}}),
        json!({"type": "message_stop"}),
    ]
}
