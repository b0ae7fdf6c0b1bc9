//! `run why`: two round trips, whatever the size of the logs.

use std::collections::HashMap;

use ado_azure::Listing;
use ado_azure::pipelines::Lines;
use ado_azure::testing::RunsOf;
use ado_protocol::pipelines::{Cause, ExplainRun, Explanation, LogLine, Record, Status, Timeline};
use ado_protocol::testing::{TestResult, TestRun};
use ado_protocol::{Error, Result};
use futures::future::{join_all, try_join_all};

use super::approvals::tell_awaited;
use super::choice::Chosen;
use super::lines::LineReader;
use super::log::length;
use crate::call::Call;

const USUAL_TOP: usize = 10;
const LINES_BEFORE: u64 = 15;
const LINES_AFTER: u64 = 5;
const LONGEST_LINE: usize = 500;

pub(super) async fn explain(call: Call, asked: ExplainRun) -> Result<Explanation> {
    let top = asked.top.unwrap_or(USUAL_TOP);
    let chosen = &call.chosen_run(&asked.choice, Status::failed).await?;
    let (client, project) = (chosen.client(), &chosen.project);
    let (run, lengths, test_runs) = tokio::join!(
        chosen.with_timeline(),
        client.log_lengths(project, chosen.id),
        client.test_runs(project, RunsOf::Build(chosen.id)),
    );
    let ((run, timeline), lengths) = (run?, &lengths.map_err(Error::from));
    let Failures { causes, allowed } = Failures::of(&timeline);
    tell_awaited(&call, &run, &timeline);

    let causes = first(&call, "failed steps", Listing::cut(causes, Some(top)));
    let windows = join_all(causes.iter().map(|cause| window(chosen, cause, lengths)));
    let tests = async { failed_tests(chosen, test_runs?, top).await };
    let (windows, tests) = tokio::join!(windows, tests);

    let cause = |(record, window): (&Record, _)| {
        let errors = Listing::cut(record.errors().cloned().collect(), Some(top));
        let issues = first(&call, &format!("errors in {}", record.name), errors);
        let window = or_missing(&call, &format!("the log of {}", record.name), window);
        Cause { record: Record { issues, ..record.clone() }, window }
    };
    let tests = tests.map(|tests| first(&call, "failed tests", tests));
    Ok(Explanation {
        run,
        causes: causes.into_iter().zip(windows).map(cause).collect(),
        allowed_failures: allowed.into_iter().cloned().collect(),
        failed_tests: or_missing(&call, "the tests", tests),
    })
}

fn first<T>(call: &Call, what: &str, listing: Listing<T>) -> Vec<T> {
    if listing.more {
        call.notice(format!("there are more {what}; raise --top to see them"));
    }
    listing.items
}

fn or_missing<T>(call: &Call, what: &str, part: Result<Vec<T>>) -> Vec<T> {
    part.unwrap_or_else(|error| {
        call.fail_part(error.about(format_args!("cannot read {what}")));
        Vec::new()
    })
}

#[derive(Default)]
pub(super) struct Failures<'a> {
    /// What failed for a reason of its own, rather than because something inside it did.
    pub causes: Vec<&'a Record>,
    pub allowed: Vec<&'a Record>,
}

impl<'a> Failures<'a> {
    pub fn of(timeline: &'a Timeline) -> Self {
        let mut found = Self::default();
        // Whether each record around the current one passed, which excuses all inside it.
        let mut passed = Vec::new();
        for (record, inside) in timeline.trees() {
            passed.truncate(record.within.len());
            passed.push(record.status.passed());
            let is_origin = record.status.failed() && !inside.iter().any(|it| it.status.failed());
            if is_origin || record.errors().next().is_some() {
                let list =
                    if passed.contains(&true) { &mut found.allowed } else { &mut found.causes };
                list.push(record);
            }
        }
        found
    }
}

async fn window(
    chosen: &Chosen,
    record: &Record,
    lengths: &Result<HashMap<u32, u64>>,
) -> Result<Vec<LogLine>> {
    let Some(log) = record.log else { return Ok(Vec::new()) };
    let anchor = match record.errors().find_map(|error| error.line) {
        Some(line) => line,
        None => length(chosen, log, lengths.as_ref().map_err(Clone::clone)?).await?,
    };
    let first = anchor.saturating_sub(LINES_BEFORE).max(1);
    let lines = Lines { first, last: Some(anchor.saturating_add(LINES_AFTER)) };
    let body = chosen.client().log(&chosen.project, chosen.id, log, lines).await?;
    let (mut reader, mut window) = (LineReader::new(body.into(), first), Vec::<LogLine>::new());
    while let Some(batch) = reader.batch().await? {
        window.extend(batch.lines().map(|(number, text)| LogLine {
            number,
            text: without_time(text).trim_end().chars().take(LONGEST_LINE).collect(),
        }));
        window.dedup_by_key(|line| line.number);
    }
    Ok(window)
}

fn without_time(line: &str) -> &str {
    let stamped = line.split_once(' ').filter(|(time, _)| time.parse::<jiff::Timestamp>().is_ok());
    stamped.map_or(line, |(_, text)| text)
}

async fn failed_tests(
    chosen: &Chosen,
    runs: Vec<TestRun>,
    top: usize,
) -> Result<Listing<TestResult>> {
    // A job that was retried has published once for each attempt.
    let is_latest = |run: &TestRun| {
        !runs.iter().any(|other| other.attempt.0 == run.attempt.0 && other.attempt > run.attempt)
    };
    let failing = runs.iter().rev().filter(|run| run.passed < run.total && is_latest(run));
    let outcomes = &["Failed", "Error", "Timeout", "Aborted"];
    let read =
        |run: &TestRun| chosen.client().test_results(&chosen.project, run.id, outcomes, Some(top));
    let listings = try_join_all(failing.map(read).collect::<Vec<_>>()).await?;
    Ok(Listing::join(listings, Some(top)))
}

#[cfg(test)]
mod tests {
    use ado_protocol::pipelines::Issue;

    use super::*;

    /// Each row is a record's depth, name and result, and whether it has an error.
    fn blame(rows: &[(usize, &str, &str, bool)]) -> [String; 2] {
        let record = |&(depth, name, result, has_error): &(usize, &str, &str, bool)| Record {
            name: name.into(),
            within: vec![String::new(); depth],
            status: Status { status: "completed".into(), result: Some(result.into()) },
            issues: Vec::from_iter(has_error.then(|| Issue {
                kind: "error".into(),
                message: "no".into(),
                line: None,
            })),
            ..Record::default()
        };
        let timeline = Timeline(rows.iter().map(record).collect());
        let Failures { causes, allowed } = Failures::of(&timeline);
        [causes, allowed].map(|all| all.iter().map(|it| &*it.name).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_failed_step_in_a_job_that_may_fail_is_not_blamed() {
        let rows = [
            (0, "stage", "failed", false),
            (1, "optional", "succeededWithIssues", false),
            (2, "flaky", "failed", true),
            (1, "required", "failed", false),
            (2, "lint", "succeededWithIssues", true),
            (2, "test", "failed", false),
        ];
        assert_eq!(blame(&rows), ["test", "flaky lint"]);
    }

    #[test]
    fn a_job_that_timed_out_is_blamed_with_the_step_that_it_was_in() {
        let rows = [
            (0, "stage", "canceled", false),
            (1, "job", "canceled", true),
            (2, "slow", "canceled", true),
            (2, "next", "skipped", false),
        ];
        assert_eq!(blame(&rows), ["job slow", ""]);
    }
}
