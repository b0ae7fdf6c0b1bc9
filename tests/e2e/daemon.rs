//! The daemon's life cycle.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::{Org, User, assert_has, wait_until};

fn starts_logged(user: &User) -> usize {
    user.ado("daemon logs -n 1000").ok().matches(" started ").count()
}

fn older_copy(user: &User) -> PathBuf {
    let older = user.directory.join(format!("older{}", std::env::consts::EXE_SUFFIX));
    fs::copy(env!("CARGO_BIN_EXE_ado"), &older).unwrap();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::options().write(true).open(&older).unwrap().set_modified(long_ago).unwrap();
    // A process that another test forks meanwhile holds the file open for an instant.
    wait_until("the copy can run", || {
        std::process::Command::new(&older).arg("-V").output().is_ok()
    });
    older
}

#[test]
fn status_starts_nothing_and_any_other_command_does() {
    let org = Org::start();
    let user = User::of(&org);
    assert_eq!(user.ado("daemon status --json").exits(1).json()["running"], false);
    assert_has(&user.ado("daemon stop").ok(), &["was not running"]);
    assert!(!user.home.exists());
    user.ado("me").ok();
    let pid = user.daemon_pid().unwrap();
    assert_eq!(user.ado("daemon start").json()["pid"], pid);
    assert_has(&user.ado("daemon run").fails(6), &["running already"]);
    user.ado("daemon stop").ok();
    assert_eq!(user.daemon_pid(), None);
}

#[test]
fn twenty_cold_clients_start_one_daemon() {
    let user = User::new();
    let clients: Vec<_> = (0..20).map(|_| user.ado("daemon start --json").spawn()).collect();
    let pids: Vec<_> =
        clients.into_iter().map(|client| client.wait().json()["pid"].as_u64()).collect();
    assert_eq!(pids, [user.daemon_pid(); 20]);
    assert_eq!(starts_logged(&user), 1);
}

#[test]
fn a_killed_daemon_needs_no_clean_up_and_a_read_survives_it() {
    let org = Org::start();
    let user = User::of(&org);
    org.fault(json!({"fault": "hang", "times": 1}));
    let reader = user.ado("wi 3 --json").spawn();
    wait_until("the request arrives", || org.log()["total"] == 1);
    user.kill_daemon();
    assert_eq!(reader.wait().json()["id"], 3);
    assert_eq!(starts_logged(&user), 2);
}

#[test]
fn a_call_is_cancelled_when_its_client_goes_or_the_daemon_is_stopped() {
    let org = Org::start();
    let user = User::of(&org);
    org.fault(json!({"fault": "hang"}));
    let calls = || user.ado("daemon status").json()["calls"].clone();
    let mut interrupted = user.ado("wi 3").spawn();
    wait_until("the request arrives", || org.log()["total"] == 1);
    assert_eq!(calls(), 1);
    interrupted.0.kill().unwrap();
    interrupted.wait();
    wait_until("the call is dropped", || calls() == 0 && org.log()["in_flight"] == 0);

    let waiting = user.ado("wi 3").spawn();
    wait_until("the request arrives", || org.log()["total"] == 2);
    user.ado("daemon stop").ok();
    assert_eq!(waiting.wait().code, 130);
    assert_eq!(user.daemon_pid(), None);
}

#[test]
fn a_newer_client_replaces_an_older_daemon_once_it_has_drained_and_never_the_reverse() {
    let org = Org::start();
    let user = User::of(&org);
    let older = older_copy(&user);

    org.fault(json!({"fault": "hang", "times": 1}));
    let in_progress = user.program(&older, "wi 3 --json").spawn();
    wait_until("the request arrives", || org.log()["total"] == 1);
    let status = user.ado("daemon status").json();
    let newer = user.ado("daemon start --json").spawn();
    wait_until("the older daemon retires", || {
        fs::read_dir(user.home.join("run")).unwrap().count() == 0 || starts_logged(&user) == 2
    });
    org.clear_faults();
    assert_eq!(in_progress.wait().json()["id"], 3);
    let pid = newer.wait().json()["pid"].clone();
    assert_ne!(pid, status["pid"]);
    assert_eq!(user.program(&older, "daemon start").json()["pid"], pid);
}

#[cfg(unix)]
#[test]
fn a_daemon_whose_program_was_upgraded_still_renders_a_template() {
    let org = Org::with_items(60);
    let user = User::of(&org);
    let installed = older_copy(&user);
    let status = user.program(&installed, "daemon start").json();
    fs::remove_file(&installed).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_ado"), &installed).unwrap();

    user.write("own.jinja", "---\nformat: markdown\n---\n{{ 6 * 7 }} cranes");
    let mut socket = crate::support::Socket::at(status["address"].as_str().unwrap()).unwrap();
    let asked = json!({"template": "./own.jinja", "context": user.context()});
    assert_has(&socket.call("report.generate", asked).unwrap().to_string(), &["42 cranes"]);
}

