//! What happens when the service, the daemon, the disk, the clock or a client fails.

#[cfg(target_os = "linux")]
mod clock;
mod damage;
#[cfg(target_os = "linux")]
mod disk;
#[cfg(unix)]
mod garbled;
mod kills;
mod stalls;
mod stored_times;
mod walks;

use std::process::Child;

use serde_json::{Value, json};

use crate::support::{Ran, Run, Socket, User, wait_until};

/// A daemon that is the test's own child.
struct Daemon {
    process: Child,
    address: String,
}

impl Daemon {
    /// Runs `command`, a `daemon run` of this user's, until it listens.
    fn start(user: &User, command: Run) -> Self {
        let (process, mut status) = (command.start(), Value::Null);
        wait_until("the daemon listens", || {
            status = user.ado("daemon status --json").run().json();
            status["pid"] == process.id()
        });
        Self { process, address: status["address"].as_str().unwrap().into() }
    }

    fn of(user: &User) -> Self {
        Self::start(user, user.ado("daemon run"))
    }

    fn connect(&self) -> Socket {
        Socket::at(&self.address).unwrap()
    }

    fn kill(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.kill();
    }
}

/// `params`, from a script of this user's that was given `--yes`.
fn by(user: &User, mut params: Value) -> Value {
    params["context"] = user.context();
    params["context"]["consent"] = json!("any");
    params
}

/// Checks that a command failed with all of these words, and said what to do.
#[track_caller]
fn assert_explained(ran: &Ran, words: &[&str]) {
    assert_eq!(ran.code, 2, "{ran:?}");
    crate::support::assert_has(&ran.stderr, &[words, &["hint: "]].concat());
}
