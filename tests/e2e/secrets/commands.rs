//! Every command, as text and as JSON, when all is well and when it is not.

use serde_json::json;
use tokio::net::TcpSocket;

use super::scene::{Scene, with_password};
use super::search::{find, secret};
use crate::support::{Run, assert_has};

/// These do not end by themselves, or end the daemon. `children` looks at the daemon's.
const NOT_RUN: [&str; 4] = ["demo serve", "daemon run", "daemon render", "daemon stop"];

/// The lines of `commands.txt`, and then every other command that there is.
fn lines(scene: &Scene) -> Vec<String> {
    let reference = scene.ok("config ai skills show cli");
    let commands = Vec::from_iter(reference.lines().filter_map(|it| it.strip_prefix("## ado ")));
    let listed = include_str!("commands.txt").lines().filter(|line| !line.starts_with('#'));
    let command_of = |line: &str| {
        let words = format!("{} ", line.trim_start_matches("! "));
        let fitting = commands.iter().filter(|it| words.starts_with(&format!("{it} ")));
        *fitting.max_by_key(|it| it.len()).unwrap_or_else(|| panic!("`{line}` is no command"))
    };
    let covered = Vec::from_iter(listed.clone().map(command_of).chain(NOT_RUN));
    let others = commands.iter().copied().filter(|command| !covered.contains(command));
    listed.chain(others).map(String::from).collect()
}

fn scene() -> Scene {
    let scene = Scene::new();
    scene.user.write("plan.yaml", "- {type: Task, title: Grease the rails}");
    scene.plant("../token", secret("stored"));
    let projects = json!([{"name": "Fleet", "pat": secret("imported")}]);
    let theirs = json!({"orgs": [{"url": with_password(&scene.url, "pi"), "projects": projects}]});
    scene.plant("../.pi/agent/pi-azure-devops.json", theirs);
    let headers = json!({"Authorization": format!("Bearer {}", secret("header"))});
    let docs = json!({"url": format!("{}/mcp", scene.url), "headers": headers});
    scene.plant(".agents/mcp.json", json!({"servers": {"docs": docs}}));
    let reply = "---\ndescription: Any\n---\n{{ items | length }} items";
    scene.model.always("/", 200, json!({"message": {"content": reply}, "done": true}));
    scene
}

fn command(scene: &Scene, format: &str, line: &str) -> Run {
    let mut line = line.trim_start_matches("! ").replace("ORG", &with_password(&scene.url, "flag"));
    if line.contains("SESSION") {
        let sessions = scene.user.ado("chat session list").json();
        line = line.replace("SESSION", sessions[0]["name"].as_str().unwrap_or("none"));
    }
    let input = if line.starts_with("chat") { "Hello" } else { "" };
    scene.ado(&format!("{format} {line}")).stdin(input)
}

fn succeed_in_turn(scene: &Scene, format: &str) {
    let fault = |line: String| {
        let ran = scene.run(&line, command(scene, format, &line));
        let is_answer = ran.code <= 1 && !ran.stderr.contains("error:");
        let is_expected = line.starts_with('!') && !ran.stderr.contains("Usage:");
        (!is_answer && !is_expected).then(|| format!("ado {line}\n{}", ran.stderr))
    };
    let faults = Vec::from_iter(lines(scene).into_iter().filter_map(fault));
    assert!(faults.is_empty(), "give these arguments in commands.txt:\n{}", faults.join("\n"));
    assert!(find(&scene.service.heard()).is_some() && find(&scene.provider.heard()).is_some());
    scene.finish();
}

/// Many at once, since each may pause between its tries. Most must say `complaint`.
fn fail_together(scene: &Scene, lines: &[String], complaint: &str) {
    let said = |(format, line): (&str, &String)| {
        let ran = scene.run(line, command(scene, format, line));
        ran.stdout + &ran.stderr
    };
    let lines = Vec::from_iter(lines.iter().filter(|line| *line != "demo"));
    let runs = Vec::from_iter(lines.iter().flat_map(|line| [("", *line), ("--json", *line)]));
    let complaints: usize = std::thread::scope(|scope| {
        let count = |share: &[_]| share.iter().filter(|it| said(**it).contains(complaint)).count();
        let threads = Vec::from_iter(runs.chunks(8).map(|it| scope.spawn(move || count(it))));
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert!(complaints > runs.len() / 2, "{complaints} of {} say `{complaint}`", runs.len());
    scene.finish();
}

#[test]
fn none_shows_a_secret_as_text() {
    succeed_in_turn(&scene(), "");
}

#[test]
fn none_shows_a_secret_as_json() {
    let scene = scene();
    assert_has(&scene.ok("init --pat @../token"), &["credentials.json"]);
    succeed_in_turn(&scene, "--json");
}

#[test]
fn none_repeats_a_secret_that_a_server_says_back() {
    let scene = scene();
    scene.ok("sync");
    scene.service.refuse();
    scene.provider.refuse();
    fail_together(&scene, &lines(&scene), "no good");
}

#[test]
fn none_shows_a_secret_when_the_service_is_out_of_reach() {
    let (mut scene, closed) = (scene(), TcpSocket::new_v4().unwrap());
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    scene.url = format!("http://{}/harbor", closed.local_addr().unwrap());
    scene.user.variables.push(("ADO_ORG", with_password(&scene.url, "org")));
    fail_together(&scene, &lines(&scene), "cannot reach");
}

#[test]
fn none_quotes_a_secret_from_settings_that_are_broken() {
    let scene = scene();
    let lines = lines(&scene);
    scene.plant("../ado/config.toml", format!("[connections]\nwork = '{}'", secret("misplaced")));
    fail_together(&scene, &lines, "config.toml: line 2");
}
