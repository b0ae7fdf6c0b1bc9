//! End-to-end tests: the real binary against the demo organization, on loopback.

#![allow(
    unused_crate_dependencies,
    reason = "the binary's own dependencies count as these tests' too"
)]

mod support;

mod agents;
mod api;
mod attachments;
mod boards;
mod chat;
mod comments;
mod consistency;
#[path = "../real/mod.rs"]
mod real;

mod daemon;
mod demo;
mod examples;
mod faults;
mod folder;
mod fuzz;
mod graphs;
mod install;
mod jobs;
#[cfg(target_os = "linux")]
mod limits;
mod live_reads;
mod local_properties;
mod local_queries;
mod lsp;
mod manual;
mod mcp;
mod models;
mod page;
mod pipelines;
mod pull_requests;
mod queries;
mod questions;
mod reports;
mod repos;
mod run_output;
mod search;
mod search_properties;
#[cfg(unix)]
mod secrets;
mod service;
mod setup;
mod sprint_close;
mod sprints;
mod start;
mod status;
mod sync;
mod sync_faults;
mod sync_properties;
mod targets;
mod terminal;
mod test_plans;
mod unrevised;
mod wiki;
mod wire;
mod workspace;
mod writes;
