//! `test record`. People know a test case; the service wants a result of a run of a point.

use std::collections::{BTreeMap, BTreeSet};

use ado_azure::testing::Verdict;
use ado_azure::{Listing, Permit};
use ado_protocol::testing::{RecordOutcomes, TestResult, TestRun, TestRunDetail};
use ado_protocol::{Change, Error, Outcome, Result, counted, same_name};

use super::plans::Place;
use super::runs::{describe, must_be_open, named_run, read_run};
use crate::call::Call;
use crate::journal::Entry;
use crate::session::Session;
use crate::target::Reference;

#[rustfmt::skip]
const OUTCOMES: [&str; 12] = [
    "Passed", "Failed", "Blocked", "NotApplicable", "Paused", "Inconclusive", "Timeout", "Aborted",
    "NotExecuted", "Warning", "Error", "NotImpacted",
];

struct Recording<'a> {
    /// By test case.
    outcomes: BTreeMap<u32, &'static str>,
    configuration: Option<&'a str>,
    comment: Option<&'a str>,
}

pub(super) async fn record(call: Call, asked: RecordOutcomes) -> Result<Outcome<TestRunDetail>> {
    let recording = Recording {
        outcomes: outcomes(&asked.outcomes)?,
        configuration: asked.configuration.as_deref(),
        comment: asked.comment.as_deref(),
    };
    match (&asked.run, &asked.plan, asked.suite) {
        (Some(run), None, None) => in_run(&call, &recording, run, asked.complete).await,
        (None, Some(plan), suite) => {
            in_plan(&call, &recording, &Place::find(&call, plan, suite).await?).await
        }
        _ => Err(Error::bad_input("say where to record the outcomes")
            .hint("give either --plan for a new test run, or --run for an open one")),
    }
}

async fn in_run(
    call: &Call,
    recording: &Recording<'_>,
    run: &str,
    complete: bool,
) -> Result<Outcome<TestRunDetail>> {
    let (session, id) = named_run(call, run).await?;
    let (run, results) = read_run(&session, id, None).await?;
    must_be_open(&run)?;
    let chosen = recording.choose(&results.items)?;
    let line = |(result, outcome): &(&TestResult, &str)| {
        let case = result.case.unwrap_or_default();
        format!("{outcome}: {case} {} ({})", result.title, result.configuration)
    };
    let and = if complete { " and complete it" } else { "" };
    let summary = format!("Record {} in test run {id}{and}", counted(chosen.len(), "outcome"));
    let change = recording.change(&run.project, summary, chosen.iter().map(line).collect());
    let (session, run, chosen) = (&session, &run, &chosen);
    call.write_undoable(session, change, |permit, entry| async move {
        recording.save(session, permit, &entry, run, chosen, complete).await
    })
    .await
}

async fn in_plan(
    call: &Call,
    recording: &Recording<'_>,
    place: &Place,
) -> Result<Outcome<TestRunDetail>> {
    let Place { session, plan, .. } = place;
    let all = place.points(&Vec::from_iter(recording.outcomes.keys().copied())).await?;
    let (mut points, mut lines) = (Vec::new(), Vec::new());
    for (&case, outcome) in &recording.outcomes {
        let own = all.iter().filter(|point| point.case == case);
        let found = recording.in_one_configuration(case, own, |point| &point.configuration)?;
        let [point] = found[..] else {
            let suites = found.iter().map(|it| format!("{} ({})", it.suite_id, it.suite));
            return Err(Error::bad_input(format!("test case {case} is in several suites"))
                .hint(format!("give --suite: {}", suites.collect::<Vec<_>>().join(", "))));
        };
        points.push(point.id);
        lines.push(format!("{outcome}: {}", describe(point)));
    }
    let summary =
        format!("Record {} in a new test run of {}", counted(points.len(), "outcome"), plan.name);
    let change = recording.change(&plan.project, summary, lines);
    call.write_undoable(session, change, |permit, entry| async move {
        let client = &session.client;
        let run =
            client.create_test_run(permit, &plan.project, &plan.name, plan.id, &points).await?;
        let fill = async {
            let results = client.test_results(&plan.project, run.id, &[], None).await?;
            recording
                .save(session, permit, &entry, &run, &recording.choose(&results.items)?, true)
                .await
        };
        fill.await.map_err(|error| {
            let id = run.id;
            let error =
                entry.failed_partway(error.about(format_args!("test run {id} was created")));
            error.hint(format!(
                "see `ado test run {id}`, and if it is open go on with --run {id} --complete"
            ))
        })
    })
    .await
}

