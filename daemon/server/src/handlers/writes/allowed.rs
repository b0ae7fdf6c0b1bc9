//! Fields that take only the values on a list.

use std::collections::BTreeMap;

use ado_azure::Client;
use ado_protocol::work_items::fields;
use ado_protocol::{Error, Result, same_name};
use futures::future::try_join_all;
use serde_json::Value;

use super::draft::{Draft, shown};

type Given<'a> = (&'a Draft, &'a String, &'a Value);

/// Refuses a value that is not on its field's list, and offers the nearest that are.
pub(super) async fn check_allowed(client: &Client, drafts: &[Draft]) -> Result<()> {
    let mut by_type = BTreeMap::<_, Vec<Given>>::new();
    for draft in drafts {
        let kind = (draft.text(fields::PROJECT), draft.text(fields::TYPE));
        // Of the system's fields, those that have a list were checked when they were read.
        let values = draft.values.iter().chain(&draft.later);
        for (field, value) in values.filter(|it| !it.0.starts_with("System.") && !it.1.is_null()) {
            by_type.entry(kind).or_default().push((draft, field, value));
        }
    }
    let checks = by_type.iter().map(|((project, kind), given)| check(client, project, kind, given));
    try_join_all(checks.collect::<Vec<_>>()).await.map(drop)
}

async fn check(client: &Client, project: &str, kind: &str, given: &[Given<'_>]) -> Result<()> {
    // Without the lists, the service is still the judge.
    let Ok((known, rules)) = tokio::try_join!(client.fields(), client.type_fields(project, kind))
    else {
        return Ok(());
    };
    let is_open = |name: &String| {
        let field = known.iter().find(|it| it.reference_name == *name);
        field.is_none_or(|it| it.is_identity || it.is_picklist_suggested)
    };
    for rule in rules.iter().filter(|rule| !is_open(&rule.reference_name)) {
        let allowed = rule.allowed();
        for (draft, _, value) in given.iter().filter(|it| *it.1 == rule.reference_name) {
            let text = shown(value);
            let is_it = |listed: &String| same_name(listed, &text);
            if !allowed.is_empty() && !allowed.iter().any(is_it) {
                let error = Error::bad_input(format!("{} cannot be `{text}`", rule.name));
                return Err(error.suggest(&text, allowed).about(draft.label()));
            }
        }
    }
    Ok(())
}
