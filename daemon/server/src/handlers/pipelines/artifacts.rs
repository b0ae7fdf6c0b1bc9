//! `run artifacts` and `run download`.

use std::collections::HashSet;
use std::path::Path;

use ado_azure::attachments::is_device;
use ado_protocol::pipelines::{Artifact, DownloadArtifacts, Downloaded, ListArtifacts, Status};
use ado_protocol::{Error, Result, same_name};
use futures::{StreamExt, stream};

use super::choice::Chosen;
use crate::call::Call;
use crate::handlers::download::Destination;

const AT_ONCE: usize = 4;

pub(super) async fn list(call: Call, asked: ListArtifacts) -> Result<Vec<Artifact>> {
    let chosen = call.chosen_run(&asked.choice, Status::is_completed).await?;
    Ok(chosen.client().artifacts(&chosen.project, chosen.id).await?)
}

pub(super) async fn download(call: Call, asked: DownloadArtifacts) -> Result<Vec<Downloaded>> {
    let folder = asked.output.as_deref().unwrap_or(Path::new(""));
    call.path(folder)?;
    let chosen = call.chosen_run(&asked.choice, Status::is_completed).await?;
    let all = chosen.client().artifacts(&chosen.project, chosen.id).await?;
    let is = |artifact: &Artifact, name: &str| same_name(&artifact.name, name);
    if let Some(name) = asked.names.iter().find(|name| !all.iter().any(|it| is(it, name))) {
        let error = Error::not_found(format!("run {} has no artifact `{name}`", chosen.id));
        return Err(error.suggest(name, all.iter().map(|artifact| &artifact.name)));
    }
    if all.is_empty() {
        return Err(Error::not_found(format!("run {} has no artifacts", chosen.id)));
    }
    let (mut taken, mut saves) = (HashSet::new(), Vec::new());
    for artifact in &all {
        let file = folder.join(file_name(&artifact.name, &mut taken));
        if asked.names.is_empty() || asked.names.iter().any(|name| is(artifact, name)) {
            let (call, chosen) = (&call, &chosen);
            saves.push(async move {
                let saved = save(call, chosen, artifact, &file, asked.force).await;
                let subject = format!("artifact `{}`", artifact.name);
                saved.map_err(|error| call.fail_part(error.about(subject))).ok()
            });
        }
    }
    let mut saved: Vec<_> = stream::iter(saves).buffer_unordered(AT_ONCE).collect().await;
    saved.sort_by_cached_key(|it| it.as_ref().map(|it| it.name.clone()));
    Ok(saved.into_iter().flatten().collect())
}

async fn save(
    call: &Call,
    chosen: &Chosen,
    artifact: &Artifact,
    file: &Path,
    replace: bool,
) -> Result<Downloaded> {
    let destination = Destination::new(call, file, replace)?;
    let content = chosen.client().artifact(artifact).await?;
    call.progress(format!("Downloading {}", artifact.name), 0, None);
    let bytes = destination.save(content).await?;
    Ok(Downloaded { name: artifact.name.clone(), path: destination.path, bytes })
}

/// One visible file on any system, and none of those `taken`, whatever a pipeline called it.
fn file_name(artifact: &str, taken: &mut HashSet<String>) -> String {
    let is_safe = |it: char| it.is_alphanumeric() || "-_. ()+".contains(it);
    let safe = artifact.trim_start_matches(['.', '-', ' ']).replace(|it| !is_safe(it), "_");
    let mut stem = safe[..safe.floor_char_boundary(200)].to_owned();
    if stem.is_empty() || is_device(&stem) {
        stem.insert(0, '_');
    }
    while !taken.insert(stem.to_lowercase()) {
        stem.push('_');
    }
    stem + ".zip"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_one_file_of_its_own() {
        let mut taken = HashSet::new();
        let names =
            ["drop", "DROP", "../up", "/etc/x", r"C:\a", "..", "NUL", "com1.x", "1.2", "港"];
        assert_eq!(
            names.map(|name| file_name(name, &mut taken).replace(".zip", "")),
            ["drop", "DROP_", "_up", "_etc_x", "C__a", "_", "_NUL", "_com1.x", "1.2", "港"]
        );
    }
}
