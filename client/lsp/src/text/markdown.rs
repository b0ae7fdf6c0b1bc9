//! Tells Markdown's prose from its code, a line at a time.

use std::ops::Range;

/// How far past its margin a line must begin to be code.
const CODE_INDENT: u32 = 4;
/// Looking further for the end of each span of code would make a long line cost its square.
const LONGEST_SPAN: usize = 4096;

/// What is open at the end of a line.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Blocks {
    /// A bit for each column at which a list's item has its content.
    margins: u32,
    /// By its sign and length.
    fence: Option<(u8, u8)>,
    /// If so, an indented line goes on with it.
    paragraph: bool,
}

impl Blocks {
    /// Reports each stretch of prose, and returns what is open after `line`.
    pub fn read(self, line: &str, found: impl FnMut(Range<usize>)) -> Self {
        let bare = line.trim_start_matches([' ', '\t', '>', '\u{feff}']);
        if let Some((sign, length)) = self.fence {
            let signs = run(bare, sign);
            let closes = signs >= length.into() && signs == bare.trim_end().len();
            return Self { fence: self.fence.filter(|_| !closes), ..self };
        }
        if bare.trim_end().is_empty() {
            return Self { paragraph: false, ..self };
        }
        let (column, text) = indented(0, unquoted(line));
        let outer = self.margins & u32::MAX >> 31_u32.saturating_sub(column);
        // Past the last bit there may be margins that were not noted.
        let is_indented = (outer.checked_ilog2().unwrap_or(0) + CODE_INDENT..32).contains(&column);
        if is_indented && !self.paragraph {
            return Self { margins: outer, ..self };
        }
        let (opened, content) = items(column, text);
        let content = content.trim_start_matches([' ', '\t', '>']);
        let fence = fence(content);
        let is_heading =
            matches!(run(content, b'#'), signs @ 1..=6 if content[signs..].starts_with(' '));
        let is_rule = content.len() >= 3 && content.bytes().all(|it| b"-=*_ ".contains(&it));
        let paragraph = fence.is_none() && !is_heading && !is_rule;
        if fence.is_none() {
            between_spans(line, found);
        }
        // A paragraph's later lines need no indentation to stay in their item.
        let is_lazy = self.paragraph && paragraph && opened == 0;
        Self { margins: if is_lazy { self.margins } else { outer | opened }, fence, paragraph }
    }
}

fn run(text: &str, sign: u8) -> usize {
    text.bytes().take_while(|byte| *byte == sign).count()
}

fn unquoted(line: &str) -> &str {
    let mut line = line.trim_start_matches('\u{feff}');
    while let Some(rest) = line.strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

/// Passes the blanks of a `text` that begins at `column`.
fn indented(column: u32, text: &str) -> (u32, &str) {
    let rest = text.trim_start_matches([' ', '\t']);
    let step = |column: u32, blank| if blank == b' ' { column + 1 } else { column / 4 * 4 + 4 };
    (text.bytes().take(text.len() - rest.len()).fold(column, step), rest)
}

/// The margins of the items that `text` opens, and what follows their markers.
fn items(mut column: u32, mut text: &str) -> (u32, &str) {
    let mut margins = 0;
    loop {
        let number = text.trim_start_matches(|it: char| it.is_ascii_digit());
        let marks: &[char] = if number.len() < text.len() { &['.', ')'] } else { &['-', '*', '+'] };
        let Some(rest) = number.strip_prefix(marks).filter(|it| it.starts_with([' ', '\t'])) else {
            return (margins, text);
        };
        (column, text) = indented(column + (text.len() - rest.len()) as u32, rest);
        margins |= 1_u32.checked_shl(column).unwrap_or(0);
    }
}

fn fence(text: &str) -> Option<(u8, u8)> {
    let sign = text.bytes().next().filter(|it| b"`~".contains(it))?;
    let length = run(text, sign);
    (length >= 3 && !text[length..].contains('`'))
        .then(|| (sign, length.try_into().unwrap_or(u8::MAX)))
}

/// Code within a line lies between two runs of as many backticks.
fn between_spans(line: &str, mut found: impl FnMut(Range<usize>)) {
    let next_run = |from: usize, until: usize| {
        let start = from + line.get(from..line.floor_char_boundary(until))?.find('`')?;
        Some(start..start + run(&line[start..], b'`'))
    };
    let (mut prose, mut from) = (0, 0);
    while let Some(open) = next_run(from, line.len()) {
        from = open.end;
        let until = from + LONGEST_SPAN;
        let mut later = std::iter::successors(next_run(from, until), |it| next_run(it.end, until));
        if let Some(close) = later.find(|it| it.len() == open.len()) {
            found(prose..open.start);
            (prose, from) = (close.end, close.end);
        }
    }
    found(prose..line.len());
}
