//! `.wiql` files. With no organization, or none in reach, all that needs no fields still works.

use ado_mirror::Beginnings;
use ado_protocol::editor::{
    CheckWiql, CompleteWiql, Data, ExplainWiql, FormatWiql, Marked, Suggestion, TabulateWiql,
};
use ado_protocol::{ErrorKind, Result, counted, one_line};
use ado_text::{inert, literal};
use ado_wiql::{
    FieldInfo, FieldType, Gap, MacroName, Mistake, Mode, Operator, Slot, Source, Span, Value,
};

use super::describe::page;
use super::folder::Folder;
use super::values::LINK_TYPE;
use crate::call::Call;
use crate::handlers::work_items::local::Mirrored;
use crate::handlers::work_items::rows::Written;

const MOST_MISTAKES: usize = 20;
const MOST_SUGGESTIONS: usize = 200;
const MOST_ROWS: usize = 1000;

fn marked<T>(Span { start, end }: Span, value: T) -> Marked<T> {
    Marked { span: start..end, value }
}

async fn fields(call: &Call) -> Vec<FieldInfo> {
    async { Folder::of(call).await?.fields().await }.await.unwrap_or_default()
}

pub(super) async fn check(
    call: Call,
    CheckWiql { text }: CheckWiql,
) -> Result<Data<Vec<Marked<String>>>> {
    let mistakes = match ado_wiql::read(&text) {
        Err(_) if text.trim_start_matches('\u{feff}').trim().is_empty() => Vec::new(),
        Err(mistake) => vec![mistake],
        Ok(mut query) => match &fields(&call).await[..] {
            [] => Vec::new(),
            fields => ado_wiql::mistakes(&mut query, &text, fields).take(MOST_MISTAKES).collect(),
        },
    };
    let shown = |Mistake { span, error }| marked(span, one_line(&error.to_string()));
    Ok(Data(mistakes.into_iter().map(shown).collect()))
}

pub(super) async fn format(_: Call, asked: FormatWiql) -> Result<Data<Option<String>>> {
    Ok(Data(ado_wiql::format(&asked.text, &asked.indent)))
}

pub(super) async fn explain(
    call: Call,
    asked: ExplainWiql,
) -> Result<Data<Option<Marked<String>>>> {
    let Some((span, name)) = ado_wiql::name_at(&asked.text, asked.offset) else {
        return Ok(Data(None));
    };
    let markdown = match MacroName::from_spelling(name) {
        Some(name) => Some(format!("**{}**\n\n{}.", name.spelling(), name.meaning())),
        None => FieldInfo::named(&fields(&call).await, name).map(|field| {
            let operators: Vec<_> =
                field.operators().map(|it| format!("`{}`", it.spelling())).collect();
            let [name, reference] =
                [&field.name, &field.reference_name].map(|it| literal(&one_line(it)));
            format!("**{name}** ({reference}): {}\n\n{}", field.kind(), operators.join(" "))
        }),
    };
    Ok(Data(markdown.map(|markdown| marked(span, inert(&markdown)))))
}

pub(super) async fn complete(
    call: Call,
    asked: CompleteWiql,
) -> Result<Data<Marked<Vec<Suggestion>>>> {
    let Gap { span, keywords, slot, subject } = Gap::at(&asked.text, asked.offset);
    let typed = asked.text.get(span.start..asked.offset).unwrap_or_default();
    let mut fields = fields(&call).await;
    fields.sort_by_cached_key(|it| (!it.reference_name.starts_with("System."), it.name.clone()));
    if FieldInfo::named(&fields, LINK_TYPE).is_none() && asked.text.to_lowercase().contains("links")
    {
        let (reference_name, name) = (LINK_TYPE.into(), "Link Type".into());
        fields.push(FieldInfo {
            reference_name,
            name,
            field_type: FieldType::String,
            is_identity: false,
        });
    }
    let subject = subject.and_then(|field| FieldInfo::named(&fields, &field.name));
    let mut all: Vec<_> = match slot {
        None => Vec::new(),
        Some(Slot::Source) => Source::ALL.iter().map(|it| plain(it.spelling())).collect(),
        Some(Slot::Mode) => Mode::ALL.iter().map(|it| plain(it.spelling())).collect(),
        Some(Slot::Operator) => {
            let operators = subject.map_or(Operator::ALL.to_vec(), |it| it.operators().collect());
            operators.iter().map(|it| plain(it.spelling())).collect()
        }
        Some(Slot::List) => macros(subject, true).collect(),
        Some(Slot::Value) if !typed.starts_with('[') => values(&call, subject, typed).await,
        Some(Slot::Field | Slot::Value) => fields.iter().map(of_field).collect(),
    };
    if !typed.starts_with(['[', '\'', '"', '@']) {
        all.extend(keywords.into_iter().map(plain));
    }
    let words = Beginnings::of(typed);
    all.retain(|it| match slot {
        // `assigned` finds `[System.AssignedTo]`, and `Assigned To` is what people call it.
        Some(Slot::Field) => words.are_in(&format!("{} {}", it.label, it.detail)),
        _ => words.are_in(&it.label),
    });
    all.truncate(MOST_SUGGESTIONS);
    Ok(Data(marked(span, all)))
}

fn plain(text: &str) -> Suggestion {
    Suggestion { label: one_line(text), detail: String::new(), text: text.into() }
}

fn of_field(field: &FieldInfo) -> Suggestion {
    let written = ado_wiql::field(&field.reference_name).to_string();
    Suggestion { detail: one_line(&field.name), ..plain(&written) }
}

fn macros(field: Option<&FieldInfo>, lists: bool) -> impl Iterator<Item = Suggestion> {
    let fits =
        move |it: &&MacroName| it.is_list() == lists && field.is_none_or(|field| it.suits(field));
    let all = MacroName::ALL.iter().filter(fits);
    all.map(|it| Suggestion { detail: it.meaning().replace('`', ""), ..plain(it.spelling()) })
}

async fn values(call: &Call, field: Option<&FieldInfo>, typed: &str) -> Vec<Suggestion> {
    let mut all = Vec::new();
    if !typed.starts_with(['\'', '"']) {
        all.extend(macros(field, false));
    }
    let Some(field) = field.filter(|_| !typed.starts_with('@')) else { return all };
    let typed = typed.trim_start_matches(['\'', '"']);
    let values = async { Folder::of(call).await?.values(field, typed).await };
    let values = values.await.unwrap_or_default();
    match field.field_type {
        FieldType::Boolean => all.extend(["true", "false"].map(plain)),
        FieldType::Integer => all.extend(values.iter().map(|it| plain(it))),
        _ => all.extend(values.iter().map(|it| plain(&Value::from(it).to_string()))),
    }
    all
}

/// From the service, or from the mirror when that is out of reach.
pub(super) async fn run(call: Call, TabulateWiql { text }: TabulateWiql) -> Result<Data<String>> {
    let (written, session) = (Written::parse(&text)?, call.session().await?);
    let list = match call.rows(&session, &written, Some(MOST_ROWS)).await {
        Err(error) if error.kind == ErrorKind::Unavailable => {
            call.notice(format!("this is from the mirror: {}", error.message));
            let local = async {
                Mirrored::of(&call, session.target).await?.rows(&written, Some(MOST_ROWS)).await
            };
            local.await.map_err(|_| error)?
        }
        live => live?,
    };
    if list.items.len() == MOST_ROWS {
        call.notice("`ado wiql @FILE` has no limit on rows");
    }
    let heading = format!("# {}\n\n", counted(list.items.len(), "row"));
    Ok(Data(inert(&(heading + &page(&call, list)))))
}
