//! `prs`.

use std::collections::HashSet;
use std::sync::Arc;

use ado_azure::pull_requests::Search;
use ado_azure::repos::Repo;
use ado_azure::{Client, Listing};
use ado_protocol::Result;
use ado_protocol::pull_requests::{ListPullRequests, PullRequest, PullRequestList};
use futures::future::{OptionFuture, try_join_all};

use crate::call::Call;

const USUAL_TOP: usize = 50;

pub(super) async fn list(call: Call, asked: ListPullRequests) -> Result<PullRequestList> {
    let (source, target) = tokio::try_join!(
        call.given_branch(asked.source.as_deref()),
        call.given_branch(asked.target.as_deref())
    )?;
    let asked = &ListPullRequests { source, target, ..asked };
    let (call, scope) = (&call, &call.context().scope);
    // The clone that the caller is in says nothing of other organizations' repositories.
    let is_narrow = !asked.all_repos && (scope.connections.is_empty() || scope.repo.is_some());
    let answers = call.across_connections(|target| async move {
        let session = call.sign_in(target)?;
        let repo = session.chosen_repo().filter(|_| is_narrow);
        find(call, &session.client, session.project_if_any(), repo, asked).await
    });
    let named = answers.await?.into_iter().map(|(connection, found)| {
        found.map(|it| PullRequest { connection: connection.clone(), ..it })
    });
    let top = asked.top.or(Some(USUAL_TOP));
    Ok(PullRequestList(call.listed(Listing::newest(named, top, |it| it.creation_date))))
}

/// The pull requests of a repository, a project or the organization that match `asked`, such as
/// [`ListPullRequests::waiting_on_me`] or [`ListPullRequests::my_own`].
pub(crate) async fn find(
    call: &Call,
    client: &Client,
    project: Option<&str>,
    repo: Option<Repo<'_>>,
    asked: &ListPullRequests,
) -> Result<Listing<PullRequest>> {
    let creator = asked.mine.then_some("@me").or(asked.author.as_deref());
    let reviewer = (asked.reviewer_me || asked.waiting).then_some("@me");
    let [creator, reviewer] = [creator, reviewer.or(asked.reviewer.as_deref())]
        .map(|name| OptionFuture::from(name.map(|name| client.person(name))));
    let teams = OptionFuture::from(asked.waiting.then(|| client.my_teams()));
    let (creator, reviewer, teams) = tokio::join!(creator, reviewer, teams);
    let (creator, reviewer) = (creator.transpose()?, reviewer.transpose()?);
    let search = Search {
        project,
        repo,
        status: asked.status.unwrap_or_default(),
        creator_id: creator.as_ref().map(|it| it.id.as_str()),
        reviewer_id: reviewer.as_ref().map(|it| it.id.as_str()),
        source: asked.source.as_deref(),
        target: asked.target.as_deref(),
    };
    let top = asked.top.or(Some(USUAL_TOP));
    let Some((me, teams)) = reviewer.as_ref().zip(teams) else {
        return Ok(client.pull_requests(search, top).await?);
    };
    // A token for code alone cannot list teams.
    let teams = teams.unwrap_or_else(|error| {
        let cause = error.cause.message;
        call.notice(format!("reviews that were asked only of your teams are missing: {cause}"));
        Arc::default()
    });
    // The service matches a reviewer's own id, and not those of its members.
    let ids = [&me.id].into_iter().chain(teams.iter().map(|team| &team.id));
    let asked =
        ids.map(|id| client.pull_requests(Search { reviewer_id: Some(id), ..search }, None));
    let mut lists = try_join_all(Vec::from_iter(asked)).await?;
    let mut seen = HashSet::new();
    for list in &mut lists {
        list.items.retain(|it| it.waits_on(me, &teams) && seen.insert(it.id));
    }
    Ok(Listing::newest(lists, top, |it| it.creation_date))
}
