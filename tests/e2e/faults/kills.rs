//! Kills the daemon in the middle of syncs, writes and chats. What it had acknowledged is there
//! exactly once, and what it had not is there once at most.

use std::thread;
use std::time::Instant;

use fastrand::Rng;
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{Daemon, by};
use crate::chat::Chat;
use crate::support::{ModelServer, Org, Socket, User};

#[test]
fn nothing_acknowledged_is_lost_or_doubled_in_a_few_kills() {
    series(0, 9);
}

#[test]
#[ignore = "takes a minute"]
fn nothing_acknowledged_is_lost_or_doubled_in_200_kills() {
    (1..=10).for_each(|seed| series(seed, 20));
}

/// One step of some work. `None` if the daemon died before it had answered.
type Step = fn(&mut World, &mut Socket) -> Option<()>;

fn series(seed: u64, kills: usize) {
    println!("seed {seed}");
    let (org, mut random) = (Org::with_items(60), Rng::with_seed(seed));
    let user = User::of(&org);
    user.configure("safety = 'open'");
    let mut daemon = Daemon::of(&user);
    let (model, chat) = (ModelServer::of(&user), Chat::titled(&user).id);
    let mut world = World { org, user, model, chat, count: 0, acknowledged: Vec::new() };

    // A kill comes at a share of the time that a step takes on this machine.
    let steps: [Step; 3] = [World::sync, World::write, World::chat];
    let lengths = steps.map(|step| {
        let began = Instant::now();
        step(&mut world, &mut daemon.connect()).unwrap();
        began.elapsed()
    });
    for kill in 0..kills {
        let (step, length) = (steps[kill % 3], lengths[kill % 3]);
        if kill % 6 == 0 {
            daemon.kill();
            std::fs::remove_dir_all(world.user.mirror_file().parent().unwrap()).unwrap();
            daemon = Daemon::of(&world.user);
            // So that the sync to be killed is a first one, and there is a file to look at.
            world.user.ado("fetch 7").ok();
        }
        let mut socket = daemon.connect();
        let share = random.f64() * if kill % 3 == 0 { 1.0 } else { 3.0 };
        thread::scope(|scope| {
            scope.spawn(|| while step(&mut world, &mut socket).is_some() {});
            thread::sleep(length.mul_f64(share));
            daemon.kill();
        });
        daemon = Daemon::of(&world.user);
        if kill % 6 == 5 {
            world.check_mirror();
        }
    }
    world.chat(&mut daemon.connect()).unwrap();
    world.check_service();
    world.check_chat(&mut daemon.connect());
    world.check_mirror();
}

struct World {
    org: Org,
    user: User,
    model: ModelServer,
    chat: Value,
    count: usize,
    /// The marks of the writes and messages that were answered with success.
    acknowledged: Vec<String>,
}

impl World {
    /// A text that no other write or message has.
    fn mark(&mut self, kind: &str) -> String {
        self.count += 1;
        format!("{kind}-{:04}", self.count)
    }

    fn call(&self, socket: &mut Socket, method: &str, params: Value) -> Option<Value> {
        let mut response = socket.call(method, by(&self.user, params))?;
        let is_success = response["result"].is_object() && response["result"]["failures"].is_null();
        assert!(is_success, "{method}: {response}");
        Some(response["result"]["value"].take())
    }

    fn sync(&mut self, socket: &mut Socket) -> Option<()> {
        let (text, id) = (self.mark("Theirs"), 13 + self.count as u64 % 12);
        self.org.set_fields(id, &[("System.Title", &text)]);
        self.org.say("Dock Yard", id, &text);
        self.call(socket, "sync", json!({"full": self.count.is_multiple_of(2)})).map(drop)
    }

    fn write(&mut self, socket: &mut Socket) -> Option<()> {
        let (title, text) = (self.mark("Task"), self.mark("Comment"));
        self.call(socket, "wi.create", json!({"type": "Task", "title": title}))?;
        self.acknowledged.push(title);
        self.call(socket, "wi.comment.add", json!({"id": "7", "text": text}))?;
        self.acknowledged.push(text);
        Some(())
    }

