//! `report template ai-prompt` and `ai-generate`.

use std::time::Duration;

use ado_assistant::model::{Message, Request};
use ado_protocol::reports::{DraftTemplate, Drafted, PromptForTemplate};
use ado_protocol::{Error, ErrorKind, Generated, Result, skill};
use ado_report::Template;
use serde_json::{Map, Value, json};
use tokio::time::timeout;

use super::library::{Library, id_for};
use super::render;
use crate::call::Call;

const MOST_REPAIRS: usize = 3;
const USUAL_TIMEOUT: u32 = 180;
const MOST_TOKENS: u32 = 8000;
const ANSWER: &str = "Answer with the whole file, front matter included, in one code block that is \
    fenced with four backticks. Add no other code block.";

pub(super) async fn prompt(_: Call, asked: PromptForTemplate) -> Result<Generated> {
    Ok(Generated::Text(format!("{}\n## Your task\n\n{}\n", skill::REPORTS, task(&asked))))
}

fn task(PromptForTemplate { goal, output_format }: &PromptForTemplate) -> String {
    let format = output_format.unwrap_or_default();
    let goal = goal.as_deref().map_or("I will say next what it is to show.", str::trim);
    format!(
        "Write a report template with `format: {format}`. Use only the data and helpers of this \
         reference. {ANSWER}\n\n{goal}"
    )
}

pub(super) async fn draft(call: Call, asked: DraftTemplate) -> Result<Drafted> {
    if asked.goal.trim().is_empty() {
        return Err(Error::bad_input("the goal is empty").hint("say with --goal what to show"));
    }
    let id = asked.template_id.clone().or(asked.name.as_deref().map(id_for)).unwrap_or_default();
    let library = Library::of(&call);
    let slot = (!asked.preview).then(|| library.slot(&id, asked.workspace, asked.overwrite));
    let slot = slot.transpose()?;
    let (template, repairs) = working_template(&call, &asked).await?;
    if let Some(slot) = &slot {
        slot.fill(&template)?;
        library.note_hiding(&id, &slot.path);
    }
    Ok(Drafted { id, text: template.text, path: slot.map(|it| it.path), repairs })
}

/// With how many times it had to go back to the model.
async fn working_template(call: &Call, asked: &DraftTemplate) -> Result<(Template, usize)> {
    let (model, seconds) = (call.model().await?, asked.timeout.unwrap_or(USUAL_TIMEOUT));
    let (goal, output_format) = (Some(asked.goal.clone()), asked.output_format);
    let request = Request::new(skill::REPORTS, task(&PromptForTemplate { goal, output_format }));
    let (mut request, mut repairs) = (Request { max_tokens: Some(MOST_TOKENS), ..request }, 0);
    loop {
        let doing = if repairs == 0 { "writing" } else { "repairing" };
        call.progress(format!("{} is {doing} the template", model.name()), repairs as u64, None);
        let reply = timeout(Duration::from_secs(seconds.into()), model.ask(&request)).await;
        let answer = reply.map_err(|_| {
            Error::unavailable(format!("{} did not answer within {seconds} s", model.name()))
                .hint("raise --timeout")
        })??;
        let answer = answer.answer.text;
        let checked = async {
            let template = Template::parse_with("the template", file_in(&answer)?, entries(asked))?;
            render::check(call, &template).await.map(|()| template)
        };
        let problem = match checked.await {
            Ok(template) => return Ok((template, repairs)),
            Err(error) if error.kind == ErrorKind::BadInput => error,
            Err(error) => return Err(error),
        };
        if repairs == MOST_REPAIRS {
            let message = format!(
                "nothing was saved, as {} wrote no working template in {} tries. The last:\n{}",
                model.name(),
                repairs + 1,
                problem.message
            );
            return Err(
                Error::other(message).hint("make --goal simpler, or choose a stronger model")
            );
        }
        let complaint = format!("That fails: {problem}\n\nRepair it. {ANSWER}");
        request.messages.extend([Message::assistant(answer), Message::user(complaint)]);
        repairs += 1;
    }
}

/// What the caller said holds, whatever the model puts in the front matter.
fn entries(asked: &DraftTemplate) -> Map<String, Value> {
    let tags = Vec::from_iter(asked.tags.iter().map(|it| it.trim()).filter(|it| !it.is_empty()));
    let entries = [
        ("version", json!(Template::VERSION)),
        ("name", json!(asked.name)),
        ("format", json!(asked.output_format.unwrap_or_default())),
        ("category", json!(asked.category)),
        ("tags", json!(Some(tags).filter(|it| !it.is_empty()))),
    ];
    entries.into_iter().filter(|(_, it)| !it.is_null()).map(|(key, it)| (key.into(), it)).collect()
}

/// With more fences like the first, nothing tells the template's own from those of remarks on it.
fn file_in(answer: &str) -> Result<&str> {
    let start = answer.find("```").filter(|_| !answer.trim_start().starts_with("---"));
    let Some((opening, rest)) = start.and_then(|at| answer[at..].split_once('\n')) else {
        return Ok(answer);
    };
    let fence = format!("\n{}", String::from_iter(opening.chars().take_while(|it| *it == '`')));
    match Vec::from_iter(rest.match_indices(&fence))[..] {
        [(end, _)] => Ok(&rest[..=end]),
        _ => Err(Error::bad_input("the answer does not have exactly one code block")),
    }
}
