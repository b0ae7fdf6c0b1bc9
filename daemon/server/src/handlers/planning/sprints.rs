//! A team's list of sprints, and finding one in it.

use ado_azure::work_items::Selection;
use ado_protocol::planning::{AddSprint, ListSprintItems, ListSprints, RemoveSprint, Sprint, When};
use ado_protocol::work_items::{ItemList, fields};
use ado_protocol::{Done, Error, Outcome, Result, same_name};
use futures::{TryFutureExt, try_join};
use jiff::civil::Date;

use super::page::Page;
use super::team::TeamSession;
use crate::call::Call;
use crate::handlers::work_items::list::in_project;

pub(super) async fn list(call: Call, _: ListSprints) -> Result<Vec<Sprint>> {
    TeamSession::of(&call).await?.sprints(&call).await
}

pub(super) async fn items(call: Call, asked: ListSprintItems) -> Result<ItemList> {
    let team = TeamSession::at(&call, asked.sprint.as_deref()).await?;
    let (client, scope) = (team.client(), team.scope());
    let places = async {
        let sprint = team.sprint(&call, asked.sprint.as_deref()).await?;
        Ok::<_, Error>(client.sprint_items(scope, &sprint.id).await?)
    };
    let (places, backlogs) = try_join!(places, client.backlogs(scope).err_into())?;
    let mut columns = vec![fields::ID, fields::TYPE, fields::STATE, fields::ASSIGNED_TO];
    columns.extend(["Effort", "RemainingWork"].into_iter().filter_map(|it| backlogs.field(it)));
    columns.push(fields::TITLE);
    let wanted = [&columns[..], &[fields::PARENT, fields::ITERATION, fields::TAGS]].concat();
    let ids = Vec::from_iter(places.iter().map(|place| place.id));
    let items = client.work_items(&ids, Selection::fields(&wanted)).await?;
    let mut list = ItemList::with_columns(columns.into_iter().map(Into::into).collect(), true);
    list.fill(places, items.into_iter().map(|item| (item.id, item)).collect());
    Ok(list)
}

pub(super) async fn add(call: Call, AddSprint { sprint }: AddSprint) -> Result<Outcome<Done>> {
    let team = TeamSession::at(&call, Some(&sprint)).await?;
    let sprint = Page::name_in(Some(&sprint)).unwrap_or(sprint);
    let (client, scope) = (team.client(), team.scope());
    let (iterations, chosen) = try_join!(client.iterations(team.project()), client.sprints(scope))?;
    let missing = || format!("{} has no iteration `{sprint}`", team.project());
    let sprint = named(&iterations, team.project(), &sprint, missing)?;
    if chosen.iter().any(|it| it.id == sprint.id) {
        return Ok(Outcome::Done(Done::new(format!(
            "{} has {} already.",
            team.name(),
            sprint.path
        ))));
    }
    let change = team.change(format!("Add {} to the sprints of {}", sprint.path, team.name()));
    call.write(&team.session, change, async |permit| {
        match client.add_sprint(permit, scope, &sprint.id).await {
            Ok(()) => Ok(Done::new(format!("Added {} to {}.", sprint.path, team.name()))),
            Err(error) if error.has_code("TF400497") => {
                Err(team.not_set_up("valid backlog iteration"))
            }
            Err(error) => Err(error.into()),
        }
    })
    .await
}

pub(super) async fn remove(call: Call, asked: RemoveSprint) -> Result<Outcome<Done>> {
    let team = TeamSession::at(&call, Some(&asked.sprint)).await?;
    let sprint = team.sprint(&call, Some(&asked.sprint)).await?;
    let change = team.change(format!("Remove {} from the sprints of {}", sprint.path, team.name()));
    call.write(&team.session, change, async |permit| {
        team.client().remove_sprint(permit, team.scope(), &sprint.id).await?;
        Ok(Done::new(format!("Removed {} from {}.", sprint.path, team.name())))
    })
    .await
}

impl TeamSession {
    pub async fn sprints(&self, call: &Call) -> Result<Vec<Sprint>> {
        let mut sprints = self.client().sprints(self.scope()).await?;
        mark_current(&mut sprints, call.today()?);
        Ok(sprints)
    }

    /// The sprint of that name, or else the current one.
    pub async fn sprint(&self, call: &Call, name: Option<&str>) -> Result<Sprint> {
        self.pick(&self.sprints(call).await?, name).cloned()
    }

    pub fn pick<'a>(&self, sprints: &'a [Sprint], name: Option<&str>) -> Result<&'a Sprint> {
        pick_sprint(self.name(), self.project(), sprints, name)
    }
}

/// Whether a sprint is named by its place among the team's: by a word or by its number.
pub(crate) fn is_place(name: &str) -> bool {
    let word = name.trim().to_lowercase();
    matches!(&*word, "current" | "next" | "previous" | "last") || word.parse::<u32>().is_ok()
}

