//! The options that every command takes.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;

use ado_protocol::secrets::without_passwords;
use ado_protocol::{Caller, Consent, Context, Environment, Scope};
use clap::builder::FalseyValueParser;
use clap::{Arg, ArgAction, ArgMatches};

/// Name, value name and help.
const WITH_VALUE: [(&str, &str, &str); 7] = [
    ("org", "ORG", "A connection, an organization's name or a base URL [env: ADO_ORG]"),
    ("project", "NAME", "The project [env: ADO_PROJECT]"),
    ("repo", "NAME", "The repository, by name or URL [env: ADO_REPO]"),
    ("team", "NAME", "The team [env: ADO_TEAM]"),
    ("connections", "A,B", "Ask several organizations at once, for lists, queries and search"),
    (
        "data-dir",
        "DIR",
        "A folder of JSONL files to read and keep current [default: ./.ado-search]",
    ),
    ("format", "FORMAT", "text, json, markdown or csv"),
];

const SWITCHES: [(&str, &str); 4] = [
    ("json", "The same as --format json"),
    ("debug", "Print generated queries to standard error"),
    ("demo", "Use the built-in demo organization [env: ADO_DEMO]"),
    ("no-daemon", "Do the work in this process [env: ADO_NO_DAEMON]"),
];

pub(crate) fn add_to(parser: clap::Command) -> clap::Command {
    let global = |name, help| {
        Arg::new(name).long(name).help(help).global(true).help_heading("Common options")
    };
    let with_value = WITH_VALUE.map(|(name, value, help)| global(name, help).value_name(value));
    let switches = SWITCHES.map(|(name, help)| global(name, help).action(ArgAction::SetTrue));
    let from_variable =
        |arg: Arg, name| arg.env(name).hide_env(true).value_parser(FalseyValueParser::new());
    parser
        .version(env!("CARGO_PKG_VERSION"))
        .args(with_value)
        .args(switches)
        .mut_arg("demo", |arg| from_variable(arg, "ADO_DEMO"))
        .mut_arg("no-daemon", |arg| from_variable(arg, "ADO_NO_DAEMON"))
}

/// How many of `arguments`, from the first, are common options and their values.
pub(crate) fn leading(arguments: &[OsString]) -> usize {
    let mut count = 0;
    while let Some(option) = arguments.get(count).and_then(|it| it.to_str()?.strip_prefix("--")) {
        count += if WITH_VALUE.iter().any(|(name, ..)| *name == option) { 2 } else { 1 };
    }
    count.min(arguments.len())
}

/// A command can have an option of its own by the same name, such as a repeatable `--project`.
pub(crate) fn value(matches: &ArgMatches, name: &str) -> Option<String> {
    matches.try_get_one::<String>(name).ok().flatten().cloned()
}

pub(crate) fn switch(matches: &ArgMatches, name: &str) -> bool {
    matches!(matches.try_get_one(name), Ok(Some(true)))
}

pub(crate) fn context(matches: &ArgMatches) -> Context {
    let text = |name| value(matches, name);
    // An address is repeated in answers, hints and other programs' settings.
    let address = |name| text(name).map(|it| without_passwords(&it));
    let connections = address("connections").unwrap_or_default();
    let mut seen = HashSet::from([String::new()]);
    let connections = connections.split(',').map(str::trim);
    let connections = connections.filter(|name| seen.insert(name.to_lowercase()));
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let can_be_asked = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    Context {
        // JSON cannot spell any other path.
        directory: std::env::current_dir().ok().filter(|path| path.to_str().is_some()),
        environment: Environment::select(variables),
        scope: Scope {
            org: address("org"),
            project: text("project"),
            repo: address("repo"),
            team: text("team"),
            connections: connections.map(Into::into).collect(),
            data_dir: text("data-dir").map(PathBuf::from),
            demo: switch(matches, "demo"),
        },
        caller: if can_be_asked { Caller::Person } else { Caller::Script },
        consent: if switch(matches, "yes") { Consent::Any } else { Consent::None },
        approval_wait: None,
        dry_run: switch(matches, "dry-run"),
        debug: switch(matches, "debug"),
    }
}
