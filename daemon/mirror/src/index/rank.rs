//! BM25 over the newest matches, so that scoring takes no longer in a larger mirror.

use std::iter::repeat_n;

use rusqlite::{Connection, Row};

use super::{Document, Facets, occurrences};
use crate::store::{Sql, SqlResult};

/// How much a match counts in each column: facets, title, tags, body and comments.
const WEIGHTS: [f64; 5] = [0.0, 6.0, 4.0, 1.0, 0.6];
/// BM25's usual `k1` and `b`.
const SATURATION: f64 = 1.2;
const LENGTH_BIAS: f64 = 0.75;
/// How rare a term is, is judged on this many of the newest items.
const SAMPLE: u32 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Titles,
    Search,
}

/// FTS5 phrases that count as the same word.
#[derive(Clone, PartialEq)]
pub struct Term(Vec<String>);

impl Term {
    /// Each is words as [`crate::words`] gives them, and so is never syntax inside quotes.
    pub fn of(phrases: &[String]) -> Self {
        Self(phrases.iter().map(|words| format!("\"{words}\"")).collect())
    }

    /// Also matches `words` where the last of them only begins a word.
    pub fn or_start(mut self, words: &str) -> Self {
        self.0.push(format!("\"{words}\"*"));
        self
    }

    pub fn expression(&self) -> String {
        format!("({})", self.0.join(" OR "))
    }
}

/// How much each of `terms` tells: 0.7 for one that every item has, up to 6.9.
pub fn rarities(db: &Connection, terms: &[Term]) -> SqlResult<Vec<f64>> {
    let sql = "SELECT count(*), min(id) FROM (SELECT id FROM items ORDER BY id DESC LIMIT ?)";
    let sample: Option<(u32, Option<u32>)> = db.first(sql, [SAMPLE], |row| row.try_into())?;
    let (size, oldest) = sample.unwrap_or_default();
    let [first, last] = [u32::MAX, oldest.unwrap_or_default()].map(|id| Document::Item(id).rowid());
    let rarity = |term: &Term| {
        let sql = "SELECT count(*) FROM search(?) WHERE rowid BETWEEN ? AND ?";
        let count: u32 = db.value(sql, (term.expression(), first, last))?;
        Ok((1.0 + f64::from(size.max(1)) / f64::from(count.max(1))).ln())
    };
    terms.iter().map(rarity).collect()
}

pub struct Ranking<'a> {
    pub table: Table,
    pub terms: &'a [Term],
    /// Whether one of the terms is enough.
    pub any: bool,
    pub facets: &'a Facets,
    /// Only this many of the newest items that match are scored, and as many pages.
    pub most: usize,
}

/// A row that matches.
struct Match {
    document: Document,
    length: f64,
    /// For each term, its weighted count.
    frequencies: Vec<f64>,
}

impl Ranking<'_> {
    /// The best first, and among equals the newest.
    pub fn best(&self, db: &Connection) -> SqlResult<Vec<Document>> {
        let mut matches = Vec::new();
        if !self.gather(db, Document::Page(u32::MAX), &mut matches)? {
            self.gather(db, Document::Item(u32::MAX), &mut matches)?;
        }
        // Titles seldom repeat a word, so there it would not change the order.
        let rarities = match self.table == Table::Search && self.terms.len().min(matches.len()) > 1
        {
            true => rarities(db, self.terms)?,
            false => vec![1.0; self.terms.len()],
        };
        let usual = matches.iter().map(|it| it.length).sum::<f64>() / matches.len() as f64;
        let mut scored: Vec<_> =
            matches.iter().map(|it| (it.score(&rarities, usual), it.document)).collect();
        scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        Ok(scored.into_iter().map(|(_, document)| document).collect())
    }

    /// Adds the matches from `first` on. False if too many pages kept it from reaching the items.
    fn gather(&self, db: &Connection, first: Document, into: &mut Vec<Match>) -> SqlResult<bool> {
        let sql = match self.table {
            Table::Titles => "SELECT rowid, occurrences(titles) FROM titles(?) WHERE rowid >= ?",
            Table::Search => "SELECT rowid, occurrences(search) FROM search(?) WHERE rowid >= ?",
        };
        // FTS5 numbers phrases as they stand in the expression, where those of facets come last.
        let terms = self.terms.iter().enumerate();
        let term_of: Vec<_> = terms.flat_map(|(at, term)| repeat_n(at, term.0.len())).collect();
        let read = |row: &Row| {
            let (length, found) = occurrences::read(row.get_ref(1)?.as_blob()?);
            let mut frequencies = vec![0.0; self.terms.len()];
            for (phrase, column) in found {
                if let Some((term, weight)) = term_of.get(phrase).zip(WEIGHTS.get(column)) {
                    frequencies[*term] += weight;
                }
            }
            Ok(Match { document: Document::at(row.get(0)?), length: length as f64, frequencies })
        };
        let (mut statement, mut counts) = (db.prepare_cached(sql)?, [0; 2]);
        for found in statement.query_map((self.expression(), first.rowid()), read)? {
            let is_item = into.push_mut(found?).document.item().is_some();
            counts[usize::from(is_item)] += 1;
            if counts.contains(&self.most) {
                return Ok(is_item);
            }
        }
        Ok(true)
    }

    fn expression(&self) -> String {
        let terms: Vec<_> = self.terms.iter().map(Term::expression).collect();
        let words = format!("({})", terms.join(if self.any { " OR " } else { " AND " }));
        [&[words], &self.facets.0[..]].concat().join(" AND ")
    }
}

impl Match {
    fn score(&self, rarities: &[f64], usual_length: f64) -> f64 {
        let half = SATURATION * (1.0 - LENGTH_BIAS + LENGTH_BIAS * self.length / usual_length);
        let terms = self.frequencies.iter().zip(rarities);
        terms.map(|(frequency, rarity)| rarity * frequency / (frequency + half)).sum()
    }
}
