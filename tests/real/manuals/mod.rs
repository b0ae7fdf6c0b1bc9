//! The manuals of the tools that ado replaces hold for ado, with only the program's name changed.
//!
//! Each command line is read from them and handed to the check for its command, which works out
//! from the line's own flags what must happen. A command with no check fails, as does a flag that
//! its check never asks about.

mod assistant;
mod case;
mod chat;
mod live;
mod local;
mod manual;
mod pi;
mod writes;

use std::collections::BTreeSet;

use case::Case;
use manual::Manual;

use crate::support::User;

fn check_for(words: &[&str]) -> fn(&mut Case) {
    match words {
        ["help"] => live::help,
        ["init", ..] => live::init,
        ["me"] => live::me,
        ["wi", "list", ..] | ["bugs", ..] => live::list,
        ["wi", ..] => live::items,
        ["wiql", _] => live::wiql,
        ["get-fields", ..] => live::fields,
        ["mentions", ..] => live::mentions,
        ["prs", ..] => live::pull_requests,
        ["pr", ..] => live::pull_request,

        ["create" | "update", ..] => writes::item,
        ["add-comment" | "edit-comment", ..] => writes::comment,
        ["add-link" | "remove-link", ..] => writes::link,
        ["list-comments", _] => writes::listed_comments,
        ["list-links", _] => writes::listed_links,

        ["sync" | "fetch", ..] => local::sync,
        ["search" | "grep", ..] => local::search,
        ["children", ..] => local::children,

        ["ai-chat", "session"] | ["ai-chat", "session", "refresh"] => assistant::only_named,
        ["report", "template", "ai-generate"] => assistant::only_named,
        ["config", "ai", "set" | "show", ..] => assistant::settings,
        ["config", "ai", "clear"] => assistant::clear,
        ["config", "ai", "test"] => assistant::test,
        ["config", "ai", "skills", "install" | "list", ..] => assistant::installed_skills,
        ["config", "ai", "skills", "choose", ..] => assistant::chosen_skills,
        ["query", ..] => assistant::question,
        ["visualize", "graph", ..] => assistant::graph,
        ["report", "template", "ai-prompt", ..] => assistant::template_prompt,
        ["report", "template", "ai-generate", ..] => assistant::template,
        ["ai-mcp-server", "init", ..] => assistant::client_settings,
        ["ai-mcp-server" | "mcp"] => assistant::server,

        ["ai-chat", "session", "list"] => chat::list,
        ["ai-chat", "session", "activate", ..] => chat::activate,
        ["ai-chat", "session", "delete", ..] => chat::delete,
        ["ai-chat", "session", "refresh", ..] => chat::refresh,
        ["ai-chat", "--webui"] => chat::page,
        ["ai-chat" | "chat", ..] => chat::talk,
        _ => panic!("nothing is expected of {words:?}"),
    }
}

#[test]
#[ignore = "needs the reference folder, jq and script"]
fn every_command_line_does_what_its_manual_says() {
    let all: Vec<_> = Manual::all().iter().flat_map(|it| it.commands.clone()).collect();
    let distinct = BTreeSet::from_iter(all.iter().map(|(_, line)| line));
    println!("{} command lines, {} of them distinct", all.len(), distinct.len());
    assert!(distinct.len() > 100, "the manuals were misread");

    let fails = |line: &&&String| {
        println!("{line}");
        let outcome = std::panic::catch_unwind(|| {
            let mut case = Case::new(line);
            check_for(&Vec::from_iter(case.arguments().iter().map(String::as_str)))(&mut case);
            case.finish();
        });
        outcome.is_err()
    };
    let failed: Vec<_> = distinct.iter().filter(fails).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
#[ignore = "needs the reference folder"]
fn every_flag_that_is_only_described_is_accepted() {
    /// Of `copilot login`.
    const FOREIGN: &str = "--host";
    let user = User::new();
    let accepts = |line: &str, flag: &str| {
        let words = line.split(' ').skip(1).take_while(|it| it.starts_with(char::is_lowercase));
        let ran = user.ado(&format!("{} {flag} --help", Vec::from_iter(words).join(" "))).run();
        ran.code == 0 || ran.stderr.contains("a value is required")
    };
    let mut count = 0;
    for manual in Manual::all().iter().filter(|it| !it.commands.is_empty()) {
        let commands = || manual.commands.iter().filter(|(_, line)| line.starts_with("ado "));
        for (at, flag, is_in_table) in manual.flags().filter(|(_, flag, _)| *flag != FOREIGN) {
            // A table is about the command before it.
            let is_accepted = match is_in_table {
                true => accepts(&commands().rfind(|(row, _)| *row < at).unwrap().1, flag),
                false if commands().any(|(_, line)| line.contains(flag)) => continue,
                false => commands().rev().any(|(_, line)| accepts(line, flag)),
            };
            assert!(is_accepted, "{flag}, on line {}", at + 1);
            count += 1;
        }
    }
    println!("{count} flags");
    assert!(count > 20, "the manuals were misread");
}
