//! `init`, `connection add` and `auth login`: a connection is tried first, and saved if it works.

use std::path::PathBuf;

use ado_azure::probe::is_tenant;
use ado_azure::projects::Project;
use ado_azure::{Network, OrganizationUrl};
use ado_protocol::identity::Person;
use ado_protocol::setup::{
    AddConnection, AuthMethod, Connected, ConnectionOptions, Init, LogIn, SignInOptions,
};
use ado_protocol::{Error, ErrorKind, Result};

use super::auth::try_out;
use super::connections::{add_to, check_name, name_for};
use crate::call::Call;
use crate::config::Config;
use crate::credentials::{self, SignIn, SignIns};
use crate::stored::Stored;
use crate::target::{Lead, Location, NO_ORGANIZATION, Target};

pub(super) async fn init(call: Call, Init { name, options }: Init) -> Result<Connected> {
    let target =
        own_target(&call, Lead::None).await.map_err(|error| match error.message.as_str() {
            NO_ORGANIZATION => {
                error.hint("pass --org NAME or --org URL; in a terminal, `ado init` asks")
            }
            _ => error,
        })?;
    let mut plan = Plan::new(&call, &target, name, Purpose::Default, options)?;
    // A clone or the environment that named the organization also names its project.
    let beside = target.project.filter(|project| project.source == target.url.source);
    plan.project = plan.project.or(beside.map(|project| project.value));
    plan.carry_out(&call).await
}

pub(super) async fn add(call: Call, asked: AddConnection) -> Result<Connected> {
    let org = asked.url.as_ref().or(call.context().scope.org.as_ref()).unwrap_or(&asked.name);
    let target = own_target(&call, Lead::Organization(org)).await?;
    let plan = Plan::new(&call, &target, Some(asked.name), Purpose::Another, asked.options)?;
    plan.carry_out(&call).await
}

pub(super) async fn log_in(call: Call, LogIn { sign_in }: LogIn) -> Result<Connected> {
    if sign_in.pat.is_none() && sign_in.auth_method.is_none_or(|it| it == AuthMethod::Pat) {
        return Err(no_token());
    }
    let target = own_target(&call, Lead::None).await?;
    let options = ConnectionOptions { sign_in, ca_file: None };
    Plan::new(&call, &target, None, Purpose::LogIn, options)?.carry_out(&call).await
}

/// A target that the user has vouched for, since saving it earns its host a credential.
pub(super) async fn own_target(call: &Call, lead: Lead<'_>) -> Result<Target> {
    if call.context().scope.demo {
        return Err(Error::bad_input("the demo needs no connection and no signing in")
            .hint("leave out --demo, or unset ADO_DEMO"));
    }
    let target = call.target(lead).await?;
    target.require_trust().map(|()| target)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Default,
    Another,
    /// The connection's settings stay as they are, and a project is the one to sign in to.
    LogIn,
}

struct Plan {
    purpose: Purpose,
    name: String,
    url: OrganizationUrl,
    project: Option<String>,
    ca_file: Option<PathBuf>,
    network: Network,
    options: SignInOptions,
}

impl Plan {
    fn new(
        call: &Call,
        target: &Target,
        name: Option<String>,
        purpose: Purpose,
        ConnectionOptions { sign_in: options, ca_file }: ConnectionOptions,
    ) -> Result<Self> {
        let (config, url) = (&target.config, target.url.value.clone());
        let name = name.or_else(|| target.connection.as_ref().map(|_| target.name.clone()));
        let name = check_name(config, &name.unwrap_or_else(|| name_for(config, &url)), &url)?;
        let ca_file = ca_file.map(|file| call.path(&file)).transpose()?;
        let known = config.connection_named(&name).and_then(|(_, it)| it.ca_file.as_ref());
        let network = call.network(ca_file.as_ref().or(known));
        let project = call.context().scope.project.as_ref().map(|it| it.trim().to_owned());
        Ok(Self { purpose, name, url, project, ca_file, network, options })
    }

    async fn carry_out(mut self, call: &Call) -> Result<Connected> {
        let mut new = self.sign_in_asked_for()?;
        let mut kept = SignIns::load(&call.daemon().home)?.of(&self.name, &self.url);
        // `--auth-method pat` with no token means the one in the environment.
        let wants_variable = self.options.auth_method.is_some() && new.is_none();
        if wants_variable {
            credentials::from_variables(call)?.ok_or_else(no_token)?;
            kept.retain(|it| !it.is_for(None));
        }
        let kept = SignIn::best_for(&kept, self.project.as_deref());
        let (mut user, mut project_id) = (None, None);
        if !self.options.no_test {
            let (person, project) = self.test(call, &mut new, kept).await?;
            if let Some(Project { id, name, .. }) = project {
                (self.project, project_id) = (Some(name), Some(id));
            }
            user = Some(person);
        }
        if let Some(new) = new.as_mut().filter(|_| self.purpose == Purpose::LogIn) {
            new.project = self.project.iter().cloned().chain(project_id).collect();
        }
        let save = async {
            self.save_settings(call)?;
            if wants_variable {
                call.forget(|it| it.is_of(&self.name, &self.url) && it.is_for(None)).await?;
            }
            match (new, kept) {
                (Some(new), _) => Ok::<_, Error>(call.remember(new).await?.origin()),
                (None, Some(kept)) => Ok(kept.origin()),
                (None, None) => Ok(credentials::ambient(call, &self.url)?.origin().into()),
            }
        };
        let credential = call.unbroken(save).await?;
        let Self { name, url, project, .. } = self;
        Ok(Connected { name, url: url.to_string(), project, user, credential })
    }

