//! A result's table as CSV.

use ado_protocol::{Attempt, Block, Document, Error, Result, spreadsheet_safe};

pub(super) fn csv(document: &Document) -> Result<String> {
    let mut tables = document.blocks.iter().filter(|block| !matches!(block, Block::Heading { .. }));
    let (Some(Block::Table(table)), None) = (tables.next(), tables.next()) else {
        return Err(Error::bad_input("this result is not one table").hint("use --json"));
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(table.columns.iter().map(|name| spreadsheet_safe(name).into_owned()))
        .or_cannot("write CSV")?;
    for row in &table.rows {
        writer
            .write_record(row.iter().map(|cell| spreadsheet_safe(&cell.text).into_owned()))
            .or_cannot("write CSV")?;
    }
    String::from_utf8(writer.into_inner().or_cannot("write CSV")?).or_cannot("write CSV")
}
