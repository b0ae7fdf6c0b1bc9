//! Finds the places in HTML where somebody typed a mention.

use ado_protocol::is_guid;

use crate::to_plain;
use crate::tokens::prose;

/// No name or address is longer, even spelled in entities.
const REACH: usize = 320;

pub struct Typed {
    /// Where the `@` is.
    pub at: usize,
    pub form: Form,
}

pub enum Form {
    /// An address, `DOMAIN\name` or an id, which ends at `end`.
    Key { key: String, end: usize, bracketed: bool },
    /// Text that starts with a name of unknown length.
    Name(Text),
}

/// Text with its entities decoded.
pub struct Text {
    pub decoded: String,
    /// Where each byte of `decoded`, and its end, is in the HTML.
    offsets: Vec<usize>,
}

/// In order, and not overlapping.
pub fn find(html: &str) -> impl Iterator<Item = Typed> {
    let signs = prose(html).into_iter().flat_map(|prose| {
        html[prose.clone()].match_indices('@').map(move |(at, _)| (prose.start + at, prose.end))
    });
    let mut free = 0;
    signs.filter_map(move |(at, prose_end)| {
        if at < free
            || continues_word(&html[html.floor_char_boundary(at.saturating_sub(REACH))..at])
        {
            return None;
        }
        let reach = html.floor_char_boundary(at + REACH);
        let form = bracketed(&html[..reach], at + 1)
            .or_else(|| bare(Text::decode(&html[..reach.min(prose_end)], at + 1)))?;
        if let Form::Key { end, .. } = form {
            free = end;
        }
        Some(Typed { at, form })
    })
}

/// Whether an `@` after this is part of an address, a URL or `@@`.
fn continues_word(before: &str) -> bool {
    let word = before.rsplit(|c: char| c.is_whitespace() || c == '>').next().unwrap_or(before);
    word.contains("://") || word.ends_with(|c: char| c.is_ascii_alphanumeric() || "_@".contains(c))
}

/// `@<key>` as it is typed into HTML, and as Markdown renders it with an id or an address.
fn bracketed(html: &str, start: usize) -> Option<Form> {
    let rest = &html[start..];
    let within = |open: &str, close: &str| {
        let (inside, after) = rest.strip_prefix(open)?.split_once(close)?;
        let key = inside.rsplit('>').next()?;
        let is_key = is_guid(key) || key_length(key) == Some(key.len());
        is_key.then(|| Form::Key {
            key: key.into(),
            end: html.len() - after.len(),
            bracketed: true,
        })
    };
    within("<a href=\"mailto:", "</a>")
        .or_else(|| within("&lt;", "&gt;"))
        .or_else(|| within("<", ">"))
}

fn bare(text: Text) -> Option<Form> {
    if let Some(length) = key_length(&text.decoded) {
        let (key, end) = (text.decoded[..length].into(), text.offset(length));
        return Some(Form::Key { key, end, bracketed: false });
    }
    let after_word = text.decoded.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
    let is_package =
        after_word.strip_prefix('/').is_some_and(|name| name.starts_with(char::is_alphanumeric));
    (text.decoded.starts_with(char::is_alphabetic) && !is_package).then_some(Form::Name(text))
}

/// The length of the address or `DOMAIN\name` that `text` starts with.
fn key_length(text: &str) -> Option<usize> {
    let after = |text: &'_ str, symbols: &str| {
        text.find(|c: char| !c.is_ascii_alphanumeric() && !symbols.contains(c))
            .unwrap_or(text.len())
    };
    let first = after(text, "._%+'-");
    let rest = text[first..].strip_prefix(['@', '\\'])?;
    let second = rest[..after(rest, "._-")].trim_end_matches(['.', '_', '-']).len();
    (first > 0 && second > 0).then_some(first + 1 + second)
}

impl Text {
    /// From `start` to the end of its line. An address has one `@`, and stopping at the next keeps
    /// a text that is full of them from being decoded over and over.
    fn decode(html: &str, start: usize) -> Self {
        let end = html[start..].match_indices('@').nth(1).map_or(html.len(), |(at, _)| start + at);
        let html = &html[..end];
        let (mut decoded, mut offsets, mut at) = (String::new(), Vec::new(), start);
        while let Some(next) = html[at..].chars().next().filter(|next| *next != '\n') {
            let (meaning, length) = entity(&html[at..]).unwrap_or((next, next.len_utf8()));
            decoded.push(meaning);
            offsets.resize(decoded.len(), at);
            at += length;
        }
        offsets.push(at);
        Self { decoded, offsets }
    }

    pub fn offset(&self, length: usize) -> usize {
        self.offsets[length]
    }
}

/// The character that `html` starts with an entity for, and the entity's length.
fn entity(html: &str) -> Option<(char, usize)> {
    let name = html.strip_prefix('&')?;
    let length = name.find(|c: char| !c.is_ascii_alphanumeric() && c != '#')? + "&;".len();
    let spelling = html.get(..length).filter(|it| it.ends_with(';'))?;
    Some((to_plain(spelling).parse().ok()?, length))
}
