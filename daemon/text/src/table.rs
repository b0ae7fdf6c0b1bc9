//! Tables as Markdown. The converter's own handler gives up on a table with no header row,
//! which is what the service's editor and spreadsheets produce.

use htmd::Element;
use htmd::element_handler::{HandlerResult, Handlers};
use htmd::node::Node;

/// A cell that spans others is padded out to this column at most.
const MAX_SPAN: usize = 32;

/// The first row serves as the header, since Markdown insists on one.
pub fn table(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let content = |node: &Node| as_cell(&handlers.walk_children_content(node, element.context));
    let mut covered = [0; MAX_SPAN];
    let mut rows: Vec<_> = children(element.node, &["thead", "tbody", "tfoot"])
        .flat_map(|section| {
            children(&section, &["tr"])
                .map(|row| cells(&row, &mut covered, content))
                .collect::<Vec<_>>()
        })
        .collect();
    let Some(width @ 1..) = rows.iter().map(Vec::len).max() else {
        return handlers.fallback(element);
    };
    rows[0].resize(width, String::new());
    rows.insert(1, vec!["---".to_owned(); width]);

    let caption: String =
        children(element.node, &["caption"]).map(|it| content(&it) + "\n\n").collect();
    let lines: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    Some(format!("\n\n{caption}{lines}\n").into())
}

/// `covered` counts, for each column, the rows that a cell above still spans.
fn cells(row: &Node, covered: &mut [usize], content: impl Fn(&Node) -> String) -> Vec<String> {
    let mut cells = Vec::new();
    for cell in children(row, &["th", "td"]) {
        while covered.get(cells.len()).is_some_and(|&rows| rows > 0) {
            cells.push(String::new());
        }
        let span = |name| cell.attr(name).and_then(|count| count.parse().ok()).unwrap_or(1);
        covered
            .iter_mut()
            .skip(cells.len())
            .take(span("colspan"))
            .for_each(|rows| *rows = span("rowspan"));
        cells.push(content(&cell));
    }
    covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
    cells
}

fn children<'a>(parent: &'a Node, names: &[&str]) -> impl Iterator<Item = Node<'a>> {
    std::iter::successors(parent.first_child(), Node::next_sibling)
        .filter(|child| child.tag_name().is_some_and(|name| names.contains(&name)))
}

fn as_cell(markdown: &str) -> String {
    let lines: Vec<_> = markdown.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join("<br>").replace('|', "\\|")
}
