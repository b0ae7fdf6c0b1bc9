//! Which pipeline and which run the caller means.

use std::collections::HashSet;

use ado_azure::pipelines::RunFilter;
use ado_azure::{Client, Listing};
use ado_protocol::pipelines::{Pipeline, Run, RunChoice, Status, Timeline};
use ado_protocol::{Error, ErrorKind, Result};
use futures::TryFutureExt;
use futures::future::try_join_all;

use crate::call::Call;
use crate::handlers::clone::no_branch;
use crate::handlers::meta::with_current_metadata;
use crate::handlers::named::only_named;
use crate::session::Session;
use crate::target::Reference;

/// A run that has been named but not yet read.
pub(crate) struct Chosen {
    pub session: Session,
    pub project: String,
    pub id: u32,
}

impl Chosen {
    pub fn client(&self) -> &Client {
        &self.session.client
    }

    pub async fn timeline(&self) -> Result<Timeline> {
        Ok(self.client().timeline(&self.project, self.id).await?)
    }

    pub async fn run(&self) -> Result<Run> {
        self.client().run(&self.project, self.id).await.map_err(|error| match error.kind() {
            ErrorKind::NotFound => error
                .cause
                .hint(format!("if it is not in {}, pass --project or give its URL", self.project)),
            _ => error.cause,
        })
    }

    pub async fn with_timeline(&self) -> Result<(Run, Timeline)> {
        let (run, timeline) = tokio::join!(self.run(), self.timeline());
        Ok((run?, timeline?))
    }
}

impl Call {
    pub(crate) async fn named_run(&self, text: &str) -> Result<Chosen> {
        let reference = Reference::parse(text, "run", &["buildId", "builds", "runs"])?;
        let session = self.session_for(&reference).await?;
        Ok(Chosen { project: session.project()?.into(), session, id: reference.id })
    }

    /// A branch has a latest run for each pipeline. Of those, a `preferred` one wins, then a newer.
    pub(super) async fn chosen_run(
        &self,
        choice: &RunChoice,
        preferred: fn(&Status) -> bool,
    ) -> Result<Chosen> {
        if let Some(text) = &choice.run {
            return self.named_run(text).await;
        }
        let session = self.session().await?;
        let hint = "give a run's id or URL; `ado run list` has them";
        let branch = &self.current_branch().await?.ok_or_else(|| no_branch().hint(hint))?;
        let filter = RunFilter { latest_per_pipeline: true, ..RunFilter::default() };
        let found = self.runs_here(&session, branch, filter, None).await;
        let (mut runs, mut pipelines) = (found.map_err(|it| it.hint(hint))?.items, HashSet::new());
        runs.retain(|run| pipelines.insert(run.pipeline_id));
        let run = runs.iter().find(|run| preferred(&run.status)).or(runs.first());
        let run =
            run.ok_or_else(|| Error::not_found(format!("{branch} has no runs")).hint(hint))?;
        self.notice(format!("this is {}", run.label()));
        Ok(Chosen { project: session.project()?.into(), id: run.id, session })
    }

    /// The runs of the caller's current `branch`, newest first. Those that validate its pull
    /// requests are on refs of their own.
    pub(super) async fn runs_here(
        &self,
        session: &Session,
        branch: &str,
        filter: RunFilter<'_>,
        top: Option<usize>,
    ) -> Result<Listing<Run>> {
        let (client, project) = (&session.client, session.project()?);
        let filter = RunFilter { branch: Some(branch), ..filter };
        let Some(repo) = session.chosen_repo() else {
            return Ok(client.runs(project, filter, top).await?);
        };
        let key = format!("{}/{}", repo.project, repo.name);
        let (repository, pulls) = tokio::try_join!(
            client.cached(&key, client.repository(repo)).err_into(),
            self.pull_requests_from(session, branch)
        )?;
        let merges = Vec::from_iter(pulls.iter().map(|it| format!("refs/pull/{}/merge", it.id)));
        let mut filters = vec![RunFilter { repository: Some(&repository.id), ..filter }];
        filters.extend(merges.iter().map(|merge| RunFilter { branch: Some(merge), ..filter }));
        let asked = Vec::from_iter(filters.into_iter().map(|it| client.runs(project, it, top)));
        Ok(Listing::newest(try_join_all(asked).await?, top, |run| run.queued))
    }

    pub(super) async fn named_pipeline(&self, text: &str) -> Result<(Session, u32)> {
        let keys = ["definitionId", "pipelineId", "definitions", "pipelines"];
        let (session, id) = self.id_or_name(text, "pipeline", &keys).await?;
        let id = match id {
            Some(id) => id,
            None => pipeline_id(&session, text).await?,
        };
        Ok((session, id))
    }
}

pub(super) async fn pipeline_id(session: &Session, name: &str) -> Result<u32> {
    let name = name.replace('/', "\\");
    let find = || async {
        let all = session.client.pipeline_names(session.project()?).await?;
        let describe = |it: &Pipeline| (it.id, vec![it.path(), it.name.clone()]);
        Ok(only_named("pipeline", name.trim_start_matches('\\'), &all, describe)?.id)
    };
    with_current_metadata(session, find).await
}
