//! `config show|get|set|unset|path`.

use ado_azure::OrganizationUrl;
use ado_protocol::secrets::hide_likely;
use ado_protocol::setup::{
    ConfigPath, GetSetting, SetSetting, Setting, Settings, ShowConfig, UnsetSetting, Where,
};
use ado_protocol::{Attempt, Done, Error, Result, same_name};
use serde_json::json;
use toml_edit::{Key, Value};

use crate::call::Call;
use crate::config::Config;
use crate::files::{read_text, read_toml};

pub(super) async fn show(call: Call, _: ShowConfig) -> Result<Settings> {
    let home = &call.daemon().home;
    // A file that does not load is not shown: the line at fault may hold a token.
    Config::load(home)?;
    let path = Config::path(home);
    let text = read_text(&path)?.unwrap_or_default();
    if text.trim().is_empty() {
        call.notice("nothing is set; `ado init` adds a connection");
    }
    // ado puts no secret there, but a person may have, in an address or a comment.
    let values = read_toml(&path)?.unwrap_or_else(|| json!({})).to_string();
    let values = serde_json::from_str(&hide_likely(&values)).or_cannot("show the settings")?;
    Ok(Settings { text: hide_likely(&text), values })
}

pub(super) async fn get(call: Call, GetSetting { key }: GetSetting) -> Result<Setting> {
    let values = show(call, ShowConfig {}).await?.values;
    let found = parse(&key)?.iter().try_fold(&values, |table, name| {
        table.as_object()?.iter().find(|(key, _)| same_name(key, name)).map(|(_, value)| value)
    });
    found.cloned().map(Setting).ok_or_else(|| not_set(&key))
}

pub(super) async fn set(call: Call, SetSetting { key, value }: SetSetting) -> Result<Done> {
    let parts = parse(&key)?;
    let parts: Vec<_> = parts.iter().map(Key::get).collect();
    let text = match parts[..] {
        ["format"] => return Err(Error::bad_input("ado sets `format` itself")),
        [.., "pat" | "token"] => {
            return Err(Error::bad_input("tokens are not kept among the settings")
                .hint("use `ado auth login`"));
        }
        ["ai", "api_key" | "api-key" | "key"] => {
            return Err(Error::bad_input("keys are not kept among the settings")
                .hint("use `ado config ai set --api-key -`"));
        }
        // Parsing drops a password that was pasted with the URL.
        ["connections", _, "url"] | ["org"] if value.contains("://") => {
            OrganizationUrl::parse(&value)?.to_string()
        }
        ["connections", _, "ca_file"] => call.path(value.as_ref())?.display().to_string(),
        _ => value,
    };
    if [&key, &text].iter().any(|it| hide_likely(it) != **it) {
        return Err(Error::bad_input("passwords and keys are not kept among the settings")
            .hint("leave it out, and use `ado auth login` or `ado config ai set --api-key -`"));
    }
    call.edit_config(|draft, _| {
        // Only the setting knows whether `2024` is a number, a name or a list of one.
        let list = || text.split(',').map(str::trim).filter(|it| !it.is_empty()).collect::<Value>();
        let readings = [Some(text.as_str().into()), text.parse().ok(), Some(list())];
        let mut refusals = Vec::new();
        for reading in readings.into_iter().flatten() {
            let mut tried = draft.clone();
            tried.set(&parts, reading);
            match tried.read() {
                Ok(_) => {
                    *draft = tried;
                    return Ok(Done::new(format!("Set {key}.")));
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
        Err(refusals.swap_remove(0).about(format_args!("cannot set {key}")))
    })
}

pub(super) async fn unset(call: Call, UnsetSetting { key }: UnsetSetting) -> Result<Done> {
    let parts = parse(&key)?;
    let parts: Vec<_> = parts.iter().map(Key::get).collect();
    if let ["connections"] | ["connections", _] | ["connections", _, "url"] = parts[..] {
        return Err(Error::bad_input("that would remove a connection and leave its token behind")
            .hint("use `ado connection remove`"));
    }
    call.edit_config(|draft, _| match draft.unset(&parts) {
        true => Ok(Done::new(format!("Removed {key}."))),
        false => Err(not_set(&key)),
    })
}

pub(super) async fn path(call: Call, _: ConfigPath) -> Result<Where> {
    Ok(Where { path: Config::path(&call.daemon().home).display().to_string() })
}

fn parse(key: &str) -> Result<Vec<Key>> {
    // A shell has taken the quotes off `projects."Dock Yard".safety`.
    let unquoted = || key.split('.').map(|it| (!it.is_empty()).then(|| Key::new(it))).collect();
    Key::parse(key).ok().or_else(unquoted).ok_or_else(|| {
        Error::bad_input(format!("`{key}` is not a key"))
            .hint("join its parts with dots, as in connections.contoso.project")
    })
}

fn not_set(key: &str) -> Error {
    Error::not_found(format!("{key} is not set")).hint("`ado config show` prints what is")
}
