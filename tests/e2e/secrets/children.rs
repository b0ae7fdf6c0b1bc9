//! What the programs that ado starts are given. [`Scene::finish`] searches what its spies noted.

use std::io::{BufRead, BufReader};

use super::scene::Scene;
use super::search::secret;
use crate::support::{Run, assert_has, wait_until};

/// There, the process that starts them has all of the caller's variables.
const WAYS: [&str; 2] = ["", "--no-daemon"];

#[test]
fn git_az_and_powershell_get_no_secret() {
    let scene = Scene::new();
    for way in WAYS {
        for (line, program) in [
            ("pr checkout 42", "git"),
            ("init --auth-method az-cli", "az"),
            ("init --auth-method az-powershell", "pwsh"),
        ] {
            scene.ok(&format!("{way} {line}"));
            let started = scene.spied(program);
            assert_has(&started, &["arguments: ", &secret("proxy")]);
            scene.search_start(program, &started, &[]);
        }
    }
    scene.finish();
}

#[test]
fn copilot_and_its_installer_get_only_their_own() {
    let scene = Scene::new();
    scene.spy("npm", "echo \"no good: $NPM_CONFIG__AUTH\" >&2; exit 1");
    scene.spy("copilot", "echo \"no good: $COPILOT_GITHUB_TOKEN $GH_TOKEN $GITHUB_TOKEN\" >&2");
    let own = |command: Run| command.env("ADO_USE_GLOBAL_COPILOT", "1");
    for way in WAYS {
        let install = format!("{way} config ai set --approach github-copilot --yes");
        assert_has(&scene.says(&install), &["no good"]);
        assert_has(&scene.says_with(&format!("{way} config ai test"), own), &["no good"]);
        scene.says_with("config ai set --api-key -", |it| own(it).stdin(secret("stored-key")));
    }
    let started = scene.spied("copilot");
    assert_has(&started, &[&secret("COPILOT_GITHUB_TOKEN"), &secret("stored-key")]);
    scene.search_start("copilot", &started, &["COPILOT_", "GH_", "GITHUB_"]);
    scene.search_start("npm", &scene.spied("npm"), &["NPM_CONFIG_"]);
    scene.finish();
}

#[test]
fn a_browser_gets_no_secret_and_not_the_pages_token() {
    let scene = Scene::new();
    let started = || {
        let mut noted = String::new();
        wait_until("the browser has started", || {
            noted += &scene.spied("browser");
            noted.contains("arguments: http")
        });
        scene.search("the browser", &noted);
        noted
    };
    scene.run("wi open", scene.ado("wi open 7").env("DISPLAY", ":7"));
    assert_has(&started(), &["DISPLAY=:7", &format!("ALL_PROXY={}", scene.user.trap.url)]);

    let (mut page, mut address) =
        (scene.ado("chat --webui --skip-model-checks").start(), String::new());
    BufReader::new(page.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
    let noted = started();
    page.kill().and_then(|()| page.wait()).unwrap();
    let (origin, token) = address.trim().split_once('#').unwrap();
    assert!(noted.contains(origin) && !noted.contains(token), "{noted}");
    scene.finish();
}

#[cfg(target_os = "linux")]
#[test]
fn the_daemon_and_a_templates_renderer_get_no_secret_at_all() {
    let scene = Scene::new();
    let read = |pid: &str, part: &str| {
        std::fs::read_to_string(format!("/proc/{pid}/{part}")).unwrap_or_default()
    };
    // In this order, since a child has its parent's of both until its program is loaded.
    let start_of = |pid: &str| read(pid, "cmdline") + &read(pid, "environ");
    let daemon = start_of(&scene.user.daemon_pid().unwrap().to_string());
    assert_has(&daemon, &["daemon\0run", "ADO_HOME="]);
    scene.search("the daemon", &daemon);

    let slow = "{% for a in range(300) %}{% for b in range(300) %}{% endfor %}{% endfor %}Done";
    scene.user.write("slow.jinja", format!("---\nformat: text\n---\n{slow}"));
    wait_until("a renderer is seen at work", || {
        let mut report = scene.ado("--no-daemon report template validate slow.jinja").start();
        let (pid, mut seen) = (report.id().to_string(), None);
        wait_until("it has started one, or ended", || {
            let threads = std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
            let children =
                threads.flat_map(|it| std::fs::read_to_string(it.path().join("children")));
            let is_renderer =
                |it: &String| it.contains("daemon\0render") && it.contains("ADO_HOME=");
            seen = children.collect::<String>().split_whitespace().map(start_of).find(is_renderer);
            seen.is_some() || report.try_wait().unwrap().is_some()
        });
        report.wait().unwrap();
        seen.inspect(|renderer| scene.search("the renderer", renderer)).is_some()
    });
    scene.finish();
}
