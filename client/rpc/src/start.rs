//! Reaches a daemon that is at least as new as this client, starting one if need be.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant, UNIX_EPOCH};

use ado_protocol::wire::{self, Build};
use ado_protocol::{Attempt, Error, Result};

use crate::connection::Connection;
use crate::{Home, os};

/// Long enough for an older daemon to drain, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(2);

/// Remembered from the first call, because once an upgrade has replaced it, Linux names it as
/// deleted.
pub fn this_program() -> Result<&'static Path> {
    static PROGRAM: LazyLock<io::Result<PathBuf>> = LazyLock::new(std::env::current_exe);
    PROGRAM.as_deref().or_cannot("find the ado program")
}

pub fn this_build() -> Build {
    static BUILD: LazyLock<Build> = LazyLock::new(|| {
        let parts = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        let written = this_program().ok().and_then(|path| path.metadata().ok()?.modified().ok());
        let built = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Build {
            version: parts.map(|part| part.parse().expect("cargo gives numbers")),
            built: built.unwrap_or_default().as_secs(),
        }
    });
    *BUILD
}

pub(crate) fn connect(home: &Home) -> Result<Connection> {
    match Connection::open(home)? {
        Some((connection, hello)) if hello.build >= this_build() => Ok(connection),
        _ => start(home),
    }
}

fn start(home: &Home) -> Result<Connection> {
    // One client starts the daemon while the others wait here.
    let turn = home.prepare().and_then(|()| Home::open_lock(&home.path().join("start.lock")));
    let turn = turn.map_err(|error| {
        let remedy = error.hint.as_deref().unwrap_or("point ADO_HOME at a folder of your own");
        error.clone().hint(format!("{remedy}; to read the service, --no-daemon writes nothing"))
    })?;
    turn.lock().or_cannot("wait for the daemon to start")?;
    let complaints = home.path().join("start.log");
    let mut child: Option<Child> = None;
    wait_until(home, || {
        let exited = child.as_mut().is_some_and(|child| !matches!(child.try_wait(), Ok(None)));
        match (Connection::open(home)?, &child) {
            // A daemon started from this very executable is as new as one can be had.
            (Some((connection, hello)), child)
                if hello.build >= this_build() || child.is_some() =>
            {
                return Ok(Some(connection));
            }
            (Some((mut older, _)), _) => drop(older.exchange(wire::RETIRE, None, &mut |_| {})),
            (None, _) if exited && !home.daemon_is_alive() => {
                let said = fs::read_to_string(&complaints).unwrap_or_default();
                let said = match said.trim().trim_start_matches("error: ") {
                    "" => "it left no reason, as happens when its disk is full",
                    said => said,
                };
                return Err(Error::other(format!("the daemon did not start: {said}"))
                    .hint("--no-daemon works without one"));
            }
            (None, None) if !home.daemon_is_alive() => {
                let complaints = File::create(&complaints).or_cannot("start the daemon")?;
                child = Some(spawn(home, complaints)?);
            }
            (None, _) => {}
        }
        Ok(None)
    })
}

/// A program that gets only those of this process's variables without which none starts.
pub fn bare_command(program: impl AsRef<OsStr>) -> Command {
    let inherited = os::INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut command = Command::new(program);
    command.env_clear().envs(inherited);
    command
}

fn spawn(home: &Home, complaints: File) -> Result<Child> {
    os::spawn_detached(
        bare_command(this_program()?)
            .args(["daemon", "run", "--detach"])
            .env("ADO_HOME", home.path())
            .current_dir(home.path().ancestors().last().unwrap_or(home.path()))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(complaints),
    )
    .or_cannot("start the daemon")
}

pub(crate) fn wait_until<T>(
    home: &Home,
    mut probe: impl FnMut() -> Result<Option<T>>,
) -> Result<T> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(value) = probe()? {
            return Ok(value);
        }
        std::thread::sleep(POLL);
    }
    Err(Error::other("the daemon is not responding")
        .hint(format!("see the logs in {}; --no-daemon works without it", home.logs().display())))
}
