//! Tells prose from code, a line at a time.

use std::ops::Range;

use super::markdown::Blocks;

/// Looking further for the end of each pattern would make a long line cost its square.
const LONGEST_PATTERN: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Syntax {
    Plain,
    Markdown,
    /// A message file of git's, with the sign that begins its comments.
    Commit(char),
    Wiql,
    Code(&'static [Region]),
    /// Code in whose comments a number of a colour's length is one.
    Styles(&'static [Region]),
}

/// A stretch of code that is read in a way of its own, by how it opens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Region {
    /// A comment to the end of the line.
    Line(&'static str),
    /// The same, but only where a word could begin: `$#` and `a#b` are none.
    Spaced(&'static str),
    /// A comment up to its closing.
    Block(&'static str, &'static str),
    /// A string that ends on its line.
    Quoted(&'static str),
    /// The same, with no escapes.
    Verbatim(&'static str),
    /// A string that can go on.
    Long(&'static str),
    /// The same, with no escapes.
    Raw(&'static str, &'static str),
    /// The same, but only after an `r`.
    Prefixed(&'static str, &'static str),
    /// A regular expression between slashes, where no division could be.
    Pattern,
    /// A character in single quotes, in a language that has other uses for those.
    Character,
}

/// What a line begins or ends in.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Outside,
    /// By its position among the language's regions.
    Region(u8),
    Markdown(Blocks),
    /// The diff that git puts under a message.
    Ended,
}

impl Syntax {
    /// `core.commentChar` can be another sign than `#`. Git's template has it alone on a line.
    pub fn as_used_in(self, text: &str) -> Self {
        let Self::Commit(_) = self else { return self };
        let mut alone = text.lines().filter_map(|line| line.parse().ok());
        alone.find(|sign: &char| "#;@!$%^&|:".contains(*sign)).map_or(self, Self::Commit)
    }

    /// Reports each stretch of prose, and returns the state of the next line.
    pub fn prose(self, line: &str, state: State, mut found: impl FnMut(Range<usize>)) -> State {
        match self {
            Self::Code(regions) | Self::Styles(regions) => {
                return code(regions, line, state, found);
            }
            Self::Markdown => {
                let open = if let State::Markdown(open) = state { open } else { Blocks::default() };
                return State::Markdown(open.read(line, found));
            }
            Self::Commit(sign) if line.starts_with(sign) && line.contains("--- >8 ---") => {
                return State::Ended;
            }
            Self::Commit(sign) if line.starts_with(sign) || state == State::Ended => {}
            Self::Commit(_) | Self::Plain => found(0..line.len()),
            Self::Wiql => {}
        }
        state
    }
}

fn code(
    regions: &[Region],
    line: &str,
    state: State,
    mut found: impl FnMut(Range<usize>),
) -> State {
    let mut next = match state {
        State::Region(index) => Some((index.into(), 0)),
        _ => opening(regions, line, 0),
    };
    while let Some((index, start)) = next {
        let rest = &line[start..];
        let after = |close: &str, at: Option<usize>| at.map(|at| start + at + close.len());
        let end = match regions[index] {
            Region::Line(_) | Region::Spaced(_) => {
                found(start..line.len());
                break;
            }
            Region::Block(_, close) => {
                let at = rest.find(close);
                found(start..start + at.unwrap_or(rest.len()));
                after(close, at)
            }
            Region::Raw(_, close) | Region::Prefixed(_, close) => after(close, rest.find(close)),
            Region::Long(quote) => after(quote, unescaped(rest, quote)),
            // A quote that is never closed was an apostrophe.
            Region::Quoted(quote) => after(quote, unescaped(rest, quote)).or(Some(start)),
            Region::Verbatim(quote) => after(quote, rest.find(quote)).or(Some(start)),
            Region::Pattern => after("/", end_of_pattern(rest)).or(Some(start)),
            Region::Character => {
                let letters = if rest.starts_with('\\') { 2 } else { 1 };
                let close = rest.char_indices().nth(letters).filter(|(_, it)| *it == '\'');
                after("'", close.map(|(at, _)| at)).or(Some(start))
            }
        };
        let Some(end) = end else { return State::Region(index as u8) };
        next = opening(regions, line, end);
    }
    State::Outside
}

/// The next region that opens, and where its content starts.
fn opening(regions: &[Region], line: &str, mut at: usize) -> Option<(usize, usize)> {
    let bytes = line.as_bytes();
    loop {
        at += bytes.get(at..)?.iter().position(u8::is_ascii_punctuation)?;
        for (index, region) in regions.iter().enumerate() {
            let open = match *region {
                Region::Line(open) | Region::Spaced(open) | Region::Block(open, _) => open,
                Region::Quoted(open) | Region::Long(open) | Region::Raw(open, _) => open,
                Region::Verbatim(open) | Region::Prefixed(open, _) => open,
                Region::Pattern => "/",
                Region::Character => "'",
            };
            if open.as_bytes()[0] == bytes[at]
                && line[at..].starts_with(open)
                && region.can_follow(&line[..at])
            {
                return Some((index, at + open.len()));
            }
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
}

impl Region {
    fn can_follow(self, before: &str) -> bool {
        match self {
            Self::Spaced(_) => !before.ends_with(|it: char| it.is_ascii_graphic()),
            Self::Prefixed(..) => before.ends_with('r'),
            Self::Pattern => {
                let before = before.trim_end();
                before.ends_with("return")
                    || before.chars().last().is_none_or(|it| "([,=:?!&|".contains(it))
            }
            _ => true,
        }
    }
}

/// A slash in square brackets ends none.
fn end_of_pattern(text: &str) -> Option<usize> {
    let (mut bytes, mut is_in_class) = (text.bytes().take(LONGEST_PATTERN).enumerate(), false);
    loop {
        match bytes.next()? {
            (_, b'\\') => _ = bytes.next(),
            (_, sign @ (b'[' | b']')) => is_in_class = sign == b'[',
            (at, b'/') if !is_in_class => return Some(at),
            _ => {}
        }
    }
}

fn unescaped(text: &str, quote: &str) -> Option<usize> {
    let (bytes, quote, mut at) = (text.as_bytes(), quote.as_bytes(), 0);
    loop {
        at += bytes.get(at..)?.iter().position(|byte| *byte == b'\\' || *byte == quote[0])?;
        if bytes[at..].starts_with(quote) {
            return Some(at);
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
}
