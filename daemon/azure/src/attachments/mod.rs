//! The files that work items link to, or show inline.

mod images;
mod names;

use ado_protocol::attachments::AttachedFile;
use ado_protocol::is_guid;
use ado_protocol::work_items::{Relation, WorkItem, fields};
pub use images::{Image, inline_images};
pub use names::is_device;
use serde::Deserialize;
use serde_json::Value;

use crate::{Client, Permit, Request, Result, Streaming};

impl Client {
    /// Only the id is taken from an item's link or image, so no other host is ever called.
    pub async fn attachment(&self, id: &str) -> Result<Streaming> {
        let request = Request::get("wit/attachments").segment(id).query("download", true);
        self.stream(request.accept("application/octet-stream")).await
    }

    /// Stores a file, and gives the link that attaches it. Until then nobody sees it.
    pub async fn upload(
        &self,
        permit: Permit,
        project: &str,
        name: &str,
        content: Vec<u8>,
    ) -> Result<Relation> {
        #[derive(Deserialize)]
        struct Stored {
            url: String,
        }
        let request = Request::post(permit, "wit/attachments").project(project);
        let request = request.query("fileName", name).body("application/octet-stream", content);
        let Stored { url } = self.json(request).await?;
        let attributes = [("name".to_owned(), name.into())].into_iter().collect();
        Ok(Relation { rel: fields::ATTACHMENT_LINK.into(), url, attributes })
    }
}

/// An item's attachments, oldest first.
pub fn attached_to(item: &WorkItem) -> Vec<AttachedFile> {
    let number = |link: &Relation, name| link.attributes.get(name).and_then(Value::as_u64);
    let links = item.relations.iter().filter(|link| link.rel == fields::ATTACHMENT_LINK);
    let mut links: Vec<_> = links.filter_map(|it| Some((attachment_id(&it.url)?, it))).collect();
    links.sort_by_key(|(guid, link)| (number(link, "id"), guid.clone()));
    let mut taken = names::Taken::default();
    let file = |(guid, link): (String, &Relation)| {
        let name = link.attribute("name").unwrap_or(&guid).to_owned();
        AttachedFile {
            file_name: taken.claim(&name, &guid),
            size: number(link, "resourceSize"),
            comment: link.attribute("comment").map(Into::into),
            name,
            guid,
        }
    };
    links.into_iter().map(file).collect()
}

/// The GUID in the address of an attachment.
pub fn attachment_id(url: &str) -> Option<String> {
    let path = url.split(['?', '#']).next()?.to_ascii_lowercase();
    let (_, id) = path.split_once("/_apis/wit/attachments/")?;
    is_guid(id).then(|| id.into())
}
