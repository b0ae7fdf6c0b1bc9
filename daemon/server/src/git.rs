//! The git repository that the caller is in.

use std::collections::HashMap;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ado_protocol::{Context, Environment};
use parking_lot::Mutex;
use tokio::process::Command;

use crate::program;

/// git in `directory`. It never prompts: nobody would see it.
pub(crate) fn command(environment: &Environment, directory: Option<&Path>) -> Command {
    let mut git = program::command("git", environment);
    // An empty variable is not passed on, and git refuses a key that has no value.
    for (key, _) in environment.family("GIT_CONFIG_KEY_") {
        git.env(key.replace("_KEY_", "_VALUE_"), "");
    }
    git.envs(environment.for_git());
    git.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never");
    if let Some(directory) = directory {
        git.current_dir(directory);
    }
    git
}

/// The top of the work tree that holds the caller's directory.
pub(crate) fn work_tree(context: &Context) -> Option<&Path> {
    context.directory.as_deref()?.ancestors().find(|folder| folder.join(".git").exists())
}

/// Each work tree's `origin`. Starting git would double the time of a search, so it is asked
/// again only when the repository's configuration has changed.
#[derive(Default)]
pub(crate) struct Remotes(Mutex<HashMap<PathBuf, (Stamp, Option<String>)>>);

type Stamp = (SystemTime, u64);

impl Remotes {
    pub async fn origin(&self, context: &Context) -> Option<String> {
        let tree = work_tree(context)?;
        let stamp = stamp(tree)?;
        if let Some((_, url)) = self.0.lock().get(tree).filter(|(seen, _)| *seen == stamp) {
            return url.clone();
        }
        let mut git = command(&context.environment, Some(tree));
        // With no such remote it prints nothing and succeeds, so that a failure is not remembered.
        git.args(["config", "--default=", "--get", "remote.origin.url"]);
        let url = Some(program::run(&mut git, "").await.ok()?).filter(|url| !url.is_empty());
        self.0.lock().insert(tree.into(), (stamp, url.clone()));
        url
    }
}

fn stamp(tree: &Path) -> Option<Stamp> {
    let mut folder = own_folder(tree);
    // A linked work tree shares its configuration.
    folder.push(read_to_string(folder.join("commondir")).unwrap_or_default().trim());
    let config = folder.join("config").metadata().ok()?;
    Some((config.modified().ok()?, config.len()))
}

/// `.git`, or where it points in a linked work tree or a submodule.
fn own_folder(tree: &Path) -> PathBuf {
    let usual = tree.join(".git");
    let link = read_to_string(&usual);
    link.map_or(usual, |link| tree.join(link.trim_start_matches("gitdir:").trim()))
}

/// What `HEAD` holds, for a caller that cannot wait for git to start.
pub(crate) fn head(context: &Context) -> Option<String> {
    read_to_string(own_folder(work_tree(context)?).join("HEAD")).ok()
}
