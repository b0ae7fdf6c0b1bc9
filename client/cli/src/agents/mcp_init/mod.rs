//! `ado mcp init`.

mod clients;
mod syntax;

use std::ffi::OsString;
use std::path::PathBuf;

use ado_protocol::secrets::without_passwords;
use ado_protocol::{Caller, Cell, Document, Error, Render, Result, Row, Scope};
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::{Value, json};

use self::clients::Client;
use self::syntax::Server;
use super::edit::TextFile;
use crate::command::Command;
use crate::shell::Shell;
use crate::{commands, globals, input, output};

pub(crate) fn command() -> Command {
    Command::custom("init", init)
}

/// Show the settings that give an MCP client ado's tools, or write them into its file.
///
/// Any --org, --project, --repo, --team or --demo becomes part of them.
#[derive(Args)]
struct Init {
    /// The client. A terminal gets a menu without it.
    client: Option<Client>,
    /// List the clients and their files.
    #[arg(long, conflicts_with_all = ["client", "apply"])]
    list: bool,
    /// Edit the client's file, after making a backup. Its other servers and comments stay.
    #[arg(long)]
    apply: bool,
    /// Use your own file, which holds in every workspace, where a client has both kinds.
    #[arg(long, alias = "global")]
    user: bool,
    /// Use this file in place of the usual one.
    #[arg(long, value_name = "FILE", conflicts_with = "user")]
    file: Option<PathBuf>,
    /// What the client calls the server.
    #[arg(long, default_value = "ado", value_parser = server_name)]
    name: String,
    /// Replace a different server of that name.
    #[arg(long, requires = "apply")]
    force: bool,
    /// Options for `ado mcp`, such as --readonly.
    #[arg(last = true, value_name = "OPTION")]
    options: Vec<String>,
}

fn server_name(name: &str) -> Result<String, &'static str> {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || matches!(it, '-' | '_');
    let is_valid = name.starts_with(char::is_alphabetic) && name.chars().all(is_plain);
    is_valid.then(|| name.into()).ok_or("start with a letter, and use letters, digits, - and _")
}

fn init(shell: &mut Shell, asked: Init) -> Result<()> {
    let client = match asked.client {
        Some(client) => client,
        None if shell.context.caller == Caller::Person && !asked.list => choose()?,
        None if asked.apply => {
            return Err(Error::bad_input("no client is named").hint("see `ado mcp init --list`"));
        }
        None => return shell.show(&listed()),
    };
    let shared = client.workspace_file().filter(|_| !asked.user && asked.file.is_none());
    let path = shared.map(Into::into).or(asked.file).or_else(|| client.user_file());
    let path = path.ok_or_else(|| {
        Error::bad_input(format!("{} has no file for a user", client.title())).hint("pass --file")
    })?;
    let arguments = arguments(&shell.context.scope, asked.options)?;
    let mut entry = client.entry(&program(shared.is_some())?, &arguments);
    // Clients strip variables, and another home has other settings and another daemon.
    if shared.is_none() && std::env::var_os("ADO_HOME").is_some() {
        entry["env"] = json!({"ADO_HOME": shell.home.path().to_string_lossy()});
    }
    let (syntax, key) = client.layout();
    let server = Server { key, name: &asked.name, entry };
    let snippet = syntax.set("", &server).map_err(Error::other)?;
    let mut setup = Setup { client, file: path, snippet, applied: None, backup: None };
    if asked.apply {
        let open = if shared.is_some() { TextFile::in_workspace } else { TextFile::open };
        let file = open(setup.file.clone())?;
        let edited = edited(&file, client, &server, asked.force)?;
        setup.applied = Some(edited.as_ref().map_or(Applied::Unchanged, |_| Applied::Written));
        setup.backup = edited.map_or(Ok(None), |text| file.save(&text, &shell.home))?;
    } else if shell.format != output::Format::Json {
        let (title, file) = (client.title(), setup.file.display());
        output::remark(&format!("For {title}, add this to {file}, or pass --apply:\n"));
    }
    shell.show(&setup)
}

fn choose() -> Result<Client> {
    let clients = Client::value_variants();
    Ok(clients[input::choose("Set up", clients.iter().map(|client| client.title()))?])
}

