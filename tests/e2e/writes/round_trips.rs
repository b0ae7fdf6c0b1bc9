//! What an update needs is asked for at once. A request that hangs shows which do not wait for it.

use serde_json::json;

use crate::support::{Org, User, wait_until};

fn assert_asked_beside(command: &str, held: &str, others: &[&str]) {
    let org = Org::start();
    let user = User::of(&org);
    org.fault(json!({"fault": "hang", "path": held}));
    let running = user.ado(command).spawn();
    for part in others {
        wait_until(&format!("it asks for {part}"), || !org.requests(part).is_empty());
    }
    org.clear_faults();
    assert_eq!(running.wait().code, 0);
    assert_eq!(org.requests("/teams/").len(), 0, "the team's name is enough");
}

#[test]
fn the_sprint_is_found_while_the_item_is_read() {
    assert_asked_beside(
        "wi update 11 --sprint current",
        "workitemsbatch",
        &["teamsettings/iterations"],
    );
}

#[test]
fn another_projects_process_and_sprints_are_read_together() {
    let others = ["Fleet/_apis/wit/classificationnodes", "Fleet%20Team/_apis/work"];
    assert_asked_beside("wi update 31 --sprint next", "Fleet/_apis/wit/workitemtypes", &others);
}

#[test]
fn the_old_parent_is_read_only_where_its_project_can_matter() {
    let org = Org::start();
    let user = User::of(&org);
    user.ado("wi update 11 --parent 28").ok();
    assert_eq!(org.requests("workitemsbatch").len(), 2, "the item and its new parent");
    user.configure(&format!("[organizations.'{}'.projects.Fleet]\nsafety = 'readonly'", org.url));
    user.ado("wi update 11 --parent 2").fails(7);
}
