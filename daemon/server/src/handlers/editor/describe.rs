//! A work item or pull request as a hover, or as a page.

use ado_protocol::editor::{Data, Describe};
use ado_protocol::pull_requests::{GetPullRequest, PullRequest, Which};
use ado_protocol::work_items::{ItemDetail, WorkItem, fields};
use ado_protocol::{Render, Result, counted, one_line, shortened};
use ado_text::{inert, literal};

use super::entries::{dotted, standing};
use super::folder::{Folder, Referent, promptly};
use crate::call::Call;
use crate::handlers::pull_requests::show::show;
use crate::handlers::work_items::get::detail;
use crate::handlers::work_items::local::name_mentions;

const LONGEST_DESCRIPTION: usize = 800;
const LONGEST_COMMENT: usize = 300;
const LATEST_COMMENTS: usize = 3;

pub(super) async fn describe(call: Call, asked: Describe) -> Result<Data<Option<String>>> {
    let Some(folder) = Folder::behind(&call, &asked.reference).await else { return Ok(Data(None)) };
    let markdown = match folder.referent(&asked.reference) {
        None => return Ok(Data(None)),
        Some(Referent::Item(id)) => {
            let (mut item, caveats) = folder.item(id).await?;
            let comments = item.comments.as_mut().filter(|_| !asked.whole);
            let earlier = comments
                .map_or(0, |all| all.drain(..all.len().saturating_sub(LATEST_COMMENTS)).len());
            let detail = detail(item, &call.zone()?);
            let text = match asked.whole {
                true => detail.render().markdown(),
                false => item_hover(&detail, earlier),
            };
            with_notices(text, caveats)
        }
        Some(Referent::PullRequest(id)) => {
            let pull = promptly(folder.client()?.pull_request(id)).await?;
            if asked.whole {
                let which = Which { id: Some(pull.web_url) };
                let asked = GetPullRequest { which, threads: true, files: true };
                page(&call, show(call.clone(), asked).await?)
            } else {
                pull_hover(&pull)
            }
        }
    };
    Ok(Data(Some(inert(&markdown))))
}

impl Folder {
    /// With its comments, and with how it may be old or partial.
    async fn item(&self, id: u32) -> Result<(WorkItem, Vec<String>)> {
        if let Some(mirror) = self.mirror()
            && let Some(mut item) = mirror.item(id)?
        {
            name_mentions(mirror, item.markdown_mut())?;
            let lacks_comments = item.number(fields::COMMENT_COUNT) > Some(0.0)
                && item.comments.take_if(|all| all.is_empty()).is_some();
            let lack = lacks_comments.then(|| "its comments are not in the mirror".into());
            return Ok((item, self.age().into_iter().chain(lack).collect()));
        }
        let live = async {
            let session = self.session_for_items(&[id]).await?;
            let mut item = session.item_with_comments(id).await?;
            self.call.name_mentions(&session, item.markdown_mut()).await;
            Result::Ok((item, Vec::new()))
        };
        promptly::<_, ado_protocol::Error>(live).await
    }
}

/// A result, led by all that the call has said of it.
pub(super) fn page(call: &Call, result: impl Render) -> String {
    let reply = call.reply(result);
    let failures = reply.failures.iter().map(ToString::to_string);
    with_notices(reply.value.render().markdown(), reply.notices.into_iter().chain(failures))
}

/// They come first, where no text of the service's can hide them.
fn with_notices(markdown: String, notices: impl IntoIterator<Item = String>) -> String {
    let notices = notices.into_iter().map(|it| format!("*Note: {}*\n\n", literal(&one_line(&it))));
    notices.chain([markdown]).collect()
}

fn item_hover(ItemDetail { item, texts, comments }: &ItemDetail, earlier: usize) -> String {
    let assignee =
        item.person(fields::ASSIGNED_TO).map_or("Unassigned".into(), |it| it.display_name);
    let facts = dotted([item.text(fields::STATE), &assignee, item.text(fields::ITERATION)]);
    let mut parts = vec![bold(&item.label()), literal(&facts)];
    parts.extend(texts.first().map(|text| quoted(&text.markdown, LONGEST_DESCRIPTION)));
    parts.extend((earlier > 0).then(|| format!("*{}*", counted(earlier, "earlier comment"))));
    for (comment, passage) in item.comments.iter().flatten().zip(comments) {
        let day = comment.created_date.0.strftime("%F");
        parts.push(format!("{}, {day}", bold(&comment.created_by.display_name)));
        parts.push(quoted(&passage.markdown, LONGEST_COMMENT));
    }
    parts.join("\n\n")
}

fn pull_hover(pull: &PullRequest) -> String {
    let branches = format!("{} into {}", pull.source(), pull.target());
    let facts = dotted([standing(pull), &pull.created_by.display_name, &branches]);
    let reviewers: Vec<_> = pull.reviewers.iter().map(ToString::to_string).collect();
    let mut parts = vec![
        bold(&format!("Pull request {}: {}", pull.id, pull.title)),
        literal(&facts),
        quoted(&pull.description, LONGEST_DESCRIPTION),
        literal(&one_line(&reviewers.join(", "))),
    ];
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn bold(text: &str) -> String {
    format!("**{}**", literal(&one_line(text)))
}

/// A quotation ends whatever was left open in it, such as a block of code that the cut fell in.
fn quoted(markdown: &str, most: usize) -> String {
    let shown = shortened(markdown.trim(), most);
    shown.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}
