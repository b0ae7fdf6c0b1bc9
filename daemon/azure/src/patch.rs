//! Creating, changing, deleting and restoring work items.

use ado_protocol::work_items::{Relation, WorkItem};
use ado_protocol::{Error as Cause, ErrorKind};
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::client::outcome_unknown;
use crate::work_items::BATCH_SIZE;
use crate::{Client, List, Permit, Request, Response, Result};

const JSON_PATCH: &str = "application/json-patch+json";

/// A JSON patch of one work item. The service applies all of it or none.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Patch(Vec<Value>);

impl Patch {
    /// A patch that fails with a conflict unless the item is still at revision `rev`.
    pub fn at(rev: u32) -> Self {
        Self::default().step("test", "/rev", rev)
    }

    /// Gives a field a value. Tags are merged with those that the item has.
    #[must_use]
    pub fn add(self, field: &str, value: impl Serialize) -> Self {
        self.step("add", &format!("/fields/{field}"), value)
    }

    /// Changes a field that has a value. This is the only way to drop a tag.
    #[must_use]
    pub fn replace(self, field: &str, value: impl Serialize) -> Self {
        self.step("replace", &format!("/fields/{field}"), value)
    }

    #[must_use]
    pub fn clear(self, field: &str) -> Self {
        self.remove(&format!("/fields/{field}"))
    }

    /// Declares that the text which this patch gives `field` is Markdown. There is no way back.
    #[must_use]
    pub fn markdown(self, field: &str) -> Self {
        self.step("add", &format!("/multilineFieldsFormat/{field}"), "Markdown")
    }

    #[must_use]
    pub fn link(self, relation: &Relation) -> Self {
        let mut relation = relation.clone();
        // The service itself names a link between items.
        if relation.item_id().is_some() {
            relation.attributes.remove("name");
        }
        self.step("add", "/relations/-", &relation)
    }

    /// Removes those of `item`'s relations that are `unwanted`. The service removes by index, and
    /// links come and go without a new revision, so each index is tested first.
    #[must_use]
    pub fn unlink(self, item: &WorkItem, unwanted: impl Fn(&Relation) -> bool) -> Self {
        let found = item.relations.iter().enumerate().rev().filter(|(_, link)| unwanted(link));
        found.fold(self, |patch, (index, link)| {
            let path = format!("/relations/{index}");
            patch
                .step("test", &format!("{path}/rel"), &link.rel)
                .step("test", &format!("{path}/url"), &link.url)
                .remove(&path)
        })
    }

    /// For a server that cannot test a link.
    #[must_use]
    pub fn without_link_tests(mut self) -> Self {
        self.0.retain(|step| step["op"] != "test" || step["path"] == "/rev");
        self
    }

    fn step(mut self, op: &str, path: &str, value: impl Serialize) -> Self {
        self.0.push(json!({ "op": op, "path": path, "value": value }));
        self
    }

    fn remove(mut self, path: &str) -> Self {
        self.0.push(json!({ "op": "remove", "path": path }));
        self
    }
}

/// The item that a patch is for.
#[derive(Debug, Clone, Copy)]
pub enum Subject<'a> {
    Existing(u32),
    New { project: &'a str, kind: &'a str },
}

/// An item in the recycle bin.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Recycled {
    #[serde(rename = "type", alias = "Type")]
    pub kind: String,
    #[serde(rename = "name", alias = "Name")]
    pub title: String,
    #[serde(alias = "Project")]
    pub project: String,
}

impl Client {
    /// Changes an item, and returns all of it as it now is.
    pub async fn patch_item(&self, permit: Permit, id: u32, patch: &Patch) -> Result<WorkItem> {
        self.json(request(permit, Subject::Existing(id)).json_as(JSON_PATCH, patch)).await
    }

