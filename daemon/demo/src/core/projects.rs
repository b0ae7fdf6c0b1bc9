//! The two projects.

use serde_json::{Value, json};

use super::teams;
use crate::http::{Caller, Refusal, Reply, Request, Result, encode};
use crate::organization::Organization;
use crate::wit::process::{AGILE, Process, SCRUM};

pub struct Project {
    pub id: &'static str,
    pub name: &'static str,
    description: &'static str,
    pub process: &'static Process,
}

pub static DOCK_YARD: Project = Project {
    id: "3f6c2a90-51d7-4e0b-8a43-d0c4e1a7b215",
    name: crate::PROJECT,
    description: "Berths, cranes, gates and the container yard.",
    process: &AGILE,
};

pub static FLEET: Project = Project {
    id: "b81e47d3-92ac-4f65-b7d0-f1ee7a5c6038",
    name: "Fleet",
    description: "Tugs, pilot boats and their crews.",
    process: &SCRUM,
};

pub static PROJECTS: [&Project; 2] = [&DOCK_YARD, &FLEET];

/// A project that the caller may not see does not exist.
pub fn find(key: &str, caller: &Caller) -> Result<&'static Project> {
    let named = |it: &Project| it.name.eq_ignore_ascii_case(key) || it.id.eq_ignore_ascii_case(key);
    PROJECTS.into_iter().find(|project| named(project) && caller.sees(project)).ok_or_else(|| {
        let message = format!(
            "TF200016: The following project does not exist: {key}. Verify that the name of the \
             project is correct and that the project exists on the specified Azure DevOps Server."
        );
        Refusal::new(404, "ProjectDoesNotExistWithNameException", message)
    })
}

pub fn get(organization: &Organization, request: &Request) -> Result {
    let Some(key) = request.text("projectId") else {
        let visible = Vec::from_iter(PROJECTS.into_iter().filter(|it| request.caller.sees(it)));
        let size = request.page_size(organization.settings.project_page_size)?;
        let (page, next) = request.page(request.text("continuationToken"), size, visible.len())?;
        let projects = visible[page].iter().map(|project| project.reference(request));
        return Ok(Reply::list(projects).continued(next));
    };
    let project = find(key, &request.caller)?;
    let mut body = project.reference(request);
    let web = format!("{}/{}", request.base, encode(project.name));
    body["_links"] = json!({ "self": { "href": body["url"] }, "web": { "href": web } });
    body["defaultTeam"] = json!(teams::of(organization, project).next().map(|it| it.json(request)));
    if request.flag("includeCapabilities") {
        let process = project.process;
        body["capabilities"] = json!({
            "processTemplate": { "templateName": process.name, "templateTypeId": process.id },
            "versioncontrol": { "sourceControlType": "Git", "gitEnabled": "True" },
        });
    }
    Ok(Reply::json(body))
}

impl Project {
    pub fn reference(&self, request: &Request) -> Value {
        json!({
            "id": self.id,
            "name": self.name,
            "description": self.description,
            "url": format!("{}/_apis/projects/{}", request.base, self.id),
            "state": "wellFormed",
            "revision": 41,
            "visibility": "private",
            "lastUpdateTime": "2024-03-11T08:15:42.663Z",
        })
    }
}

impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
