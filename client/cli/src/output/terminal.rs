//! Draws a result for a person: aligned, coloured, linked and cut to the window.

use ado_protocol::{Block, Cell, Document, Table, Time, Tone, counted, fitted};
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::clean;

pub(crate) const GAP: &str = "  ";
/// No column is cut below this.
const NARROWEST: usize = 8;

/// Its styles are stripped on the way out when `NO_COLOR` is set.
pub(crate) struct Terminal {
    pub width: usize,
}

impl Terminal {
    pub(super) fn detect() -> Self {
        Self { width: terminal_size::terminal_size().map_or(100, |(width, _)| width.0.into()) }
    }

    pub fn draw(&self, document: &Document) -> String {
        let blocks = document.blocks.iter().map(|block| match block {
            Block::Heading { level, text } => {
                let style =
                    if *level == 1 { Style::new().bold().underline() } else { Style::new().bold() };
                format!("{style}{}{style:#}\n", Self::paint(text, usize::MAX).0)
            }
            Block::Fields(fields) => fields_block(fields),
            Block::Text(_) => clean(&block.markdown()).into_owned(),
            Block::Table(table) => self.table(table),
        });
        blocks.collect::<Vec<_>>().join("\n")
    }

    fn table(&self, table: &Table) -> String {
        if table.rows.is_empty() {
            return "None.\n".into();
        }
        let heading = |name: &String| Cell::new(name.to_uppercase()).tone(Tone::Quiet);
        let headings: Vec<_> = table.columns.iter().map(heading).collect();
        let rows = || std::iter::once(&headings).chain(&table.rows);
        let widest =
            |column| rows().filter_map(|row| row.get(column)).map(|cell| shown(cell).width()).max();
        let widths = narrowed((0..headings.len()).filter_map(widest), self.width);
        let line = |row: &Vec<Cell>| {
            let cells: Vec<_> =
                row.iter().zip(&widths).map(|(cell, width)| Self::padded(cell, *width)).collect();
            format!("{}\n", cells.join(GAP).trim_end())
        };
        rows().map(line).collect()
    }

    /// The cell, exactly `width` columns wide.
    pub fn padded(cell: &Cell, width: usize) -> String {
        let (painted, used) = Self::paint(cell, width);
        painted + &" ".repeat(width.saturating_sub(used))
    }

    /// The cell in at most `width` columns, and how many it takes.
    pub fn paint(cell: &Cell, width: usize) -> (String, usize) {
        let text = fitted(&shown(cell), width);
        let style = match cell.tone {
            Tone::Plain => Style::new(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Warning => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
            Tone::Quiet => Style::new().dimmed(),
        };
        let painted = match &cell.link {
            Some(url) => {
                let style = style.fg_color(style.get_fg_color().or(Some(AnsiColor::Cyan.into())));
                format!("\x1b]8;;{}\x1b\\{style}{text}{style:#}\x1b]8;;\x1b\\", clean(url))
            }
            None => format!("{style}{text}{style:#}"),
        };
        (painted, text.width())
    }
}

/// The widths of columns, with the widest narrowed until they fit in `width`.
pub(crate) fn narrowed(wanted: impl Iterator<Item = usize>, width: usize) -> Vec<usize> {
    let mut widths: Vec<_> = wanted.map(|it| it.min(width)).collect();
    let room = width.saturating_sub(GAP.len() * widths.len().saturating_sub(1));
    while widths.iter().sum::<usize>() > room
        && let Some(widest) = widths.iter_mut().max().filter(|width| **width > NARROWEST)
    {
        *widest -= 1;
    }
    widths
}

fn fields_block(fields: &[(String, Cell)]) -> String {
    let width = fields.iter().map(|(label, _)| label.width()).max().unwrap_or_default();
    let line = |(label, value): &(String, Cell)| {
        let label = Terminal::padded(&Cell::new(label).tone(Tone::Quiet), width);
        format!("{label}{GAP}{}\n", Terminal::paint(value, usize::MAX).0)
    };
    fields.iter().map(line).collect()
}

fn shown(cell: &Cell) -> String {
    cell.time.and_then(ago).unwrap_or_else(|| GAP.repeat(cell.depth) + &clean(&cell.line()))
}

/// For the last month; any other time reads better as a date.
fn ago(time: Time) -> Option<String> {
    let minutes = usize::try_from(jiff::Timestamp::now().duration_since(time.0).as_mins()).ok()?;
    Some(match (minutes, minutes / 60, minutes / (60 * 24)) {
        (0, ..) => "just now".into(),
        (minutes, 0, _) => counted(minutes, "minute") + " ago",
        (_, hours, 0) => counted(hours, "hour") + " ago",
        (.., days @ ..=30) => counted(days, "day") + " ago",
        _ => time.0.to_zoned_datetime(jiff::tz::TimeZone::system()).date().to_string(),
    })
}
