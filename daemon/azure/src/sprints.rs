//! A team's sprints, with their work items, capacity and days off.

use ado_protocol::Time;
use ado_protocol::identity::Person;
use ado_protocol::planning::{Activity, Capacity, Days, Sprint, When};
use ado_protocol::work_items::Place;
use ado_wiql::Query;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::nodes::Node;
use crate::query::QueryResult;
use crate::teams::TeamScope;
use crate::{Client, Permit, Request, Result};

const ITERATIONS: &str = "work/teamsettings/iterations";

impl Client {
    /// In the team's order. Which one is current is the service's opinion, by its own clock.
    pub async fn sprints(&self, scope: TeamScope<'_>) -> Result<Vec<Sprint>> {
        let list: Rows<Iteration> = self.of_team(scope, ITERATIONS).await?;
        Ok(list.value.into_iter().map(Sprint::from).collect())
    }

    /// Every iteration of a project, whichever teams have it.
    pub async fn iterations(&self, project: &str) -> Result<Vec<Sprint>> {
        let sprint = |Node { identifier: id, path, start, finish, .. }| Sprint {
            id,
            name: path.rsplit('\\').next().unwrap_or_default().into(),
            path,
            start: start.map(Time::utc_day),
            finish: finish.map(Time::utc_day),
            when: When::Unknown,
        };
        Ok(self.current_trees(project).await?.iterations.into_iter().skip(1).map(sprint).collect())
    }

    pub async fn add_sprint(&self, permit: Permit, scope: TeamScope<'_>, id: &str) -> Result<()> {
        let request = scope.on(Request::post(permit, ITERATIONS)).json(&json!({ "id": id }));
        self.send(request).await.map(drop)
    }

    pub async fn remove_sprint(
        &self,
        permit: Permit,
        scope: TeamScope<'_>,
        id: &str,
    ) -> Result<()> {
        self.send(scope.on(Request::delete(permit, ITERATIONS)).segment(id)).await.map(drop)
    }

    /// Each backlog item, then its tasks. A task's parent is listed even from another sprint.
    pub async fn sprint_items(&self, scope: TeamScope<'_>, id: &str) -> Result<Vec<Place>> {
        let request = part(scope, id, "workitems").preview(1);
        Ok(self.json::<QueryResult>(request).await?.places(&Query::work_items()))
    }

    pub async fn team_days_off(&self, scope: TeamScope<'_>, id: &str) -> Result<Vec<Days>> {
        let request = part(scope, id, "teamdaysoff");
        Ok(Capacity::from(self.json_without_nulls::<Availability>(request).await?).days_off)
    }

    pub async fn capacities(&self, scope: TeamScope<'_>, id: &str) -> Result<Vec<Capacity>> {
        let list: Rows<Availability> =
            self.json_without_nulls(part(scope, id, "capacities")).await?;
        Ok(list.value.into_iter().map(Capacity::from).collect())
    }

    /// Changes one person's, and nobody else's.
    pub async fn set_capacity(
        &self,
        permit: Permit,
        scope: TeamScope<'_>,
        id: &str,
        capacity: &Capacity,
    ) -> Result<()> {
        let request =
            scope.on(Request::patch(permit, ITERATIONS)).segment(id).segment("capacities");
        self.send(request.segment(&capacity.person.id).json(&body(capacity))).await.map(drop)
    }

    pub async fn replace_capacities(
        &self,
        permit: Permit,
        scope: TeamScope<'_>,
        id: &str,
        capacities: &[Capacity],
    ) -> Result<()> {
        let member = |capacity: &Capacity| {
            let mut member = body(capacity);
            member["teamMember"] = json!(capacity.person);
            member
        };
        let request = scope.on(Request::put(permit, ITERATIONS)).segment(id).segment("capacities");
        self.send(request.json(&Value::from_iter(capacities.iter().map(member)))).await.map(drop)
    }
}

fn part(scope: TeamScope<'_>, id: &str, part: &str) -> Request {
    scope.on(Request::get(ITERATIONS)).segment(id).segment(part)
}

fn body(capacity: &Capacity) -> Value {
    let midnight = |day: Date| format!("{day}T00:00:00Z");
    let range = |days: &Days| json!({ "start": midnight(days.start), "end": midnight(days.end) });
    json!({
        "activities": capacity.activities,
        "daysOff": Value::from_iter(capacity.days_off.iter().map(range)),
    })
}

/// The list's name depends on the route and the version.
#[derive(Deserialize)]
struct Rows<T> {
    #[serde(alias = "values", alias = "teamMembers")]
    value: Vec<T>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Iteration {
    id: String,
    name: String,
    path: String,
    attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Attributes {
    start_date: Option<Time>,
    finish_date: Option<Time>,
    time_frame: When,
}

impl From<Iteration> for Sprint {
    fn from(Iteration { id, name, path, attributes }: Iteration) -> Self {
        let (start, finish) =
            (attributes.start_date.map(Time::utc_day), attributes.finish_date.map(Time::utc_day));
        Self { id, name, path, start, finish, when: attributes.time_frame }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Availability {
    team_member: Person,
    activities: Vec<Activity>,
    days_off: Vec<Range>,
}

#[derive(Deserialize)]
struct Range {
    start: Time,
    end: Time,
}

impl From<Availability> for Capacity {
    fn from(Availability { team_member, activities, days_off }: Availability) -> Self {
        let days_off =
            days_off.iter().map(|it| Days { start: it.start.utc_day(), end: it.end.utc_day() });
        Self { person: team_member, activities, days_off: days_off.collect(), ..Self::default() }
    }
}
