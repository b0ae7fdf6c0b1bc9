//! One item in the picture.

use super::layout::{CARD_HEIGHT, CARD_WIDTH};
use super::measure::{cut, width, wrap};
use crate::graph::colors::{Color, GREEN, GREY, INK, RED};
use crate::graph::model::{Graph, Node};
use crate::markup::xml;

const LEFT: i32 = 14;
const RIGHT: i32 = CARD_WIDTH - 10;
const ROOM: usize = (RIGHT - LEFT) as usize;

pub fn card(graph: &Graph, node: &Node) -> String {
    let tooltip = [node.heading(), node.details()].into_iter().chain(node.flag_line());
    let tooltip = xml(&tooltip.collect::<Vec<_>>().join("\n"));
    let color = graph.color(node);
    let (edge, pen) = if node.is_stuck() { (RED, 2) } else { (color.tint(40), 1) };
    let (paper, stripe) = (color.paper(), CARD_HEIGHT - 16);
    format!(
        "<title>{tooltip}</title>\
         <rect class=\"paper\" width=\"{CARD_WIDTH}\" height=\"{CARD_HEIGHT}\" rx=\"7\" \
         fill=\"{paper}\" stroke=\"{edge}\" stroke-width=\"{pen}\"/>\
         <rect x=\"5\" y=\"8\" width=\"3\" height=\"{stripe}\" rx=\"1.5\" fill=\"{color}\"/>{}",
        [head(node, color), title(node), foot(node), bar(node), badge(node)].concat()
    )
}

fn head(node: &Node, color: Color) -> String {
    let state = cut(&node.item.state, ROOM / 3);
    // Bold is wider, and the id is the part that must not be cut.
    let room = (ROOM - width(&state)) * 9 / 10;
    let kind = cut(&node.item.kind, room.saturating_sub(width(&node.label)));
    format!(
        "<a href=\"{}\" target=\"_blank\">\
         <text x=\"{LEFT}\" y=\"20\" font-size=\"11\" font-weight=\"600\" fill=\"{color}\">{} {}</text></a>\
         <text x=\"{RIGHT}\" y=\"20\" font-size=\"11\" text-anchor=\"end\" fill=\"{}\">{}</text>",
        xml(&node.url),
        xml(&kind),
        xml(&node.label),
        Color::of_state(node.item.category),
        xml(&state),
    )
}

fn title(node: &Node) -> String {
    let is_over = node.item.category.is_over();
    let ink = if is_over { GREY } else { INK };
    let lines = wrap(&node.item.title, ROOM, 2).into_iter().zip([37, 52]);
    lines
        .map(|(line, y)| {
            format!("<text x=\"{LEFT}\" y=\"{y}\" fill=\"{ink}\">{}</text>", xml(&line))
        })
        .collect()
}

fn foot(node: &Node) -> String {
    let progress = node.progress().unwrap_or_default();
    // This line's text is a sixth smaller than what is measured.
    let assignee = cut(&node.item.assignee, (ROOM * 6 / 5).saturating_sub(width(&progress) + 12));
    let text = |x, anchor, text: &str| match text {
        "" => String::new(),
        text => format!(
            "<text x=\"{x}\" y=\"69\" font-size=\"10\" text-anchor=\"{anchor}\" fill=\"{GREY}\">{}</text>",
            xml(text)
        ),
    };
    text(LEFT, "start", &assignee) + &text(RIGHT, "end", &progress)
}

fn bar(node: &Node) -> String {
    let Some(rollup) = node.rollup else { return String::new() };
    let bar = |share: f64, color: Color| {
        let length = (ROOM as f64 * share).round();
        format!(
            "<rect x=\"{LEFT}\" y=\"74\" width=\"{length}\" height=\"3\" rx=\"1.5\" fill=\"{color}\"/>"
        )
    };
    bar(1.0, GREY.tint(22)) + &bar(rollup.share_done(), GREEN)
}

fn badge(node: &Node) -> String {
    let Some(((tone, _), flags)) = node.flags().next().zip(node.flag_line()) else {
        return String::new();
    };
    let flags = cut(&flags, ROOM);
    let length = (width(&flags) * 5 / 6 + 14) as i32;
    format!(
        "<rect x=\"{}\" y=\"-8\" width=\"{length}\" height=\"15\" rx=\"7.5\" fill=\"{}\"/>\
         <text x=\"{}\" y=\"3\" font-size=\"10\" text-anchor=\"middle\" fill=\"#fff\">{}</text>",
        RIGHT - length,
        Color::of_tone(tone),
        RIGHT - length / 2,
        xml(&flags),
    )
}
