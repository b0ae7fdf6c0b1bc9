//! `wi start`.

mod branch;
mod clone;

use ado_protocol::work_items::{StartWork, Started, StateCategory, WorkItem, fields};
use ado_protocol::{Change, Error, Outcome, Result};
use branch::WorkBranch;

use super::draft::Draft;
use super::plan::Plan;
use super::send::Sender;
use crate::call::Call;
use crate::session::Session;

pub(super) async fn start(call: Call, asked: StartWork) -> Result<Outcome<Started>> {
    let (session, id) = call.session_for_item(&asked.id).await?;
    let (call, session, client) = (&call, &session, &session.client);
    let (item, me) = tokio::try_join!(client.work_item(id), client.signed_in())?;
    let (state, branch) =
        tokio::try_join!(active_state(session, &item), WorkBranch::plan(session, &item, &asked))?;

    let mut change = Change::new(item.project(), format!("Start {}", item.label()));
    let mut draft = Draft::of(item);
    if draft.before.person(fields::ASSIGNED_TO).is_none_or(|it| it.id != me.user.id) {
        draft.set(fields::ASSIGNED_TO, me.user.with_address().into());
    }
    draft.set(fields::STATE, state.into());
    draft.link.extend(branch.as_ref().and_then(|branch| branch.link_from(&draft.before)));
    change = change.details(draft.lines(true));
    let mut switch = None;
    if let Some(branch) = &branch {
        change = change.also_in([&branch.repository.project.name]).details(branch.creation());
        if !asked.no_switch {
            switch = clone::may_switch(call, session, branch).await.then_some(branch);
        }
    }
    change = change.details(switch.map(|branch| format!("Switch this clone to {}", branch.name)));

    let branch = branch.as_ref();
    let outcome = call.write_undoable(session, change, |permit, entry| async move {
        if let Some(branch) = branch {
            branch.create(client, permit).await?;
        }
        let sender = Sender { call, session, permit, entry: entry.clone() };
        let written = sender.send(Plan::of(vec![draft])).await;
        let written = written.map_err(|error| match branch {
            Some(WorkBranch { name, base, .. }) => {
                let error =
                    error.about(format_args!("the branch {name} exists, but {id} is not started"));
                if base.is_some() { entry.failed_partway(error) } else { error }
            }
            None => error,
        })?;
        let switched = match switch {
            Some(branch) => clone::switch(call, &branch.name).await,
            None => false,
        };
        Ok(Started { written, branch: branch.map(|it| it.name.clone()), switched })
    });
    outcome.await
}

/// The item's own state if that is in progress, and otherwise its type's first that is.
async fn active_state(session: &Session, item: &WorkItem) -> Result<String> {
    let (types, kind) = (session.item_types(item.project()).await?, item.text(fields::TYPE));
    let states = types.iter().filter(|it| it.name == kind).flat_map(|it| &it.states);
    let active = states.filter(|it| it.category == StateCategory::InProgress).map(|it| &it.name);
    let state = active.min_by_key(|name| *name != item.text(fields::STATE));
    state.cloned().ok_or_else(|| {
        Error::bad_input(format!("a {kind} has no state that means in progress"))
            .hint("choose one with `ado wi update --state`")
    })
}
