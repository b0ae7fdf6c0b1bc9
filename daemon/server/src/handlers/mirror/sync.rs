//! `sync` and `export`.

use std::mem::take;
use std::path::Path;

use ado_mirror::sync::{FilterChange, Plan, Report, preview};
use ado_mirror::{Contents, Filter, Folder, FolderSettings, Mirror, Update};
use ado_protocol::mirror::{Export, Sync, Synced};
use ado_protocol::{Done, Error, Progress, Result, counted};

use super::read::only_project;
use super::registry::Shelf;
use crate::call::Call;
use crate::session::Session;
use crate::target::{Lead, Target};

pub(super) async fn sync(call: Call, sync: Sync) -> Result<Synced> {
    let session = call.session().await?;
    let folder = call.folder_for(sync.include_attachments)?;
    let settings = folder.as_ref().map(|it| settings(it, &session.target)).transpose()?;
    if sync.no_filters
        && let Some(part) = settings.as_ref().and_then(|it| it.filter.describe())
    {
        call.notice(format!("the data folder's config.toml still limits it: {part}"));
    }
    let settings = settings.or_else(|| connection_settings(&session.target));
    let include_comments = sync.include_comments;
    let attachments =
        sync.include_attachments || settings.as_ref().is_some_and(|it| it.include_attachments);
    let plan = plan(&call, sync, settings, session.project_if_any());
    let (mut open, client) = (Shelf::own(&call, &session).await?, &session.client);
    if call.context().dry_run {
        let previewed = preview(&open.mirror, client, &plan).await?;
        return Ok(Synced { dry_run: true, ..summary(previewed) });
    }

    let mut filled = fill(&call, &session, &open.mirror, &plan).await;
    if !open.mirror.is_sound() {
        call.notice("the mirror was damaged, so it was begun again");
        // Windows removes no file that is open.
        drop(open);
        open = Shelf::own(&call, &session).await?;
        filled = fill(&call, &session, &open.mirror, &plan).await;
    }
    let (mirror, (mut report, [items, comments, pages])) = (&open.mirror, filled?);
    let (failures, missing) = (take(&mut report.failures), take(&mut report.missing));
    let complete = failures.is_empty() && missing.is_empty();
    // The cause decides the exit code.
    let cause = failures.first().cloned().unwrap_or_else(|| Error::unavailable(""));
    failures.into_iter().for_each(|failure| call.fail_part(failure));
    if !missing.is_empty() {
        let error = Error::new(cause.kind, format!("the mirror lacks {}", missing.join(", ")));
        call.fail_part(error.hint("`ado sync` carries on from here"));
    }

    let mut synced = Synced { complete, items, comments, pages, ..summary(report) };
    match folder {
        Some(folder) if complete => {
            call.progress("Writing the data folder", 0, None);
            synced.folder = Some(folder.path().into());
            let (organization, projects) =
                (client.organization().to_string(), synced.projects.clone());
            let update = Update { organization, projects, include_comments, ..Update::default() };
            call.write_folder(client, mirror, folder, update, attachments).await?;
        }
        Some(folder) => call.notice(format!("{} was left as it was", folder.path().display())),
        None => {}
    }
    mirror.rest();
    if complete {
        open.follow(session.client);
    }
    Ok(synced)
}

/// Gives what was done, and the mirror's size afterwards.
async fn fill(
    call: &Call,
    session: &Session,
    mirror: &Mirror,
    plan: &Plan,
) -> Result<(Report, [usize; 3])> {
    let on_progress = |Progress { label, done, total }| call.progress(label, done, total);
    let syncing = ado_mirror::sync::sync(mirror, &session.client, plan, &on_progress);
    let report = tokio::join!(syncing, super::remembered::refresh(mirror, session)).0?;
    Ok((report, mirror.blocking(Mirror::size).await?))
}

