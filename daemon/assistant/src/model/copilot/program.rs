//! Which Copilot CLI runs: the tested one under `$ADO_HOME`, or the caller's own.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use ado_protocol::Error;

use crate::model::Surroundings;

/// The npm package, at the version that ado is tested with.
pub const PACKAGE: &str = "@github/copilot@1.0.102";

pub fn folder(surroundings: &Surroundings) -> PathBuf {
    surroundings.home.join("copilot")
}

/// Where [`PACKAGE`] is, once it is installed whole.
pub fn prefix(surroundings: &Surroundings) -> PathBuf {
    folder(surroundings).join(PACKAGE.rsplit('@').next().unwrap_or_default())
}

/// `None` if ours is meant, and is not installed.
pub fn find(surroundings: &Surroundings) -> Option<String> {
    let choice = surroundings.environment.get("ADO_USE_GLOBAL_COPILOT").unwrap_or_default();
    if choice != "1" && !choice.eq_ignore_ascii_case("true") {
        return installed_in(&prefix(surroundings)).map(|path| path.display().to_string());
    }
    Some("copilot".into())
}

/// The program in the package for this system, which runs without Node.
pub fn installed_in(prefix: &Path) -> Option<PathBuf> {
    let packages = std::fs::read_dir(prefix.join("node_modules").join("@github")).ok()?.flatten();
    packages.map(|it| it.path().join(format!("copilot{EXE_SUFFIX}"))).find(|it| it.is_file())
}

pub(super) fn missing() -> Error {
    Error::other("the Copilot CLI is not installed for ado").hint(
        "`ado config ai set --yes` installs it with npm; \
         ADO_USE_GLOBAL_COPILOT=1 takes the one on your PATH",
    )
}
