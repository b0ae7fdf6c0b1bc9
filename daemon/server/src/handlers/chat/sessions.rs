//! `chat session …`.

use ado_assistant::chat::{Session, give_title};
use ado_azure::Listing;
use ado_protocol::chat::{
    ActivateSession, DeleteSessions, ExportSession, ListSessions, RefreshTitles, RenameSession,
    SearchSessions, SessionInfo, SessionMatch, Transcript,
};
use ado_protocol::{Done, Error, ErrorKind, Result, counted};

use crate::call::Call;

const NAMED_IN_A_QUESTION: usize = 20;

pub(super) async fn list(call: Call, asked: ListSessions) -> Result<Vec<SessionInfo>> {
    let all = call.daemon().chats.store()?.sessions()?.into_iter().map(|it| it.info).collect();
    Ok(call.listed(Listing::cut(all, asked.top)))
}

pub(super) async fn search(call: Call, asked: SearchSessions) -> Result<Vec<SessionMatch>> {
    let words = asked.words.iter().flat_map(|it| it.split_whitespace()).map(String::from);
    let (words, most) = (words.collect::<Vec<_>>(), asked.top.unwrap_or(20));
    if words.is_empty() {
        return Err(Error::bad_input("there is nothing to look for").hint("give a word"));
    }
    let found = call.daemon().chats.store()?.search(&words, most.saturating_add(1))?;
    Ok(call.listed(Listing::cut(found, Some(most))))
}

pub(super) async fn activate(call: Call, asked: ActivateSession) -> Result<Done> {
    let store = call.daemon().chats.store()?;
    let session = store.named(&asked.name.ok_or_else(which)?)?;
    store.activate(&session)?;
    Ok(Done::new(format!("--continue-last-session now takes {}.", session.info.name)))
}

pub(super) async fn rename(call: Call, asked: RenameSession) -> Result<Done> {
    let store = call.daemon().chats.store()?;
    let name = store.rename(&store.named(&asked.name)?, &asked.title)?;
    Ok(Done::new(format!("The session is now {name}.")))
}

pub(super) async fn export(call: Call, asked: ExportSession) -> Result<Transcript> {
    let store = call.daemon().chats.store()?;
    let none = || Error::not_found("there are no sessions").hint("`ado chat` begins one");
    let session = match &asked.name {
        Some(name) => store.named(name)?,
        None => store.active()?.ok_or_else(none)?,
    };
    store.transcript(&session, None, true)
}

pub(super) async fn delete(call: Call, asked: DeleteSessions) -> Result<Done> {
    let store = call.daemon().chats.store()?;
    let mut sessions = match &asked.names[..] {
        _ if asked.all => store.sessions()?,
        [] => return Err(which()),
        names => names.iter().map(|name| store.named(name)).collect::<Result<_>>()?,
    };
    sessions.sort_by(|a, b| a.info.name.cmp(&b.info.name));
    sessions.dedup_by(|a, b| a.info.name == b.info.name);
    if let [only] = &sessions[..] {
        only.check_free()?;
    }
    let question = describe("Delete for good", &sessions);
    if call.context().dry_run {
        return Ok(Done::new(format!("Dry run: {question}")));
    }
    if !sessions.is_empty() {
        call.confirm(question)?;
    }
    let kept = store.delete(&sessions)?;
    let deleted = counted(sessions.len() - kept.len(), "session");
    kept.into_iter().for_each(|is_open| call.fail_part(is_open));
    Ok(Done::new(format!("Deleted {deleted}.")))
}

pub(super) async fn refresh(call: Call, asked: RefreshTitles) -> Result<Done> {
    let store = call.daemon().chats.store()?;
    let mut sessions = match &asked.name {
        Some(name) => vec![store.named(name)?],
        None if asked.all => store.sessions()?,
        None => return Err(which()),
    };
    sessions.retain(|it| it.info.messages > 0 && (asked.force || !it.has_title));
    if sessions.is_empty() {
        return Ok(Done::new("No title is missing. --force replaces one that is there."));
    }
    let question = describe("Have the model write titles for", &sessions);
    if call.context().dry_run {
        return Ok(Done::new(format!("Dry run: {question}")));
    }
    let model = call.model().await?;
    if asked.all {
        call.confirm(question)?;
    }
    let mut lines = Vec::new();
    for (done, session) in (0..).zip(&sessions) {
        call.progress("Writing titles", done, Some(sessions.len() as u64));
        match give_title(&store, session, &model).await {
            Ok(name) => lines.push(format!("{} is now {name}.", session.info.name)),
            Err(error) => {
                // The rest would fare no better with a provider that refuses or is down.
                let is_lasting = matches!(error.kind, ErrorKind::SignIn | ErrorKind::Unavailable);
                call.fail_part(error.about(&session.info.name));
                if is_lasting {
                    break;
                }
            }
        }
    }
    lines.push(format!("Wrote {} of {}.", lines.len(), counted(sessions.len(), "title")));
    Ok(Done::new(lines.join("\n")))
}

fn describe(act: &str, sessions: &[Session]) -> String {
    let names = sessions.iter().take(NAMED_IN_A_QUESTION).map(|it| format!("\n  {}", it.info.name));
    let more = if sessions.len() > NAMED_IN_A_QUESTION { "\n  …" } else { "" };
    format!("{act} {}:{}{more}", counted(sessions.len(), "session"), names.collect::<String>())
}

fn which() -> Error {
    Error::bad_input("no session is named").hint("give --name; `ado chat session list` has them")
}
