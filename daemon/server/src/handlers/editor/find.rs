//! Work items for what has been typed so far.

use std::collections::HashSet;

use ado_azure::query::QueryScope;
use ado_mirror::{Beginnings, Outline};
use ado_protocol::editor::{Data, Entry, FindItems};
use ado_protocol::work_items::fields;
use ado_protocol::{Result, words_of};
use ado_wiql::{Condition, Direction, Macro, Query, field};

use super::folder::{Folder, promptly};
use crate::call::Call;
use crate::handlers::branch_item::item_of;
use crate::handlers::mirror::Glance;
use crate::handlers::work_items::rows::composed;

pub(super) const MOST: usize = 20;
const MOST_WORDS: usize = 10;

pub(super) async fn find(call: Call, asked: FindItems) -> Result<Data<Vec<Entry>>> {
    let folder = match Folder::of(&call).await {
        Ok(folder) if folder.is_ours || !asked.in_passing => folder,
        Err(error) if !asked.in_passing => return Err(error),
        _ => return Ok(Data(Vec::new())),
    };
    let typed = asked.query.trim().trim_start_matches("AB#").trim_start_matches('#');
    let items = folder.find(typed).await?;
    if items.len() == MOST {
        call.notice(format!("these are the likeliest {MOST}; type more to narrow them"));
    }
    Ok(Data(items.iter().map(|item| folder.item_entry(item)).collect()))
}

impl Folder {
    /// The item with that very id, the branch's item, the user's open ones, and then the rest.
    pub async fn find(&self, typed: &str) -> Result<Vec<Outline>> {
        let exact = typed.parse::<i32>().ok().and_then(|id| u32::try_from(id).ok());
        let of_branch = self.call.current_branch().await.ok().flatten().and_then(|it| item_of(&it));
        let first = exact.into_iter().chain(of_branch).filter(|id| *id > 0).collect();
        let mut items = match self.synced() {
            Some(glance) => self.find_in(glance, typed, first).await?,
            None => promptly(self.find_live(typed, exact, first)).await?,
        };
        let (words, mut seen) = (Beginnings::of(typed), HashSet::new());
        let fits = |it: &Outline| it.id.to_string().starts_with(typed) || words.are_in(&it.title);
        items.retain(|item| (Some(item.id) != of_branch || fits(item)) && seen.insert(item.id));
        items.truncate(MOST);
        Ok(items)
    }

    async fn find_in(
        &self,
        glance: &Glance,
        typed: &str,
        mut ids: Vec<u32>,
    ) -> Result<Vec<Outline>> {
        let typed = typed.to_owned();
        let read = move |mirror: &ado_mirror::Mirror| {
            let titled = mirror.titled(&typed, MOST)?;
            ids.extend(titled.ids);
            Ok((mirror.outlines(&ids)?, titled.is_behind))
        };
        let (items, is_behind) = glance.mirror().blocking(read).await?;
        glance.caveats().into_iter().for_each(|caveat| self.call.notice(caveat));
        if is_behind {
            self.call.notice("the mirror's latest changes are still being taken in");
        }
        Ok(items)
    }

    async fn find_live(
        &self,
        typed: &str,
        id: Option<u32>,
        mut ids: Vec<u32>,
    ) -> Result<Vec<Outline>> {
        let (client, project) = (self.client()?, self.project.as_deref());
        let words =
            words_of(typed).take(MOST_WORDS).map(|it| field(fields::TITLE).contains(composed(it)));
        let matching = id.map_or_else(|| words.collect(), |id| vec![starting_with(id)]);
        let in_project = project.map(|_| field(fields::PROJECT).eq(Macro::project()));
        let all = (matching.into_iter().chain(in_project).fold(Query::work_items(), Query::and))
            .order_by(fields::CHANGED_DATE, Direction::Descending);
        let mine = all.clone().and(field(fields::ASSIGNED_TO).eq(Macro::me()));
        let scope = || QueryScope { project, team: None };
        let (mine, all) = tokio::try_join!(
            client.query(&mine, scope(), Some(MOST)),
            client.query(&all, scope(), Some(MOST))
        )?;
        let first = ids.clone();
        ids.extend(mine.ids.items.into_iter().chain(all.ids.items));
        let mut seen = HashSet::new();
        ids.retain(|id| seen.insert(*id));
        let mut items = self.fetched(&ids).await?;
        items.sort_by_key(|it| match first.contains(&it.id) {
            true => None,
            false => Some((it.category.is_over(), !it.is_mine)),
        });
        Ok(items)
    }
}

/// 12 is the start of 12, of 120 to 129, of 1200 to 1299, and so on.
fn starting_with(id: u32) -> Condition {
    let (id, largest) = (i64::from(id), i64::from(i32::MAX));
    let scales = (0..10).map(|digits| 10_i64.pow(digits)).take_while(|it| id * it <= largest);
    Condition::any(scales.map(|scale| {
        let last = largest.min((id + 1) * scale - 1);
        Condition::all([field(fields::ID).ge(id * scale), field(fields::ID).le(last)])
    }))
}
