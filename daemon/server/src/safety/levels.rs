//! Which safety level the user's settings give a project.

use ado_azure::{Client, OrganizationUrl};
use ado_protocol::safety::{Level, SafetyRule};
use ado_protocol::{Result, is_guid, same_name};

use crate::config::{Config, Projects};

/// One table that can set levels in an organization: a connection, or one of `organizations`.
pub(crate) struct Holder<'a> {
    /// The table's key in the file.
    pub key: [&'a str; 2],
    pub url: OrganizationUrl,
    pub safety: Option<Level>,
    pub projects: &'a Projects,
}

impl<'a> Holder<'a> {
    /// The keys of the entries for the project that goes by any of these names and ids.
    pub fn entries_for(&self, names: &[&str]) -> Vec<&'a String> {
        let is_it = |known: &String| names.iter().any(|name| same_name(known, name));
        let entries = self.projects.iter();
        entries
            .filter(|(key, it)| is_it(key) || it.id.as_ref().is_some_and(is_it))
            .map(|(key, _)| key)
            .collect()
    }

    fn level(&self, names: &[&str]) -> Option<Level> {
        let entries = self.entries_for(names).into_iter();
        entries.filter_map(|key| self.projects[key].safety).max().or(self.safety)
    }
}

impl Config {
    /// The level of a project that the service calls `name`. It is asked for the project's id
    /// only where that could lead to a tighter level, as after a rename.
    pub async fn level_on_service(&self, client: &Client, name: &str) -> Result<Level> {
        let url = client.organization();
        let by_name = self.level(url, &[name]);
        let may_be_tighter = self.holders_of(url).flat_map(|it| it.projects).any(|(key, it)| {
            it.safety > Some(by_name) && (it.id.is_some() || is_guid(key) || is_guid(name))
        });
        if !may_be_tighter {
            return Ok(by_name);
        }
        let project = client.project(name).await?;
        Ok(self.level(url, &[&project.name, &project.id]))
    }

    /// The project's level, else the organization's, else the global one. Where several tables
    /// speak of one organization the tightest wins, so a second connection is no way round.
    pub fn level(&self, url: &OrganizationUrl, project: &[&str]) -> Level {
        let specific = self.holders_of(url).filter_map(|holder| holder.level(project));
        specific.max().or(self.safety).unwrap_or_default()
    }

    pub fn holders_of(&self, url: &OrganizationUrl) -> impl Iterator<Item = Holder<'_>> {
        self.holders().filter(move |holder| holder.url == *url)
    }

    fn holders(&self) -> impl Iterator<Item = Holder<'_>> {
        let connections = (self.connections.iter())
            .map(|(name, it)| (["connections", name], it.safety, &it.projects));
        let organizations = (self.organizations.iter())
            .map(|(name, it)| (["organizations", name], it.safety, &it.projects));
        connections.chain(organizations).filter_map(|(key, safety, projects)| {
            Some(Holder { key, url: self.organization(key[1]).ok()?, safety, projects })
        })
    }

    /// The level in force in each place for which one is set.
    pub fn safety_rules(&self) -> Vec<SafetyRule> {
        self.rules_at(&self.places())
    }

    /// The places whose level is looser here than it was `before`.
    pub fn loosened_since(&self, before: &Self) -> Vec<SafetyRule> {
        let places = [before.places(), self.places()].concat();
        let pairs = self.rules_at(&places).into_iter().zip(before.rules_at(&places));
        pairs.filter(|(now, then)| now.level < then.level).map(|(now, _)| now).collect()
    }

    fn places(&self) -> Vec<Place<'_>> {
        let mut places = Vec::new();
        for Holder { url, safety, projects, .. } in self.holders() {
            places.extend(safety.map(|_| (url.clone(), Vec::new())));
            places.extend(projects.iter().filter(|(_, it)| it.safety.is_some()).map(
                |(key, it)| {
                    (url.clone(), [key].into_iter().chain(&it.id).map(String::as_str).collect())
                },
            ));
        }
        places
    }

    fn rules_at(&self, places: &[Place<'_>]) -> Vec<SafetyRule> {
        let rule = |level, org, project| SafetyRule { level, org, project, workspace: None };
        let distinct = places.iter().enumerate().filter(|(at, it)| !places[..*at].contains(it));
        let specific = distinct.map(|(_, (url, project))| {
            let name = project.first().map(|name| name.to_string());
            rule(self.level(url, project), Some(url.to_string()), name)
        });
        [rule(self.safety.unwrap_or_default(), None, None)].into_iter().chain(specific).collect()
    }
}

/// An organization, and the name and id of one project or of none.
type Place<'a> = (OrganizationUrl, Vec<&'a str>);