    /// Applies many patches in as few requests as can be. Each succeeds or fails alone.
    pub async fn patch_items(
        &self,
        permit: Permit,
        patches: &[(Subject<'_>, Patch)],
    ) -> Vec<Result<WorkItem>> {
        if let [(subject, patch)] = patches {
            return vec![self.json(request(permit, *subject).json_as(JSON_PATCH, patch)).await];
        }
        let batches = patches.chunks(BATCH_SIZE).map(|patches| async move {
            self.batch(permit, patches).await.unwrap_or_else(|it| vec![Err(it); patches.len()])
        });
        join_all(batches).await.into_iter().flatten().collect()
    }

    async fn batch(
        &self,
        permit: Permit,
        patches: &[(Subject<'_>, Patch)],
    ) -> Result<Vec<Result<WorkItem>>> {
        let (base, version) = (self.organization(), self.api_version().to_string());
        let root = base.to_string();
        let mut parts = Vec::new();
        for (subject, patch) in patches {
            let url = request(permit, *subject).url(base, &version)?;
            let uri = url.as_str().strip_prefix(&root).unwrap_or(url.as_str());
            let headers = json!({ "Content-Type": JSON_PATCH });
            parts.push(json!({ "method": "PATCH", "uri": uri, "headers": headers, "body": patch }));
        }
        let reply = self.send(Request::post(permit, "wit/$batch").json(&parts)).await?;
        let answers = reply.json::<List<Answer>>().ok().filter(|it| it.value.len() == parts.len());
        let answers = answers.ok_or_else(|| {
            let message = "the changes were sent, but the service did not answer for each of them";
            Cause::new(ErrorKind::OutcomeUnknown, message).hint("check which were applied")
        })?;
        let origin = self.credential().origin();
        Ok(answers.value.into_iter().map(|answer| answer.item(origin)).collect())
    }

    /// An item's relations in the order that a patch counts them.
    pub async fn relations_in_order(&self, id: u32) -> Result<Vec<Relation>> {
        let request = Request::get("wit/workitems").segment(id).query("$expand", "relations");
        Ok(self.json::<WorkItem>(request).await?.relations)
    }

    /// Moves an item to the recycle bin.
    pub async fn delete_item(&self, permit: Permit, id: u32) -> Result<()> {
        self.send(Request::delete(permit, "wit/workitems").segment(id)).await.map(drop)
    }

    pub async fn recycled(&self, id: u32) -> Result<Recycled> {
        self.json(Request::get("wit/recyclebin").segment(id)).await
    }

    pub async fn restore_item(&self, permit: Permit, id: u32) -> Result<()> {
        let request = Request::patch(permit, "wit/recyclebin").segment(id);
        self.send(request.json(&json!({ "isDeleted": false }))).await.map(drop)
    }

    /// A link of type `rel` to the work item `id`.
    pub fn item_link(&self, rel: &str, id: u32) -> Relation {
        let url = self.organization().join(["_apis", "wit", "workItems", &id.to_string()]);
        Relation { rel: rel.into(), url: url.into(), ..Relation::default() }
    }
}

fn request(permit: Permit, subject: Subject<'_>) -> Request {
    let request = match subject {
        Subject::Existing(id) => Request::patch(permit, "wit/workitems").segment(id),
        Subject::New { project, kind } => {
            Request::post(permit, "wit/workitems").project(project).segment(format!("${kind}"))
        }
    };
    request.query("$expand", "all")
}

/// One part of a batch's reply. Its body is JSON inside a string.
#[derive(Deserialize)]
struct Answer {
    code: u16,
    #[serde(default)]
    body: String,
}

impl Answer {
    fn item(self, credential: &str) -> Result<WorkItem> {
        let status = self.code.try_into().unwrap_or(reqwest::StatusCode::BAD_GATEWAY);
        let mut response = Response { status, headers: Default::default(), body: self.body.into() };
        if status.is_success() {
            return response.json().map_err(outcome_unknown);
        }
        // Some failures come wrapped, as `{"count": 1, "value": {"Message": …}}`.
        let wrapped = response.json::<Value>().ok();
        if let Some(message) = wrapped.as_ref().and_then(|it| it.pointer("/value/Message")) {
            response.body = json!({ "message": message }).to_string().into();
        }
        let error = response.refusal(credential);
        Err(if status.is_server_error() { outcome_unknown(error) } else { error })
    }
}
