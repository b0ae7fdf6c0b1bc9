//! Parses, checks and builds WIQL, the query language of work items.
//!
//! [`parse`] and the builder ([`Query::work_items`], [`field`]) give the same syntax tree, and
//! its `Display` is the only place where WIQL is written: values are quoted there, so a user's
//! text never becomes syntax.

mod ast;
mod build;
mod check;
mod dates;
mod days;
mod gap;
mod help;
mod layout;
mod lex;
mod links;
mod parse;
mod place;
mod print;
#[cfg(test)]
mod tests;

pub use ast::*;
pub use build::field;
pub use check::{FieldInfo, FieldType, check, mistakes};
pub use days::LooseDate;
pub use gap::{Gap, Slot, name_at};
pub use layout::format;
pub use lex::MAX_LENGTH;
pub use links::LinkFilter;
pub use parse::{parse, read};
pub use place::{Mistake, Span};
