//! The writes that an editor offers. Taking one calls the ordinary operation, safety and all.

use ado_protocol::editor::{Act, Data, ListOffers, Offer};
use ado_protocol::work_items::{CreateWorkItem, ItemValues, UpdateWorkItems};
use ado_protocol::{Result, one_line};
use ado_text::literal;

use super::folder::{Folder, Referent};
use crate::call::Call;

/// Every process has the first, and one of the others for a fault.
const KINDS: [&str; 3] = ["Task", "Bug", "Issue"];
const MOST_KINDS: usize = 2;
/// The service's limit, in UTF-16 code units.
const LONGEST_TITLE: usize = 255;

pub(super) async fn list(call: Call, asked: ListOffers) -> Result<Data<Vec<Offer>>> {
    match (asked.reference, asked.todo) {
        (Some(reference), _) => for_item(&call, &reference).await.map(Data),
        (None, Some(todo)) => for_todo(&call, &todo, asked.place).await.map(Data),
        (None, None) => Ok(Data(Vec::new())),
    }
}

async fn for_item(call: &Call, reference: &str) -> Result<Vec<Offer>> {
    let Some(folder) = Folder::behind(call, reference).await else { return Ok(Vec::new()) };
    let Some(Referent::Item(id)) = folder.referent(reference) else { return Ok(Vec::new()) };
    let Some(item) = folder.outline(id).await? else { return Ok(Vec::new()) };
    let offer = |title: String, values| {
        let (ids, rev) = (vec![reference.into()], Some(item.rev));
        let update = UpdateWorkItems { ids, rev, values, ..UpdateWorkItems::default() };
        Offer { title: one_line(&title), act: Act::Update(update.into()) }
    };
    let mine = ItemValues { assigned_to: Some("@me".into()), ..ItemValues::default() };
    let assign = (!item.is_mine).then(|| offer(format!("Assign #{id} to me"), mine));
    let types = folder.item_types(&item.project).await?.into_iter();
    let states = types.filter(|kind| kind.name == item.kind).flat_map(|kind| kind.states);
    let moves = states.filter(|state| state.name != item.state).map(|state| {
        let title = format!("Move #{id} to {}", state.name);
        offer(title, ItemValues { state: Some(state.name), ..ItemValues::default() })
    });
    Ok(assign.into_iter().chain(moves).collect())
}

async fn for_todo(call: &Call, todo: &str, place: Option<String>) -> Result<Vec<Offer>> {
    let folder = Folder::of(call).await?;
    let Some(project) = folder.project.as_ref().filter(|_| folder.is_ours) else {
        return Ok(Vec::new());
    };
    let (types, todo, mut length) = (folder.item_types(project).await?, one_line(todo), 0);
    let fits = |letter: &char| {
        length += letter.len_utf16();
        length <= LONGEST_TITLE
    };
    let title: String = todo.chars().take_while(fits).collect();
    let whole = (title != todo).then(|| literal(&todo));
    let origin = place.map(|place| format!("From a TODO in {}.", literal(&one_line(&place))));
    let description = whole.into_iter().chain(origin).collect::<Vec<_>>().join("\n\n");
    let exists = |kind: &&str| types.iter().any(|it| it.name == *kind && !it.is_disabled);
    let offer = |kind: &str| {
        let values = ItemValues {
            kind: Some(kind.into()),
            title: Some(title.clone()),
            description: Some(description.clone()).filter(|it| !it.is_empty()),
            ..ItemValues::default()
        };
        let act = Act::Create(CreateWorkItem { values }.into());
        Offer { title: format!("Create {kind} from this TODO"), act }
    };
    Ok(KINDS.into_iter().filter(exists).take(MOST_KINDS).map(offer).collect())
}
