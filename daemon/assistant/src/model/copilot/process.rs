//! A running Copilot CLI: JSON-RPC behind `Content-Length` headers, on its standard streams.

use std::io;
use std::path::Path;
use std::time::Duration;

use ado_protocol::{Attempt, Error, Result, limits};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;

use crate::model::replying::{LONGEST_SILENCE, MOST_BYTES, REPLY, past_limit};

const MOST_COMPLAINTS: u64 = 2048;
/// A folder this old was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 3600);
const METHOD_NOT_FOUND: i32 = -32601;

/// Dropping it ends the process.
pub(super) struct Process {
    program: String,
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    complaints: Option<JoinHandle<String>>,
    last_id: u64,
    /// Its working directory and its state. Empty, so that it finds no hooks, skills or servers.
    pub folder: TempDir,
}

impl Process {
    pub fn start(mut command: Command, parent: &Path) -> Result<Self> {
        sweep(parent);
        let folder = std::fs::create_dir_all(parent).and_then(|()| TempDir::new_in(parent));
        let folder = folder.or_cannot("make a folder for Copilot")?;
        command.args(["--headless", "--stdio", "--no-auto-update", "--log-level", "none"]);
        let mut child =
            command.current_dir(&folder).spawn().or_cannot("run the Copilot CLI").map_err(
                |error| error.hint("install it, or unset ADO_USE_GLOBAL_COPILOT to use ado's own"),
            )?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(input), Some(output), Some(mut errors)) = pipes else {
            return Err(Error::other("the Copilot CLI has no pipes"));
        };
        let complaints = Some(tokio::spawn(async move {
            let mut first = Vec::new();
            let _ = (&mut errors).take(MOST_COMPLAINTS).read_to_end(&mut first).await;
            let _ = tokio::io::copy(&mut errors, &mut tokio::io::sink()).await;
            String::from_utf8_lossy(&first).trim().into()
        }));
        let program = command.as_std().get_program().display().to_string();
        Ok(Self {
            program,
            child,
            input,
            output: BufReader::new(output),
            complaints,
            last_id: 0,
            folder,
        })
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Waits for the result, passing over events.
    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(method, params).await?;
        loop {
            let mut message = self.receive().await?;
            if message["id"] == self.last_id {
                return Ok(message["result"].take());
            }
        }
    }

    /// Does not wait. If the call fails, so does a later [`Self::receive`].
    pub async fn send(&mut self, method: &str, params: Value) -> Result<()> {
        self.last_id += 1;
        self.write(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        )
        .await
    }

    /// The next notification or result.
    pub async fn receive(&mut self) -> Result<Value> {
        loop {
            let message = match tokio::time::timeout(LONGEST_SILENCE, self.read()).await {
                Ok(Ok(message)) => message,
                Ok(Err(cause)) => {
                    let stopped = self.stopped().await;
                    return Err(cause.downcast().map_or(stopped, past_limit));
                }
                Err(_) => {
                    return Err(Error::unavailable("Copilot does not answer").hint("try again"));
                }
            };
            match (message.get("id"), message.get("method"), message.get("error")) {
                (Some(id), Some(_), _) => {
                    let error =
                        json!({"code": METHOD_NOT_FOUND, "message": "ado does not offer that"});
                    self.write(json!({"jsonrpc": "2.0", "id": id, "error": error})).await?;
                }
                (_, _, Some(error)) => return Err(self.failure(error)),
                _ => return Ok(message),
            }
        }
    }

    /// Words the error of a call or of a session.
    pub fn failure(&self, error: &Value) -> Error {
        let reason = error["message"].as_str().unwrap_or("it gave no reason");
        let (message, lower) = (format!("Copilot failed: {reason}"), reason.to_lowercase());
        let is_about_sign_in =
            ["authenticat", "oauth", "log in", "login"].iter().any(|it| lower.contains(it));
        match error["statusCode"].as_u64() {
            status if is_about_sign_in || matches!(status, Some(401 | 403)) => {
                let hint = format!("run `{} login`, or set COPILOT_GITHUB_TOKEN", self.program);
                Error::sign_in(message).hint(hint)
            }
            Some(400 | 404 | 422) => {
                Error::bad_input(message).hint("check the model in `ado config ai show`")
            }
            _ => Error::unavailable(message)
                .hint("check the model in `ado config ai show`, or try again"),
        }
    }

    async fn write(&mut self, message: Value) -> Result<()> {
        let body = message.to_string();
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        match self.input.write_all(frame.as_bytes()).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.stopped().await),
        }
    }

    /// A frame that is past a limit gives our own error, wrapped.
    async fn read(&mut self) -> io::Result<Value> {
        let too_large = || io::Error::other(limits::too_large(REPLY, MOST_BYTES));
        let mut output = (&mut self.output).take(MOST_BYTES as u64);
        let (mut length, mut line) = (None, String::new());
        while length.is_none() || !line.trim().is_empty() {
            line.clear();
            if output.read_line(&mut line).await? == 0 {
                let is_full = output.limit() == 0;
                return Err(if is_full {
                    too_large()
                } else {
                    io::ErrorKind::UnexpectedEof.into()
                });
            }
            length = line
                .strip_prefix("Content-Length:")
                .and_then(|it| it.trim().parse().ok())
                .or(length);
        }
        let length = length.filter(|it: &u64| *it <= output.limit()).ok_or_else(too_large)?;
        let mut body = Vec::new();
        output.take(length).read_to_end(&mut body).await?;
        limits::check_json(REPLY, &body).map_err(io::Error::other)?;
        Ok(serde_json::from_slice(&body)?)
    }

    async fn stopped(&mut self) -> Error {
        let _ = self.child.start_kill();
        let complaints = async { self.complaints.take()?.await.ok().filter(|it| !it.is_empty()) };
        let said = tokio::time::timeout(Duration::from_secs(2), complaints).await.ok().flatten();
        let said = said.map(|text| format!(": {text}")).unwrap_or_default();
        Error::unavailable(format!("the Copilot CLI stopped before it had answered{said}"))
            .hint(format!("try again, or see whether `{}` runs", self.program))
    }
}

fn sweep(parent: &Path) {
    for entry in std::fs::read_dir(parent).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
        if age > Some(ABANDONED) {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}