fn plan(call: &Call, sync: Sync, folder: Option<FolderSettings>, current: Option<&str>) -> Plan {
    let Sync { mut projects, types, states, areas, wikis, no_wiki, no_comments, .. } = sync;
    let given = Filter { types, states, areas, wikis, no_wiki, no_comments }.tidy();
    if projects.is_empty() {
        projects.extend(call.context().scope.project.clone());
    }
    if projects.is_empty() {
        projects.extend(folder.iter().flat_map(|folder| folder.projects.clone()));
    }
    let filter = match folder {
        _ if sync.no_filters || given != Filter::default() => FilterChange::Replace(given),
        // Other folders share the mirror, so a folder's settings never take from it.
        Some(folder) if folder.organization.is_some() => FilterChange::Widen(folder.filter),
        _ => FilterChange::Keep,
    };
    let (current_project, full) = (current.map(Into::into), sync.full);
    Plan { projects, current_project, filter, with_comments: sync.include_comments, full }
}

fn connection_settings(target: &Target) -> Option<FolderSettings> {
    let it = target.connection.as_ref()?.sync.clone()?;
    let filter = Filter {
        types: it.work_item_types,
        states: it.states,
        areas: it.area_paths,
        wikis: it.wiki_names,
        no_wiki: false,
        no_comments: it.include_comments == Some(false),
    }
    .tidy();
    let organization = Some(target.url.value.to_string());
    Some(FolderSettings {
        organization,
        projects: it.projects,
        filter,
        ..FolderSettings::default()
    })
}

fn summary(report: Report) -> Synced {
    let Report { projects, items_read, items_removed, pages_read, pages_removed, .. } = report;
    Synced { projects, items_read, items_removed, pages_read, pages_removed, ..Synced::default() }
}

pub(super) async fn export(call: Call, export: Export) -> Result<Done> {
    export_from(&call, call.target(Lead::None).await?, &export.folder).await
}

pub(super) async fn export_from(call: &Call, target: Target, path: &Path) -> Result<Done> {
    let folder = call.folder_at(call.path(path)?);
    let (settings, organization) = (settings(&folder, &target)?, target.url.value.to_string());
    let local = call.local_mirror(target).await?;
    let status = local.mirror.status()?;
    if !status.missing.is_empty() {
        let message =
            format!("nothing was written: the mirror lacks {}", status.missing.join(", "));
        return Err(Error::unavailable(message).hint("run `ado sync` first"));
    }
    let mirrored = status.state.projects.iter().map(|project| project.name.clone());
    let projects = match only_project(call) {
        Some(name) => {
            let unknown = || {
                Error::bad_input(format!("nothing was written: {name} is not mirrored"))
                    .hint("run `ado sync` for it first")
            };
            vec![status.state.project(&name).ok_or_else(unknown)?.name.clone()]
        }
        None => mirrored.filter(|_| settings.projects.is_empty()).collect(),
    };
    let update = Update { organization, projects, ..Update::default() };
    local.caveats.iter().chain(&local.wiki_caveat).for_each(|caveat| call.notice(caveat));
    let Contents { items, pages, .. } = call.merge_into(folder, &local.mirror, update).await?;
    let (items, pages) = (counted(items, "work item"), counted(pages, "wiki page"));
    Ok(Done::new(format!("{} has {items} and {pages}.", path.display())))
}

/// The settings of a folder that may be written to. Two organizations' ids would collide in one.
pub(super) fn settings(folder: &Folder, target: &Target) -> Result<FolderSettings> {
    let (settings, ours) = (folder.settings()?, &target.url.value);
    match settings.organization.as_ref().map(|it| target.config.organization(it)).transpose()? {
        Some(theirs) if theirs != *ours => {
            let path = folder.path().display();
            Err(Error::bad_input(format!("{path} holds data from {theirs}, not from {ours}"))
                .hint("choose that organization with --org, or another folder"))
        }
        _ => Ok(settings),
    }
}
