//! Installing and starting the Copilot CLI. `tests/real/live_models` talks to the real one.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{User, assert_has};

/// Says which tokens it was given, as it fails.
const COPILOT: &str = r#"echo "tokens $COPILOT_GITHUB_TOKEN,$GH_TOKEN,$GITHUB_TOKEN;" >&2"#;

fn put_on_path(user: &mut User, name: &str, script: &str) {
    let file = user.write(format!("../bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o755)).unwrap();
    user.variables.push(("PATH", format!("{}:/usr/bin:/bin", file.parent().unwrap().display())));
}

#[test]
fn the_tested_version_is_installed_only_when_asked_and_only_whole() {
    let mut user = User::new();
    put_on_path(&mut user, "copilot", COPILOT);
    let npm = r#"echo "$*" >> "$HOME/npm.log"
        mkdir -p node_modules/@github/copilot-here
        cp "$HOME/bin/copilot" node_modules/@github/copilot-here/
        [ -n "$NPM_CONFIG_REGISTRY" ] || { echo no network >&2; exit 1; }"#;
    put_on_path(&mut user, "npm", npm);
    let log = user.directory.join("../npm.log");

    let chosen = user.ado("config ai set --approach github-copilot-sdk").json();
    assert_eq!((&chosen["model"], &chosen["program"]), (&json!("gpt-5.6-luna"), &json!(null)));
    assert!(!log.exists());
    assert_has(&user.ado("config ai set --yes").fails(2), &["no network"]);
    assert_has(&user.ado("config ai test").exits(1).stdout, &["ado config ai set --yes"]);

    let installed = user.ado("config ai set --yes").env("npm_config_registry", "mine").json();
    assert!(installed["program"].as_str().unwrap().starts_with(user.home.to_str().unwrap()));
    assert_has(
        &std::fs::read_to_string(log).unwrap(),
        &["--ignore-scripts", "@github/copilot@1.0.102"],
    );
    assert_has(&user.ado("config ai test").exits(1).stdout, &["stopped before", "tokens ,,;"]);
}

#[test]
fn the_callers_own_copilot_gets_the_callers_token() {
    let mut user = User::new();
    put_on_path(&mut user, "copilot", COPILOT);
    user.variables.push(("ADO_USE_GLOBAL_COPILOT", "TRUE".into()));
    assert_eq!(
        user.ado("config ai set --approach github-copilot --yes").json()["program"],
        "copilot"
    );
    let given = |name, token| user.ado("config ai test").env(name, token).exits(1).stdout;
    assert_has(&given("COPILOT_GITHUB_TOKEN", "a"), &["tokens a,,;"]);
    assert_has(&given("GH_TOKEN", "b"), &["tokens ,b,;"]);
    assert_has(&given("GITHUB_TOKEN", "github_pat_secret"), &["tokens ,,***;"]);
    user.ado("config ai set --api-key stored").ok();
    assert_has(&given("GH_TOKEN", "b"), &["tokens stored,b,;"]);
}

#[test]
fn a_frame_past_a_limit_is_refused() {
    let many = r"printf 'Content-Length: 1800000\r\n\r\n['; yes 0, | head -c 1800000";
    for (says, limit) in [
        (r"printf 'Content-Length: 9999999999\r\n\r\n'", "64 MB"),
        ("head -c 70000000 /dev/zero", "64 MB"),
        (many, "500000 values"),
    ] {
        let mut user = User::new();
        put_on_path(&mut user, "copilot", &format!("{says}; exec cat > /dev/null"));
        user.variables.push(("ADO_USE_GLOBAL_COPILOT", "1".into()));
        user.ado("config ai set --approach github-copilot --yes").ok();
        assert_has(&user.ado("config ai test").exits(1).stdout, &[limit]);
    }
}
