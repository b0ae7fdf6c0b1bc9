//! Valid inputs of each parser, mutated. Nothing may panic, overflow its stack or hang.
//!
//! `ADO_TEST_ROUNDS=50` tries fifty times as many, and `ADO_TEST_SEED` tries others.

mod arguments;
#[cfg(unix)]
mod bytes;
mod clients;
mod corpus;
mod files;
mod libraries;
mod mutations;

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;

use crate::support::{Org, Socket, User};

/// Only stops a broken parser from hanging the tests.
const PATIENCE: Duration = Duration::from_secs(120);

/// Gives `check` the corpus, and then `rounds` mutations of it. It says whether the input was
/// accepted, as the whole corpus must be: one that is refused at the door would test nothing.
fn fuzz(parser: &str, rounds: usize, corpus: &[&str], mut check: impl FnMut(&str) -> bool) {
    let setting = |name| std::env::var(name).map_or(1, |it| it.parse::<usize>().expect("a number"));
    let (rounds, seed) = (rounds * setting("ADO_TEST_ROUNDS"), setting("ADO_TEST_SEED"));
    let (started, inputs) = mpsc::channel();
    std::thread::spawn(move || abort_on_silence(&inputs));
    let mut accepts = |input: &str| {
        let case = format!("{parser}, seed {seed}: {:.3000}", format!("{input:?}"));
        started.send(case.clone()).unwrap();
        catch_unwind(AssertUnwindSafe(|| check(input))).unwrap_or_else(|_| panic!("{case}"))
    };
    for valid in corpus {
        assert!(accepts(valid), "{parser} refuses {valid:?}");
    }
    let accepted = mutations::of(corpus, seed as u64).take(rounds).filter(|it| accepts(it)).count();
    println!("{parser}: {rounds} inputs, {accepted} accepted");
}

fn abort_on_silence(cases: &Receiver<String>) {
    let mut latest = String::new();
    loop {
        match cases.recv_timeout(PATIENCE) {
            Ok(case) => latest = case,
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                // What `eprintln!` writes is captured, and would be lost.
                _ = writeln!(std::io::stderr(), "no answer from {latest}");
                std::process::abort();
            }
        }
    }
}

/// For the parsers that only a handler reaches.
struct Daemon {
    socket: Socket,
    context: Value,
    user: User,
    org: Org,
}

impl Daemon {
    fn start() -> Self {
        let org = Org::with_items(80);
        let user = User::of(&org);
        user.ado("sync").ok();
        let mut context = user.context();
        context["dry_run"] = true.into();
        Self { socket: Socket::open(&user), context, user, org }
    }

    /// The value, or else why it was refused. No write is carried out.
    fn call(&mut self, method: &str, mut params: Value) -> Result<Value, String> {
        params["context"] = self.context.clone();
        let mut answer = self.socket.call(method, params).expect("the daemon answers");
        let Some(why) = answer["error"]["message"].as_str() else {
            return Ok(answer["result"]["value"].take());
        };
        if why.contains("a bug of its own") || why.contains("panicked") {
            let log = self.user.ado("daemon logs").ok();
            panic!("{why}\n{}", &log[log.rfind("panicked").unwrap_or(0)..]);
        }
        Err(why.into())
    }
}
