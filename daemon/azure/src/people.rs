//! Finding people by name or address.

use std::sync::Arc;

use ado_protocol::identity::Person;
use ado_protocol::{Error, same_name};
use futures::future::try_join_all;
use serde::Deserialize;
use serde_json::json;

use crate::identity::Identity;
use crate::{Client, List, Request, Result};

impl Client {
    /// The one person that `text` names: `@me`, an address, a name or whole words of one.
    /// The error offers the nearest people.
    pub async fn person(&self, text: &str) -> Result<Person> {
        if ado_protocol::is_me(text) {
            return Ok(self.signed_in().await?.user.clone());
        }
        let text = Person::from_field(&text.trim().into()).unwrap_or_default().unique_name;
        let found = self.people(&text).await?;
        let (problem, nearest): (_, Vec<_>) = match named(&found, &text)[..] {
            [one] => return Ok(one.clone()),
            [] if found.is_empty() => {
                let start: String = text.chars().take(2).collect();
                ("nobody is", self.people(&start).await?.iter().map(Person::with_address).collect())
            }
            [] => ("nobody is", found.iter().map(Person::with_address).collect()),
            ref several => {
                ("several people are", several.iter().copied().map(Person::with_address).collect())
            }
        };
        let error = Error::bad_input(format!("{problem} called `{text}`"))
            .hint("give the person's e-mail address");
        Err(error.suggest(&text, nearest).into())
    }

    /// The members whose address, name or a word of it starts with `text`. Cached.
    pub async fn people(&self, text: &str) -> Result<Arc<Vec<Person>>> {
        let load = async {
            match self.picked(text).await {
                // The picker is undocumented: a server may lack it, or a token the scope for it.
                Err(_) => self.identities(text).await,
                picked => picked,
            }
        };
        self.cached(&text.to_lowercase(), load).await
    }

    /// Those of `ids` that are somebody's. Cached.
    pub async fn people_with_ids(&self, mut ids: Vec<&str>) -> Result<Vec<Person>> {
        const PER_URL: usize = 40;
        ids.sort_unstable();
        ids.dedup();
        let lookups = ids.chunks(PER_URL).map(|ids| async move {
            let ids = ids.join(",");
            let request = Request::get("identities").on_subdomain("vssps");
            self.cached(
                &format!("ids {ids}"),
                self.listed_people(request.query("identityIds", &ids)),
            )
            .await
        });
        Ok(try_join_all(lookups).await?.iter().flat_map(|found| found.to_vec()).collect())
    }

    async fn picked(&self, text: &str) -> Result<Vec<Person>> {
        let search = json!({
            "query": text,
            "identityTypes": ["user", "group"],
            "operationScopes": ["ims"],
            "properties": ["DisplayName", "Mail", "SignInAddress", "Active"],
            "options": { "MinResults": 40, "MaxResults": 40 },
        });
        let request = Request::lookup("IdentityPicker/Identities").preview(1).json(&search);
        let results = self.json::<Picks>(request).await?.results;
        let picks = results.into_iter().flat_map(|it| it.identities).flatten();
        Ok(picks.filter_map(Pick::member).collect())
    }

    /// Matches whole names and addresses only.
    async fn identities(&self, text: &str) -> Result<Vec<Person>> {
        let request = Request::get("identities")
            .on_subdomain("vssps")
            .query("searchFilter", "General")
            .query("filterValue", text);
        self.listed_people(request).await
    }

    async fn listed_people(&self, request: Request) -> Result<Vec<Person>> {
        let found = self.json::<List<Option<Identity>>>(request).await?.value;
        Ok(found.into_iter().flatten().map(Person::from).collect())
    }
}

/// Those whose address or name is `text`, or else those whose name has it as whole words.
pub fn named<'a>(people: &'a [Person], text: &str) -> Vec<&'a Person> {
    let is = |name: &String| same_name(name, text);
    let exact = people.iter().filter(|it| is(&it.unique_name) || is(&it.display_name));
    let exact: Vec<_> = exact.collect();
    if !exact.is_empty() {
        return exact;
    }
    let words = |text: &str| {
        let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|it| !it.is_empty());
        words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
    };
    people.iter().filter(|it| words(&it.display_name).contains(&words(text))).collect()
}

#[derive(Deserialize)]
struct Picks {
    results: Vec<PickResult>,
}

#[derive(Deserialize)]
struct PickResult {
    identities: Option<Vec<Pick>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pick {
    local_id: Option<String>,
    display_name: Option<String>,
    sign_in_address: Option<String>,
    mail: Option<String>,
    active: Option<bool>,
}

impl Pick {
    /// Someone who is only in the directory has no local id.
    fn member(self) -> Option<Person> {
        let address = self.sign_in_address.into_iter().chain(self.mail).find(|it| !it.is_empty());
        Some(Person {
            id: self.local_id.filter(|_| self.active != Some(false))?,
            display_name: self.display_name?,
            unique_name: address.unwrap_or_default(),
        })
    }
}
