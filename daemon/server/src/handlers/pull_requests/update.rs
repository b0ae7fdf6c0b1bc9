//! `pr update` and `pr abandon`.

use ado_azure::{Client, Permit};
use ado_protocol::pull_requests::{AbandonPullRequest, PullRequest, Standing, UpdatePullRequest};
use ado_protocol::repos::branch_ref;
use ado_protocol::{Error, Outcome, Result};
use serde_json::{Value, json};

use super::create::pushed_branch;
use super::{change, check_texts, must_be_active};
use crate::call::Call;

/// The service's name for a member, the name that people know it by, and its new value.
type Edit = (&'static str, &'static str, Value);

pub(super) async fn abandon(call: Call, asked: AbandonPullRequest) -> Result<Outcome<PullRequest>> {
    let status = Some(Standing::Abandoned);
    update(call, UpdatePullRequest { which: asked.which, status, ..Default::default() }).await
}

pub(super) async fn update(call: Call, asked: UpdatePullRequest) -> Result<Outcome<PullRequest>> {
    let (session, pull) = call.pull_request(&asked.which).await?;
    let client = &session.client;
    let description = match (asked.description, asked.append) {
        (given, None) => given,
        (given, Some(more)) => match given.as_ref().unwrap_or(&pull.description).trim_end() {
            "" => Some(more),
            start => Some(format!("{start}\n{more}")),
        },
    };
    check_texts(asked.title.as_deref(), description.as_deref())?;
    let is_draft = (asked.draft || asked.publish).then_some(asked.draft);
    let given = [
        ("status", "Status", json!(asked.status)),
        ("targetRefName", "Target", json!(asked.target.as_deref().map(branch_ref))),
        ("title", "Title", json!(asked.title)),
        ("description", "Description", json!(description)),
        ("isDraft", "Draft", json!(is_draft)),
    ];
    let mut edits: Vec<Edit> = given.into_iter().filter(|(.., value)| !value.is_null()).collect();
    if edits.is_empty() {
        return Err(Error::bad_input("no change is given").hint("--help lists what can change"));
    }
    let before = json!(pull);
    edits.retain(|(member, _, value)| before[member] != *value);
    if edits.is_empty() {
        call.notice("nothing had to change");
        return Ok(Outcome::Done(pull));
    }
    if pull.is_completed() || !matches!(asked.status, Some(Standing::Active)) {
        must_be_active(&pull)?;
    }
    if let Some(target) = &asked.target {
        pushed_branch(client, (&pull.repository).into(), target).await?;
    }
    // The service drops whatever comes with a new target, and edits only what is active.
    let step = |(member, _, value): &Edit| match *member {
        "status" if value == "active" => 0,
        "targetRefName" => 1,
        "status" => 3,
        _ => 2,
    };
    edits.sort_by_key(step);
    let may_merge =
        pull.auto_complete_set_by.is_some() && (asked.target.is_some() || asked.publish);
    let shown = |(_, name, value): &Edit| match value {
        Value::String(text) => format!("{name}: {text}"),
        other => format!("{name}: {other}"),
    };
    let change = change("Change", &pull)
        .details(edits.iter().map(shown))
        .details(may_merge.then_some("Auto-complete is set, so it may merge at once."))
        .weighty_if(may_merge);
    let apply = async |permit| {
        let (mut latest, mut made) = (None, Vec::new());
        for edits in edits.chunk_by(|a, b| step(a) == step(b)) {
            match send(client, permit, &pull, edits).await {
                Ok(updated) => latest = Some(updated),
                Err(error) if latest.is_none() => return Err(error),
                Err(error) => {
                    let made = made.join(", ");
                    call.fail_part(
                        error.about(format_args!("only part of the change was made ({made})")),
                    );
                    break;
                }
            }
            made.extend(edits.iter().map(|(_, name, _)| *name));
        }
        Ok(latest.unwrap_or(pull))
    };
    call.write(&session, change, apply).await
}

/// The service can answer 200 and ignore a member.
async fn send(
    client: &Client,
    permit: Permit,
    pull: &PullRequest,
    edits: &[Edit],
) -> Result<PullRequest> {
    let body = edits.iter().map(|(member, _, value)| (*member, value.clone())).collect();
    let updated = client.update_pull_request(permit, pull, &body).await?;
    let after = json!(updated);
    let is_kept = |(member, _, sent): &&Edit| match (sent.as_str(), after[member].as_str()) {
        (Some(sent), Some(kept)) => sent.split_whitespace().eq(kept.split_whitespace()),
        _ => *sent == after[member],
    };
    match edits.iter().find(|edit| !is_kept(edit)) {
        None => Ok(updated),
        Some((_, name, _)) => {
            Err(Error::other(format!("the service ignored the change to {name}"))
                .hint(format!("see what it kept with `ado pr {}`", pull.id)))
        }
    }
}
