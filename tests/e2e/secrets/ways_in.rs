//! Each way in: its secret gets to where it belongs, and does not come back in a complaint.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::scene::{Scene, token_variables, with_password};
use super::search::{find, jwt, pat, percent_encoded, secret};
use super::server::echo;
use crate::models::script_a_pass;
use crate::support::model::{json_response, response};
use crate::support::{Run, assert_has};

fn without_variables(command: Run, count: usize) -> Run {
    token_variables().take(count).fold(command, Run::without)
}

/// `token` is the one that the service gets, and nothing shows it, taken or refused.
#[track_caller]
fn signs_in_with(scene: &Scene, token: &str, adjust: impl Fn(Run) -> Run) {
    let lines = ["me", "auth status", "doctor", "connection list", "connection test", "fetch 7"];
    let say_all = || lines.map(|line| scene.says_with(line, &adjust)).concat();
    scene.org.control("DELETE", "requests", Value::Null);
    assert_has(&say_all(), &["Robin Okafor"]);
    assert_eq!(scene.org.requests("connectionData")[0]["token"], token);
    scene.service.refuse();
    assert_has(&say_all(), &["no good"]);
    scene.service.step_aside();
}

#[test]
fn tokens_from_variables_and_from_git() {
    let scene = Scene::new();
    for (place, variable) in token_variables().enumerate() {
        signs_in_with(&scene, &secret(variable), |command| without_variables(command, place));
    }
    let helper = format!("!echo username=robin; echo password={}; :", pat("git"));
    scene.plant("../.gitconfig", format!("[credential]\nhelper = \"{helper}\""));
    signs_in_with(&scene, &pat("git"), |command| without_variables(command, usize::MAX));
    scene.finish();
}

#[test]
fn tokens_of_a_connection() {
    let scene = Scene::new();
    let url = with_password(&scene.url, "imported-url");
    let theirs = format!(
        "organization.url = '{url}'\nauth.method = 'pat'\nauth.pat = '{}'",
        secret("imported")
    );
    scene.plant("../theirs.toml", theirs);
    scene.says("import ../theirs.toml --dry-run");
    scene.says("import ../theirs.toml");
    signs_in_with(&scene, &secret("imported"), |command| command);
    for (flags, token) in [
        ("--pat -", secret("stored")),
        ("--auth-method az-cli", jwt("az")),
        ("--auth-method az-powershell", jwt("pwsh")),
    ] {
        scene.says_with(&format!("auth login {flags}"), |it| it.stdin(secret("stored")));
        signs_in_with(&scene, &token, |command| command);
    }
    scene.finish();
}

#[test]
fn no_manner_of_complaint_brings_a_token_or_the_proxys_password_back() {
    let scene = Scene::new();
    let complains = |part| assert_has(&(scene.says("wi 7") + &scene.says("sync")), &[part]);
    scene.service.on("", |headers, _| {
        response(403, &[("x-tfs-serviceerror", &percent_encoded(&echo(headers)))], "")
    });
    complains("no good");
    scene.service.on("", |headers, _| json_response(200, echo(headers).into()));
    complains("not what was expected");
    // A long complaint is cut, here within the token.
    for length in (410..470).step_by(6) {
        scene.service.on("", move |headers, _| {
            let text = format!("{} {}", "-".repeat(length), echo(headers));
            response(400, &[("content-type", "text/plain")], text)
        });
        assert_has(&scene.says("wi 7"), &["no good"]);
    }

    scene.service.refuse();
    let password = format!("{}@/", secret("proxy"));
    let proxy =
        format!("robin:{}@{}", percent_encoded(&password), &scene.service.url["http://".len()..]);
    for proxy in [format!("http://{proxy}"), proxy] {
        scene.says_with("doctor", |it| it.without("NO_PROXY").env("ALL_PROXY", &proxy));
        assert_has(&scene.service.heard(), &[&BASE64_STANDARD.encode(format!("robin:{password}"))]);
    }
    let malformed = format!("http://robin:{}@[", secret("proxy"));
    assert_has(&scene.says_with("me", |it| it.env("ALL_PROXY", &malformed)), &["not a URL"]);
    scene.finish();
}

