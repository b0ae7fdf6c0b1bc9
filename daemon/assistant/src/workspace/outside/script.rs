//! A skill's script.

use std::sync::Arc;

use ado_protocol::secrets::Secrets;
use ado_protocol::tools::ToolAnswer;
use ado_protocol::{Attempt, Error, ErrorKind, Result};

use super::PATIENCE;
use super::process::{self, Process, start_of};
use crate::workspace::found::{Found, Skill, command_line, visible};

pub(crate) struct Script {
    found: Arc<Found>,
    skill: String,
    words: Vec<String>,
}

impl Script {
    pub fn new(
        found: &Arc<Found>,
        skill: &Skill,
        path: &str,
        arguments: Option<Vec<String>>,
    ) -> Result<Self> {
        let words = [skill.command(path)?, arguments.unwrap_or_default()].concat();
        found.require_trust(skill)?;
        Ok(Self { found: found.clone(), skill: skill.asset.name.clone(), words })
    }

    pub fn approval(&self) -> String {
        let (skill, folder) = (visible(&self.skill), self.found.root().display());
        format!("Run a script of the skill {skill}\n{}\nin {folder}", command_line(&self.words))
    }

    pub async fn run(self, max_bytes: usize) -> Result<ToolAnswer> {
        let (found, skill) = (&self.found, self.found.skill(&self.skill)?);
        // Its files may have changed while a person was deciding.
        found.require_trust(skill)?;
        let mut command = process::command(&found.surroundings, &self.words, found.root());
        // Python's caches would change the folder that is trusted.
        command.env("PYTHONDONTWRITEBYTECODE", "1").envs(skill.path().map(|it| ("SKILL_DIR", it)));
        let mut process = Process::start(command)?;
        let output = start_of(process.child.stdout.take(), max_bytes * 2 / 3);
        let errors = start_of(process.child.stderr.take(), max_bytes / 5);
        // Dropping the process ends what it left running, which would hold the pipes open.
        let ended = async move {
            let status = process.child.wait().await;
            drop(process);
            status
        };
        let all = tokio::time::timeout(PATIENCE, async { tokio::join!(ended, output, errors) });
        let (status, mut output, errors) = all.await.map_err(|_| {
            Error::other(format!("the script was stopped after {} s", PATIENCE.as_secs()))
        })?;
        let status = status.or_cannot("wait for the script")?;
        if !errors.is_empty() {
            output += &format!("\nStandard error:\n{errors}");
        }
        let secrets = Secrets::of(&found.surroundings.environment);
        let ToolAnswer { text, .. } =
            ToolAnswer::of_program(output.trim_start(), &secrets, max_bytes);
        let error = (!status.success()).then_some(ErrorKind::Other);
        Ok(ToolAnswer { error, ..ToolAnswer::plain(format!("It ended with {status}.\n{text}")) })
    }
}
