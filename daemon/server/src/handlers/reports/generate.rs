//! `report generate`.

use std::collections::{BTreeSet, HashMap};

use ado_protocol::reports::{GenerateReport, ReportFormat};
use ado_protocol::work_items::{ItemFilter, ItemSelection};
use ado_protocol::{Generated, Result, counted};
use ado_report::{Data, Job, Need, Origin, Select};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::library::Library;
use super::period::Period;
use super::{carried, items, release, render};
use crate::call::Call;
use crate::handlers::selection::Selected;

/// As `--sprint`, this lifts a template's own.
const ANY_SPRINT: &str = "any";

pub(super) async fn generate(call: Call, asked: GenerateReport) -> Result<Generated> {
    let entry = Library::of(&call).find(&asked.template)?;
    let template = entry.template()?;
    let format = asked.format()?.unwrap_or(match template.front.format {
        ReportFormat::Markdown if asked.for_terminal => ReportFormat::Text,
        own => own,
    });
    let params = template.params(&asked.set)?;

    let selection = match asked.to_run {
        None => with_defaults(asked.selection.clone(), &template.front.select),
        Some(_) => ItemSelection::default(),
    };
    let (mut selected, release) = match (&asked.from_run, &asked.to_run) {
        (None, None) => (call.select(&selection).await?, None),
        _ => release::select(&call, &asked).await.map(|(items, it)| (vec![items], Some(it)))?,
    };
    let carried = match template.needs(Need::CarriedOver) {
        true => carried::add(&call, &mut selected).await,
        false => HashMap::new(),
    };
    if selected.iter().all(|it| it.items.is_empty()) {
        call.notice("no work item is chosen");
    }
    let sprint = selected.first().and_then(|it| it.sprint.clone());
    // A template with no sprint of its own meant its days for when there is none.
    let is_for_sprint =
        template.front.select.sprint.is_none() && sprint.iter().any(|it| it.days().is_some());
    let since = template.front.since.as_deref().filter(|_| !is_for_sprint);
    let since = asked.since.as_deref().or(since);
    let period = Period::of(&call, selected.first(), since, asked.until.as_deref()).await?;
    let mut paths = selected.iter().filter_map(|it| it.sprint.as_ref());
    if let Some(first) = sprint.as_ref().filter(|first| paths.any(|it| it.days() != first.days())) {
        call.notice(format!(
            "the sprints have different dates, and those of {} are used",
            first.path
        ));
    }
    let scope = scope(&selected, &selection, &asked.selection.types);
    let origins = selected.iter().map(origin).collect();
    let mut items = items::load(&call, selected, &template).await?;
    for item in &mut items {
        if let Some(away) = carried.get(&(item.origin, item.row.id)) {
            item.carry_over(away);
        }
    }

    let data = Data {
        title: asked.title.or(template.front.name.clone()).unwrap_or_else(|| entry.id.clone()),
        scope,
        notes: call.caveats(),
        is_query: release.is_some() || !asked.selection.is_by_filter(),
        types: selection.types,
        now: Timestamp::now(),
        zone: Some(call.zone()?).filter(|zone| *zone != TimeZone::system()),
        period: period.days,
        working_days: period.working_days,
        sprint,
        release,
        params,
        origins,
        items,
    };
    let job = Job { template, data, format };
    let text = match entry.is_bundled() {
        true => render::here(job).await?,
        false => render::apart(&call, job).await?,
    };
    call.deliver(text, asked.output.as_deref())
}

fn with_defaults(mut selection: ItemSelection, defaults: &Select) -> ItemSelection {
    let is_any = |sprint: &mut String| sprint.eq_ignore_ascii_case(ANY_SPRINT);
    if selection.is_by_filter() {
        let (filter, defaults) = (&mut selection.filter, defaults.clone());
        if selection.types.is_empty() {
            selection.types = defaults.types;
        }
        if filter.states.is_empty() && !filter.all {
            filter.states = defaults.states;
        }
        filter.sprint = filter.sprint.take().or(defaults.sprint);
        filter.area = filter.area.take().or(defaults.area);
        filter.mine |= defaults.mine && filter.assigned.is_none();
        filter.all |= defaults.all;
    }
    selection.filter.sprint.take_if(is_any);
    selection
}

/// What keeps these items from being all of a project's. A template names its sprint and its own
/// types itself, so `types` are the caller's.
fn scope(selected: &[Selected], asked: &ItemSelection, types: &[String]) -> String {
    let place = |selected: &Selected| {
        let mut projects: BTreeSet<_> = selected.items.iter().map(|it| &*it.project).collect();
        projects.extend(selected.project.as_deref().filter(|_| selected.items.is_empty()));
        let projects = Vec::from_iter(projects).join(", ");
        let projects = selected.team.iter().fold(projects, |it, team| format!("{it} · {team}"));
        selected.connection.as_ref().map_or(projects.clone(), |name| format!("{projects} ({name})"))
    };
    let ItemFilter { states, mine, assigned, sprint, area, search, .. } = &asked.filter;
    let is_path = |it: &&String| {
        !it.eq_ignore_ascii_case(ANY_SPRINT) && selected.iter().all(|it| it.sprint.is_none())
    };
    let count = selected.iter().map(|it| it.items.len()).sum();
    let parts = [
        Some(Vec::from_iter(selected.iter().map(place)).join(", ")),
        (!asked.is_by_filter()).then(|| counted(count, "chosen item")),
        area.clone(),
        sprint.as_ref().filter(is_path).cloned(),
        Some(types.join(", ")),
        Some(states.join(", ")),
        mine.then(|| "assigned to me".into()),
        assigned.as_ref().map(|name| format!("assigned to {name}")),
        search.as_ref().map(|text| format!("with “{text}” in the title")),
    ];
    Vec::from_iter(parts.into_iter().flatten().filter(|it| !it.is_empty())).join(" · ")
}

fn origin(selected: &Selected) -> Origin {
    let page = format!("{}/", selected.organization.join(["_workitems", "edit"]));
    Origin { connection: selected.connection.clone(), page }
}
