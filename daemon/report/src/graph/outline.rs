//! A line for each item: the terminal's tree, and a Markdown list.

use ado_protocol::Tone;
use ado_protocol::graph::{Line, LinkKind, Span};
use ado_protocol::work_items::StateCategory;

use super::forest::{Entry, Forest};
use super::model::{Graph, Node};
use super::words::listed;
use crate::markup::escaped;

/// A chain of thousands would otherwise be mostly indentation.
const DEEPEST: usize = 40;

pub(super) fn tree(graph: &Graph) -> Vec<Line> {
    let forest = Forest::of(graph);
    let remarks = remarks(graph, &forest);
    let sentence = |tone, text| Line { spans: vec![span(tone, text)], ..Line::default() };
    let mut lines = Vec::from_iter(graph.title.clone().map(|it| sentence(Tone::Plain, it)));
    let arm = if forest.is_hierarchy { '─' } else { '▸' };
    let mut rails = Vec::<&str>::new();
    for (place, remarks) in remarks.into_iter().enumerate() {
        let Entry { node, depth, is_last, .. } = forest.entries[place];
        rails.truncate(depth.min(DEEPEST).saturating_sub(1));
        let mut guides = rails.concat();
        if depth > 0 {
            guides.extend([if is_last { '└' } else { '├' }, arm, ' ']);
            rails.push(if is_last { "   " } else { "│  " });
        }
        let hanging = rails.concat() + if forest.branches_at(place) { "│ " } else { "  " };
        lines.push(Line { spans: spans(guides, &graph.nodes[node], remarks), hanging });
    }
    lines.extend([Line::default(), sentence(Tone::Quiet, graph.summary())]);
    lines.extend(graph.footnotes().map(|(tone, text)| sentence(tone, text)));
    lines
}

fn spans(guides: String, node: &Node, remarks: Vec<(Tone, String)>) -> Vec<Span> {
    let (mark, tone) = match node.item.category {
        StateCategory::Proposed | StateCategory::Unknown => ("○ ", Tone::Plain),
        StateCategory::InProgress | StateCategory::Resolved => ("◐ ", Tone::Warning),
        StateCategory::Completed => ("● ", Tone::Good),
        StateCategory::Removed => ("× ", Tone::Quiet),
    };
    let mut line = vec![
        span(Tone::Quiet, guides),
        span(tone, mark),
        Span { link: Some(node.url.clone()), ..span(Tone::Plain, node.name()) },
        Span { yields: true, ..span(Tone::Plain, format!(" {}", node.item.title)) },
        span(Tone::Quiet, format!("  {}", node.details())),
    ];
    line.extend(remarks.into_iter().map(|(tone, text)| span(tone, format!("  [{text}]"))));
    line
}

fn span(tone: Tone, text: impl Into<String>) -> Span {
    Span { text: text.into(), tone, ..Span::default() }
}

pub(super) fn markdown(graph: &Graph) -> String {
    let text =
        |text: &str| escaped(text, |it| r"\`*_[]<>&~|$".contains(it).then(|| format!("\\{it}")));
    let forest = Forest::of(graph);
    let mut page = format!("# {}\n\n{}.\n\n", text(&graph.heading()), graph.summary());
    page.extend(graph.footnotes().map(|(_, note)| format!("> {}.\n\n", text(&note))));
    for (entry, remarks) in forest.entries.iter().zip(remarks(graph, &forest)) {
        let (node, indent) = (&graph.nodes[entry.node], "  ".repeat(entry.depth.min(DEEPEST)));
        let [name, title, details] =
            [&node.name(), &node.item.title, &node.details()].map(|it| text(it));
        page += &format!("{indent}- [{name}](<{}>) {title} · {details}", node.url);
        page.extend(remarks.iter().map(|(tone, remark)| match tone {
            Tone::Quiet => format!(" · {}", text(remark)),
            _ => format!(" · **{}**", text(remark)),
        }));
        page.push('\n');
    }
    page
}

/// For each entry, its flags and the links that its place does not show.
fn remarks(graph: &Graph, forest: &Forest) -> Vec<Vec<(Tone, String)>> {
    let (mut before, mut related) =
        (vec![Vec::new(); graph.size()], vec![Vec::new(); graph.size()]);
    for link in &graph.links {
        match link.kind {
            LinkKind::Dependency if !graph.is_blocking(link) => before[link.to].push(link.from),
            LinkKind::Related => {
                related[link.from].push(link.to);
                related[link.to].push(link.from);
            }
            _ => {}
        }
    }
    let of_entry = |&Entry { node, above, .. }: &Entry| {
        before[node].retain(|it| forest.is_hierarchy || Some(*it) != above);
        let links =
            [("after", &before[node]), ("related to", &related[node])].map(|(how, others)| {
                let others = listed(others.iter().map(|other| &graph.nodes[*other].label))?;
                Some((Tone::Quiet, format!("{how} {others}")))
            });
        graph.nodes[node].flags().chain(links.into_iter().flatten()).collect()
    };
    forest.entries.iter().map(of_entry).collect()
}
