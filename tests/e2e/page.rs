//! `ado chat --webui`, as its script calls it. A browser tries it in `tests/real`.

use std::io::{BufRead, BufReader};
use std::process::Child;

use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::chat::{ask, sessions, start, stored, trail_off};
use crate::support::{ModelServer, Run, User, assert_has};

pub struct Page {
    process: Child,
    pub address: String,
    runtime: Runtime,
}

impl Page {
    pub fn open(user: &User, flags: &str) -> Self {
        Self::of(user.ado(&format!("chat --webui --no-browser --skip-model-checks {flags}")))
    }

    pub fn of(command: Run) -> Self {
        let (mut process, mut address) = (command.start(), String::new());
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Self { process, address: address.trim().into(), runtime }
    }

    fn post(&self, route: &str, headers: &[(&str, &str)], body: &Value) -> (u16, String) {
        let (base, _) = self.address.split_once('#').unwrap();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request = client.post(format!("{base}api/{route}")).body(body.to_string());
        let headers = [("content-type", "application/json")].iter().chain(headers);
        let request = headers.fold(request, |it, (name, value)| it.header(*name, *value));
        self.runtime.block_on(async {
            let Ok(response) = request.send().await else { return (0, "no answer".into()) };
            assert_has(&format!("{:?}", response.headers()), &["default-src 'none'"]);
            (response.status().as_u16(), response.text().await.unwrap())
        })
    }

    fn bearer(&self) -> String {
        format!("Bearer {}", self.address.split_once('#').unwrap().1)
    }

    pub fn try_to(&self, route: &str, body: Value) -> Result<Value, String> {
        match self.post(route, &[("authorization", &self.bearer())], &body) {
            (200, text) => Ok(serde_json::from_str(&text).unwrap()),
            (_, text) => Err(text),
        }
    }

    fn act(&self, act: Value) -> &Self {
        self.try_to("act", act).unwrap();
        self
    }

    pub fn send(&self, text: &str) -> &Self {
        self.act(json!({"type": "send", "text": text}))
    }

    /// All of the entries, once the board is as wanted.
    fn when(&self, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        loop {
            let board = self.try_to("changes", json!(0)).unwrap();
            if is_wanted(&board) {
                return board["entries"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| it[1].clone())
                    .collect();
            }
            self.try_to("changes", board["version"].clone()).unwrap();
        }
    }

    pub fn at_rest(&self) -> Vec<Value> {
        self.when(|board| board["busy"] == false)
    }

