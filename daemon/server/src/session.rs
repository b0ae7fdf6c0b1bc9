//! A call's target together with a signed-in client for it.

use std::path::PathBuf;

use ado_azure::{Client, Network};
use ado_protocol::{Error, Result, same_name};
use futures::future::join_all;

use crate::call::Call;
use crate::credentials::{self, SignIn};
use crate::target::{FROM_PROJECT, Lead, Sourced, Target};

pub(crate) struct Session {
    pub client: Client,
    pub target: Target,
}

impl Call {
    /// Sends nothing yet, and asks no helper program for a token.
    pub async fn session(&self) -> Result<Session> {
        self.session_for(Lead::None).await
    }

    pub async fn session_for(&self, lead: impl Into<Lead<'_>>) -> Result<Session> {
        self.sign_in(self.target(lead.into()).await?)
    }

    /// `session`, moved to `project`. A team that was chosen for another project stays behind.
    pub async fn session_in(&self, session: &Session, project: &str) -> Result<Session> {
        let url = session.target.url.value.to_string();
        let mut target = self.target(Lead::Organization(&url)).await?;
        let derived = |value| Some(Sourced { value, source: FROM_PROJECT.into() });
        let keeps_team = match session.project_if_any() {
            _ if self.context().scope.team.is_some() => true,
            Some(own) if same_name(own, project) => true,
            // It may have been given by its id.
            Some(own) => session.client.project(own).await.is_ok_and(|it| it.name == project),
            None => false,
        };
        target.team = match keeps_team {
            true => session.target.team.clone(),
            false => derived(format!("{project} Team")),
        };
        target.project = derived(project.into());
        Ok(Session { client: session.client.clone(), target })
    }

    pub fn sign_in(&self, target: Target) -> Result<Session> {
        let network = self.network_to(&target);
        let credential = credentials::choose(self, &target, &network)?;
        let client = self.daemon().clients.get(&target.url.value, credential, network)?;
        Ok(Session { client, target })
    }

    /// A client with one particular sign-in of the target's connection.
    pub fn client_of(&self, target: &Target, sign_in: &SignIn) -> Result<Client> {
        let (url, network) = (&target.url.value, self.network_to(target));
        self.daemon().clients.get(url, sign_in.credential(self, url, &network), network)
    }

    pub fn network_to(&self, target: &Target) -> Network {
        match target.is_demo {
            true => Network::default(),
            false => self.network(target.connection.as_ref().and_then(|it| it.ca_file.as_ref())),
        }
    }

    pub fn network(&self, ca_file: Option<&PathBuf>) -> Network {
        let ca_file = ca_file.map(|file| self.daemon().home.path().join(file));
        Network::new(&self.context().environment, ca_file)
    }

    /// Asks each of `--connections` at once, or else the one organization in use, whose answer
    /// comes with no name. One that fails is named, and the rest still answer.
    pub async fn across_connections<T, F>(
        &self,
        ask: impl Fn(Target) -> F,
    ) -> Result<Vec<(Option<String>, T)>>
    where
        F: Future<Output = Result<T>>,
    {
        self.across(&self.context().scope.connections, ask).await
    }

    pub async fn across<T, F>(
        &self,
        names: &[String],
        ask: impl Fn(Target) -> F,
    ) -> Result<Vec<(Option<String>, T)>>
    where
        F: Future<Output = Result<T>>,
    {
        if names.is_empty() {
            return Ok(vec![(None, ask(self.target(Lead::None).await?).await?)]);
        }
        let ask = &ask;
        let asked = names.iter().map(|name| async move {
            let answer = async { ask(self.target(Lead::Organization(name)).await?).await }.await;
            answer.map(|answer| (Some(name.clone()), answer)).map_err(|error| error.about(name))
        });
        let answers = join_all(asked).await.into_iter();
        Ok(answers
            .filter_map(|answer| answer.map_err(|error| self.fail_part(error)).ok())
            .collect())
    }
}

impl Session {
    pub fn project(&self) -> Result<&str> {
        required(&self.target.project)
    }

    pub fn team(&self) -> Result<&str> {
        required(&self.target.team)
    }

    pub fn project_if_any(&self) -> Option<&str> {
        self.project().ok()
    }
}

/// The repository and the team default from the project, so that is what is missing.
fn required(name: &Option<Sourced<String>>) -> Result<&str> {
    name.as_ref().map(|name| name.value.as_str()).ok_or_else(no_project)
}

pub(crate) fn no_project() -> Error {
    Error::bad_input("no project is chosen").hint("set ADO_PROJECT or pass --project")
}
