//! Puts back the items that a closed sprint passed on, so that its figures stay what they were.

use std::collections::HashMap;
use std::ops::Range;

use ado_azure::Client;
use ado_azure::query::QueryScope;
use ado_protocol::planning::Sprint;
use ado_protocol::work_items::ItemRow;
use ado_protocol::{Result, Time, is_under};
use ado_report::Level;
use ado_wiql::Query;
use jiff::Timestamp;

use crate::call::Call;
use crate::handlers::mirror::Remembered;
use crate::handlers::planning::Closing;
use crate::handlers::selection::Selected;

/// For an item that was carried over: from its last midnight in the sprint to the sprint's end.
type Away = Range<Timestamp>;

/// Gives when each was away, by the place of its selection and its id.
pub(super) async fn add(call: &Call, selected: &mut [Selected<'_>]) -> HashMap<(usize, u32), Away> {
    let mut away = HashMap::new();
    for (origin, selected) in selected.iter_mut().enumerate() {
        let rows = carried(call, selected).await.unwrap_or_else(|error| {
            call.notice(format!("the figures lack what was carried over: {}", error.message));
            Vec::new()
        });
        for (row, time) in rows {
            away.insert((origin, row.id), time);
            selected.items.push(row);
        }
    }
    away
}

async fn carried(call: &Call, selected: &Selected<'_>) -> Result<Vec<(ItemRow, Away)>> {
    let Selected { sprint: Some(sprint), query: Some(query), items, source, .. } = selected else {
        return Ok(Vec::new());
    };
    let process = source.process(items).await?;
    let has_open_work = items.iter().any(|row| {
        let level = Level::of(&row.kind, |kind| process.has_type(&row.project, kind));
        matches!(level, Level::Backlog | Level::Task) && !row.category.is_over()
    });
    let Some(closing) = Closing::of(call, sprint, has_open_work)? else { return Ok(Vec::new()) };
    let project = source.project()?;
    let members = |moment: Time| {
        let query = Query { as_of: Some(moment.0.into()), ..query.clone() };
        source.recall(Members { project, sprint, query })
    };
    let gone = closing.gone(items.iter().map(|row| row.id).collect(), members).await?;
    let mut rows = source.items(&Vec::from_iter(gone.keys().copied())).await?;
    rows.retain(|row| !is_under(&row.iteration, &sprint.path));
    let away = Vec::from_iter(rows.iter().map(|row| gone[&row.id].0..closing.end.0));
    Ok(rows.into_iter().zip(away).collect())
}

/// A sprint's items at a moment in the past, which the mirror's own history cannot give.
struct Members<'a> {
    project: &'a str,
    sprint: &'a Sprint,
    query: Query,
}

impl Remembered for Members<'_> {
    type Value = Vec<u32>;

    fn name(&self) -> String {
        format!("the list of past items of {}", self.sprint.path)
    }

    fn key(&self) -> String {
        format!("{} {}", self.name(), self.query)
    }

    async fn read(&self, client: &Client) -> ado_azure::Result<Self::Value> {
        let scope = QueryScope { project: Some(self.project), team: None };
        Ok(client.query(&self.query, scope, None).await?.ids.items)
    }
}
