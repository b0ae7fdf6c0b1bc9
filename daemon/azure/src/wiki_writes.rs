//! Creating and editing wiki pages.

use ado_protocol::{Error as Cause, ErrorKind};
use serde_json::json;

use crate::wiki::{Wiki, WikiPage};
use crate::{Client, Permit, Request, Result};

#[derive(Clone, Copy)]
pub struct PageDraft<'a> {
    pub path: &'a str,
    pub content: &'a str,
    /// For the commit.
    pub message: Option<&'a str>,
    /// The version that must still be the current one, or `None` for a page that must not exist.
    pub replaces: Option<&'a WikiPage>,
}

impl Client {
    pub async fn save_wiki_page(
        &self,
        permit: Permit,
        wiki: &Wiki,
        PageDraft { path, content, message, replaces }: PageDraft<'_>,
    ) -> Result<WikiPage> {
        let mut request = (wiki.pages(Request::put(permit, "wiki/wikis")))
            .query("path", path)
            .query_if("comment", message)
            .json(&json!({ "content": content }));
        if let Some(old) = replaces {
            request = request.header("if-match", format!("\"{}\"", old.etag));
        }
        let error = match self.decoded(request, WikiPage::from_response).await {
            Ok(page) => return Ok(page),
            Err(error) => error,
        };
        let cause = match (&*error.type_key, error.kind()) {
            ("WikiPageAlreadyExistsException", _) | (_, ErrorKind::Conflict) => {
                Cause::conflict(format!("someone else has just written {path}"))
                    .hint("read it again, and redo your edit on that")
            }
            ("WikiAncestorPageNotFoundException", _) => {
                let parent = path.rsplit_once('/').unwrap_or_default().0;
                Cause::bad_input(format!("{} has no page {parent} to put it under", wiki.name))
                    .hint("create that page first")
            }
            (_, ErrorKind::OutcomeUnknown) => {
                let now = self.wiki_page(wiki, path).await.ok();
                return now.filter(|now| now.content == content).ok_or(error);
            }
            _ => return Err(error),
        };
        Err(cause.into())
    }
}
