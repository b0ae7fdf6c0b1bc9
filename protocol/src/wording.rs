//! Counts, sizes, slugs and long texts, worded the same wherever they are shown.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// "1 item", "2 items".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn size(bytes: u64) -> String {
    match bytes as f64 / 1024.0 {
        ..1.0 => format!("{bytes} B"),
        kilobytes @ ..1024.0 => format!("{kilobytes:.1} KB"),
        kilobytes => format!("{:.1} MB", kilobytes / 1024.0),
    }
}

/// The runs of letters and digits.
pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Its words between hyphens, which no shell, address or file system wants quoted.
pub fn slug(text: &str) -> String {
    Vec::from_iter(words_of(text)).join("-")
}

/// The first `most` characters, and a mark if there were more.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    text.char_indices()
        .nth(most)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// At most `columns` wide, with the mark of a cut.
pub fn fitted(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or_default();
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
