//! `wiql` and `query`: from what was typed to the query that it means.

use ado_protocol::work_items::{ItemList, ListQueries, RunWiql, SavedQuery};
use ado_protocol::{Error, Result, is_guid};

use super::local::Mirrored;
use super::rows::{Written, merge};
use crate::call::Call;
use crate::session::Session;
use crate::target::{Lead, Location, Target};

pub(super) async fn run(call: Call, asked: RunWiql) -> Result<ItemList> {
    let (call, top, local) = (&call, asked.top, asked.local);
    let given = &Given::parse(&asked.query)?;
    let answer = |target: Target| async move {
        if local {
            let mirrored = Mirrored::of(call, target).await?;
            return mirrored.rows(&given.local(&mirrored).await?, top).await;
        }
        let session = call.sign_in(target)?;
        call.rows(&session, &given.live(&session).await?, top).await
    };
    match &given.location {
        Some(location) => answer(call.target(Lead::Pasted(location)).await?).await,
        None => Ok(merge(call.across_connections(answer).await?)),
    }
}

pub(super) async fn list(call: Call, _: ListQueries) -> Result<Vec<SavedQuery>> {
    let session = call.session().await?;
    Ok(session.client.saved_queries(session.project()?).await?)
}

impl Call {
    /// The WIQL or saved query that `text` is, and a session for where it is to run.
    pub async fn session_for_query(&self, text: &str) -> Result<(Session, Written)> {
        let given = Given::parse(text)?;
        let session =
            self.session_for(given.location.as_ref().map_or(Lead::None, Lead::Pasted)).await?;
        let written = given.live(&session).await?;
        Ok((session, written))
    }
}

pub(crate) struct Given {
    what: What,
    pub location: Option<Location>,
}

enum What {
    Text(Box<Written>),
    /// An id, a path with `/` between its parts, or the end of such a path.
    Saved(String),
}

impl Given {
    pub fn parse(text: &str) -> Result<Self> {
        let trimmed = text.trim_start_matches('\u{feff}').trim();
        let is_url = trimmed.starts_with("https://") || trimmed.starts_with("http://");
        let location = Location::parse(trimmed).filter(|_| is_url);
        let what = match &location {
            Some(location) => What::at(location)?,
            None if is_url => return Err(names_no_query()),
            None if is_meant_as_wiql(trimmed) => What::Text(Written::parse(text)?.into()),
            None => {
                let parts = trimmed.split(['/', '\\']).map(str::trim).filter(|it| !it.is_empty());
                What::Saved(parts.collect::<Vec<_>>().join("/"))
            }
        };
        Ok(Self { what, location })
    }

    pub async fn live(&self, session: &Session) -> Result<Written> {
        match &self.what {
            What::Text(written) => Ok(Written::clone(written)),
            What::Saved(key) => Written::parse(&saved(session, key).await?.wiql),
        }
    }

    pub async fn local(&self, mirrored: &Mirrored<'_>) -> Result<Written> {
        match &self.what {
            What::Text(written) => Ok(Written::clone(written)),
            What::Saved(key) => {
                let all = mirrored.saved_queries().await?;
                Written::parse(&choose(all, key, mirrored.project()?)?.wiql)
            }
        }
    }
}

impl What {
    fn at(location: &Location) -> Result<Self> {
        let keys = ["query", "query-edit", "queries", "wiql", "id"];
        match keys.iter().find_map(|key| location.value(key).filter(|it| is_guid(it))) {
            Some(id) => Ok(Self::Saved(id)),
            None => {
                let text = location.value("wiql").ok_or_else(names_no_query)?;
                Ok(Self::Text(Written::parse(&text)?.into()))
            }
        }
    }
}

fn names_no_query() -> Error {
    Error::bad_input("this URL names no saved query")
        .hint("save the query and copy its address again, or give its path or its WIQL")
}

/// Generous, so that a slip in a query is shown rather than looked up as a name.
fn is_meant_as_wiql(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let words: Vec<_> = text.split_whitespace().collect();
    words.first().is_none_or(|first| first.split(['[', '*']).next() == Some("select"))
        || words.windows(2).any(|pair| pair[0] == "from" && pair[1].starts_with("workitem"))
        // No saved query's name can hold these.
        || text.contains(['\n', '<', '>', '*', '"'])
        || text.contains("[system.")
}

async fn saved(session: &Session, key: &str) -> Result<SavedQuery> {
    let (client, project) = (&session.client, session.project()?);
    let is_whole = key.contains('/') || is_guid(key);
    if is_whole && let Some(found) = client.saved_query(project, key).await? {
        return Ok(found);
    }
    choose(client.saved_queries(project).await?, key, project)
}

/// The one query that `key` is the id, the path, or the end of the path of.
fn choose(all: Vec<SavedQuery>, key: &str, project: &str) -> Result<SavedQuery> {
    let ending = format!("/{}", key.to_lowercase());
    let (mut named, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|query| {
        query.id.eq_ignore_ascii_case(key)
            || format!("/{}", query.path.to_lowercase()).ends_with(&ending)
    });
    let paths = |queries: Vec<SavedQuery>| queries.into_iter().map(|query| query.path);
    let missing = Error::not_found(format!("{project} has no saved query `{key}`"));
    match named.len() {
        1 => Ok(named.remove(0)),
        0 if [".wiql", ".txt", ".sql"].iter().any(|it| ending.ends_with(it)) => {
            Err(missing.hint("to run a file, put @ before its path"))
        }
        0 => Err(missing.suggest(key, paths(others))),
        _ => Err(Error::bad_input(format!("several saved queries are named `{key}`"))
            .suggest(key, paths(named))),
    }
}
