//! The picture in a page that needs nothing else.

use super::model::{Graph, Node};
use super::picture::{FONT, PITCH, Picture, legend};
use crate::markup::xml;

pub(super) fn html(graph: &Graph) -> String {
    let [title, summary] = [graph.heading(), graph.summary()].map(|text| xml(&text));
    let legend = legend(graph).into_iter().map(|(sample, name)| {
        format!("<li><svg width=\"25\" height=\"12\">{sample}</svg>{}</li>", xml(name))
    });
    let notes = graph.caveats().map(|note| format!("<p class=\"note\">{}</p>", xml(&note)));
    format!(
        include_str!("page.html"),
        title = title,
        summary = summary,
        notes = notes.collect::<String>(),
        legend = legend.collect::<String>(),
        attention = attention(graph),
        font = FONT,
        pitch = PITCH,
        picture = Picture::of(graph).elements,
        style = include_str!("page.css"),
        script = include_str!("page.js"),
    )
}

/// A list of the flagged items, the gravest first.
fn attention(graph: &Graph) -> String {
    let mut flagged: Vec<_> =
        graph.nodes.iter().filter_map(|it| Some((it, it.flag_line()?))).collect();
    if flagged.is_empty() {
        return String::new();
    }
    flagged.sort_by_key(|(node, _)| (node.cycle.unwrap_or(usize::MAX), !node.is_stuck()));
    let entry = |(node, flags): &(&Node, String)| {
        let class = if node.is_stuck() { "stuck" } else { "loose" };
        let [name, title, flags] = [&node.name(), &node.item.title, flags].map(|it| xml(it));
        format!(
            "<button type=\"button\" class=\"{class}\" data-card=\"{}\">\
             <b>{name}</b> {title}<small>{flags}</small></button>\n",
            node.key
        )
    };
    let entries: String = flagged.iter().map(entry).collect();
    format!("<aside>\n<h2>Needs attention ({})</h2>\n{entries}</aside>", flagged.len())
}
