//! Each limit of `docs/limits.md`, with the daemon and its client under a cap on memory.
//! Only Linux holds a process to such a cap.

mod files;
mod messages;
mod replies;

use crate::support::{Org, Run, User};

const CAP_KB: usize = 512 << 10;
const MB: usize = 1 << 20;
const PAGE: &str = include_str!("../../../docs/limits.md");

/// A user whose daemon is under the cap, and must still be the same one in the end.
struct Capped {
    user: User,
    daemon: Option<u64>,
    org: Org,
}

impl Capped {
    fn start() -> Self {
        let org = Org::with_items(80);
        let mut capped = Self { user: User::of(&org), daemon: None, org };
        capped.ado("sync --no-wiki").ok();
        capped.daemon = capped.user.daemon_pid();
        capped
    }

    fn ado(&self, arguments: &str) -> Run {
        let ado = shell_words::quote(env!("CARGO_BIN_EXE_ado"));
        self.user
            .program("sh", &format!("-c 'ulimit -d {CAP_KB} && exec \"$@\"' sh {ado} {arguments}"))
    }

    /// `said` and the page's row for `input` must both give the limit as `figure`.
    #[track_caller]
    fn refused(&self, input: &str, figure: &str, said: &str) {
        assert!(said.contains(figure), "{input}: expected `{figure}` in: {said:.500}");
        let row = PAGE.lines().find(|it| it.starts_with(&format!("| {input} |")));
        let is_stated = row.is_some_and(|row| row.replace(',', "").contains(figure));
        assert!(is_stated, "docs/limits.md does not give `{figure}` for `{input}`");
        assert_eq!(self.user.daemon_pid(), self.daemon, "{input}");
    }
}