    fn sign_in_asked_for(&self) -> Result<Option<SignIn>> {
        let SignInOptions { auth_method, pat, tenant, .. } = &self.options;
        if tenant.as_ref().is_some_and(|tenant| !is_tenant(tenant)) {
            return Err(Error::bad_input("--tenant is not a tenant's id or domain")
                .hint("leave it out to use the organization's own"));
        }
        let token = pat.as_deref().map(str::trim).map(String::from);
        let method = match (auth_method, &token) {
            (None | Some(AuthMethod::Pat), Some(token)) if token.is_empty() => {
                return Err(no_token());
            }
            (None | Some(AuthMethod::Pat), Some(_)) => AuthMethod::Pat,
            (None, None) if tenant.is_some() => AuthMethod::AzCli,
            (None | Some(AuthMethod::Pat), None) => return Ok(None),
            (Some(method), None) => *method,
            (Some(method), Some(_)) => {
                return Err(Error::bad_input(format!("{method} takes no token"))
                    .hint("leave out either --pat or --auth-method"));
            }
        };
        let new = SignIn::new(&self.name, &self.url, method);
        Ok(Some(SignIn { token, tenant: tenant.clone(), ..new }))
    }

    /// With no way asked for and none that works, the Azure CLI is tried, and becomes `new`.
    async fn test(
        &self,
        call: &Call,
        new: &mut Option<SignIn>,
        kept: Option<&SignIn>,
    ) -> Result<(Person, Option<Project>)> {
        let Self { url, network, .. } = self;
        let attempt = async |credential| {
            let client = call.daemon().clients.get(url, credential, network.clone())?;
            try_out(&client, self.project.as_deref()).await
        };
        let credential = match (&new, kept) {
            (Some(new), _) => new.on_trial(call, url, network),
            (None, Some(kept)) => kept.credential(call, url, network),
            (None, None) => credentials::ambient(call, url)?,
        };
        let unchosen = new.is_none() && kept.is_none() && self.options.auth_method.is_none();
        let refusal = match attempt(credential).await {
            Err(refusal) if unchosen && refusal.kind == ErrorKind::SignIn => refusal,
            outcome => return outcome,
        };
        let ways = "give a personal access token with --auth-method pat or --pat";
        if network.tenant_of(url).await?.is_none() {
            return Err(refusal.hint(ways));
        }
        let az = new.insert(SignIn::new(&self.name, url, AuthMethod::AzCli));
        attempt(az.on_trial(call, url, network)).await.map_err(|error| match error.kind {
            ErrorKind::SignIn => Error::sign_in(format!("{}; {}", refusal.message, error.message))
                .hint(format!("{ways}, or for the Azure CLI: {}", error.hint.unwrap_or_default())),
            _ => error,
        })
    }

    fn save_settings(&self, call: &Call) -> Result<()> {
        call.edit_config(|draft, config: &Config| {
            // Another command may have taken the name while this one was being tested.
            let name = &check_name(config, &self.name, &self.url)?;
            add_to(draft, config, name, &self.url);
            let ca_file = self.ca_file.as_ref().map(|file| file.display().to_string());
            draft.set_if_any(&["connections", name, "ca_file"], ca_file);
            if self.purpose == Purpose::LogIn {
                return Ok(());
            }
            for (key, value) in [("project", &self.project), ("team", &call.context().scope.team)] {
                draft.set_if_any(&["connections", name, key], value.as_deref());
                // The general default would otherwise win over what was just asked for.
                if value.is_some() && self.purpose == Purpose::Default {
                    draft.unset(&[key]);
                }
            }
            if self.purpose == Purpose::Default {
                draft.set(&["org"], name);
                let repo = call.context().scope.repo.as_deref();
                let url = repo.and_then(Location::parse);
                draft.set_if_any(&["repo"], url.as_ref().and_then(Location::repo).or(repo));
            }
            Ok(())
        })
    }
}

fn no_token() -> Error {
    Error::bad_input("no token was given")
        .hint("pass --pat - and write it to standard input, or choose --auth-method az-cli")
}
