//! The six jobs of `docs/jobs.md`, each by the command line and by MCP.
//!
//! Whatever a call needs comes from the job's statement or from an earlier answer.

mod blocked;
mod release;
mod review;
mod sprint;
mod test_run;
mod ticket;
mod workers;

use serde_json::Value;
use workers::{Agent, Person};

use crate::support::Org;

/// The digits that first follow `label`.
#[track_caller]
fn number_after(answer: &str, label: &str) -> u32 {
    let digits = |rest: &str| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok();
    let found = answer.split(label).skip(1).find_map(digits);
    found.unwrap_or_else(|| panic!("no number after `{label}` in:\n{answer}"))
}

/// The id that starts the first line with `text` in it, be that a row or a heading.
#[track_caller]
fn id_beside(answer: &str, text: &str) -> u32 {
    let id = |line: &str| {
        line.trim_start_matches(['|', '#', ' ']).split(['\t', ' ', ':']).next()?.parse().ok()
    };
    let found = answer.lines().filter(|line| line.contains(text)).find_map(id);
    found.unwrap_or_else(|| panic!("no id beside `{text}` in:\n{answer}"))
}

fn served(org: &Org, route: &str) -> Value {
    org.api("GET", &format!("Dock%20Yard/_apis/{route}"), Value::Null)
}

fn item(org: &Org, id: u32) -> Value {
    served(org, &format!("wit/workitems/{id}?$expand=all"))
}

/// `rest` follows the pull request's own route.
fn pull(org: &Org, id: u32, rest: &str) -> Value {
    served(org, &format!("git/repositories/api/pullRequests/{id}{rest}"))
}

/// The member of `list` that has `value` at `pointer`.
#[track_caller]
fn find<'a>(list: &'a Value, pointer: &str, value: &str) -> &'a Value {
    let found =
        list.as_array().unwrap().iter().find(|it| it.pointer(pointer) == Some(&value.into()));
    found.unwrap_or_else(|| panic!("no `{value}` in {list}"))
}
