//! `pr threads`, `pr comment`, `pr reply` and `pr resolve`.

use ado_azure::Client;
use ado_azure::pull_requests::{Anchor, Changes};
use ado_protocol::pull_requests::{
    ChangedFile, CommentOnPullRequest, ListThreads, Place, Position, PullRequest, ReplyToThread,
    ResolveThread, Thread, ThreadStatus, Threads, Which,
};
use ado_protocol::{Error, Outcome, Result, counted};

use super::diff::named_files;
use super::{change, reference};
use crate::call::Call;
use crate::handlers::repos::repository_path;
use crate::session::Session;

pub(super) async fn list(call: Call, asked: ListThreads) -> Result<Threads> {
    let (session, pull) = call.pull_request(&asked.which).await?;
    let mut threads = session.client.threads(&pull).await?;
    threads.retain(|it| (asked.system || !it.is_system()) && (!asked.open || it.is_open()));
    Ok(Threads(threads))
}

pub(super) async fn comment(call: Call, asked: CommentOnPullRequest) -> Result<Outcome<Thread>> {
    let text = text(&asked.which, asked.text.as_deref())?;
    let text = match &asked.suggest {
        Some(_) if asked.line.is_none() || asked.old => {
            return Err(Error::bad_input("a suggestion replaces lines of the new file")
                .hint("give --file and --line, without --old"));
        }
        Some(lines) => with_suggestion(text, lines),
        None => text.into(),
    };
    if asked.line.is_some() && asked.file.is_none() {
        return Err(Error::bad_input("a line needs its file").hint("give --file"));
    }
    let (session, pull) = call.pull_request(&asked.which).await?;
    let anchor = match &asked.file {
        Some(path) => Some(anchor(&session.client, &pull, path, &asked).await?),
        None => None,
    };
    let change = change("Comment on", &pull)
        .details(anchor.iter().map(|it| format!("At {}", it.place)))
        .details([&text]);
    let apply = async |permit| {
        Ok(session.client.start_thread(permit, &pull, &text, anchor.as_ref()).await?)
    };
    call.write(&session, change, apply).await
}

/// The id can be left out, so `pr comment 42` would otherwise post "42" somewhere else.
fn text<'a>(which: &Which, text: Option<&'a str>) -> Result<&'a str> {
    let is_id = |text| which.id.is_none() && reference(text).is_ok();
    text.filter(|text| !text.trim().is_empty() && !is_id(text))
        .ok_or_else(|| Error::bad_input("the comment has no text").hint("give it after the id"))
}

fn with_suggestion(text: &str, lines: &str) -> String {
    let longest = lines.split(|it| it != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    let lines = lines.strip_suffix('\n').unwrap_or(lines);
    format!("{text}\n\n{fence}suggestion\n{lines}\n{fence}")
}

async fn anchor(
    client: &Client,
    pull: &PullRequest,
    path: &str,
    asked: &CommentOnPullRequest,
) -> Result<Anchor> {
    let Changes { iteration, files, .. } = client.changes(pull).await?;
    let file = changed_file(&files, path)?;
    let mut place = Place { file_path: file.path.clone(), ..Place::default() };
    if let Some(lines) = &asked.line {
        let is_old = asked.old || (file.object_id.is_none() && asked.suggest.is_none());
        let unreadable = || {
            Error::bad_input(format!("{} has no lines on that side", file.path))
                .hint("leave out --line")
        };
        let id = if is_old { &file.original_object_id } else { &file.object_id };
        let blob = client.blob((&pull.repository).into(), id.as_ref().ok_or_else(unreadable)?);
        let blob = blob.await?.ok_or_else(unreadable)?;
        let (start, end) = span(&encoding_rs::UTF_8.decode(&blob).0, lines)?;
        match is_old {
            true => (place.left_file_start, place.left_file_end) = (Some(start), Some(end)),
            false => (place.right_file_start, place.right_file_end) = (Some(start), Some(end)),
        }
    }
    Ok(Anchor { place, iteration, change_tracking_id: file.change_tracking_id })
}

/// By its path, or by an end of its path that no other has.
fn changed_file<'a>(files: &'a [ChangedFile], given: &str) -> Result<&'a ChangedFile> {
    let (path, named) = (repository_path(given), named_files(files, given)?);
    match (named.iter().find(|it| it.path == path), &named[..]) {
        (Some(file), _) => Ok(file),
        (None, [file]) if file.path.ends_with(&path) => Ok(file),
        _ => Err(Error::bad_input(format!("`{given}` is not one changed file"))
            .suggest(given, named.iter().map(|it| &it.path))),
    }
}

