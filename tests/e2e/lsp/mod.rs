//! `ado lsp`.

mod actions;
pub mod editor;
mod folders;
mod panels;
mod references;
mod review;
mod wiql;

use serde_json::Value;

use crate::support::{Org, User};

/// Holds the showcase items, and little else.
fn small_org() -> Org {
    Org::with_items(80)
}

fn synced(org: &Org) -> User {
    let user = User::of(org);
    user.ado("sync --no-wiki").ok();
    user
}

/// The text at `pointer` in each member of an array.
#[track_caller]
fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    let list = list.as_array().unwrap_or_else(|| panic!("{list} is no array"));
    list.iter().map(|it| it.pointer(pointer).and_then(Value::as_str).unwrap()).collect()
}

/// `[line, character, line, character]`.
fn corners(range: &Value) -> [u64; 4] {
    ["/start/line", "/start/character", "/end/line", "/end/character"]
        .map(|pointer| range.pointer(pointer).unwrap().as_u64().unwrap())
}
