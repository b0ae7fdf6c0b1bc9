//! Five kinds of Mermaid diagram.

use std::collections::{BTreeMap, BTreeSet};

use ado_protocol::graph::LinkKind;
use ado_protocol::work_items::StateCategory;

use super::Drawn;
use super::colors::{Color, INK, RED};
use super::forest::Forest;
use super::model::{Bar, Graph, Node};
use super::words::{CATEGORIES, relation};
use crate::markup::escaped;

/// Mermaid's default `maxTextSize` and `maxEdges`, which sites that show diagrams keep to.
const MOST_CHARACTERS: usize = 50_000;
const MOST_LINKS: usize = 500;

pub(super) fn diagram(graph: &Graph, body: fn(&Graph) -> String) -> Drawn {
    let mut diagram = String::new();
    if let Some(title) = &graph.title {
        diagram += &format!("---\ntitle: {}\n---\n", serde_json::Value::from(&**title));
    }
    diagram += &body(graph);
    // A brace could start a directive.
    let comment = |(_, note): (_, String)| format!("%% {}\n", note.replace('{', "("));
    diagram.extend(graph.footnotes().map(comment));
    let is_large = diagram.chars().count() > MOST_CHARACTERS || graph.links.len() > MOST_LINKS;
    let warning = is_large.then(|| {
        format!(
            "Mermaid may refuse over {MOST_LINKS} links or {MOST_CHARACTERS} characters; \
             narrow the graph, or use --format svg"
        )
    });
    Drawn::Text { text: diagram, warning }
}

pub(super) fn flowchart(graph: &Graph) -> String {
    let mut chart = String::from("flowchart LR\n");
    for node in &graph.nodes {
        let lines = [node.item.title.clone(), node.details()].into_iter().chain(node.flag_line());
        let label = lines.map(|line| text(&line)).collect::<Vec<_>>().join("<br>");
        chart += &format!(
            "  {}[\"<b>{}</b><br>{label}\"]:::{}\n",
            node.key,
            text(&node.name()),
            class(graph, node)
        );
    }
    let mut alarming = Vec::new();
    for (place, link) in graph.links.iter().enumerate() {
        let arrow = match link.kind {
            LinkKind::Hierarchy => "---",
            LinkKind::Dependency if graph.is_blocking(link) => "==>|blocks|",
            LinkKind::Dependency => "-->|before|",
            LinkKind::Related => "-.-|related|",
        };
        let [from, to] = graph.ends(link);
        chart += &format!("  {} {arrow} {}\n", from.key, to.key);
        alarming.extend(graph.is_alarming(link).then(|| place.to_string()));
    }
    if !alarming.is_empty() {
        chart += &format!("  linkStyle {} stroke:{RED}\n", alarming.join(","));
    }
    chart + &classes(graph) + "%%{init: {\"flowchart\": {\"wrappingWidth\": 320}}}%%\n"
}

pub(super) fn entities(graph: &Graph) -> String {
    let mut chart = String::from("erDiagram\n");
    for node in &graph.nodes {
        chart += &format!("  {}[\"{}\"] {{\n", node.key, text(&node.name()));
        let attributes = [
            ("title", Some(node.item.title.clone())),
            ("state", Some(node.item.state.clone())),
            ("assignee", Some(node.item.assignee.clone())),
            ("progress", node.progress()),
            ("attention", node.flag_line()),
        ];
        chart.extend(attributes.into_iter().filter_map(|(name, value)| {
            Some(format!("    text {name} \"{}\"\n", text(&value.filter(|it| !it.is_empty())?)))
        }));
        chart += &format!("  }}\n  class {} {}\n", node.key, class(graph, node));
    }
    for link in &graph.links {
        let line = if link.kind == LinkKind::Hierarchy { "||--o{" } else { "}o..o{" };
        let [from, to] = graph.ends(link);
        chart += &format!("  {} {line} {} : \"{}\"\n", from.key, to.key, relation(link.kind));
    }
    chart + &classes(graph)
}

pub(super) fn requirements(graph: &Graph) -> String {
    // A requirement shows its identifier, which can have no entities.
    let name = |node: &Node| {
        let kind = node.item.kind.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        format!("\"{kind}_{}\"", node.key.trim_start_matches('n'))
    };
    let mut chart = String::from("requirementDiagram\n");
    for node in &graph.nodes {
        let [id, about] = [&node.label, &described(node)].map(|it| text(it));
        let (name, class) = (name(node), class(graph, node));
        chart += &format!(
            "  requirement {name}:::{class} {{\n    id: \"{id}\"\n    text: \"{about}\"\n  }}\n"
        );
    }
    for link in &graph.links {
        let [from, to] = graph.ends(link).map(name);
        chart += &match link.kind {
            LinkKind::Hierarchy => format!("  {from} - contains -> {to}\n"),
            LinkKind::Dependency => format!("  {to} - derives -> {from}\n"),
            LinkKind::Related => format!("  {from} - traces -> {to}\n"),
        };
    }
    chart + &classes(graph)
}

