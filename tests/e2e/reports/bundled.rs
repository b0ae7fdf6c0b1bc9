//! The bundled reports: their formats, their sources, and what they say of themselves.

use serde_json::{Value, json};

use super::{BUNDLED, column, generate, mirrored, table};
use crate::mcp::host::Host;
use crate::support::{ModelServer, Org, User, assert_has, ids};

#[test]
fn each_comes_in_every_format_and_the_same_from_mirror_and_service() {
    let (org, user) = mirrored();
    for id in BUNDLED {
        let report = |flags: &str| user.ado(&format!("report generate {id} {flags}"));
        assert_eq!(report("--local").json(), report("--live").json(), "{id}");
        org.forget_requests();
        assert!(report("--format md").ok().starts_with("# "), "{id}");
        assert!(report("--format html").ok().starts_with("<!doctype html>"), "{id}");
        assert!(report("--format text").ok().lines().nth(1).unwrap().starts_with("==="), "{id}");
        assert!(report("--format csv").ok().contains(','), "{id}");
        assert_eq!(org.requests("wiql"), [] as [Value; 0], "{id}");
        user.ado(&format!("report template validate {id}")).ok();
    }
}

#[test]
fn counts_agree_with_the_service() {
    let (_org, user) = mirrored();
    let count = |condition: &str| {
        let wiql =
            format!("SELECT ID FROM WorkItems WHERE [Team Project] = @Project AND {condition}");
        user.ado("wiql").arg(wiql).json().as_array().unwrap().len()
    };
    let bugs = user.ado("report generate bugs").json();
    let open = count("[Work Item Type] = 'Bug' AND State IN ('New', 'Active')");
    assert_eq!(table(&bugs, "Bug triage")[0]["Open"], open);
    let severities = column(table(&bugs, "Severity"), "Severity");
    assert!(severities.as_array().unwrap().contains(&json!("2 - High")), "{severities}");

    let status = user.ado("report generate status").json();
    let mut people = table(&status, "Open work").as_array().unwrap().iter();
    let priya = people.find(|it| it["Person"] == "Priya Raman").unwrap();
    let work = "[Work Item Type] IN ('User Story', 'Bug', 'Task')";
    assert_eq!(
        priya["Active"],
        count(&format!("{work} AND State = 'Active' AND [Assigned To] = 'Priya Raman'"))
    );

    let (report, sprint) = (user.ado("report generate sprint").json(), user.ado("sprint").json());
    assert_eq!(
        table(&report, "Sprint summary: Sprint 27")[0]["Working days left"],
        sprint["workingDaysLeft"]
    );
    let points = table(&report, "Sprint summary")[0]["Points done"].as_str().unwrap().to_owned();
    let [done, all] = ["pointsDone", "points"].map(|it| sprint[it].as_f64().unwrap());
    assert_eq!(points, format!("{done} of {all}"));
    let exported = user.ado("report generate export").ok();
    assert_eq!(exported.lines().count(), 1 + count("ID > 0"));
}

#[test]
fn a_cut_or_old_report_says_so_itself() {
    let (org, user) = mirrored();
    let cut = user.ado("report generate status --top 5 -o out/status.html").exits(0);
    let page = std::fs::read_to_string(user.directory.join("out/status.html")).unwrap();
    for said in [&cut.stderr, &page] {
        assert_has(said, &["there are more than these 5"]);
    }
    assert_has(&page, &["<blockquote>", "<svg"]);
    assert_has(&user.ado("report generate bugs --set rows=1").ok(), &["*And "]);
    let missing = user.ado("report generate status --ids 7,99999").exits(1);
    assert_has(&missing.stdout, &["> **Note:** ", "99999"]);

    user.ado("daemon stop").ok();
    user.age_mirror(5);
    org.fault(json!({"fault": "forbidden"}));
    let old = user.ado("report generate sprint").ok();
    assert_has(&old, &["> **Note:** the mirror was last checked", "Monday to Friday"]);
}

#[test]
fn items_come_from_wiql_a_question_or_several_connections() {
    let (orgs, mut user) = ([Org::with_items(40), Org::with_items(40)], User::new());
    let config = orgs.iter().zip(["east", "west"]).map(|(org, name)| {
        format!("[connections.{name}]\nurl = '{}'\nproject = 'Dock Yard'\n", org.url)
    });
    user.configure(&format!("org = 'east'\n{}", String::from_iter(config)));
    user.variables.push(("ADO_PAT", ado_demo::TOKEN.into()));
    let chosen = |flags| generate(&user, "format: json", "{{ items }}", flags).json();
    let both = chosen("--wiql 'SELECT ID FROM WorkItems WHERE ID = 7' --connections east,west");
    assert_eq!(column(&both, "connection"), json!(["east", "west"]));
    assert_eq!(both[1]["url"], format!("{}/_workitems/edit/7", orgs[1].url));
    let _model = ModelServer::of(&user);
    assert_eq!(
        ids(&chosen("--ai 'open bugs' --yes")),
        ids(&user.ado("query --ai 'open bugs' --yes").json())
    );

    let front = "format: json\nfields: {by: Created By, about: System.Description, odd: No.Such}";
    let ran = generate(&user, front, "{{ items[0] }}", "--ids 1").exits(0);
    assert_has(&ran.stderr, &["there is no field `No.Such`"]);
    assert_has(ran.json()["about"].as_str().unwrap(), &["A truck spends eleven minutes at"]);
    user.ado("sync").ok();
    assert_eq!(generate(&user, front, "{{ items[0] }}", "--ids 1 --local").json(), ran.json());
}

#[test]
fn wrong_options_are_named() {
    let org = Org::with_items(40);
    let user = User::of(&org);
    for (flags, said) in [
        ("sprnt", "sprint"),
        ("status --format pdf", "no format `pdf`"),
        ("status -o status.pdf", "ends in .pdf"),
        ("flow --set levels=story", "`story` is no level: use portfolio"),
        ("status --set row=3", "rows"),
        ("status --set rows=many", "is a whole number"),
        ("bugs --set rows=-1", "from 0 up, and `-1` is not\nhint: its default is --set rows=15"),
        ("status --since soon", "not a day"),
        ("status --since 2024-03-04 --until 2024-03-01", "ends before it starts"),
        ("status --since 1990-01-01", "ten years"),
        ("release-notes --from-run 1032 --to-run 1039 --mine", "by themselves"),
    ] {
        assert_has(&user.ado(&format!("report generate {flags}")).fails(2), &[said]);
    }
}

#[test]
fn a_model_makes_reports_and_cannot_change_templates() {
    let org = Org::with_items(40);
    let user = User::of(&org);
    let outside = user.write("../secret.jinja", "---\n---\nsecret");
    let mut host = Host::of(&user, "--tools reports");
    assert_has(&host.ok("report_generate", json!({"template": "epics"})), &["# Epic progress"]);
    host.ok("report_save", json!({"template": "bugs", "output": "bugs.html"}));
    assert_has(&std::fs::read_to_string(user.directory.join("bugs.html")).unwrap(), &["<svg"]);
    for tool in ["report_generate", "report_template_show", "report_template_validate"] {
        assert_has(&host.fails(tool, json!({"template": outside})), &["outside the workspace"]);
    }
    let names = column(&host.tools().into(), "name").to_string();
    assert!(!["import", "remove", "draft"].iter().any(|it| names.contains(it)), "{names}");
}
