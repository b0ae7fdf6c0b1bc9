//! `visualize graph`: reads what a walk from the chosen items asks for, and has it drawn.

use std::collections::HashMap;

use ado_protocol::graph::{DrawGraph, Drawing, Format, plain};
use ado_protocol::planning::Days;
use ado_protocol::work_items::{ItemRow, fields};
use ado_protocol::{Attempt, Result, Time};
use ado_report::graph::{Bar, Drawn, Graph, Part, Rules, Walk, limit};
use serde_json::Value;

use super::selection::{Bound, Selected, Source};
use crate::call::Call;
use crate::router::{Route, route};

const PLANNED: [&str; 2] = [fields::START_DATE, fields::TARGET_DATE];

pub(super) fn routes() -> Vec<Route> {
    vec![route(draw)]
}

async fn draw(call: Call, asked: DrawGraph) -> Result<Drawing> {
    let format = asked.format()?;
    let (most, refusal) = limit(format);
    let mut bound = Bound { most, refusal };
    let chosen = call.select_within(&asked.selection, &bound).await?;

    let subject = subject(&chosen);
    let mut graph = Graph::new(&asked, subject, call.today()?);
    for selected in chosen {
        graph.add(part(&call, &asked, selected, &bound).await?);
        bound.most = most - graph.size();
    }
    if graph.size() == 0 && format != Format::Graph {
        call.notice("no work item is chosen, so there is nothing to draw");
        return Ok(Drawing::Nothing);
    }
    // A tree that is only shown has the notices beside it.
    if format != Format::Tree || asked.output.is_some() || asked.for_file {
        graph.notes = call.caveats();
    }
    let drawn = tokio::task::spawn_blocking(move || graph.draw(format));
    let text = match drawn.await.or_cannot("draw the graph")? {
        Drawn::Tree(lines) if asked.output.is_none() => return Ok(Drawing::Tree(lines)),
        Drawn::Tree(lines) => plain(&lines),
        Drawn::Text { text, warning } => {
            warning.into_iter().for_each(|warning| call.notice(warning));
            text
        }
    };
    call.deliver(text, asked.output.as_deref()).map(Drawing::File)
}

/// Such as "Dock Yard, Sprint 27".
fn subject(chosen: &[Selected]) -> String {
    let names = chosen.iter().map(|selected| {
        let project = selected.items.first().map(|item| &item.project);
        let project = project.filter(|it| selected.items.iter().all(|item| item.project == **it));
        let place = selected.connection.as_ref().or(project).or(selected.project.as_ref());
        let place = place.cloned().unwrap_or_else(|| selected.organization.name());
        let details = selected.team.iter().chain(selected.sprint.as_ref().map(|it| &it.name));
        details.fold(place, |place, detail| format!("{place}, {detail}"))
    });
    names.collect::<Vec<_>>().join(" and ")
}

async fn part(
    call: &Call,
    asked: &DrawGraph,
    selected: Selected<'_>,
    bound: &Bound,
) -> Result<Part> {
    let Selected { connection, organization, is_linked, mut items, source, .. } = selected;
    let depth = asked.depth.unwrap_or(if is_linked { 0 } else { usize::MAX });
    let mut walk = Walk::new(items.iter().map(|item| item.id), Rules::new(asked, depth));
    while !walk.is_over() {
        if walk.size() > bound.most {
            return Err(bound.refusal.clone());
        }
        walk.step(source.links(&walk.unread()).await?);
    }
    let others = walk.others();
    let found = source.items(&others).await?;
    if let missing @ 1.. = others.len() - found.len() {
        call.notice(format!("the graph lacks {}", source.lack_of(missing)));
    }
    items.extend(found);
    let mut bars = HashMap::new();
    if asked.format()? == Format::MermaidGantt {
        bars =
            schedule(call, &source, items.iter().filter(|it| walk.shows(it.id)).collect()).await?;
    }
    let address = organization.join(["_workitems", "edit"]).into();
    Ok(Part { connection, address, walk, items, bars })
}

/// An item's own start and target dates, else its sprint's, else the time that it has been open.
async fn schedule(
    call: &Call,
    source: &Source<'_>,
    items: Vec<&ItemRow>,
) -> Result<HashMap<u32, Bar>> {
    let (zone, today) = (call.zone()?, call.today()?);
    let day = |time: Option<Time>| Some(zone.to_datetime(time?.0).date());
    let sprints = source.sprints(call).await.unwrap_or_else(|error| {
        call.notice(format!("no bar has its sprint's dates: {}", error.message));
        Vec::new()
    });
    let ids: Vec<_> = items.iter().map(|item| item.id).collect();
    let plans = source.values(&ids, PLANNED.map(Into::into).into()).await?;
    let bar = |(item, plan): (&ItemRow, Vec<Value>)| {
        let sprint = sprints.iter().find(|it| it.path == item.iteration).and_then(|it| it.days());
        let usual = sprint.unwrap_or_else(|| Days {
            start: day(item.created).unwrap_or(today),
            end: day(item.closed).unwrap_or(today),
        });
        let [start, end] = [0, 1].map(|at| day(plan[at].as_str()?.parse().ok()));
        let is_planned = sprint.is_some() || end.is_some();
        let end = end.unwrap_or(usual.end.max(start.unwrap_or(usual.start)));
        let days = Days { start: start.unwrap_or(usual.start).min(end), end };
        (item.id, Bar { days, is_planned })
    };
    Ok(items.into_iter().zip(plans).map(bar).collect())
}
