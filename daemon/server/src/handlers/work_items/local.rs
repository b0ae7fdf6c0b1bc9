//! `--local`: lists, queries and items from the mirror.

use ado_azure::Listing;
use ado_azure::process::ItemType;
use ado_azure::teams::TeamScope;
use ado_mirror::{Answer, Question, State};
use ado_protocol::planning::Sprint;
use ado_protocol::work_items::{ItemList, Place, SavedQuery, WorkItem};
use ado_protocol::{Error, Result};
use ado_text::mentions;
use ado_wiql::MacroName;
use jiff::civil::Date;

use super::rows::Written;
use crate::call::Call;
use crate::handlers::mirror::{Local, Remembered, SavedQueries};
use crate::session::no_project;
use crate::target::Target;

/// The mirror of one organization, standing in for the service.
pub(crate) struct Mirrored<'a> {
    call: &'a Call,
    local: Local,
    state: State,
    team: Option<String>,
}

impl<'a> Mirrored<'a> {
    pub async fn of(call: &'a Call, target: Target) -> Result<Self> {
        if call.context().scope.data_dir.is_some() {
            return Err(Error::bad_input("a data folder lacks the fields that --local needs")
                .hint("leave out --data-dir to use the mirror"));
        }
        let team = target.team.as_ref().map(|team| team.value.clone());
        let local = call.local_mirror(target).await?;
        Ok(Self { call, state: local.mirror.status()?.state, local, team })
    }

    /// By name, even if it was given by id.
    pub fn project(&self) -> Result<&str> {
        let given = self.local.project.as_deref().ok_or_else(no_project)?;
        let by_id = self.state.projects.iter().find(|it| it.id.eq_ignore_ascii_case(given));
        Ok(by_id.or(self.state.project(given)).map_or(given, |project| &project.name))
    }

    pub fn mirror(&self) -> &ado_mirror::Mirror {
        &self.local.mirror
    }

    pub fn item_types(&self) -> Result<Vec<ItemType>> {
        self.item_types_of(self.project()?)
    }

    pub fn item_types_of(&self, project: &str) -> Result<Vec<ItemType>> {
        self.local.mirror.definitions()?.types.remove(project).ok_or_else(|| {
            Error::bad_input(format!("{project} is not mirrored"))
                .hint("run `ado sync`, or leave out --local")
        })
    }

    pub async fn saved_queries(&self) -> Result<Vec<SavedQuery>> {
        self.local.recall(self.call, SavedQueries(self.project()?)).await
    }

    pub async fn rows(&self, written: &Written, top: Option<usize>) -> Result<ItemList> {
        let Answer { list, more } = self.answer(written, top).await?;
        Ok(ItemList { items: self.call.listed(Listing { items: list.items, more }), ..list })
    }

    pub async fn answer(&self, written: &Written, top: Option<usize>) -> Result<Answer> {
        let question = self.question(written, top).await?;
        self.local.answer(self.call, move |mirror| mirror.answer(&question)).await
    }

    /// Whoever answers with these gives the [`Self::caveats`] too.
    pub async fn places(&self, written: &Written, top: Option<usize>) -> Result<Listing<Place>> {
        let question = self.question(written, top).await?;
        self.mirror().blocking(move |it| it.places(&question)).await
    }

    pub fn caveats(&self) -> &[String] {
        &self.local.caveats
    }

    async fn question(&self, written: &Written, top: Option<usize>) -> Result<Question> {
        let Written { query, text } = written;
        self.call.debug(query).await;
        let now = self.call.now()?;
        let mut macros = query.comparisons().flat_map(|comparison| comparison.macros());
        let current_iteration = match macros.any(|name| name == MacroName::CurrentIteration) {
            true => self.sprint_on(now.date()).await?,
            false => None,
        };
        let (query, text) = (query.clone(), text.clone());
        let project = self.project().ok().map(Into::into);
        Ok(Question { query, text, top, now, project, current_iteration })
    }

    pub async fn sprints(&self) -> Result<Vec<Sprint>> {
        self.recall(self.team()?).await
    }

    pub fn team(&self) -> Result<TeamScope<'_>> {
        let team = self.team.as_deref().ok_or_else(no_project)?;
        Ok(TeamScope { project: self.project()?, team })
    }

    pub async fn recall<R: Remembered>(&self, what: R) -> Result<R::Value> {
        self.local.recall(self.call, what).await
    }

    /// The path of the team's sprint on that day. Between sprints, the service has its own rule.
    async fn sprint_on(&self, day: Date) -> Result<Option<String>> {
        let mut sprints = self.sprints().await?;
        sprints.retain(|sprint| sprint.days().is_some_and(|days| days.contains(day)));
        Ok(sprints.pop().filter(|_| sprints.is_empty()).map(|sprint| sprint.path))
    }

    /// Those of `ids` that the mirror has, in full.
    pub async fn items(&self, ids: &[u32], comments: bool) -> Result<Vec<WorkItem>> {
        let ids = ids.to_vec();
        let read = move |mirror: &ado_mirror::Mirror| {
            ids.iter().filter_map(|id| mirror.item(*id).transpose()).collect::<Result<Vec<_>>>()
        };
        let mut items = self.local.answer(self.call, read).await?;
        for item in &mut items {
            let project = self.state.project(item.project());
            if !comments {
                item.comments = None;
            } else if project.is_some_and(|project| project.filter.no_comments) {
                let problem = format!("the comments of {} are not mirrored", item.project());
                return Err(Error::bad_input(problem)
                    .hint("run `ado sync --include-comments`, or leave out --local"));
            }
        }
        Ok(items)
    }
}

/// Someone who appears in no item's fields stays an id.
pub(crate) fn name_mentions(mirror: &ado_mirror::Mirror, texts: Vec<&mut String>) -> Result<()> {
    let ids = texts.iter().flat_map(|text| mentions::ids_in_markdown(text));
    let people = ids.filter_map(|id| mirror.person(id).transpose());
    let people = people.collect::<Result<Vec<_>>>()?;
    texts.into_iter().for_each(|text| *text = mentions::with_names(text, &people));
    Ok(())
}

pub(crate) fn not_mirrored(id: u32) -> Error {
    Error::not_found(format!("work item {id} is not in the mirror"))
        .hint(format!("check the id, run `ado fetch {id}`, or leave out --local"))
}
