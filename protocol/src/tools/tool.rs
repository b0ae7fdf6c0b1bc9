//! One operation as a tool.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::answer::{self, Content, ToolAnswer};
use super::parameter::{Parameter, Signature};
use super::{Hints, ToolDefinition, arguments, wording};
use crate::work_items::ItemSelection;
use crate::{Attempt, Caller, Context, Effect, Operation, Reply, Result};

pub struct Tool {
    pub name: String,
    pub method: &'static str,
    pub effect: Effect,
    /// Whether it is offered by default.
    pub is_common: bool,
    /// Whether the default set names it and its arguments, which saves a search for it.
    pub(super) is_everyday: bool,
    /// Whether it can outlast a host's patience, and be taken up again by the same call.
    pub waits: bool,
    pub saves_files: bool,
    only_adds: bool,
    description: Option<&'static str>,
    hidden: &'static [&'static str],
    only: Option<&'static [&'static str]>,
    amendments: Vec<Amendment>,
    signature: fn() -> Signature,
    read_reply: fn(&RawValue, bool) -> serde_json::Result<Reply<Content>>,
}

type Amendment = (&'static str, fn(&mut Parameter));

pub(super) fn tool<O: Operation>() -> Tool {
    let name = match O::METHOD.split_once('.') {
        Some(("wi", rest)) => format!("work_item_{rest}"),
        Some(("pr", rest)) => format!("pull_request_{rest}"),
        _ => O::METHOD.into(),
    };
    Tool {
        name: name.replace('.', "_"),
        method: O::METHOD,
        effect: O::EFFECT,
        is_common: false,
        is_everyday: false,
        waits: false,
        saves_files: false,
        only_adds: false,
        description: None,
        hidden: &[],
        only: None,
        amendments: Vec::new(),
        signature: Signature::of::<O>,
        read_reply: Content::read::<O::Output>,
    }
}

/// How the catalogue fits an operation to a model.
impl Tool {
    pub(super) fn common(self) -> Self {
        Self { is_common: true, ..self }
    }

    pub(super) fn everyday(self) -> Self {
        Self { is_everyday: true, ..self }
    }

    pub(super) fn waits(self) -> Self {
        Self { waits: true, ..self }
    }

    pub(super) fn saves_files(self) -> Self {
        Self { saves_files: true, only_adds: true, ..self }
    }

    pub(super) fn only_adds(self) -> Self {
        Self { only_adds: true, ..self }
    }

    pub(super) fn only_reads(self) -> Self {
        Self { effect: Effect::Read, ..self }
    }

    pub(super) fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub(super) fn described(self, description: &'static str) -> Self {
        Self { description: Some(description), ..self }
    }

    pub(super) fn without(self, hidden: &'static [&'static str]) -> Self {
        Self { hidden, ..self }
    }

    pub(super) fn with_only(self, fields: &'static [&'static str]) -> Self {
        Self { only: Some(fields), ..self }
    }

    /// For an operation that has an [`ItemSelection`], whose flags mean more than in a list.
    pub(super) fn selects_items(self) -> Self {
        self.amend("top", |top| top.description = format!("{}.", ItemSelection::TOP))
            .amend("local", |local| local.description = format!("{}.", ItemSelection::LOCAL))
    }

    pub(super) fn requiring(self, field: &'static str) -> Self {
        self.amend(field, |parameter| parameter.required = true)
    }

    pub(super) fn amend(mut self, field: &'static str, change: fn(&mut Parameter)) -> Self {
        self.amendments.push((field, change));
        self
    }
}

// What every tool takes besides its operation's own parameters. A definition has it many times
// over, so the words are few.
#[derive(Default, Args, Deserialize, JsonSchema)]
#[serde(default)]
struct Shared {
    org: Option<String>,
    project: Option<String>,
    repo: Option<String>,
    team: Option<String>,
    /// JSON, not Markdown.
    #[arg(long)]
    raw: bool,
    /// From a cut answer.
    cursor: Option<String>,
    /// Only show the change.
    #[arg(long)]
    dry_run: bool,
}

impl Tool {
    /// Whether it changes neither the service nor the workspace.
    pub fn is_read_only(&self) -> bool {
        self.effect == Effect::Read && !self.saves_files
    }

    pub fn definition(&self) -> ToolDefinition {
        let mut signature = self.own_signature();
        let shared = Signature::of::<Shared>().parameters.into_iter();
        signature.parameters.extend(shared.filter(|it| self.has_use_for(&it.name)));
        signature.definition(&self.name, self.hints())
    }

