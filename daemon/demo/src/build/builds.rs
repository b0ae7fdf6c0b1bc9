//! Listing, cancelling and retrying runs, which this area calls builds.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::run::{Attempt, Run};
use crate::core::people::Person;
use crate::http::{Refusal, Reply, Request, Result};
use crate::organization::Organization;
use crate::time::Time;

pub fn get(organization: &Organization, request: &Request) -> Result {
    if request.text("buildId").is_some() {
        return Ok(Reply::json(requested(organization, request)?.json(request)));
    }
    let project = request.in_project()?;
    let definitions = request.list::<u32>("definitions")?;
    let ids = request.list::<u32>("buildIds")?;
    let (earliest, latest) = (request.time("minTime")?, request.time("maxTime")?);
    let most_of_each = request.parsed("maxBuildsPerDefinition")?.unwrap_or(usize::MAX);
    if request.text("repositoryId").is_some() && request.text("repositoryType").is_none() {
        return Err(Refusal::invalid("Repository type is missing/invalid."));
    }
    let allows = |name, value: Option<&str>| {
        let listed = |text: &str| {
            text.split(',').any(|it| value.is_some_and(|value| value.eq_ignore_ascii_case(it)))
        };
        request.text(name).is_none_or(|text| text.eq_ignore_ascii_case("all") || listed(text))
    };
    let mut counts = HashMap::new();
    let mut runs = Vec::from_iter(organization.runs.iter().rev().filter(|run| {
        run.definition.project == project
            && definitions.as_ref().is_none_or(|ids| ids.contains(&run.definition.id))
            && ids.as_ref().is_none_or(|ids| ids.contains(&run.id))
            && request.text("branchName").is_none_or(|branch| branch == run.branch)
            && request.text("requestedFor").is_none_or(|who| Person::find(who) == Some(run.by))
            && earliest.is_none_or(|time| run.queued >= time)
            && latest.is_none_or(|time| run.queued <= time)
            && allows("repositoryId", Some(&run.definition.repository_id()))
            && allows("reasonFilter", Some(run.reason))
            && allows("statusFilter", Some(run.status()))
            && allows("resultFilter", run.progress().span.result())
            && *counts.entry(run.definition.id).and_modify(|it| *it += 1).or_insert(1)
                <= most_of_each
    }));
    if request.is("queryOrder", "queueTimeAscending") {
        runs.reverse();
    }
    let size = request.page_size(organization.settings.list_page_size)?;
    // The token is the time at which the next page's first run was queued.
    let from = request.time("continuationToken")?;
    let start = from.and_then(|time| runs.iter().position(|run| run.queued == time)).unwrap_or(0);
    let (page, next) = request.page(Some(&start.to_string()), size, runs.len())?;
    let next =
        next.and_then(|next| Some(runs.get(next.parse::<usize>().ok()?)?.queued.to_string()));
    Ok(Reply::list(runs[page].iter().map(|run| run.json(request))).continued(next))
}

fn position(organization: &Organization, request: &Request) -> Result<usize> {
    numbered(organization, request, request.required("buildId")?)
}

/// Where a run of the request's project is among all.
pub fn numbered(organization: &Organization, request: &Request, id: u32) -> Result<usize> {
    let project = request.in_project()?;
    let found =
        organization.runs.iter().position(|run| run.id == id && run.definition.project == project);
    found.ok_or_else(|| {
        let message = format!("The requested build {id} could not be found.");
        Refusal::new(404, "BuildNotFoundException", message)
    })
}

pub fn requested<'a>(organization: &'a Organization, request: &Request) -> Result<&'a Run> {
    Ok(&organization.runs[position(organization, request)?])
}

