//! What holds for every command, checked by walking the reference that the binary generates.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::{ModelServer, Org, User};

/// The arguments of the commands that need some. The others are run bare.
const ARGUMENTS: &str = include_str!("consistency.txt");

/// Other names for what `--top`, `--output` and the like are.
const RIVALS: [&str; 7] = ["limit", "out", "assigned", "iteration", "overwrite", "query", "days"];

/// These speak a protocol of their own, or a shell's language.
const WITHOUT_JSON: [&str; 6] =
    ["demo serve", "mcp", "lsp", "daemon run", "daemon render", "completions"];

/// These have nothing to act on by the time that they are run.
const REFUSED: [&str; 4] = ["pending allow", "pending deny", "trust revoke", "config ai test"];

/// The routes that read by POST.
const QUERIES: [&str; 7] = [
    "/wiql",
    "/blobs",
    "/workitemsbatch",
    "/identitypicker",
    "/pagesbatch",
    "/preview",
    "validateonly=true",
];

/// Each command, with each of its arguments as in `-n, --top N`.
fn tree() -> Vec<(String, Vec<String>)> {
    let reference = User::new().ado("config ai skills show cli").ok();
    let command = |section: &str| {
        let usages = section.lines().filter_map(|it| it.strip_prefix("- `")?.split('`').next());
        (section.lines().next().unwrap().into(), usages.map(Into::into).collect())
    };
    reference.split("\n## ado ").skip(1).map(command).collect()
}

#[test]
fn a_flag_has_the_same_letter_everywhere_and_no_rival() {
    let mut letters = BTreeMap::<_, BTreeSet<_>>::new();
    for (command, usages) in tree() {
        for usage in usages.iter().filter(|it| it.starts_with('-')) {
            let (letter, rest) = usage.split_once("--").unwrap();
            let flag = rest.split(' ').next().unwrap();
            // A column's limit is on its work in progress.
            assert!(!RIVALS.contains(&flag) || command == "board set-column", "{command} {usage}");
            letters.entry(flag.to_owned()).or_default().insert(letter.to_owned());
        }
    }
    // Only a chat session's name has one, as other tools spell it.
    letters.retain(|flag, letters| letters.len() > 1 && flag != "name");
    assert_eq!(letters, BTreeMap::new());
}

#[test]
fn every_command_answers_in_json_and_none_writes_in_a_dry_run() {
    let org = Org::with_items(330);
    let user = User::of(&org);
    let model = ModelServer::of(&user);
    crate::chat::stored(&user, &model, "Hello", "Greeting");
    let session = crate::chat::sessions(&user)[0]["name"].as_str().unwrap().to_owned();
    model.say("Hello.").say("---\ndescription: D\n---\n{{ items | length }}");
    user.clone_of(&org, "api");
    user.write("mine.jinja", "---\ndescription: D\n---\nHello");
    org.delete_item(21, false);
    let comment = user.ado("wi comment 7 Mine").json()["id"].to_string();
    for line in ["sync", "test start 5", "wi update 7 --priority 3"] {
        user.ado(line).ok();
    }
    org.forget_requests();

    let arguments = ARGUMENTS.replace("$ORG", &org.url).replace("$SESSION", &session);
    let arguments = arguments.replace("$COMMENT", &comment);
    let arguments: BTreeMap<_, _> = arguments.lines().flat_map(|it| it.split_once(": ")).collect();
    let mut faults = Vec::new();
    for (command, usages) in tree().iter().filter(|(it, _)| !WITHOUT_JSON.contains(&&**it)) {
        // With --ai, a dry run only shows how the question is read.
        let has = |flag: &str| usages.iter().any(|it| it.starts_with(flag));
        let dry_run = if has("--dry-run") && !has("--ai") { "--dry-run" } else { "" };
        let given = arguments.get(&**command).unwrap_or(&"");
        let ran = user.ado(&format!("{command} {given} {dry_run} --json")).stdin("Hello").run();
        let values = serde_json::Deserializer::from_str(&ran.stdout).into_iter::<Value>();
        let count = values.collect::<Result<Vec<_>, _>>().map_or(0, |all| all.len());
        // The tour is several commands.
        let is_json = count == 1 || count > 1 && command == "demo";
        let is_right = match REFUSED.contains(&&**command) {
            true => ran.stdout.is_empty() && ran.stderr.contains("\nhint: "),
            false => is_json && !ran.stderr.contains("error:"),
        };
        if !is_right {
            faults.push(format!("ado {command} {given}\n{:.200}{}", ran.stdout, ran.stderr));
        }
        for request in org
            .requests("")
            .iter()
            .filter(|it| !["GET", "HEAD", "OPTIONS"].contains(&it["method"].as_str().unwrap()))
        {
            let path = request["path"].as_str().unwrap().to_lowercase();
            if !QUERIES.iter().any(|it| path.contains(it)) {
                faults.push(format!("ado {command} wrote to {path}"));
            }
        }
        org.forget_requests();
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_number_that_names_nothing_gets_the_next_step() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync").ok();
    let by_number = ARGUMENTS.lines().flat_map(|it| it.split_once(": "));
    for (command, _) in by_number.filter(|(_, given)| given.parse::<u32>().is_ok()) {
        let ran = user.ado(&format!("{command} 99999")).run();
        assert!(ran.code != 0 && ran.stderr.contains("\nhint: "), "ado {command}\n{ran:?}");
    }
}

#[test]
fn a_value_is_spelt_alike_wherever_it_is_taken() {
    let org = Org::with_items(120);
    let user = User::of(&org);
    user.ado("sync").ok();
    let api = format!("{}/Dock%20Yard/_git/api", org.url);
    let alike: &[&[&str]] = &[
        &["wi list --mine", "wi list --assigned me", "wi list --assignee @Me --local"],
        &["grep . --assigned-to 'Robin Okafor'", "grep . --assigned me"],
        &[
            "wi list --all --sprint 'Sprint 26'",
            "wi list --all --iteration 26",
            "wi list --all --sprint previous",
            "wi list --all --sprint previous --local",
        ],
        &["bugs -n 2 -s active", "wi list -t bug --limit 2 --status Active"],
        &["children 1", "children '#1'", "children AB#1"],
        &["prs --repo api --status all", &format!("prs --repo {api} --project Fleet -s ALL")],
        &["wi 4 7", "wi show 4 7"],
        &["bugs --format markdown", "bugs --format MD"],
        &["wi update 7 --sprint 'Sprint 26' --dry-run", "wi update 7 --sprint previous --dry-run"],
    ];
    for lines in alike {
        let answers = Vec::from_iter(lines.iter().map(|line| user.ado(line).ok()));
        assert!(answers.iter().all(|it| !it.is_empty() && *it == answers[0]), "{lines:?}");
    }
}