#[test]
fn a_helper_that_fails_is_quoted_without_its_secrets() {
    let scene = Scene::new();
    let complaint = format!(
        "echo \"no good: {}, {{'refresh_token': '{}'}}, {}, by $ALL_PROXY\" >&2; exit 1",
        jwt("az"),
        secret("refresh"),
        pat("git"),
    );
    for (program, method) in [("az", "az-cli"), ("pwsh", "az-powershell")] {
        scene.spy(program, &complaint);
        assert_has(&scene.says(&format!("init --auth-method {method}")), &["no good"]);
        scene.spy(program, &format!("echo {}", jwt("az")));
        assert_has(&scene.says(&format!("init --auth-method {method}")), &["printed none"]);
    }
    let origin = "git remote get-url origin >&2";
    scene.spy("git", &format!("[ $1 = fetch ] || exec git \"$@\"\n{origin}\n{complaint}"));
    for line in ["pr checkout 42", "wi start 10"] {
        assert_has(&scene.says(line), &["no good", "_git/api"]);
    }
    scene.finish();
}

#[test]
fn keys_of_providers() {
    let scene = Scene::new();
    let bedrock = "anthropic --provider aws-bedrock --aws-region eu-west-1";
    let uses = |key: &str, adjust: &dyn Fn(Run) -> Run| {
        (0..2).for_each(|_| script_a_pass(&scene.model));
        scene.says_with("config ai test", adjust);
        let heard = scene.provider.heard();
        assert_has(&heard, &[key]);
        scene.search("a provider", &heard.replace(key, ""));
        scene.provider.refuse();
        let lines = ["config ai test", "config ai show", "config show", "chat --exit-chat"];
        let said = lines.map(|line| scene.says_with(line, |it| adjust(it).stdin("Hello")));
        assert_has(&said.concat(), &["no good"]);
        scene.provider.step_aside();
        scene.provider.heard();
    };
    for (approach, variable) in [
        ("anthropic", "ANTHROPIC_API_KEY"),
        ("anthropic --provider microsoft-foundry", "ANTHROPIC_FOUNDRY_API_KEY"),
        (bedrock, "AWS_BEARER_TOKEN_BEDROCK"),
        ("openai", "OPENAI_API_KEY"),
        ("openai --provider microsoft-foundry", "AZURE_OPENAI_API_KEY"),
        ("openai --provider http", "ADO_AI_API_KEY"),
        ("ollama", "ADO_AI_API_KEY"),
    ] {
        scene.choose_model(&format!("--model scripted --approach {approach}"));
        uses(&secret(variable), &|command| command);
        scene.says_with("config ai set --api-key -", |it| it.stdin(secret("stored-key")));
        uses(&secret("stored-key"), &|command| command);
        scene.ok("config ai clear");
    }

    scene.choose_model(&format!("--model scripted --approach {bedrock}"));
    let signed = |it: Run| it.without("AWS_BEARER_TOKEN_BEDROCK").without("ADO_AI_API_KEY");
    uses(&secret("AWS_SESSION_TOKEN"), &signed);
    let (key, session) = (secret("process-key"), secret("process-session"));
    let issued =
        json!({"Version": 1, "AccessKeyId": "A", "SecretAccessKey": key, "SessionToken": session});
    scene.user.write("../.aws/config", "[default]\ncredential_process = issuer");
    scene.spy("issuer", &format!("echo '{issued}'"));
    let by_process = |it| signed(it).without("AWS_ACCESS_KEY_ID");
    uses(&session, &by_process);
    scene.spy("issuer", &format!("echo '{issued}' | tee /dev/stderr; exit 1"));
    assert_has(&scene.says_with("config ai test", by_process), &["AWS credentials"]);
    let started = scene.spied("issuer");
    assert!(find(&started).is_some());
    scene.search_start("credential_process", &started, &["AWS_"]);
    scene.finish();
}

#[test]
fn a_password_in_an_address_is_neither_repeated_nor_saved() {
    let scene = Scene::new();
    let url = with_password(&scene.url, "typed");
    for line in [
        format!("wi {url}/Fleet/_workitems/edit/28"),
        format!("wi {url}/Fleet/_workitems"),
        format!("pr {url}"),
        format!("run {url}"),
        format!("wiki show {url}/Fleet/_wiki"),
        format!("repo file {url}/Fleet/_git/fleet"),
        format!("api {url}/_apis/projects"),
        format!("api {url}/_apis/projects --method POST --dry-run"),
        format!("wi list --top 1 --connections {url},{url}/none"),
        format!("me --repo {url}/Fleet/_git/fleet"),
        format!("me --org {}", url.replace("http", "ftp")),
        format!("mcp init vscode --apply --org {url}"),
        format!("mcp init cursor --apply -- --org {url}"),
        format!("config safety readonly --org {url}"),
        format!("config set org {url}"),
        format!("config set ai.endpoint {url}"),
        format!("config set 'organizations.\"{url}\".safety' readonly"),
        format!("config ai set --endpoint {url}"),
        format!("connection add second {url}"),
        format!("connection remove {url}"),
    ] {
        assert!(!scene.says(&line).contains("Usage:"), "{line}");
    }
    scene.finish();
}
