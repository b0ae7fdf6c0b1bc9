//! The YAML between two lines of `---` that opens a skill, a prompt or a template.

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde_saphyr::{MessageFormatter, UserMessageFormatter};

use crate::{Error, Result};

/// Prose that people leave unquoted and other agents accept: `Use when: …` and `[one] [two]`.
const LOOSE: &str = r#"(?m)^(description: +)([^"'\[{|>\s].*: .*)$|^(argumenthint: +)(\[.*)$"#;

/// The front matter, which may be absent, and the text after it. An error names its line.
/// `T` gets each key in lower case, without `-` or `_`.
pub fn split<T: DeserializeOwned + Default>(text: &str) -> Result<(T, &str)> {
    split_exactly(text).map(|(front, body)| (front.unwrap_or_default(), body.trim()))
}

/// The same, for a file in which blank lines count, and so does a lack of front matter.
pub fn split_exactly<T: DeserializeOwned + Default>(text: &str) -> Result<(Option<T>, &str)> {
    let is_rule = |line: &str| line.trim_end() == "---";
    let mut lines = text.trim_start().split_inclusive('\n');
    let Some(rule) = lines.next().filter(|line| is_rule(line)) else {
        return Ok((None, text));
    };
    let (above, rest) = text.split_at(text.len() - text.trim_start().len() + rule.len());
    let rule_line = above.lines().count() as u64;
    let (yaml, rest) = rest.split_at(lines.take_while(|it| !is_rule(it)).map(str::len).sum());
    if rest.is_empty() {
        return Err(Error::bad_input(format!("line {rule_line}: the front matter never ends"))
            .hint("close it with a line of `---`"));
    }
    let read = |yaml: &str| serde_saphyr::from_str::<Option<T>>(yaml).map_err(Box::new);
    let yaml: String = yaml.split_inclusive('\n').map(with_plain_key).collect();
    let front = read(&yaml).or_else(|_| read(&quoted(&yaml))).map_err(|error| {
        let line = rule_line + error.location().map_or(0, |it| it.line());
        let cause = UserMessageFormatter.format_message(error.without_snippet());
        Error::bad_input(format!("line {line}: {cause}"))
    })?;
    Ok((Some(front.unwrap_or_default()), rest.split_once('\n').unwrap_or_default().1))
}

/// `allowedTools`, `Allowed-Tools` and `allowed_tools` all become `allowedtools`. A key that went
/// unnoticed could be a limit.
fn with_plain_key(line: &str) -> String {
    let is_key = |key: &str| {
        key.starts_with(char::is_alphabetic)
            && key.chars().all(|it| it.is_alphabetic() || "-_".contains(it))
    };
    match line.split_once(':') {
        Some((key, rest)) if is_key(key) => {
            format!("{}:{rest}", key.to_lowercase().replace(['-', '_'], ""))
        }
        _ => line.into(),
    }
}

fn quoted(yaml: &str) -> String {
    let quote = |found: &Captures| {
        let (_, [key, value]) = found.extract();
        format!("{key}{}", serde_json::Value::from(value.trim()))
    };
    Regex::new(LOOSE).expect("the pattern is valid").replace_all(yaml, quote).into()
}
