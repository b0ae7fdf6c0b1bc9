//! The parsers of what need not be text. Each character of an input stands for one byte.

use ado_assistant::model::{Destination, Model, Request, Surroundings};
use ado_protocol::Environment;
use serde_json::json;

use super::{Daemon, fuzz};
use crate::models::bedrock::PROFILE;
use crate::secrets::server::Server;
use crate::support::ModelServer;
use crate::support::model::{aws_chunk, messages, response};

fn spelt(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn bytes(spelt: &str) -> Vec<u8> {
    spelt.chars().map(|it| it as u8).collect()
}

#[test]
fn a_log_keeps_every_line() {
    let (mut daemon, log) = (Daemon::start(), "\u{feff}Start é\r\n##[error]語 🚢\n\n\x1b[0mEnd");
    let front = Server::before(Some(&daemon.org.root));
    daemon.context["environment"]["ADO_ORG"] = format!("{}/harbor", front.url).into();
    fuzz("logs", 100, &[&spelt(log.as_bytes())], |log| {
        let log = bytes(log);
        let text = String::from_utf8_lossy(&log).into_owned();
        front.on("/logs/", move |_, _| response(200, &[], log.clone()));
        let read = daemon.call("run.log", json!({"run": "1040", "step": "1"})).unwrap();
        let lines = read["logs"][0]["lines"].as_array().into_iter().flatten();
        assert_eq!(
            Vec::from_iter(lines.map(|it| it["text"].as_str().unwrap())),
            Vec::from_iter(text.strip_prefix('\u{feff}').unwrap_or(&text).lines()),
        );
        true
    });
}

#[test]
fn aws_frames_give_the_reply_or_an_error() {
    let server = ModelServer::start();
    let settings = json!({
        "approach": "anthropic", "provider": "aws-bedrock", "model": PROFILE,
        "aws_region": "eu-west-1", "endpoint": server.url,
    });
    let environment = Environment::default();
    let destination = Destination::of(&serde_json::from_value(settings).unwrap(), &environment);
    let launcher = |program: &str, _: &Environment| panic!("{program} is not to be run");
    let surroundings = Surroundings { environment, home: "".into(), launcher };
    // With a key, no other credential is looked for.
    let model = Model::new(destination.unwrap(), Some("key".into()), surroundings).unwrap();
    let frames = Vec::from_iter(messages("Hello.", None).iter().map(aws_chunk));
    // A stream that fails before its first word is asked for again, after a pause.
    let (opening, rest) = (frames[..4].concat(), frames[4..].concat());
    fuzz("AWS event frames", 200, &[&spelt(&rest)], |rest| {
        server.send(200, &[], [&opening[..], &bytes(rest)].concat());
        let reply = server.runtime.block_on(model.ask(&Request::new("", "Hello?")));
        reply.inspect(|reply| assert_eq!(reply.answer.text, "Hello.")).is_ok()
    });
}
