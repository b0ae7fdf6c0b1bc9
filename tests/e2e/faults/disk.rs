//! A full disk and a read-only one. All but the first test mount a file system that only they see.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::assert_explained;
use crate::chat::{ask, sessions, stored};
use crate::support::{ModelServer, Org, Run, User, assert_has, wait_until};

#[test]
fn a_full_standard_output_is_a_failure_that_does_not_hide_a_write() {
    let org = Org::start();
    let user = User::of(&org);
    let into_full = |arguments: &str| {
        let script = format!("-c '\"$0\" {arguments} > /dev/full'");
        user.program("sh", &script).arg(env!("CARGO_BIN_EXE_ado")).run()
    };
    for read in ["wi 7", "wi list --json", "run log 1040", "completions bash", "--help"] {
        assert_explained(&into_full(read), &["standard output", "No space left"]);
    }
    assert_explained(&into_full("wi update 7 --title Zeppelin"), &["was carried out"]);
}

#[test]
#[ignore = "needs root, to mount"]
fn a_full_disk_loses_nothing_and_everything_works_once_there_is_room() {
    with_own_mounts(|| {
        let org = Org::with_items(60);
        let user = User::of(&org);
        let disk = Disk::under(&user);
        let model = ModelServer::of(&user);
        stored(&user, &model, "Hello", "Cranes");
        user.write("graph.html", "Mine");
        user.write("fields.json", "");
        user.write(".mcp.json", "{}");
        let connect = format!("connection add harbor {} --pat demo", org.url);
        for command in [&connect, "sync", "export out", "wi update 5 --title Before"] {
            user.ado(command).ok();
        }
        let is_kept = |file: &PathBuf| {
            file.extension()
                .is_some_and(|it| ["toml", "json", "jsonl", "html"].iter().any(|kept| it == *kept))
        };
        let kept =
            || Vec::from_iter(disk.files().filter(is_kept).map(|it| (fs::read(&it).unwrap(), it)));
        let before = kept();
        org.set_fields(7, &[("System.Title", "Zeppelin")]);

        let commands = [
            "sync --full",
            "config set project Fleet",
            "auth login --org harbor --pat demo",
            "wi update 5 --title After",
            "wi attach download 7",
            "run download 1040",
            "export out",
            "visualize graph --ids 1 -o graph.html",
            "wi fields 7 --out fields.json",
            "mcp init claude-code --apply",
        ];
        for daemon in ["daemon start", "daemon stop"] {
            user.ado(daemon).ok();
            org.forget_requests();
            for run in commands.map(|it| user.ado(it)).into_iter().chain([ask(&user, "-c", "More")])
            {
                disk.fill();
                assert_explained(&run.run(), &["free some space"]);
            }
            assert_has(&user.ado("doctor").exits(1).stdout, &["free some space"]);
            assert!(org.requests("").iter().all(|it| it["method"] != "PATCH"));
            assert_eq!(kept(), before);
        }
        assert!(
            !disk.files().any(|it| it.extension().is_some_and(|it| it == "zip" || it == "png"))
        );

        disk.free();
        assert_eq!(sessions(&user)[0]["messages"], 2);
        model.say("Yes.");
        ask(&user, "-c", "More").ok();
        user.ado("wi undo --yes").ok();
        commands.iter().for_each(|command| _ = user.ado(command).ok());
        assert_has(&user.ado("search zeppelin").ok(), &["Zeppelin"]);
    });
}

#[test]
#[ignore = "needs root, to mount"]
fn a_token_that_cannot_be_stored_leaves_the_old_one() {
    with_own_mounts(|| {
        let org = Org::with_items(33);
        // The settings are saved first, and fit in the room that is left. This token does not.
        let newer = "n".repeat(6000);
        org.settings(serde_json::json!({"accepted_tokens": [newer]}));
        let user = User::new();
        let disk = Disk::under(&user);
        user.ado(&format!("connection add harbor {} --pat demo", org.url)).ok();
        let token_in_use = || {
            user.ado("api _apis/projects").ok();
            org.requests("projects").pop().unwrap()["token"].take()
        };
        user.ado("daemon stop").ok();
        let room = user.write("room", "One page");
        disk.fill();
        fs::remove_file(room).unwrap();
        let login = || user.ado(&format!("auth login --no-daemon --org harbor --pat {newer}"));
        assert_explained(&login().run(), &["credentials.json", "free some space"]);
        disk.free();
        assert_eq!(token_in_use(), "demo");
        login().ok();
        assert_eq!(token_in_use(), newer);
    });
}

