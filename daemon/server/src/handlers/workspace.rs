//! `trust`, `config ai context` and `config ai skills choose`.

use std::path::{Path, PathBuf};

use ado_assistant::workspace::Found;
use ado_protocol::workspace::{
    Asset, ChooseSkills, Inventory, ListTrusted, RevokeTrust, ShowContext, Trust, TrustedWorkspace,
};
use ado_protocol::{Done, Error, Result, Time};
use jiff::Timestamp;

use crate::call::Call;
use crate::router::{Route, route};
use crate::stored::Stored;
use crate::workspace::{Grant, SkillFilter, Trusted};

pub(super) fn routes() -> Vec<Route> {
    vec![route(context), route(choose), route(trust), route(revoke), route(list)]
}

fn folder(call: &Call, given: Option<PathBuf>) -> Result<PathBuf> {
    call.path(given.as_deref().unwrap_or(Path::new(".")))
}

fn found(call: &Call, given: Option<PathBuf>) -> Result<Found> {
    call.discover(&folder(call, given)?)
}

async fn context(call: Call, asked: ShowContext) -> Result<Inventory> {
    found(&call, asked.workspace_root)?.inventory()
}

async fn choose(call: Call, asked: ChooseSkills) -> Result<Vec<Asset>> {
    let skills = found(&call, None)?.choices();
    if asked.only_lists() {
        return Ok(skills);
    }
    let names = || skills.iter().map(|it| &it.name);
    let find = |given: &String| {
        names().find(|it| it.eq_ignore_ascii_case(given.trim())).ok_or_else(|| {
            Error::bad_input(format!("there is no skill `{given}` here")).suggest(given, names())
        })
    };
    let enable: Vec<_> = asked.enable.iter().map(find).collect::<Result<_>>()?;
    let disable: Vec<_> = asked.disable.iter().map(find).collect::<Result<_>>()?;
    SkillFilter::edit(&call.daemon().home, |SkillFilter { disabled }| {
        for name in names() {
            if disable.contains(&name) || asked.none && !enable.contains(&name) {
                disabled.insert(name.to_lowercase());
            } else if asked.all || enable.contains(&name) {
                disabled.remove(&name.to_lowercase());
            }
        }
        Ok(())
    })?;
    Ok(found(&call, None)?.choices())
}

async fn trust(call: Call, asked: Trust) -> Result<Done> {
    let found = found(&call, asked.workspace)?;
    let (root, review) = (found.root(), found.review()?);
    review.problems.iter().for_each(|problem| call.notice(problem));
    let (place, details) = (root.display(), review.new.join("\n"));
    match (review.digests.is_empty(), review.new.is_empty()) {
        (true, _) => return Ok(Done::new(format!("Nothing in {place} needs your trust."))),
        (_, true) => return Ok(Done::new(format!("{place} is trusted as it is."))),
        _ => {}
    }
    let question = format!("Let chats in {place} use these, with your rights:\n{details}");
    if call.context().dry_run {
        return Ok(Done::new(format!("Dry run: {question}")));
    }
    call.confirm(question)?;
    let grant = Grant { since: Time(Timestamp::now()), digests: review.digests };
    let covered = Vec::from_iter(grant.digests.keys().map(String::as_str)).join(", ");
    Trusted::edit(&call.daemon().home, |it| Ok(it.workspaces.insert(root.into(), grant)))?;
    Ok(Done::new(format!("Trusted in {place}: {covered}.")))
}

async fn revoke(call: Call, asked: RevokeTrust) -> Result<Done> {
    let given = folder(&call, asked.workspace)?;
    // A folder that is gone can still be revoked, by the path that `trust list` shows.
    let root = dunce::canonicalize(&given).unwrap_or(given);
    let place = root.display();
    match Trusted::edit(&call.daemon().home, |it| Ok(it.workspaces.remove(&root)))? {
        Some(_) => Ok(Done::new(format!(
            "{place} is no longer trusted. A chat that is open keeps its servers until it ends."
        ))),
        None => Err(Error::not_found(format!("{place} is not trusted"))
            .hint("`ado trust list` shows those that are")),
    }
}

async fn list(call: Call, _: ListTrusted) -> Result<Vec<TrustedWorkspace>> {
    let row = |(workspace, Grant { since, digests })| TrustedWorkspace {
        workspace,
        covers: digests.into_keys().collect(),
        since,
    };
    Ok(Trusted::load(&call.daemon().home)?.workspaces.into_iter().map(row).collect())
}
