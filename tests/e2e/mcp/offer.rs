//! The tools, prompts and resources that are offered.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::host::Host;
use crate::support::{Org, Socket, User, assert_has};

fn names(tools: &[Value]) -> Vec<&str> {
    tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

fn assert_is_flat(schema: &Value, at: &str) {
    let allowed: &[&str] = match schema["type"].as_str().expect(at) {
        "string" => &["type", "description", "enum"],
        "integer" | "number" | "boolean" => &["type", "description"],
        "array" => {
            assert_is_flat(&schema["items"], at);
            &["type", "description", "items"]
        }
        other => panic!("{at} is of type {other}"),
    };
    assert!(schema.as_object().unwrap().keys().all(|key| allowed.contains(&&**key)), "{at}");
    assert!(schema["enum"].as_array().into_iter().flatten().all(Value::is_string), "{at}");
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        && name.len() <= 30
}

#[test]
fn the_default_tools_are_few_and_need_no_daemon_network_or_sign_in() {
    let user = User::new();
    let mut host = Host::before_handshake(user.ado("ai-mcp-server"));
    let hello = host.initialize("2025-06-18", json!({}));
    assert!((1..2048).contains(&hello["instructions"].as_str().unwrap().len()));
    let tools = host.tools();
    let size = Value::from(tools.clone()).to_string().len();
    assert!(tools.len() <= 20 && size <= 18_000, "{} tools in {size} bytes", tools.len());
    let update = tools.iter().find(|tool| tool["name"] == "work_item_update").unwrap();
    assert_eq!(update["inputSchema"]["required"], json!(["id"]));
    assert_eq!(update["annotations"], json!({"readOnlyHint": false, "destructiveHint": true}));
    assert!(!user.home.exists());
    assert_eq!(user.trap.caught(), "");
}

#[test]
fn every_tool_fits_the_strictest_hosts() {
    let user = User::new();
    let tools = Host::of(&user, "--tools default,all").tools();
    assert_eq!(HashSet::<_>::from_iter(names(&tools)).len(), tools.len());
    for (name, tool) in names(&tools).into_iter().zip(&tools) {
        assert!(is_identifier(name), "{name}");
        assert!((1..1024).contains(&tool["description"].as_str().unwrap().len()), "{name}");
        assert!(tool["annotations"]["readOnlyHint"].is_boolean(), "{name}");
        assert_eq!(tool.get("outputSchema"), None);
        assert!(!tool.to_string().contains(" --"), "{name} speaks of a flag: {tool}");
        let schema = &tool["inputSchema"];
        let keys = || schema.as_object().unwrap().keys();
        assert!(keys().all(|key| ["type", "properties", "required"].contains(&&**key)), "{name}");
        for (property, schema) in schema["properties"].as_object().unwrap() {
            assert!(is_identifier(property), "{name}.{property}");
            assert_is_flat(schema, &format!("{name}.{property}"));
        }
    }
    assert!(Host::of(&user, "--tools all").tools().len() <= 128, "more than a request can hold");
}

/// The catalogue's idea of each type must be the operation's own.
#[test]
fn every_argument_of_every_tool_reaches_its_operation() {
    fn sample(schema: &Value) -> Value {
        match schema["type"].as_str().unwrap() {
            "array" => json!([sample(&schema["items"])]),
            "boolean" => json!(true),
            "integer" | "number" => json!(1),
            _ => schema["enum"].get(0).cloned().unwrap_or(json!("1")),
        }
    }
    let user = User::new();
    let mut host = Host::of(&user, "--tools all");
    for tool in host.tools() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        let is_required =
            |name: &str| schema["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
        let properties = schema["properties"].as_object().unwrap();
        for one in properties.keys().filter(|it| *it != "org") {
            let given = properties.iter().filter(|(name, _)| *name == one || is_required(name));
            let arguments = given.map(|(name, schema)| (name.clone(), sample(schema))).collect();
            if ["report_template_list", "report_template_prompt"].contains(&name) && one != "cursor"
            {
                host.ok(name, Value::Object(arguments));
                continue;
            }
            // With no organization, nothing else gets further than that.
            let said = host.fails(name, Value::Object(arguments));
            for fault in ["do not fit", "has no argument", "must be", "a bug", "given twice"] {
                assert!(!said.contains(fault), "{name}.{one}: {said}");
            }
        }
    }
}

#[test]
fn a_choice_of_tools_is_what_can_be_called() {
    let org = Org::start();
    let user = User::of(&org);
    user.configure("safety = 'open'");
    let mut wiki = Host::of(&user, "--tools Wiki");
    assert!(names(&wiki.tools()).iter().all(|name| name.starts_with("wiki_")));
    assert_has(&wiki.ok("wiki_list", json!({})), &["Dock-Yard.wiki"]);
    assert_has(&wiki.fails("work_item_get", json!({"ids": [7]})), &["not among the tools"]);
    assert_has(&user.ado("mcp --tools wikki").fails(2), &["wikki", "work-items"]);

    org.forget_requests();
    let mut reader = Host::of(&user, "--readonly --tools default,all");
    assert!(reader.tools().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    let update = json!({"id": 7, "title": "No"});
    assert_has(&reader.fails("work_item_update", update.clone()), &["read-only"]);
    reader.fails("call_write", json!({"name": "work_item_update", "arguments": update}));
    reader.fails("call_read", json!({"name": "work_item_update", "arguments": update}));
    reader.fails("api_get", json!({"path": "wit/workitems/7", "method": "DELETE"}));
    assert!(!reader.ok("find_operations", json!({})).contains("work_item_delete"));
    assert_eq!(org.requests(""), [] as [Value; 0]);
}

#[test]
fn any_operation_can_be_found_described_and_called() {
    let org = Org::start();
    let user = User::of(&org);
    user.configure("safety = 'open'");
    let mut host = Host::of(&user, "");
    let found = host.ok("find_operations", json!({"query": "link work items"}));
    assert_has(&found, &["work_item_link_add(id, target, type?, comment?) [call_write]"]);
    assert_has(
        &host.ok("describe_operation", json!({"name": "run_log"})),
        &["call_read", "\"tail\""],
    );
    let link = json!({"name": "work_item_link_add", "arguments": r#"{"id": 11, "target": 12}"#});
    assert_has(&host.fails("call_read", link.clone()), &["use `call_write`"]);
    host.ok("call_write", link);
    let links = host.ok("call_read", json!({"name": "work_item_link_list", "id": 11}));
    assert_has(&links, &["Offer the kiosk"]);
    assert_has(&host.ok("call_read", json!({"name": "api_get", "path": "projects"})), &["Fleet"]);
    assert_has(&host.ok("call_read", json!({"name": "run_show", "run": 1042})), &["Run 1042"]);
    for method in ["pending.allow", "config.set", "auth.login", "tools.call"] {
        assert_has(&host.fails("call_write", json!({"name": method})), &["there is no tool"]);
    }
}

#[test]
fn the_socket_has_the_same_tools_and_calls_them_as_a_model() {
    let org = Org::start();
    let user = User::of(&org);
    let (mut host, mut socket) = (Host::of(&user, ""), Socket::open(&user));
    let mut context = user.context();
    (context["caller"], context["consent"]) = (json!("person"), json!("any"));
    context["approval_wait"] = json!(0);
    let mut ask = |method: &str, mut params: Value| {
        params["context"] = context.clone();
        socket.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        socket.receive()
    };
    assert_eq!(ask("tools.list", json!({}))["result"]["value"], json!(host.tools()));
    let get = ask("tools.call", json!({"name": "work_item_get", "arguments": {"ids": 7}}));
    assert_eq!(
        get["result"]["value"],
        json!({"text": host.ok("work_item_get", json!({"ids": 7}))})
    );
    let event = ask("tools.call", json!({"name": "work_item_delete", "arguments": {"ids": 7}}));
    assert_eq!(event["params"]["pending"]["id"], 1);
    assert_eq!(socket.receive()["result"]["value"]["error"], "unconfirmed");
}

#[test]
fn the_bundled_prompts_are_served_and_filled_in() {
    let user = User::new();
    let mut host = Host::of(&user, "");
    let listed = host.result("prompts/list", json!({}));
    assert_eq!(listed["prompts"].as_array().unwrap().len(), ado_protocol::prompts::bundled().len());
    for prompt in listed["prompts"].as_array().unwrap() {
        let names =
            prompt["arguments"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
        let given: serde_json::Map<_, _> =
            names.map(|it| (it.into(), json!(format!("<{it}!>")))).collect();
        let filled =
            host.result("prompts/get", json!({"name": prompt["name"], "arguments": given}));
        let values: Vec<_> = given.values().map(|it| it.as_str().unwrap()).collect();
        assert_has(filled["messages"][0]["content"]["text"].as_str().unwrap(), &values);
    }
    assert_eq!(host.response("prompts/get", json!({"name": "none"}))["error"]["code"], -32602);
}

#[test]
fn items_pull_requests_and_pages_are_resources() {
    let org = Org::start();
    let user = User::of(&org);
    let mut host = Host::of(&user, "");
    let listed = host.result("resources/templates/list", json!({})).to_string();
    assert_has(
        &listed,
        &["ado://work-items/{id}", "ado://pull-requests/{id}", "ado://wiki/{+path}"],
    );
    for (uri, part) in [
        ("ado://work-items/7", "Forty trucks"),
        ("ado://pull-requests/42", "deliver an event twice"),
        ("ado://wiki/Architecture/Crane%20telemetry", "elemetry"),
        ("ado://wiki/%2FArchitecture%2FCrane%20telemetry", "elemetry"),
    ] {
        let read = host.result("resources/read", json!({"uri": uri}));
        assert_has(read["contents"][0]["text"].as_str().unwrap(), &["<untrusted", part]);
    }
    for uri in ["ado://work-items/999999", "ado://work-items/", "file:///notes.txt"] {
        assert_eq!(host.response("resources/read", json!({"uri": uri}))["error"]["code"], -32002);
    }
}
