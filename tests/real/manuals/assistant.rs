//! Lines that set up a model or an agent, or ask a model once.

use serde_json::{Value, json};

use super::case::{Case, ME, OPEN, listed, text_of};
use crate::mcp::host::Host;
use crate::support::{ModelServer, assert_has};

/// A sentence names the command without what it needs, which it then asks for.
pub fn only_named(case: &mut Case) {
    let usage = format!("{} ", case.arguments()[1..].join(" "));
    assert_has(&case.exits(2).stderr, &["Usage: ado", &usage]);
}

pub fn settings(case: &mut Case) {
    let model = ModelServer::of(&case.user);
    if let Some(endpoint) = case.value("--endpoint") {
        let origin = Vec::from_iter(endpoint.split('/').take(3)).join("/");
        case.fill(&origin, &model.url);
    }
    let (output, held) = (case.ok(), case.user.ado("config ai show").json());
    for name in ["provider", "model", "endpoint", "deployment", "aws-region"] {
        if let Some(value) = case.value(&format!("--{name}")) {
            assert_eq!(held[name.replace('-', "_")], value.trim_end_matches('/'));
        }
    }
    let approach = case.value("--approach").unwrap_or("ollama".into());
    assert_eq!(held["approach"], approach.trim_end_matches("-sdk"));
    let key = case.value("--api-key");
    assert_eq!(held["key_source"] == "credentials.json", key.is_some());
    assert!(key.is_none_or(|key| !output.contains(&key)));
    assert_has(&output, &[&text_of(&held["model"])]);
    assert_eq!(output.starts_with('{'), case.has("--json"));
}

pub fn clear(case: &mut Case) {
    case.user.ado("config ai set --approach anthropic --model m --api-key forgotten").ok();
    case.ok();
    assert_eq!(case.user.ado("config ai show --json").exits(1).json()["model"], Value::Null);
    assert!(!case.read("../ado/credentials.json").contains("forgotten"));
}

pub fn test(case: &mut Case) {
    let model = ModelServer::of(&case.user);
    crate::models::script_a_pass(&model);
    assert_has(&case.ok(), &["Reply: ok", "Structured output: ok", "Tool calling: ok"]);
}

pub fn installed_skills(case: &mut Case) {
    const PLACES: [(&str, &str); 2] = [("copilot", ".github"), ("claude", ".claude")];
    let skill = |folder| format!("{folder}/skills/manage-workitems/SKILL.md");
    if case.argument(3) == "list" {
        case.user.ado("config ai skills install --client claude").ok();
        let output = case.ok();
        assert_has(&output, &["\tinstalled\t.claude/skills"]);
        return assert_eq!(output.contains(".github/skills"), !case.has("--installed"));
    }
    if case.has("--force") {
        case.user.write(skill(".github"), "Edited");
        case.user.write("AGENTS.md", "Ours\n");
    }
    case.ok();
    for (client, folder) in PLACES {
        let is_wanted = case.value("--client").is_none_or(|it| it == client);
        assert_eq!(case.read(&skill(folder)).contains("name: manage-workitems"), is_wanted);
    }
    assert_has(&case.read(".github/plugins/manage-workitems/plugin.json"), &["manage-workitems"]);
    assert_has(&case.read("AGENTS.md"), &["ado", if case.has("--force") { "Ours" } else { "" }]);
}

pub fn chosen_skills(case: &mut Case) {
    let enables = case.has("--all");
    if enables {
        case.user.ado("config ai skills choose --none").ok();
    }
    match enables || case.has("--none") {
        true => drop(case.ok()),
        false => case.in_terminal("", &[("manage-workitems", " \r")]),
    }
    assert_eq!(case.user.ado("config ai skills choose").ok().contains("disabled"), !enables);
}

pub fn question(case: &mut Case) {
    let model = ModelServer::of(&case.user);
    let reading = json!({"from last week": "changed"});
    model.say(&reading).say(&reading);
    let today = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
    let since_monday = today.weekday().to_monday_zero_offset();
    let last_week = format!(
        "[Changed Date] >= @Today - {} AND [Changed Date] < @Today - {since_monday}",
        since_monday + 7
    );
    let meanings = [
        ("bugs", "[Work Item Type] = 'Bug'"),
        ("tasks", "[Work Item Type] = 'Task'"),
        ("features", "[Work Item Type] = 'Feature'"),
        ("open", OPEN),
        ("high priority", "Priority <= 2"),
        ("to me", &format!("[Assigned To] CONTAINS '{ME}'")),
        ("last week", &last_week),
    ];
    let question = case.value("--ai").unwrap();
    let meant = meanings.iter().filter(|(words, _)| question.contains(words));
    let expected = case.matching("Dock Yard", &Vec::from_iter(meant.map(|it| it.1.into())));

    let names = case.value("--connections").unwrap_or_default();
    for name in names.split_terminator(',') {
        case.user
            .ado(&format!("connection add {name} {} --project 'Dock Yard'", case.org.url))
            .ok();
    }
    let output = case.agreed();
    for name in names.split(',') {
        let rows = output.lines().filter_map(|row| row.strip_prefix(name));
        assert_eq!(listed(&Vec::from_iter(rows).join("\n")), expected, "{output}");
    }
}

pub fn graph(case: &mut Case) {
    let _model = ModelServer::of(&case.user);
    let (question, output) = (case.value("--ai").unwrap(), case.agreed());
    assert_has(&output, &["Trucks through the gate", "Book a gate slot"]);
    assert_eq!(output.contains("Plate camera is dazzled"), question.contains("bugs"));
    let is_chart = case.value("--format").is_some_and(|it| it == "mermaid-flowchart");
    assert_eq!(output.starts_with("flowchart"), is_chart);
}

pub fn template_prompt(case: &mut Case) {
    assert_has(&case.ok(), &["front matter", &case.arguments()[3..].concat()]);
}

pub fn template(case: &mut Case) {
    let model = ModelServer::of(&case.user);
    model.say("---\ndescription: D\n---\n# {{ report.title }}\n{{ items | length > 0 }}");
    case.ok();
    let [id, name, goal, format] =
        ["--template-id", "--name", "--goal", "--output-format"].map(|it| case.value(it).unwrap());
    assert_has(&model.asked()[0].body.to_string(), &[&goal, &format!("format: {format}")]);
    let report = case.user.ado("report generate").arg(id).ok();
    assert_eq!(report.trim().to_lowercase(), format!("# {name}\ntrue").to_lowercase());
}

pub fn server(case: &mut Case) {
    let mut host = Host::open(case.command(), json!({}));
    assert_has(&host.ok("work_item_get", json!({"ids": ["7"]})), &["Gateway returns HTTP-502"]);
    assert!(host.tools().iter().all(|tool| !text_of(&tool["name"]).contains("skill")));
}

pub fn client_settings(case: &mut Case) {
    if case.has("--list") {
        return assert_has(
            &case.ok(),
            &["VS Code", "Cursor", "Claude Desktop", "Windsurf", "LibreChat"],
        );
    }
    let client = case.arguments().get(2).cloned();
    let settings = match &client {
        None => {
            case.in_terminal("> answer", &[("LibreChat", "\r")]);
            case.read("answer")
        }
        Some(_) if case.has("--apply") => {
            case.ok();
            case.read(".vscode/mcp.json")
        }
        Some(_) => case.ok(),
    };
    let key = if client.is_none_or(|it| it.ends_with("vscode")) { "servers" } else { "mcpServers" };
    assert_eq!(settings.parse::<Value>().unwrap()[key]["ado"]["args"][0], "mcp");
}
