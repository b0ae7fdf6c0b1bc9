//! Completes `#`, `AB#`, `!` and `@`.

use ado_azure::pull_requests::Search;
use ado_azure::teams::TeamScope;
use ado_mirror::Beginnings;
use ado_protocol::editor::{CompleteReference, Data, Entry, Suggestion};
use ado_protocol::identity::Person;
use ado_protocol::planning::Sprint;
use ado_protocol::{Result, one_line};

use super::entries::dotted;
use super::find::MOST;
use super::folder::{Folder, promptly};
use crate::call::Call;

const SPRINT: &str = "sprint";
const MOST_PULL_REQUESTS: usize = 200;

pub(crate) async fn complete(
    call: Call,
    CompleteReference { typed, anywhere }: CompleteReference,
) -> Result<Data<Vec<Suggestion>>> {
    let mut folder = Folder::of(&call).await?;
    folder.is_ours |= anywhere;
    let (sign, rest) = typed.split_at(typed.find(['#', '!', '@']).map_or(0, |at| at + 1));
    let mut suggestions = match sign {
        "AB#" => folder.suggest_items(sign, rest).await?,
        _ if !folder.is_ours => Vec::new(),
        "#" => folder.suggest_items(sign, rest).await?,
        "!" => folder.suggest_pull_requests(rest).await?,
        _ => {
            let (sprints, people) =
                tokio::join!(folder.suggest_sprints(rest), folder.suggest_people(rest));
            // A team without sprints still has people.
            sprints.unwrap_or_default().into_iter().chain(people?).collect()
        }
    };
    suggestions.truncate(MOST);
    Ok(Data(suggestions))
}

fn suggestion(entry: Entry, text: String) -> Suggestion {
    Suggestion { label: entry.label, detail: entry.description, text }
}

impl Folder {
    async fn suggest_items(&self, sign: &str, typed: &str) -> Result<Vec<Suggestion>> {
        let items = self.find(typed).await?;
        Ok(items
            .iter()
            .map(|it| suggestion(self.item_entry(it), format!("{sign}{}", it.id)))
            .collect())
    }

    async fn suggest_pull_requests(&self, typed: &str) -> Result<Vec<Suggestion>> {
        let (client, words) = (self.client()?, Beginnings::of(typed));
        let search = Search { project: self.project.as_deref(), ..Search::default() };
        let active = self.lately("active", client.pull_requests(search, Some(MOST_PULL_REQUESTS)));
        let (active, me) = tokio::try_join!(active, promptly(client.signed_in()))?;
        let branch = self.call.current_branch().await.ok().flatten();
        let mut pulls: Vec<_> = active.items.iter().collect();
        pulls.retain(|pull| words.are_in(&format!("{} {}", pull.id, pull.title)));
        pulls.sort_by_key(|pull| {
            let is_elsewhere = branch.as_deref() != Some(pull.source());
            (pull.id.to_string() != typed, is_elsewhere, pull.created_by.id != me.user.id)
        });
        Ok(pulls.iter().map(|it| suggestion(self.pull_entry(it), format!("!{}", it.id))).collect())
    }

    async fn suggest_people(&self, typed: &str) -> Result<Vec<Suggestion>> {
        let people = self.people(typed).await?.into_iter().map(|person| {
            let text = one_line(&format!("@{}", person.display_name));
            Suggestion { label: text.clone(), detail: one_line(&person.unique_name), text }
        });
        Ok(people.collect())
    }

    /// Those with a word of their name or address that begins so.
    pub async fn people(&self, typed: &str) -> Result<Vec<Person>> {
        let Some(glance) = self.synced() else {
            return match typed.trim() {
                "" => Ok(Vec::new()),
                typed => Ok(promptly(self.client()?.people(typed)).await?.to_vec()),
            };
        };
        let words = Beginnings::of(typed);
        // Everybody's address has the same domain.
        let fits = |label: &String| words.are_in(label.split('@').next().unwrap_or(label));
        let labels = glance.mirror().people()?.into_iter().filter(fits).take(MOST);
        Ok(labels.filter_map(|label| Person::from_field(&label.into())).collect())
    }

    /// On the way to `@sprint`, the current one. Then those to come, and the past ones backwards.
    async fn suggest_sprints(&self, typed: &str) -> Result<Vec<Suggestion>> {
        let typed = typed.to_lowercase();
        let (rest, most) = match typed.strip_prefix(SPRINT) {
            Some(rest) => (rest.trim(), MOST),
            None if SPRINT.starts_with(&typed) => ("", 1),
            None => return Ok(Vec::new()),
        };
        let (mut sprints, today) = (self.sprints().await?, self.call.today()?);
        sprints.retain(|sprint| sprint.name.to_lowercase().contains(rest));
        let is_past = |sprint: &Sprint| sprint.finish.is_none_or(|finish| finish < today);
        sprints.sort_by_key(|sprint| sprint.start);
        let (past, ahead): (Vec<_>, Vec<_>) = sprints.into_iter().partition(is_past);
        let suggestion = |sprint: Sprint| {
            let (name, days) = (one_line(&sprint.name), sprint.days());
            let now =
                if days.as_ref().is_some_and(|it| it.contains(today)) { "current" } else { "" };
            let dates = days.map(|it| format!("{} to {}", it.start, it.end)).unwrap_or_default();
            Suggestion { label: name.clone(), detail: dotted([now, &dates]), text: name }
        };
        Ok(ahead.into_iter().chain(past.into_iter().rev()).take(most).map(suggestion).collect())
    }

    async fn sprints(&self) -> Result<Vec<Sprint>> {
        let session = self.session()?;
        let scope = TeamScope { project: session.project()?, team: session.team()? };
        if let Some(kept) = self.synced().and_then(|it| it.sprints(scope, &session.client)) {
            return Ok(kept);
        }
        let load = async {
            let team = session.find_team().await?;
            session.client.sprints(TeamScope { team: &team.id, ..scope }).await
        };
        Ok(self.lately(&format!("sprints of {}", scope.team), load).await?.to_vec())
    }
}
