//! `wi attach`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ado_azure::Client;
use ado_azure::attachments::{attached_to, attachment_id, inline_images};
use ado_azure::patch::Patch;
use ado_mirror::sync::Written;
use ado_protocol::attachments::{
    AttachedFile, DownloadAttachments, ListAttachments, SavedFile, UploadAttachments,
};
use ado_protocol::work_items::{Relation, WorkItem};
use ado_protocol::{Attempt, Change, Error, ErrorKind, Outcome, Result, counted};
use futures::future::join_all;
use futures::{StreamExt, TryStreamExt, stream};

use crate::call::Call;
use crate::journal::Step;
use crate::router::{Route, route};

/// The service's limits.
const LARGEST: u64 = 60 << 20;
const MOST_PER_ITEM: usize = 100;
/// Each is held in memory.
const UPLOADS_AT_ONCE: usize = 4;

pub(super) fn routes() -> Vec<Route> {
    vec![route(upload), route(list), route(download)]
}

async fn list(call: Call, asked: ListAttachments) -> Result<Vec<AttachedFile>> {
    let (session, id) = call.session_for_item(&asked.id).await?;
    Ok(attached_to(&session.client.work_item(id).await?))
}

struct Upload {
    path: PathBuf,
    name: String,
    size: u64,
}

async fn upload(call: Call, asked: UploadAttachments) -> Result<Outcome<Vec<AttachedFile>>> {
    let files =
        asked.files.iter().map(|given| examine(&call, given)).collect::<Result<Vec<_>>>()?;
    if files.is_empty() {
        return Err(Error::bad_input("no file was given"));
    }
    let (session, id) = call.session_for_item(&asked.id).await?;
    let (client, item) = (&session.client, &session.client.work_item(id).await?);
    if attached_to(item).len() + files.len() > MOST_PER_ITEM {
        return Err(Error::bad_input(format!("an item holds at most {MOST_PER_ITEM} attachments"))
            .hint("put the files in one archive"));
    }
    let count = counted(files.len(), "file");
    let change = Change::new(item.project(), format!("Attach {count} to {id}: {}", item.title()))
        .details(files.iter().map(|it| format!("{} ({} bytes)", it.path.display(), it.size)))
        .details(asked.comment.iter().map(|comment| format!("comment: {comment}")));
    let (call, session, comment) = (&call, &session, asked.comment.as_deref());
    let outcome = call.write_undoable(session, change, |permit, entry| async move {
        let uploads = files.into_iter().map(|Upload { path, name, .. }| async move {
            let content = tokio::fs::read(&path).await.or_cannot(format!("read {name}"))?;
            let link = client.upload(permit, item.project(), &name, content).await;
            let mut link = link.map_err(|error| nothing_attached(&name, error.into()))?;
            link.attributes.extend(comment.map(|comment| ("comment".into(), comment.into())));
            Ok::<_, Error>(link)
        });
        let uploads = stream::iter(uploads.collect::<Vec<_>>()).buffered(UPLOADS_AT_ONCE);
        let links: Vec<_> = uploads.try_collect().await?;
        let patch = links.iter().fold(Patch::default(), Patch::link);
        let after = match client.patch_item(permit, id, &patch).await {
            Err(error) if error.kind() == ErrorKind::OutcomeUnknown => {
                let now = client.work_item(id).await.ok();
                now.filter(|now| !among(now, &links).is_empty()).ok_or(error)?
            }
            after => after?,
        };
        let attached = among(&after, &links);
        // The service rewrites a link's URL, and an undo must know it as it is stored.
        let is_new = |link: &&Relation| {
            attached.iter().any(|file| link.url.to_lowercase().contains(&file.guid))
        };
        let linked = after.relations.iter().filter(is_new).cloned().collect();
        let step = Step::Updated { id, fields: BTreeMap::new(), linked, unlinked: Vec::new() };
        call.keep_for_undo(&entry, step);
        call.keep(session, Written::Item(after.into())).await;
        Ok(attached)
    });
    outcome.await
}

