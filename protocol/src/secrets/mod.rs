//! Keeps tokens, keys and passwords out of the words of others that ado passes on.

mod shapes;

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::{Environment, Error};

const HIDDEN: &str = "***";

/// Secrets are looked for in pieces this long, so that one that was cut or wrapped is found too.
const PIECE: usize = 16;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What a server or a program was given, and so might say back.
#[derive(Clone, Default)]
pub struct Secrets {
    pieces: Vec<String>,
}

impl Secrets {
    pub fn of(environment: &Environment) -> Self {
        Self::default().among(environment.family(""))
    }

    /// Adds the secrets among variables, headers or options: the values whose names say so, also
    /// as `Name: value`, and the passwords and keys inside addresses.
    #[must_use]
    pub fn among(
        mut self,
        named: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        for (name, value) in named {
            let (name, value) = (name.as_ref(), value.as_ref().trim());
            let header = value.split_once(':').filter(|(name, _)| !name.contains('/'));
            for (_, value) in header.into_iter().chain([(name, value)]).filter(|it| is_secret(it.0))
            {
                self.add_credential(value.trim());
            }
            // An address can lack its scheme, but a bare `name@host` is somebody's e-mail address.
            let scheme = if value.contains(':') { "://" } else { "" };
            for found in shapes::in_address(&format!("{scheme}{value}")) {
                self.add(found);
                self.add(&percent_decode_str(found).decode_utf8_lossy());
            }
        }
        self
    }

    /// For a result, in which only what is known to be a secret may be replaced.
    pub fn hide(&self, text: &str) -> String {
        replace(text, self.find(text))
    }

    /// Also hides whatever looks like a secret: a program that fails may print its own.
    pub fn hide_in(&self, error: Error) -> Error {
        let text = &error.message;
        Error { message: replace(text, self.find(text).chain(shapes::likely(text))), ..error }
    }

    fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        let found = self.pieces.iter().flat_map(|piece| text.match_indices(piece));
        found.map(|(start, piece)| start..start + piece.len())
    }

    /// With or without the scheme of an `Authorization` header.
    fn add_credential(&mut self, value: &str) {
        // The path of a key's file begins as many others do.
        let is_file =
            [".pem", ".key", ".json", ".p12", ".pfx"].iter().any(|it| value.ends_with(it));
        if value.starts_with(['/', '~']) && (is_file || value.contains("/.ssh/")) {
            return;
        }
        let (scheme, secret) = value.split_once(' ').unwrap_or(("", value));
        self.add(secret);
        if scheme == "Basic"
            && let Ok(pair) = BASE64_STANDARD.decode(secret)
        {
            shapes::passwords(&String::from_utf8_lossy(&pair)).for_each(|it| self.add(it));
        }
    }

    fn add(&mut self, secret: &str) {
        // A placeholder such as `none` or `password` is a word of many messages.
        if secret.len() < 8 || secret.len() < PIECE && secret.chars().all(char::is_alphabetic) {
            return;
        }
        // Where it starts within something longer decides how base64 spells it.
        let encoded = (0..3).map(|skipped| {
            BASE64_STANDARD.encode(secret.as_bytes()[skipped..].as_chunks::<3>().0.as_flattened())
        });
        let escaped = utf8_percent_encode(secret, RESERVED).to_string();
        for form in encoded.chain([escaped, secret.into()]) {
            let letters: Vec<_> = form.chars().collect();
            let pieces = letters.chunks_exact(PIECE).chain(letters.rchunks(PIECE).next());
            self.pieces.extend(pieces.map(String::from_iter));
        }
    }
}

/// Whether a variable, header or option of this name holds a secret.
pub fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let mut words = name.split(|it: char| !it.is_ascii_alphanumeric());
    let says_so = |word: &str| {
        matches!(word, "PAT" | "AUTHORIZATION" | "COOKIE")
            || ["TOKEN", "SECRET", "KEY", "PASSWORD"].iter().any(|end| word.ends_with(end))
    };
    match words.next_back().unwrap_or_default() {
        "FILE" | "PATH" | "DIR" | "URL" | "URI" | "ENDPOINT" | "HOST" | "NAME" | "TYPE" => false,
        _ if name.starts_with("GIT_CONFIG_KEY_") => false,
        last => last == "AUTH" || says_so(last) || words.any(says_so),
    }
}

/// For a file that a person wrote, of whose secrets nothing is known.
pub fn hide_likely(text: &str) -> String {
    replace(text, shapes::likely(text))
}

/// With its addresses as they can be shown, stored or handed on.
pub fn without_passwords(text: &str) -> String {
    let (mut kept, users) = (text.to_owned(), Vec::from_iter(shapes::users(text)));
    users.into_iter().rev().for_each(|user| kept.replace_range(user.start..=user.end, ""));
    kept
}

/// For the message of any error, which can quote an address or what a parser stopped at.
pub(crate) fn hide_quoted(text: String) -> String {
    let found: Vec<_> = shapes::quoted(&text).collect();
    if found.is_empty() { text } else { replace(&text, found.into_iter()) }
}

fn replace(text: &str, places: impl Iterator<Item = Range<usize>>) -> String {
    let mut places: Vec<_> = places.collect();
    places.sort_by_key(|place| place.start);
    let (mut shown, mut done) = (String::new(), 0);
    for place in places {
        if place.start > done || shown.is_empty() {
            shown.extend([&text[done..place.start], HIDDEN]);
        }
        done = done.max(place.end);
    }
    shown + &text[done..]
}