    fn showing(&self, text: &str) -> Vec<Value> {
        self.when(|board| board["entries"].to_string().contains(text))
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn only_the_page_itself_with_this_launchs_token_is_answered() {
    let user = User::new();
    let _model = ModelServer::of(&user);
    let (page, other) =
        (Page::open(&user, "--temporary-chat"), Page::open(&user, "--temporary-chat"));
    let (origin, _) = page.address.split_once("/#").unwrap();
    assert!(origin.starts_with("http://127.0.0.1:"));
    let (ours, theirs) = (page.bearer(), other.bearer());
    for route in ["enter", "changes", "sessions", "complete", "act"] {
        let status = |headers: &[_]| page.post(route, headers, &json!(0)).0;
        assert_eq!([status(&[]), status(&[("authorization", &*theirs)])], [401, 401]);
        for foreign in
            [("origin", "https://example.com"), ("origin", "null"), ("host", "example.com")]
        {
            assert_eq!(status(&[("authorization", &*ours), foreign]), 403);
        }
    }
    assert_eq!(
        page.post("changes", &[("authorization", &ours), ("origin", origin)], &json!(0)).0,
        200
    );
    let port = origin.rsplit(':').next().unwrap();
    assert_has(&user.ado("chat --webui --port").arg(port).fails(2), &["cannot listen", "--port"]);
}

#[cfg(unix)]
#[test]
fn the_browser_is_given_an_address_that_works_once() {
    let user = User::new();
    let _model = ModelServer::of(&user);
    let browser = user.write("browser", "#!/bin/sh\necho \"$1\" > new; mv new opened");
    user.program("chmod", "+x browser").ok();
    let page = Page::of(user.ado("chat --webui --skip-model-checks").env("BROWSER", browser));
    let file = user.directory.join("opened");
    crate::support::wait_until("the browser has started", || file.exists());
    let opened = std::fs::read_to_string(file).unwrap();
    let ticket = format!("Bearer {}", opened.trim().split_once('#').unwrap().1);
    let post = |route| page.post(route, &[("authorization", &ticket)], &json!(0));
    assert_eq!(post("changes").0, 401);
    assert!(page.address.ends_with(post("enter").1.trim_matches('"')));
    assert_eq!(post("enter").0, 401);
}

#[test]
fn markdown_becomes_html_that_runs_nothing_and_loads_nothing() {
    let user = User::new();
    let model = ModelServer::of(&user);
    let page = Page::open(&user, "--temporary-chat");
    let html = |markdown: &str| {
        model.say(markdown);
        page.send("Say it.").at_rest().pop().unwrap()["html"].as_str().unwrap().trim().to_owned()
    };
    let link = r#"<a href="https://a.example/b" title="https://a.example/b">"#;
    let cases = [
        ("[x](https://a.example/b 'Safe')", format!("<p>{link}x</a></p>")),
        ("See https://a.example/b.", format!("<p>See {link}https://a.example/b</a>.</p>")),
        ("[![alt](https://a.example/i)](https://a.example/b)", format!("<p>{link}alt</a></p>")),
        ("[a](JavaScript:x) [b](//a.example) [c](/api) <data:x>", "<p>a b c data:x</p>".into()),
        ("a <img src=x onerror=y>", "<p>a &lt;img src=x onerror=y&gt;</p>".into()),
        ("<script>x</script>", "<pre><code>&lt;script&gt;x&lt;/script&gt;</code></pre>".into()),
    ];
    for (markdown, expected) in cases {
        assert_eq!(html(markdown), expected);
    }
    assert_has(&html("|a|\n|-:|\n|1|"), &[r#"<td data-align="text-align: right">1</td>"#]);

    let pieces =
        ["<img ", "<b>", "![a](", "[a](", "javascript:x", "http://a\"b", ")", "\n\n", "```", "\n"];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..10 {
        let made = html(&String::from_iter((0..300).filter_map(|_| random.choice(pieces))));
        for tag in made.split('<').skip(1).map(|it| it.split('>').next().unwrap()) {
            let name = tag.trim_start_matches('/').split(' ').next().unwrap();
            assert!(["p", "a", "br", "pre", "code"].contains(&name), "{tag}");
            assert!(!tag.starts_with("a ") || tag.starts_with("a href=\"http://"), "{tag}");
        }
    }
}

#[test]
fn a_turn_can_be_approved_and_stopped_also_without_a_daemon() {
    let (_org, user, model) = start();
    for (flags, title) in [("", "Zeppelin"), ("--no-daemon", "Blimp")] {
        let page = Page::open(&user, &format!("--temporary-chat {flags}"));
        model.call("work_item_update", json!({"id": "7", "title": title}));
        trail_off(&model, "It is **now");
        let card = page.send("Retitle it.").showing("waiting").pop().unwrap();
        assert_has(&card.to_string(), &[&format!("→ {title}")]);
        assert_has(
            &page.try_to("act", json!({"type": "send", "text": "x"})).unwrap_err(),
            &["still"],
        );
        page.act(json!({"type": "answer", "approval": card["approval"]["id"], "allow": true}));
        page.showing("It is");
        let entries = page.act(json!({"type": "stop"})).at_rest();
        assert_eq!([&entries[1]["standing"], &entries[2]["verdict"]], ["done", "allowed"]);
        assert_eq!(user.ado("wi 7").json()["fields"]["System.Title"], title);
    }
}

#[test]
fn a_turn_in_which_the_daemon_dies_claims_no_change_and_the_chat_goes_on() {
    let (_org, user, model) = start();
    let page = Page::open(&user, "");
    trail_off(&model, "It is");
    page.send("What of 7?").showing("It is");
    user.kill_daemon();
    let said = page.at_rest().pop().unwrap().to_string();
    assert_has(&said, &["went away during the turn"]);
    assert!(!said.contains("outcome"), "{said}");
    model.say("Open.");
    page.send("Well?").showing("Open.");
}

#[test]
fn the_page_holds_one_session_and_switches_renames_and_deletes() {
    let user = User::new();
    let model = ModelServer::of(&user);
    let (first, second) =
        (stored(&user, &model, "One?", "First"), stored(&user, &model, "Two?", "Second"));
    let mut page = Page::open(&user, "--continue-last-session");
    assert_eq!(page.at_rest()[0]["text"], "Two?");
    assert_has(&ask(&user, &format!("--continue-session {second}"), "Hi").fails(6), &["browser"]);
    assert_eq!(page.act(json!({"type": "switch", "name": first})).at_rest()[0]["text"], "One?");

    let other = Page::open(&user, &format!("--continue-session {second}"));
    for verb in ["switch", "delete"] {
        let refused = page.try_to("act", json!({"type": verb, "name": second})).unwrap_err();
        assert_has(&refused, &[&format!("process {}", other.process.id())]);
    }
    page.act(json!({"type": "rename", "name": first, "title": "Cranes"}));
    let current = page.try_to("sessions", json!(9)).unwrap()["state"]["session"].take();
    assert_eq!(current["title"], "Cranes");
    assert!(page.act(json!({"type": "delete", "name": current["name"]})).at_rest().is_empty());

    // It can leave before it has answered.
    page.try_to("act", json!({"type": "send", "text": "/exit"})).ok();
    assert!(page.process.wait().unwrap().success());
    assert_eq!(Vec::from_iter(sessions(&user).iter().map(|it| &it["name"])), [&json!(second)]);
}

#[test]
fn a_temporary_page_makes_no_file_of_sessions() {
    let user = User::new();
    let _model = ModelServer::of(&user);
    let page = Page::open(&user, "--temporary-chat");
    assert_eq!(page.try_to("sessions", json!(50)).unwrap()["sessions"], json!([]));
    assert!(!user.home.join("sessions").exists());
}
