//! The items whose changes lie between two runs.
//!
//! The service's own list looks at 200 commits at most, and leaves out what was linked by hand. So
//! each commit, each pull request that made one, and each run in between is asked too.

use std::collections::{BTreeSet, HashMap};

use ado_azure::Client;
use ado_azure::pipelines::{RunFilter, RunSource};
use ado_azure::repos::Repo;
use ado_protocol::pipelines::Run;
use ado_protocol::reports::GenerateReport;
use ado_protocol::{Error, Result, Time, counted};
use ado_report::{Release, ReleaseCommit, ReleaseRun};
use futures::future::try_join_all;
use futures::{TryFutureExt, join, try_join};
use jiff::SignedDuration;

use crate::call::Call;
use crate::handlers::selection::{Selected, Source};

const MOST_COMMITS: usize = 20_000;
const MOST_RUNS: usize = 1000;
/// More than one pipeline has queued at once.
const RUNS_IN_A_SECOND: usize = 20;

pub(super) async fn select<'a>(
    call: &'a Call,
    asked: &GenerateReport,
) -> Result<(Selected<'a>, Release)> {
    let to = call.named_run(later_run(call, asked)?).await?;
    let from = match &asked.from_run {
        Some(from) => call.named_run(from).await?,
        None => call.named_run(&passed_before(to.client(), &to.run().await?).await?.url).await?,
    };
    if from.client().organization().digest() != to.client().organization().digest() {
        return Err(Error::bad_input("the runs are in different organizations"));
    }
    let (client, project) = (to.client(), to.project.clone());
    let (old, new) =
        try_join!(client.run_source(&from.project, from.id), client.run_source(&project, to.id))?;
    if old.run.id >= new.run.id {
        return Err(Error::bad_input(format!("run {} is not before run {}", from.id, to.id))
            .hint("give the earlier one as --from-run"));
    }
    if old.repository != new.repository {
        return Err(Error::bad_input(format!(
            "runs {} and {} are of different repositories",
            from.id, to.id
        ))
        .hint("`ado run list --pipeline NAME` shows the runs of one pipeline"));
    }

    let (listed, commits, of_runs) = join!(
        client.item_ids_between_runs(&project, from.id, to.id),
        commits(call, client, &old, &new),
        ids_of_runs(call, client, &old.run, &new.run)
    );
    let unread = |part: &str, error: Error| {
        call.fail_part(
            error.about(format!("the notes may be incomplete, as {part} cannot be read")),
        );
    };
    let listed = listed.map_err(|error| unread("the service's own list", error.into()));
    let commits = commits.map_err(|error| unread("the commits", error)).unwrap_or_default();
    let of_runs = of_runs.map_err(|error| unread("the runs in between", error));
    let mut ids = BTreeSet::from_iter(commits.iter().flat_map(|it| it.item_ids.iter().copied()));
    ids.extend(listed.into_iter().chain(of_runs).flatten());

    let organization = client.organization().clone();
    let source = Source::Service(to.session.into());
    let items = source.items(&Vec::from_iter(ids.iter().copied())).await?;
    if let hidden @ 1.. = ids.len() - items.len() {
        let hidden = counted(hidden, "linked item");
        call.notice(format!("the notes lack {hidden}, deleted or hidden from you"));
    }
    let (connection, team, sprint, project) = (None, None, None, Some(project));
    let selected = Selected {
        connection,
        organization,
        project,
        team,
        sprint,
        query: None,
        is_linked: false,
        items,
        source,
    };
    Ok((selected, Release { from: described(old.run), to: described(new.run), commits }))
}

fn later_run<'a>(call: &Call, asked: &'a GenerateReport) -> Result<&'a str> {
    let GenerateReport { to_run, selection, .. } = asked;
    let is_narrowed =
        !selection.is_by_filter() || selection.has_filters() || selection.filter.top.is_some();
    if is_narrowed || selection.filter.local || !call.context().scope.connections.is_empty() {
        return Err(Error::bad_input(
            "two runs choose their items by themselves, from the service",
        )
        .hint("leave out the other ways to choose, --top, --local and --connections"));
    }
    let lacking = || Error::bad_input("the earlier run is not enough").hint("give --to-run too");
    to_run.as_deref().ok_or_else(lacking)
}