#[test]
fn an_idle_daemon_leaves() {
    let user = User::new();
    user.ado("daemon run --idle-timeout 1").ok();
    assert_has(&user.ado("daemon logs").ok(), &["stopped why=Some(Retired)"]);
}

#[test]
fn a_daemon_that_loses_its_socket_binds_again() {
    let user = User::new();
    let daemon = user.ado("daemon run").spawn();
    wait_until("it listens", || user.daemon_pid().is_some());
    fs::remove_dir_all(user.home.join("run")).unwrap();
    assert_eq!(user.ado("daemon start").json()["pid"], daemon.0.id());
    user.ado("daemon stop").ok();
    assert_eq!(daemon.wait().code, 0);
}

/// Windows can keep an open file's name until it is closed.
#[cfg(unix)]
#[test]
fn a_daemon_that_loses_its_lock_leaves() {
    let user = User::new();
    let daemon = user.ado("daemon run").spawn();
    wait_until("it listens", || user.daemon_pid().is_some());
    fs::remove_file(user.home.join("daemon.lock")).unwrap();
    assert_eq!(daemon.wait().code, 0);
}

#[test]
fn the_address_depends_on_the_home_alone_however_deep() {
    let mut user = User::new();
    user.home = user.home.join("deep".repeat(30));
    let pid =
        user.ado("daemon start").env("XDG_RUNTIME_DIR", &user.directory).json()["pid"].clone();
    assert_eq!(user.ado("daemon start").env("TMPDIR", &user.directory).json()["pid"], pid);
}

#[test]
fn no_daemon_gives_the_same_answer_and_starts_none() {
    let org = Org::start();
    let user = User::of(&org);
    let alone = user.ado("--no-daemon wi 7 --comments").ok();
    assert_eq!(user.ado("wi 7 --comments").env("ADO_NO_DAEMON", "1").ok(), alone);
    assert_eq!(user.daemon_pid(), None);
    assert_eq!(user.ado("wi 7 --comments").ok(), alone);
    assert_eq!(user.ado("wi 7 --comments --no-daemon").ok(), alone);
}

#[test]
fn logs_name_calls_and_hold_no_secret() {
    let org = Org::start();
    let user = User::of(&org);
    org.settings(json!({"accepted_tokens": ["s3cret-t0ken"]}));
    org.fault(json!({"fault": "unavailable", "times": 1}));
    user.ado("wi list --search c0nfidential").env("ADO_PAT", "s3cret-t0ken").ok();
    let refused = user.ado("me").env("ADO_PAT", "s3cret-wrong").exits(4);
    let printed = user.ado("daemon logs").ok() + &refused.stdout + &refused.stderr;
    assert_has(&printed, &["wi.list", "retrying"]);
    // The last is how ":s3cret" starts in Base64.
    assert!(
        ["s3cret", "c0nfidential", "OnMzY3Jld"].iter().all(|it| !printed.contains(it)),
        "{printed}"
    );
}

#[cfg(unix)]
#[test]
fn the_home_is_made_private_and_a_linked_socket_folder_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let user = User::new();
    fs::create_dir(&user.home).unwrap();
    symlink(&user.directory, user.home.join("run")).unwrap();
    assert_has(
        &user.ado("daemon start").fails(2),
        &["did not start", "symbolic link", "--no-daemon"],
    );
    assert_eq!(fs::metadata(&user.home).unwrap().permissions().mode() & 0o777, 0o700);
}

#[cfg(target_os = "linux")]
#[test]
fn the_daemon_inherits_no_descriptor_directory_or_credential() {
    let org = Org::start();
    let user = User::of(&org);
    let ado = env!("CARGO_BIN_EXE_ado");
    user.program("sh", "-c 'exec 7>held-open; \"$0\" me'").arg(ado).ok();
    let process = format!("/proc/{}", user.daemon_pid().unwrap());
    assert!(!fs::read_to_string(format!("{process}/environ")).unwrap().contains("ADO_PAT"));
    assert_eq!(fs::read_link(format!("{process}/cwd")).unwrap().to_str(), Some("/"));
    let mut open = fs::read_dir(format!("{process}/fd"))
        .unwrap()
        .filter_map(|it| it.ok()?.path().read_link().ok());
    assert!(!open.any(|file| file.ends_with("held-open")));
}
