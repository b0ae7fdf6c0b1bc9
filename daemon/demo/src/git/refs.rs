//! Listing, making, moving and deleting branches, and pushing a commit.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Note, Repository};
use crate::http::{Refusal, Reply, Request, Result};
use crate::organization::Organization;
use crate::pulls;
use crate::time::Time;

const NOTHING: &str = "0000000000000000000000000000000000000000";

pub fn list(organization: &Organization, request: &Request) -> Result {
    let repository = organization.repositories.requested(request)?;
    let start = request.text("filter").unwrap_or_default();
    let part = request.text("filterContains").unwrap_or_default().to_lowercase();
    let matching = Vec::from_iter(repository.refs().filter(|(name, _)| {
        name["refs/".len()..].starts_with(start) && name.to_lowercase().contains(&part)
    }));
    let size = request.page_size(organization.settings.git_page_size)?;
    let (page, next) = request.page(request.text("continuationToken"), size, matching.len())?;
    let refs = matching[page].iter().map(|(name, commit)| {
        let creator = repository.commits[*commit].note.by.reference(&request.base);
        json!({ "name": name, "objectId": commit, "creator": creator })
    });
    Ok(Reply::list(refs).continued(next))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Update {
    name: String,
    old_object_id: String,
    #[serde(default)]
    new_object_id: String,
}

/// The trap: a refusal is a row of a 200.
pub fn update(organization: &mut Organization, request: &Request) -> Result {
    let repository = organization.repositories.requested_mut(request)?;
    let results = request.json::<Vec<Update>>()?.into_iter().map(|update| {
        let status = repository.apply(&update).err().unwrap_or("succeeded");
        json!({
            "repositoryId": repository.id,
            "name": update.name,
            "oldObjectId": update.old_object_id,
            "newObjectId": update.new_object_id,
            "isLocked": false,
            "updateStatus": status,
            "success": status == "succeeded",
        })
    });
    let reply = Reply::list(results);
    pulls::settle(organization);
    Ok(reply)
}

/// One commit on one branch. A new branch starts from its `oldObjectId`.
pub fn push(organization: &mut Organization, request: &Request) -> Result {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Push {
        ref_updates: [Update; 1],
        commits: [Pushed; 1],
    }
    #[derive(Deserialize)]
    struct Pushed {
        comment: String,
        changes: Vec<Value>,
    }
    let Push { ref_updates: [mut update], commits: [pushed] } = request.json()?;
    let repository = organization.repositories.requested_mut(request)?;
    let parent = repository.commits.get(&update.old_object_id);
    let mut files = parent.map(|it| it.files.clone()).unwrap_or_default();
    let parents = Vec::from_iter(parent.map(|it| it.id.clone()));
    for change in &pushed.changes {
        let path = change["item"]["path"].as_str().filter(|path| path.starts_with('/'));
        let path = path.ok_or_else(|| Refusal::invalid("A change needs a path from the root."))?;
        let before = files.remove(change["sourceServerItem"].as_str().unwrap_or(path));
        let after = match change["newContent"]["content"].as_str() {
            None => before.filter(|_| change["changeType"] != "delete"),
            Some(text) if change["newContent"]["contentType"] == "base64encoded" => {
                let bytes = STANDARD.decode(text).map_err(|it| Refusal::invalid(it.to_string()))?;
                Some(repository.add_blob(&bytes))
            }
            Some(text) => Some(repository.add_blob(text.as_bytes())),
        };
        files.extend(after.map(|id| (path.to_owned(), id)));
    }
    let note = Note { by: request.caller.person, at: Time::now(), message: pushed.comment };
    update.new_object_id = repository.add_commit(parents, files, note);
    if !repository.refs().any(|(name, _)| name == update.name) {
        update.old_object_id = NOTHING.into();
    }
    let stale = |status| Refusal::new(409, "GitReferenceStaleException", status);
    repository.apply(&update).map_err(stale)?;
    let commit = repository.commits[&update.new_object_id].json(repository, request);
    pulls::settle(organization);
    Ok(Reply::json(json!({ "commits": [commit] })).status(201))
}

impl Repository {
    /// Each full ref, with its commit.
    pub fn refs(&self) -> impl Iterator<Item = (String, &String)> {
        self.branches.iter().map(|(name, commit)| (format!("refs/heads/{name}"), commit))
    }

    fn apply(&mut self, update: &Update) -> std::result::Result<(), &'static str> {
        let is_valid = |name: &&str| {
            !name.contains([' ', '~', '^', ':', '?', '*', '[', '\\'])
                && !name.contains("..")
                && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
        };
        let name = update.name.strip_prefix("refs/heads/");
        let name = name.filter(is_valid).ok_or("invalidRefName")?;
        let nests = |a: &str, b: &str| a.strip_prefix(b).is_some_and(|rest| rest.starts_with('/'));
        if self.branches.get(name).map_or(NOTHING, String::as_str) != update.old_object_id {
            return Err("staleOldObjectId");
        } else if self.branches.keys().any(|other| nests(other, name) || nests(name, other)) {
            return Err("refNameConflict");
        } else if update.new_object_id == NOTHING {
            self.branches.remove(name);
        } else if self.commits.contains_key(&update.new_object_id) {
            self.branches.insert(name.into(), update.new_object_id.clone());
        } else {
            return Err("unresolvableToCommit");
        }
        Ok(())
    }
}
