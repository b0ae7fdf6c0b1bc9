//! Mentions as the service stores them: an anchor in HTML, and `@<id>` in Markdown.

use std::ops::Range;

use ado_protocol::identity::Person;
use ado_protocol::is_guid;
use pulldown_cmark::{Event, Tag};

use crate::edit::edit;
use crate::html::parser;
use crate::to_plain;
use crate::tokens::{MENTION_ATTRIBUTE, PERSON_MENTION, Token, scan};

const ID_LENGTH: usize = 36;

pub fn ids_in_markdown(markdown: &str) -> impl Iterator<Item = &str> {
    in_markdown(markdown).into_iter().map(|(_, id)| id)
}

/// Writes `@Name` for each `@<id>` that is one of `people`.
pub fn with_names(markdown: &str, people: &[Person]) -> String {
    let named = in_markdown(markdown).into_iter().filter_map(|(range, id)| {
        let person = people.iter().find(|person| person.id.eq_ignore_ascii_case(id))?;
        Some((range, person.display_name.as_str()))
    });
    edit(markdown, named)
}

/// Goes by id. Only a text that links nobody is searched for `@Name` and `@address`.
pub fn is_mentioned(person: &Person, text: &str, is_markdown: bool) -> bool {
    let mut ids = in_anchors(text);
    if is_markdown {
        ids.extend(ids_in_markdown(text).map(Into::into));
    }
    if !ids.is_empty() {
        return ids.iter().any(|id| id.eq_ignore_ascii_case(&person.id));
    }
    let text = if is_markdown { text.to_lowercase() } else { to_plain(text).to_lowercase() };
    let names = [&person.display_name, &person.unique_name].into_iter();
    names.filter(|name| !name.is_empty()).any(|name| {
        let mention = format!("@{}", name.to_lowercase());
        text.split(&mention).skip(1).any(|after| !after.starts_with(char::is_alphanumeric))
    })
}

fn in_anchors(html: &str) -> Vec<String> {
    let mut ids = Vec::new();
    scan(html, |token| {
        if let Token::Attribute { name, value } = token
            && name == MENTION_ATTRIBUTE.as_bytes()
            && value.starts_with(PERSON_MENTION.as_bytes())
        {
            ids.extend(String::from_utf8_lossy(value).split(',').nth(1).map(|id| id.trim().into()));
        }
    });
    ids
}

/// Each id outside code, and where it is with its brackets.
fn in_markdown(markdown: &str) -> Vec<(Range<usize>, &str)> {
    let mut found: Vec<_> = (markdown.match_indices("@<"))
        .filter_map(|(at, _)| {
            let (id, after) = markdown[at + 2..].split_at_checked(ID_LENGTH)?;
            (is_guid(id) && after.starts_with('>')).then_some((at + 1..at + ID_LENGTH + 3, id))
        })
        .collect();
    if !found.is_empty() {
        let mut code = parser(markdown)
            .into_offset_iter()
            .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
            .peekable();
        found.retain(|(Range { start, .. }, _)| {
            while code.next_if(|(_, code)| code.end <= *start).is_some() {}
            code.peek().is_none_or(|(_, code)| !code.contains(start))
        });
    }
    found
}
