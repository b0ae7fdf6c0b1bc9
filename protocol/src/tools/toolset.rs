//! Which tools a client has chosen, and what a call of one comes to.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finder::Finder;
use super::{CATALOGUE, CallTool, Invocation, Tool, ToolDefinition};
use crate::{Error, Result, is_spelt};

const DEFAULT: &str = "default";
const ALL: &str = "all";

#[derive(Debug, Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Toolset {
    /// `default` for a few tools that reach everything, `all` for one per operation, or areas:
    /// search, work-items, graphs, pull-requests, repos, pipelines, boards, tests, wiki, reports,
    /// organization.
    #[arg(long, value_name = "all|AREA,…", value_delimiter = ',')]
    pub tools: Vec<String>,
    /// Leave out every tool that changes the service or saves a file.
    #[arg(long)]
    pub readonly: bool,
}

pub enum Resolved {
    /// The catalogue itself has the answer.
    Text(String),
    Call(Box<Invocation>),
}

pub(super) fn every_tool() -> impl Iterator<Item = &'static Tool> {
    CATALOGUE.iter().flat_map(|area| &area.tools)
}

impl CallTool {
    pub fn resolve(&self) -> Result<Resolved> {
        self.set.check()?;
        match self.set.finders().find(|finder| finder.name() == self.name) {
            Some(finder) => finder.resolve(&self.set, &self.arguments),
            None => self.set.tool(&self.name)?.resolve(&self.arguments),
        }
    }
}

impl Tool {
    pub(super) fn resolve(&'static self, arguments: &Value) -> Result<Resolved> {
        Ok(Resolved::Call(self.invoke(arguments)?.into()))
    }
}

impl Toolset {
    pub fn definitions(&self) -> Result<Vec<ToolDefinition>> {
        self.check()?;
        let listed = self.tools_where(|tool| tool.is_common).map(Tool::definition);
        Ok(listed.chain(self.finders().map(Finder::definition)).collect())
    }

    pub fn check(&self) -> Result<()> {
        let names = || [DEFAULT, ALL].into_iter().chain(CATALOGUE.iter().map(|area| area.name));
        match self.tools.iter().find(|given| !names().any(|it| is_spelt(it, given))) {
            Some(given) => Err(Error::bad_input(format!("there is no area of tools `{given}`"))
                .hint(format!("use any of: {}", names().collect::<Vec<_>>().join(", ")))),
            None => Ok(()),
        }
    }

    /// Those that can be called, whether or not they are listed.
    pub(super) fn reachable(&self) -> impl Iterator<Item = &'static Tool> {
        self.tools_where(|_| true)
    }

    pub(super) fn tool(&self, name: &str) -> Result<&'static Tool> {
        // `ado run show` is `run_get`, and `ado sprint` is `sprint_show`.
        let spelt = |name: &str| name.trim().replace("_show", "_get");
        let is_it = |tool: &&Tool| spelt(&tool.name) == spelt(name);
        match (self.reachable().find(is_it), every_tool().find(is_it)) {
            (Some(tool), _) => Ok(tool),
            (None, Some(tool)) if self.readonly && !tool.is_read_only() => {
                Err(Error::refused(format!("`{name}` writes, and the user chose read-only tools")))
            }
            (None, Some(_)) => {
                Err(Error::refused(format!("`{name}` is not among the tools that the user chose")))
            }
            (None, None) => Err(Error::bad_input(format!("there is no tool `{name:.60}`"))
                .suggest(&format!("{name:.60}"), self.reachable().map(|tool| &tool.name))),
        }
    }

    /// The tools of the chosen areas, and in the default set those that `by_default` picks.
    fn tools_where(&self, by_default: fn(&Tool) -> bool) -> impl Iterator<Item = &'static Tool> {
        CATALOGUE.iter().flat_map(move |area| {
            let is_whole = self.has(ALL) || self.has(area.name);
            area.tools.iter().filter(move |tool| {
                (is_whole || self.has(DEFAULT) && by_default(tool))
                    && (tool.is_read_only() || !self.readonly)
            })
        })
    }

    fn finders(&self) -> impl Iterator<Item = Finder> {
        let is_offered =
            |it: &Finder| self.has(DEFAULT) && !(self.readonly && *it == Finder::Write);
        Finder::ALL.into_iter().filter(is_offered)
    }

    fn has(&self, name: &str) -> bool {
        self.tools.iter().any(|given| is_spelt(name, given))
            || self.tools.is_empty() && name == DEFAULT
    }
}
