//! `doctor`. Each check runs unless one that it depends on has failed.

use std::io::Write;

use ado_azure::probe::Unreached;
use ado_protocol::setup::{Check, Diagnose, Diagnosis};
use ado_protocol::{Attempt, Error, ErrorKind, Result, counted};

use super::auth::try_out;
use crate::call::Call;
use crate::config::{Config, Workspace};
use crate::credentials::SignIns;
use crate::safety::pending::Queue;
use crate::session::Session;
use crate::stored::Stored;
use crate::target::{Lead, Target};

const CHECKS: [&str; 7] =
    ["Configuration", "Organization", "Network", "TLS", "Identity", "Project", "Scopes"];

pub(super) async fn diagnose(call: Call, _: Diagnose) -> Result<Diagnosis> {
    let mut checks = Vec::new();
    if let Err(failed) = follow_the_way_in(&call, &mut checks).await {
        checks.push(failed);
    }
    checks.extend(CHECKS[checks.len()..].iter().map(|name| Check::skipped(name)));
    checks.push(match call.target(Lead::None).await {
        Ok(target) => mirror(&call, target).await,
        Err(_) => Check::skipped("Mirror"),
    });
    checks.extend(try_the_disk(&call).err().map(|it| Check::failed("Disk", it, "check ADO_HOME")));
    Ok(Diagnosis(checks))
}

/// A log that cannot be written says so nowhere else.
fn try_the_disk(call: &Call) -> Result<()> {
    let home = call.daemon().home.path();
    let written = tempfile::tempfile_in(home).and_then(|mut file| file.write_all(b"ado"));
    written.or_cannot(format_args!("write to {}", home.display()))
}

/// Adds [`CHECKS`] in order, up to the first that fails.
async fn follow_the_way_in(call: &Call, checks: &mut Vec<Check>) -> Result<(), Check> {
    let failed = |name, fix| move |error| Check::failed(name, error, fix);
    checks.push(configuration(call).map_err(failed("Configuration", "correct that file"))?);

    let target = call.target(Lead::None).await.and_then(|it| it.require_trust().map(|()| it));
    let target = target.map_err(failed("Organization", "run `ado init`"))?;
    let url = target.url.value.clone();
    checks.push(Check::ok("Organization", format!("{url}, from {}", target.url.source)));

    let reached = call.network_to(&target).reach(&url).await;
    if let Err(Unreached::Network(error)) = reached {
        return Err(Check::failed("Network", error, "check your network and proxy"));
    }
    checks.push(Check::ok(
        "Network",
        if reached.is_ok() { "the server answers" } else { "no fault so far" },
    ));
    reached.map_err(Into::into).map_err(failed("TLS", "check SSL_CERT_FILE and `ca_file`"))?;
    checks.push(tls(&target));

    let sign_in_again = failed("Identity", "run `ado auth login`");
    let session = call.sign_in(target).map_err(sign_in_again)?;
    let client = &session.client;
    let (user, _) = try_out(client, None).await.map_err(sign_in_again)?;
    let (user, origin) = (user.with_address(), client.credential().origin());
    checks.push(Check::ok("Identity", format!("{user}, by the token from {origin}")));

    let Some(project) = &session.target.project else {
        let fix = "pass --project, or run `ado init --project NAME`";
        checks.push(Check::warning("Project", "none is chosen", fix));
        let any = client.projects().await.map_err(Into::into);
        let any = any.map_err(failed("Scopes", "give the token the Project and Team scope"))?;
        if let Some(project) = any.first() {
            checks.push(scopes(&session, &project.name).await);
        }
        return Ok(());
    };
    let found = client.project(&project.value).await.map_err(Into::into);
    let name = &found.map_err(failed("Project", "check its name"))?.name;
    let level = session.target.config.level_on_service(client, name).await;
    let level = level.map_err(failed("Project", "try again"))?;
    let level = level.max(session.target.workspace.safety.unwrap_or(level));
    let source = &project.source;
    let detail = format!("{name}, from {source}, at safety level {level}");
    checks.push(match levels_without_project(&session).await.join(", ") {
        none if none.is_empty() => Check::ok("Project", detail),
        names => Check::warning(
            "Project",
            format!("{detail}; a level is set for {names}, which is no project that you can see"),
            "if it is misspelt it protects nothing: set it again with `ado config safety`",
        ),
    });
    checks.push(scopes(&session, name).await);
    Ok(())
}