pub fn update(organization: &mut Organization, request: &Request) -> Result {
    let (index, pace) = (position(organization, request)?, organization.settings.step_ms);
    let run = &mut organization.runs[index];
    if request.flag("retry") {
        if !request.incoming.body.is_empty() {
            let message = "The request body should be empty when the retry parameter is specified.";
            return Err(Refusal::invalid(message));
        }
        run.retry(None, pace)?;
    } else if request.json::<Value>()?["status"]
        .as_str()
        .is_some_and(|it| it.eq_ignore_ascii_case("cancelling"))
    {
        run.cancelled.get_or_insert_with(Time::now);
    }
    Ok(Reply::json(run.json(request)))
}

pub fn update_stage(organization: &mut Organization, request: &Request) -> Result {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Body {
        state: String,
        #[serde(default)]
        force_retry_all_jobs: bool,
    }
    let (index, pace) = (position(organization, request)?, organization.settings.step_ms);
    let (run, body) = (&mut organization.runs[index], request.json::<Body>()?);
    let stage =
        run.definition.stages.iter().position(|it| request.is("stageRefName", it.identifier));
    let stage =
        stage.ok_or_else(|| Refusal::new(404, "StageNotFoundException", "No such stage."))?;
    if body.state == "cancel" {
        run.cancelled.get_or_insert_with(Time::now);
    } else {
        run.retry(Some(stage).filter(|_| body.force_retry_all_jobs), pace)?;
    }
    Ok(Reply::empty(204))
}

impl Run {
    /// Starts again at the first stage that did not pass, or at the one that is `forced`.
    fn retry(&mut self, forced: Option<usize>, pace: i64) -> Result<()> {
        let progress = self.progress();
        let failed = progress.stages.iter().position(|stage| !stage.span.passed());
        let from = failed.into_iter().chain(forced).min().filter(|_| progress.span.end.is_some());
        let from = from.ok_or_else(|| Refusal::invalid("The build has nothing to retry."))?;
        let ran = Vec::from_iter(
            progress.stages.iter().map(|it| it.span.start.or(it.approval.start).is_some()),
        );
        for (attempt, ran) in self.attempts.iter_mut().zip(ran).skip(from) {
            let number = attempt.number + u32::from(ran);
            *attempt = Attempt { number, asked: Time::now(), pace: Some(pace), decision: None };
        }
        self.cancelled = None;
        Ok(())
    }

    fn status(&self) -> &'static str {
        match self.progress().span {
            span if span.end.is_none() && self.cancelled.is_some() => "cancelling",
            span => span.state("notStarted"),
        }
    }

    pub fn number(&self) -> String {
        format!("{}.{}", self.queued.civil().strftime("%Y%m%d"), self.id % 100)
    }

    pub fn url(&self, request: &Request) -> String {
        request.url(self.definition.project, format_args!("build/builds/{}", self.id))
    }

    pub fn json(&self, request: &Request) -> Value {
        let (id, definition, span) = (self.id, self.definition, self.progress().span);
        let by = self.by.reference(&request.base);
        let problems = definition.problem.map(|text| json!({ "result": "error", "message": text }));
        let mut body = json!({
            "_links": { "web": definition.web(request, format_args!("/results?buildId={id}")) },
            "id": id,
            "buildNumber": self.number(),
            "status": self.status(),
            "result": definition.problem.and(Some("failed")).or(span.result()),
            "queueTime": self.queued,
            "startTime": span.start,
            "finishTime": span.finish(),
            "url": self.url(request),
            "uri": format!("vstfs:///Build/Build/{id}"),
            "definition": definition.reference(request),
            "project": definition.project.reference(request),
            "sourceBranch": self.branch,
            "sourceVersion": self.commit,
            "repository": { "id": definition.repository_id(), "type": "TfsGit", "clean": null },
            "queue": { "id": 9, "name": "Azure Pipelines" },
            "priority": "normal",
            "reason": self.reason,
            "requestedFor": by,
            "requestedBy": by,
            "validationResults": Vec::from_iter(problems),
            "templateParameters": (!self.parameters.is_empty()).then_some(&self.parameters),
            "parameters": (!self.variables.is_empty()).then(|| json!(self.variables).to_string()),
            "tags": [],
        });
        body.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
        body
    }
}
