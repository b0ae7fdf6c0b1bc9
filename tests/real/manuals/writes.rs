//! Lines that write, checked against what the service has afterwards.

use serde_json::{Value, json};

use super::case::{Case, NEW, text_of};
use crate::support::assert_has;

const FIELDS: [(&str, &str); 11] = [
    ("--type", "System.WorkItemType"),
    ("--title", "System.Title"),
    ("--state", "System.State"),
    ("--assigned-to", "System.AssignedTo"),
    ("--tags", "System.Tags"),
    ("--parent", "System.Parent"),
    ("--description", "System.Description"),
    ("--priority", "Microsoft.VSTS.Common.Priority"),
    ("--reason", "Microsoft.VSTS.Common.ResolvedReason"),
    ("--acceptance-criteria", "Microsoft.VSTS.Common.AcceptanceCriteria"),
    ("--story-points", "Microsoft.VSTS.Scheduling.StoryPoints"),
];

const LINKS: [(&str, &str); 4] = [
    ("parent", "Hierarchy-Reverse"),
    ("child", "Hierarchy-Forward"),
    ("related", "Related"),
    ("depends-on", "Dependency-Reverse"),
];

/// What `@FILE` or `@@` stands for. The file is made.
fn meant(case: &Case, given: &str) -> String {
    const HTML: &str = "<p>From a <b>file</b></p>";
    match given.strip_prefix('@') {
        Some(file) if !file.starts_with('@') => {
            case.user.write(file, HTML);
            HTML.into()
        }
        text => text.unwrap_or(given).into(),
    }
}

pub fn item(case: &mut Case) {
    let id = if case.argument(0) == "create" { NEW.to_string() } else { case.argument(1) };
    case.org.set_fields(4, &[("System.State", "New")]);
    let given = FIELDS.map(|(flag, field)| Some((field.to_owned(), case.value(flag)?)));
    let mut wanted = Vec::from_iter(given.into_iter().flatten());
    let pairs = case.values("--field");
    wanted.extend(
        pairs.iter().flat_map(|it| it.split_once('=')).map(|it| (it.0.into(), it.1.into())),
    );
    wanted.iter_mut().for_each(|(_, value)| *value = meant(case, value));

    let output = case.ok();
    if case.has("--dry-run") {
        wanted.iter().for_each(|(_, value)| assert_has(&output, &["Dry run", value]));
        return assert!(
            case.query(&format!("SELECT ID FROM WorkItems WHERE ID = {id}")).is_empty()
        );
    }
    let fields = &case.item(id)["fields"];
    for (field, value) in wanted {
        let held = match &*field {
            "System.Description" if fields["System.WorkItemType"] == "Bug" => {
                text_of(&fields["Microsoft.VSTS.TCM.ReproSteps"])
            }
            field => text_of(&fields[field]),
        };
        // The service sorts tags.
        let is_list = field == "System.Tags" && held.rsplit("; ").eq(value.split("; "));
        assert!(
            [&value, &format!("<p>{value}</p>")].contains(&&held) || is_list,
            "{field}: {held}"
        );
    }
}

fn comments(case: &Case) -> Vec<Value> {
    let path = format!("Dock Yard/_apis/wit/workItems/{}/comments", case.argument(1));
    case.org.api("GET", &path, Value::Null)["comments"].as_array().unwrap().clone()
}

pub fn comment(case: &mut Case) {
    let is_edit = case.argument(0) == "edit-comment";
    if is_edit {
        let own = case.user.ado(&format!("wi comment {} First", case.argument(1))).json();
        case.fill(&case.argument(2), &own["id"].to_string());
    }
    let text = meant(case, &case.argument(if is_edit { 3 } else { 2 }));
    let before = comments(case).len();
    case.ok();
    let after = comments(case);
    assert_eq!(after.len(), before + usize::from(!is_edit));

    let held = text_of(&after[0]["text"]);
    let around = text.split("@Jane Doe").map(|it| it.trim_start_matches(" (CTR)"));
    assert_has(&held, &Vec::from_iter(around));
    let notifies = text.contains('@') && !case.has("--no-mentions");
    assert_eq!(held.contains("data-vss-mention"), notifies, "{held}");
    if case.has("--strict-mentions") {
        case.fill("Jane Doe", "Nobody Known");
        case.exits(2);
        assert_eq!(comments(case), after);
    }
}

pub fn listed_comments(case: &mut Case) {
    let output = case.ok();
    assert_eq!(output.matches("## Comment").count(), comments(case).len());
    comments(case).iter().for_each(|it| assert_has(&output, &[&format!("Comment {}", it["id"])]));
}

pub fn link(case: &mut Case) {
    let [verb, id, target] = [0, 1, 2].map(|at| case.argument(at));
    let kind = case.value("--type").unwrap();
    let usual = LINKS.iter().find(|(name, _)| *name == kind);
    let rel = usual.map_or(kind.clone(), |(_, it)| format!("System.LinkTypes.{it}"));
    case.user.ado(&format!("wi update {id} {target} --parent none --yes")).ok();
    if verb == "remove-link" {
        case.user.ado(&format!("wi link add {id} {target} --type {kind}")).ok();
    }
    assert_has(&case.ok(), &[&target]);

    let item = case.item(id);
    let leads_there = |it: &&Value| text_of(&it["url"]).ends_with(&format!("/{target}"));
    let links = item["relations"].as_array().unwrap().iter().filter(leads_there);
    let held = Vec::from_iter(links.map(|it| json!([it["rel"], it["attributes"]["comment"]])));
    let is_added = verb == "add-link" && !case.has("--dry-run");
    assert_eq!(held, Vec::from_iter(is_added.then(|| json!([rel, case.value("--comment")]))));
}

pub fn listed_links(case: &mut Case) {
    let output = case.ok();
    assert_has(&output, &["parent\t2\t", "child\t5\t", "predecessor\t3\t", "related\t30\t"]);
    let item = case.item(case.argument(1));
    assert_eq!(output.lines().count(), item["relations"].as_array().unwrap().len());
}
