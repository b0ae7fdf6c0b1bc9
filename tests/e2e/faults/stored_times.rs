//! What a jump of the clock leaves behind: stored times that no longer fit it.

use rusqlite::Connection;
use serde_json::json;

use crate::chat::{Chat, ask, sessions};
use crate::support::{ModelServer, Org, User, assert_has};

#[test]
fn a_mirror_that_was_checked_in_the_future_is_not_fresh() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    user.ado("sync --no-daemon").ok();
    user.age_mirror(-48);
    let offline = user.ado("search gate --no-daemon").without("ADO_PAT").exits(0);
    assert_has(&offline.stderr, &["the mirror may be old", "the wiki may be old", "clock"]);

    // Only the daily check finds this, and it is not put off until that future.
    org.settings(json!({"comment_raises_rev": false}));
    org.say("Dock Yard", 7, "Zeppelin");
    user.ado("sync --no-daemon").ok();
    assert_eq!(user.ado("search zeppelin --no-daemon").exits(0).stderr, "");
}

/// Linux reckons when a process started from the clock as it is now.
#[test]
fn a_session_stays_locked_when_its_holder_seems_to_have_started_at_another_time() {
    let user = User::new();
    let _model = ModelServer::of(&user);
    let _chat = Chat::titled(&user);
    let db = Connection::open(user.home.join("sessions/sessions.db")).unwrap();
    let name = sessions(&user)[0]["name"].as_str().unwrap().to_owned();
    for seconds in [86_400, -172_800] {
        let sql = "UPDATE locks SET seat = json_set(seat, '$.process.started',
            (seat ->> '$.process.started') + ?)";
        assert_eq!(db.execute(sql, [seconds]), Ok(1));
        ask(&user, &format!("--continue-session {name}"), "Hello").fails(6);
    }
}
