//! `status`: five questions, asked of every connection at once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use ado_azure::projects::Project;
use ado_protocol::comments::Mentioned;
use ado_protocol::pipelines::{Run, RunList};
use ado_protocol::pull_requests::{ListPullRequests, PullRequest, PullRequestList, Verdict};
use ado_protocol::status::{Blocked, GetStatus, Part, Status};
use ado_protocol::work_items::{ItemList, fields};
use ado_protocol::{Error, Result, Time};
use ado_wiql::{Condition, Direction, Macro, Query, field};
use futures::future::{join_all, try_join_all};
use parking_lot::Mutex;

use super::comments::inbox::{Wanted, mentions_of_me};
use super::pull_requests::{checks::why_blocked, list::find};
use super::work_items::{list::open, rows::merge};
use crate::call::Call;
use crate::config::Config;
use crate::days::past_day;
use crate::router::{Route, route};
use crate::session::Session;
use crate::target::{Lead, Target};

const USUAL_SINCE: &str = "7d";
const USUAL_TOP: usize = 20;

pub(super) fn routes() -> Vec<Route> {
    vec![route(status)]
}

pub(super) async fn status(call: Call, asked: GetStatus) -> Result<Status> {
    let day = past_day(asked.since.as_deref().unwrap_or(USUAL_SINCE), call.today()?)?;
    let (since, top) = (call.start_of(day)?, asked.top.unwrap_or(USUAL_TOP));
    let incomplete = Mutex::default();
    let places = places(&call, &incomplete).await?;
    let (reviews, blocked, runs, mentions, items) = tokio::join!(
        join_all(places.iter().map(Place::reviews)),
        join_all(places.iter().map(Place::blocked)),
        join_all(places.iter().map(|place| place.failed_runs(since))),
        join_all(places.iter().map(|place| place.mentions(since))),
        join_all(places.iter().map(|place| place.items(top))),
    );
    let incomplete = Part::ALL.into_iter().filter(|it| incomplete.lock().contains(it)).collect();
    Ok(Status {
        since: day,
        reviews: PullRequestList(newest_first(reviews, |it| it.creation_date)),
        blocked: newest_first(blocked, |it| it.pull.creation_date),
        failed_runs: RunList(newest_first(runs, |it| it.queued)),
        mentions: newest_first(mentions, |it| Some(it.created_date)),
        items: merge(items.into_iter().flatten().collect()),
        incomplete,
    })
}

fn newest_first<T>(lists: Vec<Vec<T>>, time: impl Fn(&T) -> Option<Time>) -> Vec<T> {
    let mut all: Vec<_> = lists.into_iter().flatten().collect();
    all.sort_by_key(|it| Reverse(time(it)));
    all
}

/// Every connection and the organization in use, unless the caller chose.
async fn targets(call: &Call) -> Result<Vec<Target>> {
    let (scope, variables) = (&call.context().scope, &call.context().environment);
    let names: Vec<_> = Config::load(&call.daemon().home)?.connections.into_keys().collect();
    let has_chosen = scope.demo
        || scope.org.is_some()
        || scope.project.is_some()
        || !scope.connections.is_empty()
        || variables.get("ADO_ORG").is_some();
    if has_chosen || names.is_empty() {
        let chosen = call.across_connections(|target| async { Ok(target) }).await?;
        return Ok(chosen.into_iter().map(|(_, target)| target).collect());
    }
    let mut all = try_join_all(names.iter().map(|it| call.target(Lead::Organization(it)))).await?;
    all.extend(call.target(Lead::None).await.ok().filter(|it| it.connection.is_none()));
    Ok(all)
}

/// Those that answer. One that does not is named once here, rather than in each part.
async fn places<'a>(call: &'a Call, incomplete: &'a Mutex<Vec<Part>>) -> Result<Vec<Place<'a>>> {
    let targets = targets(call).await?;
    let named = call.context().scope.connections.len();
    let (targets_asked, several) = (targets.len().max(named), targets.len() > 1 || named > 0);
    let reach = |target: Target| async move {
        let name = several.then(|| target.name.clone());
        let reached = async {
            let session = call.sign_in(target)?;
            let projects = async {
                match call.context().scope.project.as_deref() {
                    Some(name) => Ok(vec![(*session.client.project(name).await?).clone()].into()),
                    None => session.client.known_projects().await,
                }
            };
            let (me, projects) = tokio::try_join!(session.client.signed_in(), projects)?;
            let identity = (session.target.url.value.to_string(), me.user.id.clone());
            Ok((identity, Place { call, session, name: name.clone(), projects, incomplete }))
        };
        reached.await.map_err(|error| about(name.as_deref(), error))
    };
    let mut reached = Vec::new();
    for outcome in join_all(targets.into_iter().map(reach)).await {
        match outcome {
            Ok(place) => reached.push(place),
            Err(error) if several => call.fail_part(error),
            Err(error) => return Err(error),
        }
    }
    if reached.len() < targets_asked {
        incomplete.lock().extend(Part::ALL);
    }
    // Two connections can be the same person in the same organization.
    let mut seen = HashSet::new();
    Ok(reached.into_iter().filter_map(|(who, place)| seen.insert(who).then_some(place)).collect())
}

fn about(subject: Option<&str>, error: Error) -> Error {
    match subject {
        Some(subject) => error.about(subject),
        None => error,
    }
}

