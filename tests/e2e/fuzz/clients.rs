//! What the language server, the MCP bridge and the chat page read for themselves.

use serde_json::json;

use super::corpus::MARKDOWN;
use super::{Daemon, fuzz};
use crate::lsp::editor::{Editor, at};
use crate::mcp::host::Host;
use crate::page::Page;
use crate::support::{ModelServer, User};

#[test]
fn each_link_in_a_document_is_on_a_reference() {
    let daemon = Daemon::start();
    let mut editor = Editor::of(&daemon.user);
    let code = ["f(r#\"a\"#, '\"', /[/]/, `\n`); /* AB#7\r\n#4 */ // TODO(ada): é #8 @Pri"];
    for (file, corpus) in [("a.md", &MARKDOWN[..]), ("a.rs", &code), ("a.ts", &code)] {
        fuzz(&format!("documents like {file}"), 30, corpus, |text| {
            // Put in as an edit, so that the lines are cut as they are while someone types.
            let document = editor.open(file, "");
            editor.edit(&document, [0, 0, 0], text);
            let (row, column) = (text.len() as u64 % 3, text.len() as u64 % 41);
            editor.result("textDocument/completion", at(&document, row, column));
            editor.actions(&document, row);
            let links = editor
                .result("textDocument/documentLink", json!({"textDocument": {"uri": document}}));
            let text = text.replace("\r\n", "\n");
            let lines = Vec::from_iter(text.split(['\r', '\n']));
            for range in links.as_array().unwrap().iter().map(|link| &link["range"]) {
                let number = |end: &str, name: &str| range[end][name].as_u64().unwrap() as usize;
                let line = Vec::from_iter(lines[number("start", "line")].encode_utf16());
                let linked = &line[number("start", "character")..number("end", "character")];
                let linked = String::from_utf16(linked).unwrap().to_lowercase();
                let id = linked.trim_start_matches("ab").strip_prefix(['#', '!']);
                assert!(linked.contains("://") || id.unwrap().parse::<u32>().is_ok(), "{linked}");
            }
            true
        });
    }
}

#[test]
fn no_line_ends_the_mcp_bridge() {
    let daemon = Daemon::start();
    let mut host = Host::of(&daemon.user, "--readonly");
    let calls = [
        r#"{"name": "search", "arguments": {"query": "crane \ud83d\udea2", "limit": "3", "types": "Bug, Task"}}"#,
        r#"{"name": "call_read", "arguments": {"name": "children", "arguments": "{\"id\": 1}"}}"#,
    ];
    fuzz("MCP calls", 60, &calls, |params| {
        let line =
            format!(r#"{{"jsonrpc": "2.0", "id": 0, "method": "tools/call", "params": {params}}}"#);
        host.write(line.replace('\n', " "));
        host.result("ping", json!({}));
        params.parse::<serde_json::Value>().is_ok()
    });
    assert!(!daemon.user.ado("daemon logs").ok().contains("panicked"));
}

#[test]
fn the_chat_page_shows_only_harmless_tags() {
    const HARMLESS: &str = "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr input li ol p pre strong \
        table tbody td th thead tr ul";
    let user = User::new();
    let model = ModelServer::of(&user);
    let page = Page::open(&user, "--temporary-chat");
    fuzz("Markdown on the chat page", 30, &MARKDOWN, |markdown| {
        model.say(markdown);
        let mut shown = page.send("Say it.").at_rest();
        let html = shown.pop().unwrap()["html"].as_str().unwrap_or_default().to_owned();
        for tag in html.split('<').skip(1) {
            let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
            assert!(HARMLESS.split(' ').any(|it| it == name), "{html}");
        }
        page.send("/clear").at_rest();
        !html.is_empty()
    });
}
