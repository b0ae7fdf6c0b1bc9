//! `search`, `grep`, `children` and `show`.

use ado_azure::Listing;
use ado_protocol::mirror::{
    Children, Grep, GrepHits, Hit, Hits, ListChildren, Narrowing, Search, Show, Shown,
};
use ado_protocol::{Error, Result, is_me};

use super::local::Local;
use crate::call::Call;
use crate::target::{Lead, Location, Reference};

pub(super) async fn search(call: Call, search: Search) -> Result<Hits> {
    let query = search.query.clone();
    if call.context().scope.connections.is_empty() {
        let local = call.local().await?;
        let hits = call.listed(search_in(&call, &local, search).await?);
        return Ok(Hits { query, hits, folder: local.folder });
    }
    let ask =
        async |target| search_in(&call, &call.local_mirror(target).await?, search.clone()).await;
    let (mut ranked, mut more) = (Vec::new(), false);
    for (connection, found) in call.across_connections(ask).await? {
        more |= found.more;
        let named = |hit| Hit { connection: connection.clone(), ..hit };
        ranked.extend(found.items.into_iter().map(named).enumerate());
    }
    // Scores from different indexes do not compare, so the organizations take turns.
    ranked.sort_by_key(|(rank, _)| *rank);
    more |= ranked.len() > search.limit();
    let items = ranked.into_iter().take(search.limit()).map(|(_, hit)| hit).collect();
    Ok(Hits { query, hits: call.listed(Listing { items, more }), folder: None })
}

async fn search_in(call: &Call, local: &Local, mut search: Search) -> Result<Listing<Hit>> {
    name_me(local, &mut search.narrowing)?;
    let (project, narrowing) = (only_project(call), search.narrowing.clone());
    local.wiki_caveat.iter().for_each(|caveat| call.notice(caveat));
    let found =
        local.answer(call, move |mirror| mirror.search(&search, project.as_deref())).await?;
    if found.items.is_empty() {
        explain_nothing(call, local, narrowing).await?;
    }
    Ok(found)
}

pub(super) async fn grep(call: Call, mut grep: Grep) -> Result<GrepHits> {
    let (local, project) = (call.local().await?, only_project(&call));
    name_me(&local, &mut grep.narrowing)?;
    let narrowing = grep.narrowing.clone();
    let found = local.answer(&call, move |mirror| mirror.grep(&grep, project.as_deref())).await?;
    if found.items.is_empty() {
        explain_nothing(&call, &local, narrowing).await?;
    }
    Ok(GrepHits(call.listed(found)))
}

pub(super) async fn children(call: Call, mut list: ListChildren) -> Result<Children> {
    let parent = Reference::work_item(&list.id)?;
    let (local, id) = (call.local_for((&parent).into()).await?, parent.id);
    name_me(&local, &mut list.narrowing)?;
    let narrowing = list.narrowing.clone();
    let children = local.answer(&call, move |mirror| mirror.children(id, &list)).await?;
    if children.items.is_empty() {
        explain_nothing(&call, &local, narrowing).await?;
    }
    Ok(children)
}

pub(super) async fn show(call: Call, Show { target }: Show) -> Result<Shown> {
    let item = Reference::work_item(&target).ok();
    if item.is_none() && target.contains("://") && Location::parse(target.trim()).is_some() {
        return Err(Error::bad_input("the URL is not that of a work item")
            .hint("give a wiki page's path, or its URL to `ado wiki show`"));
    }
    let mut local = call.local_for(item.as_ref().map_or(Lead::None, Lead::from)).await?;
    let (project, target) = (
        local.project.clone(),
        item.as_ref().filter(|it| it.location.is_some()).map_or(target, |it| it.id.to_string()),
    );
    if item.is_none() {
        local.caveats.extend(local.wiki_caveat.take());
    }
    local.answer(&call, move |mirror| mirror.show(&target, project.as_deref())).await
}

fn name_me(local: &Local, narrowing: &mut Narrowing) -> Result<()> {
    if let Some(person) = narrowing.assigned_to.as_mut().filter(|it| is_me(it)) {
        if local.folder.is_some() {
            return Err(Error::bad_input("a data folder does not know who `me` is")
                .hint("give your address or full name"));
        }
        *person = local.mirror.definitions()?.me.unique_name;
    }
    Ok(())
}

/// Keeps a misspelt filter from passing for "there are none".
async fn explain_nothing(call: &Call, local: &Local, narrowing: Narrowing) -> Result<()> {
    if narrowing != Narrowing::default() {
        let unknown = local.mirror.blocking(move |it| it.unknown_values(&narrowing)).await?;
        unknown.into_iter().for_each(|sentence| call.notice(sentence));
    }
    Ok(())
}

/// A search covers every mirrored project, whichever is the default, unless one is asked for.
pub(super) fn only_project(call: &Call) -> Option<String> {
    call.context().scope.project.clone().filter(|project| project != "*")
}
