//! Mentions of people: linking those that were typed, and reading those that the service stores.

mod names;
mod stored;
#[cfg(test)]
mod tests;
mod typed;

use std::collections::BTreeSet;

use ado_protocol::identity::Person;
use pulldown_cmark::Event;
pub use stored::{ids_in_markdown, is_mentioned, with_names};

use crate::edit::edit;
use crate::tokens::MENTION_ATTRIBUTE;
use typed::Form;

/// One mention as it was typed, without its `@`, and whom it could mean.
#[derive(Debug, PartialEq)]
pub struct Mention<'a> {
    pub typed: String,
    /// It was linked if this is exactly one person.
    pub people: Vec<&'a Person>,
}

/// The names, addresses and ids to look up so that [`link`] knows everyone whom `html` could mean.
pub fn searches(html: &str) -> BTreeSet<String> {
    let searches = typed::find(html).flat_map(|typed| match typed.form {
        Form::Key { key, .. } => vec![key],
        Form::Name(text) => names::searches(&text.decoded),
    });
    searches.map(|search| search.to_lowercase()).collect()
}

/// Turns each mention that means exactly one of `people` into the anchor that notifies them.
pub fn link<'a>(html: &str, people: &'a [Person]) -> (String, Vec<Mention<'a>>) {
    let (mut edits, mut mentions) = (Vec::new(), Vec::new());
    for typed::Typed { at, form } in typed::find(html) {
        let (mention, end, otherwise) = match form {
            Form::Key { key, end, bracketed } => {
                let has_key = |person: &&Person| {
                    [&person.id, &person.unique_name].iter().any(|it| it.eq_ignore_ascii_case(&key))
                };
                // Left as it is, the service would take it for a tag and drop it.
                let visible = bracketed.then(|| escape(&format!("@<{key}>")));
                (
                    Mention { people: people.iter().filter(has_key).collect(), typed: key },
                    end,
                    visible,
                )
            }
            Form::Name(text) => {
                let (length, people) = names::longest_run(&text.decoded, people);
                (
                    Mention { typed: text.decoded[..length].into(), people },
                    text.offset(length),
                    None,
                )
            }
        };
        let replacement = match mention.people[..] {
            [person] => Some(anchor(person)),
            _ => otherwise,
        };
        edits.extend(replacement.map(|replacement| (at..end, replacement)));
        mentions.push(mention);
    }
    (edit(html, edits.iter().map(|(range, text)| (range.clone(), text.as_str()))), mentions)
}

fn anchor(Person { id, display_name, .. }: &Person) -> String {
    let (id, name) = (id.replace(|c: char| !c.is_alphanumeric(), "-"), escape(display_name));
    format!(r##"<a href="#" {MENTION_ATTRIBUTE}="version:2.0,{id}">@{name}</a>"##)
}

fn escape(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, std::iter::once(Event::Text(text.into())));
    html
}
