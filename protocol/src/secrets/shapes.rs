//! How a secret looks, where its value is not known.

use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

/// In an address, a user's name this long is a token.
const TOKEN_AS_USER: usize = 20;

/// Each has the secret in the one group that takes part in a match.
struct Shape {
    pattern: LazyLock<Regex>,
    /// One of these is in every match. Most errors have none, and so compile no pattern.
    signs: &'static [&'static str],
}

static USER: Shape =
    Shape { pattern: LazyLock::new(|| compile(r#"://([^/?#" \t\r\n]+)@"#)), signs: &["@"] };

static NAMED: Shape = Shape {
    pattern: LazyLock::new(|| {
        let name = r"(?i-u:token|secret|key|password|authorization|(?:\b|_)(?:pat|sig))";
        let letter = "[A-Za-z0-9._~+/=%-]";
        compile(&format!(r#"{name}["']? *(?:= *["']?({letter}{{8,}})|: *["']?({letter}{{16,}}))"#))
    }),
    signs: &["=", ":"],
};

/// A bearer's token, a JSON web token, or a personal access token.
static TOKEN: Shape = Shape {
    pattern: LazyLock::new(|| {
        compile(concat!(
            "Bearer ([A-Za-z0-9._~+/=-]{8,})",
            r"|(eyJ[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+\.[A-Za-z0-9_-]*)",
            "|([A-Za-z0-9]{52,})",
        ))
    }),
    signs: &[""],
};

static BASIC: Shape =
    Shape { pattern: LazyLock::new(|| compile("Basic ([A-Za-z0-9+/]{8,}=*)")), signs: &["Basic "] };

/// The ways in which serde repeats a value that does not fit.
static MISPLACED: Shape = Shape {
    pattern: LazyLock::new(|| {
        compile(r#": string "((?:[^"\\]|\\.){8,})"|unknown (?:variant|field|setting) `([^`]{8,})`"#)
    }),
    signs: &[": string \"", "unknown "],
};

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

impl Shape {
    fn find<'a>(&'static self, text: &'a str) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let is_possible = self.signs.iter().any(|sign| text.contains(sign));
        let found = is_possible.then(|| self.pattern.captures_iter(text)).into_iter().flatten();
        found.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range()))
    }

    /// Less what is a word or a number.
    fn find_random(&'static self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.find(text).filter(|place| {
            let found = &text[place.clone()];
            found.contains(char::is_alphabetic) && found.contains(|it: char| it.is_ascii_digit())
        })
    }
}

/// The secrets in `user:password`.
pub(super) fn passwords(pair: &str) -> impl Iterator<Item = &str> {
    let (user, password) = pair.split_once(':').unwrap_or((pair, ""));
    let user = Some(user).filter(|it| it.len() >= TOKEN_AS_USER);
    user.into_iter().chain(Some(password).filter(|it| !it.is_empty()))
}

pub(super) fn users(text: &str) -> impl Iterator<Item = Range<usize>> {
    USER.find(text).filter(|place| passwords(&text[place.clone()]).next().is_some())
}

pub(super) fn in_address(text: &str) -> impl Iterator<Item = &str> {
    let in_query = text.contains('=').then(|| NAMED.find_random(text)).into_iter().flatten();
    // The service's clone URLs have the organization's name as their user.
    let is_in_path = move |user: &str| text.split('/').any(|part| part == user);
    let in_front = users(text).flat_map(|place| passwords(&text[place]));
    in_front.filter(move |it| !is_in_path(it)).chain(in_query.map(|place| &text[place]))
}

pub(super) fn quoted(text: &str) -> impl Iterator<Item = Range<usize>> {
    users(text).chain(MISPLACED.find_random(text))
}

pub(super) fn likely(text: &str) -> impl Iterator<Item = Range<usize>> {
    let basic = BASIC.find(text).filter(move |place| is_encoded_text(&text[place.clone()]));
    users(text).chain(NAMED.find_random(text)).chain(TOKEN.find_random(text)).chain(basic)
}

/// Tells a header's credential, even a cut one, from the word after "Visual Basic".
fn is_encoded_text(word: &str) -> bool {
    let decoded = BASE64_STANDARD.decode(&word[..word.len() / 4 * 4]);
    decoded.is_ok_and(|bytes| str::from_utf8(&bytes).is_ok_and(|it| !it.contains(char::is_control)))
}
