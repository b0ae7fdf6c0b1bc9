//! `status` for one organization, with the user's own pull requests and runs, as a sidebar.

use ado_azure::pipelines::RunFilter;
use ado_mirror::Outline;
use ado_protocol::editor::{Data, Entry, EntryKind, GetOverview, Section};
use ado_protocol::pipelines::Run;
use ado_protocol::pull_requests::{ListPullRequests, PullRequest};
use ado_protocol::status::{GetStatus, Part, Status};
use ado_protocol::work_items::{WorkItem, fields};
use ado_protocol::{Result, Tone};
use futures::future::join_all;

use super::entries::{dotted, run_entry, tone};
use super::folder::Folder;
use crate::call::Call;
use crate::handlers::pull_requests::list::find;
use crate::handlers::status::status;

const MOST_ITEMS: usize = 50;
const LATEST_RUNS: usize = 10;

pub(super) async fn overview(call: Call, _: GetOverview) -> Result<Data<Vec<Section>>> {
    let folder = Folder::of(&call).await?;
    let (status, pulls, runs) = tokio::join!(folder.status(), folder.my_pulls(), folder.my_runs());
    let Status { items, reviews, blocked, failed_runs, mentions, .. } = status?;
    let pulls =
        pulls.map_err(|it| call.fail_part(it.about("your pull requests"))).unwrap_or_default();
    let mut runs = runs.map_err(|it| call.fail_part(it.about("your runs"))).unwrap_or_default();
    runs.retain(|run| failed_runs.0.iter().all(|failed| failed.url != run.url));

    let items = join_all(items.items.iter().map(|row| folder.own_item_entry(&row.item))).await;
    let pulls = pulls.iter().map(|pull| match blocked.iter().find(|it| it.pull.id == pull.id) {
        Some(blocked) => {
            let reasons: Vec<_> = blocked.reasons.iter().map(|it| it.name.as_str()).collect();
            let description = dotted(["blocked", &reasons.join(", ")]);
            Entry { description, tone: Tone::Bad, ..folder.pull_entry(pull) }
        }
        None => folder.pull_entry(pull),
    });
    let mentions = mentions.iter().map(|it| Entry {
        kind: EntryKind::Mention,
        description: dotted([&it.author, &format!("{:.200}", it.text)]),
        ..folder.plain_item_entry(it.work_item_id, &it.title)
    });
    let reviews = reviews.0.iter().map(|pull| folder.pull_entry(pull));
    let section =
        |id: &str, label: &str, entries| Section { id: id.into(), label: label.into(), entries };
    Ok(Data(vec![
        section("items", Part::Items.label(), items),
        section("reviews", Part::Reviews.label(), reviews.collect()),
        section("pull_requests", "Your pull requests", pulls.collect()),
        section("runs", "Your runs", failed_runs.0.iter().chain(&runs).map(run_entry).collect()),
        section("mentions", Part::Mentions.label(), mentions.collect()),
    ]))
}

impl Folder {
    /// Left to itself, `status` would cover every connection.
    async fn status(&self) -> Result<Status> {
        let mut context = self.call.context().clone();
        context.scope.org = Some(self.by_name()?);
        let inner = self.call.nested(context, self.call.effect());
        let asked = GetStatus { top: Some(MOST_ITEMS), since: None };
        let reply = inner.reply(status(inner.clone(), asked).await?);
        reply.notices.iter().for_each(|it| self.call.notice(format!("ado status: {it}")));
        reply.failures.into_iter().for_each(|failure| self.call.fail_part(failure));
        Ok(reply.value)
    }

    async fn own_item_entry(&self, item: &WorkItem) -> Entry {
        let (kind, state) = (item.text(fields::TYPE), item.text(fields::STATE));
        let types = self.item_types(item.project()).await.unwrap_or_default();
        let tone = tone(Outline::category(&types, kind, state));
        Entry {
            tone,
            description: dotted([kind, state]),
            ..self.plain_item_entry(item.id, item.title())
        }
    }

    async fn my_pulls(&self) -> Result<Vec<PullRequest>> {
        let all = ListPullRequests { top: Some(usize::MAX), ..ListPullRequests::my_own() };
        Ok(find(&self.call, self.client()?, None, None, &all).await?.items)
    }

    async fn my_runs(&self) -> Result<Vec<Run>> {
        let (client, Some(project)) = (self.client()?, &self.project) else {
            return Ok(Vec::new());
        };
        let me = client.signed_in().await?;
        let filter = RunFilter { requested_for: Some(&me.user.id), ..RunFilter::default() };
        Ok(client.runs(project, filter, Some(LATEST_RUNS)).await?.items)
    }
}