    /// Replies that a killed turn did not fetch are left for the next.
    fn chat(&mut self, socket: &mut Socket) -> Option<()> {
        let [text, title, reply] = ["Message", "Tool", "Reply"].map(|kind| self.mark(kind));
        self.model.call("work_item_create", json!({"type": "Task", "title": title})).say(reply);
        let turn = self.call(socket, "chat.send", json!({"chat": self.chat, "text": text}))?;
        self.acknowledged.extend([text, turn["text"].as_str().unwrap().into()]);
        Some(())
    }

    /// The titles of the items that were made, and the comments on item 7.
    fn on_the_service(&self) -> Vec<String> {
        let query = "SELECT [System.Id] FROM WorkItems WHERE [System.Id] > 60";
        let found = self.org.api("POST", "_apis/wit/wiql", json!({"query": query}));
        let titles = crate::support::ids(&found["workItems"]).into_iter().map(|id| {
            let item = self.org.api("GET", &format!("_apis/wit/workitems/{id}"), Value::Null);
            item["fields"]["System.Title"].to_string()
        });
        let comments = self.org.api("GET", "Dock Yard/_apis/wit/workItems/7/comments", Value::Null);
        let comments = comments["comments"].as_array().unwrap().iter();
        titles.chain(comments.map(|it| it["text"].to_string())).collect()
    }

    fn check_service(&self) {
        let there = self.on_the_service();
        self.assert_once(&there, &["Task", "Comment"]);
        // The journal has each create that was made, and can undo those that were acknowledged.
        let journal = self.user.ado("wi journal").json();
        let journal = journal.as_array().unwrap();
        let is_whole = journal.last().unwrap()["number"] == 1;
        for title in
            there.iter().map(|it| it.trim_matches('"')).filter(|it| it.starts_with("Task-"))
        {
            let entry = journal.iter().find(|it| it["summary"].as_str().unwrap().contains(title));
            assert!(entry.is_some() || !is_whole, "the journal lacks {title}");
            if let Some(entry) = entry.filter(|_| self.acknowledged.iter().any(|it| it == title)) {
                assert_eq!(entry["status"], "can be undone");
            }
        }
    }

    fn check_chat(&self, socket: &mut Socket) {
        let history = self.call(socket, "chat.history", json!({"chat": self.chat})).unwrap();
        let events = history["events"].as_array().unwrap();
        let said = events.iter().filter_map(|it| Some(it.get("text")?.to_string()));
        self.assert_once(&said.collect::<Vec<_>>(), &["Message", "Reply"]);
        let there = self.on_the_service();
        for call in events.iter().filter(|it| it["type"] == "tool") {
            let (arguments, result) = (call["arguments"].to_string(), call["result"].to_string());
            let is_made = there.iter().any(|it| arguments.contains(it.trim_matches('"')));
            let is_doubted = result.contains("outcome is unknown");
            assert!(is_doubted || is_made == (call["standing"] == "done"), "{call}");
        }
        assert_intact(self.user.home.join("sessions/sessions.db"));
    }

    fn check_mirror(&self) {
        assert_intact(self.user.mirror_file());
        self.user.ado("sync").ok();
        self.user.assert_mirrors(&self.org, "sync", "after kills");
    }

    /// No text is `found` twice, and each acknowledged one of these kinds is there.
    fn assert_once(&self, found: &[String], kinds: &[&str]) {
        for text in found {
            assert_eq!(found.iter().filter(|it| *it == text).count(), 1, "{text} is doubled");
        }
        let is_of_kind = |mark: &&String| kinds.iter().any(|kind| mark.starts_with(kind));
        for mark in self.acknowledged.iter().filter(is_of_kind) {
            assert!(found.iter().any(|it| it.contains(mark)), "{mark} is lost");
        }
    }
}

fn assert_intact(file: std::path::PathBuf) {
    let db = Connection::open(file).unwrap();
    let verdict: String = db.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(verdict, "ok");
}
