//! The files and folders of a branch, and their content.

use std::collections::BTreeSet;
use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::json;

use super::{Repository, depth_in, recursion};
use crate::http::{Refusal, Reply, Request, Result, encode};
use crate::organization::Organization;

pub fn get(organization: &Organization, request: &Request) -> Result {
    let repository = organization.repositories.requested(request)?;
    let commit = repository.version(request, &repository.default_branch)?;
    let named = request.text("path").or(request.text("scopePath")).unwrap_or_default();
    let scope = format!("/{}", named.trim_matches('/'));

    let paths =
        BTreeSet::from_iter(commit.files.keys().chain(commit.folders.keys()).map(String::as_str));
    if !paths.contains(scope.as_str()) {
        let message = format!("TF401174: The item '{scope}' could not be found in the repository.");
        return Err(Refusal::new(404, "GitItemNotFoundException", message));
    }
    let describe = |path: &str| {
        let blob = commit.files.get(path);
        let mut item = json!({
            "objectId": blob.or(commit.folders.get(path)),
            "gitObjectType": if blob.is_some() { "blob" } else { "tree" },
            "commitId": commit.id,
            "path": path,
            "url": format!("{}/items?path={}", repository.url(request), encode(path)),
        });
        if blob.is_none() {
            item["isFolder"] = json!(true);
        }
        item
    };

    let levels = recursion(request, 0);
    if request.text("path").is_none() {
        let within = |path: &&str| depth_in(&scope, path).is_some_and(|depth| depth <= levels);
        return Ok(Reply::list(paths.into_iter().filter(within).map(describe)));
    }
    if levels > 0 {
        return Err(Refusal::invalid("Use scopePath rather than path with a recursionLevel."));
    }
    let mut item = describe(&scope);
    match commit.files.get(&scope).and_then(|id| repository.blob(id)) {
        Some(content) if !wants_json(request) => return Ok(raw(content)),
        Some(content) if request.flag("includeContent") => {
            item["content"] = json!(String::from_utf8_lossy(content))
        }
        _ => {}
    }
    Ok(Reply::json(item))
}

/// What is directly in a folder. No other reply has a file's mode.
pub fn tree(organization: &Organization, request: &Request) -> Result {
    let repository = organization.repositories.requested(request)?;
    let id = request.required::<String>("sha1")?.to_lowercase();
    let found = repository
        .commits
        .values()
        .find_map(|commit| Some((commit, commit.folders.iter().find(|(_, it)| **it == id)?.0)));
    let (commit, folder) = found.ok_or_else(|| no_object(&id))?;
    let files = commit.files.iter().map(|it| (it, "blob", repository.mode_of(it.1)));
    let all = files.chain(commit.folders.iter().map(|it| (it, "tree", "40000")));
    let inside = all.filter(|((path, _), ..)| depth_in(folder, path) == Some(1));
    let entries = Vec::from_iter(inside.map(|((path, id), kind, mode)| {
        let name = path.rsplit('/').next();
        json!({ "objectId": id, "relativePath": name, "mode": mode, "gitObjectType": kind })
    }));
    Ok(Reply::json(json!({ "objectId": id, "treeEntries": entries })))
}

pub fn blob(organization: &Organization, request: &Request) -> Result {
    let repository = organization.repositories.requested(request)?;
    let id: String = request.required("sha1")?;
    let content = content(repository, &id)?;
    if !wants_json(request) {
        return Ok(raw(content));
    }
    let url = format!("{}/blobs/{id}", repository.url(request));
    Ok(Reply::json(json!({ "objectId": id, "size": content.len(), "url": url })))
}

/// Each entry is named by its object id. One unknown id refuses them all.
pub fn zip(organization: &Organization, request: &Request) -> Result {
    let repository = organization.repositories.requested(request)?;
    let ids: Vec<String> = request.json()?;
    let blobs = ids.iter().map(|id| Ok((id.as_str(), content(repository, id)?)));
    let zip =
        zipped(blobs.collect::<Result<_>>()?).map_err(|it| Refusal::invalid(it.to_string()))?;
    Ok(Reply::bytes("application/zip", zip))
}

fn zipped(files: Vec<(&str, &[u8])>) -> std::result::Result<Vec<u8>, rawzip::Error> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, content) in files {
        let file = archive.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, checksum) = file.start()?;
        let mut writer = checksum.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(content)?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}

fn content<'a>(repository: &'a Repository, id: &str) -> Result<&'a [u8]> {
    repository.blob(id).ok_or_else(|| no_object(id))
}

fn no_object(id: &str) -> Refusal {
    let message = format!("TF401035: The object {id} does not exist.");
    Refusal::new(404, "GitObjectDoesNotExistException", message)
}

/// A caller that accepts JSON gets a description of the file, not the file.
fn wants_json(request: &Request) -> bool {
    match request.text("$format") {
        Some(format) => format.eq_ignore_ascii_case("json"),
        None => request.incoming.header("accept").is_some_and(|it| it.contains("application/json")),
    }
}

fn raw(content: &[u8]) -> Reply {
    Reply::bytes("application/octet-stream", content.to_owned())
}
