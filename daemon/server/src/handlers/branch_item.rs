//! The work item that a branch is named after.

/// Words that can come before an item's id in a branch's name.
const LEADS: [&str; 12] = [
    "ab", "bug", "bugfix", "feat", "feature", "fix", "issue", "item", "pbi", "story", "task", "wi",
];

/// The id in `12-fix-it`, `feature/12`, `users/robin/AB#12` or `bug_12`, but in no version or date.
pub(super) fn item_of(branch: &str) -> Option<u32> {
    let branch = branch.to_ascii_lowercase();
    branch.split('/').take_while(|part| !part.starts_with("release")).find_map(|part| {
        let mut words = part.split(['-', '_', '#']).skip_while(|word| LEADS.contains(word));
        let id = words.next()?.parse::<i32>().ok()?;
        let is_short_number = |word: &str| word.len() <= 2 && word.parse::<u8>().is_ok();
        let is_date =
            words.next().is_some_and(is_short_number) && words.next().is_none_or(is_short_number);
        id.try_into().ok().filter(|id| *id > 0 && !is_date)
    })
}

#[cfg(test)]
mod tests {
    use super::item_of;

    #[test]
    fn a_branch_names_its_item_but_no_version_or_date() {
        for branch in [
            "12-fix",
            "feature/12-a-3",
            "users/robin/AB#12",
            "Bug_12",
            "fix/12/login",
            "12-404-page",
            "12-2-factor",
        ] {
            assert_eq!(item_of(branch), Some(12), "{branch}");
        }
        for branch in [
            "main",
            "release/12",
            "hotfix/1.4",
            "node-22",
            "v2",
            "backup/2027-01-04",
            "2027-01",
            "1-2-3",
        ] {
            assert_eq!(item_of(branch), None, "{branch}");
        }
    }
}
