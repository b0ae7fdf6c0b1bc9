//! Reports, and the templates that they are made from.

mod carried;
mod draft;
mod generate;
mod items;
mod library;
mod period;
mod release;
mod render;
mod templates;

use crate::router::{Route, route};

pub(super) fn routes() -> Vec<Route> {
    vec![
        route(generate::generate),
        route(templates::list),
        route(templates::show),
        route(templates::validate),
        route(templates::import),
        route(templates::remove),
        route(draft::prompt),
        route(draft::draft),
    ]
}
