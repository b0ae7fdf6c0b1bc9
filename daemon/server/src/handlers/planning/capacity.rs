//! Reading and changing how much people can work in a sprint.

use ado_azure::teams::TeamSettings;
use ado_protocol::planning::{
    Capacities, Capacity, Days, GetCapacity, ReplaceCapacity, SetCapacity, Sprint,
};
use ado_protocol::{Error, Outcome, Result};
use futures::try_join;
use jiff::civil::Date;

use super::calendar::Calendar;
use super::hours::Editor;
use super::nothing_to_change;
use super::team::TeamSession;
use super::unrevised::write_if_unchanged;
use crate::call::Call;

pub(super) async fn get(call: Call, GetCapacity { sprint }: GetCapacity) -> Result<Capacities> {
    let team = TeamSession::at(&call, sprint.as_deref()).await?;
    let sheet = Sheet::read(&call, &team, team.sprint(&call, sprint.as_deref()).await?).await?;
    Ok(sheet.with(sheet.people.clone()))
}

pub(super) async fn set(call: Call, asked: SetCapacity) -> Result<Outcome<Capacities>> {
    if asked.hours.is_empty() && asked.off.is_empty() && !asked.clear_off {
        return Err(nothing_to_change("--hours, --off or --clear-off"));
    }
    let team = TeamSession::at(&call, asked.sprint.as_deref()).await?;
    let sprint = team.sprint(&call, asked.sprint.as_deref()).await?;
    let (sheet, editor) =
        try_join!(Sheet::read(&call, &team, sprint.clone()), Editor::new(&team, &sprint))?;
    let person = editor.person(&asked.person).await?;
    let mut people = sheet.people.clone();
    let place = people.iter().position(|it| it.person.id == person.id).unwrap_or_else(|| {
        people.push(Capacity { person, ..Capacity::default() });
        people.len() - 1
    });
    if asked.clear_off {
        people[place].days_off.clear();
    }
    editor.edit(&mut people[place], &asked.hours, &asked.off)?;
    let edited = people[place].clone();
    let summary = format!("Change capacity in {} for {}", sheet.sprint.name, team.name());
    let change = team.change(summary).details(differences(&sheet.people, &people));
    call.write(&team.session, change, async |permit| {
        let (client, scope, sprint) = (team.client(), team.scope(), &sheet.sprint.id);
        let own = |people: &[Capacity]| same_person(people, &edited).cloned();
        let read = async { Ok(own(&client.capacities(scope, sprint).await?)) };
        let write = client.set_capacity(permit, scope, sprint, &edited);
        write_if_unchanged("that capacity", &own(&sheet.people), read, write).await?;
        Ok(sheet.with(people.clone()))
    })
    .await
}

pub(super) async fn replace(call: Call, asked: ReplaceCapacity) -> Result<Outcome<Capacities>> {
    let team = TeamSession::at(&call, asked.sprint.as_deref()).await?;
    let sprints = team.sprints(&call).await?;
    let sprint = team.pick(&sprints, asked.sprint.as_deref())?.clone();
    let (sheet, editor) =
        try_join!(Sheet::read(&call, &team, sprint.clone()), Editor::new(&team, &sprint))?;
    let people = match (&asked.people, &asked.from) {
        (Some(text), None) => editor.listed(text).await?,
        (None, Some(from)) => sheet.copied(&team, team.pick(&sprints, Some(from))?).await?,
        _ => return Err(Error::bad_input("give either a list of people or --from")),
    };
    let summary = format!("Replace the capacity of {} in {}", team.name(), sheet.sprint.name);
    let change = team.change(summary).details(differences(&sheet.people, &people));
    call.write(&team.session, change, async |permit| {
        let (client, scope, sprint) = (team.client(), team.scope(), &sheet.sprint.id);
        let write = client.replace_capacities(permit, scope, sprint, &people);
        write_if_unchanged("the capacity", &sheet.people, client.capacities(scope, sprint), write)
            .await?;
        Ok(sheet.with(people.clone()))
    })
    .await
}

/// A sprint's capacity as it stands.
struct Sheet {
    sprint: Sprint,
    people: Vec<Capacity>,
    team_days_off: Vec<Days>,
    settings: TeamSettings,
    today: Date,
}

impl Sheet {
    async fn read(call: &Call, team: &TeamSession, sprint: Sprint) -> Result<Self> {
        let (client, scope) = (team.client(), team.scope());
        let (people, team_days_off, settings) = try_join!(
            client.capacities(scope, &sprint.id),
            client.team_days_off(scope, &sprint.id),
            client.team_settings(scope)
        )?;
        Ok(Self { sprint, people, team_days_off, settings, today: call.today()? })
    }

    /// The answer, once the sheet has these people on it.
    fn with(&self, mut people: Vec<Capacity>) -> Capacities {
        let Self { sprint, team_days_off, settings, today, .. } = self;
        let calendar = Calendar { today: *today, settings, team_days_off };
        people.iter_mut().for_each(|capacity| calendar.count_hours(capacity, sprint.days()));
        people.sort_by_cached_key(|capacity| capacity.person.display_name.to_lowercase());
        Capacities { sprint: sprint.clone(), team_days_off: team_days_off.clone(), people }
    }

    /// Days off belong to their own sprint, so they are not copied.
    async fn copied(&self, team: &TeamSession, from: &Sprint) -> Result<Vec<Capacity>> {
        let mut people = team.client().capacities(team.scope(), &from.id).await?;
        if people.is_empty() {
            return Err(Error::bad_input(format!("{} has no capacity to copy", from.name)));
        }
        for capacity in &mut people {
            let here = same_person(&self.people, capacity);
            capacity.days_off = here.map(|it| it.days_off.clone()).unwrap_or_default();
        }
        Ok(people)
    }
}

fn same_person<'a>(people: &'a [Capacity], other: &Capacity) -> Option<&'a Capacity> {
    people.iter().find(|it| it.person.id == other.person.id)
}

fn differences(old: &[Capacity], new: &[Capacity]) -> Vec<String> {
    let added = new.iter().filter(|it| same_person(old, it).is_none());
    let line = |capacity: &Capacity| {
        let [was, is] = [old, new]
            .map(|people| same_person(people, capacity).map_or("none".into(), Capacity::summary));
        (was != is).then(|| format!("{}: {was} → {is}", capacity.person.display_name))
    };
    old.iter().chain(added).filter_map(line).collect()
}
