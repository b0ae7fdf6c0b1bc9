//! Files that hold secrets: how they are kept, how their faults are told, and who reads them.

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use super::scene::{Scene, with_password};
use super::search::{files_under, find, secret};
use crate::chat::ask;
use crate::mcp::host::Host;
use crate::support::assert_has;

#[test]
fn only_the_owner_can_read_what_ado_keeps_and_signing_out_leaves_nothing() {
    let scene = Scene::new();
    let theirs = json!({"servers": {"docs": {"command": "docs", "env": {"KEY": secret("env")}}}});
    scene.plant(".vscode/mcp.json", theirs);
    scene.plant("../token", secret("stored"));
    std::fs::set_permissions(&scene.user.home, PermissionsExt::from_mode(0o755)).unwrap();
    scene.ok("daemon stop");
    for line in
        ["init --pat @../token", "config ai set --api-key @../token", "mcp init vscode --apply"]
    {
        scene.ok(line);
    }
    let holders = || {
        let holds =
            |file: &_| find(&String::from_utf8_lossy(&std::fs::read(file).unwrap())).is_some();
        let mut holders = Vec::from_iter(files_under(&scene.user.home).into_iter().filter(holds));
        holders.sort();
        holders
    };
    let [backup, credentials] = &holders()[..] else { panic!("{:?}", holders()) };
    assert_eq!(*credentials, scene.user.home.join("credentials.json"));
    for private in [&scene.user.home, credentials] {
        assert_eq!(private.metadata().unwrap().permissions().mode() & 0o077, 0, "{private:?}");
    }
    assert!(backup.starts_with(scene.user.home.join("backups")));
    std::fs::remove_file(backup).unwrap();
    scene.ok("auth logout");
    scene.ok("config ai clear");
    assert!(holders().is_empty());
    scene.finish();
}

#[test]
fn a_fault_in_a_file_is_told_without_the_secret_on_its_line() {
    let scene = Scene::new();
    // In each, `@` is the secret.
    let toml = ["pat = '@", "pat = @", "@", "'@' = 1", "safety = '@'", "format = '@'"];
    let folder = ["[auth]\npat = '@", "organization = '@'", "sync = '@'"];
    let mcp = [
        r#"{"servers": {"a": {"url": "@}}}"#,
        r#"{"servers": {"a": {"url": "x", "headers": "Authorization: Bearer @"}}}"#,
        r#"{"servers": {"a": {"command": "x", "args": "--token @"}}}"#,
    ];
    let credentials = [r#"{"sign_ins": ["@"]}"#, r#"{"token": @"#];
    let pi = [r#"{"orgs": [{"url": "x", "projects": ["@"]}]}"#, r#"{"orgs": @"#];
    for (file, line, texts) in [
        ("../ado/config.toml", "config show", &toml[..]),
        (".ado/config.toml", "me", &toml),
        (".ado-search/config.toml", "sync", &folder),
        ("../theirs.toml", "import ../theirs.toml", &folder),
        ("../.pi/agent/pi-azure-devops.json", "import", &pi),
        ("../.config/ado/config.json", "me", &[r#""@""#, r#"{"pat": @}"#]),
        ("../ado/credentials.json", "connection list", &credentials),
        (".agents/mcp.json", "config ai context", &mcp),
        (".vscode/mcp.json", "mcp init vscode --apply", &mcp[..1]),
        ("../.codex/config.toml", "mcp init codex --user --apply", &toml[..3]),
        ("librechat.yaml", "mcp init librechat --apply", &["apiKey: '@", "a: [@"]),
    ] {
        for text in texts {
            scene.plant(file, text.replace('@', &secret("broken")));
            assert_has(&scene.says(line), &[file.rsplit('/').next().unwrap()]);
            scene.says("doctor");
        }
        std::fs::remove_file(scene.path(file)).unwrap();
    }
    scene.finish();
}

#[test]
fn settings_are_shown_without_the_secrets_that_somebody_wrote_into_them() {
    let scene = Scene::new();
    let (url, old, key) = (with_password(&scene.url, "url"), secret("comment"), secret("query"));
    let settings = format!(
        "[connections.work]\nurl = '{url}'\n# pat = '{old}'\n[organizations.'{url}/other']\n\
         safety = 'readonly'\n[ai]\napproach = 'ollama'\nmodel = 'm'\nendpoint = '{}?api-key={key}'",
        scene.provider.url
    );
    scene.plant("../ado/config.toml", settings);
    assert_has(&scene.says("config show"), &["http://***@127.0.0.1", "approach"]);
    for line in
        ["config get connections", "config safety", "config ai show", "connection list", "doctor"]
    {
        scene.says(line);
    }

    let headers =
        json!({"Authorization": format!("Bearer {}", secret("header")), "X-Key": "${ADO_PAT}"});
    let program = json!({"command": "docs", "env": {"DOCS_TOKEN": secret("env"), "MODE": "fast"}});
    scene.plant(
        ".agents/mcp.json",
        json!({"servers": {"a": {"url": url, "headers": headers}, "b": program}}),
    );
    let shown = ["Authorization=Bearer ***", "X-Key=${ADO_PAT}", "DOCS_TOKEN=***", "MODE=fast"];
    assert_has(&scene.says("trust --dry-run"), &shown);
    scene.finish();
}

#[test]
fn a_models_tools_and_a_clones_links_reach_no_file_of_secrets() {
    let scene = Scene::new();
    scene.says_with("init --pat -", |it| it.stdin(secret("stored")));
    let holders =
        [".env", ".vscode/mcp.json", ".ado-search/config.toml", "data/config.toml", "../.netrc"];
    holders.iter().for_each(|file| scene.plant(file, format!("token = '{}'", secret(file))));
    let link = |target: &str, name: &str| {
        std::fs::create_dir_all(scene.path(name).parent().unwrap()).unwrap();
        let _ = std::fs::remove_file(scene.path(name));
        symlink(scene.path(target), scene.path(name)).unwrap();
    };
    let mut host = Host::of(&scene.user, "--client-approvals --data-dir data");
    for file in holders.into_iter().chain([".git/config", "../ado/credentials.json"]) {
        link(file, "notes.jinja");
        link(file, ".ado/reports/linked.jinja");
        for name in [file, "notes.jinja", "linked"] {
            for (tool, arguments) in [
                ("report_template_show", json!({"template": name})),
                ("report_generate", json!({"template": name, "live": true})),
                ("work_item_apply", json!({"file": name})),
                ("work_item_attach_upload", json!({"id": 7, "files": [name]})),
            ] {
                let answer = host.call(tool, arguments);
                scene.search(tool, &answer.to_string());
                assert_eq!(answer["isError"], true, "{tool} {name} ({file}): {answer}");
            }
        }
        scene.says("report template show linked");
    }
    for file in [".env", ".ado-search/config.toml", ".git/config", "../ado/credentials.json"] {
        link(file, "AGENTS.md");
        scene.model.say("Hello.");
        assert_eq!(scene.run(file, ask(&scene.user, "--temporary-chat", "Hi")).code, 0);
    }

    scene.user.write("notes.txt", "Nothing secret");
    host.ok("work_item_attach_upload", json!({"id": 7, "files": ["notes.txt"]}));
    scene.finish();
}
