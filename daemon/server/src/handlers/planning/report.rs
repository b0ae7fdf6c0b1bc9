//! `sprint`: who has what, how that compares with capacity, and what is stuck.

use std::collections::{BTreeMap, HashMap, HashSet};

use ado_azure::work_items::Selection;
use ado_protocol::planning::{Capacity, ItemNote, Load, ShowSprint, SprintReport, StateCount};
use ado_protocol::work_items::{StateCategory, WorkItem, fields};
use ado_protocol::{Error, Result, Time, counted, same_name};
use futures::{TryFutureExt, join, try_join};
use jiff::tz::TimeZone;

use super::calendar::Calendar;
use super::carried::Carried;
use super::changes::{self, note};
use super::process::Process;
use super::team::{Setup, TeamSession};
use crate::call::Call;
use crate::days::past_day;

const USUAL_STUCK_AFTER: usize = 3;
/// Scrum's and CMMI's tasks have it. Other teams use a tag.
const BLOCKED: &str = "Microsoft.VSTS.CMMI.Blocked";

pub(super) async fn show(call: Call, asked: ShowSprint) -> Result<SprintReport> {
    let (zone, today) = (call.zone()?, call.today()?);
    let team = TeamSession::at(&call, asked.sprint.as_deref()).await?;
    let (client, scope) = (team.client(), team.scope());
    let (sprint, Setup { settings, backlogs, work }, types, known_fields) = try_join!(
        team.sprint(&call, asked.sprint.as_deref()),
        team.setup(),
        team.session.item_types(team.project()),
        client.fields().err_into()
    )?;
    let process = Process { types: &types, backlogs: &backlogs };
    let query = process.items_of(&sprint, work);
    let mut wanted = vec![fields::TYPE, fields::TITLE, fields::STATE, fields::ASSIGNED_TO];
    wanted.extend([fields::ITERATION, fields::TAGS, fields::PARENT, fields::CHANGED_DATE]);
    wanted.extend([fields::CREATED_DATE, fields::COMMENT_COUNT]);
    wanted.extend(["Effort", "RemainingWork"].into_iter().filter_map(|it| backlogs.field(it)));
    wanted.extend(known_fields.iter().map(|it| &*it.reference_name).find(|it| *it == BLOCKED));

    let mut calendar = Calendar { today, settings: &settings, team_days_off: &[] };
    let since = match asked.since.as_deref() {
        None => calendar.last_working_day(),
        Some(word) if same_name("start", word) => sprint.start.unwrap_or(today).min(today),
        Some(day) => past_day(day, today)?,
    };
    let now = async {
        let ids = team.ids(&call, query.clone()).await?;
        Ok::<_, Error>(client.work_items(&ids, Selection::fields(&wanted)).await?)
    };
    let (items, before, availability) =
        join!(now, changes::Before::read(&call, &team, query.clone(), &wanted, since), async {
            try_join!(client.capacities(scope, &sprint.id), client.team_days_off(scope, &sprint.id))
        });
    let mut items = items?;
    let part = |name: &str, error: Error| call.fail_part(error.about(name));
    let before = before.map_err(|error| part("changes", error)).ok();
    let mut changes = before.map(|before| before.compare(&items, backlogs.field("RemainingWork")));
    let carried = Carried::read(&call, &team, &process, &sprint, &query, &wanted, &items).await;
    let carried = carried.map_err(|error| part("what was carried over", error)).unwrap_or_default();
    let listed = HashSet::<u32>::from_iter(carried.notes.iter().map(|note| note.id));
    changes.iter_mut().for_each(|changes| changes.retain(|note| !listed.contains(&note.id)));
    let (mut capacities, days_off) = availability
        .map_err(|error| part("capacity and days off", error.into()))
        .unwrap_or_default();
    calendar.team_days_off = &days_off;
    capacities.iter_mut().for_each(|capacity| calendar.count_hours(capacity, sprint.days()));

    items.retain(|item| process.state(item).1 != StateCategory::Removed);
    let stuck_after = asked.stuck_after.unwrap_or(USUAL_STUCK_AFTER);
    let stuck = stuck(&process, &items, &calendar, &zone, stuck_after);
    let unestimated = items.iter().filter(|item| process.remaining(item) == Some(None)).count();
    items.extend(carried.items);
    let points =
        |item: &WorkItem| process.number(item, "Effort").filter(|_| !process.is_task(item));
    let done = items.iter().filter(|item| process.is_done(item));
    let hours_left = capacities.iter().filter_map(|it| it.hours_left).reduce(|a, b| a + b);
    Ok(SprintReport {
        team: team.name().into(),
        working_days: sprint.days().map(|days| calendar.working_days(days).count()),
        working_days_left: sprint
            .days()
            .map(|days| calendar.working_days(calendar.left_of(days)).count()),
        points: items.iter().filter_map(points).fold(0., |sum, it| sum + it),
        points_done: done.filter_map(points).fold(0., |sum, it| sum + it),
        unestimated,
        total: process.load("Whole team".into(), &Vec::from_iter(&items), hours_left),
        people: by_person(&process, &items, &capacities),
        stuck,
        carried_over: carried.notes,
        sprint,
        since,
        changes,
    })
}

