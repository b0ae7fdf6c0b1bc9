//! A board with its cards.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cell, Document, Effect, Operation, Render, Row, Table, Tone};

/// Show a team's board: its columns, their limits and their cards.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ShowBoard {
    /// The board's name or URL (default: the one for stories or backlog items).
    #[arg(value_name = "NAME")]
    pub board: Option<String>,
    /// The most cards to show in a column (default 12).
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
}

impl Operation for ShowBoard {
    const METHOD: &'static str = "board.show";
    const EFFECT: Effect = Effect::Read;
    type Output = Board;
}

/// List a team's boards.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ListBoards {}

impl Operation for ListBoards {
    const METHOD: &'static str = "board.list";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<BoardName>;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BoardName {
    pub id: String,
    pub name: String,
}

impl Row for BoardName {
    const COLUMNS: &'static [&'static str] = &["Board"];

    fn cells(&self) -> Vec<Cell> {
        vec![Cell::new(&self.name)]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Board {
    pub name: String,
    pub team: String,
    pub columns: Vec<BoardColumn>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BoardColumn {
    pub name: String,
    /// The limit on work in progress.
    pub limit: Option<usize>,
    /// How many cards it has, shown or not.
    pub count: usize,
    /// Set where the column holds only the cards that changed in this many days.
    pub last_days: Option<u16>,
    pub cards: Vec<Card>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub state: String,
    pub assigned_to: Option<String>,
    /// Missing for the board's default lane.
    pub lane: Option<String>,
    /// Whether it is in the "done" half of a split column.
    pub done: bool,
    pub url: Option<String>,
}

impl Board {
    pub fn title(&self) -> String {
        format!("{}: {}", self.team, self.name)
    }

    /// One table of every card, for a pipe or a spreadsheet.
    pub fn rows(&self) -> Table {
        let rows = self.columns.iter().flat_map(|column| {
            let place = [Cell::new(&column.name), column.load().into()];
            column
                .cards
                .iter()
                .map(move |card| place.clone().into_iter().chain(card.cells()).collect())
        });
        Table::new(["Column", "Cards"].iter().chain(Card::COLUMNS), rows)
    }
}

impl BoardColumn {
    /// "7", or against a limit "7/5".
    pub fn load(&self) -> String {
        self.limit.map_or(self.count.to_string(), |limit| format!("{}/{limit}", self.count))
    }

    /// What qualifies the count.
    pub fn remark(&self) -> Option<Cell> {
        let excess = self.limit.filter(|limit| self.count > *limit).map(|limit| self.count - limit);
        let over =
            excess.map(|excess| Cell::new(format!("{excess} over the limit")).tone(Tone::Bad));
        over.or(self.last_days.map(|days| Cell::new(format!("last {days} days")).tone(Tone::Quiet)))
    }

    pub fn left_out(&self) -> Option<String> {
        let hidden = self.count.saturating_sub(self.cards.len());
        (hidden > 0).then(|| format!("and {hidden} more"))
    }
}

impl Card {
    pub fn id_cell(&self) -> Cell {
        let tone = if self.kind == "Bug" { Tone::Bad } else { Tone::Plain };
        Cell { link: self.url.clone(), ..Cell::new(self.id).tone(tone) }
    }
}

impl Row for Card {
    const COLUMNS: &'static [&'static str] =
        &["ID", "Type", "Assigned to", "Title", "Lane", "Half"];

    fn cells(&self) -> Vec<Cell> {
        vec![
            self.id_cell(),
            Cell::new(&self.kind),
            self.assigned_to.as_ref().into(),
            Cell::new(&self.title),
            self.lane.as_ref().into(),
            self.done.then_some("done").into(),
        ]
    }
}

impl Render for Board {
    fn render(&self) -> Document {
        self.columns.iter().fold(Document::new().title(self.title()), |page, column| {
            let remark = column.remark().map(|it| format!(", {}", it.text)).unwrap_or_default();
            page.section(format!("{} ({}{remark})", column.name, column.load()))
                .table(Table::of(&column.cards))
                .text(column.left_out().unwrap_or_default())
        })
    }
}
