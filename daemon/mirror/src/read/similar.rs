//! Items whose titles say much the same as a given one.

use std::collections::{BTreeSet, HashSet};

use ado_protocol::Result;
use ado_protocol::mirror::{Lookalike, Narrowing};
use rusqlite::Connection;

use super::forms;
use crate::index::{Document, Facets, Ranking, Table, Term, rarities};
use crate::store::{Sql, SqlResult};
use crate::{Mirror, words};

/// No title has more, and each costs a query.
const MOST_WORDS: usize = 64;
/// A word in more items than this says too little to be searched for alone.
const COMMON: usize = 2000;
const CANDIDATES: usize = 200;
/// Keeps one rare word, or a typing error, from outweighing all the others.
const HEAVIEST: f64 = 4.0;
const LEAST_LIKENESS: u8 = 30;

struct Word {
    forms: Vec<String>,
    /// How many items have it, up to [`COMMON`].
    count: usize,
    weight: f64,
}

impl Mirror {
    /// The most alike first. Rare words count for most, and count half outside the title.
    pub fn similar(&self, title: &str, project: Option<&str>) -> Result<Vec<Lookalike>> {
        self.read(|db| {
            let words = weighed_words(db, title)?;
            let mut found = Vec::new();
            for id in candidates(db, &words, project)? {
                found.extend(lookalike(db, id, &words)?);
            }
            found.retain(|item| item.likeness >= LEAST_LIKENESS);
            found.sort_by_key(|item| std::cmp::Reverse((item.likeness, item.id)));
            Ok(found)
        })
    }
}

fn weighed_words(db: &Connection, title: &str) -> SqlResult<Vec<Word>> {
    const COUNT: &str = "SELECT count(*) FROM (SELECT 1 FROM search(?) LIMIT ?)";
    let text = words::of(title);
    let distinct: BTreeSet<_> = text.split_whitespace().take(MOST_WORDS).collect();
    let forms: Vec<_> = distinct.into_iter().map(forms::of).collect();
    let terms: Vec<_> = forms.iter().map(|forms| Term::of(forms)).collect();
    let word = |((forms, term), rarity): ((_, &Term), f64)| {
        let count: u32 = db.value(COUNT, (term.expression(), COMMON as u32))?;
        Ok(Word { forms, count: count as usize, weight: rarity.min(HEAVIEST) })
    };
    forms.into_iter().zip(&terms).zip(rarities(db, &terms)?).map(word).collect()
}

/// Titles with every word, and the best of the items with any telling one.
fn candidates(db: &Connection, words: &[Word], project: Option<&str>) -> SqlResult<BTreeSet<u32>> {
    let facets = &Facets::new(db, &Narrowing::default(), project)?;
    let mut ids = BTreeSet::new();
    for (table, any) in [(Table::Titles, false), (Table::Search, true)] {
        let chosen = words.iter().filter(|word| word.count > 0 && (!any || word.count < COMMON));
        let terms = &Vec::from_iter(chosen.map(|word| Term::of(&word.forms)));
        if !terms.is_empty() {
            let best = Ranking { table, terms, any, facets, most: COMMON * 4 }.best(db)?;
            ids.extend(best.into_iter().filter_map(Document::item).take(CANDIDATES));
        }
    }
    Ok(ids)
}

fn lookalike(db: &Connection, id: u32, words: &[Word]) -> SqlResult<Option<Lookalike>> {
    const ITEM: &str = "
        SELECT items.title, type, state, project, substr(description, 1, 2000)
        FROM items JOIN texts USING (id) WHERE id = ?";
    db.first(ITEM, [id], |row| {
        let (title, body): (String, String) = (row.get(0)?, row.get(4)?);
        let likeness = likeness(words, &title, &body);
        Ok(Lookalike {
            id,
            likeness,
            title,
            kind: row.get(1)?,
            state: row.get(2)?,
            project: row.get(3)?,
        })
    })
}

/// How much of `words` an item has, less a little for what else its title says.
fn likeness(words: &[Word], title: &str, body: &str) -> u8 {
    let texts = [words::of(title), words::of(body)];
    let [title, body] = texts.each_ref().map(|it| it.split_whitespace().collect::<HashSet<_>>());
    let is_in =
        |word: &Word, text: &HashSet<&str>| word.forms.iter().any(|it| text.contains(&**it));
    let share = |word| if is_in(word, &title) { 1.0 } else { f64::from(is_in(word, &body)) / 2.0 };
    let had: f64 = words.iter().map(|word| word.weight * share(word)).sum();
    let all: f64 = words.iter().map(|word| word.weight).sum();
    let shared = words.iter().filter(|word| is_in(word, &title)).count();
    let focus = (shared as f64 / title.len().max(1) as f64).min(1.0);
    (100.0 * had / all * (0.6 + 0.4 * focus)).round() as u8
}
