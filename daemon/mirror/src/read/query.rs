//! Turns what a user typed into terms for the index. Only words reach it, so nothing typed is ever
//! syntax.

use ado_protocol::{Error, Result};
use rusqlite::Connection;

use super::forms;
use crate::index::{Term, completions};
use crate::store::SqlResult;
use crate::words;

const MOST_WORDS: usize = 200;
/// A shorter prefix would match most of the index.
const SHORTEST_PREFIX: usize = 3;
/// Up to this many words with a prefix are named one by one. Given the prefix, FTS5 would merge
/// all their rows before it looks at any.
const MOST_COMPLETIONS: usize = 64;

pub struct Query(Vec<Run>);

/// Words that must stand together: a quoted phrase, or the parts of something like `HTTP-502`.
struct Run {
    words: String,
    quoted: bool,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self> {
        let pieces: Vec<_> = text.split(['"', '“', '”']).collect();
        let mut runs = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            // A quote that is never closed is only punctuation.
            if index % 2 == 1 && index + 1 < pieces.len() {
                runs.push(Run::new(piece, true));
            } else {
                runs.extend(piece.split_whitespace().map(|text| Run::new(text, false)));
            }
        }
        runs.retain(|run| !run.words.is_empty());
        match runs.iter().map(|run| run.words.split(' ').count()).sum() {
            0 => Err(Error::bad_input("the query has no letters or digits to search for")
                .hint("`ado grep` finds punctuation and symbols")),
            1..=MOST_WORDS => Ok(Self(runs)),
            _ => Err(Error::bad_input(format!("the query has more than {MOST_WORDS} words"))
                .hint("search for its most telling words")),
        }
    }

    /// Each in any of its forms.
    pub fn whole_words(&self) -> Vec<Term> {
        self.0.iter().map(|run| Term::of(&run.forms())).collect()
    }

    /// Like [`Self::whole_words`], but each may also be the start of a word.
    pub fn prefixes(&self, db: &Connection) -> SqlResult<Vec<Term>> {
        self.0.iter().map(|run| run.completed(db)).collect()
    }
}

impl Run {
    fn new(text: &str, quoted: bool) -> Self {
        Self { words: words::of(text).trim_end().into(), quoted }
    }

    fn forms(&self) -> Vec<String> {
        if self.quoted { vec![self.words.clone()] } else { forms::of(&self.words) }
    }

    fn completed(&self, db: &Connection) -> SqlResult<Term> {
        let (before, last) = self.words.split_at(self.words.rfind(' ').map_or(0, |at| at + 1));
        let mut forms = self.forms();
        // A number is whole: 502 is not the start of 5021.
        let is_long = last.chars().count() >= SHORTEST_PREFIX && last.contains(char::is_alphabetic);
        if is_long && !self.quoted {
            let Some(words) = completions(db, last, MOST_COMPLETIONS)? else {
                return Ok(Term::of(&forms).or_start(&self.words));
            };
            forms.extend(words.iter().map(|word| format!("{before}{word}")));
            forms.sort();
            forms.dedup();
        }
        Ok(Term::of(&forms))
    }
}
