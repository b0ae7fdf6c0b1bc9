//! `pr vote` and `pr reviewers`.

use ado_azure::Client;
use ado_protocol::identity::Person;
use ado_protocol::pull_requests::{CastVote, EditReviewers, PullRequest, Reviewer};
use ado_protocol::{Error, Outcome, Result};
use futures::future::{join, join_all, try_join_all};

use super::{change, must_be_active};
use crate::call::Call;

pub(super) async fn vote(call: Call, asked: CastVote) -> Result<Outcome<Reviewer>> {
    let vote = asked.vote.ok_or_else(|| {
        Error::bad_input("no vote is given").hint("give approve, suggest, wait, reject or none")
    })?;
    let (session, pull) = call.pull_request(&asked.which).await?;
    must_be_active(&pull)?;
    let person = session.client.signed_in().await?.user.clone();
    // A vote alone would turn a required reviewer into an optional one.
    let is_required = pull.reviewer(&person).is_some_and(|it| it.is_required);
    let me = Reviewer { person, vote: vote as i32, is_required, ..Reviewer::default() };
    let change = change("Vote on", &pull).details([format!("Your vote: {vote}")]);
    let apply = async |permit| Ok(session.client.put_reviewer(permit, &pull, &me).await?);
    call.write(&session, change, apply).await
}

pub(super) async fn reviewers(call: Call, asked: EditReviewers) -> Result<Outcome<Vec<Reviewer>>> {
    let (session, pull) = call.pull_request(&asked.which).await?;
    let client = &session.client;
    let removed = try_join_all(asked.remove.iter().map(|name| reviewer_named(client, &pull, name)));
    let (mut added, removed) =
        tokio::try_join!(named(client, &asked.add, &asked.required), removed)?;
    if let Some(both) = added.iter().find(|it| removed.iter().any(|gone| gone.id == it.person.id)) {
        let name = &both.person.display_name;
        return Err(Error::bad_input(format!("{name} cannot be both added and removed")));
    }
    // Adding somebody again must cost them neither their vote nor their being required.
    added.retain_mut(|new| {
        let Some(old) = pull.reviewer(&new.person) else { return true };
        new.vote = old.vote;
        new.is_required && !old.is_required
    });
    if added.is_empty() && removed.is_empty() {
        return Ok(Outcome::Done(pull.reviewers));
    }
    must_be_active(&pull)?;
    let change = change("Change the reviewers of", &pull)
        .details(added.iter().map(|it| format!("Add {}", describe(it))))
        .details(removed.iter().map(|it| format!("Remove {}", it.with_address())));
    let apply = async |permit| {
        let adding = join_all(added.iter().map(|it| client.put_reviewer(permit, &pull, it)));
        let removing =
            join_all(removed.iter().map(|it| client.remove_reviewer(permit, &pull, &it.id)));
        let (adding, removing) = join(adding, removing).await;
        let fail = |verb, who: &Person, error: ado_azure::Error| {
            call.fail_part(error.cause.about(format_args!("cannot {verb} {}", who.display_name)));
        };
        let mut known = pull.reviewers.clone();
        for (new, outcome) in added.iter().zip(adding) {
            match outcome {
                Ok(saved) => {
                    known.retain(|it| it.person.id != new.person.id);
                    known.push(saved);
                }
                Err(error) => fail("add", &new.person, error),
            }
        }
        for (old, outcome) in removed.iter().zip(removing) {
            match outcome {
                Ok(()) => known.retain(|it| it.person.id != old.id),
                Err(error) => fail("remove", old, error),
            }
        }
        Ok(client.pull_request(pull.id).await.map_or_else(
            |error| {
                call.notice(format!("the list is from before, with these changes: {error}"));
                known
            },
            |now| now.reviewers,
        ))
    };
    call.write(&session, change, apply).await
}

/// Reviewers who have yet to vote. Somebody in both lists is required.
pub(super) async fn named(
    client: &Client,
    optional: &[String],
    required: &[String],
) -> Result<Vec<Reviewer>> {
    let people = try_join_all(required.iter().chain(optional).map(|it| client.person(it))).await?;
    let mut reviewers = Vec::<Reviewer>::new();
    for (at, person) in people.into_iter().enumerate() {
        if reviewers.iter().all(|it| it.person.id != person.id) {
            reviewers.push(Reviewer {
                person,
                is_required: at < required.len(),
                ..Reviewer::default()
            });
        }
    }
    Ok(reviewers)
}

/// A first name is enough where only one of the reviewers has it.
async fn reviewer_named(client: &Client, pull: &PullRequest, name: &str) -> Result<Person> {
    let people: Vec<_> = pull.reviewers.iter().map(|it| it.person.clone()).collect();
    if let [only] = ado_azure::people::named(&people, name.trim())[..] {
        return Ok(only.clone());
    }
    let person = client.person(name).await?;
    pull.reviewer(&person).map(|it| it.person.clone()).ok_or_else(|| {
        Error::bad_input(format!("{} is not a reviewer of {}", person.display_name, pull.label()))
            .suggest(name, people.iter().map(|it| &it.display_name))
    })
}

pub(super) fn describe(reviewer: &Reviewer) -> String {
    reviewer.person.with_address() + if reviewer.is_required { ", required" } else { "" }
}
