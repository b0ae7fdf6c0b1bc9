//! The manual of the extension for pi has tools, slash commands and settings, and no command line.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::case::text_of;
use super::manual::Manual;
use crate::chat::ask;
use crate::mcp::host::Host;
use crate::support::{ModelServer, Org, User, assert_has};

/// `THEIRS: TOOL ARGUMENTS => TEXT`. A write is followed by `;` and a read that shows it.
const TOOLS: &str = include_str!("pi_tools.txt");

fn manual() -> String {
    Manual::all().into_iter().find(|it| it.text.contains("azure_devops_")).unwrap().text
}

/// The code that heads rows of the manual's tables and begins with `prefix`, without that.
fn entries<'a>(text: &'a str, prefix: &str) -> Vec<&'a str> {
    let cells = text.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    cells.filter_map(|cell| cell.strip_prefix(prefix)).collect()
}

#[test]
#[ignore = "needs the reference folder"]
fn each_tool_has_one_that_does_its_job() {
    let rows: Vec<_> = TOOLS.lines().map(|row| row.split_once(": ").unwrap()).collect();
    let (manual, ours) = (manual(), BTreeSet::from_iter(rows.iter().map(|(theirs, _)| *theirs)));
    assert_eq!(ours, BTreeSet::from_iter(entries(&manual, "azure_devops_")));

    let org = Org::start();
    let user = User::of(&org);
    let mut host = Host::of(&user, "--tools all --client-approvals");
    for (theirs, row) in rows {
        let (calls, expected) = row.split_once(" => ").unwrap();
        let mut answer = String::new();
        for call in calls.split(" ; ") {
            let (tool, arguments) = call.split_once(' ').unwrap_or((call, "{}"));
            answer = host.ok(tool, arguments.parse().unwrap());
        }
        assert!(answer.contains(expected), "{theirs}: expected `{expected}` in:\n{answer}");
        let advice = include_str!("../../../docs/migrating.md").lines();
        let advice = advice.filter(|it| it.contains(&format!("`{theirs}`"))).collect::<String>();
        assert_has(&advice, &[&format!("`{}`", calls.split(' ').next().unwrap())]);
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn each_slash_command_gives_the_model_its_arguments() {
    let (manual, user) = (manual(), User::new());
    let model = ModelServer::of(&user);
    let commands = entries(&manual, "/");
    assert_eq!(commands.len(), 14);
    for usage in commands {
        let (name, arguments) = usage.split_once(' ').unwrap_or((usage, ""));
        let values = &["Alfa", "Bravo"][..arguments.split_whitespace().count()];
        model.say("Done.");
        ask(&user, "--temporary-chat", &format!("/{name} {}", values.join(" "))).ok();
        let message = crate::chat::sent(&model).concat();
        assert_has(&message, values);
        assert!(message.contains("`ado ") && !message.contains("Arguments:"), "{message}");
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn each_example_of_settings_is_imported() {
    let manual = manual();
    let examples: Vec<_> = manual.split("```").filter_map(|it| it.strip_prefix("json")).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let (user, mut settings) = (User::new(), example.parse::<Value>().unwrap());
        let theirs = settings["orgs"].as_array_mut().unwrap();
        let orgs = Vec::from_iter(theirs.iter().map(|_| Org::with_items(33)));
        for (it, org) in theirs.iter_mut().zip(&orgs) {
            it["url"] = json!(org.url);
            let ours = [("Dock Yard", "demo"), ("Fleet", "demo-fleet-only")];
            for (project, ours) in it["projects"].as_array_mut().unwrap().iter_mut().zip(ours) {
                (project["name"], project["pat"]) = (json!(ours.0), json!(ours.1));
            }
        }
        user.write("../.pi/agent/pi-azure-devops.json", settings.to_string());
        user.ado("import").ok();
        for (it, org) in settings["orgs"].as_array().unwrap().iter().zip(&orgs) {
            for project in it["projects"].as_array().unwrap() {
                let [name, project_name] = [&it["name"], &project["name"]].map(text_of);
                let create = "wi create --type Task --title T --org";
                let create = user.ado(create).arg(name).arg("--project").arg(project_name);
                create.exits(if project["safetyLevel"] == "readonly" { 7 } else { 0 });
                assert_eq!(org.requests("").pop().unwrap()["token"], project["pat"]);
            }
        }
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn each_setting_is_taken_or_named_as_left_out() {
    let org = Org::with_items(33);
    let (manual, user) = (manual(), User::new());
    let projects = json!([{"name": "Dock Yard", "pat": "demo"}, {"name": "Fleet", "pat": "demo"}]);
    let mut settings = json!({
        "orgs": [{"name": "port", "url": org.url, "projects": projects, "safetyLevel": "readonly"}],
        "defaultOrg": "port", "defaultProject": "Fleet", "defaultTeam": "Fleet Team",
        "authMethod": "pat", "safetyLevel": "readonly",
    });
    let table = manual.split("\n#").find(|it| it.contains("| `defaultOrg`")).unwrap();
    let mut others = entries(table, "");
    others.retain(|key| !key.contains('[') && settings[key].is_null());
    others.iter().for_each(|key| settings[key] = json!(true));
    user.write("../.pi/agent/pi-azure-devops.json", settings.to_string());

    assert_eq!(others.len(), 4);
    assert_has(&user.ado("import").ok(), &others);
    let me = user.ado("me").json();
    assert_eq!([&me["org"], &me["project"], &me["team"]], ["port", "Fleet", "Fleet Team"]);
    assert_eq!(user.ado("config safety").ok().matches("readonly").count(), 2);
}
