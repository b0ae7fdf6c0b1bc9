//! Takes the power out of characters that a terminal or a spreadsheet would obey.

use std::borrow::Cow;

/// Controls, the marks that reorder what follows them, and the two that XML cannot hold.
pub fn is_active(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
    reorders || breaks_xml || (character.is_control() && !matches!(character, '\n' | '\t'))
}

pub fn clean(text: &str) -> Cow<'_, str> {
    if text.contains(is_active) { text.replace(is_active, "").into() } else { text.into() }
}

/// Clean, and with one space wherever there were spaces or line breaks.
pub fn one_line(text: &str) -> String {
    let words = text.split_whitespace().map(clean).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// For what a person says yes to: a character that acts or hides is shown, and not dropped.
pub fn spelt_out(text: &str) -> String {
    let hides = |it| matches!(it, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}');
    let spell = |it: char| match is_active(it) || hides(it) {
        true => it.escape_default().to_string(),
        false => it.into(),
    };
    text.chars().map(spell).collect()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let text = clean(text);
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number();
    if is_formula { format!("'{text}").into() } else { text }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_break_of_any_kind_leaves_one_space() {
        assert_eq!(super::one_line(" a\rb\r\n\tc \u{7} \u{202e}d\n"), "a b c d");
    }
}
