//! Front matter and prompt arguments, as people write them.

use ado_protocol::prompts::Prompt;
use ado_protocol::{front_matter, skill};
use serde_json::Value;

use super::{context, problems, temporary};
use crate::support::{ModelServer, User, assert_has};

fn answer(file: &str, typed: &str) -> String {
    Prompt::parse("p", file).unwrap().answer(typed).unwrap()
}

#[test]
fn both_styles_of_placeholder_are_filled() {
    let typed = r#"#42 "Sprint 12" Dock\Cranes it's"#;
    assert_eq!(
        answer("{{2}}|{{ 1 }}|{{9}}|{{query}}|$1 costs $5", typed),
        format!("Sprint 12|#42|{{{{9}}}}|{typed}|$1 costs $5")
    );
    assert_eq!(answer("$2|${@:3}|${9:-main}", typed), r"Sprint 12|Dock\Cranes it's|main");
    assert_eq!(answer("{{query}} {{1}}", "{{1}}"), "{{1}} {{1}}");
}

#[test]
fn no_typed_word_is_lost_and_a_missing_one_is_named() {
    assert_eq!(answer("Plan $1.", "Sprint 12"), "Plan Sprint.\n\nArguments: Sprint 12");
    assert_eq!(answer("Plan.", ""), "Plan.");
    assert_eq!(answer("---\nargument-hint: <id> [why]\n---\n$1$2 costs $5", "7"), "7 costs $5");
    let prompt = Prompt::parse("p", "---\nargument-hint: <id> <state> [why]\n---\n$@").unwrap();
    let error = prompt.answer("7").unwrap_err().to_string();
    assert_eq!(error, "the prompt `p` needs `state` (type /p <id> <state> [why])");
}

#[test]
fn a_skill_reads_the_same_however_it_was_saved() {
    let clean = "---\nname: ship\ndescription: \"Use when: a café ships\"\n---\nGo.\n";
    let utf16 = [0xfeff].into_iter().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes);
    let saved = [
        clean.into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        format!("\n\n{}", clean.replace("---", "--- ")).into(),
        clean.replace('"', "").into(),
        clean
            .replace("\"Use when: ", ">\n  Use when:\n  ")
            .replace(":\n  a", ": a")
            .replace('"', "")
            .into(),
        utf16.collect(),
    ];
    let user = User::new();
    for (at, bytes) in saved.iter().enumerate() {
        user.write(format!(".claude/skills/{at}/SKILL.md"), bytes);
    }
    let found = context(&user);
    for at in 0..saved.len() {
        assert_eq!(found["assets"][at]["description"], "Use when: a café ships", "{at}: {found}");
    }
    let hinted = Prompt::parse("p", "---\nargument-hint: [id] [why]\n---\n$@").unwrap();
    assert_eq!(hinted.hint, "[id] [why]");
}

#[test]
fn only_the_external_parts_of_a_skill_are_dropped() {
    let text =
        "A\n<!-- external-only -->\nB\n<!-- /external-only -->\nC\n<!-- external-only -->\nD";
    assert_eq!(skill::without_external_parts(text), "A\nC\n\nD");
}

#[test]
fn any_text_is_read_or_refused_with_one_of_its_lines() {
    let pieces = [
        "---\n",
        "--- ",
        "\n",
        "a: b",
        ": ",
        "é",
        "[",
        "\"",
        "{{1}}",
        "${@:0}",
        "$99999999999999999999",
        " ",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..150 {
        let mut text =
            || String::from_iter((0..random.usize(..9)).filter_map(|_| random.choice(pieces)));
        let (file, typed) = (format!("---\n{}---\n{}", text(), text()), text());
        match front_matter::split::<Value>(&file) {
            Ok((_, body)) => assert!(file.trim_end().ends_with(body), "{file:?}"),
            Err(error) => {
                let line = error.message.split([' ', ':']).nth(1).unwrap().parse().unwrap();
                assert!((1..=file.lines().count()).contains(&line), "{file:?}: {error}");
            }
        }
        if let Ok(prompt) = Prompt::parse("p", &file) {
            prompt.answer(&typed).unwrap();
        }
    }
}

#[test]
fn a_limit_holds_however_its_key_is_spelt() {
    let user = User::new();
    let model = ModelServer::of(&user);
    for key in ["AllowedTools", "Allowed-Tools", "allowed_tools"] {
        let text = format!("---\nName: x\nDESCRIPTION: y\n{key}: [wiql]\n---\nGo.");
        user.write(".agents/skills/x/SKILL.md", text);
        model.say("Gone.");
        assert_has(&temporary(&user, "/skill:x").exits(0).stderr, &["allows only `wiql`"]);
    }
}

#[test]
fn a_prompt_that_a_command_would_hide_is_named() {
    let user = User::new();
    for name in ["Help", "clear", "skills"] {
        user.write(format!(".agents/prompts/{name}.md"), "Text.");
    }
    assert_eq!(problems(&user).matches("is a command of ado's own").count(), 3);
}
