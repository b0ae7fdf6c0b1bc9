//! `pr diff`. The service has no diff text, only the ids of the content on each side.

use std::collections::{BTreeSet, HashMap, HashSet};

use ado_azure::Listing;
use ado_azure::pull_requests::Changes;
use ado_azure::repos::LARGEST_FILE;
use ado_protocol::pull_requests::{ChangeKind, ChangedFile, Diff, DiffPullRequest, FileDiff};
use ado_protocol::{Attempt, Caller, Error, Result};
use futures::{StreamExt, TryStreamExt, stream};

use super::patch::patch;
use crate::call::Call;
use crate::handlers::repos::repository_path;

const FILES_IN_A_ZIP: usize = 100;
const ZIPS_AT_ONCE: usize = 4;
const PLAIN_FILE: &str = "100644";

pub(super) async fn diff(call: Call, asked: DiffPullRequest) -> Result<Diff> {
    let (session, pull) = call.pull_request(&asked.which).await?;
    let Changes { files, push, .. } = session.client.changes(&pull).await?;
    let files = page(&call, files, &asked)?;
    for file in files.iter().filter(|it| it.change == ChangeKind::Edit && is_same(it)) {
        call.notice(format!("{} has only a new mode, which this diff leaves out", file.path));
    }
    let binary = !asked.no_binary && call.context().caller != Caller::Model;
    let (client, repo) = (&session.client, (&pull.repository).into());
    let (call, push) = (&call, &push);
    let batches = files.chunks(FILES_IN_A_ZIP).map(<[_]>::to_vec).map(|files| async move {
        let sides = files.iter().filter(|it| !is_same(it));
        let ids = sides.flat_map(|it| it.original_object_id.iter().chain(&it.object_id));
        let ids = Vec::from_iter(ids.map(String::as_str).collect::<BTreeSet<_>>());
        let (blobs, modes) =
            tokio::join!(client.blobs(repo, &ids), client.modes(repo, push, &files));
        let (blobs, modes) = (
            blobs?,
            modes.unwrap_or_else(|error| {
                call.notice(format!(
                    "scripts and links show as plain files: {}",
                    error.cause.message
                ));
                HashMap::new()
            }),
        );
        let compare =
            move || Vec::from_iter(files.into_iter().map(|it| compare(it, &blobs, &modes, binary)));
        tokio::task::spawn_blocking(compare).await.or_cannot("compare the files")
    });
    let compared =
        stream::iter(Vec::from_iter(batches)).buffered(ZIPS_AT_ONCE).try_concat().await?;
    let kept = compared.into_iter().filter_map(|it| it.map_err(|error| call.fail_part(error)).ok());
    Ok(Diff(kept.collect()))
}

fn page(
    call: &Call,
    mut files: Vec<ChangedFile>,
    asked: &DiffPullRequest,
) -> Result<Vec<ChangedFile>> {
    if !asked.paths.is_empty() {
        let mut wanted = HashSet::new();
        for given in &asked.paths {
            wanted.extend(named_files(&files, given)?.iter().map(|file| file.path.clone()));
        }
        files.retain(|file| wanted.contains(&file.path));
    }
    let (total, skip) = (files.len(), asked.skip.unwrap_or_default().min(files.len()));
    let Listing { items, more } = Listing::cut(files.split_off(skip), asked.top);
    if more {
        let next = skip + items.len();
        call.notice(format!("this stops at file {next} of {total}; --skip {next} goes on"));
    }
    Ok(items)
}

/// The files that `given` is or holds: from the top of the repository, or else from anywhere.
pub(super) fn named_files<'a>(
    files: &'a [ChangedFile],
    given: &str,
) -> Result<Vec<&'a ChangedFile>> {
    let folder = format!("{}/", repository_path(given).trim_end_matches('/'));
    let found = |has: fn(&str, &str) -> bool| {
        let is_named = |path: &&str| has(&format!("{path}/"), &folder);
        let named = files.iter().filter(|file| [&*file.path, file.old_path()].iter().any(is_named));
        Some(Vec::from_iter(named)).filter(|named| !named.is_empty())
    };
    let from_top = found(|path, folder| path.starts_with(folder));
    from_top.or_else(|| found(|path, folder| path.contains(folder))).ok_or_else(|| {
        Error::bad_input(format!("the pull request does not change `{given}`"))
            .suggest(given, files.iter().map(|it| &it.path))
    })
}

/// Only its name or its mode has changed.
fn is_same(file: &ChangedFile) -> bool {
    file.object_id.is_some() && file.object_id == file.original_object_id
}

fn compare(
    file: ChangedFile,
    blobs: &HashMap<String, Vec<u8>>,
    modes: &HashMap<String, String>,
    binary: bool,
) -> Result<FileDiff> {
    let side = |id: &Option<String>, absent_for| match file.change == absent_for || is_same(&file) {
        true => Some(&[][..]),
        false => blobs.get(id.as_ref()?).map(Vec::as_slice),
    };
    let old = side(&file.original_object_id, ChangeKind::Add);
    let Some((old, new)) = old.zip(side(&file.object_id, ChangeKind::Delete)) else {
        let why = format!("it is a submodule, or is larger than {} MB", LARGEST_FILE >> 20);
        return Err(Error::other(format!("{} is left out: {why}", file.path))
            .hint("`ado pr checkout` and `git diff` can show it"));
    };
    let mode = modes.get(&file.path).map_or(PLAIN_FILE, String::as_str);
    Ok(FileDiff { patch: patch(&file, mode, old, new, binary), file })
}
