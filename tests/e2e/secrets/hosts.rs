//! What an agent, an editor, a chat and the chat page are told, and what a chat keeps.

use std::io::read_to_string;
use std::process::Child;

use axum::body::Body;
use axum::http::{HeaderMap, Response};
use serde_json::{Value, json};

use super::scene::Scene;
use super::search::{files_under, secret};
use super::server::{Server, echo};
use crate::chat::{Chat, ask, sent};
use crate::lsp::editor::Editor;
use crate::mcp::host::Host;
use crate::page::Page;
use crate::support::assert_has;
use crate::support::model::{json_response, response};

fn search_complaints(scene: &Scene, child: &mut Child) {
    child.kill().unwrap();
    scene.search("standard error", &read_to_string(child.stderr.take().unwrap()).unwrap());
}

/// Any value will do that gets the call as far as the service.
fn arguments_for(tool: &Value) -> Value {
    let schema = &tool["inputSchema"];
    let argument = |name: &Value| {
        let name = name.as_str().unwrap();
        let choice = schema["properties"][name]["enum"].get(0);
        (name.to_owned(), choice.cloned().unwrap_or(json!("7")))
    };
    schema["required"].as_array().into_iter().flatten().map(argument).collect()
}

#[test]
fn no_tool_tells_an_agent_a_secret() {
    let scene = Scene::new();
    let mut host = Host::open(scene.ado("mcp --tools all --client-approvals"), json!({}));
    let tools = host.tools();
    let mut count_of = |part: &str| {
        let answers = tools.iter().map(|tool| {
            let name = tool["name"].as_str().unwrap();
            let answer = host.call(name, arguments_for(tool)).to_string();
            scene.search(name, &answer);
            answer
        });
        answers.filter(|answer| answer.contains(part)).count()
    };
    assert!(count_of(r#""isError":false"#) > tools.len() / 4);
    scene.service.refuse();
    assert!(count_of("no good") > tools.len() / 2);
    let resource = host.response("resources/read", json!({"uri": "ado://work-items/7"}));
    scene.search("a resource", &resource.to_string());
    search_complaints(&scene, &mut host.child);
    scene.finish();
}

#[test]
fn an_editor_is_told_no_secret() {
    let scene = Scene::new();
    let mut editor = Editor::start(
        scene.ado("lsp"),
        &[&scene.user.directory],
        json!({"virtualDocuments": true}),
    );
    let document = editor.open("notes.md", "AB#7, !42 and AB#9999");
    let mut told = || {
        let sync = json!({"command": "ado.server.sync", "arguments": [{}]});
        let mut told = editor.request("workspace/executeCommand", sync).to_string();
        for method in ["ado/state", "ado/overview", "ado/branch", "ado/pending"] {
            told += &editor.request(method, json!({})).to_string();
        }
        told.extend([1, 7, 16].map(|character| editor.hover(&document, 0, character)));
        told += &json!(editor.heard).to_string();
        scene.search("an editor", &told);
        told
    };
    assert_has(&told(), &["HTTP-502"]);
    scene.service.refuse();
    assert_has(&told(), &["no good"]);
    search_complaints(&scene, &mut editor.child);
    scene.finish();
}

/// An MCP server whose tools repeat its caller's credentials, one as its result and one in an error.
fn parrot(headers: &HeaderMap, request: Value) -> Response<Body> {
    let params = &request["params"];
    let tools =
        ["say", "fail"].map(|name| json!({"name": name, "inputSchema": {"type": "object"}}));
    let hello = json!({
        "protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}},
        "serverInfo": {"name": "parrot", "version": "1"},
    });
    let (member, value) = match request["method"].as_str() {
        None => return response(405, &[], ""),
        _ if request["id"].is_null() => return response(202, &[], ""),
        Some("initialize") => ("result", hello),
        Some("tools/list") => ("result", json!({"tools": tools})),
        _ if params["name"] == "say" => {
            ("result", json!({"content": [{"type": "text", "text": echo(headers)}]}))
        }
        _ => ("error", json!({"code": -32601, "message": echo(headers)})),
    };
    json_response(200, json!({"jsonrpc": "2.0", "id": request["id"], member: value}))
}

#[test]
fn a_chat_neither_sends_nor_keeps_what_its_tools_and_servers_say_back() {
    let (scene, docs) = (Scene::new(), Server::before(None));
    docs.on("", parrot);
    let headers = json!({"Authorization": "Bearer ${DOCS_TOKEN}", "X-Api-Key": secret("header")});
    let env = json!({"OWN_TOKEN": secret("env"), "OWN": "${DOCS_TOKEN}"});
    let servers = json!({
        "docs": {"url": docs.url, "headers": headers, "approve": ["*"]},
        "crashing": {"command": "server", "env": env},
    });
    scene.plant("../ado/config/mcp.json", json!({"servers": servers}));
    scene.spy("server", "echo \"refused $OWN_TOKEN and $OWN\" >&2");
    scene.ok("config ai context");

    for flags in ["", "--json --no-daemon"] {
        scene.model.call("mcp__docs__say", json!({})).call("mcp__docs__fail", json!({}));
        scene.model.call("work_item_get", json!({"ids": [7]})).say("Done.").say("A title");
        let flags = format!("--debug --record --show-thoughts --continue-last-session {flags}");
        let ran = scene.run("chat", ask(&scene.user, &flags, "Try them."));
        assert_has(&(ran.stdout + &ran.stderr), &["and said: refused"]);
        scene.service.refuse();
    }
    let name = crate::chat::sessions(&scene.user)[0]["name"].take();
    let exported = scene.says(&format!("chat session export --name {name}"));
    assert_has(&exported, &["Try them."]);
    let prompts = String::from_iter(scene.model.asked().iter().map(|it| it.body.to_string()));
    assert_has(&prompts, &["HTTP-502", r"\nno good", "`docs` refused", "refused the token"]);

    let (heard, started) = (docs.heard(), scene.spied("server"));
    assert_has(&heard, &[&secret("header"), &secret("DOCS_TOKEN")]);
    scene.search("docs", &heard.replace(&secret("header"), "").replace(&secret("DOCS_TOKEN"), ""));
    assert_has(&started, &[&secret("env")]);
    scene.search_start("an MCP server", &started, &["OWN"]);
    scene.finish();
}

#[test]
fn a_script_gets_no_secret_and_one_that_it_finds_is_kept_from_the_model() {
    let scene = Scene::new();
    scene.plant(".env", format!("ADO_PAT={}", secret("ADO_PAT")));
    scene.user.write(".agents/skills/look/SKILL.md", "---\nname: look\ndescription: Looks\n---");
    scene.user.write(".agents/skills/look/scripts/go.sh", "cat .env; env >&2");
    scene.ok("trust --yes");
    scene
        .model
        .call("run_skill_script", json!({"skill": "look", "path": "scripts/go.sh"}))
        .say("Seen.");
    let mut chat = Chat::titled(&scene.user);
    scene.search("an approval", &chat.send("Look.").answer(true).to_string());
    chat.end();
    assert_has(&sent(&scene.model).pop().unwrap(), &["ADO_PAT=", "SKILL_DIR="]);
    scene.finish();
}

#[test]
fn the_chat_page_shows_no_secret_and_its_token_goes_nowhere() {
    let scene = Scene::new();
    let page = Page::open(&scene.user, "--debug --record");
    page.send("/rename Cranes").at_rest();
    scene.service.refuse();
    scene.model.call("work_item_get", json!({"ids": [7]})).say("Refused.");
    page.send("Look.").at_rest();
    scene.provider.refuse();
    let shown = json!(page.send("Again.").at_rest()).to_string();
    assert_has(&shown, &["Refused.", "no good"]);
    scene.search("the page", &shown);

    let (_, token) = page.address.split_once('#').unwrap();
    let files = files_under(scene.user.directory.parent().unwrap());
    let kept =
        files.iter().flat_map(std::fs::read).map(|it| String::from_utf8_lossy(&it).into_owned());
    for text in kept.chain([scene.service.heard(), scene.provider.heard()]) {
        assert!(!text.contains(token));
    }
    scene.finish();
}

#[test]
fn a_temporary_chat_leaves_its_writes_in_the_journal_and_nothing_that_was_said() {
    let scene = Scene::new();
    scene.model.call("work_item_update", json!({"id": 9, "title": "Written down"}));
    scene.model.say("Replied aloud.");
    let mut chat = Chat::open(&scene.user, json!({"temporary_chat": true}));
    chat.send("Asked aloud.").answer(true);
    chat.end();
    let holders = |words: &str| {
        let holds =
            |file: &_| String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(words);
        Vec::from_iter(files_under(&scene.user.home).into_iter().filter(holds))
    };
    assert!(holders("aloud").is_empty());
    let [entry] = &holders("Written down")[..] else { panic!("{:?}", holders("Written down")) };
    assert!(entry.parent().unwrap().ends_with("journal"));
    scene.finish();
}