pub(super) fn kanban(graph: &Graph) -> String {
    let mut columns = BTreeMap::<_, Vec<_>>::new();
    graph.nodes.iter().for_each(|node| columns.entry(&node.item.state).or_default().push(node));
    let mut columns = Vec::from_iter(columns);
    columns
        .sort_by_key(|(_, nodes)| CATEGORIES.iter().position(|it| *it == nodes[0].item.category));
    let mut chart = String::from("kanban\n");
    for (place, (state, nodes)) in columns.into_iter().enumerate() {
        chart += &format!("  column{place}[\"{} ({})\"]\n", text(state), nodes.len());
        for node in nodes {
            let lines = [Some(node.heading()), node.progress(), node.flag_line()];
            let lines: Vec<_> = lines.iter().flatten().map(|line| text(line)).collect();
            chart += &format!("    {}[\"{}\"]", node.key, lines.join("<br>"));
            chart += &match &*node.item.assignee {
                "" => "\n".into(),
                name => format!("@{{ assigned: '{}' }}\n", text(name)),
            };
        }
    }
    chart
}

pub(super) fn gantt(graph: &Graph) -> String {
    let mut chart =
        String::from("gantt\n  dateFormat YYYY-MM-DD\n  inclusiveEndDates\n  axisFormat %b %d\n");
    let forest = Forest::of(graph);
    let mut bars: Vec<_> = graph.nodes.iter().map(|node| node.bar).collect();
    for entry in forest.entries.iter().rev().filter(|_| forest.is_hierarchy) {
        if let (Some(Bar { days, .. }), Some(parent)) = (bars[entry.node], entry.above)
            && let Some(Bar { days: whole, is_planned: false }) = &mut bars[parent]
        {
            (whole.start, whole.end) = (whole.start.min(days.start), whole.end.max(days.end));
        }
    }
    let mut section = String::new();
    for (place, entry) in forest.entries.iter().enumerate() {
        let node = &graph.nodes[entry.node];
        if entry.depth == 0 {
            let name = if forest.branches_at(place) { text(&node.name()) } else { "Items".into() };
            if name != section {
                chart += &format!("  section {name}\n");
                section = name;
            }
        }
        let Some(Bar { days, .. }) = bars[entry.node] else { continue };
        let status = match node.item.category {
            StateCategory::Completed | StateCategory::Removed => "done, ",
            StateCategory::InProgress | StateCategory::Resolved => "active, ",
            StateCategory::Proposed | StateCategory::Unknown => "",
        };
        // A line that starts with a word can be taken for a keyword.
        let mut task = format!("{} {}", node.label, node.item.title);
        task.extend(node.flag_line().map(|flags| format!(" ({flags})")));
        let task = leading_entity(&task);
        let critical = if node.is_stuck() { "crit, " } else { "" };
        chart +=
            &format!("  {task} :{critical}{status}{}, {}, {}\n", node.key, days.start, days.end);
    }
    chart
}

fn described(node: &Node) -> String {
    let about = [node.details()].into_iter().chain(node.flag_line());
    format!("{} ({})", node.item.title, about.collect::<Vec<_>>().join("; "))
}

fn class(graph: &Graph, node: &Node) -> String {
    format!("{}{:06x}", if node.is_stuck() { "stuck" } else { "tint" }, graph.color(node).0)
}

fn classes(graph: &Graph) -> String {
    let used =
        graph.nodes.iter().map(|node| (class(graph, node), graph.color(node), node.is_stuck()));
    let define = |(class, color, is_stuck): (String, Color, bool)| {
        let (stroke, width) = if is_stuck { (RED, 3) } else { (color, 1) };
        let fill = color.paper();
        format!(
            "  classDef {class} fill:{fill},stroke:{stroke},stroke-width:{width}px,color:{INK}\n"
        )
    };
    BTreeSet::from_iter(used).into_iter().map(define).collect()
}

fn entity(character: char) -> String {
    format!("#{};", u32::from(character))
}

fn leading_entity(line: &str) -> String {
    let mut characters = line.chars();
    characters.next().map(entity).unwrap_or_default() + &text(characters.as_str())
}

/// Mermaid reads labels as Markdown, HTML and TeX in turn, so little punctuation is safe.
fn text(text: &str) -> String {
    let escaped = escaped(text, |it| {
        // The last two are how Mermaid marks entities while it works.
        let is_special = it.is_ascii_punctuation() && !",/-?!".contains(it) || "°¶".contains(it);
        is_special.then(|| entity(it))
    });
    // `direction TB` is obeyed anywhere on a line, even between quotes.
    let mut words = escaped.split(' ');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |line, word| {
        let is_direction = ["TB", "TD", "BT", "LR", "RL"]
            .iter()
            .any(|it| word.get(..2).is_some_and(|start| start.eq_ignore_ascii_case(it)));
        line + &if is_direction { entity(' ') } else { " ".into() } + word
    })
}
