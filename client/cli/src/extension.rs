//! `ado NAME` runs the program `ado-NAME`, when NAME is no command of ours.

use std::convert::Infallible;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process;

use ado_protocol::{Attempt, Error, Result};

use crate::command::Command;
use crate::{aliases, globals};

/// Hands the command line over to the program that it names. Returns only if it names none, or
/// with the reason that it could not.
pub(crate) fn hand_over(root: &Command, arguments: &[OsString]) -> Result<()> {
    let arguments = aliases::expand(arguments.to_vec());
    let (options, rest) = arguments[1..].split_at(globals::leading(&arguments[1..]));
    let name = rest.first().and_then(|word| word.to_str());
    let name = name.filter(|name| is_plain(name) && *name != "help" && !root.has_child(name));
    let Some(program) = name.and_then(find) else { return Ok(()) };
    // To drop `--demo` or `--org` would let the program loose on the wrong organization.
    if let Some(option) = options.first() {
        let (option, program) = (option.display(), program.display());
        return Err(Error::bad_input(format!("{option} would not reach {program}"))
            .hint("put its own options after its name, or set ADO_DEMO, ADO_ORG or ADO_PROJECT"));
    }
    let Err(cause) = replace_with(process::Command::new(&program).args(&rest[1..]));
    Err(cause).or_cannot(format_args!("run {}", program.display()))
}

/// Neither an option nor a path.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || matches!(it, '-' | '_'))
}

/// Relative folders are passed over, so that a typo never runs a file of a cloned repository.
fn find(name: &str) -> Option<PathBuf> {
    which::which_all_global(format!("ado-{name}")).ok()?.find(|path| path.is_absolute())
}

/// The program takes this process over, and so gets its signals too.
#[cfg(unix)]
fn replace_with(program: &mut process::Command) -> io::Result<Infallible> {
    Err(std::os::unix::process::CommandExt::exec(program))
}

#[cfg(windows)]
fn replace_with(program: &mut process::Command) -> io::Result<Infallible> {
    process::exit(program.status()?.code().unwrap_or(1))
}
