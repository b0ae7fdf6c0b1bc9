//! What the caller's clone may decide, and what may happen to it.

use serde_json::json;

use super::{push, sent, written};
use crate::support::{Org, User, assert_has, ids};

#[test]
fn a_branch_of_the_same_name_in_another_repository_chooses_nothing() {
    let org = Org::start();
    let user = User::of(&org);
    user.git("init -q -b feature/5-vessel-delays");
    user.git("remote add origin https://example.com/other/project.git");
    user.git("commit -q --allow-empty -m Unrelated");
    for line in ["pr abandon", "pr abandon --repo api", "pr vote approve", "pr comment Hello"] {
        assert_has(&user.ado(line).fails(1), &["no active pull request"]);
    }
    user.git("switch -qc feature/6-driver-text");
    assert_has(&user.ado("pr create --repo api").fails(2), &["not a clone of api"]);
    assert!(sent(&org).is_empty());
}

#[test]
fn a_clone_whose_origin_cannot_be_read_is_known_by_its_commits() {
    let org = Org::start();
    let user = User::of(&org);
    user.clone_of(&org, "api");
    user.git("remote set-url origin work:api");
    user.git("switch -q feature/5-vessel-delays");
    assert_eq!(user.ado("pr").json()["pullRequestId"], 42);
    assert_eq!(user.ado("prs --source .").json()[0]["pullRequestId"], 42);
    user.git("switch -q feature/6-driver-text");
    user.ado("pr create --repo api").ok();
}

#[test]
fn checking_out_keeps_ignored_files_and_commits_on_no_branch() {
    let org = Org::start();
    let user = User::of(&org);
    user.clone_of(&org, "api");
    user.ado("pr checkout 40").ok();
    push(&org, "bugfix/26-stale-session", json!([written("/.env", "theirs")]));
    push(&org, "feature/5-vessel-delays", json!([written("/.env", "theirs")]));
    user.write(".git/info/exclude", ".env");
    let ignored = user.write(".env", "mine");
    // One catches up, and the other makes a branch.
    for line in ["pr checkout 40", "pr checkout 42"] {
        assert_has(&user.ado(line).fails(2), &[".env"]);
        assert_eq!(std::fs::read_to_string(&ignored).unwrap(), "mine");
    }
    user.git("switch -q --detach");
    user.git("commit -q --allow-empty -m Loose");
    assert_has(&user.ado("pr checkout 43").fails(6), &["on no branch"]);
    user.git("branch kept");
    user.ado("pr checkout 43").ok();
}

#[test]
fn a_branch_has_the_runs_that_validate_its_pull_request() {
    let org = Org::start();
    let user = User::of(&org);
    user.clone_of(&org, "api");
    user.git("switch -q bugfix/gateway-pool");
    let body = json!({"definition": {"id": 1}, "sourceBranch": "refs/pull/43/merge"});
    org.api("POST", "Dock%20Yard/_apis/build/builds", body);
    assert_eq!(ids(&user.ado("run list --branch .").json()), [1044, 1042]);
    // It supersedes the same pipeline's failed run.
    assert_has(&user.ado("run why").ok(), &["Run 1044", "refs/pull/43/merge"]);
    user.git("switch -q feature/5-vessel-delays");
    assert_eq!(ids(&user.ado("run list --branch .").json()), [1041]);
}

#[cfg(unix)]
#[test]
fn git_reaches_its_remote_as_the_callers_variables_say() {
    let org = Org::start();
    let user = User::of(&org);
    user.clone_of(&org, "api");
    user.git(&format!("clone -q --bare {}/Dock%20Yard/_git/api ../api.git", org.url));
    let ssh = r#"echo "$*" >> ~/ssh.log; exec git upload-pack ~/api.git"#;
    let ssh = format!("sh {}", user.write("../ssh.sh", ssh).display());
    let remote = user.trap.url.replace("http://", "ssh://");
    for line in ["pr checkout 40", "pr checkout 42 --no-daemon"] {
        let log = user.write("../ssh.log", "");
        (user.ado(line).env("GIT_SSH_COMMAND", &ssh).env("GIT_SSH_VARIANT", "ssh"))
            .env("GIT_CONFIG_COUNT", "2")
            .env("GIT_CONFIG_KEY_0", format!("url.{remote}.insteadOf"))
            .env("GIT_CONFIG_VALUE_0", &org.url)
            .env("GIT_CONFIG_KEY_1", "credential.helper")
            .env("GIT_CONFIG_VALUE_1", "")
            .env("GIT_DIR", "elsewhere")
            .ok();
        assert_has(&std::fs::read_to_string(log).unwrap(), &["git-upload-pack", "_git/api"]);
    }
    assert_eq!(user.git("branch --show-current"), "feature/5-vessel-delays\n");
}
