//! A sync that a fault cuts short says so and deletes nothing, and the next one completes it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;
use serde_json::json;

use super::{Fault, check_all, ensure};
use crate::support::{Org, Ran, User};

/// The smaller project with its smaller wiki, which between them take every kind of request.
const SYNC: &str = "sync --no-daemon --project Fleet --wiki 'Fleet manual'";

#[test]
fn a_first_sync_survives_a_fault_at_each_request() {
    walk(|| Start::new(|_, _| {}));
}

#[test]
fn a_later_sync_survives_a_fault_at_each_request() {
    walk(|| {
        Start::new(|org, user| {
            user.ado(SYNC).ok();
            org.set_fields(29, &[("System.Title", "Edited")]);
            org.say("Fleet", 30, "A new comment");
            org.reparent(31, 28);
            org.delete_item(32, false);
            org.delete_item(33, true);
            org.move_task(5, "Fleet", "To Do");
            let page = "Fleet/_apis/wiki/wikis/Fleet manual/pages?path=/Tides";
            let branch = "versionDescriptor.version=docs-main";
            org.api("PUT", &format!("{page}&{branch}"), json!({"content": "Neap tides are weak."}));
        })
    });
}

fn walk(start: impl Fn() -> Start + Sync) {
    let clean = start();
    let before = clean.contents();
    clean.org.forget_requests();
    clean.user.ado(SYNC).ok();
    let requests = clean.org.requests("").len();
    clean.user.assert_mirrors(&clean.org, &SYNC.replace("--no-daemon", ""), "with no fault");
    let whole = clean.contents();
    assert_ne!(before, whole);
    let lasting: Contents = before.intersection(&whole).cloned().collect();
    check_all(Fault::all(requests).collect(), start, |start, fault| {
        check(start, fault, &lasting, &whole).map_err(|why| format!("{fault:?}: {why}"))
    });
}

/// `lasting` is what the mirror had before, and is still to have afterwards.
fn check(start: &Start, fault: Fault, lasting: &Contents, whole: &Contents) -> Result<(), String> {
    start.rewind();
    fault.set(&start.org);
    let Ran { code, stdout, stderr } = start.user.ado(SYNC).run();
    fault.lift(&start.org)?;
    if code != 0 {
        let is_clear = [4, 5].contains(&code) && !stdout.starts_with("Synced");
        ensure(is_clear, format_args!("exit code {code}: {stdout}{stderr}"))?;
        ensure(lasting.is_subset(&start.contents()), "it deleted something")?;
        let next = start.user.ado(SYNC).run();
        ensure(next.code == 0, format_args!("the next sync failed: {next:?}"))?;
    }
    let now = start.contents();
    let wrong: Vec<_> = now.symmetric_difference(whole).collect();
    ensure(wrong.is_empty(), format_args!("after exit code {code}, these differ: {wrong:?}"))
}

type Contents = BTreeSet<String>;

/// A service, and a user whose mirror can be put back as it was.
struct Start {
    org: Org,
    user: User,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Start {
    fn new(history: fn(&Org, &User)) -> Self {
        let org = Org::with_items(33);
        let mut start = Self { user: User::of(&org), org, files: Vec::new() };
        history(&start.org, &start.user);
        start.org.settings(json!({"feed_page_size": 10}));
        start.files = start.stored("*").map(|it| (it.clone(), fs::read(it).unwrap())).collect();
        start
    }

    fn stored(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let pattern = format!("{}/organizations/*/mirrors/{name}", self.user.home.display());
        glob::glob(&pattern).unwrap().map(Result::unwrap)
    }

    fn rewind(&self) {
        self.stored("*").for_each(|file| fs::remove_file(file).unwrap());
        self.files.iter().for_each(|(file, content)| fs::write(file, content).unwrap());
    }

    /// A line for each row, without the ports and times in which two services differ.
    fn contents(&self) -> Contents {
        const ROWS: &str = "
            SELECT concat_ws(' ', 'item', id, rev, project, state, title, parent) FROM items
            UNION SELECT concat_ws(' ', 'text', id, title, description) FROM texts
            UNION SELECT concat_ws(' ', 'link', source, rel, target) FROM links
            UNION SELECT concat_ws(' ', 'comment', item, position, text) FROM comments
            UNION SELECT concat_ws(' ', 'revision', item, rev, state) FROM revisions
            UNION SELECT concat_ws(' ', 'page', wiki_name, path, content) FROM pages
            UNION SELECT concat_ws(' ', 'indexed', count(*) = (SELECT count(*) FROM items)
                + (SELECT count(*) FROM pages)) FROM search";
        let Some(file) = self.stored("*.db").next() else { return Contents::new() };
        let db = Connection::open(file).unwrap();
        let mut rows = db.prepare(ROWS).unwrap();
        rows.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }
}
