//! One command line, with an organization and a user of its own.

use std::collections::BTreeSet;
use std::io::{Read, Write};

use serde_json::{Value, json};

use crate::support::{Org, Ran, Run, User};

/// The demo's value for each placeholder.
const VALUES: &[(&str, &str)] = &[
    ("YourProject", "Dock Yard"),
    (r"MyProject\Web", r"Dock Yard\Gate"),
    (r"Project\Team", r"Dock Yard\Cranes"),
    ("Alpha", "Dock Yard"),
    ("Beta", "Fleet"),
    ("Custom.Effort", "Custom.Notes"),
    ("Custom.Sprint", "Custom.DevelopmentNotes"),
    ("John Smith", "Jane Doe"),
    ("user@", "priya.raman@"),
    ("12345", "4"),
    ("1234", "7"),
    ("1235", "4"),
    ("61123", "1"),
    ("62434", "9"),
    ("67154", "11"),
    ("6789", "2"),
    ("73541", "7"),
    ("ID...", "7"),
    ("ID", "42"),
    ("QUERY", "SELECT [System.Id] FROM WorkItems WHERE [System.State] = 'New'"),
    ("<text>", "open bugs"),
    ("<method>", "pat"),
    ("<token>", "demo"),
    ("<key>", "a-made-up-key"),
    ("<DIR>", "elsewhere"),
];

pub const ME: &str = "robin.okafor@example.com";
const ITEMS: u32 = 40;
/// The id that the first new item gets.
pub const NEW: u32 = ITEMS + 1;

pub struct Case {
    pub user: User,
    pub org: Org,
    /// The whole pipeline.
    words: Vec<String>,
    asked_about: BTreeSet<String>,
    has_run: bool,
}

impl Case {
    pub fn new(line: &str) -> Self {
        let org = Org::with_items(ITEMS);
        // A synopsis has `[--flag]` and `…`.
        let word = |it: String| if it.starts_with("[-") { it.replace(['[', ']'], "") } else { it };
        let words = shell_words::split(line).unwrap().into_iter().filter(|it| it != "…").map(word);
        let (user, words, url) = (User::of(&org), words.collect(), org.url.clone());
        let mut case = Self { user, org, words, asked_about: BTreeSet::new(), has_run: false };
        VALUES.iter().for_each(|(placeholder, value)| case.fill(placeholder, value));
        case.fill("https://dev.azure.com/yourorg", &url);
        case
    }

    pub fn fill(&mut self, placeholder: &str, value: &str) {
        self.words.iter_mut().for_each(|word| *word = word.replace(placeholder, value));
    }

    /// The words that ado gets.
    pub fn arguments(&self) -> Vec<String> {
        let ours = self.words.split(|it| it == "|").find(|part| part[0] == "ado");
        ours.unwrap()[1..].to_vec()
    }

    pub fn argument(&self, index: usize) -> String {
        self.arguments()[index].clone()
    }

    /// What the line pipes into ado.
    pub fn echoed(&self) -> Option<String> {
        (self.words[0] == "echo").then(|| self.words[1].clone())
    }

    pub fn has(&mut self, flag: &str) -> bool {
        self.asked_about.insert(flag.into());
        self.words.iter().any(|it| it == flag)
    }

    pub fn values(&mut self, flag: &str) -> Vec<String> {
        self.has(flag);
        self.words.windows(2).filter(|it| it[0] == flag).map(|it| it[1].clone()).collect()
    }

    pub fn value(&mut self, flag: &str) -> Option<String> {
        self.values(flag).pop()
    }

    fn for_shell(&mut self) -> String {
        self.has_run = true;
        let word = |it: &String| match it.as_str() {
            "|" => it.clone(),
            "ado" => shell_words::quote(env!("CARGO_BIN_EXE_ado")).into(),
            _ => shell_words::quote(it).into(),
        };
        Vec::from_iter(self.words.iter().map(word)).join(" ")
    }

    pub fn command(&mut self) -> Run {
        let line = self.for_shell();
        self.user.program("bash", "-o pipefail -c").arg(line)
    }

    /// Standard output, of a line that must succeed.
    #[track_caller]
    pub fn ok(&mut self) -> String {
        self.command().ok()
    }

    #[track_caller]
    pub fn exits(&mut self, code: i32) -> Ran {
        self.command().exits(code)
    }