/// One organization, as one person sees it.
struct Place<'a> {
    call: &'a Call,
    session: Session,
    /// Its connection, when there are several.
    name: Option<String>,
    projects: Arc<Vec<Project>>,
    incomplete: &'a Mutex<Vec<Part>>,
}

impl Place<'_> {
    async fn reviews(&self) -> Vec<PullRequest> {
        self.pull_requests(Part::Reviews, ListPullRequests::waiting_on_me()).await
    }

    /// A draft is blocked by its author's choice, and so is left out.
    async fn blocked(&self) -> Vec<Blocked> {
        let own = self.pull_requests(Part::Blocked, ListPullRequests::my_own()).await;
        let checked = own.into_iter().filter(|pull| !pull.is_draft).map(|pull| async {
            let checks = why_blocked(&self.session.client, &pull).await;
            let checks = checks.map_err(|error| error.about(pull.label()))?;
            let reasons = checks.reasons().cloned().collect();
            Ok((checks.verdict == Verdict::Blocked).then_some(Blocked { reasons, pull }))
        });
        self.keep(Part::Blocked, join_all(checked).await).into_iter().flatten().collect()
    }

    async fn pull_requests(&self, part: Part, which: ListPullRequests) -> Vec<PullRequest> {
        let every = ListPullRequests { top: Some(usize::MAX), ..which };
        let found = find(self.call, &self.session.client, self.only_project(), None, &every).await;
        let found = self.keep(part, [found]).into_iter().flat_map(|listing| listing.items);
        found.map(|pull| PullRequest { connection: self.name.clone(), ..pull }).collect()
    }

    async fn failed_runs(&self, since: Time) -> Vec<Run> {
        let client = &self.session.client;
        let found = self.in_each_project(Part::FailedRuns, |it| client.my_failed_runs(it, since));
        let found = found.await.into_iter().flat_map(|(_, runs)| runs);
        found.map(|run| Run { connection: self.name.clone(), ..run }).collect()
    }

    async fn mentions(&self, since: Time) -> Vec<Mentioned> {
        let wanted =
            Wanted { project: self.only_project(), since: Some(since), include_own: false };
        let found = mentions_of_me(self.call, &self.session, wanted).await;
        let found = self.keep(Part::Mentions, [found]).into_iter().flatten();
        found.map(|it| Mentioned { connection: self.name.clone(), ..it }).collect()
    }

    async fn items(&self, top: usize) -> Option<(Option<String>, ItemList)> {
        let client = &self.session.client;
        // Projects on one process share a condition, which keeps the query short.
        let mut processes = BTreeMap::new();
        for (project, types) in self.in_each_project(Part::Items, |it| client.item_types(it)).await
        {
            let open = open(types.iter());
            processes.entry(open.to_string()).or_insert((open, Vec::new())).1.push(project);
        }
        if processes.is_empty() {
            return None;
        }
        let is_open = processes
            .into_values()
            .map(|(open, projects)| Condition::all([field(fields::PROJECT).is_in(projects), open]));
        let columns = [fields::ID, fields::PROJECT, fields::TYPE, fields::STATE, fields::TITLE];
        let query = Query { columns: columns.map(field).into(), ..Query::work_items() }
            .and(field(fields::ASSIGNED_TO).eq(Macro::me()))
            .and(Condition::any(is_open))
            .order_by(fields::CHANGED_DATE, Direction::Descending);
        let (call, session, written) = (self.call, &self.session, &query.into());
        let found = async {
            let mut matched = call.matched(session, written, Some(top)).await?;
            // Of the five lists, the note must say which was cut.
            if std::mem::take(&mut matched.places.more) {
                let place = self.name.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
                call.notice(format!(
                    "you have more open items{place} than these {top}; raise --top to see them"
                ));
            }
            call.rows_of(session, written, matched).await
        };
        Some((self.name.clone(), self.keep(Part::Items, [found.await]).pop()?))
    }

    fn only_project(&self) -> Option<&str> {
        self.call.context().scope.project.as_deref()
    }

    async fn in_each_project<'s, T, F>(
        &'s self,
        part: Part,
        ask: impl Fn(&'s str) -> F,
    ) -> Vec<(&'s str, T)>
    where
        F: Future<Output = ado_azure::Result<T>>,
    {
        let asked = self.projects.iter().map(|Project { name, .. }| {
            let answer = ask(name);
            async move { Ok((&**name, answer.await.map_err(|it| Error::from(it).about(name))?)) }
        });
        self.keep(part, join_all(asked).await)
    }

    /// Reports the first failure only: a token that lacks a scope fails alike in every project.
    fn keep<T>(&self, part: Part, answers: impl IntoIterator<Item = Result<T>>) -> Vec<T> {
        let mut errors = Vec::new();
        let kept = answers.into_iter().filter_map(|it| it.map_err(|error| errors.push(error)).ok());
        let kept = kept.collect();
        let others = errors.len().saturating_sub(1);
        if let Some(mut error) = errors.into_iter().next() {
            if others > 0 {
                error.message += &format!(" ({others} more failed too)");
            }
            self.incomplete.lock().push(part);
            self.call.fail_part(about(self.name.as_deref(), error.about(part.label())));
        }
        kept
    }
}