/// The last run of its pipeline that passed before it: on its own branch, or else on any.
async fn passed_before(client: &Client, run: &Run) -> Result<Run> {
    for branch in [Some(run.branch.as_str()), None] {
        let filter = RunFilter {
            pipeline: Some(run.pipeline_id),
            branch,
            result: Some("succeeded,partiallySucceeded"),
            queued_until: just_after(run),
            ..RunFilter::default()
        };
        let passed = client.runs(&run.project, filter, Some(RUNS_IN_A_SECOND)).await?.items;
        if let Some(earlier) = passed.into_iter().find(|it| it.id < run.id) {
            return Ok(earlier);
        }
    }
    Err(Error::bad_input(format!("no run of {} passed before run {}", run.pipeline, run.id))
        .hint("name the earlier one with --from-run"))
}

/// A time is sent without its fraction of a second.
fn just_after(run: &Run) -> Option<Time> {
    run.queued.map(|it| Time(it.0 + SignedDuration::from_secs(1)))
}

async fn commits(
    call: &Call,
    client: &Client,
    old: &RunSource,
    new: &RunSource,
) -> Result<Vec<ReleaseCommit>> {
    if !new.is_in_azure_git {
        call.notice("the notes may be incomplete: the code is not in Azure Repos Git, so its commits cannot be checked");
        return Ok(Vec::new());
    }
    let repo = Repo { project: &new.run.project, name: &new.repository };
    let commits =
        client.linked_commits(repo, &old.run.commit, &new.run.commit, MOST_COMMITS).await?;
    if commits.more {
        call.notice(format!(
            "the notes are incomplete: only the last {MOST_COMMITS} commits were read"
        ));
    }
    let hashes = Vec::from_iter(commits.items.iter().map(|(it, _)| it.commit_id.as_str()));
    let merged = client.pull_requests_merged_as(repo, &hashes).await?;
    let pulls = merged
        .into_iter()
        .map(|(merge, pull)| client.pull_request_contents(repo, pull).map_ok(|it| (merge, it)));
    let mut of_pulls = HashMap::<_, Vec<u32>>::new();
    for (merge, (item_ids, hashes)) in try_join_all(Vec::from_iter(pulls)).await? {
        for hash in hashes.into_iter().chain([merge]) {
            of_pulls.entry(hash).or_default().extend(&item_ids);
        }
    }
    let commits = commits.items.into_iter().map(|(commit, mut item_ids)| {
        item_ids.extend(of_pulls.get(&commit.commit_id).into_iter().flatten());
        item_ids.sort_unstable();
        item_ids.dedup();
        let subject = commit.comment.lines().next().unwrap_or_default().into();
        ReleaseCommit { id: commit.commit_id, subject, author: commit.author.name, item_ids }
    });
    Ok(commits.collect())
}

/// Of the later run, and of those before it on the same pipeline and branch.
async fn ids_of_runs(call: &Call, client: &Client, old: &Run, new: &Run) -> Result<Vec<u32>> {
    let filter = RunFilter {
        pipeline: Some(new.pipeline_id),
        branch: Some(&new.branch),
        queued_since: old.queued,
        queued_until: just_after(new),
        ..RunFilter::default()
    };
    let runs = client.runs(&new.project, filter, Some(MOST_RUNS)).await?;
    if runs.more {
        call.notice(format!(
            "the notes may be incomplete: only the last {MOST_RUNS} runs were read"
        ));
    }
    let between = runs.items.iter().map(|run| run.id).filter(|id| old.id < *id && *id < new.id);
    let asked =
        Vec::from_iter(between.chain([new.id]).map(|id| client.item_ids_of_run(&new.project, id)));
    Ok(try_join_all(asked).await?.concat())
}

fn described(Run { id, number, pipeline, branch, commit, url, .. }: Run) -> ReleaseRun {
    ReleaseRun { id, number, pipeline, branch, commit, url }
}
