//! The DOT language.

use ado_protocol::graph::LinkKind;

use super::colors::{INK, RED};
use super::model::Graph;
use super::picture::wrap;
use crate::markup::escaped;

/// In the pixels of [`wrap`].
const TITLE_WIDTH: usize = 260;

pub(super) fn dot(graph: &Graph) -> String {
    let footnotes = graph.footnotes().map(|(_, note)| note);
    let heading = label([graph.heading(), graph.summary()].into_iter().chain(footnotes));
    let mut dot = format!(
        "digraph work_items {{\n  graph [label={heading}, labelloc=t, labeljust=l, rankdir=LR, \
         fontname=Helvetica];\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, \
         fontsize=11, fontcolor=\"{INK}\", margin=\"0.15,0.08\"];\n"
    );
    for node in &graph.nodes {
        let title = wrap(&node.item.title, TITLE_WIDTH, usize::MAX);
        let rest = [node.details()].into_iter().chain(node.flag_line());
        let label = label([node.name()].into_iter().chain(title).chain(rest));
        let color = graph.color(node);
        let (pen, width) = if node.is_stuck() { (RED, 2) } else { (color, 1) };
        dot += &format!(
            "  {} [label={label}, URL=\"{}\", fillcolor=\"{}\", color=\"{pen}\", penwidth={width}];\n",
            node.key,
            text(&node.url),
            color.paper(),
        );
    }
    for link in &graph.links {
        let style = match link.kind {
            LinkKind::Hierarchy => "arrowhead=none",
            LinkKind::Dependency => "penwidth=1.5",
            LinkKind::Related => "style=dashed, dir=none, constraint=false",
        };
        let ([from, to], color) = (graph.ends(link), graph.link_color(link));
        dot += &format!("  {} -> {} [color=\"{color}\", {style}];\n", from.key, to.key);
    }
    dot + "}\n"
}

/// Lines that are flush left.
fn label(lines: impl Iterator<Item = String>) -> String {
    format!("\"{}\"", lines.map(|line| text(&line) + "\\l").collect::<String>())
}

/// Graphviz reads entities even in plain labels.
fn text(text: &str) -> String {
    escaped(text, |character| match character {
        '"' | '\\' => Some(format!("\\{character}")),
        '&' => Some("&amp;".into()),
        _ => None,
    })
}
