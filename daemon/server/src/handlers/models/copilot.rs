//! Installs the Copilot CLI that ado is tested with, for ado alone.

use std::time::Duration;

use ado_assistant::model::copilot::program::{PACKAGE, folder, installed_in, prefix};
use ado_protocol::models::InstallCopilot;
use ado_protocol::{Attempt, Done, Error, Result};
use tempfile::TempDir;

use crate::call::Call;
use crate::program;

/// It is a download of well over 100 MB.
const PATIENCE: Duration = Duration::from_secs(1800);

pub(super) async fn install(call: Call, _: InstallCopilot) -> Result<Done> {
    let surroundings = call.surroundings();
    let (parent, prefix) = (folder(&surroundings), prefix(&surroundings));
    if installed_in(&prefix).is_some() {
        return Ok(Done::new(format!("{PACKAGE} is installed.")));
    }
    // Moved into place when it is whole, so that an interrupted install is never run.
    let staging = std::fs::create_dir_all(&parent).and_then(|()| TempDir::new_in(&parent));
    let staging = staging.or_cannot(format_args!("write to {}", parent.display()))?;
    let environment = &surroundings.environment;
    let mut npm = program::command("npm", environment);
    npm.args(["install", "--ignore-scripts", "--include=optional", "--no-audit", "--no-fund"])
        .args([PACKAGE, "--prefix", "."])
        .envs(environment.family("NPM_CONFIG_"))
        .envs(environment.family("NODE_EXTRA_CA_CERTS"))
        .current_dir(&staging);
    call.progress(format!("Installing {PACKAGE}"), 0, None);
    program::run_within(PATIENCE, &mut npm, "").await.map_err(|error| {
        error.hint("it takes npm, which comes with Node.js; ADO_USE_GLOBAL_COPILOT=1 does without")
    })?;
    if installed_in(staging.path()).is_none() {
        return Err(Error::other(format!("npm found no build of {PACKAGE} for this system"))
            .hint("install Copilot yourself, and set ADO_USE_GLOBAL_COPILOT=1"));
    }
    // Another call may have finished first.
    if installed_in(&prefix).is_none() {
        let _ = std::fs::remove_dir_all(&prefix);
        std::fs::rename(&staging, &prefix).or_cannot(format_args!("write {}", prefix.display()))?;
    }
    Ok(Done::new(format!("Installed {PACKAGE} in {}.", prefix.display())))
}
