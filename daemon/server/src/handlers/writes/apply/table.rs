//! Work items in CSV, as spreadsheets and Azure DevOps save it.

use ado_protocol::{Error, Result, limits};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::file::{Entry, is_column};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header is looked for, past a title and notes.
const LATEST_HEADER: usize = 20;
/// A last row of our own. An unclosed quote swallows it, along with every row before it.
const END: &str = "\u{ffff}";

/// Each takes memory, even around an empty cell.
const MOST_SEPARATORS: usize = 4_000_000;
/// Each cell gets a copy of its column's name.
const LONGEST_NAME: usize = 256;

pub(super) fn has_header(text: &str) -> bool {
    is_too_wide(text) || header(text).is_some()
}

fn is_too_wide(text: &str) -> bool {
    text.bytes().filter(|byte| SEPARATORS.contains(byte)).nth(MOST_SEPARATORS).is_some()
}

pub(super) fn read(text: &str) -> Result<Vec<Entry>> {
    if is_too_wide(text) {
        let message = format!("the table has more than {MOST_SEPARATORS} separators");
        return Err(Error::bad_input(message).hint("remove its empty columns, or split it"));
    }
    let text = &format!("{text}\n{END}");
    let (mut reader, header) = header(text).ok_or_else(|| {
        Error::bad_input("the table has no header")
            .hint("name the columns in its first row, such as Type,Title or ID,State")
    })?;
    if header.iter().any(|name| name.chars().nth(LONGEST_NAME).is_some()) {
        return Err(Error::bad_input(format!("a column's name is over {LONGEST_NAME} characters")));
    }
    let (mut entries, mut cells) = (Vec::new(), 0);
    // The latest entry at each level of `Title 1`, `Title 2`, ….
    let mut ancestors = Vec::new();
    for record in reader.records() {
        let record =
            record.map_err(|cause| Error::bad_input(format!("cannot read the table: {cause}")))?;
        let place = format!("line {}", record.position().map_or(0, |at| line_at(text, at)));
        let refused = |why: &str| Error::bad_input(why).about(&place);
        match record.iter().next_back().and_then(|last| last.strip_suffix(END)) {
            Some("") => break,
            Some(_) => return Err(refused("a quote is never closed")),
            None => {}
        }
        let (mut values, mut under) = (Vec::new(), None);
        for (at, cell) in record.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()) {
            cells += 1;
            if cells > limits::MOST_VALUES {
                return Err(limits::too_many_values("the file"));
            }
            let name =
                header.get(at).map(str::trim).filter(|name| !name.is_empty()).ok_or_else(|| {
                    refused(&format!("`{}` is in a column with no name", cell.trim())).hint(
                        "name the column, or put quotes round a value that holds the separator",
                    )
                })?;
            if cell.starts_with(" \"") {
                return Err(refused("there is a space before a quote").hint("take it out"));
            }
            let cell = unguarded(cell.trim_start_matches(' ')).to_owned();
            let Some(level) = title_level(name) else {
                values.push((name.into(), cell));
                continue;
            };
            if ancestors.len() + 1 < level {
                return Err(refused(&format!("it has a {name}, but no row above is its parent")));
            }
            ancestors.truncate(level - 1);
            under = ancestors.last().copied();
            ancestors.push(entries.len());
            values.push(("title".into(), cell));
        }
        if !values.is_empty() && record != header {
            entries.push(Entry { place, values, under });
        }
    }
    Ok(entries)
}

/// The first row that has a title or id among several columns, and a reader of those below it.
fn header(text: &str) -> Option<(Reader<&[u8]>, StringRecord)> {
    let names_items = |name: &str| {
        is_column(name, "title") || is_column(name, "id") || title_level(name).is_some()
    };
    let headers = SEPARATORS.into_iter().filter_map(|separator| {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        let mut reader = builder.from_reader(text.as_bytes());
        let is_header = |row: &StringRecord| {
            row.iter().any(names_items) && row.iter().filter(|it| !it.trim().is_empty()).count() > 1
        };
        let header = reader.records().take(LATEST_HEADER).flatten().find(is_header)?;
        Some((reader, header))
    });
    headers.min_by_key(|(_, header)| header.position().map(csv::Position::byte))
}

/// The reader puts a row's start before the empty lines that it skipped.
fn line_at(text: &str, start: &csv::Position) -> u64 {
    let skipped = text.as_bytes()[start.byte() as usize..].iter().take_while(|it| **it == b'\n');
    start.line() + skipped.count() as u64
}

/// Azure DevOps exports a tree with each title in the column of its level.
fn title_level(name: &str) -> Option<usize> {
    name.trim().to_lowercase().strip_prefix("title")?.trim().parse().ok().filter(|level| *level > 0)
}

/// An export puts an apostrophe before what a spreadsheet would take for a formula.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}
