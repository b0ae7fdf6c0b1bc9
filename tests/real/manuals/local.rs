//! Lines that fill and read the mirror.

use std::collections::BTreeSet;

use super::case::{Case, assert_lists, listed, rows, text_of};
use crate::support::assert_has;

pub fn sync(case: &mut Case) {
    case.ok();
    let project = case.value("--project").unwrap_or("Dock Yard".into());
    let only = (case.argument(0) == "fetch").then(|| format!("ID = {}", case.argument(1)));
    let everything = case.user.ado("grep . --brief").ok();
    assert_lists(&everything, &case.matching(&project, only.as_slice()));
    let attachment = case.read(".ado-search/attachments/7/gateway-trace.log");
    assert_eq!(!attachment.is_empty(), case.has("--include-attachments"));
}

/// Plants the text in items of each kind, and expects those that the filters admit.
pub fn search(case: &mut Case) {
    /// An active bug, a new bug, a task and an item in Fleet.
    const PLANTED: [u64; 4] = [7, 11, 6, 30];
    let is_grep = case.argument(0) == "grep";
    let mut text = match is_grep {
        true => "TODO: retry 10.0.4.17 at https://example.com/lanes, which is deprecated".into(),
        false => case.argument(1),
    };
    if case.has("-i") {
        text = text.to_uppercase();
    }
    for id in PLANTED {
        case.org.set_fields(id, &[("System.Title", &text)]);
    }
    let mut conditions = case.type_and_state();
    if let Some(field) = case.value("-f") {
        assert_eq!(field, "comments");
        case.org.say("Dock Yard", 11, &text);
        conditions.push("ID = 11".into());
    }
    let projects =
        case.value("--project").map_or(vec!["Dock Yard".into(), "Fleet".into()], |it| vec![it]);
    let admitted =
        BTreeSet::from_iter(projects.iter().flat_map(|it| case.matching(it, &conditions)));
    case.user.ado("sync '*' --no-wiki").ok();

    let output = case.ok();
    let (found, planted) = (listed(&output), BTreeSet::from(PLANTED));
    assert!(found.is_subset(&admitted) && !found.is_empty(), "{output}");
    assert_eq!(&found & &planted, &admitted & &planted, "{output}");

    let is_one_row_each = rows(&output).count() == found.len();
    match case.value("--format").as_deref() {
        Some("json") => assert!(output.starts_with('[')),
        Some("paths") => assert!(is_one_row_each && !output.contains(&text)),
        Some("detail") => assert!(!is_one_row_each && output.contains(&text)),
        None => assert_eq!(is_one_row_each, case.has("--brief") || !is_grep),
        Some(other) => panic!("nothing is expected of the format {other}"),
    }
}

pub fn children(case: &mut Case) {
    case.user.ado("sync --no-wiki").ok();
    let below = if case.has("--recursive") { "ID > 1 AND ID <= 12" } else { "ID IN (2, 8)" };
    let conditions = [case.type_and_state(), vec![below.into()]].concat();
    let output = case.ok();
    let mut expected = case.matching("Dock Yard", &conditions);
    match case.value("--format").as_deref() {
        Some("tree") => {
            assert_has(&output, &["\n  #2 ", "\n    #4 ", "\n      #5 "]);
            expected.insert(1);
        }
        format => assert_eq!(output.starts_with('['), format == Some("json")),
    }
    assert_lists(&output, &expected);
    let closed = text_of(&case.item(3)["fields"]["Microsoft.VSTS.Common.ClosedDate"]);
    assert_eq!(output.contains(&closed[..10]), case.has("--include-closed-date"));
}
