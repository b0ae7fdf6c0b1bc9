//! What local queries need and no change feed reports: the mirror keeps the last copy read.

use std::time::Duration;

use ado_azure::Client;
use ado_azure::teams::{TeamAreas, TeamScope};
use ado_mirror::Mirror;
use ado_protocol::planning::Sprint;
use ado_protocol::work_items::SavedQuery;
use ado_protocol::{Error, Result};
use futures::future::OptionFuture;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::follower::{LONGEST_WAIT, age};
use super::local::{Local, last_checked};
use crate::call::Call;
use crate::session::Session;

/// As long as live commands keep metadata.
const FRESH_FOR: Duration = Duration::from_mins(5);

/// Reads the copies for the project in use. One that fails is reported when a query needs it.
pub(super) async fn refresh(mirror: &Mirror, session: &Session) {
    let Some(project) = session.project_if_any() else { return };
    let Ok(team) = session.team() else { return };
    let (queries, sprints) = (SavedQueries(project), TeamScope { project, team });
    let areas = session.target.named_team().map(|_| Areas(sprints));
    _ = tokio::join!(
        OptionFuture::from(areas.as_ref().map(|it| it.refresh(mirror, &session.client))),
        queries.refresh(mirror, &session.client),
        sprints.refresh(mirror, &session.client)
    );
}

pub(crate) trait Remembered: Sync {
    type Value: Serialize + DeserializeOwned + Send + 'static;

    /// Names the copy to the user.
    fn name(&self) -> String;

    /// Names it in the mirror.
    fn key(&self) -> String {
        self.name().to_lowercase()
    }

    fn read(&self, client: &Client) -> impl Future<Output = ado_azure::Result<Self::Value>> + Send;

    /// The kept copy while it is fresh, and otherwise a new one.
    async fn refresh(&self, mirror: &Mirror, client: &Client) -> Result<Self::Value> {
        let (started, key) = (Timestamp::now(), self.key());
        if let Some((_, kept)) = mirror.recall(&key)?.filter(|it| age(Some(it.0)) <= FRESH_FOR) {
            return Ok(kept);
        }
        let value = self.read(client).await?;
        mirror.blocking(move |mirror| mirror.remember(&key, started, &value).map(|()| value)).await
    }
}

impl Local {
    pub async fn recall<R: Remembered>(&self, call: &Call, what: R) -> Result<R::Value> {
        let name = what.name();
        let refreshing = self.client.as_ref().map(|client| what.refresh(&self.mirror, client));
        let Some((when, kept)) = self.mirror.recall(&what.key())? else {
            let missing = Error::unavailable(format!("{name} is not in the mirror"))
                .hint("run `ado sync` in that project when the service can be reached");
            return refreshing.ok_or(missing)?.await;
        };
        let waited = async { timeout(LONGEST_WAIT, refreshing?).await.ok()?.ok() };
        Ok(waited.await.unwrap_or_else(|| {
            if age(Some(when)) > FRESH_FOR {
                call.notice(format!("{name} {}", last_checked(Some(when))));
            }
            kept
        }))
    }
}

/// Those of a project.
pub(crate) struct SavedQueries<'a>(pub &'a str);

impl Remembered for SavedQueries<'_> {
    type Value = Vec<SavedQuery>;

    fn name(&self) -> String {
        format!("the list of saved queries of {}", self.0)
    }

    async fn read(&self, client: &Client) -> ado_azure::Result<Self::Value> {
        client.saved_queries(self.0).await
    }
}

impl Remembered for TeamScope<'_> {
    type Value = Vec<Sprint>;

    fn name(&self) -> String {
        format!("the list of sprints of {} in {}", self.team, self.project)
    }

    async fn read(&self, client: &Client) -> ado_azure::Result<Self::Value> {
        client.sprints(*self).await
    }
}

/// Those of a team.
pub(crate) struct Areas<'a>(pub TeamScope<'a>);

impl Remembered for Areas<'_> {
    type Value = TeamAreas;

    fn name(&self) -> String {
        format!("the list of areas of {} in {}", self.0.team, self.0.project)
    }

    async fn read(&self, client: &Client) -> ado_azure::Result<Self::Value> {
        client.team_areas(self.0).await
    }
}

/// Those of a project, whichever teams have them.
pub(crate) struct Iterations<'a>(pub &'a str);

impl Remembered for Iterations<'_> {
    type Value = Vec<Sprint>;

    fn name(&self) -> String {
        format!("the list of iterations of {}", self.0)
    }

    async fn read(&self, client: &Client) -> ado_azure::Result<Self::Value> {
        client.iterations(self.0).await
    }
}
