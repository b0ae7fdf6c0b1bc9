//! File names for attachments. Whoever attached one chose its name, so it can be anything.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

/// In bytes, leaving room for a GUID below the usual limit of 255.
const LONGEST: usize = 200;

/// The names in one folder, compared as the least discerning file system would.
pub struct Taken(HashSet<String>);

impl Default for Taken {
    /// `inline` is the folder of images beside them.
    fn default() -> Self {
        Self(["inline".into()].into())
    }
}

impl Taken {
    /// One path component that is a plain file on every system, and that no other GUID has.
    pub fn claim(&mut self, name: &str, guid: &str) -> String {
        let name = harmless(name);
        let short = guid.split('-').next().unwrap_or(guid);
        let mut choices = [name.clone(), format!("{short}_{name}")].into_iter();
        // `harmless` leaves no `~`, so the last resort is nobody else's.
        let free = choices.find(|choice| self.0.insert(choice.to_uppercase().to_lowercase()));
        free.unwrap_or_else(|| format!("{guid}~{name}"))
    }
}

fn harmless(name: &str) -> String {
    // `~` would reach another file by its short name on Windows.
    let is_special = |c: char| c.is_control() || r#"<>:"|?*~"#.contains(c);
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let name: String = last.nfc().map(|c| if is_special(c) { '_' } else { c }).collect();
    let name = shortened(name.trim());
    // Windows drops these, and git or a shell acts on some names that start with a dot.
    let name = name.trim_end_matches(['.', ' ']);
    let is_plain = !name.is_empty() && !name.starts_with(['.', '-']) && !is_device(name);
    if is_plain { name.into() } else { format!("_{name}") }
}

/// Cuts the middle, which keeps the extension.
fn shortened(name: &str) -> String {
    if name.len() <= LONGEST {
        return name.into();
    }
    let (head, tail) = (LONGEST * 3 / 4, name.len() - LONGEST / 4);
    [&name[..name.floor_char_boundary(head)], &name[name.ceil_char_boundary(tail)..]].concat()
}

/// Windows has devices by these names in every folder, whatever the extension.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|port| port.parse().is_ok_and(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use super::*;

    #[test]
    fn names_are_kept_unless_they_are_dangerous() {
        for (given, saved) in [
            ("crane moves (2).csv", "crane moves (2).csv"),
            ("設計.png", "設計.png"),
            ("../../.bashrc", "_.bashrc"),
            ("C:\\Users\\a\\b.txt", "b.txt"),
            ("..", "_"),
            ("nul.tar.gz", "_nul.tar.gz"),
            ("COM¹", "_COM¹"),
            ("a.txt:stream. ", "a.txt_stream"),
        ] {
            assert_eq!(harmless(given), saved);
        }
        assert!(harmless(&format!("{}.pdf", "é".repeat(300))).ends_with("é.pdf"));
    }

    #[test]
    fn any_names_become_distinct_files_in_their_folder() {
        let long = "é".repeat(90);
        let pieces = ["..", ".", "/", "\\", "a", "A", "CON", " ", ":", "\0", "inline", "0_", &long];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let (mut taken, mut seen) = (Taken::default(), HashSet::from(["inline".to_owned()]));
            for number in 0..30 {
                let name: String =
                    (0..random.usize(..5)).map(|_| pieces[random.usize(..pieces.len())]).collect();
                let file = taken.claim(&name, &format!("0-{number}"));
                let parts: Vec<_> = Path::new(&file).components().collect();
                assert_eq!(parts, [Component::Normal(file.as_ref())]);
                assert!(file.len() < 255 && !is_device(&file) && !file.ends_with(['.', ' ']));
                assert!(seen.insert(file.to_lowercase()), "{file}");
            }
        }
    }
}
