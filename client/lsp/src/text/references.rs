//! What looks like a reference in a stretch of prose. The daemon says whether it is one.

use std::ops::Range;

use super::Syntax;

/// How far before a sign or the cursor anything is looked for, so that a long line costs no more.
const REACH: usize = 64;
const LONGEST_ID: usize = 9;
const TODO_WORDS: [&str; 6] = ["TODO", "FIXME", "HACK", "XXX", "Todo", "todo"];

/// Where each one is in `line`.
pub fn all(line: &str, prose: Range<usize>, syntax: Syntax) -> impl Iterator<Item = Range<usize>> {
    let (line, mut from) = (&line[..prose.end], prose.start);
    std::iter::from_fn(move || {
        loop {
            let at = from + line.as_bytes()[from..].iter().position(|it| b"#!:".contains(it))?;
            let is_colon = line[at..].starts_with(':');
            let found = if is_colon { url(line, from, at) } else { number(line, from, at, syntax) };
            from = found.as_ref().map_or(at + 1, |span| span.end);
            // A hub begins with an underscore. Any other URL only hides its `#fragment`.
            if found.as_ref().is_some_and(|span| !is_colon || line[span.clone()].contains("/_")) {
                return found;
            }
        }
    })
}

/// With `ab#` as `AB#`.
pub fn spelled(reference: &str) -> String {
    match reference.split_at_checked(3) {
        Some((sign, rest)) if sign.eq_ignore_ascii_case("AB#") => format!("AB#{rest}"),
        _ => reference.into(),
    }
}

fn url(line: &str, from: usize, colon: usize) -> Option<Range<usize>> {
    let scheme = ["https", "http"].into_iter().find(|it| line[from..colon].ends_with(it))?;
    let rest = line[colon..].strip_prefix("://")?;
    let is_within =
        |it: char| it.is_alphanumeric() || it.is_ascii_graphic() && !"<>\"'`)]|".contains(it);
    let rest = &rest[..rest.find(|it| !is_within(it)).unwrap_or(rest.len())];
    // A sentence can go on without a space, in some scripts.
    let is_outside = |it: char| !it.is_ascii() || ".,;:!?*_".contains(it);
    Some(colon - scheme.len()..colon + 3 + rest.trim_end_matches(is_outside).len())
}

fn number(line: &str, from: usize, sign: usize, syntax: Syntax) -> Option<Range<usize>> {
    let digits = line[sign + 1..].bytes().take_while(u8::is_ascii_digit).count();
    let end = sign + 1 + digits;
    let goes_on = match line.as_bytes()[end..] {
        [b'.' | b',', b'0'..=b'9', ..] | [b'-', b'a'..=b'z', ..] => true,
        // The text of a link to somewhere else.
        [b']', b'(', ..] => true,
        [next, ..] => next.is_ascii_alphanumeric() || next == b'_',
        [] => false,
    };
    if goes_on || !(1..=LONGEST_ID).contains(&digits) || line[sign + 1..].starts_with('0') {
        return None;
    }
    let start = start(line, from, sign)?;
    let may_be_colour = line[start..].starts_with('#') && matches!(digits, 3 | 4 | 6 | 8);
    (!may_be_colour || !wants_colour(&line[..start], syntax)).then_some(start..end)
}

/// Where a reference with this sign starts, unless the sign is part of something else, such as
/// `C#`, `&#38;`, `repo#12`, `](#anchor)` or an address.
fn start(line: &str, from: usize, sign: usize) -> Option<usize> {
    let has_prefix = line[sign..].starts_with('#')
        && line.as_bytes()[from..sign]
            .last_chunk()
            .is_some_and(|it: &[u8; 2]| it.eq_ignore_ascii_case(b"AB"));
    let start = if has_prefix { sign - 2 } else { sign };
    let is_attached = match line.as_bytes()[..start] {
        [.., b']', b'('] | [.., b'=', b'"' | b'\''] => true,
        [.., b'0'..=b'9', b'/'] => false,
        [.., b'/'] => !has_prefix,
        _ => line[..start].ends_with(|it| is_in_spaced_word(it) || "#!@&$%\\=._".contains(it)),
    };
    (!is_attached).then_some(start)
}

/// Chinese, Japanese, Korean and Thai put a reference right after a word.
fn is_in_spaced_word(letter: char) -> bool {
    letter.is_alphanumeric() && !matches!(letter, '\u{e00}'..='\u{eff}' | '\u{2e80}'..)
}

fn within_reach(before: &str) -> &str {
    &before[before.floor_char_boundary(before.len().saturating_sub(REACH))..]
}

/// Whether a colour is due after `before`, as in `color: ` and `1px solid `.
fn wants_colour(before: &str, syntax: Syntax) -> bool {
    const WORDS: [&str; 7] = ["color", "colour", "hex", "solid", "dashed", "dotted", "px"];
    const PROPERTIES: [&str; 9] =
        ["color", "colour", "background", "border", "fill", "stroke", "shadow", "bg", "fg"];
    if matches!(syntax, Syntax::Styles(_)) {
        return !is_awaited(before);
    }
    let before = within_reach(before).to_ascii_lowercase();
    let word = before.trim_end_matches([' ', '"', '\'']).rsplit(' ').next().unwrap_or_default();
    match word.strip_suffix(':') {
        Some(property) => PROPERTIES.iter().any(|it| property.contains(it)),
        None => WORDS.iter().any(|it| word.ends_with(it)),
    }
}

