//! A data folder's `config.toml`. Its `[auth]` table is never read, and no secret is written.

use std::fs;
use std::io::{self, ErrorKind, Read};

use ado_protocol::limits::{LARGEST_SETTINGS, too_large};
use ado_protocol::{Attempt, Error, Result};
use serde::Deserialize;

use super::Folder;
use super::lines::replace;
use crate::Filter;

const FILE: &str = "config.toml";

#[derive(Debug, Clone, Default)]
pub struct FolderSettings {
    /// The organization that the data is from.
    pub organization: Option<String>,
    /// Names, or `*`.
    pub projects: Vec<String>,
    pub filter: Filter,
    pub include_attachments: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    organization: Organization,
    sync: Sync,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Organization {
    url: String,
    project: String,
    projects: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sync {
    work_item_types: Vec<String>,
    area_paths: Vec<String>,
    states: Vec<String>,
    wiki_names: Vec<String>,
    include_comments: Option<bool>,
    include_attachments: bool,
}

impl Folder {
    pub fn settings(&self) -> Result<FolderSettings> {
        let path = self.path.join(FILE);
        let read = |file: fs::File| io::read_to_string(file.take(LARGEST_SETTINGS as u64 + 1));
        let text = match fs::File::open(&path).and_then(read) {
            Ok(text) if text.len() > LARGEST_SETTINGS => {
                return Err(too_large(path.display(), LARGEST_SETTINGS));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text.or_cannot(format!("read {}", path.display()))?,
        };
        let File { organization, sync } = toml::from_str(&text).map_err(|cause| {
            // The library's own message quotes the line, which could hold a token.
            let start = cause.span().map_or(0, |span| span.start);
            let line = text.bytes().take(start).filter(|byte| *byte == b'\n').count() + 1;
            Error::bad_input(format!("{}, line {line}: {}", path.display(), cause.message()))
        })?;
        let Organization { url, project, mut projects } = organization;
        projects.retain(|name| !name.is_empty());
        projects.extend(Some(project).filter(|it| projects.is_empty() && !it.is_empty()));
        let filter = Filter {
            types: sync.work_item_types,
            states: sync.states,
            areas: sync.area_paths,
            wikis: sync.wiki_names,
            no_wiki: false,
            no_comments: sync.include_comments == Some(false),
        }
        .tidy();
        let (organization, include_attachments) =
            (Some(url).filter(|it| !it.is_empty()), sync.include_attachments);
        Ok(FolderSettings { organization, projects, filter, include_attachments })
    }

    /// Says what the data is. A file that is there already is the user's, and is left alone.
    pub(super) fn write_settings(
        &self,
        organization: &str,
        projects: &[String],
        filter: &Filter,
    ) -> Result<()> {
        let path = self.path.join(FILE);
        if path.exists() {
            return Ok(());
        }
        let project = projects.first().map_or("", String::as_str);
        let (url, projects) = (organization, projects.to_vec());
        let Filter { types, states, areas, wikis, no_comments, .. } = filter.clone();
        let include_comments = !no_comments;
        let settings = toml::toml! {
            [organization]
            url = url
            project = project
            projects = projects
            [auth]
            method = "pat"
            [sync]
            work_item_types = types
            area_paths = areas
            states = states
            wiki_names = wikis
            include_comments = include_comments
            include_attachments = false
        };
        replace(&path, |line| line(settings.to_string().trim_end()))
    }
}