    /// Runs it in a terminal, and presses the keys that go with each prompt.
    pub fn in_terminal(&mut self, redirection: &str, dialogue: &[(&str, &str)]) {
        let line = format!("stty rows 24 cols 80; {} {redirection}", self.for_shell());
        let script = self.user.program("timeout", "120 script /dev/null -qec").arg(line);
        let (mut child, mut screen) = (script.start(), Vec::new());
        let mut output = std::io::BufReader::new(child.stdout.take().unwrap()).bytes().flatten();
        for (prompt, keys) in dialogue {
            while !screen.ends_with(prompt.as_bytes()) {
                let ended = || panic!("no `{prompt}` in {}", String::from_utf8_lossy(&screen));
                screen.push(output.next().unwrap_or_else(ended));
            }
            child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
        }
        screen.extend(output);
        assert!(child.wait().unwrap().success(), "{}", String::from_utf8_lossy(&screen));
    }

    /// Standard output, of a line that asks first unless it has `--yes`.
    pub fn agreed(&mut self) -> String {
        if self.has("--yes") {
            return self.ok();
        }
        self.exits(7);
        self.in_terminal("> answer", &[("? [", "y")]);
        self.read("answer")
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.user.directory.join(file)).unwrap_or_default()
    }

    /// As the service has it.
    pub fn item(&self, id: impl std::fmt::Display) -> Value {
        self.org.api("GET", &format!("_apis/wit/workitems/{id}?$expand=relations"), Value::Null)
    }

    /// The service's answer to WIQL.
    pub fn query(&self, wiql: &str) -> BTreeSet<u64> {
        let answer = self.org.api("POST", "Dock Yard/_apis/wit/wiql", json!({"query": wiql}));
        crate::support::ids(&answer["workItems"]).into_iter().collect()
    }

    /// The items of a project that meet all of the conditions.
    pub fn matching(&self, project: &str, conditions: &[String]) -> BTreeSet<u64> {
        let rest: String = conditions.iter().map(|it| format!(" AND {it}")).collect();
        self.query(&format!("SELECT ID FROM WorkItems WHERE [Team Project] = '{project}'{rest}"))
    }

    /// `--type` and `--state` as WIQL.
    pub fn type_and_state(&mut self) -> Vec<String> {
        let condition = |(flag, field)| {
            Some(format!("[{field}] IN ('{}')", self.value(flag)?.replace(',', "', '")))
        };
        [("--type", "Work Item Type"), ("--state", "State")]
            .map(condition)
            .into_iter()
            .flatten()
            .collect()
    }

    pub fn finish(self) {
        assert!(self.has_run, "the line was never run");
        for flag in self.arguments().iter().filter(|it| it.starts_with('-')) {
            assert!(self.asked_about.contains(flag), "nothing is expected of {flag}");
        }
        assert_eq!(self.user.trap.caught(), "");
    }
}

/// In the Agile process, a story is still in progress when it is resolved.
pub const OPEN: &str = "State NOT IN ('Closed', 'Removed') \
    AND (State <> 'Resolved' OR [Work Item Type] <> 'Bug')";

/// Without the count that ends a list.
pub fn rows(output: &str) -> impl Iterator<Item = &str> {
    output.lines().filter(|row| !row.is_empty() && !row.ends_with(" matched"))
}

/// The ids in an array of JSON, or those that begin rows of text.
pub fn listed(output: &str) -> BTreeSet<u64> {
    match serde_json::from_str::<Vec<Value>>(output) {
        Ok(rows) => rows.iter().filter_map(|row| row["id"].as_u64()).collect(),
        Err(_) => rows(output)
            .filter_map(|row| row.split_whitespace().next())
            .filter_map(|first| first.trim_start_matches('#').parse().ok())
            .collect(),
    }
}

#[track_caller]
pub fn assert_lists(output: &str, expected: &BTreeSet<u64>) {
    assert!(!expected.is_empty(), "an empty list would prove little");
    assert_eq!(&listed(output), expected, "{output}");
}

/// A field's value as people write it.
pub fn text_of(value: &Value) -> String {
    let text = value["uniqueName"].as_str().or(value.as_str()).map(String::from);
    text.or(value.as_f64().map(|it| it.to_string())).unwrap_or_default()
}