/// Each TODO word's place.
fn todo_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let all = TODO_WORDS.into_iter().flat_map(|word| text.match_indices(word));
    all.map(|(at, word)| at..at + word.len()).filter(|it| {
        !text[..it.start].ends_with(char::is_alphanumeric)
            && !text[it.end..].starts_with(char::is_alphanumeric)
    })
}

/// Whether a reference after `before` is a TODO's own: `TODO(#1)`, `TODO(ada, #1)`, `TODO: #1`.
pub fn is_awaited(before: &str) -> bool {
    let before = within_reach(before);
    todo_words(before).any(|word| {
        let between = &before[word.end..];
        let between = match between.strip_prefix('(') {
            Some(inside) => inside.split_once(')').map_or("", |(_, after)| after),
            None => between,
        };
        between.chars().all(|it| " \t:-[(".contains(it))
    })
}

/// Where the reference, person or sprint starts that is typed up to the end of `prose`.
pub fn begun(line: &str, prose: Range<usize>, syntax: Syntax) -> Option<usize> {
    let near = within_reach(&line[prose.clone()]);
    let sign = prose.end - near.len() + near.rfind(['#', '!', '@'])?;
    let (start, typed) = (start(line, prose.start, sign)?, &line[sign + 1..prose.end]);
    let is_first = |of: usize| !line[of..start].contains(char::is_alphanumeric);
    let is_number = typed.starts_with(|it: char| it.is_ascii_digit());
    let begins_line = line[..start].trim_start_matches('\u{feff}').trim().is_empty();
    let most_words = match line.as_bytes()[start] {
        // A heading, a colour, and a tag of a documentation comment.
        b'#' if syntax == Syntax::Markdown && !is_number && begins_line => 0,
        b'#' if wants_colour(&line[..start], syntax) => 0,
        b'@' if matches!(syntax, Syntax::Code(_)) && is_first(prose.start) => 0,
        _ if is_number => 1,
        // The end of an exclamation, where Enter would take the first suggestion.
        b'!' if line[..start].ends_with(|it: char| !it.is_whitespace() && it != '(') => 0,
        b'!' => 1,
        b'@' => 2,
        _ => 4,
    };
    let is_wordy = typed.chars().all(|it| it.is_alphanumeric() || " -_'".contains(it));
    let fits = typed.split(' ').count() <= most_words && !typed.starts_with([' ', '-', '_', '\'']);
    (is_wordy && fits).then_some(start)
}

/// The rest of the word or number that the cursor is in. A word that follows a bare sign or a
/// space was there first, and stays.
pub fn tail<'a>(typed: &str, after: &'a str) -> &'a str {
    let begun = typed.rsplit(['#', '!', '@', ' ']).next().unwrap_or_default();
    let is_word = begun.contains(|it: char| !it.is_ascii_digit());
    let goes_on = |it: char| it.is_ascii_digit() || is_word && is_in_spaced_word(it);
    &after[..after.find(|it| !goes_on(it)).unwrap_or(after.len())]
}

pub struct Todo {
    /// What is to be done.
    pub text: String,
    /// Where in the line a reference goes.
    pub(super) at: usize,
    /// What goes before and after it.
    around: (&'static str, &'static str),
}

impl Todo {
    pub(super) fn find(line: &str, prose: Range<usize>, syntax: Syntax) -> Option<Self> {
        let (text, is_markdown) = (&line[prose.clone()], syntax == Syntax::Markdown);
        // `todo!()`, `TODO.md`, "a todo list" and the heading "TODO list" are none.
        let is_marker = |word: &Range<usize>| match text[word.end..].chars().next() {
            Some(':' | '(') => true,
            Some(' ' | '\t' | '-') => !text[..word.start]
                .contains(|it: char| it.is_alphanumeric() || is_markdown && it == '#'),
            _ => false,
        };
        let after = prose.start + todo_words(text).filter(is_marker).map(|word| word.end).min()?;
        // In Markdown the wish goes on through spans of code.
        let rest = &line[after..if is_markdown { line.len() } else { prose.end }];
        let close = rest.starts_with('(').then(|| rest.find(')')).flatten();
        let wish = rest[close.map_or(0, |close| close + 1)..].trim_end().trim_end_matches("-->");
        let wish = wish.trim_start_matches([' ', ':', '-']).trim();
        let around = match close {
            None => ("(", ")"),
            Some(1) => ("", ""),
            Some(_) => (", ", ""),
        };
        let at = after + close.unwrap_or(0);
        (!wish.is_empty()).then(|| Self { text: wish.into(), at, around })
    }

    /// What to insert so that it refers to `reference`.
    pub fn insertion(&self, reference: &str) -> String {
        [self.around.0, reference, self.around.1].concat()
    }
}
