//! The graph as SVG, for a file of its own and for the page.

mod card;
mod layout;
mod measure;

use ado_protocol::graph::LinkKind;
pub(super) use layout::PITCH;
use layout::{Layout, Point};
pub(super) use measure::wrap;

use super::colors::{Color, GREY, INK, RED};
use super::model::Graph;
use crate::markup::xml;

pub(super) const FONT: &str =
    "font-family=\"'Segoe UI', system-ui, Helvetica, Arial, sans-serif\" font-size=\"12\"";
const MARGIN: i32 = 28;
const NARROWEST: i32 = 640;
const LINE: i32 = 20;
const CORNER: i32 = 5;

/// The cards and links, from the origin.
pub(super) struct Picture {
    pub size: Point,
    pub elements: String,
}

pub(super) fn svg(graph: &Graph) -> String {
    let Picture { size: (width, height), elements } = Picture::of(graph);
    let room = width.max(NARROWEST);
    let mut header = Header { room, elements: String::new(), bottom: 0 };
    header.heading(&graph.heading());
    header.paragraph(GREY, &graph.summary());
    graph.footnotes().for_each(|(tone, note)| header.paragraph(Color::of_tone(tone), &note));
    header.legend(graph);
    let Header { elements: header, bottom, .. } = header;
    let (width, height) = (room + 2 * MARGIN, bottom + height + 2 * MARGIN);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" {FONT}>\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
         <g transform=\"translate({MARGIN},{MARGIN})\">\n{header}\
         <g transform=\"translate(0,{bottom})\">\n{elements}</g>\n</g>\n</svg>\n",
        xml(&graph.heading()),
    )
}

impl Picture {
    pub fn of(graph: &Graph) -> Self {
        let Layout { size, cards, above, routes } = Layout::of(graph);
        let mut links: Vec<_> = graph.links.iter().zip(routes).collect();
        // Branches share their lines, and a red one must be on top.
        links.sort_by_key(|(link, _)| graph.is_alarming(link));
        let mut elements = format!("<defs>{}{}</defs>\n", arrowhead(GREY), arrowhead(RED));
        for (link, route) in links {
            let [from, to] = graph.ends(link).map(|node| &node.key);
            let (path, pen) = (path(&route), pen(link.kind, graph.link_color(link)));
            elements += &format!(
                "<path class=\"link\" data-from=\"{from}\" data-to=\"{to}\" d=\"{path}\" {pen}/>\n"
            );
        }
        for ((node, (x, y)), above) in graph.nodes.iter().zip(cards).zip(above) {
            let above = above.map(|it| format!(" data-above=\"{}\"", graph.nodes[it].key));
            elements += &format!(
                "<g class=\"card\" id=\"{}\"{} transform=\"translate({x},{y})\">{}</g>\n",
                node.key,
                above.unwrap_or_default(),
                card::card(graph, node),
            );
        }
        Self { size, elements }
    }
}

/// What each colour and kind of line in use means: a sample 24 by 12 pixels, and its name.
pub(super) fn legend(graph: &Graph) -> Vec<(String, &str)> {
    let swatch = |(name, color): (_, Color)| {
        (format!("<rect x=\"12\" width=\"12\" height=\"12\" rx=\"3\" fill=\"{color}\"/>"), name)
    };
    let lines = [
        (LinkKind::Dependency, false, "comes before"),
        (LinkKind::Dependency, true, "blocks"),
        (LinkKind::Related, false, "related"),
    ];
    let lines = lines.into_iter().filter_map(|(kind, is_alarming, name)| {
        let link = graph
            .links
            .iter()
            .find(|it| it.kind == kind && graph.is_alarming(it) == is_alarming)?;
        Some((format!("<path d=\"M0,6 H24\" {}/>", pen(kind, graph.link_color(link))), name))
    });
    graph.legend().into_iter().map(swatch).chain(lines).collect()
}

fn pen(kind: LinkKind, color: Color) -> String {
    let style = match kind {
        LinkKind::Hierarchy => String::new(),
        LinkKind::Dependency => format!(" marker-end=\"url(#arrow{:06x})\"", color.0),
        LinkKind::Related => " stroke-dasharray=\"4 4\"".into(),
    };
    format!("fill=\"none\" stroke=\"{color}\" stroke-width=\"1.5\"{style}")
}

fn arrowhead(color: Color) -> String {
    format!(
        "<marker id=\"arrow{:06x}\" markerUnits=\"userSpaceOnUse\" markerWidth=\"9\" \
         markerHeight=\"8\" refX=\"8\" refY=\"4\" orient=\"auto\">\
         <path d=\"M0,0 L9,4 L0,8 Z\" fill=\"{color}\"/></marker>",
        color.0
    )
}

/// With rounded corners. Every point is written `x,y`, for the page to move.
fn path(points: &[Point]) -> String {
    let towards = |(x, y): Point, (to_x, to_y): Point| {
        let step = |distance: i32| (distance / 2).clamp(-CORNER, CORNER);
        format!("{},{}", x + step(to_x - x), y + step(to_y - y))
    };
    let corners = points.array_windows().map(|&[before, corner, after]| {
        let (x, y) = corner;
        format!(" L{} Q{x},{y} {}", towards(corner, before), towards(corner, after))
    });
    let [(x, y), (last_x, last_y)] = [points[0], points[points.len() - 1]];
    format!("M{x},{y}{} L{last_x},{last_y}", corners.collect::<String>())
}

/// The text above the picture, a line at a time.
struct Header {
    room: i32,
    elements: String,
    bottom: i32,
}

impl Header {
    fn heading(&mut self, text: &str) {
        for line in wrap(text, self.room as usize * 12 / 23, 3) {
            self.line(&format!("font-size=\"20\" font-weight=\"600\" fill=\"{INK}\""), &line);
            self.bottom += 6;
        }
    }

    fn paragraph(&mut self, color: Color, text: &str) {
        for line in wrap(text, self.room as usize, usize::MAX) {
            self.line(&format!("fill=\"{color}\""), &line);
        }
    }

    fn line(&mut self, style: &str, text: &str) {
        self.bottom += LINE;
        self.elements += &format!("<text y=\"{}\" {style}>{}</text>\n", self.bottom - 4, xml(text));
    }

    fn legend(&mut self, graph: &Graph) {
        // The first sample is a swatch, which starts halfway.
        let (start, mut x) = (-12, -12);
        self.bottom += LINE / 2;
        for (sample, name) in legend(graph) {
            let length = measure::width(name) as i32 + 42;
            if x + length > self.room {
                (x, self.bottom) = (start, self.bottom + LINE);
            }
            self.elements += &format!(
                "<g transform=\"translate({x},{})\">{sample}<text x=\"30\" y=\"10\" fill=\"{GREY}\">{}</text></g>\n",
                self.bottom,
                xml(name),
            );
            x += length;
        }
        self.bottom += LINE;
    }
}
