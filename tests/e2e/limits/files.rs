//! Files, and standard input.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use super::{Capped, MB};

const APPLY: &str = "A file for `wi apply`";

#[test]
fn one_that_is_huge_or_has_no_end() {
    let capped = Capped::start();
    let path = |name: &str| capped.user.directory.join(name);
    File::create(path("huge")).unwrap().set_len(4 << 30).unwrap();
    capped.user.write("data/wiki-pages.jsonl", "");
    #[rustfmt::skip]
    let cases = [
        ("`@file` and standard input", "32 MB", "wi comment 7 @huge", None),
        ("`@file` and standard input", "32 MB", "wi comment 7 @/dev/zero", None),
        (APPLY, "32 MB", "wi apply huge", None),
        ("An attachment", "60 MB", "wi attach 7 huge", None),
        ("A template", "256 KB", "report template import huge", None),
        ("A settings file", "1 MB", "import huge", None),
        ("A settings file", "1 MB", "me", Some(".ado/config.toml")),
        ("A settings file", "1 MB", "sync --data-dir data", Some("data/config.toml")),
        ("A line in a data folder", "64 MB", "search a --data-dir data", Some("data/work-items.jsonl")),
    ];
    for (input, figure, command, endless) in cases {
        let link = endless.map(path);
        if let Some(link) = &link {
            fs::create_dir_all(link.parent().unwrap()).unwrap();
            symlink("/dev/zero", link).unwrap();
        }
        let said = capped.ado(command).fails(2);
        link.iter().for_each(|link| fs::remove_file(link).unwrap());
        capped.refused(input, figure, &said);
    }
    let piped = capped.ado("wi comment 7 -").stdin("a".repeat(33 * MB)).fails(2);
    capped.refused("`@file` and standard input", "32 MB", &piped);

    File::create(path("recording")).unwrap().set_len(8 << 20).unwrap();
    capped.ado("wi attach 7 recording").ok();
    assert_eq!(capped.org.requests("fileName=huge").len(), 0);
}

#[test]
fn of_work_items() {
    let capped = Capped::start();
    let apply = |name: &str, text: &str| {
        capped.user.write(name, text);
        capped.ado(&format!("wi apply {name} --dry-run"))
    };
    let tree = |depth| {
        let level = |at| format!("{{type: Task, title: T{at}, children: [");
        String::from_iter((0..depth).map(level)) + &"]}".repeat(depth)
    };
    let chain = String::from_iter((1..40).map(|at| format!("Task,T{at},T{}\n", at - 1)));
    let columns = String::from_iter((0..2000).map(|at| format!(",c{at}")));
    #[rustfmt::skip]
    let cases = [
        ("10000", "a.csv", "id,state\n".to_owned() + &"7,New\n".repeat(10_001)),
        ("500000 values", "a.json", format!("[{}0]", "0,".repeat(4 * MB))),
        ("500000 values", "a.csv", "id,state\n".to_owned() + &"7,New\n".repeat(300_000)),
        ("4000000 separators", "a.csv", "id,state".to_owned() + &",".repeat(30 * MB)),
        ("1024 fields", "a.csv", format!("id{columns}\n7{columns}")),
        ("256 characters", "a.csv", format!("id,{}\n7,a", "a".repeat(MB / 8))),
        ("30 levels", "a.csv", format!("type,title,parent\nTask,T0,\n{chain}")),
        ("64 levels", "a.yaml", "- ".repeat(MB / 8)),
        ("100 levels", "a.json", "[".repeat(MB)),
    ];
    for (figure, name, text) in cases {
        capped.refused(APPLY, figure, &apply(name, &text).fails(2));
    }
    apply("deep.yaml", &tree(30)).ok();
    let documents = (0..1100).map(|at| format!("---\ntype: Task\ntitle: T{at}\n"));
    apply("many.yaml", &String::from_iter(documents)).ok();
}
