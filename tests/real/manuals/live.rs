//! Lines that read from the service, checked against the service's own answers.

use serde_json::Value;

use super::case::{Case, ME, OPEN, assert_lists, text_of};
use crate::support::assert_has;

pub fn help(case: &mut Case) {
    assert_has(&case.ok(), &["Usage: ado", " wi ", " prs "]);
}

pub fn me(case: &mut Case) {
    assert_has(&case.ok(), &[ME, &case.org.url, "Dock Yard Team"]);
}

pub fn init(case: &mut Case) {
    let (org, project) = (case.value("--org"), case.value("--project"));
    assert!(case.value("--auth-method").is_none_or(|it| it == "pat"));
    let stores_token = case.has("--pat");
    case.ok();
    case.user.variables.retain(|(name, _)| *name == "ADO_PAT" && !stores_token);
    let me = case.user.ado("me").ok();
    assert_has(&me, &[ME, org.as_ref().unwrap_or(&case.org.url), &project.unwrap_or_default()]);
}

pub fn items(case: &mut Case) {
    let output = case.ok();
    if case.has("--json") {
        let tags = &case.item(case.argument(1))["fields"]["System.Tags"];
        return assert_eq!(output.trim(), tags.to_string());
    }
    for id in case.arguments().iter().filter(|it| it.parse::<u32>().is_ok()) {
        assert_has(&output, &[&text_of(&case.item(id)["fields"]["System.Title"]), "Parent"]);
    }
    assert_eq!(output.contains("Forty trucks were queuing"), case.has("--comments"));
}

pub fn list(case: &mut Case) {
    let mut conditions = case.type_and_state();
    let is_any_state = case.has("--all") || case.has("--state");
    conditions.extend((!is_any_state).then(|| OPEN.into()));
    conditions.extend((case.argument(0) == "bugs").then(|| "[Work Item Type] = 'Bug'".into()));
    conditions.extend(case.has("--mine").then(|| format!("[Assigned To] CONTAINS '{ME}'")));
    conditions.extend(case.value("--area").map(|it| format!("[Area Path] UNDER '{it}'")));
    if let Some(sprint) = case.value("--sprint") {
        assert_eq!(sprint, "current");
        conditions.push(r"[Iteration Path] = 'Dock Yard\Sprint 27'".into());
    }
    if let Some(word) = case.value("--search") {
        // A closed story, an open one and a bug.
        for id in [3, 4, 7] {
            case.org.set_fields(id, &[("System.Title", &word)]);
        }
        conditions.push(format!("Title CONTAINS '{word}'"));
    }
    let expected = case.matching("Dock Yard", &conditions);
    assert!(expected.len() <= top(case, "--top"));
    assert_lists(&case.ok(), &expected);
}

fn top(case: &mut Case, flag: &str) -> usize {
    case.value(flag).map_or(50, |it| it.parse().unwrap())
}

pub fn wiql(case: &mut Case) {
    assert_lists(&case.ok(), &case.query(&case.argument(1)));
}

pub fn fields(case: &mut Case) {
    let printed = case.ok();
    let json = case.value("--out").map_or(printed, |file| case.read(&file));
    let ours: serde_json::Map<_, _> = serde_json::from_str(&json).unwrap();
    match &case.values("--field")[..] {
        [] => assert!(ours.contains_key("System.Title") && ours.contains_key("System.Description")),
        named => assert!(ours.keys().eq(named)),
    }
    let item = case.item(case.argument(1));
    for (field, value) in &ours {
        assert_eq!(text_of(value), text_of(&item["fields"][field]), "{field}");
    }
}

pub fn mentions(case: &mut Case) {
    let say = |token, word| {
        case.user.ado(&format!("wi comment 9 '{word} @Robin'")).env("ADO_PAT", token).json()
    };
    let early = say("demo-colleague", "Early");
    say("demo-colleague", "Late");
    say("demo", "Mine");
    let since = case.value("--since");
    since.iter().for_each(|since| case.fill(since, &text_of(&early["created_date"])));
    let output = case.ok();
    let shown = ["Early", "Late", "Mine"].map(|word| output.contains(&format!("{word} @Robin")));
    assert_eq!(shown, [since.is_none(), true, case.has("--include-own")], "{output}");
    assert_eq!(output.starts_with('['), case.has("--json"));
    assert!(output.matches("@Robin").count() <= top(case, "--limit"));
}

pub fn pull_requests(case: &mut Case) {
    let status = case.value("--status").unwrap_or("active".into());
    let path = format!("Dock Yard/_apis/git/pullrequests?searchCriteria.status={status}");
    let all = case.org.api("GET", &path, Value::Null);
    let (target, is_mine) = (case.value("--target"), case.has("--reviewer-me"));
    let wanted = all["value"].as_array().unwrap().iter().filter(|it| {
        target.iter().all(|branch| it["targetRefName"] == format!("refs/heads/{branch}"))
            && (!is_mine || it["reviewers"].to_string().contains(ME))
    });
    let ids = wanted.take(top(case, "--top")).filter_map(|it| it["pullRequestId"].as_u64());
    assert_lists(&case.ok(), &ids.collect());
}

pub fn pull_request(case: &mut Case) {
    let output = case.ok();
    assert_has(&output, &["Pull request 42: Subscribe to vessel delay events"]);
    assert_eq!(output.contains("The story says two hours."), case.has("--threads"));
    assert_eq!(output.contains("Files (2)"), case.has("--files"));
}
