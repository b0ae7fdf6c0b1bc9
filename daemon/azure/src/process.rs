//! A project's process: its fields, work item types and states.

use std::collections::HashMap;
use std::sync::Arc;

use ado_protocol::same_name;
use ado_protocol::work_items::StateCategory;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Client, List, Request, Result};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Field {
    pub reference_name: String,
    pub name: String,
    /// `string`, `integer`, `double`, `boolean`, `dateTime`, `html`, `plainText`, `treePath`, …
    #[serde(rename = "type")]
    pub kind: String,
    pub is_identity: bool,
    pub read_only: bool,
    /// Whether its list of values only suggests some.
    pub is_picklist_suggested: bool,
}

impl Field {
    /// Whether this is its reference name or its display name, in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        same_name(&self.reference_name, name) || same_name(&self.name, name)
    }
}

impl From<&Field> for ado_wiql::FieldInfo {
    fn from(field: &Field) -> Self {
        Self {
            reference_name: field.reference_name.clone(),
            name: field.name.clone(),
            field_type: ado_wiql::FieldType::from_name(&field.kind),
            is_identity: field.is_identity,
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ItemType {
    pub name: String,
    pub description: String,
    pub is_disabled: bool,
    pub states: Vec<State>,
    /// These lack their allowed values.
    #[serde(skip_serializing)]
    fields: Option<Vec<TypeField>>,
    /// By the state that they leave. A new item's are under "".
    #[serde(skip_serializing)]
    transitions: Option<HashMap<String, Vec<Transition>>>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Transition {
    to: String,
}

impl ItemType {
    /// Whether it has a field. Where the server does not say, it may.
    pub fn has(&self, field: &str) -> bool {
        let is_it = |it: &TypeField| it.reference_name == field;
        field.starts_with("System.") || self.fields.as_ref().is_none_or(|all| all.iter().any(is_it))
    }

    /// The state that a new item must start in.
    pub fn first_state(&self) -> Option<&str> {
        let entry = self.transitions.as_ref().and_then(|all| all.get("")?.first());
        entry.map(|it| &*it.to).or(self.states.first().map(|state| &*state.name))
    }
}

/// What one type asks of a field.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TypeField {
    pub reference_name: String,
    pub name: String,
    pub always_required: bool,
    allowed_values: Option<Vec<Value>>,
}

impl TypeField {
    /// Empty where any value will do.
    pub fn allowed(&self) -> Vec<String> {
        let text = |value: &Value| match value {
            Value::String(text) => Some(text.clone()),
            other => other.as_number().map(ToString::to_string),
        };
        self.allowed_values.iter().flatten().filter_map(text).collect()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LinkType {
    pub reference_name: String,
    pub name: String,
    attributes: Value,
}

impl LinkType {
    /// Whether both of its ends are work items of this organization.
    pub fn joins_items(&self) -> bool {
        self.attributes["usage"] == "workItemLink" && self.attributes["remote"] != true
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub name: String,
    pub category: StateCategory,
}

impl Client {
    /// Every field of the organization. Cached.
    pub async fn fields(&self) -> Result<Arc<Vec<Field>>> {
        let load = async { Ok(self.json::<List<Field>>(Request::get("wit/fields")).await?.value) };
        self.cached("fields", load).await
    }

    /// One type's fields, with the values that they allow. Cached.
    pub async fn type_fields(&self, project: &str, kind: &str) -> Result<Arc<Vec<TypeField>>> {
        let request = Request::get("wit/workitemtypes").project(project).segment(kind);
        let request = request.segment("fields").query("$expand", "allowedValues");
        let load = async { Ok(self.json::<List<TypeField>>(request).await?.value) };
        self.cached(&format!("{project}/{kind}"), load).await
    }

    /// Cached.
    pub async fn link_types(&self) -> Result<Arc<Vec<LinkType>>> {
        let request = Request::get("wit/workitemrelationtypes");
        self.cached("links", async { Ok(self.json::<List<LinkType>>(request).await?.value) }).await
    }

    /// A project's work item types, with their states. Cached.
    pub async fn item_types(&self, project: &str) -> Result<Arc<Vec<ItemType>>> {
        let request = Request::get("wit/workitemtypes").project(project);
        let load = async {
            let mut types = self.json::<List<ItemType>>(request.clone()).await?.value;
            // Older servers leave the states out of this list.
            let stateless = types.iter_mut().filter(|kind| kind.states.is_empty());
            try_join_all(stateless.map(|kind| {
                let states = request.clone().segment(&kind.name).segment("states");
                async { self.json::<List<State>>(states).await.map(|it| kind.states = it.value) }
            }))
            .await?;
            Ok(types)
        };
        self.cached(project, load).await
    }
}
