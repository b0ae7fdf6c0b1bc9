//! A program that ends when it is dropped, along with all that it started.

use std::path::Path;

use ado_protocol::{Error, Result};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};

use crate::model::Surroundings;

pub(super) struct Process {
    pub child: Child,
    /// The child forgets it once it has been waited for.
    id: Option<u32>,
}

/// `words` as the caller's shell would run them in `folder`, but without the caller's tokens.
pub(super) fn command(surroundings: &Surroundings, words: &[String], folder: &Path) -> Command {
    let first = words.first().map_or("", String::as_str);
    let program = match first.contains(['/', '\\']) {
        true => folder.join(first).display().to_string(),
        false => first.into(),
    };
    let mut command = surroundings.command(&program);
    command.args(words.iter().skip(1)).current_dir(folder);
    command
}

impl Process {
    pub fn start(mut command: Command) -> Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        let child = command.spawn().map_err(|cause| {
            let program = command.as_std().get_program().display();
            Error::other(format!("cannot run {program}: {cause}"))
                .hint("check that it is installed, executable and on your PATH")
        })?;
        Ok(Self { id: child.id(), child })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            end_family(id);
        }
    }
}

#[cfg(unix)]
fn end_family(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = id.try_into().ok().and_then(Pid::from_raw) {
        // They may all have ended by themselves.
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(windows)]
fn end_family(id: u32) {
    let mut command = std::process::Command::new("taskkill");
    // They may all have ended by themselves.
    let _ = command.args(["/T", "/F", "/PID", &id.to_string()]).output();
}

/// The start of what a program writes. The rest is read too, or it would block.
pub(super) async fn start_of(pipe: Option<impl AsyncRead + Unpin>, most: usize) -> String {
    let (Some(mut pipe), mut start) = (pipe, Vec::new()) else { return String::new() };
    // A broken pipe is the end of the output.
    let _ = (&mut pipe).take(most as u64).read_to_end(&mut start).await;
    let more = tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await.unwrap_or_default();
    let text = String::from_utf8_lossy(&start).trim_end().to_owned();
    if more == 0 { text } else { format!("{text}\n(and {more} more bytes)") }
}
