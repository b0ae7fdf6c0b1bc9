//! Columns and capacity have no revision to test, and still one write must not undo another.

use serde_json::{Value, json};

use crate::support::{Org, User, assert_has, wait_until};

/// Runs `slow` until it has read `route`, holds its second read there, and runs `quick` meanwhile.
fn assert_slow_write_is_refused(org: &Org, route: &str, slow: &str, quick: &str) {
    let (user, colleague) = (User::of(org), User::of(org));
    org.forget_requests();
    org.fault(json!({"fault": "hang", "method": "GET", "path": route, "after": 1, "times": 1}));
    let running = user.ado(slow).spawn();
    wait_until("it looks again", || org.requests(route).len() == 2);
    colleague.ado(quick).ok();
    org.clear_faults();
    let refused = running.wait();
    assert_eq!(refused.code, 6, "{refused:?}");
    assert_has(&refused.stderr, &["has just changed", "nothing was written"]);
}

fn limits(user: &User) -> [Value; 2] {
    let columns = user.ado("board columns").json();
    let named = |name| columns.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    ["Active", "Review"].map(|name| named(name)["itemLimit"].clone())
}

#[test]
fn a_change_of_columns_that_was_overtaken_is_refused() {
    let org = Org::start();
    let (slow, quick) =
        ("board set-column Active --limit 31", "board set-column Review --limit 32");
    assert_slow_write_is_refused(&org, "work/boards/", slow, quick);
    assert_eq!(limits(&User::of(&org)), [10, 32]);
}

#[test]
fn a_change_of_capacity_that_was_overtaken_is_refused() {
    let org = Org::start();
    let slow = ["set-capacity me --clear-off", "replace-capacity --from previous --yes"];
    for (slow, hours) in slow.into_iter().zip(1..) {
        let quick = format!("sprint set-capacity me --hours Design={hours}");
        assert_slow_write_is_refused(&org, "/capacities", &format!("sprint {slow}"), &quick);
    }
}

#[test]
fn of_two_changes_at_once_each_is_made_or_refused() {
    let org = Org::with(ado_demo::Options {
        rtt: std::time::Duration::from_millis(50),
        ..Default::default()
    });
    let user = User::of(&org);
    let before = limits(&user);
    let change = |name| user.ado(&format!("board set-column {name} --limit 33")).spawn();
    let codes = ["Active", "Review"].map(change).map(|running| running.wait().code);
    assert!(codes.contains(&0));
    for ((code, limit), old) in codes.into_iter().zip(limits(&user)).zip(before) {
        assert_eq!((code, limit), if code == 0 { (0, json!(33)) } else { (6, old) });
    }
}