impl Process<'_> {
    fn load(&self, name: String, items: &[&WorkItem], capacity_hours: Option<f64>) -> Load {
        let mut in_order = items.to_vec();
        in_order.sort_by_cached_key(|item| {
            let (place, category) = self.state(item);
            (category as u8, place)
        });
        let mut states = Vec::<StateCount>::new();
        for item in in_order {
            let (state, category) = (item.text(fields::STATE), self.state(item).1);
            match states.iter_mut().find(|it| it.state == state) {
                Some(counted) => counted.count += 1,
                None => states.push(StateCount { state: state.into(), category, count: 1 }),
            }
        }
        let hours = items.iter().filter_map(|item| self.remaining(item).flatten());
        Load { name, states, remaining_hours: hours.fold(0., |sum, it| sum + it), capacity_hours }
    }
}

/// Everyone who has work or capacity, by name, and last the work that nobody has.
fn by_person(process: &Process, items: &[WorkItem], capacities: &[Capacity]) -> Vec<Load> {
    // Two people can share a name, but not an address.
    let mut people = HashMap::<_, (String, Vec<_>, Option<f64>)>::new();
    for Capacity { person, hours_left, .. } in capacities {
        let entry = (person.display_name.clone(), Vec::new(), *hours_left);
        people.insert(person.unique_name.to_lowercase(), entry);
    }
    let mut unassigned = Vec::new();
    for item in items {
        let Some(person) = item.person(fields::ASSIGNED_TO) else {
            unassigned.push(item);
            continue;
        };
        let entry = people.entry(person.unique_name.to_lowercase());
        entry.or_insert((person.display_name, Vec::new(), None)).1.push(item);
    }
    let by_name = people.into_iter().map(|(address, it)| ((it.0.to_lowercase(), address), it));
    let rest = (!unassigned.is_empty()).then(|| ("Unassigned".into(), unassigned, None));
    let everyone = BTreeMap::from_iter(by_name).into_values().chain(rest);
    everyone.map(|(name, items, hours)| process.load(name, &items, hours)).collect()
}

/// What is marked as blocked, then what is in progress and has stood still, longest first.
fn stuck(
    process: &Process,
    items: &[WorkItem],
    calendar: &Calendar,
    zone: &TimeZone,
    after: usize,
) -> Vec<ItemNote> {
    // A story is moving for as long as its tasks are.
    let mut moved = HashMap::<u32, Time>::new();
    for item in items {
        let parent = item.number(fields::PARENT).map(|id| id as u32);
        for id in parent.into_iter().chain([item.id]) {
            let latest = moved.entry(id).or_default();
            *latest = item.time(fields::CHANGED_DATE).unwrap_or_default().max(*latest);
        }
    }
    let mut stuck = Vec::new();
    for item in items.iter().filter(|item| !process.is_done(item)) {
        let still = calendar.working_days_since(zone.to_datetime(moved[&item.id].0).date());
        if item.text(BLOCKED) == "Yes" || item.tags().any(|tag| same_name("blocked", tag)) {
            stuck.push((usize::MAX, note(item, "blocked".into())));
        } else if process.state(item).1 != StateCategory::Proposed && still >= after {
            let (state, days) = (item.text(fields::STATE), counted(still, "working day"));
            stuck.push((still, note(item, format!("{state}, untouched for {days}"))));
        }
    }
    stuck.sort_by_key(|(days, note)| (std::cmp::Reverse(*days), note.id));
    stuck.into_iter().map(|(_, note)| note).collect()
}
