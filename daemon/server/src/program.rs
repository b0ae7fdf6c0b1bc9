//! Runs a helper program, such as git, as the caller's own shell would.

use std::process::Stdio;
use std::time::Duration;

use ado_protocol::secrets::Secrets;
use ado_protocol::{Environment, Error, Result};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

const PATIENCE: Duration = Duration::from_secs(120);

/// `program`, found on the caller's `PATH` and given the caller's variables for helpers. It gets no
/// others, though under `--no-daemon` this process has them all.
pub(crate) fn command(program: &str, environment: &Environment) -> Command {
    // Windows looks for programs only, and `az`, `npm` and `npx` are scripts.
    let has = |ending| is_on_path(&format!("{program}{ending}"), environment);
    let ending = if cfg!(windows) && !has(".exe") && has(".cmd") { ".cmd" } else { "" };
    let mut command = Command::from(ado_rpc::bare_command(format!("{program}{ending}")));
    for (name, value) in environment.for_helpers() {
        command.env(name, value);
        // curl, and so git, reads only the lower-case spelling of some.
        if name.ends_with("_PROXY") {
            command.env(name.to_lowercase(), value);
        }
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command
}

pub(crate) fn is_on_path(file: &str, environment: &Environment) -> bool {
    which::which_in_global(file, environment.get("PATH")).is_ok_and(|mut all| all.next().is_some())
}

/// Feeds the program `input` and returns its output, or what it complained of.
pub(crate) async fn run(command: &mut Command, input: &str) -> Result<String> {
    run_within(PATIENCE, command, input).await
}

pub(crate) async fn run_within(
    patience: Duration,
    command: &mut Command,
    input: &str,
) -> Result<String> {
    let program = command.as_std().get_program().display().to_string();
    let finished = async {
        let mut child = command.spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            // A program that exits without reading says why by itself.
            let _ = stdin.write_all(input.as_bytes()).await;
        }
        child.wait_with_output().await
    };
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    match tokio::time::timeout(patience, finished).await {
        Ok(Ok(output)) if output.status.success() => Ok(text(&output.stdout)),
        Ok(Ok(output)) => {
            let error = Error::other(format!("{program} failed: {}", text(&output.stderr)));
            let given = command.as_std().get_envs();
            let given = given.filter_map(|(name, value)| name.to_str().zip(value?.to_str()));
            Err(Secrets::default().among(given).hide_in(error))
        }
        Ok(Err(cause)) => Err(Error::other(format!("cannot run {program}: {cause}"))
            .hint("check that it is installed and on your PATH")),
        Err(_) => {
            Err(Error::other(format!("{program} did not finish in {} s", patience.as_secs())))
        }
    }
}
