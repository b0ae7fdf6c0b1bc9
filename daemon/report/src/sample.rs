//! Made-up data on which a template is tried before it is kept.

use ado_protocol::Time;
use ado_protocol::planning::{Days, Sprint, When};
use ado_protocol::work_items::{ItemRow, StateCategory};
use jiff::civil::date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};
use serde_json::Value;

use crate::{Data, Item, Level, Move, Need, Origin, Release, ReleaseCommit, ReleaseRun, Template};

/// Noon on Wednesday 10 March 2027.
const NOW: Timestamp = Timestamp::constant(1_804_680_000, 0);

const STATES: [(&str, StateCategory); 4] = [
    ("New", StateCategory::Proposed),
    ("Active", StateCategory::InProgress),
    ("Resolved", StateCategory::Resolved),
    ("Closed", StateCategory::Completed),
];

/// Type, title, parent, and the states that it went through.
const ITEMS: [(&str, &str, Option<u32>, &[usize]); 7] = [
    ("Epic", "Self-service returns", None, &[0, 1]),
    ("Feature", "Return labels", Some(1), &[0, 1]),
    ("User Story", "Print a label, in \"A6\" or\nA4", Some(2), &[0, 1, 3]),
    ("User Story", "=SUM(A1) | <b>返品</b> & \\more", Some(2), &[0, 1, 2]),
    ("Bug", "The barcode is cut off", Some(2), &[0, 1, 3, 1]),
    ("Task", "Choose a font", Some(3), &[0, 3]),
    ("Bug", "Nothing is known of this one", None, &[0]),
];

/// Each situation that `template` must cope with, and the words for it.
pub fn samples(template: &Template) -> Vec<(&'static str, Data)> {
    let plain = || Data {
        sprint: template.front.select.sprint.as_ref().map(|_| sprint()),
        ..sample(template)
    };
    let in_full = Data {
        sprint: Some(sprint()),
        release: Some(release()),
        is_query: true,
        ..sample(template)
    };
    vec![
        ("on sample items", plain()),
        ("with a sprint and a release", in_full),
        ("with no items", Data { items: Vec::new(), ..plain() }),
    ]
}

fn sample(template: &Template) -> Data {
    let period = Days { start: date(2027, 3, 1), end: date(2027, 3, 12) };
    let days = period.start.series(Span::new().days(1)).take(12);
    Data {
        title: template.front.name.clone().unwrap_or_else(|| "Sample".into()),
        scope: "Shop".into(),
        notes: Vec::new(),
        is_query: false,
        types: template.front.select.types.clone(),
        now: NOW,
        zone: Some(TimeZone::UTC),
        period,
        working_days: days.filter(|day| day.weekday().to_monday_zero_offset() < 5).collect(),
        sprint: None,
        release: None,
        params: template.front.params.clone(),
        origins: vec![Origin { connection: None, page: "https://example.com/items/".into() }],
        items: (1..=ITEMS.len()).map(|id| item(id, template)).collect(),
    }
}

/// The last one lacks every value that an item can lack.
fn item(id: usize, template: &Template) -> Item {
    let ((kind, title, parent, states), is_full) = (ITEMS[id - 1], id < ITEMS.len());
    let moves = Vec::from_iter(states.iter().zip(0..).map(|(state, step)| {
        let (state, category) = STATES[*state];
        let at = NOW - SignedDuration::from_hours(24 * (11 - 3 * step) - id as i64);
        Move { state: state.into(), category, at, by: "Sam Lee".into() }
    }));
    let (first, last) = (&moves[0], &moves[moves.len() - 1]);
    let text = |text: &str| if is_full { text.into() } else { String::new() };
    let row = ItemRow {
        id: id as u32,
        project: "Shop".into(),
        kind: kind.into(),
        state: last.state.clone(),
        category: last.category,
        title: title.into(),
        area: r"Shop\Returns".into(),
        iteration: r"Shop\Sprint 5".into(),
        assignee: text(["Sam Lee", "Ana Díaz"][id % 2]),
        assignee_address: text(["sam@example.com", "ana@example.com"][id % 2]),
        tags: Vec::from_iter(is_full.then(|| "customer".into())),
        priority: is_full.then_some(1 + id as u32 % 3),
        points: (kind == "User Story").then_some(id as f64),
        parent,
        created: Some(Time(first.at)),
        changed: Some(Time(last.at)),
        closed: (last.category == StateCategory::Completed).then_some(Time(last.at)),
    };
    let history = if template.needs(Need::History) { moves } else { Vec::new() };
    // A field's type is the organization's to say, so none is the one value that fits them all.
    let fields = vec![Value::Null; template.front.fields.len()];
    let (level, is_carried_over) =
        (Level::of(kind, |_| false), template.needs(Need::CarriedOver) && !is_full);
    Item { row, level, origin: 0, is_chosen: true, is_carried_over, history, fields }
}

fn sprint() -> Sprint {
    let (name, path) = ("Sprint 5".into(), r"Shop\Sprint 5".into());
    let (start, finish) = (Some(date(2027, 3, 1)), Some(date(2027, 3, 12)));
    Sprint { id: String::new(), name, path, start, finish, when: When::Current }
}

fn release() -> Release {
    let run = |id: u32| ReleaseRun {
        id,
        number: format!("20270310.{id}"),
        pipeline: "shop-ci".into(),
        branch: "main".into(),
        commit: id.to_string().repeat(40),
        url: format!("https://example.com/runs/{id}"),
    };
    let commit = |digit: &str, subject: &str, item_ids| ReleaseCommit {
        id: digit.repeat(40),
        subject: subject.into(),
        author: "Sam Lee".into(),
        item_ids,
    };
    let commits = vec![commit("2", "Print labels", vec![3]), commit("a", "Tidy up", Vec::new())];
    Release { from: run(1), to: run(2), commits }
}
