//! A client that stops reading holds up nobody else, and never gets a part for the whole.

use std::io::Read;
use std::process::Child;

use serde_json::json;

use super::{Daemon, by};
use crate::support::{Org, Run, User, assert_has, wait_until};

/// Run 1038's log is 200 MB.
const LONG_LOG: &str = "run log 1038";

/// A command whose output has begun, and is then left unread.
fn stalled(command: Run) -> Child {
    let mut child = command.start();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    child
}

fn assert_was_told(child: Child) {
    let output = child.wait_with_output().unwrap();
    assert!(output.stdout.len() < 32 << 20, "{} bytes were held for it", output.stdout.len());
    assert!(!output.status.success());
    assert_has(&String::from_utf8(output.stderr).unwrap(), &["error: "]);
}

#[test]
fn a_stalled_stream_holds_up_no_other_call_and_no_stop() {
    let org = Org::start();
    let user = User::of(&org);
    let reader = stalled(user.ado(LONG_LOG));
    user.ado("run log 1040").ok();
    user.ado("wi update 7 --title Zeppelin").ok();
    user.ado("daemon stop").ok();
    assert_was_told(reader);
}

#[test]
fn a_stalled_stream_holds_up_no_upgrade() {
    let org = Org::start();
    let user = User::of(&org);
    let mut older = Daemon::of(&user);
    let reader = stalled(user.ado(LONG_LOG));
    older.connect().call("retire", json!({}));
    user.ado("wi 7").ok();
    wait_until("the older daemon has gone", || older.process.try_wait().unwrap().is_some());
    assert_was_told(reader);
}

#[test]
fn a_client_that_asks_without_reading_is_dropped_before_its_answers_pile_up() {
    const ASKED: usize = 20_000;
    let org = Org::start();
    let user = User::of(&org);
    let daemon = Daemon::of(&user);
    let params = by(&user, json!({"ids": ["7"]}));
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "wi.get", "params": params});
    let mut deaf = daemon.connect();
    std::thread::scope(|scope| {
        let asking = scope.spawn(move || (0..ASKED).try_for_each(|_| deaf.try_send(&request)));
        wait_until("it has begun", || org.log()["total"] != 0);
        user.ado("me").ok();
        asking.join().unwrap().expect_err("it is never dropped");
    });
    let answered = org.requests("workitems").len();
    assert!(answered < 1000, "{answered} answers were made for it");
    assert_has(&user.ado("daemon logs").ok(), &["dropped a client"]);
}
