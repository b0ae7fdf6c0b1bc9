//! The parsers of what people type, through the handlers that have them.

use serde_json::{Value, json};

use super::corpus::{MARKDOWN, WIQL};
use super::{Daemon, fuzz};
use crate::support::ModelServer;

/// The parser, a method, its parameters with `§` for the input, and valid inputs.
type Case<'a> = (&'a str, &'a str, Value, &'a [&'a str]);

fn fuzz_each(daemon: &mut Daemon, rounds: usize, cases: &[Case]) {
    for (parser, method, params, corpus) in cases {
        fuzz(parser, rounds, corpus, |input| {
            let quoted = Value::from(input).to_string();
            let params = params.to_string().replace('§', &quoted[1..quoted.len() - 1]);
            let answer = daemon.call(method, params.parse().unwrap());
            answer.inspect_err(|why| assert!(!corpus.contains(&input), "{why}")).is_ok()
        });
    }
}

#[test]
fn of_local_commands() {
    let mut daemon = Daemon::start();
    // With no script, it refuses whatever it is asked.
    let _model = ModelServer::of(&daemon.user);
    let local = WIQL[0]
        .replace("WHERE", "WHERE [Team Project] = @Project AND [Created Date] < @Today + 2 AND");
    let questions = [
        "active bugs assigned to me with priority 1",
        "top 5 tasks created in the last 3 weeks",
        "bugs changed between 2026-02-03 and 2026-03-05",
        "user stories with more than 3 points in sprint 27",
        "tasks under epic 1",
    ];
    // `wi.url` calls nobody, whichever host an input comes to name.
    let references = [
        "AB#12",
        "https://tfs.example/tfs/A/Dock%20Yard/_workitems/edit/12?a=1#b",
        "https://tfs.example/A/P/_boards/board/t/T/Stories?workitem=12",
    ];
    #[rustfmt::skip]
    let cases: [Case; 11] = [
        ("search syntax", "search", json!({"query": "§"}), &["\"gate camera\" cranes HTTP-502 “起重機”"]),
        ("grep patterns", "grep", json!({"pattern": "§", "limit": 2}), &[r"(?i)cr[a-z]{2,3}\b|(g)a\1(?!x)"]),
        ("references", "wi.url", json!({"id": "§"}), &references),
        ("show targets", "show", json!({"target": "§"}), &["7"]),
        ("similar words", "wi.similar", json!({"to": "§"}), &["the crane's 2 cameras stall"]),
        ("local WIQL", "wiql", json!({"query": "§", "local": true}), &[&local, WIQL[2]]),
        ("WIQL checks", "editor.wiql.check", json!({"text": "§"}), &WIQL),
        ("WIQL completion", "editor.wiql.complete", json!({"text": "§", "offset": 66}), &WIQL),
        ("reference completion", "editor.complete", json!({"typed": "§"}), &["#1", "AB#crane st", "@Priya R", "@sprint 2"]),
        ("editor searches", "editor.find", json!({"query": "§"}), &["#7 crane"]),
        ("questions", "question.read", json!({"question": "§", "local": true}), &questions),
    ];
    fuzz_each(&mut daemon, 40, &cases);
}

#[test]
fn of_live_commands() {
    let mut daemon = Daemon::start();
    let values = [
        "Story Points=1.5",
        "Iteration Path=Dock Yard/Sprint 27",
        "Tags=a; b, c",
        "Assigned To=Priya Raman",
        "Priority=2",
    ];
    let columns = daemon.user.ado("board columns").json().to_string();
    let columns = [&*columns];
    let people = [r#"[{"person": "Priya", "hours": ["Design=4"]}]"#];
    let page = format!("{}/Dock%20Yard/_wiki/wikis/§", daemon.org.url);
    #[rustfmt::skip]
    let cases: [Case; 13] = [
        ("days", "status", json!({"since": "§"}), &["3d", "monday", "2026-02-08"]),
        ("report periods", "report.generate", json!({"template": "standup", "ids": ["7"], "since": "§"}), &["13d", "workday", "2026/2/8"]),
        ("field values", "wi.update", json!({"ids": ["4"], "fields": ["§"]}), &values),
        ("dates", "wi.create", json!({"type": "Feature", "title": "A", "fields": ["Target Date=§"]}), &["2027-02-03", "2027-02-03T09:15:00Z"]),
        ("times", "mentions", json!({"since": "§"}), &["2026-02-08T09:00"]),
        ("comments", "wi.comment.add", json!({"id": "7", "text": "§"}), &MARKDOWN),
        ("sprint names", "sprint.items", json!({"sprint": "§"}), &["next", r"Dock Yard\Sprint 27"]),
        ("hours", "sprint.set_capacity", json!({"person": "me", "hours": ["§"]}), &["Design=3.5"]),
        ("capacity files", "sprint.replace_capacity", json!({"people": "§"}), &people),
        ("board columns", "board.replace_columns", json!({"columns": "§"}), &columns),
        ("log ranges", "run.log", json!({"run": "1040", "lines": "§"}), &["2-5"]),
        ("test outcomes", "test.record", json!({"plan": "5", "configuration": "Lane kiosk", "outcomes": ["§"]}), &["77=passed"]),
        ("wiki addresses", "wiki.get", json!({"page": page}), &["Dock-Yard.wiki?pagePath=%2FHome", "Dock-Yard.wiki/1/Home"]),
    ];
    fuzz_each(&mut daemon, 15, &cases);

    daemon.org.forget_requests();
    let paths: Case = ("REST paths", "api", json!({"path": "_apis/§"}), &["projects?$top=1&a=%41"]);
    fuzz_each(&mut daemon, 15, &[paths]);
    // Those requests are the user's own, and need not fit the OpenAPI files.
    daemon.org.control("DELETE", "requests", Value::Null);
}

#[test]
fn each_line_on_the_socket_is_answered_or_is_a_notification() {
    let mut daemon = Daemon::start();
    let corpus = [
        r#"{"jsonrpc": "2.0", "id": 2, "method": "cancel", "params": {"id": [3]}}"#,
        r#"[{"jsonrpc": "2.0", "id": "a", "method": "hello"}, {"jsonrpc": "2.0", "method": "tools.list", "params": {"context": {"approval_wait": 4}}}]"#,
    ];
    fuzz("JSON-RPC", 300, &corpus, |line| {
        let Daemon { socket, .. } = &mut daemon;
        // In a batch, a last call makes sure of an answer.
        let last = r#"{"jsonrpc": "2.0", "id": "last", "method": "hello"}"#;
        let calls = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(line);
        socket.send(format!("[{}, {last}]", calls.replace('\n', " ")));
        let answer = socket.receive();
        match answer.as_array() {
            Some(all) => assert!(all.last().unwrap()["result"]["pid"].is_u64(), "{answer}"),
            None => assert!(
                matches!(answer["error"]["code"].as_i64(), Some(-32700 | -32600)),
                "{answer}"
            ),
        }
        answer.is_array()
    });
}
