//! Lines that chat, or look after sessions.

use std::io::{BufRead, BufReader};

use serde_json::json;

use super::case::{Case, text_of};
use crate::chat::{ask, sessions, stored};
use crate::support::{ModelServer, assert_has, wait_until};

/// Stores the sessions Older and Newer. A line that names one gets Older.
fn with_sessions(case: &mut Case) -> ModelServer {
    let model = ModelServer::of(&case.user);
    let older = stored(&case.user, &model, "About the gate", "Older");
    stored(&case.user, &model, "About the crane", "Newer");
    for placeholder in [case.values("-n"), case.values("--continue-session")].concat() {
        case.fill(&placeholder, &older);
    }
    model
}

fn titles(case: &Case) -> Vec<String> {
    sessions(&case.user).iter().map(|it| text_of(&it["title"])).collect()
}

pub fn talk(case: &mut Case) {
    let model = with_sessions(case);
    case.user.write("elsewhere/AGENTS.md", "Mind the hawsers.");
    // The first two are for the check that the model can call tools.
    model.call("get_weather", json!({"city": "Paris"})).say("Sunny.");
    model.call("work_item_get", json!({"ids": ["7"]})).say("It is the gateway.");
    let message = case.echoed().unwrap_or("Which bug?".into());
    let input = if case.has("--exit-chat") { String::new() } else { format!("{message}\n") };
    assert_has(&case.command().stdin(input).ok(), &["It is the gateway."]);

    let mut requests = model.asked().into_iter().map(|it| it.body.to_string());
    let request = requests.find(|it| it.contains("HTTP-502")).expect("the tool's answer is sent");
    let [named, last] = ["--continue-session", "--continue-last-session"].map(|it| case.has(it));
    let known = [&*message, "About the gate", "About the crane", "Mind the hawsers."];
    let expected = [true, named, last, case.has("--workspace-root")];
    assert_eq!(known.map(|it| request.contains(it)), expected);
    let is_new = !(named || last || case.has("--temporary-chat"));
    assert_eq!(titles(case).len(), 2 + usize::from(is_new));
}

pub fn page(case: &mut Case) {
    let model = ModelServer::of(&case.user);
    model.call("get_weather", json!({"city": "Paris"})).say("Sunny.");
    assert!(case.has("--webui"));
    let (mut page, mut address) = (case.command().env("BROWSER", "true").start(), String::new());
    BufReader::new(page.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let html =
        model.runtime.block_on(async { client.get(address.trim()).send().await?.text().await });
    page.kill().unwrap();
    page.wait().unwrap();
    assert_has(&html.unwrap(), &["<textarea"]);
}

pub fn list(case: &mut Case) {
    with_sessions(case);
    let output = case.ok();
    assert!(output.starts_with('*') && output.lines().count() == 2, "{output}");
    assert_has(&output, &["\tNewer\t", "\tOlder\t", "\t2\tscripted"]);
}

pub fn activate(case: &mut Case) {
    with_sessions(case);
    match case.has("-n") {
        true => drop(case.ok()),
        false => case.in_terminal("", &[("Enter chooses", "\t\r")]),
    }
    let active = sessions(&case.user).into_iter().find(|it| it["active"] == true);
    assert_eq!(active.unwrap()["title"], "Older");
}

pub fn delete(case: &mut Case) {
    with_sessions(case);
    match case.has("-n") || case.has("--all") {
        true => drop(case.agreed()),
        false => case.in_terminal("", &[("Enter chooses", "\t \r"), ("Go ahead?", "y")]),
    }
    assert_eq!(titles(case), Vec::from_iter((!case.has("--all")).then_some("Newer")));
}

pub fn refresh(case: &mut Case) {
    let model = ModelServer::of(&case.user);
    if case.has("--force") {
        stored(&case.user, &model, "About the gate", "Titled");
    } else {
        // The script runs out before the title.
        model.say("Noted.");
        ask(&case.user, "", "About the gate").ok();
        wait_until("the title is asked for", || model.asked().len() == 2);
    }
    case.fill("<NAME>", &text_of(&sessions(&case.user)[0]["name"]));
    model.say("Gates");
    let output = if case.has("--all") || !case.has("-n") { case.agreed() } else { case.ok() };
    assert_has(&output, &["Gates"]);
    assert_eq!(titles(case), ["Gates"]);
}
