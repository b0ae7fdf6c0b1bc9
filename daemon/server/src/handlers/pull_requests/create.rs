//! `pr create`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ado_azure::Client;
use ado_azure::pull_requests::{NewPullRequest, Search};
use ado_azure::repos::Repo;
use ado_mirror::sync::Written;
use ado_protocol::pull_requests::{CreatePullRequest, PullRequestDetail};
use ado_protocol::repos::{Branch, branch_name};
use ado_protocol::work_items::WorkItem;
use ado_protocol::{Change, Error, ErrorKind, Outcome, Result};
use futures::future::try_join_all;
use regex::Regex;

use super::link::{given_items, items, linked};
use super::{check_texts, review};
use crate::call::Call;
use crate::handlers::branch_item::item_of;
use crate::handlers::clone::no_branch;

pub(super) async fn create(
    call: Call,
    asked: CreatePullRequest,
) -> Result<Outcome<PullRequestDetail>> {
    check_texts(asked.title.as_deref(), asked.description.as_deref())?;
    let given = call.given_branch(asked.source.as_deref().filter(|it| *it != ".")).await?;
    let source = match &given {
        Some(source) => branch_name(source).to_owned(),
        None => call
            .current_branch()
            .await?
            .ok_or_else(|| no_branch().hint("name one with --source"))?,
    };
    let session = call.session().await?;
    let (client, repo) = (&session.client, session.repo()?);
    let search = Search { repo: Some(repo), source: Some(&source), ..Search::default() };
    let (repository, from, others, reviewers, mut work_items) = tokio::try_join!(
        async { Ok(client.repository(repo).await?) },
        pushed_branch(client, repo, &source),
        async { Ok(client.pull_requests(search, None).await?.items) },
        review::named(client, &asked.reviewers, &asked.required),
        given_items(&call, &session, &asked.work_items),
    )?;
    if given.is_none()
        && !call.origin_is(&session, &repository).await
        && !call.leads_to(&from.object_id, "HEAD").await
    {
        return Err(Error::bad_input(format!("this is not a clone of {}", repository.name))
            .hint(format!("pass --repo, or `--source {source}` if you mean that one's branch")));
    }
    let target = asked.target.as_ref().or(repository.default_branch.as_ref());
    let target = target.map(|target| branch_name(target)).ok_or_else(|| {
        Error::bad_input("the repository has no default branch").hint("pass --target")
    })?;
    if target == source {
        return Err(Error::bad_input(format!("`{source}` cannot be merged into itself"))
            .hint("switch to the branch with your work, or pass --source or --target"));
    }
    if let Some(other) = others.iter().find(|it| it.target() == target && !it.is_from_fork()) {
        return Err(Error::conflict(format!("{} is already from this branch", other.label()))
            .hint(format!("see it with `ado pr {}`", other.id)));
    }
    let (into, commits) = tokio::join!(
        pushed_branch(client, repo, target),
        client.commits_between(repo, target, &source)
    );
    let (into, commits) = (into?, commits?);
    let whole = commits.into_iter().map(|commit| client.with_whole_message(repo, commit));
    let commits = try_join_all(whole).await?;
    let Some(first) = commits.last() else {
        return Err(Error::bad_input(format!("`{source}` has no commit that `{target}` lacks"))
            .hint("commit and push your work first"));
    };
    let subject = || first.comment.lines().next().unwrap_or_default().to_owned();
    let title = asked.title.unwrap_or_else(subject);
    check_texts(Some(&title), None)?;
    if call.git(&["rev-parse", "--verify", &from.name]).await.is_ok_and(|it| it != from.object_id) {
        call.notice(format!("your `{source}` differs from what is pushed, which is what is used"));
    }

    let project = &repository.project.name;
    if !asked.no_link {
        let texts = commits.iter().map(|it| &it.comment).chain([&title]).chain(&asked.description);
        let mut ids = named_ids(&source, texts.map(String::as_str));
        ids.retain(|id| !work_items.iter().any(|item| item.id == *id));
        work_items.extend(guessed_items(&call, client, project, ids).await?);
    }
    let new = NewPullRequest {
        title,
        description: asked.description,
        source_ref_name: from.name,
        target_ref_name: into.name,
        is_draft: asked.draft,
        reviewers,
        work_items: work_items.iter().map(|item| item.id).collect(),
    };
    let kind = if new.is_draft { "draft pull request" } else { "pull request" };
    let summary =
        format!("Create a {kind} from {source} into {target} in {project}/{}", repository.name);
    let change = Change::new(project, summary)
        .details([format!("Title: {}", new.title)])
        .details(new.description.iter().map(|text| format!("Description: {text}")))
        .details(new.reviewers.iter().map(|it| format!("Reviewer: {}", review::describe(it))))
        .details(work_items.iter().map(|item| format!("Link {}", item.label())))
        .also_in(work_items.iter().map(WorkItem::project));
    let apply = async |permit| {
        let pull_request = client.create_pull_request(permit, (&repository).into(), &new).await?;
        call.keep(&session, Written::Items(new.work_items.clone())).await;
        let work_items = work_items.iter().map(linked).collect();
        Ok(PullRequestDetail { pull_request, work_items, ..PullRequestDetail::default() })
    };
    call.write(&session, change, apply).await
}

pub(super) async fn pushed_branch(client: &Client, repo: Repo<'_>, name: &str) -> Result<Branch> {
    client.branch(repo, name).await?.ok_or_else(|| {
        Error::bad_input(format!("the repository on the service has no branch `{name}`"))
            .hint("push it first; `ado repo branches` lists those that it has")
    })
}

/// A number that is no work item of this project was not meant as one.
async fn guessed_items(
    call: &Call,
    client: &Client,
    project: &str,
    ids: BTreeSet<u32>,
) -> Result<Vec<WorkItem>> {
    match items(client, &Vec::from_iter(ids)).await {
        Err(error) if error.kind == ErrorKind::SignIn => {
            call.notice("this token cannot read work items, so none is linked");
            Ok(Vec::new())
        }
        found => Ok(found?.into_iter().filter(|item| item.project() == project).collect()),
    }
}

/// `#12` and `AB#12` anywhere, and the item that the branch is named after.
fn named_ids<'a>(branch: &'a str, texts: impl Iterator<Item = &'a str>) -> BTreeSet<u32> {
    static MENTION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[^\w&/]|\bAB)#(\d{1,9})\b").expect("it is valid"));

    let mentions = texts.chain([branch]).flat_map(|text| MENTION.captures_iter(text));
    mentions.filter_map(|found| found[1].parse().ok()).chain(item_of(branch)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_numbers_that_are_written_as_work_items_count() {
        for (branch, text, ids) in [
            ("feature/6-driver-text", "", &[6][..]),
            ("users/robin/1234", "Fixes #7, AB#8 and (#9).", &[7, 8, 9, 1234]),
            ("fix/AB#5-retry", "#6", &[5, 6]),
            ("12-404-page", "", &[12]),
            ("hotfix/2027-01-02", "C#12, &#39; and example.com/#4", &[]),
            ("release/24", "the colour #12ab34", &[]),
            ("v/1.4", "#99999999999", &[]),
        ] {
            let found = Vec::from_iter(super::named_ids(branch, [text].into_iter()));
            assert_eq!(found, ids, "{branch} {text}");
        }
    }
}