async fn levels_without_project(Session { client, target }: &Session) -> Vec<String> {
    let Ok(projects) = client.projects().await else { return Vec::new() };
    let mut unmatched = Vec::new();
    for holder in target.config.holders_of(&target.url.value) {
        let matched: Vec<_> =
            projects.iter().flat_map(|it| holder.entries_for(&[&it.name, &it.id])).collect();
        unmatched.extend(holder.projects.keys().filter(|key| !matched.contains(key)).cloned());
    }
    unmatched
}

fn configuration(call: &Call) -> Result<Check> {
    let home = &call.daemon().home;
    let (config, sign_ins) = (Config::load(home)?, SignIns::load(home)?);
    Workspace::find(call.context(), home)?;
    Queue::load(home)?;
    let stray = sign_ins.iter().find(|it| {
        let named = config.connection_named(&it.connection);
        !named.is_some_and(|(name, _)| {
            config.organization(name).is_ok_and(|url| it.is_of(name, &url))
        })
    });
    if let Some(stray) = stray {
        let (name, url) = (&stray.connection, &stray.url);
        return Ok(Check::warning(
            "Configuration",
            format!(
                "the sign-in of {name} is unused: it is for {url}, and the connection has changed"
            ),
            format!("run `ado auth login --org {name}`, or `ado auth logout --org {name}`"),
        ));
    }
    let connections = counted(config.connections.len(), "connection");
    Ok(Check::ok("Configuration", format!("{connections} in {}", Config::path(home).display())))
}

/// It needs no network, so it is checked even when the way in is broken.
async fn mirror(call: &Call, target: Target) -> Check {
    let look = async {
        let local = call.local_mirror(target).await?;
        Ok::<_, Error>((
            local.mirror.blocking(|it| it.verify().and_then(|()| it.size())).await?,
            local.caveats,
        ))
    };
    match look.await {
        Ok(([items, _, pages], caveats)) => {
            let size =
                format!("{} and {}", counted(items, "work item"), counted(pages, "wiki page"));
            match caveats.is_empty() {
                true => Check::ok("Mirror", format!("{size}, up to date")),
                false => Check::warning(
                    "Mirror",
                    format!("{size}; {}", caveats.join("; ")),
                    "run `ado sync`",
                ),
            }
        }
        Err(error) => match error.kind {
            ErrorKind::BadInput => {
                Check::warning("Mirror", error.message, "for search, run `ado sync`")
            }
            ErrorKind::SignIn | ErrorKind::Unavailable => Check::skipped("Mirror"),
            _ => Check::failed("Mirror", error, "run `ado sync --full`"),
        },
    }
}

fn tls(target: &Target) -> Check {
    let url = target.url.value.join([""]);
    let on_this_machine = matches!(url.host_str(), Some("127.0.0.1" | "[::1]" | "localhost"));
    match url.scheme() {
        "https" => Check::ok("TLS", "the certificate is trusted"),
        _ if on_this_machine => Check::ok("TLS", "not needed on this machine"),
        _ => Check::warning("TLS", "tokens travel unencrypted", "use the server's https address"),
    }
}

async fn scopes(session: &Session, project: &str) -> Check {
    let (mut granted, mut denied, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for (scope, tried) in session.client.try_scopes(project).await {
        match tried {
            Ok(()) => granted.push(scope),
            Err(error) if error.kind() == ErrorKind::SignIn => denied.push(scope),
            Err(_) => unknown.push(scope),
        }
    }
    let groups = [("reads", &granted), ("cannot read", &denied), ("got no answer for", &unknown)];
    let groups = groups.iter().filter(|(_, scopes)| !scopes.is_empty());
    let said: Vec<_> = groups.map(|(verb, it)| format!("{verb} {}", it.join(", "))).collect();
    let detail = format!("{}; writing was not tried", said.join("; "));
    match (denied.join(", "), unknown.is_empty()) {
        (denied, _) if !denied.is_empty() => {
            let fix = format!("add {denied} to the token's scopes, or ask for that access");
            Check::warning("Scopes", detail, fix)
        }
        (_, false) => Check::warning("Scopes", detail, "check that those services are turned on"),
        (_, true) => Check::ok("Scopes", detail),
    }
}
