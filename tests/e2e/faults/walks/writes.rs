//! What a write reports is what the service did, whichever of its requests fails.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::write_cases::{Case, cases};
use super::{Fault, check_all, ensure};
use crate::faults::{Daemon, by};
use crate::support::{Org, Socket, User};

#[test]
fn every_write_operation_has_a_walk() {
    let document: Value =
        serde_json::from_str(include_str!("../../../../docs/reference/openrpc.json")).unwrap();
    let (methods, cases) = (document["methods"].as_array().unwrap(), cases());
    let writes =
        methods.iter().filter(|it| it["x-effect"] == "write" || it["x-effect"] == "weighty");
    let unwalked: Vec<_> = writes
        .map(|it| &it["name"])
        .filter(|name| cases.iter().all(|it| **name != it.method))
        .collect();
    assert!(unwalked.is_empty(), "add {unwalked:?} to write_cases.rs");
}

#[test]
fn a_write_is_applied_once_or_says_what_became_of_it() {
    let user = User::new();
    user.configure("safety = 'open'");
    for file in ["a.txt", "b.txt"] {
        user.write(file, file);
    }
    let (daemon, cases) = (Daemon::of(&user), cases());
    let mut socket = daemon.connect();
    let clean = |case| {
        let org = Org::start();
        let mut caller = Caller::ready_for(case, &org, &user, &mut socket);
        org.forget_requests();
        let complaints = complaints(&caller.call(case.method, &case.params));
        let requests = org.requests("");
        assert!(complaints.is_empty(), "{}: {complaints:?}", case.method);
        assert!(!applied(&org, &requests).is_empty(), "{} changes nothing", case.method);
        (case, requests.len(), applied(&org, &requests))
    };
    let clean: Vec<_> = cases.iter().map(clean).collect();
    let runs = clean.iter().flat_map(|it| Fault::all(it.1).map(move |fault| (it, fault)));
    let connect = || RefCell::new(daemon.connect());
    check_all(runs.collect(), connect, |socket, ((case, _, whole), fault)| {
        let (org, socket) = (Org::start(), &mut *socket.borrow_mut());
        check(case, whole, fault, Caller::ready_for(case, &org, &user, socket))
            .map_err(|why| format!("{} {fault:?}: {why}", case.method))
    });
}

/// `whole` is what a run without a fault applies.
fn check(case: &Case, whole: &[String], fault: Fault, mut caller: Caller) -> Result<(), String> {
    let journal = caller.journal();
    fault.set(caller.org);
    let complaints = complaints(&caller.call(case.method, &case.params));
    let done = applied(caller.org, &fault.lift(caller.org)?);

    let mut undone = whole.to_vec();
    for change in &done {
        let place = undone.iter().position(|it| it == change);
        undone.remove(place.ok_or(format!("applied twice, or not asked for: {change}"))?);
    }
    let said = Value::from(complaints.clone()).to_string();
    let says = |words: &str| said.contains(words);
    let is_explained = match () {
        () if complaints.is_empty() => undone.is_empty(),
        () if done.is_empty() => !case.made.iter().any(|words| says(words)),
        () if complaints.iter().any(|it| it["kind"] == "outcome_unknown") => true,
        () if case.unmade.is_empty() => {
            let mut parts = case.made.iter().enumerate();
            done.len() <= case.made.len() && parts.all(|(at, it)| says(it) == (at < done.len()))
        }
        () => {
            let is_undone = |part| undone.iter().any(|it| it.contains(part));
            !undone.is_empty() && case.unmade.iter().all(|(part, it)| says(it) == is_undone(part))
        }
    };
    ensure(
        is_explained,
        format_args!("applied {} of {}, and said {said}", done.len(), whole.len()),
    )?;
    // An undo that may have failed stays in the journal as it was, and can be run again.
    let is_noted = done.is_empty() || caller.journal() != journal || case.method == "wi.undo";
    ensure(is_noted, "the journal passes over it")
}

/// The error, or the failed parts.
fn complaints(response: &Value) -> Vec<Value> {
    let (error, result) = (&response["error"]["data"], &response["result"]);
    let tool = &result["value"];
    let of_tool = tool.get("error").map(|kind| json!({"kind": kind, "message": tool["text"]}));
    let failures = result["failures"].as_array().into_iter().flatten();
    failures.chain(error.is_object().then_some(error)).cloned().chain(of_tool).collect()
}

/// The changes that the service made, by its own log.
fn applied(org: &Org, requests: &[Value]) -> Vec<String> {
    // These only read, but for the last: an upload that no item links to is never seen.
    const HARMLESS: [&str; 4] = ["/wiql", "/workitemsbatch", "/IdentityPicker", "wit/attachments"];
    let describe = |request: &Value| {
        let [method, path, body] =
            ["method", "path", "body"].map(|it| request[it].as_str().unwrap());
        let is_done = request["status"].as_u64().is_some_and(|status| status < 300);
        let is_change = method != "GET" && !HARMLESS.iter().any(|it| path.contains(it));
        let path = path.split_once("/_apis").map_or(path, |it| it.1);
        (is_done && is_change).then(|| format!("{method} {path} {}", without_addresses(org, body)))
    };
    requests.iter().filter_map(describe).collect()
}

/// A link has the server's port, the run's collection and ids that are handed out in turn.
fn without_addresses(org: &Org, body: &str) -> String {
    body.split('"').filter(|piece| !piece.contains(&org.root)).collect()
}

/// The user, calling a service of which the daemon remembers nothing.
struct Caller<'a> {
    org: &'a Org,
    socket: &'a mut Socket,
    context: Value,
}

impl<'a> Caller<'a> {
    fn ready_for(case: &Case, org: &'a Org, user: &User, socket: &'a mut Socket) -> Self {
        // A port can come round again.
        static COLLECTIONS: AtomicUsize = AtomicUsize::new(0);
        let url = format!("{}/tfs/c{}", org.root, COLLECTIONS.fetch_add(1, Ordering::Relaxed));
        let mut context = by(user, json!({}))["context"].take();
        context["scope"] = json!({"project": ado_demo::PROJECT, "repo": "api"});
        context["environment"]["ADO_ORG"] = url.into();
        context["environment"]["ADO_PAT"] = ado_demo::TOKEN.into();
        let mut caller = Self { org, socket, context };
        if let Some((method, params)) = &case.before {
            assert_eq!(complaints(&caller.call(method, params)), [Value::Null; 0], "{method}");
        }
        caller
    }

    fn call(&mut self, method: &str, params: &Value) -> Value {
        let mut params = params.clone();
        params["context"] = self.context.clone();
        self.socket.call(method, params).expect("the daemon lives")
    }

    fn journal(&mut self) -> Value {
        self.call("wi.journal", &json!({}))["result"]["value"].take()
    }
}
