//! Splits WIQL into tokens.

use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, delimited, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::stream::Location;
use winnow::token::{one_of, take_till, take_while};
use winnow::{LocatingSlice, Parser};

use crate::place::Result;
use crate::{Field, Mistake, Span};

/// The service's limit on a query, in UTF-16 code units.
pub const MAX_LENGTH: usize = 32 * 1024;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    /// As written, except that a bracketed name has lost its brackets.
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a bare name, dots included.
    Word,
    Bracketed,
    Quoted,
    Number,
    Macro,
    Symbol,
}

pub fn is_too_long(text: &str) -> bool {
    text.len() > MAX_LENGTH && text.encode_utf16().nth(MAX_LENGTH).is_some()
}

pub fn tokens(text: &str) -> Result<Vec<Token<'_>>> {
    if is_too_long(text) {
        let problem = format!("the query is longer than the limit of {MAX_LENGTH} characters");
        return Err(Span::default().mistake(problem).hint("split it into several queries"));
    }
    let mut input = LocatingSlice::new(text);
    let mut tokens = Vec::new();
    while blank(&mut input).is_ok() && !input.is_empty() {
        let start = input.current_token_start();
        let ((kind, text), span) =
            token.with_span().parse_next(&mut input).map_err(|_| unreadable(text, start))?;
        tokens.push(Token { kind, text, span: span.into() });
    }
    Ok(tokens)
}

impl Token<'_> {
    /// Whether this is the given keyword or symbol.
    pub fn is(&self, spelling: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && self.text.eq_ignore_ascii_case(spelling)
    }

    /// What a quoted token says.
    pub fn unquoted(&self) -> String {
        let (quote, rest) = self.text.split_at(1);
        rest[..rest.len() - 1].replace(&quote.repeat(2), quote)
    }
}

type Input<'a> = LocatingSlice<&'a str>;
type Lexed<T> = winnow::Result<T, EmptyError>;

fn token<'a>(input: &mut Input<'a>) -> Lexed<(Kind, &'a str)> {
    let bracketed = delimited('[', take_till(1.., Field::forbids), ']');
    alt((
        bracketed.map(|name| (Kind::Bracketed, name)),
        alt((quoted('\''), quoted('"'))).map(|text| (Kind::Quoted, text)),
        number.map(|text| (Kind::Number, text)),
        preceded('@', word).take().map(|text| (Kind::Macro, text)),
        word.map(|text| (Kind::Word, text)),
        symbol.map(|text| (Kind::Symbol, text)),
    ))
    .parse_next(input)
}

fn blank<'a>(input: &mut Input<'a>) -> Lexed<&'a str> {
    take_while(0.., |c: char| c.is_whitespace() || c == '\u{feff}').parse_next(input)
}

/// A doubled quote reads as two strings that touch.
fn quoted<'a>(quote: char) -> impl Parser<Input<'a>, &'a str, EmptyError> {
    repeat::<_, _, (), _, _>(1.., (quote, take_till(0.., quote), quote)).take()
}

fn number<'a>(input: &mut Input<'a>) -> Lexed<&'a str> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    (digits, opt(exponent)).take().parse_next(input)
}

fn word<'a>(input: &mut Input<'a>) -> Lexed<&'a str> {
    let first = one_of(|c: char| c.is_alphabetic() || c == '_');
    let rest = take_while(0.., |c: char| c.is_alphanumeric() || matches!(c, '_' | '.'));
    (first, rest).take().parse_next(input)
}

fn symbol<'a>(input: &mut Input<'a>) -> Lexed<&'a str> {
    let double = alt(("<>", "!=", "<=", "=<", ">=", "=>", "==", "&&", "||"));
    let single = one_of(['=', '<', '>', '(', ')', ',', '.', '*', '+', '-', ';']).take();
    alt((double, single)).parse_next(input)
}

fn unreadable(text: &str, start: usize) -> Mistake {
    let character = text[start..].chars().next().unwrap_or_default();
    let span = Span::from(start..start + character.len_utf8());
    let unexpected = || span.mistake(format!("unexpected character {character:?}"));
    match character {
        '\'' | '"' => span
            .mistake("expected a closing quote for this text")
            .hint("a quote inside text is written twice: 'O''Brien'"),
        '[' => span.mistake("expected a field's name and a closing `]`"),
        '‘' | '’' | '“' | '”' | '`' => {
            unexpected().hint("put text in straight quotes: 'Active'")
        }
        _ => unexpected().hint("text, paths and dates go in quotes"),
    }
}
