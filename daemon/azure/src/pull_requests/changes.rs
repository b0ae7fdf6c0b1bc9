//! The files that a pull request changes, and their content.

use std::collections::HashMap;
use std::io::Read;

use ado_protocol::pull_requests::{ChangeKind, ChangedFile, CommitRef, PullRequest};
use ado_protocol::{Attempt, ErrorKind};
use flate2::bufread::DeflateDecoder;
use futures::future::try_join_all;
use rawzip::{CompressionMethod, ZipArchive};
use serde::Deserialize;

use super::get;
use crate::repos::{LARGEST_FILE, REPOSITORIES, Repo};
use crate::{Client, Request, Result, SeenTokens};

const LARGEST_ZIP: usize = 4 * LARGEST_FILE;

/// From the merge base to the newest push.
pub struct Changes {
    pub iteration: u32,
    pub files: Vec<ChangedFile>,
    pub push: Push,
}

/// What the service calls an iteration of a pull request.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Push {
    pub id: u32,
    pub source_ref_commit: Option<CommitRef>,
    /// The merge base.
    pub common_ref_commit: Option<CommitRef>,
    pub target_ref_commit: Option<CommitRef>,
}

impl Client {
    pub async fn changes(&self, of: &PullRequest) -> Result<Changes> {
        let push = self.pushes(of).await?.into_iter().max_by_key(|it| it.id).unwrap_or_default();
        let iteration = push.id.max(1);
        Ok(Changes { iteration, files: self.iteration_changes(of, iteration).await?, push })
    }

    pub async fn pushes(&self, to: &PullRequest) -> Result<Vec<Push>> {
        Ok(self.list(get(to, "iterations"), None).await?.items)
    }

    pub async fn iteration_changes(
        &self,
        of: &PullRequest,
        iteration: u32,
    ) -> Result<Vec<ChangedFile>> {
        let request = get(of, "iterations").segment(iteration).segment("changes");
        let request = request.query("$compareTo", 0).query("$top", 2000);
        let (mut files, mut seen, mut skip) = (Vec::new(), SeenTokens::default(), None);
        loop {
            let page: Page = self.json(request.clone().query_if("$skip", skip)).await?;
            files.extend(page.change_entries.into_iter().filter_map(Entry::file));
            skip =
                seen.next((page.next_skip > 0).then(|| page.next_skip.to_string()).as_deref())?;
            if skip.is_none() {
                return Ok(files);
            }
        }
    }

    /// The content of each id, fetched as one zip. One that is no blob, such as a submodule's
    /// commit, or is larger than [`LARGEST_FILE`], is left out.
    pub async fn blobs(&self, repo: Repo<'_>, ids: &[&str]) -> Result<HashMap<String, Vec<u8>>> {
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let request = repo.at(Request::lookup(REPOSITORIES)).segment("blobs").json(&ids);
        let zip = match self.stream(request.accept("application/zip")).await {
            Ok(zip) => zip.at_most(LARGEST_ZIP).await?,
            Err(error) if is_no_blob(&error) => None,
            Err(error) => return Err(error),
        };
        if let Some(zip) = zip {
            return Ok(unzip(&zip).or_cannot("read the service's zip of files")?);
        }
        // One such id spoils the whole zip.
        let singly = ids.iter().map(|&id| async move {
            Ok::<_, crate::Error>(self.blob(repo, id).await?.map(|blob| (id.to_owned(), blob)))
        });
        Ok(try_join_all(singly).await?.into_iter().flatten().collect())
    }

    /// `None` for what [`Self::blobs`] leaves out.
    pub async fn blob(&self, repo: Repo<'_>, id: &str) -> Result<Option<Vec<u8>>> {
        match self.stream(repo.get("blobs").segment(id).accept("application/octet-stream")).await {
            Err(error) if is_no_blob(&error) => Ok(None),
            blob => blob?.at_most(LARGEST_FILE).await,
        }
    }
}

fn is_no_blob(error: &crate::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::BadInput)
}

/// Each entry is named by its object id.
fn unzip(zip: &[u8]) -> Result<HashMap<String, Vec<u8>>, rawzip::Error> {
    let archive = ZipArchive::from_slice(zip)?;
    let (mut entries, mut blobs) = (archive.entries(), HashMap::new());
    while let Some(header) = entries.next_entry()? {
        let entry = archive.get_entry(header.wayfinder())?;
        let data: Box<dyn Read> = match header.compression_method() {
            CompressionMethod::STORE => Box::new(entry.data()),
            _ => Box::new(DeflateDecoder::new(entry.data())),
        };
        let (mut checked, mut content) =
            (entry.verifying_reader(data).take(LARGEST_FILE as u64 + 1), Vec::new());
        if checked.read_to_end(&mut content)? <= LARGEST_FILE {
            blobs.insert(
                String::from_utf8_lossy(header.file_path().as_ref()).to_lowercase(),
                content,
            );
        }
    }
    Ok(blobs)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Page {
    change_entries: Vec<Entry>,
    next_skip: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    change_tracking_id: u32,
    /// Flags, as in `edit, rename`.
    change_type: String,
    original_path: Option<String>,
    source_server_item: Option<String>,
    item: Item,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    /// A deleted file has none.
    path: Option<String>,
    object_id: Option<String>,
    original_object_id: Option<String>,
    is_folder: bool,
}

impl Entry {
    fn file(self) -> Option<ChangedFile> {
        let Self { change_tracking_id, change_type, original_path, source_server_item, item } =
            self;
        let is = |flag: &str| change_type.split(',').any(|it| it.trim() == flag);
        // The old name of a renamed file can come as an entry of its own.
        if item.is_folder || (is("sourceRename") && is("delete")) {
            return None;
        }
        let was = original_path.or(source_server_item);
        let path = item.path.filter(|path| !path.is_empty()).or(was.clone())?;
        let original_path = was.filter(|was| *was != path && is("rename"));
        let [new, old] =
            [item.object_id, item.original_object_id].map(|id| Some(id?.to_lowercase()));
        let (change, original_object_id, object_id) = match original_path {
            _ if is("delete") => (ChangeKind::Delete, old.or(new), None),
            Some(_) if is("edit") => (ChangeKind::Rename, old, new),
            Some(_) => (ChangeKind::Rename, old.or(new.clone()), new),
            // `undelete` and `branch` have no old side either.
            None if is("add") || (old.is_none() && !is("edit")) => (ChangeKind::Add, None, new),
            None => (ChangeKind::Edit, old, new),
        };
        Some(ChangedFile {
            change,
            path,
            original_path,
            object_id,
            original_object_id,
            change_tracking_id,
        })
    }
}
