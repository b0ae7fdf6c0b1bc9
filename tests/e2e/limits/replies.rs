//! What the service and a model send.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use super::{Capped, MB};
use crate::support::{ModelServer, assert_has};

const GZIP: [(&str, &str); 2] =
    [("content-encoding", "gzip"), ("content-type", "application/json")];

/// A few megabytes that unpack to gigabytes.
fn bomb() -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    let mut block = || {
        encoder.write_all(&vec![b'a'; MB]).and_then(|()| encoder.flush()).unwrap();
        std::mem::take(encoder.get_mut())
    };
    [block(), block().repeat(2000)].concat()
}

#[test]
fn of_the_service() {
    let (capped, server) = (Capped::start(), ModelServer::start());
    server.send(200, &GZIP, bomb());
    let said = capped.ado(&format!("api _apis/projects --org {}/harbor", server.url)).fails(2);
    capped.refused("A reply of the service", "256 MB", &said);
    assert_eq!(server.asked().len(), 1);

    let deep = "<div>".repeat(50_000) + "Still here";
    let patch = json!([{"op": "add", "path": "/fields/System.Description", "value": deep}]);
    capped.org.api("PATCH", "_apis/wit/workitems/4", patch);
    assert_has(&capped.ado("wi 4").ok(), &["Still here"]);
}

#[test]
fn of_a_model() {
    let capped = Capped::start();
    let model = ModelServer::of(&capped.user);
    let ask =
        || capped.ado("chat --exit-chat --skip-model-checks --temporary-chat").stdin("Hello?");
    model.send(200, &GZIP, bomb());
    capped.refused("A reply of a model", "64 MB", &ask().fails(2));
    model.send(200, &[], format!("[{}0]\n", "0,".repeat(4 * MB)));
    capped.refused("A reply of a model", "500000 values", &ask().fails(2));
    model.say("Yes. ".repeat(20_000));
    ask().ok();
}
