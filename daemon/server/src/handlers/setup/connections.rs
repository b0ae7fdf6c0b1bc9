//! `connection list|remove`, and the naming of new connections.

use ado_azure::OrganizationUrl;
use ado_protocol::setup::{ConnectionSummary, ListConnections, RemoveConnection};
use ado_protocol::{Done, Error, Result, same_name};

use super::safety::keep_levels;
use crate::call::Call;
use crate::config::{Config, Draft};
use crate::credentials::{SignIn, SignIns};
use crate::stored::Stored;

pub(super) async fn list(call: Call, _: ListConnections) -> Result<Vec<ConnectionSummary>> {
    let home = &call.daemon().home;
    let (config, sign_ins) = (Config::load(home)?, SignIns::load(home)?);
    if config.connections.is_empty() {
        call.notice("you have no connections; `ado init` adds one");
    }
    let summaries = config.connections.iter().map(|(name, connection)| {
        let url = config.organization(name)?;
        Ok(ConnectionSummary {
            name: name.clone(),
            url: url.to_string(),
            default: config.default_org().is_some_and(|default| same_name(default, name)),
            project: connection.project.clone(),
            team: connection.team.clone(),
            credentials: sign_ins.of(name, &url).iter().map(SignIn::source).collect(),
            safety: config.level(&url, connection.project.as_deref().as_slice()),
        })
    });
    summaries.collect()
}

pub(super) async fn remove(
    call: Call,
    RemoveConnection { name }: RemoveConnection,
) -> Result<Done> {
    let remove = async {
        call.edit_config(|draft, config| {
            let name = config.existing(&name)?;
            keep_levels(draft, config, name)?;
            draft.unset(&["connections", name]);
            // Left as it is, the name would mean an organization on dev.azure.com.
            if config.org.as_ref().is_some_and(|default| same_name(default, name)) {
                draft.unset(&["org"]);
            }
            if config.default_org().is_some_and(|default| same_name(default, name)) {
                let now = draft.read()?.default_org().cloned();
                now.iter().for_each(|now| call.notice(format!("{now} is now the default")));
            }
            Ok(())
        })?;
        call.forget(|it| same_name(&it.connection, &name)).await
    };
    call.unbroken(remove).await?;
    Ok(Done::new(format!("Removed connection {name}.")))
}

impl Config {
    /// The connection's name as the file spells it.
    pub(super) fn existing(&self, name: &str) -> Result<&String> {
        self.connection_named(name).map(|(name, _)| name).ok_or_else(|| {
            Error::not_found(format!("you have no connection `{name}`"))
                .hint("`ado init` adds one")
                .suggest(name, self.connections.keys())
        })
    }
}

/// The name of the connection to `url`, or one that is free for it.
pub(super) fn name_for(config: &Config, url: &OrganizationUrl) -> String {
    if let Some((name, _)) = config.connections_to(url).next() {
        return name.clone();
    }
    let own = url.name().replace(',', " ");
    let mut names = [own.clone()].into_iter().chain((2..).map(|number| format!("{own}-{number}")));
    names.find(|name| config.connection_named(name).is_none()).unwrap_or(own)
}

/// `name` as it is to be saved, unless it belongs to another address.
pub(super) fn check_name(config: &Config, name: &str, url: &OrganizationUrl) -> Result<String> {
    let name = name.trim();
    if name.is_empty() || name.contains([',', '/']) || name.contains(char::is_control) {
        return Err(Error::bad_input(
            "a connection's name cannot be empty, or hold a comma or a slash",
        )
        .hint("give a short name first, and then the URL"));
    }
    match config.connection_named(name) {
        Some((known, _)) if config.organization(known)? != *url => {
            let other = config.organization(known)?;
            Err(Error::conflict(format!("connection {known} already leads to {other}"))
                .hint(format!("choose another name, or run `ado connection remove {known}`")))
        }
        known => Ok(known.map_or(name, |(known, _)| known).into()),
    }
}

/// Adds the connection if it is new. The default stays what it was.
pub(super) fn add_to(draft: &mut Draft, config: &Config, name: &str, url: &OrganizationUrl) {
    if config.connection_named(name).is_none() {
        draft.set(&["connections", name, "url"], url.to_string());
        draft.set_if_any(&["org"], config.default_org().filter(|_| config.org.is_none()));
    }
}
