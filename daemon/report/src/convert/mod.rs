//! Turns what a template wrote into the format that was asked for. Markdown is the hub.

mod outline;
mod plain;

use ado_protocol::reports::ReportFormat::{self, Csv, Html, Json, Markdown, Text};
use ado_protocol::{Attempt, Error, Result};
use pulldown_cmark::{Options, Parser};
use serde_json::{Value, json};

use self::outline::{Table, outline};
use crate::engine::markdown;
use crate::markup::entities;

pub(crate) struct Conversion<'a> {
    from: ReportFormat,
    to: ReportFormat,
    title: &'a str,
    notes: &'a [String],
}

impl<'a> Conversion<'a> {
    pub fn new(
        from: ReportFormat,
        to: ReportFormat,
        title: &'a str,
        notes: &'a [String],
    ) -> Result<Self> {
        if !(from == to || to == Json || matches!(from, Markdown | Csv)) {
            return Err(Error::bad_input(format!("it writes {from}, which cannot become {to}"))
                .hint(format!("pass --format {from}, or use a Markdown template")));
        }
        Ok(Self { from, to, title, notes })
    }

    pub fn apply(&self, text: String) -> Result<String> {
        let Self { from, to, title, notes } = *self;
        match (from, to) {
            (Markdown, _) => self.document(&text),
            (Csv, Csv) => Table::check_csv(&text).map(|()| text),
            (Csv, Json) => pretty(&Table::from_csv(&text)?.json()),
            (Csv, _) => {
                let table = Table::from_csv(&text)?.markdown(to);
                self.document(&format!("# {}\n\n{table}", markdown(title, to)))
            }
            (Json, _) => match serde_json::from_str::<serde::de::IgnoredAny>(&text) {
                Ok(_) => Ok(text),
                Err(cause) => Err(Error::bad_input(format!("what it wrote is not JSON: {cause}"))
                    .hint("each {{ value }} is JSON already, with its own quotes")),
            },
            (_, Json) => pretty(&json!({"title": title, "notes": notes, "text": text})),
            _ => Ok(text),
        }
    }

    fn document(&self, text: &str) -> Result<String> {
        match self.to {
            Markdown => Ok(tidied(&self.with_notes(text))),
            Html => Ok(format!(
                include_str!("page.html"),
                title = entities(self.title),
                style = include_str!("page.css"),
                body = fragment(&self.with_notes(text), Html)?
            )),
            Text => fragment(&self.with_notes(text), Text),
            Csv => fragment(text, Csv),
            Json => {
                let sections = plain::sections(outline(text));
                pretty(&json!({"title": self.title, "notes": self.notes, "sections": sections}))
            }
        }
    }

    /// The report is passed on without what was said beside it, so it has to say that itself.
    fn with_notes(&self, text: &str) -> String {
        let note = |note: &String| format!("> **Note:** {}\n\n", markdown(note, self.to));
        let (notes, text) = (String::from_iter(self.notes.iter().map(note)), text.trim_start());
        match text.split_once("\n\n") {
            Some((head, rest)) if text.starts_with("# ") => format!("{head}\n\n{notes}{rest}"),
            _ => notes + text,
        }
    }
}

/// Markdown in another format, with no page around it.
pub(crate) fn fragment(markdown: &str, format: ReportFormat) -> Result<String> {
    match format {
        Markdown => Ok(markdown.into()),
        Html => {
            let mut html = String::with_capacity(markdown.len());
            pulldown_cmark::html::push_html(&mut html, parser(markdown));
            Ok(html)
        }
        Text => Ok(plain::text(&outline(markdown))),
        Csv => plain::csv(&outline(markdown)),
        Json => pretty(&plain::sections(outline(markdown))),
    }
}

fn parser(markdown: &str) -> Parser<'_> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    Parser::new_ext(markdown, options)
}

/// Without the runs of blank lines that a template's own layout leaves.
fn tidied(markdown: &str) -> String {
    let mut lines = Vec::from_iter(markdown.trim().lines());
    lines.dedup_by(|a, b| a.trim().is_empty() && b.trim().is_empty());
    lines.join("\n") + "\n"
}

fn pretty(value: &Value) -> Result<String> {
    Ok(serde_json::to_string_pretty(value).or_cannot("write JSON")? + "\n")
}
