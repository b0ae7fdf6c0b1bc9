//! Writing work items, and reading what that takes.

mod apply;
mod bulk;
mod edit;
mod faults;
mod inspect;
mod links;
mod round_trips;
mod safety;
mod text;
mod undo;

use serde_json::{Value, json};

use crate::support::{Org, Ran, Run, User, wait_until};

fn start() -> (Org, User) {
    let org = Org::start();
    let user = User::of(&org);
    (org, user)
}

/// An item as the service has it.
fn item(org: &Org, id: u64) -> Value {
    org.api("GET", &format!("_apis/wit/workitems/{id}?$expand=all"), Value::Null)
}

/// A field by the last part of its reference name.
fn value(org: &Org, id: u64, name: &str) -> Value {
    let item = item(org, id);
    let mut fields = item["fields"].as_object().unwrap().iter();
    let found = fields.find(|(field, _)| field.ends_with(&format!(".{name}")));
    found.map(|(_, value)| value.get("uniqueName").unwrap_or(value).clone()).unwrap_or_default()
}

/// Each link to a work item, such as `Parent 2`, sorted.
fn links(org: &Org, id: u64) -> Vec<String> {
    let item = item(org, id);
    let mut links: Vec<_> = (item["relations"].as_array().into_iter().flatten())
        .filter(|link| link["rel"].as_str().unwrap().contains('.'))
        .map(|link| {
            let target = link["url"].as_str().unwrap().rsplit('/').next().unwrap();
            format!("{} {target}", link["attributes"]["name"].as_str().unwrap())
        })
        .collect();
    links.sort();
    links
}

fn create(user: &User, arguments: &str) -> u64 {
    user.ado(&format!("wi create {arguments}")).json()["id"].as_u64().unwrap()
}

/// The ids of the items whose title has `text`.
fn titled(org: &Org, text: &str) -> Vec<u64> {
    let query = format!("SELECT [System.Id] FROM WorkItems WHERE [System.Title] CONTAINS '{text}'");
    crate::support::ids(&org.api("POST", "_apis/wit/wiql", json!({ "query": query }))["workItems"])
}

/// The requests of `ado` that could change something.
fn writes(org: &Org) -> Vec<Value> {
    let writes = |request: &Value| {
        let is_post_that_writes =
            ["/$", "/%24"].iter().any(|it| request["path"].as_str().unwrap().contains(it));
        let is_change = request["method"] == "PATCH" || request["method"] == "DELETE";
        request["token"] == "demo" && (is_change || is_post_that_writes)
    };
    org.requests("_apis/wit").into_iter().filter(writes).collect()
}

/// Runs `command`, and holds its first write to `path` back until `meanwhile` has happened.
fn overtaken<T>(org: &Org, command: Run, path: &str, meanwhile: impl FnOnce() -> T) -> Ran {
    org.forget_requests();
    org.fault(json!({"fault": "hang", "path": path, "times": 1}));
    let running = command.spawn();
    wait_until("the write is sent", || !org.requests(path).is_empty());
    meanwhile();
    org.clear_faults();
    running.wait()
}
