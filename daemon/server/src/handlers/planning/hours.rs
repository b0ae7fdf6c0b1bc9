//! Turns the people, hours and days off that a user typed into capacity.

use ado_azure::people::named;
use ado_protocol::identity::Person;
use ado_protocol::planning::{Activity, Capacity, Days, Sprint};
use ado_protocol::{Error, Result, same_name};
use futures::try_join;
use serde::Deserialize;
use serde_json::Value;

use super::position;
use super::team::TeamSession;
use crate::days;

pub(super) struct Editor<'a> {
    team: &'a TeamSession,
    sprint: &'a Sprint,
    members: Vec<Person>,
    /// Empty where any name will do.
    activities: Vec<String>,
}

/// One person in what `replace-capacity` takes. Hours and days are each a value or a list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    person: String,
    hours: Value,
    #[serde(default)]
    off: Value,
}

fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    }
}

impl<'a> Editor<'a> {
    pub async fn new(team: &'a TeamSession, sprint: &'a Sprint) -> Result<Self> {
        let (client, scope) = (team.client(), team.scope());
        let activities = async {
            let backlogs = client.backlogs(scope).await?;
            let Some(task) = backlogs.task_backlog.work_item_types.first() else {
                return Ok(Vec::new());
            };
            let fields = client.type_fields(team.project(), &task.name).await?;
            let field =
                fields.iter().find(|it| Some(&*it.reference_name) == backlogs.field("Activity"));
            Ok(field.map(|it| it.allowed()).unwrap_or_default())
        };
        let (members, activities) = try_join!(client.members(scope), activities)?;
        Ok(Self {
            team,
            sprint,
            members: members.into_iter().map(|it| it.identity).collect(),
            activities,
        })
    }

    /// Someone on the team, so that a first name is enough; else anyone.
    pub async fn person(&self, text: &str) -> Result<Person> {
        match named(&self.members, text.trim())[..] {
            [one] => Ok(one.clone()),
            _ => Ok(self.team.client().person(text).await?),
        }
    }

    pub async fn listed(&self, json: &str) -> Result<Vec<Capacity>> {
        let entries: Vec<Entry> = serde_json::from_str(json).map_err(|cause| {
            Error::bad_input(format!("cannot read the list of people: {cause}")).hint(
                r#"write [{"person": "Ann Lee", "hours": ["Testing=6"], "off": ["2027-02-08"]}]"#,
            )
        })?;
        let mut people = Vec::<Capacity>::new();
        for Entry { person, hours, off } in entries {
            let mut capacity =
                Capacity { person: self.person(&person).await?, ..Capacity::default() };
            if people.iter().any(|it| it.person.id == capacity.person.id) {
                return Err(Error::bad_input(format!(
                    "{} is listed twice",
                    capacity.person.with_address()
                )));
            }
            self.edit(&mut capacity, &texts(&hours), &texts(&off))?;
            people.push(capacity);
        }
        Ok(people)
    }

    pub fn edit(&self, capacity: &mut Capacity, hours: &[String], off: &[String]) -> Result<()> {
        hours.iter().try_for_each(|given| self.set_hours(capacity, given))?;
        if capacity.hours_per_day() > 24. {
            let message =
                format!("{} would work over 24 hours a day", capacity.person.display_name);
            return Err(
                Error::bad_input(message).hint("give the hours of one day, not of the sprint")
            );
        }
        let sprint = self.sprint;
        for given in off {
            let days = days::range(given)?;
            if let Some(all) =
                sprint.days().filter(|all| !all.contains(days.start) || !all.contains(days.end))
            {
                return Err(Error::bad_input(format!(
                    "{days} is not within {} ({all})",
                    sprint.name
                ))
                .hint("name the right sprint with --sprint"));
            }
            add_days(&mut capacity.days_off, days);
        }
        Ok(())
    }

    fn set_hours(
        &self,
        Capacity { person, activities, .. }: &mut Capacity,
        given: &str,
    ) -> Result<()> {
        let (name, hours) = match (given.rsplit_once('='), &activities[..]) {
            (Some((name, hours)), _) => (self.activity(name)?, hours),
            (None, []) => (String::new(), given),
            (None, [only]) => (only.name.clone(), given),
            (None, several) => {
                let each = several.iter().map(|it| format!("{}={given}", it.name));
                let message = format!("{} has several activities", person.display_name);
                return Err(Error::bad_input(message).suggest(given, each));
            }
        };
        let number = hours.trim().replace(',', ".").parse().ok().filter(|it: &f64| *it >= 0.);
        let capacity_per_day = number
            .ok_or_else(|| Error::bad_input(format!("`{hours}` is not a number of hours")))?;
        match activities.iter_mut().find(|activity| same_name(&activity.name, &name)) {
            Some(activity) => activity.capacity_per_day = capacity_per_day,
            None => activities.push(Activity { name, capacity_per_day }),
        }
        // An activity with no hours goes, unless it is the only one.
        if activities.iter().any(|activity| activity.capacity_per_day > 0.) {
            activities.retain(|activity| activity.capacity_per_day > 0.);
        }
        Ok(())
    }

    fn activity(&self, given: &str) -> Result<String> {
        if given.trim().is_empty() || self.activities.is_empty() {
            return Ok(given.trim().into());
        }
        Ok(self.activities[position("activity", given, self.activities.iter())?].clone())
    }
}

/// The service refuses ranges that overlap, so those are joined.
fn add_days(ranges: &mut Vec<Days>, mut new: Days) {
    ranges.retain(|old| {
        let apart = old.end < new.start || new.end < old.start;
        if !apart {
            new = Days { start: old.start.min(new.start), end: old.end.max(new.end) };
        }
        apart
    });
    ranges.push(new);
    ranges.sort();
}
