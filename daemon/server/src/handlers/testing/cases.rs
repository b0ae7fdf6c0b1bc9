//! `test cases`, `case` and `step`.

use std::collections::{BTreeSet, HashMap};

use ado_azure::patch::Patch;
use ado_azure::work_items::{Selection, no_such_item};
use ado_azure::{Client, Listing};
use ado_mirror::sync::Written;
use ado_protocol::testing::{EditTestStep, GetTestCase, ListTestCases, TestCase, TestCases};
use ado_protocol::work_items::{WorkItem, fields};
use ado_protocol::{Change, Error, Outcome, Result, counted};

use super::plans::Place;
use super::steps::{self, STEPS};
use crate::call::Call;
use crate::journal::Step;
use crate::session::Session;
use crate::target::Reference;

const FIELDS: &[&str] = &[fields::TITLE, fields::STATE, STEPS];

pub(super) async fn list(call: Call, asked: ListTestCases) -> Result<TestCases> {
    let Place { session, plan, suite } = Place::find(&call, &asked.plan, asked.suite).await?;
    let listed = session.client.test_cases(session.project()?, plan.id, suite.id).await?;
    let mut cases = call.listed(Listing::cut(distinct(listed), asked.top));
    if asked.steps {
        let ids: Vec<_> = cases.iter().map(|case| case.id).collect();
        let items = session.client.work_items(&ids, Selection::fields(FIELDS)).await?;
        let read = with_steps(&call, &session.client, &items).await;
        let mut read: HashMap<_, _> = read.into_iter().map(|case| (case.id, case)).collect();
        for case in &mut cases {
            match read.remove(&case.id) {
                Some(full) => (case.rev, case.steps) = (full.rev, full.steps),
                None => call.fail_part(no_such_item(case.id)),
            }
        }
    }
    Ok(TestCases(cases))
}

/// Each case once, with its configurations from every suite that it is in.
fn distinct(listed: Vec<TestCase>) -> Vec<TestCase> {
    let (mut cases, mut places) = (Vec::<TestCase>::new(), HashMap::new());
    for case in listed {
        let place = *places.entry(case.id).or_insert(cases.len());
        match cases.get_mut(place) {
            Some(first) => first.configurations.extend(case.configurations),
            None => cases.push(case),
        }
    }
    for case in &mut cases {
        case.configurations.sort();
        case.configurations.dedup();
    }
    cases
}

pub(super) async fn get(call: Call, asked: GetTestCase) -> Result<TestCase> {
    let (session, item) = named_case(&call, &asked.case).await?;
    Ok(with_steps(&call, &session.client, &[item]).await.remove(0))
}

async fn named_case(call: &Call, text: &str) -> Result<(Session, WorkItem)> {
    let reference = Reference::work_item(text)?;
    let session = call.session_for(&reference).await?;
    let item = session.client.work_item(reference.id).await?;
    // A process can rename the type, so having steps is enough.
    let kind = item.text(fields::TYPE);
    if item.text(STEPS).is_empty() && !["Test Case", "Shared Steps"].contains(&kind) {
        return Err(Error::bad_input(format!("{kind} {} has no test steps", item.id))
            .hint(format!("see it with `ado wi {}`", item.id)));
    }
    Ok((session, item))
}

/// One case for each item, with its shared steps filled in.
async fn with_steps(call: &Call, client: &Client, items: &[WorkItem]) -> Vec<TestCase> {
    let read = |item: &WorkItem| {
        let steps = steps::of(item).map_err(|error| call.fail_part(error)).ok();
        TestCase {
            id: item.id,
            title: item.title().into(),
            state: item.text(fields::STATE).into(),
            configurations: Vec::new(),
            rev: Some(item.rev),
            steps: steps.map(|all| all.into_iter().map(|written| written.step).collect()),
        }
    };
    let mut cases: Vec<_> = items.iter().map(read).collect();
    let ids = cases.iter().flat_map(|case| case.steps.iter().flatten()).filter_map(|it| it.shared);
    let ids = Vec::from_iter(ids.collect::<BTreeSet<_>>());
    let shared: HashMap<_, _> = match client.work_items(&ids, Selection::fields(FIELDS)).await {
        Ok(items) => items.iter().map(|item| (item.id, read(item))).collect(),
        Err(error) => {
            call.fail_part(error.into());
            return cases;
        }
    };
    ids.iter()
        .filter(|id| !shared.contains_key(id))
        .for_each(|id| call.fail_part(no_such_item(*id)));
    for step in cases.iter_mut().flat_map(|case| case.steps.iter_mut().flatten()) {
        if let Some(TestCase { title, steps, .. }) = step.shared.and_then(|id| shared.get(&id)) {
            (step.action, step.steps) = (title.clone(), steps.clone().unwrap_or_default());
        }
    }
    cases
}

