//! `sprint close`.

use ado_protocol::planning::{CloseSprint, Sprint, When};
use ado_protocol::work_items::Written;
use ado_protocol::{Error, Outcome, Result, same_name};
use futures::try_join;

use super::process::Process;
use super::team::{Setup, TeamSession};
use crate::call::Call;
use crate::handlers::writes::move_to_iteration;

pub(super) async fn close(call: Call, asked: CloseSprint) -> Result<Outcome<Written>> {
    let team = TeamSession::at(&call, Some(&asked.sprint)).await?;
    let (sprints, Setup { settings, backlogs, work }, types) =
        try_join!(team.sprints(&call), team.setup(), team.session.item_types(team.project()))?;
    let sprint = team.pick(&sprints, Some(&asked.sprint))?;
    let path = match asked.to.as_deref() {
        Some(word) if same_name("backlog", word) => settings
            .backlog_iteration(team.project())
            .ok_or_else(|| team.not_set_up("backlog iteration"))?,
        Some(name) => team.pick(&sprints, Some(name))?.path.clone(),
        None => following(&team, &sprints, sprint)?.path.clone(),
    };
    if path == sprint.path {
        return Err(Error::bad_input(format!("{} cannot be carried over to itself", sprint.name))
            .hint("leave out --to, for the next sprint"));
    }

    let process = Process { types: &types, backlogs: &backlogs };
    let ids = team.ids(&call, process.items_of(sprint, work)).await?;
    let mut items = team.session.whole_items(&ids).await?;
    items.retain(|item| process.is_unfinished(item));
    if items.is_empty() {
        call.notice(format!("{} has nothing unfinished in {}", team.name(), sprint.name));
    }
    let dates = sprint.days().map(|days| format!(" ({} to {})", days.start, days.end));
    let purpose = format!("Close {}{} of {}", sprint.name, dates.unwrap_or_default(), team.name());
    let outcome = move_to_iteration(&call, &team.session, items, &path, purpose).await?;
    if matches!(&outcome, Outcome::Done(moved) if !moved.items.is_empty()) {
        call.notice(format!(
            "these went from {} to {path}; `ado wi undo` brings them back",
            sprint.name
        ));
    }
    Ok(outcome)
}

/// The first later sprint that is not over.
fn following<'a>(team: &TeamSession, all: &'a [Sprint], sprint: &Sprint) -> Result<&'a Sprint> {
    let mut later = all.iter().skip_while(|it| it.id != sprint.id).skip(1);
    later.find(|it| it.when != When::Past).ok_or_else(|| {
        Error::bad_input(format!("{} has no sprint after {}", team.name(), sprint.name))
            .hint("add one with `ado sprint add`, or pass --to backlog")
    })
}
