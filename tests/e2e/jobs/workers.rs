//! Who does a job. Each keeps its calls, to count them and hold them against the manual.

use serde_json::{Value, json};

use crate::mcp::host::{Host, text};
use crate::support::User;

const MANUAL: &str = include_str!("../../../docs/jobs.md");
const MOST_CALLS: usize = 6;

/// Somebody with a shell, who reads what a command prints.
pub struct Person<'a> {
    user: &'a User,
    calls: Vec<String>,
}

impl<'a> Person<'a> {
    pub fn new(user: &'a User) -> Self {
        Self { user, calls: Vec::new() }
    }

    #[track_caller]
    pub fn runs(&mut self, command: &str) -> String {
        self.runs_to(0, command)
    }

    /// Standard output and then standard error, of a command that must exit with `code`.
    #[track_caller]
    pub fn runs_to(&mut self, code: i32, command: &str) -> String {
        self.calls.push(format!("ado {command}"));
        let ran = self.user.ado(command).exits(code);
        ran.stdout + &ran.stderr
    }

    #[track_caller]
    pub fn has_done(self, job: &str) {
        assert_follows_recipe(job, 1, &self.calls);
    }
}

/// A model with the default tools and safety level, whose user allows each write.
pub struct Agent {
    host: Host,
    tools: Vec<Value>,
    /// All that it has been told of operations that have no tool.
    told: String,
    calls: Vec<String>,
}

impl Agent {
    pub fn new(user: &User) -> Self {
        let mut host = Host::open(user.ado("mcp --wait 600"), json!({"elicitation": {}}));
        let tools = host.tools();
        let told = tools.iter().map(|tool| tool["description"].as_str().unwrap()).collect();
        Self { host, tools, told, calls: Vec::new() }
    }

    /// Nobody may be asked anything.
    #[track_caller]
    pub fn reads(&mut self, name: &str, arguments: Value) -> String {
        let call = self.send("call_read", name, arguments);
        self.answer(call)
    }

    /// The user must be asked first, in words that have `shown`.
    #[track_caller]
    pub fn writes(&mut self, name: &str, arguments: Value, shown: &str) -> String {
        let call = self.send("call_write", name, arguments);
        let question = self.host.receive();
        assert_eq!(question["method"], "elicitation/create", "{question}");
        assert!(question["params"]["message"].as_str().unwrap().contains(shown), "{question}");
        let yes = json!({"action": "accept", "content": {"allow": true}});
        self.host.write(json!({"jsonrpc": "2.0", "id": question["id"], "result": yes}).to_string());
        self.answer(call)
    }

    #[track_caller]
    pub fn has_done(self, job: &str) {
        assert_follows_recipe(job, 2, &self.calls);
    }

    /// It can use only an operation, and only arguments, that it has been told of.
    #[track_caller]
    fn send(&mut self, caller: &str, name: &str, arguments: Value) -> u64 {
        self.calls.push(name.into());
        let mut given = arguments.as_object().unwrap().keys();
        let call = if let Some(tool) = self.tools.iter().find(|tool| tool["name"] == name) {
            assert!(given.all(|it| tool["inputSchema"]["properties"].get(it).is_some()), "{tool}");
            json!({"name": name, "arguments": arguments})
        } else {
            let (_, rest) = self.told.split_once(&format!(" {name}(")).expect("it was not named");
            let known = Vec::from_iter(rest.split(')').next().unwrap().split([',', ' ', '?', ':']));
            assert!(given.all(|it| known.contains(&it.as_str())), "{name} takes {known:?}");
            json!({"name": caller, "arguments": {"name": name, "arguments": arguments.to_string()}})
        };
        self.host.send("tools/call", call)
    }

    #[track_caller]
    fn answer(&mut self, call: u64) -> String {
        let answer = text(&self.host.response_to(call)["result"], false);
        self.told += &answer;
        answer
    }
}

/// `column` is that of the job's table in the manual.
#[track_caller]
fn assert_follows_recipe(job: &str, column: usize, calls: &[String]) {
    assert!(calls.len() <= MOST_CALLS, "too many calls: {calls:#?}");
    let section = MANUAL.split("\n## ").find(|it| it.starts_with(job)).expect("no such job");
    let recipe = section.lines().filter_map(|row| row.split('|').nth(column)?.split('`').nth(1));
    assert_eq!(Vec::from_iter(recipe), calls, "docs/jobs.md has other calls");
}