pub(super) async fn edit_step(call: Call, asked: EditTestStep) -> Result<Outcome<TestCase>> {
    let (session, item) = &named_case(&call, &asked.case).await?;
    let (xml, verb, details) = edited(item, &asked)?;
    let patch = &Patch::at(asked.rev.unwrap_or(item.rev)).add(STEPS, xml);
    let summary = format!("{verb} step {} of {}: {}", asked.step, item.id, item.title());
    let (call, change) = (&call, Change::new(item.project(), summary).details(details));
    call.write_undoable(session, change, |permit, entry| async move {
        let saved = session.client.patch_item(permit, item.id, patch).await?;
        let values = [item, &saved].map(|it| it.fields.get(STEPS).cloned().unwrap_or_default());
        let (id, fields) = (item.id, [(STEPS.into(), values)].into());
        call.keep_for_undo(&entry, Step::Updated { id, fields, linked: vec![], unlinked: vec![] });
        call.keep(session, Written::Items(vec![saved.id])).await;
        // Nothing that fails from here on is a failure of the write.
        let showing = call.nested(call.context().clone(), call.effect());
        let case = with_steps(&showing, &session.client, &[saved]).await.remove(0);
        for lack in showing.caveats() {
            call.notice(format!("the step is saved, but the case cannot be shown whole: {lack}"));
        }
        Ok(case)
    })
    .await
}

/// The item's new steps, a verb for the change, and its details.
fn edited(item: &WorkItem, asked: &EditTestStep) -> Result<(String, &'static str, Vec<String>)> {
    let (xml, all, number) = (item.text(STEPS), steps::of(item)?, asked.step);
    let [action, expected] =
        [&asked.action, &asked.expected].map(|text| text.as_deref().map(str::trim));
    if !(1..=all.len() + usize::from(asked.add)).contains(&number) {
        let has = counted(all.len(), "step");
        return Err(Error::bad_input(format!("{} has {has}, and no step {number}", item.id))
            .hint(format!("see them with `ado test case {}`", item.id)));
    }
    let shown = |action: &str, expected: &str| {
        let texts = [("action", action), ("expected", expected)].into_iter();
        texts.filter(|it| !it.1.is_empty()).map(|(name, it)| format!("{name}: {it}")).collect()
    };
    match (asked.add, asked.remove, action, expected) {
        (true, false, Some(action), expected) if !action.is_empty() => {
            let expected = expected.unwrap_or_default();
            let longer = steps::insert(xml, &all, number - 1, action, expected);
            Ok((longer, "Add", shown(action, expected)))
        }
        (false, true, None, None) => {
            let written @ steps::Written { step, .. } = &all[number - 1];
            let action = step.shared.map_or(step.action.clone(), |id| format!("shared steps {id}"));
            Ok((written.remove(xml), "Remove", shown(&action, &step.expected)))
        }
        (false, false, None, None) => Err(Error::bad_input("there is nothing to change")
            .hint("give --action or --expected, or else --remove")),
        (false, false, ..) => {
            let written @ steps::Written { step, .. } = &all[number - 1];
            if let Some(id) = step.shared {
                let hint = format!(
                    "`ado test step {id} N` changes one of those, for every case that has them"
                );
                let problem = format!("step {number} stands for the shared steps {id}");
                return Err(Error::bad_input(problem).hint(hint));
            }
            let texts = [("action", &step.action, action), ("expected", &step.expected, expected)];
            let lines = texts
                .into_iter()
                .filter_map(|(name, old, new)| Some(format!("{name}: {old} → {}", new?)));
            Ok((written.edit(xml, action, expected), "Change", lines.collect()))
        }
        _ => Err(Error::bad_input("a new step needs an action, and a removed one takes no text")
            .hint("give --add with --action, or --remove alone")),
    }
}
