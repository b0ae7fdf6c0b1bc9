//! Somebody who has every kind of secret, and the servers around them.

use std::path::PathBuf;
use std::sync::Mutex;

use ado_protocol::Environment;
use serde_json::{Value, json};

use super::search::{files_under, find, jwt, pat, secret};
use super::server::Server;
use crate::support::{ModelServer, Org, Ran, Run, User};

const KEY_VARIABLES: [&str; 14] = [
    "ADO_AI_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_FOUNDRY_API_KEY",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AZURE_OPENAI_API_KEY",
    "COPILOT_GITHUB_TOKEN",
    "COPILOT_PROVIDER_API_KEY",
    "DOCS_TOKEN",
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "NPM_CONFIG__AUTH",
    "OPENAI_API_KEY",
];

/// ado has only `--debug`. These are for its libraries and its children.
const VERBOSE: [(&str, &str); 2] = [("RUST_LOG", "trace"), ("RUST_BACKTRACE", "full")];

/// In order of precedence.
pub fn token_variables() -> impl Iterator<Item = &'static str> {
    Environment::PAT_VARIABLES.into_iter().chain(["SYSTEM_ACCESSTOKEN"])
}

pub struct Scene {
    pub user: User,
    pub org: Org,
    /// The organization as the user reaches it.
    pub service: Server,
    pub url: String,
    pub model: ModelServer,
    /// The model as the user reaches it.
    pub provider: Server,
    /// Must never get a secret.
    pub elsewhere: Server,
    /// The files in which secrets belong.
    holders: Mutex<Vec<PathBuf>>,
    leaks: Mutex<Vec<String>>,
}

