//! An outline as text, CSV or JSON.

use ado_protocol::{Attempt, Error, Result, one_line, spreadsheet_safe};
use pulldown_cmark::HeadingLevel;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::outline::{Block, Table};

/// A longer cell pushes the rest of its own row aside, and no other.
const WIDEST_COLUMN: usize = 80;

pub(super) fn text(blocks: &[Block]) -> String {
    let (mut text, mut in_list) = (String::new(), false);
    for block in blocks {
        let is_point = matches!(block, Block::Point(..));
        if !(text.is_empty() || in_list && is_point) {
            text.push('\n');
        }
        in_list = is_point;
        text += &match block {
            Block::Heading(level, words) => {
                let rule = if *level == HeadingLevel::H1 { "=" } else { "-" };
                format!("{}\n{}\n", one_line(words), rule.repeat(words.width().min(WIDEST_COLUMN)))
            }
            Block::Paragraph(words) => format!("{}\n", words.trim_end()),
            Block::Point(depth, words) => {
                format!("{}- {}\n", "  ".repeat(depth - 1), one_line(words))
            }
            Block::Table(table) => aligned(table),
        };
    }
    text
}

fn aligned(Table { rows, is_numeric }: &Table) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..is_numeric.len()).map(|it| widest(it).min(WIDEST_COLUMN)));
    let mut text = String::new();
    for row in rows {
        for ((cell, width), is_numeric) in row.iter().zip(&widths).zip(is_numeric) {
            let cell = one_line(cell);
            let gap = " ".repeat(width.saturating_sub(cell.width()));
            text.extend(if *is_numeric { [&*gap, &cell, "  "] } else { [&*cell, &gap, "  "] });
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

/// Where there are several tables, each follows a row with its heading.
pub(super) fn csv(blocks: &[Block]) -> Result<String> {
    let count = blocks.iter().filter(|it| matches!(it, Block::Table(_))).count();
    if count == 0 {
        return Err(Error::bad_input("it has no table for CSV").hint("choose another --format"));
    }
    let (mut tables, mut heading) = (Vec::new(), None);
    for block in blocks {
        match block {
            Block::Heading(_, words) if count > 1 => heading = Some(vec![words.clone()]),
            Block::Table(table) => {
                let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
                for row in heading.take().iter().chain(&table.rows) {
                    let cells = row.iter().map(|it| spreadsheet_safe(it).into_owned());
                    writer.write_record(cells).or_cannot("write CSV")?;
                }
                tables.push(writer.into_inner().or_cannot("write CSV")?);
            }
            _ => {}
        }
    }
    String::from_utf8(tables.join(&b'\n')).or_cannot("write CSV")
}

/// What stands under each heading.
pub(super) fn sections(blocks: Vec<Block>) -> Value {
    let mut sections = vec![(None, Vec::new(), Vec::new())];
    for block in blocks {
        let last = sections.len() - 1;
        match block {
            Block::Heading(_, words) => sections.push((Some(words), Vec::new(), Vec::new())),
            Block::Paragraph(words) | Block::Point(_, words) => sections[last].1.push(words),
            Block::Table(table) => sections[last].2.push(table.json()),
        }
    }
    sections.retain(|(heading, text, tables)| heading.is_some() || text.len() + tables.len() > 0);
    let section = |(heading, text, tables): (_, _, Vec<Value>)| {
        let mut section = json!({"heading": heading, "text": text});
        // Moved, where the macro would copy.
        section["tables"] = tables.into();
        section
    };
    sections.into_iter().map(section).collect()
}
