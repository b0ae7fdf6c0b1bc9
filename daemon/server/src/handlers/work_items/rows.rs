//! The rows of any query, live from the service.

use std::collections::HashMap;

use ado_azure::Listing;
use ado_azure::process::Field as Definition;
use ado_azure::query::QueryScope;
use ado_azure::work_items::Selection;
use ado_protocol::work_items::{ItemList, ListedItem, Place};
use ado_protocol::{Error, Result, Time};
use ado_wiql::{Field, MacroName, Query, Span};
use unicode_normalization::UnicodeNormalization;

use crate::call::Call;
use crate::session::Session;

/// A query, with the text that its errors point into. One that was built in code has none.
#[derive(Clone)]
pub(crate) struct Written {
    pub query: Query,
    pub text: String,
}

impl Written {
    pub fn parse(text: &str) -> Result<Self> {
        let text = composed(text);
        Ok(Self { query: ado_wiql::parse(&text)?, text })
    }
}

/// With accents as keyboards type them. Some editors save a letter and its accent apart, and
/// that would match nothing.
pub(crate) fn composed(text: &str) -> String {
    text.nfc().collect()
}

impl From<Query> for Written {
    fn from(query: Query) -> Self {
        Self { query, text: String::new() }
    }
}

/// What a query matched, before the items are read.
pub(crate) struct Matched {
    pub places: Listing<Place>,
    columns: Vec<String>,
    as_of: Option<Time>,
}

impl Call {
    /// The first `top` rows. A query that selects only the id gets the usual columns.
    pub async fn rows(
        &self,
        session: &Session,
        written: &Written,
        top: Option<usize>,
    ) -> Result<ItemList> {
        self.rows_of(session, written, self.matched(session, written, top).await?).await
    }

    /// Reads the items that `written` matched.
    pub async fn rows_of(
        &self,
        session: &Session,
        written: &Written,
        Matched { places, columns, as_of }: Matched,
    ) -> Result<ItemList> {
        let places = self.listed(places);
        let mut list = ItemList::with_columns(columns, !written.query.is_flat());
        let mut ids: Vec<_> = places.iter().map(|place| place.id).collect();
        ids.sort_unstable();
        ids.dedup();
        let selection = Selection { fields: &list.fields(), as_of };
        let items = session.client.work_items(&ids, selection).await?;
        let items: HashMap<_, _> = items.into_iter().map(|it| (it.id, it)).collect();
        list.fill(places, items);
        Ok(list)
    }

    /// Runs the query with its days in the caller's zone, and explains a refusal.
    pub async fn matched(
        &self,
        session: &Session,
        written: &Written,
        top: Option<usize>,
    ) -> Result<Matched> {
        let query = self.in_callers_zone(session, &written.query).await?;
        self.debug(&query).await;
        // Finding the team can take a request, so it is named only where it matters.
        let mut macros = query.comparisons().flat_map(|comparison| comparison.macros());
        let needs_team =
            macros.any(|name| matches!(name, MacroName::CurrentIteration | MacroName::TeamAreas));
        let team = match needs_team && session.team().is_ok() {
            true => Some(session.find_team().await?),
            false => None,
        };
        let team = team.as_ref().map(|team| team.id.as_str());
        let scope = QueryScope { project: session.project_if_any(), team };
        let outcome = match query.is_flat() {
            true => session.client.query(&query, scope, top).await.map(|it| {
                (it.ids.items.into_iter().map(Place::root).collect(), it.ids.more, it.about)
            }),
            false => session.client.query_links(&query, scope).await.map(|it| {
                let Listing { items, more } = Listing::cut(it.places(&query), top);
                (items, more, it.about(&query))
            }),
        };
        let (items, more, about) = match outcome {
            Ok(answer) => answer,
            Err(error) if error.status == Some(400) => {
                return Err(explain(session, written, error.into()).await);
            }
            Err(error) => return Err(error.into()),
        };
        if about.order_assumed {
            self.notice(
                "this is more than the service sorts, so ado did: unset values come first, and \
                 text goes by code point, ignoring case",
            );
        }
        Ok(Matched { places: Listing { items, more }, columns: about.columns, as_of: about.as_of })
    }

    async fn in_callers_zone(&self, session: &Session, query: &Query) -> Result<Query> {
        // The names of built-in fields tell which are dates, which saves a request.
        let by_name = |field: &Field| {
            let name = field.name.to_ascii_lowercase();
            let is_built_in = name.starts_with("system.") || name.starts_with("microsoft.vsts.");
            (is_built_in || field.is_of_link()).then(|| name.ends_with("date"))
        };
        let mut candidates = query.comparisons().filter(|it| it.may_compare_dates());
        let defined = match candidates.any(|it| by_name(&it.field).is_none()) {
            true => session.client.fields().await?,
            false => Default::default(),
        };
        let is_date = |field: &Field| {
            let is_it = |it: &Definition| it.kind == "dateTime" && it.is_named(&field.name);
            by_name(field).unwrap_or_else(|| defined.iter().any(is_it))
        };
        let now = self.now()?;
        Ok(query.with_days_fixed(&now, &is_date).unwrap_or_else(|loose| {
            if query.comparisons().any(|it| it.has_relative_day()) {
                self.notice(format!(
                    "because of {}, the service worked out the days, in a time zone of its choosing",
                    loose.what
                ));
            }
            query.clone()
        }))
    }
}

/// Finds the place in the text that the service refused. Only a failed query pays for this.
async fn explain(session: &Session, Written { query, text }: &Written, refusal: Error) -> Error {
    if let Ok(defined) = session.client.fields().await {
        let fields: Vec<_> = defined.iter().map(Into::into).collect();
        if let Err(mistake) = ado_wiql::check(&mut query.clone(), text, &fields) {
            return mistake;
        }
    }
    // The service quotes what it objects to: "The error is caused by «'Dock\Gait'»."
    let quoted = refusal.message.split(['«', '»']).nth(1).filter(|it| !it.is_empty());
    match quoted.and_then(|it| text.find(it).map(|start| Span::from(start..start + it.len()))) {
        Some(span) => Error { message: span.error(text, &refusal.message).message, ..refusal },
        None => refusal,
    }
}

/// The answers of several organizations as one list.
pub(crate) fn merge(answers: Vec<(Option<String>, ItemList)>) -> ItemList {
    let mut merged = ItemList::default();
    for (connection, ItemList { columns, linked, items }) in answers {
        (merged.columns, merged.linked) = (columns, merged.linked || linked);
        merged.items.extend(
            items.into_iter().map(|row| ListedItem { connection: connection.clone(), ..row }),
        );
    }
    merged
}
