//! Where a template is rendered: ours in this process, and anyone else's in one of its own.

use ado_protocol::{Attempt, Environment, Error, Result};
use ado_report::{Job, Template, samples};
use tokio::task::spawn_blocking;

use crate::call::Call;
use crate::program;

pub(super) async fn here(job: Job) -> Result<String> {
    spawn_blocking(move || job.render()).await.or_cannot("render the report")?
}

/// Whatever the template does, it ends that process at worst. So does cancelling the call.
pub(super) async fn apart(call: &Call, job: Job) -> Result<String> {
    // The process keeps its own time, and this is for one that cannot.
    let (label, patience) = (job.template.label.clone(), 2 * job.patience());
    let input = spawn_blocking(move || serde_json::to_string(&job)).await;
    let input = input.or_cannot("hand the report over")?.or_cannot("hand the report over")?;
    let ado = ado_rpc::this_program()?.to_string_lossy();
    let mut command = program::command(&ado, &Environment::default());
    command.args(["daemon", "render"]).env("ADO_HOME", call.daemon().home.path());
    // A job with no zone means this process's.
    command.envs(std::env::var_os("TZ").map(|zone| ("TZ", zone)));
    match program::run_within(patience, &mut command, &input).await {
        Ok(reply) => serde_json::from_str(&reply).or_cannot("read the report")?,
        Err(error) if error.message.contains("overflowed its stack") => {
            Err(Error::bad_input(format!("{label}: it was stopped for nesting too deeply"))
                .hint("look for a value that is put inside itself"))
        }
        Err(error) if error.message.contains("memory allocation") => {
            Err(Error::bad_input(format!("{label}: it was stopped for taking too much memory"))
                .hint("look for a value that never stops growing"))
        }
        Err(error) => Err(error.about(label)),
    }
}

/// Renders it on sample items, in each situation that it can meet.
pub(super) async fn check(call: &Call, template: &Template) -> Result<()> {
    for (place, (situation, data)) in samples(template).into_iter().enumerate() {
        let job = Job { template: template.clone(), data, format: template.front.format };
        let text = apart(call, job).await;
        let text = text.map_err(|it| if place == 0 { it } else { it.about(situation) })?;
        if place == 0 && text.trim().is_empty() {
            return Err(Error::bad_input(format!(
                "{}: it writes nothing {situation}",
                template.label
            )));
        }
    }
    Ok(())
}
