//! A typed comment as it is sent: HTML, which every server shows, with its mentions linked.

use ado_azure::Client;
use ado_protocol::comments::CommentBody;
use ado_protocol::identity::Person;
use ado_protocol::{Error, Result, is_guid};
use ado_text::mentions::{self, Mention};
use futures::future::try_join_all;

/// The service's limit on a long text.
const LONGEST: usize = 1 << 20;
const MOST_SEARCHES: usize = 200;
const MOST_NAMED: usize = 5;

pub(super) struct Composed {
    pub html: String,
    /// What became of each mention.
    pub reports: Vec<String>,
}

pub(super) async fn compose(client: &Client, body: &CommentBody) -> Result<Composed> {
    let html = html(&body.text)?;
    if body.no_mentions {
        return Ok(Composed { html, reports: Vec::new() });
    }
    let searches = mentions::searches(&html);
    if searches.len() > MOST_SEARCHES {
        return Err(Error::bad_input("the comment has too many mentions to look up")
            .hint("put logs and code in a code block, or pass --no-mentions"));
    }
    let (people, mut reports) = match people(client, searches.iter().map(String::as_str)).await {
        Ok(people) => (people, Vec::new()),
        Err(error) if body.strict_mentions => return Err(error),
        Err(error) => (Vec::new(), vec![format!("people could not be looked up: {error}")]),
    };
    let (html, found) = mentions::link(&html, &people);
    let distinct = |mentions: &mut dyn Iterator<Item = &Mention>| {
        let mut seen = std::collections::HashSet::new();
        mentions.map(report).filter(|report| seen.insert(report.clone())).collect::<Vec<_>>()
    };
    let problems = distinct(&mut found.iter().filter(|mention| mention.people.len() != 1));
    if body.strict_mentions && !problems.is_empty() {
        return Err(Error::bad_input(format!("nothing was posted: {}", problems.join("; ")))
            .hint("give a full name or an address, or write &#64; for a plain @"));
    }
    reports.extend(distinct(&mut found.iter()));
    Ok(Composed { html, reports })
}

fn html(text: &str) -> Result<String> {
    if text.trim().is_empty() {
        return Err(Error::bad_input("the comment is empty").hint("give its text, or @FILE"));
    }
    if text.chars().nth(LONGEST).is_some() {
        return Err(Error::bad_input("the comment is longer than a million characters")
            .hint("attach it as a file with `ado wi attach`"));
    }
    Ok(if ado_text::is_html(text) { text.trim().into() } else { ado_text::to_html(text) })
}

async fn people<'a>(
    client: &Client,
    searches: impl Iterator<Item = &'a str>,
) -> Result<Vec<Person>> {
    let (ids, names): (Vec<_>, Vec<_>) = searches.partition(|search| is_guid(search));
    let by_name = try_join_all(names.into_iter().map(|name| client.people(name)));
    let (mut people, by_name) = tokio::try_join!(client.people_with_ids(ids), by_name)?;
    people.extend(by_name.iter().flat_map(|found| found.iter().cloned()));
    people.sort_by_cached_key(|person| person.id.to_lowercase());
    people.dedup_by_key(|person| person.id.to_lowercase());
    Ok(people)
}

fn report(Mention { typed, people }: &Mention) -> String {
    let labels: Vec<_> =
        people.iter().take(MOST_NAMED).map(|person| person.with_address()).collect();
    let labels = labels.join(", ") + if people.len() > MOST_NAMED { ", …" } else { "" };
    match people.len() {
        0 => format!("@{typed} is unresolved, and notifies nobody"),
        1 => format!("@{typed} is resolved to {labels}"),
        _ => format!("@{typed} is ambiguous, and notifies nobody: it could be {labels}"),
    }
}
