//! `auth status|logout` and `connection test`.

use ado_azure::Client;
use ado_azure::projects::Project;
use ado_protocol::identity::Person;
use ado_protocol::setup::{AuthStatus, LogOut, TestConnections, Trial};
use ado_protocol::{Done, Error, Result, same_name};
use futures::future::{join_all, try_join_all};

use super::connect::own_target;
use crate::call::Call;
use crate::config::Config;
use crate::credentials::{self, SignIn};
use crate::target::{Lead, Target};

pub(super) async fn status(call: Call, _: AuthStatus) -> Result<Vec<Trial>> {
    trials(&call, call.target(Lead::None).await?).await
}

pub(super) async fn test(
    call: Call,
    TestConnections { names }: TestConnections,
) -> Result<Vec<Trial>> {
    let (config, scope) = (Config::load(&call.daemon().home)?, &call.context().scope);
    let named = names.iter().chain(&scope.connections).chain(&scope.org);
    let mut names = named.map(|name| config.existing(name)).collect::<Result<Vec<_>>>()?;
    if names.is_empty() {
        names.extend(config.connections.keys());
    }
    if names.is_empty() {
        return Err(Error::not_found("you have no connections").hint("`ado init` adds one"));
    }
    let all = names.into_iter().map(async |name| {
        let mut target = call.target(Lead::Organization(name)).await?;
        // The project of the caller's directory may be in another organization.
        let own = target.connection.as_ref().and_then(|it| it.project.as_ref());
        target.project.take_if(|_| own.is_none() && scope.project.is_none());
        trials(&call, target).await
    });
    let all: Vec<_> = all.collect();
    Ok(try_join_all(all).await?.into_iter().flatten().collect())
}

/// Tries the credential that the target would use, and every other one of its connection.
async fn trials(call: &Call, target: Target) -> Result<Vec<Trial>> {
    let (name, url) = (target.name.clone(), target.url.value.to_string());
    let project = target.project.as_ref().map(|project| project.value.clone());
    let sign_ins = call.sign_ins(&target)?;
    let used = SignIn::best_for(&sign_ins, project.as_deref());
    let mut clients = Vec::new();
    for sign_in in &sign_ins {
        let is_used = used.is_some_and(|used| used.id == sign_in.id);
        let project = sign_in.project.first().or(project.as_ref().filter(|_| is_used));
        clients.push((call.client_of(&target, sign_in), project.cloned()));
    }
    if used.is_none() && (sign_ins.is_empty() || project.is_some()) {
        clients.push((call.sign_in(target).map(|session| session.client), project));
    }
    let (name, url) = (&name, &url);
    let trials = clients.into_iter().map(|(client, project)| async move {
        let credential = client.as_ref().map_or("", |it| it.credential().origin()).to_owned();
        let tried = async { try_out(&client?, project.as_deref()).await }.await;
        let named = |it: Error| it.about(name);
        let user = tried.map(|(user, _)| user).map_err(|error| call.fail_part(named(error))).ok();
        Trial { name: name.clone(), url: url.clone(), project, credential, user }
    });
    Ok(join_all(trials).await)
}

/// Who the client signs in as, and the project if it can see that. Both are asked afresh.
pub(super) async fn try_out(
    client: &Client,
    project: Option<&str>,
) -> Result<(Person, Option<Project>)> {
    client.forget_cached();
    let user = client.check_sign_in().await.map_err(|error| match error.status {
        Some(404) => {
            Error::bad_input(format!("there is no organization at {}", client.organization()))
                .hint("check its name; a server's URL ends with the collection, not the project")
        }
        _ => error.into(),
    });
    let user = user?.user;
    match project {
        Some(project) => Ok((user, Some(Project::clone(&*client.project(project).await?)))),
        None => Ok((user, None)),
    }
}

pub(super) async fn log_out(call: Call, _: LogOut) -> Result<Done> {
    let Target { name, .. } = own_target(&call, Lead::None).await?;
    let project = call.context().scope.project.as_deref();
    let is_meant =
        |it: &SignIn| same_name(&it.connection, &name) && (project.is_none() || it.is_for(project));
    let forgotten = call.unbroken(call.forget(is_meant)).await?;
    if let Ok(Some(credential)) = credentials::from_variables(&call) {
        call.notice(format!("{} can still sign you in", credential.origin()));
    }
    let place = project.map_or(name.clone(), |project| format!("project {project} of {name}"));
    Ok(Done::new(match forgotten {
        0 => format!("ado has no credential of its own for {place}."),
        _ => format!("Signed out of {place}."),
    }))
}
