//! A board's cards, each in its column.

use std::collections::BTreeSet;

use ado_azure::boards::BoardSetup;
use ado_azure::work_items::Selection;
use ado_protocol::planning::{Board, BoardColumn, BoardName, Card, Column, ListBoards, ShowBoard};
use ado_protocol::work_items::{WorkItem, fields};
use ado_protocol::{Result, same_name};
use ado_wiql::{Condition, Direction, Macro, MacroName, Query, field};
use futures::try_join;

use super::page::Page;
use super::position;
use super::team::{Setup, TeamSession};
use crate::call::Call;

const USUAL_TOP: usize = 12;
/// The last column would otherwise hold all that the team has ever finished.
const DONE_DAYS: u16 = 14;

pub(super) async fn list(call: Call, _: ListBoards) -> Result<Vec<BoardName>> {
    let team = TeamSession::of(&call).await?;
    Ok(team.client().boards(team.scope()).await?)
}

pub(super) async fn show(call: Call, asked: ShowBoard) -> Result<Board> {
    let team = TeamSession::at(&call, asked.board.as_deref()).await?;
    let (board, setup) = try_join!(team.board(asked.board.as_deref()), team.setup())?;
    let top = asked.top.unwrap_or(USUAL_TOP);
    let mut columns: Vec<_> = board.columns.iter().map(empty).collect();
    if let [first, between @ .., last] = &board.columns[..] {
        let [new, begun, done] = matches(&call, &team, setup, first, between, last).await?;
        // Cards in the outer columns are counted without being read, since they can be thousands.
        let (new_read, done_read) = (new.len().min(top), done.len().min(top));
        let ids = [&new[..new_read], &begun, &done[..done_read]].concat();
        for item in team.client().work_items(&ids, Selection::fields(&card_fields(&board))).await? {
            let Some(place) = place(&board, &item) else { continue };
            columns[place].count += 1;
            if columns[place].cards.len() < top {
                columns[place].cards.push(card(&board, place, &item));
            }
        }
        columns[0].count += new.len() - new_read;
        let last = &mut columns[between.len() + 1];
        last.count += done.len() - done_read;
        last.last_days = Some(DONE_DAYS);
    }
    let hidden: usize = columns.iter().map(|column| column.count - column.cards.len()).sum();
    if hidden > 0 {
        call.notice(format!(
            "a column shows {top} cards at most, which leaves out {hidden}; raise --top to see them"
        ));
    }
    Ok(Board { name: board.name, team: team.name().into(), columns })
}

impl TeamSession {
    /// The board of that name, id or URL, or else the one for stories.
    pub async fn board(&self, name: Option<&str>) -> Result<BoardSetup> {
        let name = Page::name_in(name);
        let name = name.as_deref();
        let (client, scope) = (self.client(), self.scope());
        let wanted = async {
            let Some(name) = name else {
                return Ok(client.backlogs(scope).await?.requirement_backlog.name);
            };
            Ok(name.to_owned())
        };
        let find = async {
            let (mut boards, wanted) = try_join!(client.boards(scope), wanted)?;
            let by_id = boards.iter().position(|board| same_name(&board.id, &wanted));
            let by_name = || position("board", &wanted, boards.iter().map(|board| &board.name));
            let place = by_id.map_or_else(by_name, Ok)?;
            Ok(boards.remove(place))
        };
        let found = client.cached(&format!("{}/{name:?}", scope.team), find).await?;
        Ok(client.board(scope, &found.id).await?)
    }
}

/// The items that can only be in the first column, those that may be in one of `between`, and
/// those lately finished.
async fn matches(
    call: &Call,
    team: &TeamSession,
    Setup { settings, backlogs, work }: Setup,
    first: &Column,
    between: &[Column],
    last: &Column,
) -> Result<[Vec<u32>; 3]> {
    let iteration = settings.backlog_iteration(team.project());
    let iteration = iteration.ok_or_else(|| team.not_set_up("backlog iteration"))?;
    let work = work.and(field(fields::ITERATION).under(iteration));
    let ranked =
        work.clone().order_by(backlogs.field("Order").unwrap_or(fields::ID), Direction::Ascending);
    let lately = Macro { offset: -i32::from(DONE_DAYS), ..Macro::new(MacroName::Today) };
    let recent = work
        .and(field(fields::CHANGED_DATE).ge(lately))
        .order_by(fields::CHANGED_DATE, Direction::Descending);

    let shared: BTreeSet<_> = between.iter().flat_map(|column| &column.state_mappings).collect();
    let ids = |query: Query, states: Option<Condition>| async move {
        let Some(states) = states else { return Ok(Vec::new()) };
        team.ids(call, query.and(states)).await
    };
    let [new, done] = [first, last].map(|column| {
        in_states(column.state_mappings.iter().filter(|mapping| !shared.contains(mapping)))
    });
    let begun = in_states(shared.into_iter());
    Ok(try_join!(ids(ranked.clone(), new), ids(ranked, begun), ids(recent, done))?.into())
}

fn in_states<'a>(mappings: impl Iterator<Item = (&'a String, &'a String)>) -> Option<Condition> {
    let pairs = Vec::from_iter(mappings.map(|(kind, state)| {
        Condition::all([field(fields::TYPE).eq(kind), field(fields::STATE).eq(state)])
    }));
    (!pairs.is_empty()).then(|| Condition::any(pairs))
}

/// Of the columns for the item's state, the one that the item names, or else the first.
fn place(board: &BoardSetup, item: &WorkItem) -> Option<usize> {
    let (kind, state) = (item.text(fields::TYPE), item.text(fields::STATE));
    let named = item.text(&board.fields.column_field.reference_name);
    let fits =
        |column: &Column| column.state_mappings.get(kind).is_some_and(|it| same_name(it, state));
    let exact =
        board.columns.iter().position(|column| fits(column) && same_name(&column.name, named));
    exact.or_else(|| board.columns.iter().position(fits))
}

fn empty(column: &Column) -> BoardColumn {
    let limit = Some(column.item_limit).filter(|limit| *limit > 0);
    BoardColumn { name: column.name.clone(), limit, count: 0, last_days: None, cards: Vec::new() }
}

fn card_fields(board: &BoardSetup) -> Vec<&str> {
    let own = [&board.fields.column_field, &board.fields.done_field, &board.fields.row_field];
    let own = own.into_iter().map(|it| it.reference_name.as_str()).filter(|it| !it.is_empty());
    own.chain([fields::TYPE, fields::TITLE, fields::STATE, fields::ASSIGNED_TO]).collect()
}

fn card(board: &BoardSetup, place: usize, item: &WorkItem) -> Card {
    let lane = item.text(&board.fields.row_field.reference_name);
    let done =
        item.fields.get(&board.fields.done_field.reference_name).is_some_and(|it| it == true);
    Card {
        id: item.id,
        kind: item.text(fields::TYPE).into(),
        title: item.title().into(),
        state: item.text(fields::STATE).into(),
        assigned_to: item.person(fields::ASSIGNED_TO).map(|person| person.display_name),
        lane: (!lane.is_empty()).then(|| lane.into()),
        done: done && board.columns[place].is_split == Some(true),
        url: item.web_url(),
    }
}
