//! A server that notes what it gets, and can stand in front of another and answer in its place.

use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::support::model::{json_response, response};

type Answer = Box<dyn Fn(&HeaderMap, Value) -> Response<Body> + Send>;

pub struct Server {
    /// The scheme, host and port.
    pub url: String,
    state: Arc<Mutex<State>>,
    _runtime: Runtime,
}

#[derive(Default)]
struct State {
    heard: String,
    /// For the requests whose address has this part.
    own_answer: Option<(&'static str, Answer)>,
}

impl Server {
    /// With none behind it, it asks for a password.
    pub fn before(behind: Option<&str>) -> Self {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (state, behind) = (Arc::<Mutex<State>>::default(), behind.map(String::from));
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let shared = state.clone();
        let answer = async move |head: Parts, body: Bytes| {
            let own = shared.lock().unwrap().hear(&head, &body);
            let (None, Some(behind)) = (&own, &behind) else {
                let challenge = [("www-authenticate", "Basic realm=\"any\"")];
                return own.unwrap_or_else(|| response(401, &challenge, ""));
            };
            let request = http.request(head.method, format!("{behind}{}", head.uri));
            let answer = request.headers(head.headers).body(body).send().await.unwrap();
            Response::<reqwest::Body>::from(answer).map(Body::new)
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        Self { url, state, _runtime: runtime }
    }

    pub fn on(
        &self,
        part: &'static str,
        answer: impl Fn(&HeaderMap, Value) -> Response<Body> + Send + 'static,
    ) {
        self.state.lock().unwrap().own_answer = Some((part, Box::new(answer)));
    }

    /// Refuses everything, and repeats the credentials in its complaint.
    pub fn refuse(&self) {
        self.on("", |headers, _| json_response(401, json!({"message": echo(headers)})));
    }

    pub fn step_aside(&self) {
        self.state.lock().unwrap().own_answer = None;
    }

    /// The requests since this was last asked, in full.
    pub fn heard(&self) -> String {
        std::mem::take(&mut self.state.lock().unwrap().heard)
    }
}

impl State {
    fn hear(
        &mut self,
        Parts { method, uri, headers, .. }: &Parts,
        body: &[u8],
    ) -> Option<Response<Body>> {
        self.heard += &format!("{method} {uri} {headers:?}\n{}\n", String::from_utf8_lossy(body));
        let address = uri.to_string().to_lowercase();
        let (_, answer) = self.own_answer.as_ref().filter(|(part, _)| address.contains(part))?;
        Some(answer(headers, serde_json::from_slice(body).unwrap_or_default()))
    }
}

/// Each credential of a request: as it came, decoded, and encoded anew.
pub fn echo(headers: &HeaderMap) -> String {
    let is_credential =
        |name: &str| ["authorization", "key", "token"].iter().any(|end| name.ends_with(end));
    let credentials = headers.iter().filter(|(name, _)| is_credential(name.as_str()));
    let forms = credentials.map(|(_, value)| {
        let sent = value.to_str().unwrap();
        let decoded = sent.strip_prefix("Basic ").map(|it| BASE64_STANDARD.decode(it).unwrap());
        let plain = decoded.map_or(sent.into(), |it| String::from_utf8(it).unwrap());
        format!("{sent} or {plain} or {}", BASE64_STANDARD.encode(format!("x{plain}")))
    });
    format!("no good: {}", Vec::from_iter(forms).join(" and "))
}
