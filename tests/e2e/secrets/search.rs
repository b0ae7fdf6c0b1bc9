//! Making secrets up, and finding them again.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};

/// Part of every secret, so that one search finds any of them, and a piece of one too.
const CORE: &str = "q7Xw3Kv9Jm2Rb8Tz5N";

/// Its name shows where one that turns up came from.
pub fn secret(name: &str) -> String {
    format!("{name}.{CORE}.{:08x}", crc32fast::hash(name.as_bytes()))
}

/// One with the shape of a personal access token.
pub fn pat(name: &str) -> String {
    format!("{name}{CORE:0<52}")
}

/// One with the shape of a Microsoft Entra token.
pub fn jwt(name: &str) -> String {
    format!("eyJ0eXAiOiJKV1QifQ.{name}.{CORE}")
}

pub fn percent_encoded(text: &str) -> String {
    text.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

/// What is around the first secret in `text`, however it is encoded.
pub fn find(text: &str) -> Option<&str> {
    let escaped = percent_encoded(CORE);
    let encoded = (0..3).flat_map(|skipped| {
        let whole_groups = &CORE[skipped..][..15];
        [BASE64_STANDARD.encode(whole_groups), BASE64_URL_SAFE.encode(whole_groups)]
    });
    let mut forms = Vec::from_iter(encoded.chain([CORE.into(), escaped.to_lowercase(), escaped]));
    forms.dedup();
    let at = forms.iter().find_map(|form| text.find(form))?;
    Some(&text[text.floor_char_boundary(at.saturating_sub(150))..text.floor_char_boundary(at + 60)])
}

/// Links and sockets aside.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let files = entries.flat_map(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => files_under(&entry.path()),
        Ok(kind) if kind.is_file() => vec![entry.path()],
        _ => Vec::new(),
    });
    files.collect()
}

#[test]
fn a_secret_is_found_in_every_encoding_and_alignment() {
    let secret = secret("any");
    let encoded = ["", ":", "a:"].map(|before| BASE64_STANDARD.encode(format!("{before}{secret}")));
    let escaped = percent_encoded(&secret);
    for text in encoded.into_iter().chain([escaped.to_lowercase(), escaped, pat("a"), jwt("a")]) {
        assert!(find(&format!("é {text} é")).is_some(), "{text}");
    }
    assert_eq!(find("any.***"), None);
}
