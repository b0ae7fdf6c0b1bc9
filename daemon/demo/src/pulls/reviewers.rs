//! Reviewers and their votes.

use serde_json::{Value, json};

use super::{Pull, requested, requested_mut, settle};
use crate::core::people::Person;
use crate::core::teams::Team;
use crate::http::{Refusal, Reply, Request, Result};
use crate::organization::Organization;
use crate::time::Time;

pub struct Reviewer {
    pub person: &'static Person,
    pub vote: i64,
    pub required: bool,
}

/// It is always optional, and its vote is the worst of its members'.
pub struct TeamReviewer(Team);

pub fn list(organization: &Organization, request: &Request) -> Result {
    let (pull, _) = requested(organization, request)?;
    Ok(Reply::list(pull.reviewers_json(request)))
}

/// The trap: what the body leaves out is reset.
pub fn put(organization: &mut Organization, request: &Request) -> Result {
    let id: String = request.required("reviewerId")?;
    if let Some(team) = organization.teams.iter().find(|team| team.id == id).cloned() {
        let (pull, team) = (requested_mut(organization, request)?.editable()?, TeamReviewer(team));
        let reply = Reply::json(team.json(pull));
        if !pull.asks(&id) {
            pull.teams.push(team);
        }
        return Ok(reply);
    }
    let given = Reviewer::read(&id, &request.json()?)?;
    let pull = requested_mut(organization, request)?.editable()?;
    let Reviewer { person, vote, .. } = given;
    if vote != pull.vote_of(person) {
        if person != request.caller.person && vote != 0 {
            return Err(Refusal::invalid("TF401186: You cannot record a vote for someone else."));
        }
        pull.note(format!("{} voted {vote}", person.name), person, Time::now());
    }
    let reply = Reply::json(given.json(request));
    pull.review(given);
    settle(organization);
    Ok(reply)
}

pub fn remove(organization: &mut Organization, request: &Request) -> Result {
    let id: String = request.required("reviewerId")?;
    let pull = requested_mut(organization, request)?.editable()?;
    pull.reviewers.retain(|it| it.person.id() != id);
    pull.teams.retain(|it| it.0.id != id);
    settle(organization);
    Ok(Reply::empty(204))
}

impl Reviewer {
    pub fn read(id: &str, body: &Value) -> Result<Self> {
        let person = Person::find(id).filter(|person| person.id() == id);
        let vote = body["vote"].as_i64().unwrap_or_default();
        match person.filter(|_| [-10, -5, 0, 5, 10].contains(&vote)) {
            Some(person) => Ok(Self { person, vote, required: body["isRequired"] == true }),
            None => Err(Refusal::invalid("The reviewer's id or vote is not valid.")),
        }
    }

    pub fn json(&self, request: &Request) -> Value {
        let mut body = self.person.reference(&request.base);
        (body["vote"], body["hasDeclined"]) = (json!(self.vote), json!(false));
        if self.required {
            body["isRequired"] = json!(true);
        }
        body
    }
}

impl TeamReviewer {
    fn json(&self, pull: &Pull) -> Value {
        let Team { id, name, project, members, .. } = &self.0;
        let votes = members.iter().map(|it| pull.vote_of(it)).filter(|vote| *vote != 0);
        json!({
            "id": id,
            "displayName": format!("[{}]\\{name}", project.name),
            "uniqueName": format!("vstfs:///Classification/TeamProject/{}\\{name}", project.id),
            "isContainer": true,
            "vote": votes.min().unwrap_or_default(),
        })
    }
}

impl Pull {
    /// Whether the person or the team with this id is itself a reviewer.
    pub(super) fn asks(&self, id: &str) -> bool {
        self.reviewers.iter().any(|it| it.person.id() == id)
            || self.teams.iter().any(|it| it.0.id == id)
    }

    pub(super) fn reviewers_json(&self, request: &Request) -> Vec<Value> {
        let people = self.reviewers.iter().map(|it| it.json(request));
        people.chain(self.teams.iter().map(|it| it.json(self))).collect()
    }

    pub(super) fn review(&mut self, reviewer: Reviewer) {
        match self.reviewers.iter_mut().find(|it| it.person == reviewer.person) {
            Some(known) => *known = reviewer,
            None => self.reviewers.push(reviewer),
        }
    }

    pub(super) fn vote_of(&self, person: &Person) -> i64 {
        self.reviewers.iter().find(|it| it.person == person).map_or(0, |it| it.vote)
    }
}
