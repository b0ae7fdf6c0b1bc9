//! Messages to the socket, the MCP bridge, the language server and the chat page.

use std::io::Write;

use serde_json::{Value, json};

use super::{Capped, MB};
use crate::lsp::editor::{Editor, at};
use crate::mcp::host::Host;
use crate::page::Page;
use crate::support::{ModelServer, Socket, assert_has};

const MESSAGE: &str = "A message";

/// JSON that is past each limit on a message. Parsing the second would take over a gigabyte.
fn excessive() -> [(&'static str, String); 3] {
    [
        ("32 MB", format!("\"{}\"", "x".repeat(32 * MB))),
        ("500000 values", format!("[{}0]", "{\"a\":0},".repeat(MB / 3))),
        ("100 levels", "[".repeat(MB / 8) + &"]".repeat(MB / 8)),
    ]
}

/// With its id last, where the TypeScript libraries put it.
fn request(method: &str, params: &str) -> String {
    format!(r#"{{"jsonrpc": "2.0", "method": "{method}", "params": {params}, "id": 0}}"#)
}

#[test]
fn on_the_socket() {
    let capped = Capped::start();
    let ask = |line: String| {
        let mut socket = Socket::open(&capped.user);
        socket.send(line);
        std::iter::repeat_with(|| socket.receive()).find(|it| it["method"].is_null()).unwrap()
    };
    let call = |method: &str, mut params: Value| {
        params["context"] = capped.user.context();
        params["context"]["dry_run"] = true.into();
        ask(request(method, &params.to_string()))
    };
    for (figure, json) in excessive() {
        capped.refused(MESSAGE, figure, &ask(json).to_string());
    }
    let batch = |calls| ask(format!("[{}]", vec![request("hello", "{}"); calls].join(",")));
    assert_eq!(batch(1000).as_array().unwrap().len(), 1000);
    capped.refused("A batch", "1000 calls", &batch(1001).to_string());

    let query =
        |filter: String| json!({"query": format!("SELECT ID FROM WorkItems WHERE {filter}")});
    let nested = |depth| query(format!("{}ID = 7{}", "(".repeat(depth), ")".repeat(depth)));
    let titled = |length| query(format!("Title = '{}'", "a".repeat(length)));
    let words = |count| json!({"query": "crane ".repeat(count)});
    let pattern = |words| json!({"pattern": "crane|".repeat(words) + "gate"});
    let guarded = |count| json!({"pattern": String::from_iter((0..count).map(|it| format!(r"(?!\w{{150}}x{it})")))+ "crane"});
    capped.ado(&format!("wi update 8 --description {}", "z".repeat(20_000))).ok();
    let amid = |context| json!({"pattern": "z", "context_chars": context});
    let body = |count| json!({"path": "_apis/a", "method": "POST", "body": json!(vec![0; count]).to_string()});
    let ids = |count| json!({"ids": vec!["7"; count]});
    let text = |length| json!({"id": "7", "text": "a".repeat(length)});
    let described = |length| json!({"ids": ["7"], "description": "a".repeat(length)});
    #[rustfmt::skip]
    let cases = [
        ("Any other argument", "128 KB", "search", words(1), words(MB / 4)),
        ("A regular expression", "8 KB", "grep", pattern(1000), pattern(10_000)),
        ("A regular expression", "10 MB", "grep", guarded(1), guarded(500)),
        ("The matches of one `grep`", "64 MB", "grep", amid(60), amid(5000)),
        ("A request body for `api`", "500000 values", "api", body(1000), body(MB)),
        ("A list, such as ids", "20000", "wi.get", ids(20_000), ids(400_000)),
        ("WIQL", "32768 characters", "wiql", titled(200), titled(100_000)),
        ("WIQL", "100 levels", "wiql", nested(20), nested(10_000)),
        ("A search", "200 words", "search", words(200), words(20_000)),
        ("A comment", "million characters", "wi.comment.add", text(100_000), text(2 * MB)),
        ("A field", "1048576 characters", "wi.update", described(100_000), described(2 * MB)),
    ];
    for (input, figure, method, real, past) in cases {
        assert_eq!(call(method, real)["error"], Value::Null, "{input}");
        capped.refused(input, figure, &call(method, past)["error"].to_string());
    }
    let tool = |arguments| call("tools.call", json!({"name": "search", "arguments": arguments}));
    capped.refused("Any other argument", "128 KB", &tool(words(MB / 8)).to_string());
    capped.refused("A tool's arguments", "2 MB", &tool(words(MB / 2)).to_string());

    let endless = json!({"text": "a,".repeat(MB), "offset": MB});
    assert_eq!(call("editor.wiql.complete", endless)["result"]["value"]["value"], json!([]));
    let wide = json!({"text": "SELECT a FROM WorkItems", "indent": " ".repeat(100_000)});
    assert!(call("editor.wiql.format", wide)["result"]["value"].as_str().unwrap().len() < 100);
}

#[test]
fn to_the_mcp_bridge() {
    let capped = Capped::start();
    let mut host = Host::open(capped.ado("mcp"), json!({}));
    let mut search = |query: &str| {
        let params = format!(r#"{{"name": "search", "arguments": {{"query": {query}}}}}"#);
        host.write(request("tools/call", &params));
        host.response_to(0)
    };
    for (figure, json) in excessive() {
        capped.refused(MESSAGE, figure, &search(&json)["error"].to_string());
    }
    assert_eq!(search(r#""crane \ud83d""#)["result"]["isError"], false, "half an emoji");
}

#[test]
fn to_the_language_server() {
    let capped = Capped::start();
    let mut editor = Editor::start(capped.ado("lsp"), &[&capped.user.directory], Value::Null);
    let open = |editor: &mut Editor, document: &str, text: &str| {
        let item =
            format!(r#"{{"uri": "{document}", "languageId": "", "version": 1, "text": {text}}}"#);
        let body = format!(
            r#"{{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {{"textDocument": {item}}}}}"#
        );
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        editor.child.stdin.as_mut().unwrap().write_all(framed.as_bytes()).unwrap();
    };
    let document = editor.open("a.md", "");
    for (figure, json) in excessive() {
        open(&mut editor, &document, &json);
        capped.refused(MESSAGE, figure, &editor.message());
    }
    let many = editor.request("workspace/symbol", json!({"query": vec![0; MB]}));
    capped.refused(MESSAGE, "500000 values", &many["error"].to_string());

    // Half an emoji, a whole one, and a backslash before what only looks like one.
    open(&mut editor, &document, r#""\ud83d \ud83d\udea2 \\ud83d #7""#);
    let hover = editor.result("textDocument/hover", at(&document, 0, 13));
    assert_eq!(hover["range"]["start"]["character"], 12);

    // Each opening is never closed. Reading on from each to the line's end would take hours.
    let script = editor.open("a.js", &("=/[".repeat(30_000) + "\n// #7"));
    assert_has(&editor.hover(&script, 1, 4), &["7"]);
}

#[test]
fn to_the_chat_page() {
    let capped = Capped::start();
    let _model = ModelServer::of(&capped.user);
    let page =
        Page::of(capped.ado("chat --webui --no-browser --skip-model-checks --temporary-chat"));
    let send = |text: Value| page.try_to("act", json!({"type": "send", "text": text}));
    capped.refused(MESSAGE, "500000 values", &send(vec![0; MB].into()).unwrap_err());
    capped.refused(MESSAGE, "32 MB", &send("x".repeat(32 * MB).into()).unwrap_err());
    send("x".repeat(3 * MB).into()).unwrap();
    capped.refused("A chat message", "1 MB", &Value::from(page.at_rest()).to_string());
}
