//! The parsers of files, and of what the service stores.

use serde_json::json;

use super::{Daemon, fuzz};

#[test]
fn files_of_work_items() {
    let mut daemon = Daemon::start();
    let corpus = [
        "- type: Feature\n  title: &t Gate 1\n  tags: [a, b]\n  children:\n    - {type: Task, title: *t, priority: 2}\n",
        r#"[{"key": "k", "type": "Bug", "title": "A", "fields": {"Priority": 1}}, {"id": 7, "parent": "k"}]"#,
        "Notes\n\nID;Work Item Type;Title 1;Title 2\n;Feature;\"A; \"\"b\"\"\";\n;Task;;'=c\n",
    ];
    fuzz("apply files", 80, &corpus, |text| daemon.call("wi.apply", json!({"text": text})).is_ok());
}

#[test]
fn a_test_cases_steps() {
    let mut daemon = Daemon::start();
    let corpus = [
        r#"<steps id="0" last="3"><step id="2" type="ActionStep"><parameterizedString isformatted="true">&lt;P&gt;Open&amp;nbsp;it&lt;/P&gt;</parameterizedString><parameterizedString><![CDATA[a < b]]></parameterizedString></step><step id="3"/></steps>"#,
    ];
    fuzz("test steps", 50, &corpus, |xml| {
        let patch =
            json!([{"op": "add", "path": "/fields/Microsoft.VSTS.TCM.Steps", "value": xml}]);
        daemon.org.api("PATCH", "_apis/wit/workitems/77", patch);
        _ = daemon.call("test.step", json!({"case": "77", "step": 2, "expected": "é"}));
        daemon.call("test.case", json!({"case": "77"})).is_ok()
    });
}

#[test]
fn a_data_folder() {
    let mut daemon = Daemon::start();
    let item = daemon.user.ado("show 7").json().to_string();
    daemon.context["scope"] = json!({"data_dir": "data"});
    daemon.context["environment"] = json!({});
    fuzz("data folders", 40, &[&item], |line| {
        daemon.user.write("data/work-items.jsonl", line);
        daemon.call("show", json!({"target": "7"})).is_ok()
    });
}

#[test]
fn remotes_and_settings() {
    let mut daemon = Daemon::start();
    daemon.user.git("init -q");
    daemon.context["environment"] = json!({"PATH": std::env::var("PATH").unwrap()});
    let remotes = [
        "git@ssh.dev.azure.com:v3/contoso/Dock%20Yard/api",
        "https://me@contoso.visualstudio.com/DefaultCollection/P/_git/_full/api",
        "ssh://tfs.example:22/tfs/A/P/_git/api",
    ];
    // `wi.url` reads them, and calls nobody.
    fuzz("git remotes", 40, &remotes, |remote| {
        daemon.user.write(".git/config", format!("[remote \"origin\"]\nurl = {remote}\n"));
        daemon.call("wi.url", json!({"id": "7"})).is_ok()
    });
    let settings = ["org = \"contoso\"\nproject = 'Dock Yard' # 1\n"];
    fuzz("settings", 100, &settings, |text| {
        daemon.user.write(".ado/config.toml", text);
        daemon.call("wi.url", json!({"id": "7"})).is_ok()
    });
}

#[test]
fn a_workspaces_files() {
    let mut daemon = Daemon::start();
    let skill = "---\nname: a\ndescription: >\n  Ships 1\nallowed-tools: wiql, search\n---\nA\n<!-- external-only -->\nB";
    let servers = "{ // 1\n\"mcpServers\": {\"a\": {\"command\": \"${A:-b}\", \"args\": [1,], \"env\": {\"B\": \"c\"}}}}";
    for (file, valid) in [(".agents/skills/a/SKILL.md", skill), (".agents/mcp.jsonc", servers)] {
        fuzz(file, 50, &[valid], |text| {
            let path = daemon.user.write(file, text);
            let found = daemon.call("config.ai.context", json!({})).unwrap();
            std::fs::remove_file(path).unwrap();
            found["assets"].as_array().unwrap().iter().any(|it| it["name"] == "a")
        });
    }
}