    pub(super) fn own_signature(&self) -> Signature {
        let Signature { description, mut parameters } = (self.signature)();
        // A parameter that was renamed must not slip back into a model's reach.
        let amended = self.amendments.iter().map(|(field, _)| field);
        for field in self.hidden.iter().chain(self.only.unwrap_or_default()).chain(amended) {
            debug_assert!(parameters.iter().any(|it| it.field == *field), "{}.{field}", self.name);
        }
        for (field, change) in &self.amendments {
            parameters.iter_mut().filter(|it| it.field == *field).for_each(change);
        }
        parameters.retain(|it| !self.hidden.contains(&&*it.field));
        parameters.retain(|it| self.only.is_none_or(|only| only.contains(&&*it.field)));
        Signature { description: self.description.map_or(description, Into::into), parameters }
    }

    fn has_use_for(&self, shared: &str) -> bool {
        let noun = self.method.split('.').next().unwrap_or_default();
        match shared {
            "repo" => matches!(noun, "pr" | "repo" | "policy" | "api") || self.method == "wi.start",
            "team" => {
                matches!(noun, "sprint" | "board" | "api" | "graph" | "report")
                    || self.method == "wi.list"
            }
            "raw" | "cursor" => self.is_read_only(),
            "dry_run" => self.effect != Effect::Read,
            _ => true,
        }
    }

    fn hints(&self) -> Hints {
        let read_only_hint = self.is_read_only();
        Hints { read_only_hint, destructive_hint: (!read_only_hint).then_some(!self.only_adds) }
    }

    pub(super) fn invoke(&'static self, given: &Value) -> Result<Invocation> {
        let mut signature = self.own_signature();
        let mut shared = Signature::of::<Shared>().parameters;
        // Either would be ignored, and the call would then do what the model did not mean.
        shared.retain(|it| match &*it.name {
            "dry_run" => !self.saves_files,
            "cursor" => self.is_read_only() || self.effect != Effect::Read,
            _ => true,
        });
        let names: Vec<_> = shared.iter().map(|it| it.name.clone()).collect();
        signature.parameters.extend(shared);
        // Empty text clears a field in a write. In a read it is a blank that the model filled in.
        let mut given = arguments::object(given)?;
        given.retain(|_, value| *value != "" || self.effect != Effect::Read);
        let mut arguments = arguments::read(&self.name, &signature.parameters, given)?;
        let shared = names.iter().filter_map(|name| arguments.remove_entry(name));
        let shared: Shared = serde_json::from_value(Map::from_iter(shared).into())
            .or_cannot("read the arguments")?;
        let invocation = Invocation { tool: self, arguments, shared, signature };
        match invocation.shared.cursor {
            Some(_) if !invocation.can_repeat() => {
                Err(crate::Error::bad_input("a write takes no `cursor`: it would be made again"))
            }
            _ => Ok(invocation),
        }
    }
}

/// A tool with arguments that fit it.
pub struct Invocation {
    pub tool: &'static Tool,
    /// The operation's parameters.
    pub arguments: Map<String, Value>,
    shared: Shared,
    signature: Signature,
}

impl Invocation {
    /// The context to run in, given that of the client that hosts the model.
    pub fn context(&self, client: &Context) -> Context {
        let mut context = Context { caller: Caller::Model, ..client.clone() };
        context.dry_run |= self.shared.dry_run;
        // In a model's call the scope earns no host a credential, but this one the user named.
        if let Some(org) = context.scope.org.take() {
            context.environment.set("ADO_ORG", org);
        }
        let (scope, Shared { org, project, repo, team, .. }) = (&mut context.scope, &self.shared);
        let parts = [&mut scope.org, &mut scope.project, &mut scope.repo, &mut scope.team];
        for (part, given) in parts.into_iter().zip([org, project, repo, team]) {
            *part = given.clone().filter(|it| !it.trim().is_empty()).or(part.take());
        }
        context
    }

    /// The operation's reply or error, as a model should see it.
    pub fn answer(&self, outcome: Result<Box<RawValue>>, max_bytes: usize) -> ToolAnswer {
        let reword = |text: &str| wording::for_model(text, &self.signature.parameters);
        let cursor = self.shared.cursor.as_deref().filter(|it| !it.trim().is_empty());
        let shape =
            answer::Shape { max_bytes, cursor, can_repeat: self.can_repeat(), reword: &reword };
        outcome
            .and_then(|it| (self.tool.read_reply)(&it, self.shared.raw).or_cannot("show the reply"))
            .and_then(|reply| shape.success(reply))
            .unwrap_or_else(|error| shape.failure(&error))
    }

    fn can_repeat(&self) -> bool {
        self.tool.is_read_only() || self.shared.dry_run
    }
}
