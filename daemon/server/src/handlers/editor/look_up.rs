//! What the references of a whole document stand for.

use std::collections::HashMap;

use ado_azure::work_items::no_such_item;
use ado_mirror::Outline;
use ado_protocol::editor::{Data, LookUp, Lookup, Summary};
use ado_protocol::{ErrorKind, Result, one_line};
use futures::future::join_all;

use super::entries::standing;
use super::folder::{Folder, Referent, promptly};
use crate::call::Call;

/// Each takes a request of its own.
const MOST_PULL_REQUESTS: usize = 50;

pub(super) async fn look_up(call: Call, asked: LookUp) -> Result<Data<Vec<Lookup>>> {
    // URLs that agree up to their hub are in one organization.
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (at, reference) in asked.references.iter().enumerate() {
        let base = reference.split_once("/_").map(|(base, _)| base);
        groups.entry(base).or_default().push((at, reference));
    }
    let mut lookups = vec![Lookup::Unrelated; asked.references.len()];
    for group in groups.into_values() {
        let Some(folder) = Folder::behind(&call, group[0].1).await else { continue };
        let (mut items, mut pulls) = (Vec::new(), Vec::new());
        for (at, reference) in group {
            match folder.referent(reference) {
                Some(Referent::Item(id)) => items.push((at, id)),
                Some(Referent::PullRequest(id)) => pulls.push((at, id)),
                None => continue,
            }
            lookups[at] = Lookup::Unknown;
        }
        pulls.truncate(if asked.live { MOST_PULL_REQUESTS } else { 0 });
        let (known, of_pulls) = tokio::join!(
            folder.items(items.iter().map(|(_, id)| *id).collect(), asked.live),
            join_all(pulls.iter().map(|(_, id)| folder.pull_request(*id))),
        );
        let known = known?;
        for (at, id) in items {
            lookups[at] = known.get(&id).cloned().unwrap_or(Lookup::Unknown);
        }
        pulls.iter().zip(of_pulls).for_each(|((at, _), lookup)| lookups[*at] = lookup);
    }
    Ok(Data(lookups))
}

impl Folder {
    /// Only the service can say that an item does not exist.
    async fn items(&self, mut ids: Vec<u32>, live: bool) -> Result<HashMap<u32, Lookup>> {
        ids.sort_unstable();
        ids.dedup();
        let (mirrored, age) = (self.mirrored(ids.clone()).await?, self.age());
        let mut known: HashMap<_, _> =
            mirrored.iter().map(|item| (item.id, self.found(item, age.clone()))).collect();
        ids.retain(|id| !known.contains_key(id));
        if live && let Ok(fetched) = promptly(self.fetched(&ids)).await {
            known.extend(ids.iter().map(|id| (*id, Lookup::Missing(no_such_item(*id).message))));
            known.extend(fetched.iter().map(|item| (item.id, self.found(item, None))));
        }
        Ok(known)
    }

    fn found(&self, item: &Outline, caveat: Option<String>) -> Lookup {
        let (title, state, url) =
            (one_line(&item.title), one_line(&item.state), self.item_url(item.id));
        Lookup::Found(
            Summary { title, state, is_over: item.category.is_over(), url, caveat }.into(),
        )
    }

    async fn pull_request(&self, id: u32) -> Lookup {
        let Ok(client) = self.client() else { return Lookup::Unknown };
        match promptly(client.pull_request(id)).await {
            Ok(pull) => Lookup::Found(Box::new(Summary {
                title: one_line(&pull.title),
                state: one_line(standing(&pull)),
                is_over: !pull.is_active(),
                url: pull.web_url,
                caveat: None,
            })),
            Err(error) if error.kind == ErrorKind::NotFound => Lookup::Missing(error.message),
            Err(_) => Lookup::Unknown,
        }
    }
}
