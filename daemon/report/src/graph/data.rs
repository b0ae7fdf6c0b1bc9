//! The graph as data: JSON, and GraphML with the same names.

use ado_protocol::graph::LinkKind;
use ado_protocol::work_items::StateCategory;
use serde::Serialize;
use serde_json::Value;

use super::model::{Graph, Link, Node};
use super::rollup::Rollup;
use crate::markup::xml;

#[derive(Serialize)]
struct Data<'a> {
    title: String,
    nodes: Vec<NodeData<'a>>,
    links: Vec<LinkData<'a>>,
    cycles: Vec<Vec<&'a str>>,
    notes: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeData<'a> {
    key: &'a str,
    id: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    connection: Option<&'a str>,
    project: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    title: &'a str,
    state: &'a str,
    category: StateCategory,
    assignee: &'a str,
    points: Option<f64>,
    url: &'a str,
    color: String,
    chosen: bool,
    rollup: Option<Rollup>,
    blocked_by: &'a [String],
    orphan: bool,
    in_cycle: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LinkData<'a> {
    source: &'a str,
    target: &'a str,
    #[serde(rename = "type")]
    kind: LinkKind,
    blocking: bool,
    in_cycle: bool,
}

fn node<'a>(graph: &Graph, node: &'a Node) -> NodeData<'a> {
    let item = &node.item;
    NodeData {
        key: &node.key,
        id: item.id,
        connection: node.connection.as_deref(),
        project: &item.project,
        kind: &item.kind,
        title: &item.title,
        state: &item.state,
        category: item.category,
        assignee: &item.assignee,
        points: item.points,
        url: &node.url,
        color: graph.color(node).to_string(),
        chosen: node.is_chosen,
        rollup: node.rollup,
        blocked_by: &node.blockers,
        orphan: node.is_orphan,
        in_cycle: node.cycle.is_some(),
    }
}

fn link<'a>(graph: &'a Graph, link: &Link) -> LinkData<'a> {
    let [source, target] = graph.ends(link).map(|node| &*node.key);
    let (blocking, in_cycle) = (graph.is_blocking(link), graph.is_in_cycle(link));
    LinkData { source, target, kind: link.kind, blocking, in_cycle }
}

pub(super) fn json(graph: &Graph) -> String {
    let keys = |cycle: &Vec<usize>| cycle.iter().map(|node| &*graph.nodes[*node].key).collect();
    let data = Data {
        title: graph.heading(),
        nodes: graph.nodes.iter().map(|it| node(graph, it)).collect(),
        links: graph.links.iter().map(|it| link(graph, it)).collect(),
        cycles: graph.cycles.iter().map(keys).collect(),
        notes: &graph.notes,
    };
    serde_json::to_string_pretty(&data).unwrap_or_default() + "\n"
}

/// Names, and their types in GraphML.
const NODE_KEYS: [(&str, &str); 19] = [
    ("label", "string"),
    ("id", "int"),
    ("connection", "string"),
    ("project", "string"),
    ("type", "string"),
    ("title", "string"),
    ("state", "string"),
    ("category", "string"),
    ("assignee", "string"),
    ("points", "double"),
    ("url", "string"),
    ("color", "string"),
    ("rollupItems", "int"),
    ("rollupItemsDone", "int"),
    ("rollupPoints", "double"),
    ("rollupPointsDone", "double"),
    ("blockedBy", "string"),
    ("orphan", "boolean"),
    ("inCycle", "boolean"),
];
const LINK_KEYS: [(&str, &str); 3] =
    [("type", "string"), ("blocking", "boolean"), ("inCycle", "boolean")];

pub(super) fn graphml(graph: &Graph) -> String {
    let mut text = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
    );
    for (owner, keys) in [("node", &NODE_KEYS[..]), ("edge", &LINK_KEYS)] {
        text.extend(keys.iter().map(|(name, kind)| {
            format!(
                "  <key id=\"{owner}.{name}\" for=\"{owner}\" attr.name=\"{name}\" attr.type=\"{kind}\"/>\n"
            )
        }));
    }
    let about: Vec<_> = [graph.heading()].into_iter().chain(graph.caveats()).collect();
    text += &format!(
        "  <graph edgedefault=\"directed\">\n    <desc>{}</desc>\n",
        xml(&about.join("\n"))
    );
    for it in &graph.nodes {
        let (data, rollup) = (node(graph, it), it.rollup);
        let values = [
            Some(it.heading()),
            Some(data.id.to_string()),
            it.connection.clone(),
            Some(data.project.into()),
            Some(data.kind.into()),
            Some(data.title.into()),
            Some(data.state.into()),
            name_of(data.category),
            Some(data.assignee.into()),
            data.points.map(|points| points.to_string()),
            Some(data.url.into()),
            Some(data.color),
            rollup.map(|it| it.items.to_string()),
            rollup.map(|it| it.items_done.to_string()),
            rollup.map(|it| it.points.to_string()),
            rollup.map(|it| it.points_done.to_string()),
            Some(data.blocked_by.join(", ")),
            Some(data.orphan.to_string()),
            Some(data.in_cycle.to_string()),
        ];
        text += &element("node", &format!("id=\"{}\"", data.key), NODE_KEYS, values);
    }
    for LinkData { source, target, kind, blocking, in_cycle } in
        graph.links.iter().map(|it| link(graph, it))
    {
        let values = [name_of(kind), Some(blocking.to_string()), Some(in_cycle.to_string())];
        text += &element(
            "edge",
            &format!("source=\"{source}\" target=\"{target}\""),
            LINK_KEYS,
            values,
        );
    }
    text + "  </graph>\n</graphml>\n"
}

fn element<const N: usize>(
    tag: &str,
    attributes: &str,
    keys: [(&str, &str); N],
    values: [Option<String>; N],
) -> String {
    let data = keys.iter().zip(values).filter_map(|((name, _), value)| {
        let value = xml(&value.filter(|it| !it.is_empty())?);
        Some(format!("      <data key=\"{tag}.{name}\">{value}</data>\n"))
    });
    format!("    <{tag} {attributes}>\n{}    </{tag}>\n", data.collect::<String>())
}

/// As JSON spells it.
fn name_of(variant: impl Serialize) -> Option<String> {
    serde_json::to_value(variant).ok().as_ref().and_then(Value::as_str).map(Into::into)
}