impl Recording<'_> {
    fn change(&self, project: &str, summary: String, lines: Vec<String>) -> Change {
        let comment = self.comment.map(|comment| format!("comment: {comment}"));
        Change::new(project, summary).details(lines).details(comment)
    }

    /// The results that are to get an outcome, each with it.
    fn choose<'r>(&self, results: &'r [TestResult]) -> Result<Vec<(&'r TestResult, &'static str)>> {
        let mut chosen = Vec::new();
        for (&case, &outcome) in &self.outcomes {
            let own = results.iter().filter(|result| result.case == Some(case));
            let found = self.in_one_configuration(case, own, |result| &result.configuration)?;
            chosen.extend(found.into_iter().map(|result| (result, outcome)));
        }
        Ok(chosen)
    }

    /// Never guesses between two configurations.
    fn in_one_configuration<'t, T>(
        &self,
        case: u32,
        own: impl Iterator<Item = &'t T>,
        configuration: fn(&T) -> &String,
    ) -> Result<Vec<&'t T>> {
        let what = format!("test case {case}");
        let found = in_configuration(&what, own, self.configuration, configuration)?;
        let names: BTreeSet<_> = found.iter().map(|it| configuration(it).as_str()).collect();
        match names.len() {
            0 => Err(Error::not_found(format!("{what} is not in this test run"))),
            1 => Ok(found),
            _ => Err(Error::bad_input(format!("{what} has several configurations"))
                .hint(format!("give --configuration: {}", Vec::from_iter(names).join(", ")))),
        }
    }

    async fn save(
        &self,
        session: &Session,
        permit: Permit,
        entry: &Entry,
        run: &TestRun,
        chosen: &[(&TestResult, &'static str)],
        complete: bool,
    ) -> Result<TestRunDetail> {
        let comment = self.comment;
        let verdicts =
            chosen.iter().map(|&(it, outcome)| Verdict { result: it.id, outcome, comment });
        let verdicts: Vec<_> = verdicts.collect();
        session.client.record_outcomes(permit, &run.project, run.id, &verdicts).await?;
        let after = |done: &str, error: Error| {
            entry.failed_partway(
                error.about(format_args!("the outcomes are recorded{done}, but then")),
            )
        };
        if complete {
            let completed = session.client.complete_test_run(permit, &run.project, run.id).await;
            completed.map_err(|error| after("", error.cause))?;
        }
        // The reply to a patch has only ids.
        let done = if complete { " and the run is completed" } else { "" };
        let (run, Listing { items: mut results, .. }) =
            read_run(session, run.id, None).await.map_err(|error| after(done, error))?;
        results.retain(|result| verdicts.iter().any(|verdict| verdict.result == result.id));
        Ok(TestRunDetail { run, results })
    }
}

/// Those of `all` that are in the `wanted` configuration, if one is named.
pub(super) fn in_configuration<'t, T>(
    what: &str,
    all: impl IntoIterator<Item = &'t T>,
    wanted: Option<&str>,
    configuration: fn(&T) -> &String,
) -> Result<Vec<&'t T>> {
    let is_wanted = |it: &&T| wanted.is_none_or(|name| same_name(name, configuration(it)));
    let (found, others): (Vec<_>, Vec<_>) = all.into_iter().partition(is_wanted);
    match wanted {
        Some(name) if found.is_empty() && !others.is_empty() => {
            let names: BTreeSet<_> = others.into_iter().map(configuration).collect();
            Err(Error::bad_input(format!("{what} has no configuration `{name}`"))
                .suggest(name, names))
        }
        _ => Ok(found),
    }
}

fn outcomes(given: &[String]) -> Result<BTreeMap<u32, &'static str>> {
    let mut outcomes = BTreeMap::new();
    let malformed = |text: &str| {
        Error::bad_input(format!("`{text}` is not CASE=OUTCOME")).hint("write it like 77=failed")
    };
    for text in given {
        let (case, name) = text.rsplit_once('=').ok_or_else(|| malformed(text))?;
        let (case, outcome) = (Reference::work_item(case)?.id, outcome(name)?);
        if outcomes.insert(case, outcome).is_some_and(|other| other != outcome) {
            return Err(Error::bad_input(format!("test case {case} has two outcomes"))
                .hint("record each configuration with a command of its own"));
        }
    }
    if outcomes.is_empty() { Err(malformed("")) } else { Ok(outcomes) }
}

/// The service's spelling of an outcome.
pub(super) fn outcome(given: &str) -> Result<&'static str> {
    let letters = given.replace(|it: char| !it.is_alphabetic(), "").to_lowercase();
    let name = match letters.as_str() {
        "pass" => "passed",
        "fail" => "failed",
        "na" => "notapplicable",
        other => other,
    };
    OUTCOMES.into_iter().find(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        Error::bad_input(format!("`{given}` is not an outcome"))
            .hint(format!("use one of: {}", OUTCOMES.join(", ")))
    })
}
