//! What each pipeline does.

use serde_json::{Value, json};

use crate::core::people::{COLLEAGUE, ME, Person};
use crate::core::projects::{DOCK_YARD, FLEET, Project};
use crate::http::{Refusal, Reply, Request, Result, encode};
use crate::ids::guid;
use crate::organization::Organization;

pub struct Definition {
    pub id: u32,
    pub name: &'static str,
    pub project: &'static Project,
    pub repository: &'static str,
    folder: &'static str,
    /// Each with the values that it takes.
    pub parameters: &'static [(&'static str, &'static [&'static str])],
    /// Those that a run may set.
    pub variables: &'static [&'static str],
    /// Why its YAML cannot be run.
    pub problem: Option<&'static str>,
    /// They run one after the other, each as one job.
    pub stages: &'static [Stage],
}

pub struct Stage {
    pub identifier: &'static str,
    pub name: &'static str,
    pub job: &'static str,
    /// Any one of them can let it start.
    pub approvers: &'static [&'static Person],
    pub steps: &'static [&'static str],
}

const USUAL: Definition = Definition {
    id: 0,
    name: "",
    project: &DOCK_YARD,
    repository: "api",
    folder: "\\",
    parameters: &[],
    variables: &[],
    problem: None,
    stages: &[],
};

const fn stage(name: &'static str, job: &'static str, steps: &'static [&'static str]) -> Stage {
    Stage { identifier: name, name, job, approvers: &[], steps }
}

#[rustfmt::skip]
pub static DEFINITIONS: [Definition; 5] = [
    Definition { id: 1, name: "api-ci", variables: &["verbosity"], stages: &[
        stage("Build", "Linux", &[
            "Initialize job", "Checkout", "Install the SDK", "Restore the cache", "Restore packages",
            "Audit packages", "Check formatting", "Generate clients", "Build Bookings", "Build Gateway",
            "Build Kiosks", "Build Portal", "Build Migrations", "Check licences", "Scan for secrets",
            "Write the version", "Build the image", "Publish the drop", "Save the cache", "Finalize job",
        ]),
        stage("Test", "Linux with a database", &[
            "Initialize job", "Checkout", "Install the SDK", "Download the drop", "Start the database",
            "Apply migrations", "Load fixtures", "Start the customs stub", "Unit tests: Bookings",
            "Unit tests: Gateway", "Unit tests: Kiosks", "Unit tests: Portal", "Contract tests",
            "Integration tests", "Measure coverage", "Check the API surface", "Stop the customs stub",
            "Stop the database", "Publish coverage", "Finalize job",
        ]),
    ], ..USUAL },
    Definition {
        id: 2, name: "deploy", folder: "\\Release",
        parameters: &[("env", &["staging", "prod"]), ("migrate", &["true", "false"])],
        variables: &["reason"],
        stages: &[
            stage("Package", "Package", &["Checkout", "Build the image", "Push the image"]),
            Stage { identifier: "roll_out", approvers: &[ME, COLLEAGUE], ..stage("Roll out", "Lanes", &[
                "Drain a lane", "Deploy", "Smoke test", "Open the lane",
            ]) },
        ],
        ..USUAL
    },
    Definition { id: 3, name: "nightly-soak", stages: &[
        stage("Soak", "Soak", &["Checkout", "Replay a day of traffic", "Publish the traces"]),
    ], ..USUAL },
    Definition {
        id: 4, name: "docs-site", repository: "Dock Yard",
        problem: Some("/pipelines/docs-site.yml (Line: 9, Col: 15): File /pipelines/templates/site.yml \
            not found in repository Dock Yard."),
        ..USUAL
    },
    Definition { id: 5, name: "fleet-ci", project: &FLEET, repository: "fleet", stages: &[
        stage("Build", "Wheelhouse", &["Checkout", "Compile", "Test"]),
    ], ..USUAL },
];

pub fn get(organization: &Organization, request: &Request) -> Result {
    if let Some(id) = request.parsed("definitionId")? {
        return Ok(Reply::json(find(request, id)?.in_full(request)));
    }
    let project = request.in_project()?;
    let pattern = request.text("name").unwrap_or("*").to_lowercase();
    let is_named = |name: &str| match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(pattern.trim_matches('*')),
        (true, false) => name.ends_with(pattern.trim_matches('*')),
        (false, true) => name.starts_with(pattern.trim_matches('*')),
        (false, false) => name == pattern,
    };
    let mut all =
        Vec::from_iter(DEFINITIONS.iter().filter(|it| it.project == project && is_named(it.name)));
    all.sort_by_key(|it| it.name);
    let size = request.page_size(organization.settings.list_page_size)?;
    let (page, next) = request.page(request.text("continuationToken"), size, all.len())?;
    let describe = |definition: &&Definition| {
        let mut body = definition.reference(request);
        let latest = organization.runs.iter().rfind(|run| run.definition.id == definition.id);
        if let Some(run) = latest.filter(|_| request.flag("includeLatestBuilds")) {
            body["latestBuild"] = run.json(request);
        }
        body
    };
    Ok(Reply::list(all[page].iter().map(describe)).continued(next))
}

pub fn find(request: &Request, id: u32) -> Result<&'static Definition> {
    let project = request.in_project()?;
    DEFINITIONS.iter().find(|it| it.id == id && it.project == project).ok_or_else(|| {
        let message = format!("The requested definition {id} could not be found.");
        Refusal::new(404, "DefinitionNotFoundException", message)
    })
}

impl Definition {
    pub fn repository_id(&self) -> String {
        guid("repository", self.repository)
    }

    pub fn web(&self, request: &Request, page: std::fmt::Arguments) -> Value {
        json!({ "href": format!("{}/{}/_build{page}", request.base, encode(self.project.name)) })
    }

    pub fn reference(&self, request: &Request) -> Value {
        let id = self.id;
        json!({
            "_links": { "web": self.web(request, format_args!("/definition?definitionId={id}")) },
            "id": id,
            "name": self.name,
            "url": request.url(self.project, format_args!("build/Definitions/{id}")),
            "uri": format!("vstfs:///Build/Definition/{id}"),
            "path": self.folder,
            "type": "build",
            "quality": "definition",
            "queueStatus": "enabled",
            "queue": { "id": 9, "name": "Azure Pipelines" },
            "drafts": [],
            "revision": 3,
            "project": self.project.reference(request),
        })
    }

    fn in_full(&self, request: &Request) -> Value {
        let mut body = self.reference(request);
        body["process"] =
            json!({ "type": 2, "yamlFilename": format!("pipelines/{}.yml", self.name) });
        body["repository"] = json!({
            "id": self.repository_id(),
            "type": "TfsGit",
            "name": self.repository,
            "defaultBranch": "refs/heads/main",
            "clean": null,
        });
        body["variables"]["registry.password"] = json!({ "value": null, "isSecret": true });
        for name in self.variables {
            body["variables"][name] = json!({ "value": "", "allowOverride": true });
        }
        body
    }
}