fn examine(call: &Call, given: &Path) -> Result<Upload> {
    let (path, shown) = (call.path_to_read(given)?, given.display());
    let metadata = path.metadata().or_cannot(format!("read {shown}"))?;
    let name = path.file_name().filter(|_| metadata.is_file()).ok_or_else(|| {
        Error::bad_input(format!("{shown} is not a file")).hint("name files, or make an archive")
    })?;
    if metadata.len() > LARGEST {
        return Err(Error::bad_input(format!("{shown} is larger than {} MB", LARGEST >> 20))
            .hint("compress or split it, or put it elsewhere and link to it"));
    }
    Ok(Upload { name: name.to_string_lossy().into(), size: metadata.len(), path })
}

/// An upload that no item links to is never seen, so even a lost reply changed nothing.
fn nothing_attached(name: &str, error: Error) -> Error {
    match error.kind {
        ErrorKind::OutcomeUnknown => {
            Error::unavailable(format!("uploading {name} was cut short, so nothing was attached"))
                .hint("try again")
        }
        _ => error.about(format_args!("cannot upload {name}")),
    }
}

fn among(item: &WorkItem, links: &[Relation]) -> Vec<AttachedFile> {
    let (files, ids) = (attached_to(item), links.iter().filter_map(|it| attachment_id(&it.url)));
    ids.filter_map(|id| files.iter().find(|file| file.guid == id).cloned()).collect()
}

async fn download(call: Call, asked: DownloadAttachments) -> Result<Vec<SavedFile>> {
    let (session, id) = call.session_for_item(&asked.id).await?;
    let item = session.item_with_comments(id).await?;
    let attached = attached_to(&item).into_iter().map(|it| [it.name, it.guid, it.file_name]);
    let inline = inline_images(&item).into_iter().map(|it| [it.name, it.guid, it.file_name]);
    let mut files: Vec<_> = attached.chain(inline).collect();
    keep_named(&mut files, &asked.names, id)?;

    let folder = asked.output.unwrap_or_else(|| Path::new("attachments").join(id.to_string()));
    let (call, client, folder) = (&call, &session.client, &folder);
    let saves = files.into_iter().map(|[name, guid, file_name]| async move {
        let path = folder.join(file_name);
        let saved = save(call, client, &guid, &path).await.map_err(|error| {
            call.fail_part(error.about(name));
        });
        saved.ok().map(|()| SavedFile { guid, path })
    });
    Ok(join_all(saves).await.into_iter().flatten().collect())
}

/// Each file has several names, the first of them the one to suggest. No `names` means all files.
pub(super) fn keep_named<const N: usize>(
    files: &mut Vec<[String; N]>,
    names: &[String],
    id: u32,
) -> Result<()> {
    let is = |name: &str, file: &[String; N]| file.iter().any(|it| it.eq_ignore_ascii_case(name));
    if let Some(name) = names.iter().find(|name| !files.iter().any(|file| is(name, file))) {
        let error = Error::not_found(format!("work item {id} has no attachment `{name}`"));
        return Err(error.suggest(name, files.iter().map(|file| &file[0])));
    }
    files.retain(|file| names.is_empty() || names.iter().any(|name| is(name, file)));
    Ok(())
}

/// A file that is there already must have the same content.
async fn save(call: &Call, client: &Client, guid: &str, given: &Path) -> Result<()> {
    let (path, shown) = (call.path_to_save(given)?, given.display());
    let content = client.attachment(guid).await?;
    let folder = path.parent().unwrap_or(&path);
    tokio::fs::create_dir_all(folder).await.or_cannot(format!("save {shown}"))?;
    let Err(failed) = content.draft_of(&path).await?.persist_noclobber(&path) else {
        return Ok(());
    };
    let size = |path: &Path| path.metadata().ok().map(|it| it.len());
    let content = async |path| tokio::fs::read(path).await.ok();
    match size(&path) {
        None => Err(failed.error).or_cannot(format!("save {shown}")),
        old if old == size(&failed.path)
            && content(&*path).await == content(&failed.path).await =>
        {
            Ok(())
        }
        Some(_) => Err(Error::conflict(format!("{shown} exists, with other content"))
            .hint("move it away, or choose another folder with --output")),
    }
}
