//! A daemon whose clock jumps, by way of libfaketime. The machine's own is never set.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{Daemon, by};
use crate::support::{Org, User, assert_has, wait_until};

/// A daemon whose wall clock is off by what [`set_clock`] last said.
fn daemon(user: &User, flags: &str) -> Daemon {
    let mut libraries = glob::glob("/usr/lib/*/faketime/libfaketimeMT.so.1").unwrap();
    let library = libraries.next().expect("libfaketime is installed").unwrap();
    set_clock(user, "+0");
    let command = (user.ado(&format!("daemon run {flags}")).env("LD_PRELOAD", library))
        .env("FAKETIME_TIMESTAMP_FILE", user.directory.join("clock"))
        .env("FAKETIME_NO_CACHE", "1")
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        .env("NO_FAKE_STAT", "1");
    Daemon::start(user, command)
}

fn set_clock(user: &User, offset: &str) {
    std::fs::rename(user.write("clock.new", offset), user.directory.join("clock")).unwrap();
}

#[test]
#[ignore = "needs libfaketime"]
fn no_change_is_missed_and_no_old_answer_passes_for_new() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    let _daemon = daemon(&user, "");
    user.ado("sync").ok();
    for (offset, word) in [("+3d", "zeppelin"), ("-3d", "blimp"), ("+0", "balloon")] {
        org.set_fields(5, &[("System.Title", word)]);
        org.forget_requests();
        set_clock(&user, offset);
        wait_until("the mirror catches up", || {
            let ran = user.ado(&format!("search {word}")).run();
            let is_found = ran.stdout.contains(word);
            assert!(is_found || ran.stderr.contains("note: the mirror"), "{offset}: {ran:?}");
            is_found
        });
        user.ado("sync").ok();
        assert!(!org.requests("wit/fields").is_empty(), "{offset}: metadata outlived its time");
    }
    user.assert_mirrors(&org, "sync", "after the jumps");
}

#[test]
#[ignore = "needs libfaketime"]
fn an_approval_does_not_outlive_a_jump_either_way() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    let daemon = daemon(&user, "");
    let mut socket = daemon.connect();
    let mut call = |caller: &str, method: &str, params: Value| {
        let mut params = by(&user, params);
        params["context"]["caller"] = caller.into();
        params["context"]["approval_wait"] = 0.into();
        socket.call(method, params).unwrap()["error"]["data"]["kind"].take()
    };
    for (id, offset) in [(1, "+1h"), (2, "-1h")] {
        let comment = || json!({"id": "7", "text": "Zeppelin"});
        assert_eq!(call("model", "wi.comment.add", comment()), "unconfirmed");
        assert_eq!(call("person", "pending.allow", json!({"id": id})), Value::Null);
        set_clock(&user, offset);
        assert_eq!(call("model", "wi.comment.add", comment()), "unconfirmed", "{offset}");
    }
}

#[test]
#[ignore = "needs libfaketime"]
fn a_token_is_renewed_when_it_has_expired_by_either_clock() {
    let org = Org::with_items(33);
    let mut user = User::new();
    let az = user.write("bin/az", "#!/bin/sh\n/bin/cat \"$HOME/work/answer\"");
    std::fs::set_permissions(&az, PermissionsExt::from_mode(0o755)).unwrap();
    user.variables.push(("PATH", az.parent().unwrap().display().to_string()));
    let hand_out = |token: &str| {
        let expires = jiff::Timestamp::now().as_second() + 3600;
        user.write("answer", json!({"accessToken": token, "expires_on": expires}).to_string());
    };
    let _daemon = daemon(&user, "");
    hand_out("demo");
    user.ado(&format!("init --org {} --project Fleet --auth-method az-cli", org.url)).ok();
    user.ado("wi 30").ok();

    org.settings(json!({"accepted_tokens": ["second", "third"]}));
    let tokens_used = || {
        org.forget_requests();
        user.ado("wi 30").ok();
        org.requests("").iter().map(|it| it["token"].to_string()).collect::<String>()
    };
    hand_out("second");
    set_clock(&user, "+2h");
    assert!(!tokens_used().contains("demo"));

    // Set back, the clock shows no expiry, and the service's refusal must.
    set_clock(&user, "-1d");
    tokens_used();
    org.settings(json!({"revoked_tokens": ["second"]}));
    hand_out("third");
    assert_has(&tokens_used(), &["third"]);
}

#[test]
#[ignore = "needs libfaketime"]
fn a_create_whose_reply_is_lost_is_looked_for_by_the_services_clock() {
    let org = Org::with_items(33);
    let user = User::of(&org);
    let _daemon = daemon(&user, "");
    set_clock(&user, "+1d");
    org.fault(json!({"fault": "lose_reply", "path": "$Task", "times": 1}));
    user.ado("wi create --type Task --title Zeppelin").ok();

    // Robin made this item weeks ago. It is not the one that never arrived.
    set_clock(&user, "-2y");
    let mine = user.ado("wiql").arg(MINE).json();
    let [kind, title] = ["WorkItemType", "Title"]
        .map(|it| mine[0]["fields"][format!("System.{it}")].as_str().unwrap());
    let parent = &user.ado(&format!("wi {}", mine[0]["id"])).json()["fields"]["System.Parent"];
    let parent = parent.as_u64().map_or("none".into(), |id| id.to_string());
    org.fault(json!({"fault": "unavailable", "path": "workitems/$"}));
    let twin = user.ado("wi create --type").arg(kind).arg("--title").arg(title);
    assert_has(&twin.arg("--parent").arg(parent).fails(5), &["outcome is unknown"]);
}

const MINE: &str = "SELECT [System.Title], [System.WorkItemType] FROM WorkItems \
    WHERE [System.CreatedBy] = @Me AND [System.TeamProject] = @Project ORDER BY [System.Id]";

#[test]
#[ignore = "needs libfaketime"]
fn a_jump_neither_ends_the_daemon_nor_keeps_an_idle_one() {
    let user = User::new();
    let mut patient = daemon(&user, "--idle-timeout 3600");
    set_clock(&user, "+3d");
    // The check that binds a lost socket again comes after the one for idleness.
    std::fs::remove_dir_all(user.home.join("run")).unwrap();
    assert_eq!(user.daemon_pid(), Some(patient.process.id().into()));
    patient.kill();

    let mut hasty = daemon(&user, "--idle-timeout 3");
    set_clock(&user, "-3d");
    wait_until("it leaves", || hasty.process.try_wait().unwrap().is_some());
}
