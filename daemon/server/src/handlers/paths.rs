//! Areas and iterations, from what people type.

use ado_azure::nodes::Node;
use ado_protocol::{Error, Result};

use super::planning::{is_place, sprint_path};
use crate::call::Call;
use crate::session::Session;

impl Session {
    pub async fn area(&self, project: &str, text: &str) -> Result<String> {
        path_among("area", &self.client.trees(project).await?.areas, text)
    }

    /// Where no iteration is called that, a word such as `next` or a number is the team's sprint.
    pub async fn iteration(&self, call: &Call, project: &str, text: &str) -> Result<String> {
        let word = Some(text).filter(|text| is_place(text));
        let sprint = async { Some(sprint_path(call, self, project, word?).await) };
        let (trees, sprint) = tokio::join!(self.client.trees(project), sprint);
        path_among("iteration", &trees?.iterations, text).or_else(|it| sprint.unwrap_or(Err(it)))
    }
}

/// A whole path, one from the root, or an end that only one path has. Nothing is the root.
fn path_among(noun: &str, nodes: &[Node], text: &str) -> Result<String> {
    let parts = text.split(['\\', '/']).map(str::trim).filter(|part| !part.is_empty());
    let end: String = parts.map(|part| format!("\\{}", part.to_lowercase())).collect();
    let root = nodes.first().map_or("", |root| &root.path);
    let whole = [end.clone(), format!("\\{}{end}", root.to_lowercase())];
    let keyed = || nodes.iter().map(|it| (format!("\\{}", it.path.to_lowercase()), &it.path));
    let exact = whole.iter().find_map(|whole| keyed().find(|(key, _)| key == whole));
    let found: Vec<_> = match exact {
        Some((_, path)) => vec![path],
        None => keyed().filter(|(key, _)| key.ends_with(&end)).map(|(_, path)| path).collect(),
    };
    match found[..] {
        [path] => Ok(path.clone()),
        [] => Err(Error::bad_input(format!("{root} has no {noun} `{text}`"))
            .suggest(text, nodes.iter().map(|node| &node.path))),
        _ => {
            Err(Error::bad_input(format!("several {noun}s are called `{text}`"))
                .suggest(text, found))
        }
    }
}
