//! Breaks an operation's first request, then its second, and so on to its last, in each way.

mod sync;
mod write_cases;
mod writes;

use std::sync::Mutex;
use std::thread;

use serde_json::{Value, json};

use crate::support::Org;

/// Most of a run is spent waiting between retries.
const RUNS_AT_ONCE: usize = 48;

#[derive(Debug, Clone, Copy)]
struct Fault {
    kind: &'static str,
    /// Whether every later request meets it too.
    lasts: bool,
    /// How many requests get through first.
    after: usize,
}

impl Fault {
    /// Every fault at every one of so many requests.
    fn all(requests: usize) -> impl Iterator<Item = Self> {
        let kinds = ["lose_reply", "cut", "unavailable", "forbidden"];
        (0..requests).flat_map(move |after| {
            kinds
                .into_iter()
                .flat_map(move |kind| [false, true].map(|lasts| Self { kind, lasts, after }))
        })
    }

    fn set(self, org: &Org) {
        org.forget_requests();
        let times = (!self.lasts).then_some(1);
        org.fault(json!({"fault": self.kind, "after": self.after, "times": times}));
    }

    /// Ends it, and gives the requests that were made meanwhile.
    fn lift(self, org: &Org) -> Result<Vec<Value>, String> {
        org.clear_faults();
        let requests = org.requests("");
        ensure(requests.len() > self.after, "the run never met the fault").map(|()| requests)
    }
}

fn ensure(holds: bool, otherwise: impl ToString) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.to_string()) }
}

/// Checks every run, and reports all that fail. Each thread has what `prepare` makes.
fn check_all<R: Send, S>(
    runs: Vec<R>,
    prepare: impl Fn() -> S + Sync,
    check: impl Fn(&S, R) -> Result<(), String> + Sync,
) {
    let (count, runs) = (runs.len(), Mutex::new(runs));
    let work = || {
        let own = prepare();
        let runs = std::iter::from_fn(|| runs.lock().unwrap().pop());
        runs.filter_map(|run| check(&own, run).err()).collect::<Vec<_>>()
    };
    let mut failures: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..RUNS_AT_ONCE).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    failures.sort();
    assert!(failures.is_empty(), "{} of {count} runs:\n{}", failures.len(), failures.join("\n"));
    println!("{count} runs");
}
