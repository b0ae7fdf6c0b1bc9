//! Teams, with their members and the area that each looks after.

use serde_json::{Value, json};

use super::nodes::{Nodes, Tree};
use super::people::{PEOPLE, Person};
use super::projects::{self, DOCK_YARD, FLEET, Project};
use crate::http::{Refusal, Reply, Request, Result};
use crate::ids::guid;
use crate::organization::Organization;

#[derive(Clone)]
pub struct Team {
    pub id: String,
    pub name: String,
    pub project: &'static Project,
    pub area: u32,
    pub members: Vec<&'static Person>,
}

/// The members of each project's default team, by number.
pub const DOCK_YARD_CREW: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7];
pub const FLEET_CREW: &[usize] = &[0, 4, 8, 9];
/// A team that nobody has set up yet.
pub const NEW_TEAM: &str = "Customs Desk";

/// The first team of a project is its default team.
pub fn seeded(nodes: &Nodes) -> Vec<Team> {
    let team = |project, name: &str, area, members: &[usize]| Team {
        id: guid("team", name),
        name: name.to_owned(),
        project,
        area: nodes.find(Tree::Area, area).expect("a seeded area").id,
        members: members.iter().map(|&number| &PEOPLE[number]).collect(),
    };
    vec![
        team(&DOCK_YARD, "Dock Yard Team", "Dock Yard", DOCK_YARD_CREW),
        team(&DOCK_YARD, "Crane Crew", r"Dock Yard\Cranes", &[0, 3, 7]),
        team(&DOCK_YARD, NEW_TEAM, r"Dock Yard\Customs", &[1, 6]),
        team(&FLEET, "Fleet Team", "Fleet", FLEET_CREW),
    ]
}

pub fn of<'a>(organization: &'a Organization, project: &Project) -> impl Iterator<Item = &'a Team> {
    organization.teams.iter().filter(move |team| team.project == project)
}

pub fn find<'a>(organization: &'a Organization, project: &Project, key: &str) -> Result<&'a Team> {
    let named = |it: &&Team| it.name.eq_ignore_ascii_case(key) || it.id.eq_ignore_ascii_case(key);
    of(organization, project).find(named).ok_or_else(|| {
        let message = format!("The team with id '{key}' does not exist.");
        Refusal::new(404, "TeamNotFoundException", message)
    })
}

pub fn get(organization: &Organization, request: &Request) -> Result {
    if let Some(key) = request.text("teamId") {
        return Ok(Reply::json(find(organization, project(request)?, key)?.json(request)));
    }
    let only = request.text("projectId").map(|_| project(request)).transpose()?;
    let listed = organization.teams.iter().filter(|team| {
        request.caller.sees(team.project) && only.is_none_or(|only| only == team.project)
    });
    let wanted = |it: &&Team| !request.flag("$mine") || it.members.contains(&request.caller.person);
    let teams = Vec::from_iter(listed.filter(wanted));
    Ok(Reply::list(teams[request.window(teams.len(), 100)?].iter().map(|it| it.json(request))))
}

pub fn rename(organization: &mut Organization, request: &Request) -> Result {
    let id =
        find(organization, project(request)?, &request.required::<String>("teamId")?)?.id.clone();
    let body: Value = request.json()?;
    let name = body["name"].as_str().ok_or_else(|| Refusal::invalid("A team needs a name."))?;
    let team = organization.teams.iter_mut().find(|it| it.id == id).expect("it was just found");
    team.name = name.into();
    Ok(Reply::json(team.json(request)))
}

pub fn members(organization: &Organization, request: &Request) -> Result {
    let team = find(organization, project(request)?, &request.required::<String>("teamId")?)?;
    let members = &team.members[request.window(team.members.len(), 100)?];
    Ok(Reply::list(members.iter().map(|person| {
        let mut member = json!({ "identity": person.reference(&request.base) });
        // The service leaves out a false.
        if *person == team.members[0] {
            member["isTeamAdmin"] = true.into();
        }
        member
    })))
}

fn project(request: &Request) -> Result<&'static Project> {
    projects::find(&request.required::<String>("projectId")?, &request.caller)
}

impl Team {
    pub fn json(&self, request: &Request) -> Value {
        json!({
            "id": self.id,
            "name": self.name,
            "url": format!("{}/_apis/projects/{}/teams/{}", request.base, self.project.id, self.id),
            "description": "",
            "identityUrl": format!("{}/_apis/Identities/{}", request.base, self.id),
            "projectName": self.project.name,
            "projectId": self.project.id,
        })
    }
}
