//! One item or page in full.

use ado_protocol::mirror::{ITEMS_FILE, ItemRecord, PAGES_FILE, PageRecord, Shown};
use ado_protocol::work_items::{Passage, WorkItem, fields};
use ado_protocol::{Error, Result, item_number};
use ado_text::to_markdown;
use rusqlite::Connection;

use super::{PAGE_ADDRESS, item_record, page_record};
use crate::Mirror;
use crate::store::{SHOWN_FIRST, Sql, SqlResult, as_typed, restore_item};

impl Mirror {
    /// `target` is an id, a page's path, or either as `search --format paths` prints it. Where
    /// several wikis have the path, that of `project` is meant.
    pub fn show(&self, target: &str, project: Option<&str>) -> Result<Shown> {
        let after = |file, key| target.split_once(&format!("{file}#{key}=")).map(|(_, rest)| rest);
        let (as_item, as_page) = (after(ITEMS_FILE, "id"), after(PAGES_FILE, "path"));
        let id = item_number(as_item.unwrap_or(target));
        if let Some(id) = id
            && let Some(item) = self.read(|db| item(db, id))?
        {
            return Ok(item);
        }
        let path = format!("/{}", as_page.unwrap_or(target).trim().trim_matches('/'));
        let mut pages = self.read(|db| pages(db, &path, project))?;
        match (pages.len(), id) {
            (1, _) => Ok(Shown::Page(pages.remove(0))),
            (0, Some(id)) => {
                Err(Error::not_found(format!("work item {id} is not in the local data"))
                    .hint(format!("check the id, or run `ado sync` or `ado fetch {id}`")))
            }
            (0, None) => {
                let sql = format!("SELECT {PAGE_ADDRESS} FROM pages");
                let known: Vec<String> = self.read(|db| db.column(&sql, []))?;
                let message = format!("the local data has no wiki page {path}");
                Err(Error::not_found(message).suggest(path.trim_start_matches('/'), known))
            }
            _ => Err(Error::bad_input(format!("several wikis have a page {path}"))
                .suggest(&path, pages.iter().map(|page| &page.path))),
        }
    }
}

fn item(db: &Connection, id: u32) -> SqlResult<Option<Shown>> {
    let (Some(record), Some(item)) = (item_record(db, id)?, restore_item(db, id)?) else {
        return Ok(None);
    };
    let body: Option<WorkItem> = db.json("SELECT json FROM bodies WHERE id = ?", [id])?;
    let texts = passages(&body.unwrap_or_default());
    Ok(Some(Shown::Item { comments: comments(&record, item), record: record.into(), texts }))
}

/// `body` has only long text fields.
fn passages(body: &WorkItem) -> Vec<Passage> {
    let mut names: Vec<_> = body.fields.keys().filter(|name| *name != fields::HISTORY).collect();
    names.sort_by_key(|name| SHOWN_FIRST.iter().position(|it| it == name).unwrap_or(usize::MAX));
    let passage = |name: &String| {
        let text = as_typed(body, name).unwrap_or_else(|| to_markdown(body.text(name)));
        Passage::of_field(name, text)
    };
    names.into_iter().map(passage).collect()
}

fn comments(record: &ItemRecord, item: WorkItem) -> Vec<Passage> {
    let both = record.comments.iter().zip(item.comments.unwrap_or_default());
    both.map(|(remark, comment)| Passage {
        heading: format!("{} — {}", remark.date, remark.author),
        markdown: if comment.is_markdown() {
            remark.text.clone()
        } else {
            to_markdown(&comment.text)
        },
    })
    .collect()
}

/// The pages that `path` names best.
fn pages(db: &Connection, path: &str, project: Option<&str>) -> SqlResult<Vec<PageRecord>> {
    let tests = [
        "path = ?1 COLLATE NOCASE AND path = ?1 AND fold(project) = fold(?2)",
        "path = ?1 COLLATE NOCASE AND path = ?1",
        "fold(?1) IN (fold(path), fold('/' || wiki_name || path))",
    ];
    for test in tests {
        let sql = format!(
            "SELECT {PAGE_ADDRESS}, title, updated, content FROM pages WHERE {test} AND ?2 IS ?2"
        );
        let pages: Vec<_> = db.all(&sql, (path, project), page_record)?;
        if !pages.is_empty() {
            return Ok(pages);
        }
    }
    Ok(Vec::new())
}
