//! Keeps text from being read as markup.

use ado_protocol::clean;

/// For the text and the attributes of XML and HTML.
pub(crate) fn xml(text: &str) -> String {
    escaped(text, |character| match character {
        '&' => Some("&amp;".into()),
        '<' => Some("&lt;".into()),
        '>' => Some("&gt;".into()),
        '"' => Some("&quot;".into()),
        _ => None,
    })
}

/// These are text in Markdown, in HTML, and in HTML inside Markdown.
pub(crate) fn entities(text: &str) -> String {
    escaped(&clean(text), |it| {
        let is_special = it.is_ascii_punctuation() && !",/%".contains(it) || it == '\n';
        is_special.then(|| format!("&#{};", u32::from(it)))
    })
}

pub(crate) fn escaped(text: &str, escape: impl Fn(char) -> Option<String>) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match escape(character) {
            Some(spelling) => escaped += &spelling,
            None => escaped.push(character),
        }
    }
    escaped
}