impl Scene {
    /// In a clone, and with nothing on the `PATH` but spies.
    pub fn new() -> Self {
        let (org, model, mut user) = (Org::with_items(160), ModelServer::start(), User::new());
        let [service, provider, elsewhere] =
            [Some(&*org.root), Some(&*model.url), None].map(Server::before);
        let url = org.url.replace(&org.root, &service.url);
        let others = [secret("stored"), secret("imported"), pat("git"), jwt("az"), jwt("pwsh")];
        let tokens = Vec::from_iter(token_variables().map(secret).chain(others));
        org.settings(json!({"accepted_tokens": tokens}));

        let remote = format!("{url}/Dock%20Yard/_git/api");
        user.git(&format!("clone -q {remote} ."));
        user.git(&format!("remote set-url origin {}", with_password(&remote, "remote")));
        let root = user.directory.parent().unwrap().display().to_string();
        user.variables = vec![
            ("ADO_ORG", with_password(&url, "org")),
            ("ADO_PROJECT", ado_demo::PROJECT.into()),
            ("ALL_PROXY", with_password(&user.trap.url, "proxy")),
            ("AWS_ACCESS_KEY_ID", "MADEUP".into()),
            ("BROWSER", "browser".into()),
            ("HOME", root),
        ];
        user.variables.extend(token_variables().chain(KEY_VARIABLES).map(|it| (it, secret(it))));
        user.variables.extend(VERBOSE.map(|(name, value)| (name, value.into())));
        let holders = [user.directory.join(".git/config"), user.home.join("credentials.json")];
        let (holders, leaks) = (Mutex::new(holders.into()), Mutex::default());
        let mut scene =
            Self { user, org, service, url, model, provider, elsewhere, holders, leaks };

        for program in ["git", "bash", "sh"] {
            scene.spy(program, &format!("exec {program} \"$@\""));
        }
        scene.spy("browser", "");
        scene.spy("az", &format!(r#"echo '{{"accessToken": "{}"}}'"#, jwt("az")));
        scene.spy("pwsh", &format!(r#"echo '{{"accessToken": "{}"}}'"#, jwt("pwsh")));
        let bin = scene.path("../bin").display().to_string();
        scene.user.variables.push(("PATH", bin));
        scene.choose_model("--approach ollama --model scripted");
        scene
    }

    pub fn choose_model(&self, flags: &str) {
        self.ok(&format!("config ai set {flags} --endpoint {}", self.provider.url));
    }

    /// From the working directory.
    pub fn path(&self, path: &str) -> PathBuf {
        match path.strip_prefix("../") {
            Some(rest) => self.user.directory.with_file_name(rest),
            None => self.user.directory.join(path),
        }
    }

    /// Writes a file in which secrets belong.
    pub fn plant(&self, path: &str, content: impl ToString) {
        self.holders.lock().unwrap().push(self.user.write(self.path(path), content.to_string()));
    }

    /// A program that notes its arguments and its variables, and then runs `script`.
    pub fn spy(&self, name: &str, script: &str) {
        let (source, program) = (format!("../spies/{name}"), format!("../bin/{name}"));
        let notes = self.path(&format!("../spies/{name}.notes"));
        let path = std::env::var("PATH").unwrap();
        let noting =
            format!("printf '%s\\n' \"$(env)\" \"arguments: $*\" >> '{}'", notes.display());
        self.plant(&source, format!("#!/bin/sh\nexport PATH='{path}'\n{noting}\n{script}\n"));
        std::fs::create_dir_all(self.path("../bin")).unwrap();
        // A file that this process wrote may still be open in another test's fork: "busy".
        self.user.program("install", &format!("{source} {program}")).env("PATH", path).ok();
        self.holders.lock().unwrap().extend([notes, self.path(&program)]);
    }

    /// What that program was started with, since this was last asked.
    pub fn spied(&self, name: &str) -> String {
        let notes = self.path(&format!("../spies/{name}.notes"));
        let noted = std::fs::read_to_string(&notes).unwrap_or_default();
        let _ = std::fs::remove_file(notes);
        noted
    }

    pub fn ado(&self, line: &str) -> Run {
        self.user.ado(&format!("--debug {line}"))
    }

    /// Runs it, and searches what it prints.
    pub fn run(&self, what: &str, command: Run) -> Ran {
        let ran = command.run();
        self.search(what, &format!("{}\n{}", ran.stdout, ran.stderr));
        ran
    }

    /// All that it prints, as text and as JSON.
    pub fn says_with(&self, line: &str, adjust: impl Fn(Run) -> Run) -> String {
        let both = ["", "--json "].map(|format| {
            let ran = self.run(line, adjust(self.ado(&format!("{format}{line}"))));
            ran.stdout + &ran.stderr
        });
        both.concat()
    }

    pub fn says(&self, line: &str) -> String {
        self.says_with(line, |command| command)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line, self.ado(line));
        assert_eq!(ran.code, 0, "{line}\n{ran:?}");
        ran.stdout
    }

    /// A leak fails the test at its [end](Self::finish), so that one run shows them all.
    pub fn search(&self, what: &str, text: &str) {
        self.leaks.lock().unwrap().extend(find(text).map(|found| format!("{what}: …{found}…")));
    }

    /// Searches a program's arguments and variables. Whatever uses the network needs the proxy.
    pub fn search_start(&self, what: &str, noted: &str, needed: &[&str]) {
        let is_needed = |line: &str| {
            let name = line.split('=').next().unwrap().to_uppercase();
            name.ends_with("_PROXY") || needed.iter().any(|start| name.starts_with(start))
        };
        self.search(what, &Vec::from_iter(noted.lines().filter(|it| !is_needed(it))).join("\n"));
    }

    /// Searches all that was kept or sent. The daemon still runs, so its databases have a WAL.
    #[track_caller]
    pub fn finish(&self) {
        let files = files_under(self.user.directory.parent().unwrap());
        for file in files.iter().filter(|it| !self.holders.lock().unwrap().contains(it)) {
            let bytes = std::fs::read(file).unwrap_or_default();
            self.search(&file.display().to_string(), &String::from_utf8_lossy(&bytes));
        }
        for program in ["az", "bash", "browser", "git", "pwsh", "sh"] {
            self.search_start(program, &self.spied(program), &[]);
        }
        for asked in self.model.asked() {
            self.search("a prompt", &format!("{} {}", asked.path, asked.body));
        }
        for mut request in self.org.requests("") {
            request["token"].take();
            self.search("a request", &request.to_string());
        }
        // Many are ill-formed on purpose, and so are not for the check against the specification.
        self.org.control("DELETE", "requests", Value::Null);
        self.search("the second server", &self.elsewhere.heard());
        assert_eq!(self.user.trap.caught(), "");
        let leaks = self.leaks.lock().unwrap();
        assert!(leaks.is_empty(), "{} leaks:\n{}", leaks.len(), leaks.join("\n"));
    }
}

pub fn with_password(url: &str, name: &str) -> String {
    url.replacen("://", &format!("://robin:{}@", secret(name)), 1)
}
