//! Draws a board with its columns side by side.

use ado_protocol::planning::{Board, BoardColumn, Card};
use ado_protocol::{Cell, Document, Tone};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Terminal, clean};

const GAP: &str = "  ";
/// Columns that would be narrower than this go on to a further row.
const NARROWEST: usize = 16;
const WIDEST: usize = 44;

/// Cells side by side, of which the last is cut or padded to fit.
type Line = Vec<Cell>;

pub(crate) fn draw(board: &Board, terminal: &Terminal) -> String {
    let room = terminal.width + GAP.len();
    let rows = board.columns.len().div_ceil((room / (NARROWEST + GAP.len())).max(1));
    let abreast = board.columns.len().div_ceil(rows.max(1)).max(1);
    let width = (room / abreast).saturating_sub(GAP.len()).min(WIDEST);
    let mut drawing = terminal.draw(&Document::new().title(board.title()));
    for columns in board.columns.chunks(abreast) {
        let columns = Vec::from_iter(columns.iter().map(|column| lines(column, width)));
        drawing.push('\n');
        for row in 0..columns.iter().map(Vec::len).max().unwrap_or_default() {
            let parts =
                columns.iter().map(|lines| paint(lines.get(row).map_or(&[], |it| it), width));
            drawing += Vec::from_iter(parts).join(GAP).trim_end();
            drawing.push('\n');
        }
    }
    drawing
}

fn paint(line: &[Cell], mut room: usize) -> String {
    let mut painted = String::new();
    for cell in line {
        let width = clean(&cell.line()).width().min(room);
        if width > 0 {
            painted += &Terminal::padded(cell, width);
            room -= width;
        }
    }
    painted + &" ".repeat(room)
}

fn lines(column: &BoardColumn, width: usize) -> Vec<Line> {
    let remark = column.remark().unwrap_or_default();
    let tone = if remark.tone == Tone::Bad { Tone::Bad } else { Tone::Quiet };
    let load = format!(" {}", column.load());
    // A long name gives way to the count.
    let (name, _) = split(&column.name, width.saturating_sub(load.len()));
    let mut lines = vec![
        vec![Cell::new(name.to_uppercase()), Cell::new(load).tone(tone)],
        vec![remark],
        vec![Cell::new("─".repeat(width)).tone(tone)],
    ];
    let (done, doing): (Vec<_>, Vec<_>) = column.cards.iter().partition(|card| card.done);
    lines.extend(doing.iter().flat_map(|it| card(it, width)));
    if !done.is_empty() {
        lines.push(vec![Cell::new(format!("{:┄^width$}", " done ")).tone(Tone::Good)]);
        lines.extend(done.iter().flat_map(|it| card(it, width)));
    }
    lines.extend(column.left_out().map(|text| vec![Cell::new(text).tone(Tone::Quiet)]));
    lines
}

fn card(card: &Card, width: usize) -> Vec<Line> {
    let id = card.id_cell();
    let owner = card.assigned_to.iter().map(|name| Cell::new(format!(" {name}")).tone(Tone::Quiet));
    let (first, rest) = split(&card.title, width);
    let mut lines = vec![[id].into_iter().chain(owner).collect(), vec![first.into()]];
    lines.extend((!rest.is_empty()).then(|| vec![rest.into()]));
    lines.extend(card.lane.as_ref().map(|lane| vec![Cell::new(lane).tone(Tone::Warning)]));
    lines.push(Line::new());
    lines
}

/// As much of `text` as fits, up to a space if it has one, and the rest.
fn split(text: &str, width: usize) -> (&str, &str) {
    let mut used = 0;
    let overflows = |(_, letter): &(usize, char)| {
        used += letter.width().unwrap_or_default();
        used > width
    };
    let Some((end, letter)) = text.char_indices().find(overflows) else { return (text, "") };
    let (first, rest) = text.split_at(text[..end + letter.len_utf8()].rfind(' ').unwrap_or(end));
    (first, rest.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_fits_any_window_and_keeps_every_column() {
        let column = |name: &str| {
            let card = Card {
                id: 21,
                kind: "Bug".into(),
                title: "在庫検索が遅い\x1b[2J and a title\nthat goes on for much too long to fit"
                    .into(),
                state: "Active".into(),
                assigned_to: Some("José Álvarez".into()),
                lane: Some("Expedite".into()),
                done: true,
                url: None,
            };
            BoardColumn {
                name: name.into(),
                limit: Some(2),
                count: 3,
                last_days: None,
                cards: vec![card],
            }
        };
        let columns =
            ["New", "Waiting for the customer's answer", "設計", "Test", "Done"].map(column).into();
        let board = Board { name: "B".into(), team: "T".into(), columns };
        for width in 16..200 {
            let drawing = draw(&board, &Terminal { width });
            assert!(!drawing.contains("\x1b[2J"));
            let drawing = anstream::adapter::strip_str(&drawing).to_string();
            assert!(drawing.lines().all(|line| line.width() <= width), "{width}\n{drawing}");
            assert_eq!(drawing.matches(" 3/2").count(), 5, "{width}\n{drawing}");
            assert_eq!(drawing.matches("1 over the limit").count(), 5, "{width}\n{drawing}");
        }
    }
}
