//! The configuration files of other tools, read into one shape.

use std::collections::BTreeMap;
use std::path::Path;

use ado_azure::OrganizationUrl;
use ado_protocol::safety::Level;
use ado_protocol::setup::AuthMethod;
use ado_protocol::{Error, Result, same_name};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::files::{read_json_settings, read_toml};

#[derive(Default)]
pub(super) struct Foreign {
    pub safety: Option<Level>,
    /// The default comes first.
    pub organizations: Vec<Organization>,
    /// Settings that ado has no counterpart for.
    pub unknown: Vec<String>,
}

pub(super) struct Organization {
    pub name: Option<String>,
    pub url: OrganizationUrl,
    pub project: Option<String>,
    pub team: Option<String>,
    pub method: Option<AuthMethod>,
    /// Each for one project, or for all.
    pub tokens: Vec<(Option<String>, String)>,
    /// Likewise, the one for all coming first.
    pub levels: Vec<(Option<String>, Level)>,
    pub sync: toml::Table,
}

/// `None` if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<Foreign>> {
    let foreign = match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
        true => read_toml(path)?.map(AdoSearch::convert),
        false => read_json_settings(path)?.map(Pi::convert),
    };
    let in_file = |it: Error| it.about(path.display());
    foreign.transpose().map_err(in_file)
}

/// `pi-azure-devops.json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pi {
    orgs: Vec<PiOrganization>,
    default_org: Option<String>,
    default_project: Option<String>,
    default_team: Option<String>,
    auth_method: Option<String>,
    safety_level: Option<Level>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PiOrganization {
    name: Option<String>,
    url: String,
    safety_level: Option<Level>,
    #[serde(default)]
    projects: Vec<PiProject>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PiProject {
    name: String,
    pat: Option<String>,
    safety_level: Option<Level>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl Pi {
    fn convert(mut self) -> Result<Foreign> {
        let method = self.auth_method.as_deref().map(method).transpose()?.flatten();
        let default = self.default_org.unwrap_or_default();
        self.orgs.sort_by_key(|it| !it.name.as_ref().is_some_and(|it| same_name(it, &default)));
        let mut unknown: Vec<_> = self.unknown.into_keys().collect();
        let mut organizations = Vec::new();
        for PiOrganization { name, url, safety_level, projects, unknown: others } in self.orgs {
            let of_projects = projects.iter().flat_map(|it| it.unknown.keys().cloned());
            unknown.extend(others.into_keys().chain(of_projects));
            let mut tokens: Vec<_> = (projects.iter())
                .filter_map(|it| Some((Some(it.name.clone()), filled(it.pat.clone())?)))
                .collect();
            // One token for every project is the organization's.
            if tokens.len() == projects.len() && tokens.iter().all(|it| it.1 == tokens[0].1) {
                tokens = tokens.pop().map(|(_, token)| (None, token)).into_iter().collect();
            }
            let levels =
                projects.iter().filter_map(|it| Some((Some(it.name.clone()), it.safety_level?)));
            let first = projects.first().map(|it| it.name.clone());
            organizations.push(Organization {
                name: filled(name),
                url: OrganizationUrl::parse(url.trim())?,
                project: filled(self.default_project.take()).or(first),
                team: filled(self.default_team.take()),
                method,
                tokens,
                levels: safety_level.map(|it| (None, it)).into_iter().chain(levels).collect(),
                sync: toml::Table::new(),
            });
        }
        Ok(Foreign { safety: self.safety_level, organizations, unknown })
    }
}

/// ado-search's `config.toml`.
#[derive(Deserialize)]
struct AdoSearch {
    organization: SearchOrganization,
    #[serde(default)]
    auth: SearchAuth,
    #[serde(default)]
    sync: toml::Table,
}

#[derive(Deserialize)]
struct SearchOrganization {
    url: String,
    project: Option<String>,
    projects: Option<toml::Value>,
}

#[derive(Default, Deserialize)]
struct SearchAuth {
    method: Option<String>,
    pat: Option<String>,
}

impl AdoSearch {
    fn convert(self) -> Result<Foreign> {
        let Self { organization, auth, mut sync } = self;
        sync.extend(organization.projects.map(|projects| ("projects".into(), projects)));
        // Watermarks are the other tool's own, and an empty list limits nothing.
        sync.retain(|key, value| {
            !key.starts_with("last_sync") && !value.as_array().is_some_and(Vec::is_empty)
        });
        let organization = Organization {
            name: None,
            url: OrganizationUrl::parse(organization.url.trim())?,
            project: filled(organization.project),
            team: None,
            method: method(auth.method.as_deref().unwrap_or("az-cli"))?,
            tokens: filled(auth.pat).map(|token| (None, token)).into_iter().collect(),
            levels: Vec::new(),
            sync,
        };
        Ok(Foreign { organizations: vec![organization], ..Foreign::default() })
    }
}

/// `None` leaves the choice open.
fn method(name: &str) -> Result<Option<AuthMethod>> {
    match name.trim().to_lowercase().as_str() {
        "auto" => Ok(None),
        "pat" => Ok(Some(AuthMethod::Pat)),
        "az-cli" | "azure-cli" => Ok(Some(AuthMethod::AzCli)),
        "az-powershell" => Ok(Some(AuthMethod::AzPowershell)),
        _ => Err(Error::bad_input("the way to sign in is none that ado knows")
            .hint("use pat, az-cli, az-powershell or auto")),
    }
}

fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}
