//! The command lines that the README and the docs show can be typed as they stand.

use std::path::Path;

use crate::support::{Org, User};

/// The pages whose examples need only the demo organization, and no model or terminal.
const RUNNABLE: &str = "apply attachments graphs mirror pipelines test-plans wiki wiql work-items";

fn page(path: impl AsRef<Path>) -> String {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
    text.unwrap().replace("\r\n", "\n")
}

/// The arguments of each line of a block that begins with `ado`, and the file that it writes to.
fn commands(block: &str) -> Vec<(String, Option<String>)> {
    let block = block.replace("\\\n", "").replace(",\n", ",");
    let command = |line: &str| {
        let words = shell_words::split(line).unwrap();
        let file = words.iter().skip_while(|it| *it != ">").nth(1).cloned();
        let ours = words.iter().take_while(|it| !["|", ">", "&&"].contains(&it.as_str()));
        (shell_words::join(ours), file)
    };
    let typed = block.lines().filter(|line| !line.contains("$@"));
    typed.filter_map(|line| line.strip_prefix("ado ")).map(command).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn every_line_parses() {
    let user = User::new();
    for path in glob::glob(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/*.md")).unwrap() {
        for (line, _) in blocks(&page(path.unwrap()), "sh").flat_map(commands) {
            // What is wrong before `--help` is reported in its place.
            let ours = line.split(" -- ").next().unwrap();
            let ran = user.ado(ours).arg("--help").stdin("Text").run();
            let is_elsewhere = line.starts_with("morning") || ran.stderr.contains("cannot read");
            assert!(ran.code == 0 || is_elsewhere, "ado {line}\n{}", ran.stderr);
        }
    }
}

#[test]
fn the_lines_for_the_demo_organization_work_in_order() {
    let paths = RUNNABLE.split(' ').map(|name| format!("docs/{name}.md"));
    for page in paths.chain(["README.md".into()]).map(page) {
        for lines in blocks(&page, "sh").map(commands).filter(|it| !it.is_empty()) {
            let org = Org::with_items(420);
            org.settings(serde_json::json!({"step_ms": 1}));
            let user = User::of(&org);
            for file in ["steps.md", "failover.md", "trace.log", "shot.png"] {
                user.write(file, "Text");
            }
            for file in ["triage.wiql", "stale.wiql"] {
                user.write(file, "SELECT [System.Id] FROM WorkItems WHERE [System.Id] < 4");
            }
            user.write("plan.yaml", blocks(&page, "yaml").next().unwrap_or_default());
            if lines.iter().any(|(line, _)| line.contains("--local") || line.starts_with("export"))
            {
                user.ado("sync").ok();
            }
            for (line, file) in lines.iter().filter(|it| !it.0.contains("--ai") && it.0 != "chat") {
                let mut ran = user.ado(line).run();
                if ran.code == 7 {
                    ran = user.ado(line).arg("--yes").run();
                }
                // 1 without an error is the answer "no".
                assert!(ran.code <= 1 && !ran.stderr.contains("error:"), "ado {line}\n{ran:?}");
                file.iter().for_each(|file| drop(user.write(file, &ran.stdout)));
            }
        }
    }
}
