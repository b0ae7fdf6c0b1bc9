//! Listing and describing pull requests, their commits, pushes and changed files.

use serde_json::{Value, json};

use super::{Pull, Status, requested, scope};
use crate::git::Repository;
use crate::http::{Refusal, Reply, Request, Result};
use crate::ids::guid;
use crate::organization::Organization;
use crate::wit::references;

pub fn get(organization: &Organization, request: &Request) -> Result {
    if request.text("pullRequestId").is_none() {
        return list(organization, request);
    }
    let (pull, repository) = requested(organization, request)?;
    let mut body = pull.json(repository, request);
    if request.flag("includeWorkItemRefs") {
        body["workItemRefs"] = linked(organization, request)?.into();
    }
    Ok(Reply::json(body))
}

/// The traps: it stops at 101 without a word, and cuts descriptions.
fn list(organization: &Organization, request: &Request) -> Result {
    let within = scope(organization, request)?;
    let wanted = |name: &str| request.text(&format!("searchCriteria.{name}"));
    let is = |name, value: String| wanted(name).is_none_or(|wanted| wanted == value);
    let status = wanted("status").unwrap_or("active").to_lowercase();
    let found = Vec::from_iter(organization.pulls.iter().rev().filter(|pull| {
        within(pull)
            && (status == "all" || json!(pull.status) == *status)
            && is("creatorId", pull.by.id())
            && is("repositoryId", pull.repository.clone())
            && is("sourceRefName", format!("refs/heads/{}", pull.source))
            && is("targetRefName", format!("refs/heads/{}", pull.target))
            && wanted("reviewerId").is_none_or(|id| pull.asks(id))
    }));
    let page = found[request.window(found.len(), 101)?].iter().take(1000);
    Ok(Reply::list(page.map(|pull| {
        let mut body = pull.json(organization.repositories.known(&pull.repository), request);
        if let Some(description) = body.get_mut("description") {
            *description = pull.description.chars().take(400).collect::<String>().into();
        }
        body
    })))
}

pub fn commits(organization: &Organization, request: &Request) -> Result {
    let (pull, repository) = requested(organization, request)?;
    let commits = repository.between(&pull.latest().target, &pull.latest().source);
    let size = organization.settings.git_page_size;
    let (page, next) = request.page(request.text("continuationToken"), size, commits.len())?;
    Ok(Reply::list(commits[page].iter().map(|it| it.listed(repository, request))).continued(next))
}

pub fn work_items(organization: &Organization, request: &Request) -> Result {
    Ok(Reply::list(linked(organization, request)?))
}

fn linked(organization: &Organization, request: &Request) -> Result<Vec<Value>> {
    let (pull, repository) = requested(organization, request)?;
    Ok(references(organization.items.linked_to(&pull.artifact(repository)), request))
}

/// The pull requests that were merged as the commits given. It has no other kind of query.
pub fn query(organization: &Organization, request: &Request) -> Result {
    let (repository, body) =
        (organization.repositories.requested(request)?, request.json::<Value>()?);
    let answer = |query: &Value| {
        let commits = query["items"].as_array().filter(|_| query["type"] == "lastMergeCommit");
        let commits = commits.ok_or_else(|| Refusal::invalid("The query is not supported."))?;
        let found = organization.pulls.iter().filter_map(|pull| {
            let commit =
                pull.merged_as.clone().filter(|it| commits.iter().any(|asked| asked == it))?;
            Some((commit, json!([pull.json(repository, request)])))
        });
        Ok(Value::Object(found.collect()))
    };
    let results = body["queries"].as_array().into_iter().flatten().map(answer);
    Ok(Reply::json(
        json!({ "queries": body["queries"], "results": results.collect::<Result<Vec<_>>>()? }),
    ))
}

