//! How the service's names and ids are told apart.

/// Azure DevOps ignores letter case in names, and nobody can see how many spaces one has.
pub fn same_name(one: &str, other: &str) -> bool {
    folded(one).eq(folded(other))
}

/// Whether the area or iteration `path` is `root`, or lies beneath it.
pub fn is_under(path: &str, root: &str) -> bool {
    let mut steps = path.split('\\');
    root.split('\\').all(|step| steps.next().is_some_and(|ours| same_name(ours, step)))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    let letters = name.split_whitespace().flat_map(|word| word.chars().chain([' ']));
    // Sigma has two small forms, and one capital.
    letters.flat_map(char::to_lowercase).map(|it| if it == 'ς' { 'σ' } else { it })
}

/// Whether two names differ only in letter case, spaces, hyphens and underscores.
pub fn is_spelt(name: &str, given: &str) -> bool {
    letters(name).eq(letters(given))
}

/// The same for `assigned_to`, `assignedTo` and `Assigned To`.
pub fn letters(name: &str) -> impl Iterator<Item = char> {
    let letters = name.chars().filter(|it| !it.is_whitespace() && !matches!(it, '-' | '_'));
    letters.flat_map(char::to_lowercase)
}

pub fn is_guid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|it| it == b'-' || it.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::{is_guid, same_name};

    #[test]
    fn a_name_is_the_same_in_any_case_and_spacing() {
        for (one, other) in [("Dock Yard", " dock  YARD"), ("Été", "éTÉ"), ("ΟΔΟΣ", "οδος")]
        {
            assert!(same_name(one, other), "{one}");
        }
        for (one, other) in [("Dock Yard", "DockYard"), ("Été", "Ete"), ("Dock", "Dock Yard")] {
            assert!(!same_name(one, other), "{one}");
        }
    }

    #[test]
    fn five_words_with_hyphens_are_no_guid() {
        assert!(is_guid("499B84AC-1321-427f-aa17-267ca6975798"));
        assert!(!is_guid("untested-bugs-from-last-sprintreview"));
    }
}
