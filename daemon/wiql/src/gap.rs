//! What belongs at the cursor, in a query that is still being written. The parser itself says:
//! it is run on the text before the cursor, and asked what it tried there.

use crate::lex::{Kind, is_too_long, tokens};
use crate::parse::{Cursor, query};
use crate::{Field, Span};

#[derive(Debug, Default)]
pub struct Gap {
    /// What a completion replaces.
    pub span: Span,
    pub keywords: Vec<&'static str>,
    pub slot: Option<Slot>,
    /// The field that an operator or a value would be for.
    pub subject: Option<Field>,
}

/// A place that takes more than fixed keywords.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Field,
    Operator,
    Value,
    /// After `IN`.
    List,
    Source,
    Mode,
}

/// `NOT CONTAINS` comes before `WORDS`.
const LONGEST_LEAD: usize = 2;

impl Gap {
    pub fn at(text: &str, offset: usize) -> Self {
        let offset = text.floor_char_boundary(offset);
        if is_too_long(text) {
            return Self { span: (offset..offset).into(), ..Self::default() };
        }
        let span = begun(text, offset);
        let Ok(mut input) = Cursor::new(&text[..span.start]) else {
            return Self { span, ..Self::default() };
        };
        _ = query(&mut input);
        // The first words of a phrase such as `ORDER BY` mean nothing to the parser yet.
        let lead = input.rest();
        if lead.len() > LONGEST_LEAD || lead.iter().any(|token| token.kind != Kind::Word) {
            let slot = text[span.start..offset].starts_with('[').then_some(Slot::Field);
            return Self { span, slot, ..Self::default() };
        }
        let span = lead.first().map_or(span, |first| first.span.to(span));
        input.tried.retain(|phrase| phrase.starts_with(char::is_alphabetic));
        Self { span, keywords: input.tried, slot: input.slot, subject: input.subject }
    }
}

/// The token that is being typed at `offset`, with whatever of it follows.
fn begun(text: &str, offset: usize) -> Span {
    let (before, after) = text.split_at(offset);
    let start = match tokens(before) {
        Ok(tokens) => (tokens.last())
            .filter(|it| it.span.end == offset && matches!(it.kind, Kind::Word | Kind::Macro))
            .map_or(offset, |it| it.span.start),
        // An open quote or bracket, or a lone `@`. Text with a doubled quote is begun before it.
        Err(open) => match tokens(&before[..open.span.start]).unwrap_or_default().last() {
            Some(it) if it.kind == Kind::Quoted && it.span.end == open.span.start => it.span.start,
            _ => open.span.start,
        },
    };
    let line = after.lines().next().unwrap_or_default();
    let through = |close| line.find(close).map(|at| at + 1);
    let rest = match before[start..].chars().next() {
        Some('[') => through(']').filter(|end| !line[..*end].contains('[')),
        Some(quote @ ('\'' | '"')) => {
            through(quote).filter(|_| line.matches(quote).count() % 2 == 1)
        }
        Some(_) => {
            line.find(|it: char| !it.is_alphanumeric() && !"._".contains(it)).or(Some(line.len()))
        }
        None => None,
    };
    (start..offset + rest.unwrap_or(0)).into()
}

/// The field's name or the macro at `offset`, even if the text after it cannot be read.
pub fn name_at(text: &str, offset: usize) -> Option<(Span, &str)> {
    let readable = tokens(text).or_else(|mistake| tokens(&text[..mistake.span.start])).ok()?;
    let token = readable.into_iter().find(|it| (it.span.start..it.span.end).contains(&offset))?;
    matches!(token.kind, Kind::Word | Kind::Bracketed | Kind::Macro)
        .then_some((token.span, token.text))
}
