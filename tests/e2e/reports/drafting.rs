//! `ai-prompt` and `ai-generate`, with a scripted model.

use axum::body::Body;
use serde_json::json;

use crate::support::{ModelServer, User, assert_has};

const WORKS: &str = "Here it is:\n````jinja\n---\nname: The model's\nformat: html\nselect:\n  all: true\n---\n\
    # {{ report.title }}\n```\n{{ items | length }}\n```\n````\nRun:\n```sh\nado\n```";
const BROKEN: &str = "---\ndescription: D\n---\n{{ items | sum_of('points') }}";
const DRAFT: &str = "report template ai-generate --goal 'Count the items'";

#[test]
fn the_prompt_has_the_reference_and_the_goal() {
    let prompt = User::new()
        .ado("report template ai-prompt 'I need release notes' --output-format HTML")
        .ok();
    assert_has(&prompt, &["`cycle_days`", "`format: html`", "I need release notes"]);
}

#[test]
fn a_failure_goes_back_to_the_model_and_the_repair_is_kept() {
    let user = User::new();
    let model = ModelServer::of(&user);
    model.say(BROKEN).say(WORKS);
    let line = format!(
        "{DRAFT} --template-id item-count --name 'Count: \"all\"' --output-format markdown \
         --category team --tags 'a, b' --timeout 100"
    );
    assert_eq!(user.ado(&line).json()["repairs"], 1);
    let asked = model.asked().pop().unwrap().body["messages"].to_string();
    assert_has(&asked, &["Count the items", "unknown filter", "sum_of"]);
    let kept = user.ado("report template show item-count").json();
    assert_eq!(
        json!([kept["name"], kept["format"], kept["category"], kept["tags"], kept["origin"]]),
        json!(["Count: \"all\"", "markdown", "team", ["a", "b"], "user"])
    );
    assert!(kept["text"].as_str().unwrap().ends_with("{{ items | length }}\n```\n"), "{kept}");

    let requests = model.asked().len();
    assert_has(&user.ado(&line).fails(6), &["--force"]);
    assert_eq!(model.asked().len(), requests);
    model.say(BROKEN).say("I cannot.{{").say(BROKEN).say(BROKEN);
    assert_has(&user.ado(&line).arg("--overwrite").fails(2), &["nothing was saved", "sum_of"]);
    assert_eq!(user.ado("report template show item-count").json(), kept);
    model.say("---\n---\n{{ items | length }} in all");
    user.ado(&line).arg("--overwrite").ok();
    assert_has(&user.ado("report template export item-count").ok(), &["in all"]);
}

#[test]
fn a_preview_a_refusal_and_a_silent_model_keep_nothing() {
    let user = User::new();
    assert_has(&user.ado(&format!("{DRAFT} --preview")).fails(2), &["config ai set"]);
    let model = ModelServer::of(&user);
    let unclear = WORKS.replace("````", "```").replace("The model's", "Unclear");
    model.say("Sorry, I cannot help with that.").say(&unclear).say(WORKS);
    assert_has(&user.ado(&format!("{DRAFT} --preview")).ok(), &["name: \"The model's\""]);
    model.send(200, &[], Body::from_stream(futures::stream::pending::<std::io::Result<String>>()));
    assert_has(&user.ado(&format!("{DRAFT} --id slow --timeout 1")).fails(5), &["--timeout"]);
    assert!(!user.home.join("reports").exists());
}
