//! A query on several lines: a clause each, and a line for each column and comparison.

use crate::ast::*;
use crate::lex::{Kind, tokens};
use crate::print::joined;
use crate::read;

const WIDEST_INDENT: usize = 16;

/// `None` if `text` is not a query. It keeps its kind of line ending, and its byte order mark.
pub fn format(text: &str, indent: &str) -> Option<String> {
    let Query { columns, source, filter, order, as_of, mode } = read(text).ok()?;
    let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let indent = &indent[..indent.floor_char_boundary(WIDEST_INDENT)];
    let layout = Layout { indent, newline: if is_crlf { "\r\n" } else { "\n" } };
    let (next, between) = (layout.line(1), format!(",{}", layout.line(1)));
    let mut clauses = vec![match &columns[..] {
        [] => "SELECT *".into(),
        columns => format!("SELECT{next}{}", joined(columns, &between)),
    }];
    clauses.push(format!("FROM {}", source.spelling()));
    clauses.extend(filter.map(|it| format!("WHERE{next}{}", layout.condition(&it, 1))));
    clauses.extend((!order.is_empty()).then(|| format!("ORDER BY {}", joined(&order, ", "))));
    clauses.extend(as_of.map(|it| format!("ASOF {it}")));
    let modes = joined(mode.iter().map(|it| it.spelling()), ", ");
    clauses.extend((!mode.is_empty()).then(|| format!("MODE ({modes})")));
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    with_numbers_of(text, &format!("{mark}{}{}", clauses.join(layout.newline), layout.newline))
}

/// Spells each number as `original` does: in a title, `1.10` is not `1.1`.
fn with_numbers_of(original: &str, formatted: &str) -> Option<String> {
    let numbers = |text| Some(tokens(text).ok()?.into_iter().filter(|it| it.kind == Kind::Number));
    let (mut written, mut spelled, mut copied) = (numbers(original)?, String::new(), 0);
    for printed in numbers(formatted)? {
        let same = written.find(|it| it.text.parse::<f64>() == printed.text.parse())?;
        spelled.extend([&formatted[copied..printed.span.start], same.text]);
        copied = printed.span.end;
    }
    Some(spelled + &formatted[copied..])
}

struct Layout<'a> {
    indent: &'a str,
    newline: &'a str,
}

impl Layout<'_> {
    /// Begins a line.
    fn line(&self, depth: usize) -> String {
        self.newline.to_owned() + &self.indent.repeat(depth)
    }

    fn condition(&self, condition: &Condition, depth: usize) -> String {
        let all = |parts: &[Condition], word| {
            let terms: Vec<_> = parts.iter().map(|part| self.term(part, depth)).collect();
            terms.join(&format!("{}{word} ", self.line(depth)))
        };
        match condition {
            Condition::All(parts) => all(parts, "AND"),
            Condition::Any(parts) => all(parts, "OR"),
            other => self.term(other, depth),
        }
    }

    fn term(&self, condition: &Condition, depth: usize) -> String {
        match condition {
            Condition::All(_) | Condition::Any(_) => {
                let inner = self.condition(condition, depth + 1);
                format!("({}{inner}{})", self.line(depth + 1), self.line(depth))
            }
            Condition::Not(inner) => format!("NOT {}", self.term(inner, depth)),
            Condition::Ever(inner) => format!("EVER {}", self.term(inner, depth)),
            Condition::Comparison(comparison) => comparison.to_string(),
        }
    }
}
