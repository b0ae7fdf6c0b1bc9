//! Made-up secrets are planted by every way in, and then looked for wherever they must not be.

mod children;
mod commands;
mod elsewhere;
mod files;
mod hiding;
mod hosts;
mod scene;
mod search;
pub mod server;
mod ways_in;