/// The file's new text, unless it has the server already.
fn edited(file: &TextFile, client: Client, server: &Server, force: bool) -> Result<Option<String>> {
    let (path, (syntax, _)) = (file.path.display(), client.layout());
    let unusable = |cause| {
        Error::bad_input(format!("cannot edit {path}: {cause}"))
            .hint("correct that file, or leave out --apply and paste the settings yourself")
    };
    // LibreChat refuses a file without its own `version`, which is not ours to choose.
    if client == Client::Librechat && file.text.is_none() {
        let hint = "run this in LibreChat's folder, or pass --file";
        return Err(Error::bad_input(format!("there is no {path}")).hint(hint));
    }
    let text = file.text.as_deref().unwrap_or_default();
    match &syntax.read(text).map_err(unusable)?[server.key][server.name] {
        old if includes(old, &server.entry) => Ok(None),
        old if old.is_null() || force => syntax.set(text, server).map(Some).map_err(unusable),
        _ => Err(Error::conflict(format!("{path} has a different server named `{}`", server.name))
            .hint("keep it with --name OTHER, or replace it with --force")),
    }
}

/// Whether `old` is `new` with members of the user's own.
fn includes(old: &Value, new: &Value) -> bool {
    match new {
        Value::Object(members) => members.iter().all(|(name, new)| includes(&old[name], new)),
        _ => old == new,
    }
}

/// A file that a team shares gets the bare name. Desktop programs have no shell's `PATH`, so they
/// get a full path: by choice the one on `PATH`, which outlasts an upgrade.
fn program(is_shared: bool) -> Result<String> {
    let (this, found) = (ado_rpc::this_program()?, which::which_global("ado").ok());
    let is_this = |path: &PathBuf| same_file::is_same_file(path, this).unwrap_or(false);
    Ok(match found.filter(|path| path.is_absolute() && is_this(path)) {
        Some(_) if is_shared => "ado".into(),
        found => found.as_deref().unwrap_or(this).to_string_lossy().into(),
    })
}

/// The server's arguments, checked now because a client would hide the complaint.
fn arguments(scope: &Scope, options: Vec<String>) -> Result<Vec<String>> {
    let Scope { org, project, repo, team, demo, .. } = scope;
    let named = [("--org", org), ("--project", project), ("--repo", repo), ("--team", team)];
    let named = named.into_iter().filter_map(|(flag, it)| Some([flag, it.as_ref()?])).flatten();
    let ours = ["mcp"].into_iter().chain(named).chain(demo.then_some("--demo"));
    let options = options.iter().map(|it| without_passwords(it));
    let arguments: Vec<_> = ours.map(String::from).chain(options).collect();
    let words: Vec<OsString> = arguments.iter().map(Into::into).collect();
    let parser = globals::add_to(commands::root().parser(&words)).no_binary_name(true);
    parser.try_get_matches_from(words).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
        Error::bad_input(format!("`ado mcp` would not start: {cause}")).hint("see `ado mcp --help`")
    })?;
    Ok(arguments)
}

#[derive(Serialize)]
struct Setup {
    client: Client,
    file: PathBuf,
    snippet: String,
    applied: Option<Applied>,
    backup: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Applied {
    Written,
    Unchanged,
}

impl Render for Setup {
    fn render(&self) -> Document {
        let (title, file) = (self.client.title(), self.file.display());
        let text = match self.applied {
            None => self.snippet.clone(),
            Some(Applied::Unchanged) => format!("{file} already has this server."),
            Some(Applied::Written) => format!("Added ado to {file}. Restart {title} to use it."),
        };
        let backup = self.backup.as_ref().map(|path| Cell::new(path.display()));
        Document::new().text(text).field("Backup", backup)
    }
}

#[derive(Serialize)]
struct Listed {
    client: Client,
    title: &'static str,
    workspace_file: Option<&'static str>,
    user_file: Option<PathBuf>,
}

fn listed() -> Vec<Listed> {
    let row = |&client: &Client| Listed {
        client,
        title: client.title(),
        workspace_file: client.workspace_file(),
        user_file: client.user_file(),
    };
    Client::value_variants().iter().map(row).collect()
}

impl Row for Listed {
    const COLUMNS: &'static [&'static str] = &["Client", "Name", "Workspace's file", "Your file"];

    fn cells(&self) -> Vec<Cell> {
        vec![
            self.client.to_possible_value().map(|it| Cell::new(it.get_name())).into(),
            self.title.into(),
            self.workspace_file.into(),
            self.user_file.as_ref().map(|path| Cell::new(path.display())).into(),
        ]
    }
}
