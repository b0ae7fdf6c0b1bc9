//! A damaged mirror is rebuilt. Damaged sessions are the only copy, and are left as they are.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use rusqlite::Connection;

use super::assert_explained;
use crate::chat::{ask, sessions, stored};
use crate::support::{ModelServer, Org, User, assert_has};

#[derive(Debug, Clone, Copy)]
enum Damage {
    Emptied,
    Halved,
    Header,
    /// Garbage for a whole page of this table.
    Page(&'static str),
    /// Zeros for the second half of one, which SQLite can read without noticing.
    TornPage(&'static str),
}

impl Damage {
    fn inflict(self, path: &Path) {
        let db = Connection::open(path).unwrap();
        db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        let size: u32 = db.query_row("PRAGMA page_size", [], |row| row.get(0)).unwrap();
        let leaf = |table: &str| -> u32 {
            let sql = "SELECT (min(pageno) - 1) * pgsize FROM dbstat WHERE name = ? AND pagetype = 'leaf'";
            db.query_row(sql, [table], |row| row.get(0)).unwrap()
        };
        let (offset, byte, count) = match self {
            Self::Page(table) => (leaf(table), 0xa5, size),
            Self::TornPage(table) => (leaf(table) + size / 2, 0, size / 2),
            Self::Header => (0, 0xa5, 100),
            Self::Emptied | Self::Halved => (0, 0, 0),
        };
        drop(db);
        let mut file = File::options().write(true).open(path).unwrap();
        file.seek(SeekFrom::Start(offset.into())).unwrap();
        file.write_all(&vec![byte; count as usize]).unwrap();
        match self {
            Self::Emptied => file.set_len(0).unwrap(),
            Self::Halved => file.set_len(file.metadata().unwrap().len() / 2).unwrap(),
            _ => {}
        }
    }
}

const READS: [&str; 3] = ["search gate", "grep the", "wi list --local --json"];

/// Two projects, one of them in part: a plain `sync` must know that afterwards too.
fn mirrored(org: &Org) -> (User, [String; 3]) {
    let user = User::of(org);
    user.ado("sync --no-wiki").ok();
    user.ado("sync Fleet --no-wiki --no-comments").ok();
    let answers = READS.map(|read| user.ado(read).ok());
    (user, answers)
}

#[test]
fn a_damaged_mirror_gives_no_wrong_answer_and_is_rebuilt_with_its_projects_and_filters() {
    let org = Org::with_items(33);
    let (user, answers) = mirrored(&org);
    let whole = user.mirrored();
    let pages = ["meta", "items", "texts", "search_data"].map(Damage::Page);
    for damage in [Damage::Emptied, Damage::Halved, Damage::Header].into_iter().chain(pages) {
        for is_running in [false, true] {
            println!("{damage:?}, with a daemon: {is_running}");
            user.ado(if is_running { READS[0] } else { "daemon stop" }).ok();
            damage.inflict(&user.mirror_file());
            for (read, answer) in READS.iter().zip(&answers) {
                let ran = user.ado(read).run();
                if (ran.code, &ran.stdout) != (0, answer) {
                    assert_explained(&ran, &["damaged", "ado sync"]);
                }
            }
            // A running daemon may still have all of the pages that these needed in memory.
            user.ado(if is_running { "sync --full" } else { "sync" }).ok();
            assert_eq!(user.mirrored(), whole);
        }
    }
}

#[test]
fn damage_that_no_read_notices_is_found_by_doctor_a_full_sync_and_the_daily_check() {
    let org = Org::with_items(33);
    let (user, answers) = mirrored(&org);
    for (table, finder) in [("items", "doctor"), ("search_data", "sync --full"), ("texts", "sync")]
    {
        if finder == "sync" {
            user.age_mirror(25);
        }
        Damage::TornPage(table).inflict(&user.mirror_file());
        let ran = user.ado(finder).run();
        assert_has(&(ran.stdout + &ran.stderr), &["damaged"]);
        assert_eq!(ran.code, i32::from(finder == "doctor"));
        user.ado("sync").ok();
        assert_eq!(READS.map(|read| user.ado(read).ok()), answers, "{finder}");
    }
}

/// Windows cannot remove a file that is open.
#[cfg(unix)]
#[test]
fn a_daemon_lets_go_of_a_mirror_that_another_process_has_rebuilt() {
    let org = Org::with_items(33);
    let (user, _) = mirrored(&org);
    Damage::Header.inflict(&user.mirror_file());
    org.set_fields(5, &[("System.Title", "Zeppelin")]);
    user.ado("sync --no-daemon").ok();
    assert_has(&user.ado("search zeppelin").ok(), &["Zeppelin"]);
}

#[test]
fn damaged_sessions_are_kept_and_reported_and_chat_works_once_they_are_set_aside() {
    let user = User::new();
    let (model, folder) = (ModelServer::of(&user), user.home.join("sessions"));
    let file = folder.join("sessions.db");
    let deep = [Damage::Page("entries"), Damage::TornPage("entries")];
    for damage in [Damage::Emptied, Damage::Halved, Damage::Header].into_iter().chain(deep) {
        println!("{damage:?}");
        stored(&user, &model, "Hello", "Cranes");
        user.ado("daemon stop").ok();
        damage.inflict(&file);
        let damaged = fs::read(&file).unwrap();
        let runs =
            [user.ado("chat session list"), ask(&user, "", "Hi"), ask(&user, "--no-daemon", "Hi")];
        for run in runs {
            assert_explained(&run.run(), &["sessions.db", "damaged", "--temporary-chat"]);
        }
        model.say("Fine.");
        ask(&user, "--temporary-chat", "Hi").ok();
        assert!(fs::read(&file).unwrap() == damaged, "it was written to");
        fs::rename(&folder, user.home.join(format!("{damage:?}").replace('"', ""))).unwrap();
        assert!(sessions(&user).is_empty());
    }
}

/// Windows cannot move a folder with an open file.
#[cfg(unix)]
#[test]
fn sessions_that_are_damaged_under_a_running_daemon_are_written_to_no_more() {
    let user = User::new();
    let (model, folder) = (ModelServer::of(&user), user.home.join("sessions"));
    stored(&user, &model, "Hello", "Cranes");
    let file = folder.join("sessions.db");
    Damage::Page("entries").inflict(&file);
    let damaged = fs::read(&file).unwrap();
    for run in [user.ado("chat session export"), ask(&user, "", "Hi")] {
        assert_explained(&run.run(), &["sessions.db", "damaged"]);
    }
    fs::rename(&folder, user.home.join("kept")).unwrap();
    stored(&user, &model, "Hello again", "Tugs");
    user.ado("daemon stop").ok();
    assert!(fs::read(user.home.join("kept/sessions.db")).unwrap() == damaged, "it was written to");
}