/// Whole lines. The web view fails on a start without an end, and a suggestion replaces exactly
/// the span, which it measures in UTF-16.
fn span(text: &str, lines: &str) -> Result<(Position, Position)> {
    let (first, last) = lines.split_once(['-', ':']).unwrap_or((lines, lines));
    let range = first.trim().parse().ok().zip(last.trim().parse().ok());
    let (first, last): (usize, usize) =
        range.filter(|(first, last)| (1..=*last).contains(first)).ok_or_else(|| {
            Error::bad_input(format!("`{lines}` is not a line")).hint("write 8, or 8-10")
        })?;
    let last_line = text.lines().nth(last - 1).ok_or_else(|| {
        let length = counted(text.lines().count(), "line");
        Error::bad_input(format!("there is no line {last}: the file has {length}"))
    })?;
    let end = Position { line: last, offset: last_line.encode_utf16().count() + 1 };
    Ok((Position { line: first, offset: 1 }, end))
}

pub(super) async fn reply(call: Call, asked: ReplyToThread) -> Result<Outcome<Thread>> {
    let text = text(&asked.which, asked.text.as_deref())?;
    let (session, pull, mut thread) = thread(&call, &asked.which, asked.thread).await?;
    let client = &session.client;
    let change = change(&format!("Reply in thread {} of", thread.id), &pull)
        .details([text])
        .details(asked.resolve.then_some("Status: Fixed"));
    let apply = async |permit| {
        let comment = client.reply(permit, &pull, &thread, text).await?;
        thread.comments.push(comment);
        if asked.resolve {
            match client.set_thread_status(permit, &pull, thread.id, ThreadStatus::Fixed).await {
                Ok(resolved) => thread.status = resolved.status,
                Err(error) => call.fail_part(error.cause.hint("the reply itself was posted")),
            }
        }
        Ok(thread)
    };
    call.write(&session, change, apply).await
}

pub(super) async fn resolve(call: Call, asked: ResolveThread) -> Result<Outcome<Thread>> {
    let (session, pull, Thread { id, .. }) = thread(&call, &asked.which, asked.thread).await?;
    let status = asked.status.unwrap_or_default();
    let change =
        change(&format!("Change thread {id} of"), &pull).details([format!("Status: {status:?}")]);
    let apply =
        async |permit| Ok(session.client.set_thread_status(permit, &pull, id, status).await?);
    call.write(&session, change, apply).await
}

async fn thread(
    call: &Call,
    which: &Which,
    id: Option<u32>,
) -> Result<(Session, PullRequest, Thread)> {
    let in_url =
        || reference(which.id.as_ref()?).ok()?.location?.value("discussionId")?.parse().ok();
    let listed = "`ado pr threads` lists them";
    let id = id.or_else(in_url).ok_or_else(|| {
        Error::bad_input("no thread is given").hint(format!("pass --thread; {listed}"))
    })?;
    let (session, pull) = call.pull_request(which).await?;
    let thread = session.client.threads(&pull).await?.into_iter().find(|it| it.id == id);
    let missing = || Error::not_found(format!("{} has no thread {id}", pull.label())).hint(listed);
    let thread = thread.ok_or_else(missing)?;
    Ok((session, pull, thread))
}
