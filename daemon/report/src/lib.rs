//! Graphs and reports of work items.

pub mod graph;

mod convert;
mod data;
mod engine;
mod job;
mod life;
mod markup;
mod sample;
mod template;

pub use data::{Data, Item, Move, Origin, Release, ReleaseCommit, ReleaseRun};
pub use job::Job;
pub use life::Level;
pub use sample::samples;
pub use template::{BUNDLED, FrontMatter, Need, Select, Template};
