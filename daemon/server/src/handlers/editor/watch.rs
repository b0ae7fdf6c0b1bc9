//! Whether a folder is set up, and when anything about it changes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::time::Duration;

use ado_protocol::editor::{Data, GetReadiness, Pulse, Readiness, Stage, WatchFolder};
use ado_protocol::safety::Verdict;
use ado_protocol::{Error, ErrorKind, Result, one_line};
use tokio::time::{Instant, sleep};

use super::folder::{Folder, promptly};
use crate::call::Call;
use crate::git;
use crate::safety::pending::Queue;
use crate::stored::Stored;
use crate::target::{Lead, NO_ORGANIZATION};

/// Any process can change the mirror, the settings and the branch, so they are looked at in turn.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(super) async fn watch(call: Call, asked: WatchFolder) -> Result<Data<Pulse>> {
    if let Ok(target) = call.target(Lead::None).await {
        call.mirror_the_demo(&target).await?;
    }
    if let Ok(folder) = Folder::of(&call).await
        && let Ok(session) = folder.session()
        && (folder.is_ours || asked.follow)
    {
        _ = promptly(call.introduce(session)).await;
    }
    let deadline = Instant::now() + LONGEST_WAIT;
    loop {
        let pulse = pulse(&call, &asked).await;
        if asked.seen != Some(pulse.mark) || Instant::now() >= deadline {
            return Ok(Data(pulse));
        }
        sleep(LOOK_EVERY).await;
        if call.daemon().leaving.borrow().is_some() {
            return Err(Error::new(ErrorKind::Cancelled, "the daemon is leaving"));
        }
    }
}

async fn pulse(call: &Call, asked: &WatchFolder) -> Pulse {
    let mut pulse = Pulse { branch: hash(git::head(call.context())), ..Pulse::default() };
    if let Ok(folder) = Folder::of(call).await {
        let credential = folder.client().ok().map(|client| client.credential().fingerprint());
        pulse.setup = hash((folder.url.to_string(), &folder.project, folder.is_ours, credential));
        pulse.is_ours = folder.is_ours;
        pulse.mirror =
            hash(folder.glance.as_ref().map(|glance| {
                (glance.mirror().stamp().ok(), glance.age(), folder.synced().is_some())
            }));
        if folder.is_ours || asked.follow {
            folder.keep_warm();
        }
    }
    if asked.approvals
        && let Ok(queue) = Queue::load(&call.daemon().home)
    {
        pulse.pending =
            queue.requests().filter(|it| it.state == Verdict::Waiting).cloned().collect();
    }
    let waiting: Vec<_> = pulse.pending.iter().map(|request| request.id).collect();
    Pulse { mark: hash((pulse.setup, pulse.mirror, pulse.branch, waiting)), ..pulse }
}

impl Folder {
    /// Follows the mirror, and has its titles in memory before anybody types.
    fn keep_warm(&self) {
        let Some(glance) = &self.glance else { return };
        self.client().into_iter().for_each(|client| glance.follow(client));
        let mirror = glance.mirror().clone();
        tokio::task::spawn_blocking(move || mirror.titled("", 1));
    }

    /// Without a mirror whose follower would know, the service is asked.
    async fn refusal(&self) -> Option<Error> {
        let problem = match (self.client(), &self.glance) {
            (Err(error), _) => return Some(error),
            (Ok(_), Some(glance)) => glance.problem(),
            (Ok(client), None) => promptly(client.signed_in()).await.err(),
        };
        problem.filter(|problem| problem.kind == ErrorKind::SignIn)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

pub(super) async fn readiness(call: Call, _: GetReadiness) -> Result<Data<Readiness>> {
    let stage = |state, message: &str, next: Option<&str>| Readiness {
        state,
        message: one_line(message),
        next: next.map(Into::into),
        organization: None,
        project: None,
    };
    let folder = match Folder::of(&call).await {
        Ok(folder) => folder,
        Err(error) if error.message == NO_ORGANIZATION => {
            let message = "No Azure DevOps organization is connected.";
            return Ok(Data(stage(Stage::Unconnected, message, Some("ado init"))));
        }
        Err(error) => {
            return Ok(Data(stage(Stage::Unconnected, &error.to_string(), Some("ado doctor"))));
        }
    };
    let name = &folder.name;
    let is_demo = folder.session().is_ok_and(|session| session.target.is_demo);
    let stage = match folder.refusal().await {
        Some(error) => {
            let message = format!("You are not signed in to {name}: {error}.");
            let next = if folder.is_trusted { "ado auth login" } else { "ado init" };
            stage(Stage::SignedOut, &message, Some(next))
        }
        None if folder.synced().is_none() && !is_demo => {
            let message = format!("Sync {name} for answers at typing speed, and offline.");
            stage(Stage::Unsynced, &message, Some("ado sync"))
        }
        None => stage(Stage::Ready, &format!("Connected to {name}."), None),
    };
    Ok(Data(Readiness { organization: Some(folder.name), project: folder.project, ..stage }))
}
