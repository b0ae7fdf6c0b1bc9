//! `wi similar`, and the pointer to likely duplicates that `wi create` gives.

use ado_azure::Listing;
use ado_protocol::mirror::{FindSimilar, Lookalike};
use ado_protocol::{Error, Result};

use super::read::only_project;
use super::registry::Shelf;
use crate::call::Call;
use crate::session::Session;
use crate::target::{Lead, Reference};

const USUAL_LIMIT: usize = 10;
/// Below this, pointing items out unasked would mostly be noise.
const LIKELY: u8 = 65;
const MOST_POINTED_TO: usize = 3;

pub(super) async fn similar(call: Call, asked: FindSimilar) -> Result<Vec<Lookalike>> {
    if !asked.to.contains(char::is_alphanumeric) {
        return Err(Error::bad_input("there is no word to compare").hint("give an id or a title"));
    }
    let reference = Reference::work_item(&asked.to).ok();
    let local = call.local_for(reference.as_ref().map_or(Lead::None, Lead::from)).await?;
    let (id, project) = (reference.map(|it| it.id), only_project(&call));
    let find = move |mirror: &ado_mirror::Mirror| {
        let title = match id {
            None => asked.to,
            Some(id) => mirror.item(id)?.map(|item| item.title().into()).ok_or_else(|| {
                Error::not_found(format!("work item {id} is not in the mirror"))
                    .hint(format!("get it with `ado fetch {id}`"))
            })?,
        };
        mirror.similar(&title, project.as_deref())
    };
    let mut items = local.answer(&call, find).await?;
    items.retain(|item| Some(item.id) != id);
    Ok(call.listed(Listing::cut(items, asked.limit.or(Some(USUAL_LIMIT)))))
}

impl Call {
    /// Says nothing where there is no mirror, and never waits for one to catch up.
    pub(crate) async fn point_to_duplicates(&self, session: &Session, project: &str, title: &str) {
        let find = async {
            let shelf = Shelf::new(self, &session.target.storage);
            let mirror = match shelf.find(Some(&session.client)).await.ok()? {
                Some(open) => open.mirror.clone(),
                None => self.local().await.ok()?.mirror,
            };
            let (project, title) = (project.to_owned(), title.to_owned());
            mirror.blocking(move |mirror| mirror.similar(&title, Some(&project))).await.ok()
        };
        let likely = find.await.into_iter().flatten().filter(|item| item.likeness >= LIKELY);
        for Lookalike { id, kind, state, title, .. } in likely.take(MOST_POINTED_TO) {
            self.notice(format!("this may duplicate {kind} {id} ({state}): {title}"));
        }
    }
}
