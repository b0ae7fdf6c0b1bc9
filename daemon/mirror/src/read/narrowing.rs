//! Why the filter flags of a local command may have left nothing.

use std::collections::BTreeSet;
use std::slice;

use ado_protocol::mirror::Narrowing;
use ado_protocol::{Error, Result};

use crate::Mirror;
use crate::index::{Facet, Facets};
use crate::store::Sql;

impl Mirror {
    /// A sentence for each value that no item has, which is likely to be misspelt.
    pub fn unknown_values(&self, narrowing: &Narrowing) -> Result<Vec<String>> {
        self.read(|db| {
            let mut sentences = Vec::new();
            for (facet, values) in Facets::asked(narrowing) {
                for value in values {
                    if Facets::of(db, [(facet, slice::from_ref(value))])?.admit_any(db)? {
                        continue;
                    }
                    let (noun, column) = noun_and_column(facet);
                    let sql = format!("SELECT DISTINCT {column} FROM items");
                    let known: Vec<String> = db.column(&sql, [])?;
                    let known: BTreeSet<_> =
                        known.iter().flat_map(|it| it.split_terminator(',')).collect();
                    let unknown =
                        Error::not_found(format!("no local item has the {noun} `{value}`"));
                    let Error { message, hint, .. } = unknown.suggest(value, known);
                    sentences.push(Vec::from_iter([message].into_iter().chain(hint)).join("; "));
                }
            }
            Ok(sentences)
        })
    }
}

fn noun_and_column(facet: Facet) -> (&'static str, &'static str) {
    match facet {
        Facet::Project => ("project", "project"),
        Facet::Type => ("type", "type"),
        Facet::State => ("state", "state"),
        Facet::Area => ("area", "area"),
        Facet::Assignee => ("assignee", "assignee"),
        Facet::Tag => ("tag", "tags"),
    }
}