#[test]
#[ignore = "needs root, to mount"]
fn a_log_that_cannot_be_written_stops_no_call() {
    with_own_mounts(|| {
        let org = Org::with_items(33);
        let user = User::of(&org);
        let disk = Disk::under(&user);
        user.ado("daemon start").ok();
        user.ado("daemon stop").ok();
        fs::remove_dir_all(user.home.join("logs")).unwrap();
        disk.fill();
        user.ado("wi 7").ok();
        let pid = user.daemon_pid();
        disk.free();
        user.ado("me").ok();
        assert_has(&user.ado("daemon logs").ok(), &["\"me\""]);
        assert_eq!(user.daemon_pid(), pid);

        user.ado("daemon stop").ok();
        fs::remove_dir_all(user.home.join("logs")).unwrap();
        user.write(user.home.join("logs"), "Not even a folder can be made here.");
        user.ado("wi 7").ok();
    });
}

#[test]
#[ignore = "needs root, to mount"]
fn a_first_sync_that_fills_the_disk_is_taken_up_again() {
    with_own_mounts(|| {
        let org = Org::with_items(200);
        let user = User::of(&org);
        let disk = Disk::under(&user);
        for kilobytes in [40, 200, 600, 1000] {
            disk.remount(&format!("size={kilobytes}k"));
            assert_explained(&user.ado("sync").run(), &["free some space"]);
            let found = user.ado("search gate").run();
            assert!(found.code == 2 || found.stderr.contains("still lacks"), "{found:?}");
        }
        disk.remount("size=32m");
        user.ado("sync").ok();
        user.assert_mirrors(&org, "sync", "after a full disk");
    });
}

#[test]
#[ignore = "needs root, to mount"]
fn a_read_only_home_is_named_and_the_service_can_still_be_read() {
    with_own_mounts(|| {
        let org = Org::with_items(33);
        let user = User::of(&org);
        let disk = Disk::under(&user);
        let model = ModelServer::of(&user);
        stored(&user, &model, "Hello", "Cranes");
        user.ado("sync --no-wiki").ok();
        user.ado("daemon stop").ok();
        disk.remount("ro");

        let words = ["Read-only file system", "ADO_HOME"];
        assert_explained(&user.ado("wi 7").run(), &[&words[..], &["--no-daemon"]].concat());
        user.ado("wi 7 --no-daemon").ok();
        let commands =
            ["sync", "search gate", "config set project Fleet", "wi update 5 --title After"];
        let runs = || commands.map(|it| user.ado(it)).into_iter().chain([ask(&user, "-c", "More")]);
        runs().for_each(|run| assert_explained(&run.arg("--no-daemon").run(), &words));
        assert!(org.requests("").iter().all(|it| it["method"] != "PATCH"));

        disk.remount("rw");
        model.say("Yes.");
        runs().map(Run::ok).for_each(drop);
        assert_eq!(sessions(&user)[0]["messages"], 4);
    });
}

/// Runs the calling test again in a new mount namespace, which ends with it.
fn with_own_mounts(test: impl FnOnce()) {
    const INSIDE: &str = "ADO_TEST_OWN_MOUNTS";
    if std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let closure = std::any::type_name_of_val(&test);
    let name = closure.trim_start_matches("e2e::").trim_end_matches("::{{closure}}");
    let mut again = Command::new("unshare");
    again.arg("--mount").arg(std::env::current_exe().unwrap()).args(["--ignored", "--exact", name]);
    let output = again.env(INSIDE, "1").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains(" 1 passed"), "{said}");
}

/// A small file system that holds a user's home and working directory.
struct Disk<'a>(&'a Path);

impl<'a> Disk<'a> {
    fn under(user: &'a User) -> Self {
        let disk = Self(user.directory.parent().unwrap());
        assert!(disk.run("mount", &["-t", "tmpfs", "-o", "size=16m,mode=700", "tmpfs"]));
        fs::create_dir(&user.directory).unwrap();
        disk
    }

    fn remount(&self, option: &str) {
        // A daemon that has stopped holds its log open for an instant longer.
        let remount = ["-o", &format!("remount,{option}")];
        wait_until("the disk is remounted", || self.run("mount", &remount));
    }

    fn fill(&self) {
        let mut filler =
            File::options().create(true).append(true).open(self.0.join("filler")).unwrap();
        std::io::copy(&mut std::io::repeat(0), &mut filler).unwrap_err();
    }

    fn free(&self) {
        fs::remove_file(self.0.join("filler")).unwrap();
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        glob::glob(&format!("{}/**/*", self.0.display())).unwrap().map(Result::unwrap)
    }

    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        Command::new(program).args(arguments).arg(self.0).status().unwrap().success()
    }
}

impl Drop for Disk<'_> {
    fn drop(&mut self) {
        // The user's own clean-up comes too late to find the daemon.
        let mut stop = Command::new(env!("CARGO_BIN_EXE_ado"));
        _ = stop.args(["daemon", "stop"]).env_clear().env("ADO_HOME", self.0.join("ado")).output();
        assert!(self.run("umount", &["--lazy"]));
    }
}
