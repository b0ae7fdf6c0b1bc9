//! Reading a work item's discussion.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::item::{Comment, Item};
use super::snapshot::{View, missing};
use super::store::missing_comment;
use crate::core::people::PEOPLE;
use crate::http::{Reply, Request, Result};
use crate::organization::Organization;

pub fn get(organization: &Organization, request: &Request) -> Result {
    let view = View::new(organization, request);
    let item = discussed(view)?;
    let wanted = |it: &&Comment| !it.deleted || request.flag("includeDeleted");
    let mut comments = Vec::from_iter(item.comments.iter().filter(wanted));
    if let Some(id) = request.parsed("commentId")? {
        let comment = comments.iter().find(|it| it.id == id).ok_or_else(|| missing_comment(id))?;
        return Ok(Reply::json(describe(view, &item, comment)));
    }
    if let Some(ids) = request.list::<u32>("ids")? {
        comments.retain(|comment| ids.contains(&comment.id));
    }
    if !request.is("order", "asc") {
        comments.reverse();
    }
    let size = request.page_size(organization.settings.comment_page_size)?;
    let (page, next) = request.page(request.text("continuationToken"), size, comments.len())?;
    let page = Vec::from_iter(comments[page].iter().map(|it| describe(view, &item, it)));
    let mut body = json!({ "totalCount": comments.len(), "count": page.len(), "comments": page });
    if let Some(token) = next {
        body["nextPage"] = json!(request.next_link(&token));
        body["continuationToken"] = json!(token);
    }
    Ok(Reply::json(body))
}

/// The API up to 5.0, which knows a comment only by its revision.
pub fn by_revision(organization: &Organization, request: &Request) -> Result {
    let view = View::new(organization, request);
    let item = view.item(request.required("id")?)?;
    let describe = |comment: &Comment| {
        let path = format!("wit/workItems/{}/comments/{}", item.id, comment.rev);
        json!({
            "revision": comment.rev,
            "text": html(request, comment),
            "revisedBy": comment.by.reference(&request.base),
            "revisedDate": comment.at,
            "url": request.url(view.project_of(&item), path),
        })
    };
    let mut comments = Vec::from_iter(item.comments.iter().filter(|it| !it.deleted));
    if let Some(rev) = request.parsed::<u32>("revision")? {
        let comment = comments.iter().find(|it| it.rev == rev as usize);
        return Ok(Reply::json(describe(comment.ok_or_else(|| missing_comment(rev))?)));
    }
    let (total, from) = (comments.len(), request.parsed("fromRevision")?.unwrap_or(1));
    comments.retain(|comment| comment.rev >= from);
    if request.is("order", "desc") {
        comments.reverse();
    }
    let size = request.page_size(organization.settings.comment_page_size)?;
    let page = Vec::from_iter(comments.iter().copied().take(size).map(describe));
    Ok(Reply::json(json!({
        "totalCount": total,
        "fromRevisionCount": comments.len(),
        "count": page.len(),
        "comments": page,
    })))
}

/// Unlike the item itself, its comments are only found under the project that it is in.
pub fn discussed(view: View<'_>) -> Result<Cow<'_, Item>> {
    let id = view.request.required("workItemId")?;
    let (project, item) = (view.request.in_project()?, view.item(id)?);
    if view.project_of(&item) == project { Ok(item) } else { Err(missing(id)) }
}

pub fn describe(view: View, item: &Item, comment: &Comment) -> Value {
    let request = view.request;
    let author = comment.by.reference(&request.base);
    let path = format!("wit/workItems/{}/comments/{}", item.id, comment.id);
    let mut body = json!({
        "workItemId": item.id,
        "id": comment.id,
        "version": comment.version,
        "text": comment.text.read(&request.base).into_text(),
        "createdBy": author,
        "createdDate": comment.at,
        "modifiedBy": author,
        "modifiedDate": comment.modified,
        "url": request.url(view.project_of(item), path),
    });
    if !view.organization.settings.is_server() {
        body["format"] = json!(if comment.markdown { "markdown" } else { "html" });
    }
    if comment.deleted {
        body["isDeleted"] = json!(true);
    }
    if ["renderedText", "renderedTextOnly", "all"].iter().any(|it| request.is("$expand", it)) {
        body["renderedText"] = json!(html(request, comment));
    }
    body
}

fn html(request: &Request, comment: &Comment) -> String {
    let mut text = comment.text.read(&request.base).into_text().into_owned();
    if !comment.markdown {
        return text;
    }
    for person in &PEOPLE {
        for id in [person.id(), person.id().to_uppercase()] {
            text = text.replace(&format!("@<{id}>"), &person.mention());
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&text));
    html
}
