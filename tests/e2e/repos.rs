//! `repo` and `policy`.

use serde_json::json;

use crate::support::{Org, User, assert_has, ids};

#[test]
fn repositories_are_found_by_name_url_and_remote() {
    let org = Org::start();
    let user = User::of(&org);
    assert_eq!(user.ado("repo list").ok().lines().count(), 2);
    assert_eq!(user.ado("repo show").json()["name"], "Dock Yard");
    assert_eq!(
        user.ado(&format!("repo show {}/Fleet/_git/fleet", org.url)).json()["name"],
        "fleet"
    );
    assert_has(&user.ado("repo show apii").fails(1), &["no repository `apii`", "api, Dock Yard"]);
    user.clone_of(&org, "api");
    assert_eq!(user.ado("repo show").json()["name"], "api");
    assert_eq!(user.git("fsck --strict"), "");
}

#[test]
fn branches_are_read_to_the_last_page_or_say_that_they_stopped() {
    let org = Org::start();
    let user = User::of(&org);
    let all = user.ado("repo branches api").ok();
    assert_has(&all, &["main\t", "release/1.4\t"]);
    org.settings(json!({"git_page_size": 2}));
    assert_eq!(user.ado("repo branches api").ok(), all);
    assert_eq!(user.ado("repo branches api --search BUGFIX").ok().lines().count(), 2);
    assert_has(&user.ado("repo branches api --top 3").exits(0).stderr, &["more than these 3"]);
    org.fault(json!({"fault": "repeat_token", "path": "refs"}));
    assert_has(&user.ado("repo branches api").fails(5), &["repeated a page"]);
}

#[test]
fn a_file_is_what_git_has() {
    let org = Org::start();
    let user = User::of(&org);
    user.clone_of(&org, "Dock%20Yard");
    let text = user.git("show origin/feature/17-wind-stop:cranes/control.py");
    assert_eq!(user.ado(r"repo file 'cranes\control.py' --ref feature/17-wind-stop").ok(), text);
    let url = "Dock%20Yard/_git/Dock%20Yard?path=/cranes/control.py&version=GBfeature/17-wind-stop";
    assert_eq!(user.ado(&format!("repo file {}/{url}", org.url)).ok(), text);
    assert_eq!(user.ado("repo file /").ok(), "/README.md\n/cranes/\n/docs/\n/jobs/\n/yard/\n");
    assert_has(&user.ado("repo file nothing.txt").fails(1), &["/nothing.txt"]);

    let picture = "repo file docs/twin-lift.gif --ref bugfix/16-twin-lift";
    assert_has(&user.ado(picture).fails(2), &["--output"]);
    user.ado(&format!("{picture} -o saved.gif")).ok();
    let id = user.git("rev-parse origin/bugfix/16-twin-lift:docs/twin-lift.gif");
    assert_eq!(user.git("hash-object saved.gif"), id);
    user.ado(&format!("{picture} -o README.md")).fails(6);
    assert_eq!(user.git("status --short"), "?? saved.gif\n");
    user.ado(&format!("{picture} -o README.md --force")).ok();
    assert_eq!(user.git("hash-object README.md"), id);
}

#[cfg(unix)]
#[test]
fn saving_over_a_file_keeps_its_mode_and_destroys_no_link_or_pipe() {
    use std::fs;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let org = Org::start();
    let user = User::of(&org);
    let [file, link, pipe] = ["file", "link", "pipe"].map(|name| user.directory.join(name));
    user.write("file", "Mine");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o700)).unwrap();
    symlink(&file, &link).unwrap();
    user.program("mkfifo", "pipe").ok();
    let save = |name| user.ado(&format!("repo file README.md --force -o {name}"));
    for name in ["link", "pipe"] {
        assert_has(&save(name).fails(6), &["not a plain file"]);
    }
    assert!(link.is_symlink() && pipe.metadata().unwrap().file_type().is_fifo());
    save("file").ok();
    assert_eq!(fs::read_to_string(&file).unwrap(), user.ado("repo file README.md").ok());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn policies_narrow_to_a_repository_and_a_branch() {
    let org = Org::start();
    let user = User::of(&org);
    assert_has(&user.ado("policy list").ok(), &["Build (api-ci)\trequired\tmain in api"]);
    assert_eq!(ids(&user.ado("policy list --repo 'Dock Yard'").json()), [1, 2]);
    assert_eq!(ids(&user.ado("policy list --repo api --branch release/1.4").json()), [6]);
    assert_has(&user.ado("policy evaluations 42").ok(), &["(api-ci)\trequired\texpired\t1040"]);
}
