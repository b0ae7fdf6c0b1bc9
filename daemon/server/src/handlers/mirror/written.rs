//! Puts particular things into the mirror and the data folder at once.

use ado_azure::work_items::{Selection, no_such_item};
use ado_mirror::sync::{Discussions, Written, apply};
use ado_mirror::{Folder, Mirror, Update};
use ado_protocol::mirror::Fetch;
use ado_protocol::work_items::fields;
use ado_protocol::{Done, Result, counted};

use super::registry::Shelf;
use super::sync::{export_from, settings};
use crate::call::Call;
use crate::session::Session;

pub(super) async fn fetch(call: Call, asked: Fetch) -> Result<Done> {
    let Fetch { ids, include_comments, include_attachments } = asked;
    let (target, mut ids) = call.target_for_items(&ids).await?;
    ids.sort_unstable();
    let (session, folder) = (call.sign_in(target)?, call.folder_for(include_attachments)?);
    let settings = folder.as_ref().map(|folder| settings(folder, &session.target)).transpose()?;
    let attachments = include_attachments || settings.is_some_and(|it| it.include_attachments);
    let (verb, missing) = if call.context().dry_run {
        let found = session.client.work_items(&ids, Selection::fields(&[fields::ID])).await?;
        let is_missing = |id: &u32| found.binary_search_by_key(id, |item| item.id).is_err();
        ("Dry run: would fetch", ids.iter().copied().filter(is_missing).collect())
    } else {
        let mirror = &Shelf::own(&call, &session).await?.mirror;
        // A folder that nobody asked for must not hide the rest of the mirror from search.
        if let (Some(folder), None) = (&folder, call.folder()?)
            && !mirror.status()?.state.projects.is_empty()
        {
            export_from(&call, session.target.clone(), folder.path()).await?;
        }
        let extras = Extras { comments: include_comments || attachments, attachments };
        (
            "Fetched",
            put(&call, &session, mirror, folder, Written::Items(ids.clone()), extras).await?,
        )
    };
    missing.iter().for_each(|id| call.fail_part(no_such_item(*id)));
    Ok(Done::new(format!("{verb} {}.", counted(ids.len() - missing.len(), "work item"))))
}

impl Call {
    /// Has a write show in the mirror and the data folder by the time that it returns. With
    /// neither, this does nothing. The write is made, so a failure here is only a notice.
    pub(crate) async fn keep(&self, session: &Session, written: Written) {
        let keeping = async {
            let is_ours =
                |folder: &Folder| folder.has_data() && settings(folder, &session.target).is_ok();
            let folder = self.folder()?.filter(is_ours);
            let found =
                Shelf::new(self, &session.target.storage).find(Some(&session.client)).await?;
            if found.is_none() && folder.is_none() {
                return Ok(());
            }
            // What was found may be someone else's, if the credential is git's.
            let mirror = &Shelf::own(self, session).await?.mirror;
            put(self, session, mirror, folder, written, Extras::default()).await.map(drop)
        };
        if let Err(error) = keeping.await {
            self.notice(format!(
                "the local copy lacks this change until `ado sync`: {}",
                error.message
            ));
        }
    }
}

/// What a data folder gets besides the items.
#[derive(Default)]
struct Extras {
    comments: bool,
    attachments: bool,
}

/// Returns the ids that the service does not have.
async fn put(
    call: &Call,
    session: &Session,
    mirror: &Mirror,
    folder: Option<Folder>,
    written: Written,
    Extras { comments: include_comments, attachments }: Extras,
) -> Result<Vec<u32>> {
    let only = Some(written.lines());
    // A folder's line has no way to say that it lacks something.
    let when = if folder.is_some() { Discussions::Now } else { Discussions::LaterIfMany };
    let missing = apply(mirror, &session.client, written, when).await?;
    if let Some(folder) = folder {
        let organization = session.client.organization().to_string();
        let update = Update { organization, only, include_comments, ..Update::default() };
        call.write_folder(&session.client, mirror, folder, update, attachments).await?;
    }
    Ok(missing)
}
