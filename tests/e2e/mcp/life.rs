//! From the first line to the last: handshakes, faults, progress and cancellation.

use serde_json::json;

use super::host::{Host, text};
use crate::support::{Org, User, assert_has, wait_until};

#[test]
fn malformed_lines_are_survived_before_and_after_the_handshake() {
    let user = User::new();
    let mut host = Host::before_handshake(user.ado("mcp"));
    let junk: [&[u8]; 7] = [
        b"",
        b"not json",
        b"\xff\xfe\x00",
        br#"{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}"#,
        br#"{"jsonrpc": "2.0", "id": "x", "method": "no/such"}"#,
        br#"{"jsonrpc": "2.0", "id": "y", "method": "tools/call", "params": 3}"#,
        b"[]",
    ];
    junk.iter().for_each(|line| host.write(line));
    host.initialize("2025-03-26", json!({}));
    junk.iter().for_each(|line| host.write(line));
    host.write(r#"{"jsonrpc": "2.0", "id": "z", "result": {}}"#);
    host.write(vec![b'x'; 17 << 20]);
    assert!(!host.tools().is_empty());
}

#[test]
fn newer_clients_can_open_in_their_own_ways() {
    let user = User::new();
    let meta = |revision: &str| {
        json!({"_meta": {
            "io.modelcontextprotocol/protocolVersion": revision,
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {},
        }})
    };
    let mut host = Host::before_handshake(user.ado("mcp"));
    let refusal = host.response("server/discover", meta("2099-01-01"));
    assert_has(&refusal["error"].to_string(), &["2026-07-28"]);
    let found = host.result("server/discover", meta("2026-07-28"));
    assert_has(found["instructions"].as_str().unwrap(), &["<untrusted>"]);
    assert_eq!(host.result("tools/list", meta("2026-07-28"))["tools"][0]["name"], "search");

    let mut host = Host::before_handshake(user.ado("mcp"));
    host.response("server/discover", json!({}));
    let hello = host.initialize("2099-01-01", json!({"unheard_of": {}}));
    assert_eq!(hello["protocolVersion"], "2025-11-25");
    assert!(!host.tools().is_empty());
}

#[test]
fn a_restart_of_the_daemon_goes_unnoticed() {
    let org = Org::start();
    let user = User::of(&org);
    let mut host = Host::of(&user, "--client-approvals");
    host.ok("work_item_get", json!({"ids": [7]}));
    user.ado("daemon stop").ok();
    host.ok("work_item_update", json!({"id": 7, "title": "After a stop"}));

    // A read that was under way is repeated.
    org.forget_requests();
    org.fault(json!({"fault": "hang", "path": "workitems", "times": 1}));
    let read = host.send("tools/call", json!({"name": "work_item_get", "arguments": {"ids": [7]}}));
    wait_until("the read hangs", || !org.requests("workitems").is_empty());
    user.kill_daemon();
    assert_has(&text(&host.response_to(read)["result"], false), &["After a stop"]);

    // A write is not.
    org.clear_faults();
    org.forget_requests();
    org.fault(json!({"fault": "hang", "path": "comments", "method": "POST"}));
    let comment = json!({"name": "work_item_comment_add", "arguments": {"id": 7, "text": "Once"}});
    let write = host.send("tools/call", comment);
    let sent = || org.requests("comments").iter().filter(|it| it["method"] == "POST").count();
    wait_until("the write hangs", || sent() > 0);
    user.kill_daemon();
    assert_has(&text(&host.response_to(write)["result"], true), &["outcome is unknown"]);
    assert_eq!(sent(), 1);
    org.clear_faults();
}

#[test]
fn a_wait_reports_progress_holds_nothing_up_and_can_be_cancelled() {
    let org = Org::start();
    let user = User::of(&org);
    let mut host = Host::of(&user, "--wait 600");
    let watch = json!({"name": "run_watch", "arguments": {"run": 1043, "past_approvals": true}, "_meta": {"progressToken": "p"}});
    let call = host.send("tools/call", watch);
    let (first, second) = (host.receive()["params"].clone(), host.receive()["params"].clone());
    assert_eq!(first["progressToken"], "p");
    assert_has(first["message"].as_str().unwrap(), &["waiting for approval"]);
    assert!(first["progress"].as_f64() < second["progress"].as_f64());
    host.ok("work_item_get", json!({"ids": [7]}));
    host.notify("notifications/cancelled", json!({"requestId": call}));
    wait_until("the daemon drops the call", || user.ado("daemon logs").ok().contains("Cancelled"));

    let said =
        Host::of(&user, "--wait 1").ok("run_watch", json!({"run": 1043, "past_approvals": true}));
    assert_has(&said, &["Not finished", "Repeat the call"]);
}

#[test]
fn it_leaves_when_the_host_does() {
    let org = Org::start();
    let user = User::of(&org);
    assert_eq!(user.ado("mcp").ok(), "");
    let mut host = Host::of(&user, "--wait 600");
    host.send(
        "tools/call",
        json!({"name": "run_watch", "arguments": {"run": 1043, "past_approvals": true}}),
    );
    wait_until("the watch begins", || !org.requests("timeline").is_empty());
    drop(host.child.stdin.take());
    wait_until("it leaves", || host.child.try_wait().unwrap().is_some_and(|it| it.success()));
}

#[test]
fn it_works_with_no_daemon() {
    let user = User::new();
    let mut host = Host::of(&user, "--no-daemon --demo --client-approvals");
    host.ok("work_item_update", json!({"id": 7, "title": "In one process"}));
    assert_has(&host.ok("work_item_get", json!({"ids": [7]})), &["In one process"]);
    assert_eq!(user.daemon_pid(), None);
    drop(host.child.stdin.take());
    assert!(host.child.wait().unwrap().success());
}
