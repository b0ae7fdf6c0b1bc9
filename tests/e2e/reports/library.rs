//! Finding and keeping templates.

use ado_protocol::skill;

use super::{BUNDLED, column};
use crate::support::{Org, User, assert_has};

#[test]
fn the_workspace_comes_before_the_user_and_the_user_before_ours() {
    let org = Org::with_items(40);
    let user = User::of(&org);
    let ado = |line: &str| user.ado(&format!("report {line}"));
    assert_eq!(column(&ado("template list").json(), "id"), serde_json::json!(BUNDLED));
    let status = || ado("generate status --ids 7").within(user.directory.join("deep")).ok();
    user.write("deep/Status.md.j2", "---\n---\nMine");
    user.write("theirs.jinja", "---\ncategory: Team\n---\nTheirs");

    assert_has(
        &ado("template import deep/Status.md.j2").exits(0).stderr,
        &["place of the bundled"],
    );
    assert_eq!(status(), "Mine\n");
    assert_has(&ado("template import theirs.jinja --id status").fails(6), &["--force"]);
    ado("template import theirs.jinja --id status --workspace").ok();
    assert_eq!(status(), "Theirs\n");
    assert_eq!(column(&ado("template list --category team").json(), "origin")[0], "workspace");
    assert_has(&ado("template show status").ok(), &[".ado", "Theirs"]);

    ado("template remove status").ok();
    assert_eq!(status(), "Mine\n");
    ado("template remove status").ok();
    assert_has(&ado("template remove status").fails(2), &["bundled"]);
    assert_has(&ado("template remove theirs.jinja").fails(2), &["a path"]);

    ado("template export status -o copy.jinja").ok();
    assert_eq!(ado("generate copy.jinja --ids 7").ok(), status());
    ado("template export bugs -o copy.jinja").fails(6);
}

#[test]
fn a_broken_template_is_not_imported_and_hides_no_other() {
    let user = User::new();
    user.write("a.jinja", "---\n---\n{{ items[0].title }}");
    assert_has(&user.ado("report template import a.jinja").fails(2), &["with no items", "line 3"]);
    user.write("b.jinja", "---\n---\nFine");
    assert_has(&user.ado("report template import b.jinja --id ../b").fails(2), &["cannot be"]);
    assert!(!user.home.join("reports").exists());

    user.write(".ado/reports/bare.jinja", "No front matter");
    let listed = user.ado("report template list --json").exits(2);
    assert_has(&listed.stderr, &["bare.jinja does not start with front matter"]);
    assert_eq!(listed.json().as_array().unwrap().len(), BUNDLED.len());
}

#[test]
fn a_file_from_another_editor_gives_the_same_report() {
    let org = Org::with_items(40);
    let user = User::of(&org);
    let example = skill::REPORTS.split("```").find_map(|it| it.strip_prefix("jinja\n")).unwrap();
    let report = |bytes: Vec<u8>| {
        user.write("t.jinja", bytes);
        user.ado("report generate t.jinja --since 400d").ok()
    };
    let clean = report(example.into());
    assert_has(&clean, &["# Finished work", "## User Story: "]);
    let saved = format!("\u{feff}\n{}", example.replace("markdown", "Markdown"));
    let saved = saved.replace('\n', " \r\n");
    assert_eq!(report(saved.encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
    assert_eq!(report(saved.into()), clean);
    user.ado("report template validate t.jinja").ok();
}

#[test]
fn people_and_models_read_of_one_data_model() {
    let data = |page: &str| {
        let section = page.split("\n## ").find(|it| it.starts_with("Data")).unwrap();
        section.replace('\r', "")
    };
    let docs = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reports.md"));
    assert_eq!(data(&docs.unwrap()), data(skill::REPORTS));

    let org = Org::with_items(40);
    let user = User::of(&org);
    let body = "[{{ items[0] | list }}, {{ report | list }}]";
    let names = super::generate(&user, "format: json\nneeds: [history]", body, "--ids 7").json();
    for name in names.as_array().unwrap().iter().flat_map(|it| it.as_array().unwrap()) {
        assert_has(&data(skill::REPORTS), &[&format!("`{}`", name.as_str().unwrap())]);
    }
}