pub(crate) fn pick_sprint<'a>(
    team: &str,
    project: &str,
    sprints: &'a [Sprint],
    name: Option<&str>,
) -> Result<&'a Sprint> {
    let name = Page::name_in(name);
    let name = name.as_deref().unwrap_or("current");
    let mut all = sprints.iter();
    let word = name.trim().to_lowercase();
    let found = match word.as_str() {
        "current" => all.find(|it| it.when == When::Current),
        "next" => all.find(|it| it.when == When::Future),
        "previous" | "last" => all.rfind(|it| it.when == When::Past),
        _ => {
            let missing = || format!("{team} has no sprint `{name}`");
            return named(sprints, project, name, missing);
        }
    };
    found.ok_or_else(|| {
        Error::bad_input(format!("{team} has no {word} sprint"))
            .hint("`ado sprint list` shows its sprints, and `ado sprint add` adds one")
    })
}

/// The service goes by its own clock. Where the caller's date is in another sprint, that one is
/// current; between sprints, and for undated ones, the service's choice stands.
pub(crate) fn mark_current(sprints: &mut [Sprint], today: Date) {
    let holds_today = |sprint: &Sprint| sprint.days().is_some_and(|days| days.contains(today));
    let is_marked = |sprint: &Sprint| sprint.when == When::Current;
    let current = (sprints.iter().position(|it| holds_today(it) && is_marked(it)))
        .or_else(|| sprints.iter().position(holds_today));
    let Some(current) = current else { return };
    for (place, sprint) in sprints.iter_mut().enumerate() {
        sprint.when = match sprint.start {
            _ if place == current => When::Current,
            Some(start) if start <= today => When::Past,
            None if place < current => When::Past,
            _ => When::Future,
        };
    }
}

/// By id or path, else by name, else by the number that the name ends in.
fn named<'a>(
    sprints: &'a [Sprint],
    project: &str,
    given: &str,
    missing: impl Fn() -> String,
) -> Result<&'a Sprint> {
    let path = in_project(project, given.trim());
    let in_tree = path.replacen("\\Iteration\\", "\\", 1);
    let ways: [&dyn Fn(&Sprint) -> bool; 4] = [
        &|it| same_name(&it.name, given),
        &|it| same_name(&it.id, given) || same_name(&it.path, &path),
        &|it| same_name(&it.path, &in_tree),
        &|it| number(&it.name).is_some_and(|number| given.trim().parse() == Ok(number)),
    ];
    let mut matches = ways.iter().map(|way| Vec::from_iter(sprints.iter().filter(|it| way(it))));
    match matches.find(|found| !found.is_empty()).as_deref() {
        Some([only]) => Ok(only),
        Some(several) => Err(Error::bad_input(format!("several sprints are called `{given}`"))
            .suggest(given, several.iter().map(|it| &it.path))),
        None => Err(Error::bad_input(missing()).suggest(given, sprints.iter().map(|it| &it.name))),
    }
}

fn number(name: &str) -> Option<u32> {
    name.rsplit(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn sprint(path: &str, first: i8, last: i8, when: When) -> Sprint {
        let name = path.rsplit('\\').next().unwrap().into();
        let [start, finish] = [first, last].map(|day| Some(date(2027, 2, day)));
        Sprint { id: String::new(), name, path: path.into(), start, finish, when }
    }

    #[test]
    fn a_sprint_is_current_through_its_last_day_where_the_caller_is() {
        let marks = |day| {
            let mut sprints = [sprint("A", 1, 12, When::Past), sprint("B", 15, 26, When::Current)];
            mark_current(&mut sprints, date(2027, 2, day));
            sprints.map(|it| it.when)
        };
        assert_eq!(marks(12), [When::Current, When::Future]);
        assert_eq!(marks(13), [When::Past, When::Current]);
    }

    #[test]
    fn a_name_in_two_releases_needs_its_path() {
        let sprints = [r"Dock\R1\Sprint 1", r"Dock\R2\Sprint 1", r"Dock\R2\Sprint 11"]
            .map(|path| sprint(path, 1, 2, When::Past));
        let find = |given| named(&sprints, "Dock", given, String::new).map(|it| it.path.as_str());
        assert!(find("sprint 1").unwrap_err().hint.unwrap().contains(r"Dock\R2\Sprint 1"));
        for given in ["R2/Sprint 1", r"dock\r2\sprint 1", r"\Dock\Iteration\R2\Sprint 1"] {
            assert_eq!(find(given), Ok(r"Dock\R2\Sprint 1"));
        }
        assert_eq!(find("11"), Ok(r"Dock\R2\Sprint 11"));
    }
}
