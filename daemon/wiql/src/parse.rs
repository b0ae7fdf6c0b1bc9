//! The grammar of WIQL, a function for each rule.

mod condition;
mod cursor;
mod value;

pub(crate) use self::cursor::Cursor;
use crate::Slot;
use crate::ast::*;
use crate::place::Result;

pub fn parse(text: &str) -> ado_protocol::Result<Query> {
    read(text).map_err(|mistake| mistake.in_text(text))
}

/// Like [`parse`], for a caller that shows a mistake's place itself.
pub fn read(text: &str) -> Result<Query> {
    query(&mut Cursor::new(text)?)
}

pub(crate) fn query(input: &mut Cursor) -> Result<Query> {
    input.expect("SELECT")?;
    let columns = if input.eat("*") { Vec::new() } else { input.list(value::field)? };
    input.expect("FROM")?;
    let source = source(input)?;
    let filter = input.eat("WHERE").then(|| condition::condition(input)).transpose()?;

    let mut query = Query { columns, source, filter, ..Query::work_items() };
    // The closing clauses are met in every order.
    loop {
        if query.order.is_empty() && input.eat("ORDER BY") {
            query.order = input.list(order)?;
        } else if query.as_of.is_none() && input.eat("ASOF") {
            query.as_of = Some(value::value(input)?);
        } else if query.mode.is_empty() && input.eat("MODE") {
            query.mode = input.list_in_parentheses(mode)?;
        } else {
            return input.finish().map(|()| query);
        }
    }
}

fn source(input: &mut Cursor) -> Result<Source> {
    input.slot = Some(Slot::Source);
    input.name("WorkItems or WorkItemLinks", |name| match name.to_ascii_lowercase().as_str() {
        "workitems" | "workitem" | "issues" | "issue" => Some(Source::WorkItems),
        "workitemlinks" | "links" => Some(Source::WorkItemLinks),
        _ => None,
    })
}

fn order(input: &mut Cursor) -> Result<Order> {
    let field = value::field(input)?;
    let direction = Direction::ALL.iter().copied().find(|it| input.eat(it.spelling()));
    Ok(Order { field, direction: direction.unwrap_or(Direction::Ascending) })
}

fn mode(input: &mut Cursor) -> Result<Mode> {
    let modes: Vec<_> = Mode::ALL.iter().map(|mode| mode.spelling()).collect();
    input.slot = Some(Slot::Mode);
    input.name(&cursor::one_of(&modes), Mode::from_spelling)
}
