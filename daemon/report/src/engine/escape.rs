//! Keeps each `{{ value }}` text, whatever the template's format makes of its characters.

use std::borrow::Cow;

use ado_protocol::reports::ReportFormat;
use ado_protocol::{clean, spreadsheet_safe};
use minijinja::{AutoEscape, Environment, Value, escape_formatter};

use super::words::text;
use super::world::World;
use crate::markup::entities;

pub(super) fn set_up(environment: &mut Environment, world: &World) {
    let (language, target) = (world.language, world.target);
    environment.set_auto_escape_callback(move |_| match language {
        ReportFormat::Html => AutoEscape::Html,
        ReportFormat::Json => AutoEscape::Json,
        ReportFormat::Text => AutoEscape::None,
        ReportFormat::Markdown | ReportFormat::Csv => {
            AutoEscape::Custom(language.to_string().into())
        }
    });
    environment.set_formatter(move |out, state, value| {
        if value.is_safe() || *state.auto_escape() == AutoEscape::Json {
            return escape_formatter(out, state, value);
        }
        let text = text(value);
        let text = clean(&text);
        let escaped = match state.auto_escape() {
            _ if value.is_number() => text,
            AutoEscape::Html => return escape_formatter(out, state, &Value::from(text)),
            AutoEscape::None => text,
            _ if language == ReportFormat::Markdown => markdown(&text, target).into(),
            _ if target == ReportFormat::Csv => cell(spreadsheet_safe(&text)),
            _ => cell(text),
        };
        Ok(out.write_str(&escaped)?)
    });
}

fn cell(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains([',', '"', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

/// For Markdown that will be shown as `target`.
pub(crate) fn markdown(text: &str, target: ReportFormat) -> String {
    if target == ReportFormat::Markdown { readable(text) } else { entities(text) }
}

/// People read Markdown as it is, so only what would have an effect is escaped.
fn readable(text: &str) -> String {
    let text = clean(text).replace(['\n', '\t'], " ");
    // More than one space at the start of a line could make it code.
    let mut escaped = String::from(if text.starts_with(' ') { " " } else { "" });
    let text = text.trim_start_matches(' ');
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let last_semicolon = text.rfind(';');
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let ends_marker = after.is_empty() || after.starts_with([' ', character]);
        let has_effect = match character {
            '`' | '*' | '[' | ']' | '|' | '~' => true,
            '\\' => !after.starts_with(char::is_alphanumeric),
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '&' => last_semicolon > Some(at) && !after.starts_with(' '),
            '>' => at == 0,
            '-' | '+' | '=' => at == 0 && ends_marker,
            '#' => {
                at == 0 && ends_marker
                    || after.trim_start().is_empty() && before.ends_with([' ', '#'])
            }
            '.' | ')' => at > 0 && at == digits && ends_marker,
            '!' => after.is_empty(),
            _ => false,
        };
        match character {
            // A backslash would not hold inside a template's own HTML.
            '<' => escaped += "&lt;",
            _ if has_effect => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
