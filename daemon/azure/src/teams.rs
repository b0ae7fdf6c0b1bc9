//! Teams, their members, and the settings that say which work is theirs.

use std::collections::HashMap;
use std::sync::Arc;

use ado_protocol::Error;
use ado_protocol::planning::{Member, Team};
use jiff::civil::Weekday;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Client, Request, Result};

/// A team and its project, each as the service spells it.
#[derive(Debug, Clone, Copy)]
pub struct TeamScope<'a> {
    pub project: &'a str,
    pub team: &'a str,
}

impl TeamScope<'_> {
    pub(crate) fn on(self, request: Request) -> Request {
        request.project(self.project).team(self.team)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TeamSettings {
    working_days: Vec<String>,
    backlog_iteration: BacklogIteration,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct BacklogIteration {
    /// Without the project: `\Release 2`, or empty for the root.
    path: Option<String>,
}

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

impl TeamSettings {
    pub fn monday_to_friday() -> Self {
        Self {
            working_days: WEEKDAYS[..5].iter().map(|it| (*it).into()).collect(),
            ..Self::default()
        }
    }

    pub fn works_on(&self, day: Weekday) -> bool {
        let name = WEEKDAYS[day.to_monday_zero_offset() as usize];
        self.working_days.iter().any(|working| working.eq_ignore_ascii_case(name))
    }

    /// The iteration that all of the team's work is under, as work items spell it.
    pub fn backlog_iteration(&self, project: &str) -> Option<String> {
        Some(format!("{project}{}", self.backlog_iteration.path.as_ref()?))
    }
}

/// The values that make an item the team's: areas, or on Server those of a field of its own.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TeamAreas {
    pub field: FieldName,
    pub values: Vec<TeamArea>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FieldName {
    pub reference_name: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TeamArea {
    pub value: String,
    pub include_children: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Backlogs {
    pub task_backlog: Backlog,
    pub requirement_backlog: Backlog,
    /// `asRequirements`, `asTasks` or `off`.
    pub bugs_behavior: String,
    backlog_fields: BacklogFields,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Backlog {
    /// Its board has the same name.
    pub name: String,
    pub work_item_types: Vec<TypeName>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct TypeName {
    pub name: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BacklogFields {
    type_fields: HashMap<String, String>,
}

impl Backlogs {
    /// The field that this process uses for `Order`, `Effort` or `RemainingWork`.
    pub fn field(&self, purpose: &str) -> Option<&str> {
        self.backlog_fields.type_fields.get(purpose).map(String::as_str)
    }
}

const PAGE_SIZE: usize = 100;

impl Client {
    pub async fn teams(&self, project: &str, mine: bool) -> Result<Vec<Team>> {
        let request = teams_of(project).query_if("$mine", mine.then_some(true));
        Ok(self.list_by_skip(request, PAGE_SIZE, None).await?.items)
    }

    /// The signed-in user's teams, in every project. Cached.
    pub async fn my_teams(&self) -> Result<Arc<Vec<Team>>> {
        let request = Request::get("teams").preview(3).query("$mine", true);
        let load = async { Ok(self.list_by_skip(request, PAGE_SIZE, None).await?.items) };
        self.cached("my teams", load).await
    }

    /// One team by name or id, or an error that offers the nearest names. Cached.
    pub async fn team(&self, project: &str, name: &str) -> Result<Arc<Team>> {
        let find = async {
            let missing = match self.json(teams_of(project).segment(name)).await {
                Err(error) if error.status == Some(404) => error,
                found => return found,
            };
            let cause = Error::bad_input(format!("{project} has no team `{name}`"));
            let teams = self.teams(project, false).await?;
            let cause = cause.suggest(name, teams.iter().map(|team| &team.name));
            Err(crate::Error { cause, ..missing })
        };
        self.cached(&format!("{project}/{name}"), find).await
    }

    /// The team called `name`, or if there is none the project's default team. Cached.
    pub async fn team_or_default(&self, project: &str, name: &str) -> Result<Arc<Team>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Project {
            default_team: Option<Team>,
        }
        let find = async {
            match self.team(project, name).await {
                Err(missing) if missing.status == Some(404) => {
                    let details = Request::get("projects").segment(project);
                    self.json::<Project>(details).await?.default_team.ok_or(missing)
                }
                found => found.map(Arc::unwrap_or_clone),
            }
        };
        self.cached(&format!("{project}/{name}/or default"), find).await
    }

    pub async fn members(&self, scope: TeamScope<'_>) -> Result<Vec<Member>> {
        let request = teams_of(scope.project).segment(scope.team).segment("members");
        Ok(self.list_by_skip(request, PAGE_SIZE, None).await?.items)
    }

    pub async fn team_settings(&self, scope: TeamScope<'_>) -> Result<TeamSettings> {
        self.of_team(scope, "work/teamsettings").await
    }

    pub async fn team_areas(&self, scope: TeamScope<'_>) -> Result<TeamAreas> {
        self.of_team(scope, "work/teamsettings/teamfieldvalues").await
    }

    pub async fn backlogs(&self, scope: TeamScope<'_>) -> Result<Backlogs> {
        self.of_team(scope, "work/backlogconfiguration").await
    }

    pub(crate) async fn of_team<T: DeserializeOwned>(
        &self,
        scope: TeamScope<'_>,
        route: &str,
    ) -> Result<T> {
        self.json_without_nulls(scope.on(Request::get(route))).await
    }
}

fn teams_of(project: &str) -> Request {
    Request::get("projects").segment(project).segment("teams")
}
