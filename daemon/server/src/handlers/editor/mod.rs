//! What a language server asks: from the mirror as it is, and from the service where that falls
//! short.

mod branch;
pub(super) mod complete;
mod describe;
mod entries;
mod find;
mod folder;
mod look_up;
mod offers;
mod overview;
mod values;
mod watch;
mod wiql;

use crate::router::{Route, route};

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(branch::view),
        route(complete::complete),
        route(describe::describe),
        route(find::find),
        route(look_up::look_up),
        route(offers::list),
        route(overview::overview),
        route(watch::readiness),
        route(watch::watch),
        route(wiql::check),
        route(wiql::complete),
        route(wiql::explain),
        route(wiql::format),
        route(wiql::run),
    ]
}
