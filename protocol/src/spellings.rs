//! One idea has one flag and one letter, in every command and tool that has it.

use clap::{Arg, Command};

/// The flag that help shows, its letter, and what other tools call it.
const FLAGS: &[(&str, Option<char>, &[&str])] = &[
    ("area", Some('a'), &[]),
    ("assigned-to", None, &["assigned", "assignee"]),
    ("branch", Some('b'), &[]),
    ("comment", Some('m'), &["message"]),
    ("configuration", None, &["config"]),
    ("description", Some('d'), &["body"]),
    ("field", Some('f'), &[]),
    ("force", None, &["overwrite"]),
    ("message", Some('m'), &["comment"]),
    ("output", Some('o'), &["out"]),
    ("readonly", None, &["read-only"]),
    ("source", None, &["source-branch"]),
    ("sprint", None, &["iteration"]),
    ("state", Some('s'), &["status"]),
    ("status", Some('s'), &["state"]),
    ("tail", Some('n'), &[]),
    ("target", None, &["target-branch"]),
    ("top", Some('n'), &["limit"]),
    ("type", Some('t'), &[]),
    ("wiql", None, &["query"]),
    ("work-items", None, &["work-item"]),
    ("yes", Some('y'), &[]),
];

/// Gives each argument its other spellings, and lets it take a choice in any letter case.
pub fn with_spellings(command: Command) -> Command {
    command.mut_args(|arg: Arg| {
        let ignores_case = arg.get_action().takes_values();
        match FLAGS.iter().find(|(flag, ..)| arg.get_long() == Some(*flag)) {
            Some((_, letter, others)) => arg.short(*letter).aliases(*others),
            None => arg,
        }
        .ignore_case(ignores_case)
    })
}

/// Whether a person is given as the caller.
pub fn is_me(person: &str) -> bool {
    ["me", "@me"].iter().any(|me| me.eq_ignore_ascii_case(person.trim()))
}

/// The number in `42`, `#42` or `AB#42`.
pub fn item_number(text: &str) -> Option<u32> {
    text.trim().trim_start_matches("AB#").trim_start_matches('#').parse().ok()
}
