//! What happens to a pull request: it is opened, pushed to and merged.

use serde_json::Value;

use super::{Build, Iteration, Pull, Status, policies};
use crate::core::people::Person;
use crate::git::{Note, Repository};
use crate::organization::Organization;
use crate::time::Time;

/// Does what the service would do in the background after a change.
pub fn settle(organization: &mut Organization) {
    for at in 0..organization.pulls.len() {
        let pull = &mut organization.pulls[at];
        let repository = organization.repositories.known(&pull.repository);
        if pull.status != Status::Active {
            continue;
        }
        if repository.tip(&pull.source).is_some_and(|tip| tip.id != pull.latest().source) {
            pull.iterate(repository, Time::now());
        }
        let Some(by) = pull.auto_complete else { continue };
        if policies::are_met(organization, &organization.pulls[at]) {
            let pull = &mut organization.pulls[at];
            pull.complete(organization.repositories.known_mut(&pull.repository), by, Time::now());
        }
    }
}

impl Pull {
    /// Both branches must exist.
    pub(super) fn open(
        id: u32,
        repository: &Repository,
        source: &str,
        target: &str,
        by: &'static Person,
        at: Time,
    ) -> Self {
        let [from, into] = [source, target].map(|branch| repository.branches[branch].clone());
        Self {
            id,
            build: Build::Queued,
            repository: repository.id.clone(),
            title: String::new(),
            description: String::new(),
            source: source.into(),
            target: target.into(),
            by,
            status: Status::Active,
            draft: false,
            closed: None,
            merged_as: None,
            iterations: vec![Iteration { source: from, target: into, at }],
            reviewers: Vec::new(),
            teams: Vec::new(),
            threads: Vec::new(),
            auto_complete: None,
            completion_options: Value::Null,
        }
    }

    pub(super) fn iterate(&mut self, repository: &Repository, at: Time) {
        let tips = repository.tip(&self.source).zip(repository.tip(&self.target));
        let Some((source, target)) = tips else { return };
        self.iterations.push(Iteration {
            source: source.id.clone(),
            target: target.id.clone(),
            at,
        });
        self.build = Build::Queued;
        self.note(format!("The reference refs/heads/{} was updated.", self.source), self.by, at);
    }

    /// With conflicts, it stays active.
    pub(super) fn complete(&mut self, repository: &mut Repository, by: &'static Person, at: Time) {
        let (source, options) = (&self.latest().source, &self.completion_options);
        let Some(target) = repository.branches.get(&self.target).cloned() else { return };
        let Some(files) = repository.merged(&target, source) else { return };
        let is_linear = matches!(options["mergeStrategy"].as_str(), Some("squash" | "rebase"));
        let parents = [target].into_iter().chain((!is_linear).then(|| source.clone())).collect();
        let usual = || format!("Merged PR {}: {}", self.id, self.title);
        let message = options["mergeCommitMessage"].as_str().map_or_else(usual, Into::into);
        let commit = repository.add_commit(parents, files, Note { by, at, message });
        self.merged_as = Some(commit.clone());
        repository.branches.insert(self.target.clone(), commit);
        if options["deleteSourceBranch"] == true {
            repository.branches.remove(&self.source);
        }
        (self.status, self.closed) = (Status::Completed, Some(at));
    }
}
