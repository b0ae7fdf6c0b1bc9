//! A work item in a template. Its attributes are worked out when they are read.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use ado_protocol::Time;
use ado_protocol::work_items::StateCategory;
use jiff::Timestamp;
use minijinja::value::{Enumerator, Object, Serde};
use minijinja::{State, Value, context};

use super::lists::members;
use super::world::{World, days_between};
use super::{Helped, figure, misuse, tenths};
use crate::life::Stage;
use crate::{Item, Level, Need};

#[rustfmt::skip]
const ATTRIBUTES: [&str; 25] = [
    "id", "url", "connection", "project", "type", "level", "title", "state", "category", "stage",
    "assignee", "assignee_address", "area", "iteration", "tags", "priority", "points", "parent",
    "created", "changed", "closed", "age_days", "idle_days", "lead_days", "carried_over",
];
const FROM_HISTORY: [&str; 6] =
    ["history", "started", "moved", "state_days", "cycle_days", "reopened"];
const CATEGORIES: [&str; 6] =
    ["proposed", "in_progress", "resolved", "completed", "removed", "unknown"];

pub(crate) fn is_attribute(name: &str) -> bool {
    ATTRIBUTES.contains(&name) || FROM_HISTORY.contains(&name)
}

/// All that an attribute can be, where those are `ado`'s own words and not the organization's.
pub(super) fn words_of(attribute: &str) -> Option<&'static [&'static str]> {
    match attribute {
        "stage" => Some(&Stage::NAMES),
        "level" => Some(&Level::NAMES),
        "category" => Some(&CATEGORIES),
        _ => None,
    }
}

pub(super) struct ItemValue {
    pub world: Arc<World>,
    pub place: usize,
}

impl ItemValue {
    pub fn of(value: &Value) -> Helped<&Self> {
        let other = || misuse(format!("expected a work item, not {}", value.kind()));
        value.downcast_object_ref().ok_or_else(other)
    }

    pub fn item(&self) -> &Item {
        &self.world.data.items[self.place]
    }

    pub fn url(&self) -> String {
        format!("{}{}", self.world.data.origins[self.item().origin].page, self.item().row.id)
    }

    pub fn connection(&self) -> Option<&str> {
        self.world.data.origins[self.item().origin].connection.as_deref()
    }

    fn attribute(&self, name: &str) -> Option<Value> {
        let (world, item) = (&self.world, self.item());
        let row = &item.row;
        let text = |text: &str| Value::from(Some(text).filter(|it| !it.is_empty()));
        let instant = |time: Option<Time>| time.map(|it| it.0);
        let time = |time: Option<Timestamp>| Value::from(time.map(|it| world.time(it)));
        let days_ago = |time: Option<Timestamp>| {
            Value::from(time.map(|it| days_between(world.day(it), world.today)))
        };
        let days_to_close = |from: Option<Timestamp>| {
            let taken = from.zip(item.closed()).map(|(from, to)| to.duration_since(from));
            Value::from(taken.map(|it| tenths(it.as_secs_f64().max(0.) / 86_400.)))
        };
        let moved = || item.history.last().map(|it| it.at);
        Some(match name {
            "id" => row.id.into(),
            "url" => self.url().into(),
            "connection" => self.connection().into(),
            "project" => text(&row.project),
            "type" => text(&row.kind),
            "level" => item.level.name().into(),
            "title" => row.title.as_str().into(),
            "state" => text(&row.state),
            "category" => category(row.category).into(),
            "stage" => item.stage().name().into(),
            "assignee" if world.namesakes.contains(&row.assignee) => {
                format!("{} ({})", row.assignee, row.assignee_address).into()
            }
            "assignee" => text(&row.assignee),
            "assignee_address" => text(&row.assignee_address),
            "area" => text(&row.area),
            "iteration" => text(&row.iteration),
            "tags" => row.tags.iter().map(Value::from).collect(),
            "priority" => row.priority.into(),
            "points" => row.points.map(figure).into(),
            "parent" => row.parent.into(),
            "carried_over" => item.is_carried_over.into(),
            "created" => time(instant(row.created)),
            "changed" => time(instant(row.changed)),
            "closed" => time(item.closed()),
            "age_days" => days_ago(instant(row.created)),
            "idle_days" => days_ago(instant(row.changed)),
            "lead_days" => days_to_close(instant(row.created)),
            _ if FROM_HISTORY.contains(&name)
                && let Err(error) = world.require(Need::History) =>
            {
                error.into()
            }
            "started" => time(item.started()),
            "moved" => time(moved().filter(|_| item.history.len() > 1)),
            "state_days" => days_ago(moved()),
            "cycle_days" => days_to_close(item.started()),
            "reopened" => item.reopened().into(),
            "history" => Value::from_iter(item.history.iter().map(|it| {
                let (stage, at) = (it.stage().name(), world.time(it.at));
                context! { state => &it.state, stage, at, by => text(&it.by) }
            })),
            _ => {
                Serde(item.fields.get(world.field_names.iter().position(|it| it == name)?)?).into()
            }
        })
    }
}

fn category(category: StateCategory) -> &'static str {
    match category {
        StateCategory::Proposed => "proposed",
        StateCategory::InProgress => "in_progress",
        StateCategory::Resolved => "resolved",
        StateCategory::Completed => "completed",
        StateCategory::Removed => "removed",
        StateCategory::Unknown => "unknown",
    }
}

impl Object for ItemValue {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.attribute(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        self.attribute(key)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let history = FROM_HISTORY.into_iter().filter(|_| !self.item().history.is_empty());
        let fields = self.world.field_names.iter().map(Value::from);
        Enumerator::Values(
            ATTRIBUTES.into_iter().chain(history).map(Value::from).chain(fields).collect(),
        )
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }
}

impl fmt::Debug for ItemValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.item().row.id)
    }
}

pub(super) fn children(state: &State, item: Value) -> Helped {
    let (world, place) = (World::of(state), ItemValue::of(&item)?.place);
    world.require(Need::Descendants)?;
    Ok(world.children_of(place).iter().map(|child| world.item(*child)).collect())
}

pub(super) fn descendants(state: &State, item: Value) -> Helped {
    let (world, place) = (World::of(state), ItemValue::of(&item)?.place);
    world.require(Need::Descendants)?;
    Ok(world.descendants_of(place).into_iter().map(|place| world.item(place)).collect())
}

/// Those that are beneath no other of the list.
pub(super) fn roots(state: &State, list: Value) -> Helped {
    let (world, mut members) = (World::of(state), members(state, &list, 1)?);
    world.require(Need::Descendants)?;
    let mut beneath = HashSet::new();
    for member in &members {
        let descendants = world.descendants_of(ItemValue::of(member)?.place);
        state.consume_fuel(descendants.len() as u64)?;
        beneath.extend(descendants);
    }
    members.retain(|member| ItemValue::of(member).is_ok_and(|it| !beneath.contains(&it.place)));
    Ok(members.into())
}