pub fn iterations(organization: &Organization, request: &Request) -> Result {
    let (pull, _) = requested(organization, request)?;
    Ok(Reply::list(pull.iterations.iter().zip(1..).map(|(iteration, id)| {
        json!({
            "id": id,
            "author": pull.by.reference(&request.base),
            "createdDate": iteration.at,
            "sourceRefCommit": { "commitId": iteration.source },
            "targetRefCommit": { "commitId": iteration.target },
            "reason": "push",
        })
    })))
}

/// The traps: a deleted file has no path, ids are in upper case, and there is no diff text.
pub fn changes(organization: &Organization, request: &Request) -> Result {
    let (pull, repository) = requested(organization, request)?;
    let iteration = |id: usize| {
        let missing = || Refusal::invalid(format!("The pull request has no iteration {id}."));
        id.checked_sub(1).and_then(|index| pull.iterations.get(index)).ok_or_else(missing)
    };
    let later = iteration(request.required("iterationId")?)?;
    let earlier = match request.parsed("$compareTo")? {
        None | Some(0) => &later.target,
        Some(id) => &iteration(id)?.source,
    };
    let changes = repository.changes(earlier, &later.source);
    let size = request.parsed("$top")?.unwrap_or(100).min(2000);
    let size = size.min(organization.settings.git_page_size);
    let (page, next) = request.page(None, size, changes.len())?;
    let entries = changes[page.clone()].iter().zip(page.start + 1..).map(|(&(old, new), id)| {
        let mut entry =
            json!({ "changeTrackingId": id, "changeId": id, "item": { "path": new.map(|it| it.0) } });
        for (name, (_, id)) in [("originalObjectId", old), ("objectId", new)]
            .into_iter()
            .filter_map(|(name, side)| Some((name, side?)))
        {
            entry["item"][name] = id.to_uppercase().into();
        }
        if let Some((path, _)) = old.filter(|old| new.is_none_or(|new| new.0 != old.0)) {
            entry["originalPath"] = json!(path);
        }
        entry["changeType"] = json!(match (old, new) {
            (None, _) => "add",
            (_, None) => "delete",
            (Some(old), Some(new)) if old.0 == new.0 => "edit",
            (Some(old), Some(new)) if old.1 == new.1 => "rename",
            _ => "edit, rename",
        });
        entry
    });
    let mut body = json!({ "changeEntries": Vec::from_iter(entries) });
    if next.is_some() {
        (body["nextSkip"], body["nextTop"]) = (page.end.into(), size.into());
    }
    Ok(Reply::json(body))
}

impl Pull {
    pub(super) fn json(&self, repository: &Repository, request: &Request) -> Value {
        let latest = self.latest();
        let target =
            repository.branches.get(&self.target).filter(|_| self.status == Status::Active);
        let target = target.unwrap_or(&latest.target);
        let merges = repository.merged(target, &latest.source).is_some();
        let mut body = json!({
            "repository": repository.json(request),
            "pullRequestId": self.id,
            "codeReviewId": self.id,
            "status": self.status,
            "createdBy": self.by.reference(&request.base),
            "creationDate": self.iterations[0].at,
            "closedDate": self.closed,
            "title": self.title,
            "description": Some(&self.description).filter(|text| !text.is_empty()),
            "sourceRefName": format!("refs/heads/{}", self.source),
            "targetRefName": format!("refs/heads/{}", self.target),
            "mergeStatus": if merges { "succeeded" } else { "conflicts" },
            "isDraft": self.draft,
            "mergeId": guid("merge", self.id),
            "lastMergeSourceCommit": { "commitId": latest.source },
            "lastMergeTargetCommit": { "commitId": target },
            "reviewers": self.reviewers_json(request),
            "url": self.url(repository, request),
            "completionOptions": self.completion_options,
            "autoCompleteSetBy": self.auto_complete.map(|it| it.reference(&request.base)),
            "supportsIterations": true,
            "artifactId": self.artifact(repository).replace("%2F", "%2f"),
        });
        body.as_object_mut().expect("it is one").retain(|_, member| !member.is_null());
        body["repository"].as_object_mut().expect("it is one").remove("defaultBranch");
        body
    }
}
