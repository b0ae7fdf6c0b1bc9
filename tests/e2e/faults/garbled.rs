//! A write that is answered with a 200 that makes no sense.

use serde_json::{Value, json};

use crate::secrets::server::Server;
use crate::support::model::{json_response, response};
use crate::support::{Org, User, assert_has};

#[test]
fn its_outcome_is_unknown_and_it_is_sent_once() {
    let org = Org::start();
    let (mut user, front) = (User::of(&org), Server::before(Some(&org.root)));
    user.variables.push(("ADO_ORG", org.url.replace(&org.root, &front.url)));
    let batch = json!({"value": [{"code": 200, "body": "{"}, {"code": 200, "body": ""}]});
    // A read of the same address finds nothing, and says so with this status.
    for (part, status, line) in [
        ("/comments", 200, "wi comment 7 Zeppelin"),
        ("/threads", 200, "pr comment 42 Zeppelin"),
        ("/$", 404, "wi create --type Task --title Zeppelin"),
        ("/$", 404, "wi update 5 6 --tags Zeppelin --yes"),
        ("/pages", 404, "wiki create /Zeppelin Zeppelin"),
    ] {
        let is_batch = line.contains("update").then(|| batch.to_string());
        for garbled in [r#"{"id": "#.into(), String::new()].into_iter().chain(is_batch) {
            front.on(part, move |_, sent| match sent {
                Value::Null => json_response(status, json!({"comments": [], "value": []})),
                _ => response(200, &[("content-type", "application/json")], garbled.clone()),
            });
            let said = user.ado(line).fails(5);
            assert!(
                said.contains("before you send it again") || said.contains("check which"),
                "{said}"
            );
            let heard = front.heard();
            assert_has(&heard, &["Zeppelin"]);
            let writes = heard.lines().filter(|it| it.starts_with('P') && it.contains(part));
            assert_eq!(writes.count(), 1, "{heard}");
        }
    }
}
