//! Prompt files. Those that ship with ado are in pi's format, so that pi loads them as they are.

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use crate::wire::MAX_REQUEST_BYTES;
use crate::{Error, Result, front_matter, limits};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../bundled/prompts/", $name, ".md")))),*]
    };
}

const FILES: [(&str, &str); 14] = files![
    "azure-devops-doctor",
    "azure-devops-triage",
    "azure-devops-status-report",
    "azure-devops-create-batch",
    "azure-devops-review-history",
    "azure-devops-sprint-health",
    "azure-devops-plan-sprint",
    "azure-devops-board-review",
    "azure-devops-pipeline-status",
    "azure-devops-deploy",
    "azure-devops-pr-review",
    "azure-devops-pr-creator",
    "azure-devops-test-status",
    "azure-devops-test-runner",
];

/// `$1` and `$@` or `$ARGUMENTS`, either with a default as in `${1:-main}`, and `${@:2}`.
const PLACEHOLDER: &str = r"(?x)
      \$ (?<bare> [0-9]+ | @ | ARGUMENTS )
    | \$\{ (?<braced> [0-9]+ | @ | ARGUMENTS ) :- (?<default> [^}]* ) \}
    | \$\{ @: (?<from> [0-9]+ ) \}";
/// `{{1}}` and `{{query}}`. In a prompt that has one of these, a dollar is only a dollar.
const BRACES: &str = r"(?i)\{\{ *(?<bare>[0-9]+|query) *\}\}";
/// Unlike in a shell, `it's`, `#42` and `Dock\Cranes` are words as they stand.
const WORD: &str = r#""([^"]*)"(?:\s|$)|'([^']*)'(?:\s|$)|“([^”]*)”(?:\s|$)|(\S+)"#;

#[derive(Debug, Clone)]
pub struct Prompt {
    pub name: String,
    pub description: String,
    /// The arguments in their order, as `<required> [optional]`.
    pub hint: String,
    pub arguments: Vec<Argument>,
    body: String,
}

#[derive(Debug, Clone)]
pub struct Argument {
    pub name: String,
    pub description: Option<String>,
    pub required: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FrontMatter {
    name: Option<String>,
    description: Option<String>,
    #[serde(rename = "argumenthint")]
    argument_hint: Option<String>,
    /// What each of them means, by name. Other agents give this key other shapes.
    arguments: Value,
}

pub fn bundled() -> Vec<Prompt> {
    let parse = |(name, text)| Prompt::parse(name, text).expect("a test reads each bundled prompt");
    FILES.into_iter().map(parse).collect()
}

pub fn find(name: &str) -> Result<Prompt> {
    let (_, text) = FILES.iter().find(|(known, _)| *known == name).ok_or_else(|| {
        Error::not_found(format!("there is no prompt `{name}`"))
            .suggest(name, FILES.map(|(name, _)| name))
    })?;
    Prompt::parse(name, text)
}

impl Prompt {
    /// `name` is the file's, for a prompt that does not name itself.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let (front, body) = front_matter::split::<FrontMatter>(&text)?;
        let argument = |hint: &str| {
            let name = hint.trim_matches(['<', '>', '[', ']']);
            let description = front.arguments[name].as_str().map(Into::into);
            Argument { name: name.into(), description, required: hint.starts_with('<') }
        };
        let name = front.name.as_deref().filter(|it| !it.trim().is_empty()).unwrap_or(name);
        let hint = front.argument_hint.unwrap_or_default();
        Ok(Self {
            name: name.trim_start_matches('/').split_whitespace().collect::<Vec<_>>().join("-"),
            description: front.description.unwrap_or_default().trim().into(),
            arguments: hint.split_whitespace().map(argument).collect(),
            hint,
            body: body.into(),
        })
    }

    pub fn is_blank(&self) -> bool {
        self.body.is_empty()
    }

    /// The message for the model, given what was typed after the prompt's name.
    pub fn answer(&self, typed: &str) -> Result<String> {
        // No placeholder gives more than all that was typed.
        let placeholders = self.placeholder().find_iter(&self.body).count();
        if placeholders.saturating_mul(typed.len()) > MAX_REQUEST_BYTES {
            return Err(limits::too_large("the prompt with its arguments", MAX_REQUEST_BYTES));
        }
        let word = pattern(WORD);
        let words = word.captures_iter(typed).map(|it| it.extract::<1>().1[0].to_owned());
        let words: Vec<_> = words.collect();
        let mut required = self.arguments.iter().take_while(|it| it.required);
        if let Some(Argument { name, .. }) = required.nth(words.len()) {
            return Err(self.lacks(name).hint(format!("type /{} {}", self.name, self.hint)));
        }
        let (text, taken) = self.substitute(&words, typed);
        // Words that no placeholder takes would be lost.
        Ok(if taken < words.len() { format!("{text}\n\nArguments: {typed}") } else { text })
    }

    fn lacks(&self, argument: &str) -> Error {
        Error::bad_input(format!("the prompt `{}` needs `{argument}`", self.name))
    }

    /// The message for the model, given arguments by name. A blank one counts as missing.
    pub fn fill<N: AsRef<str>, V: AsRef<str>>(
        &self,
        given: impl IntoIterator<Item = (N, V)>,
    ) -> Result<String> {
        let mut values = vec![String::new(); self.arguments.len()];
        for (name, value) in given {
            let name = name.as_ref();
            let at = self.arguments.iter().position(|it| it.name == name).ok_or_else(|| {
                Error::bad_input(format!("the prompt `{}` has no argument `{name}`", self.name))
                    .suggest(name, self.arguments.iter().map(|it| &it.name))
            })?;
            values[at] = value.as_ref().trim().into();
        }
        match self.arguments.iter().zip(&values).find(|(it, value)| it.required && value.is_empty())
        {
            Some((Argument { name, .. }, _)) => Err(self.lacks(name)),
            None => Ok(self.expand(&values)),
        }
    }

    /// The message for the model, given arguments by position.
    pub fn expand(&self, values: &[String]) -> String {
        self.substitute(values, &values.join(" ")).0
    }

    /// The message, and how many of the values its placeholders reach.
    fn substitute(&self, values: &[String], query: &str) -> (String, usize) {
        let mut taken = 0;
        let from = |position: &str| {
            let skipped = position.parse().unwrap_or(usize::MAX).saturating_sub(1);
            values.iter().map(String::as_str).skip(skipped)
        };
        let replace = |found: &Captures| {
            let part = |name| found.name(name).map(|it| it.as_str());
            let which = part("bare").or(part("braced"));
            taken = which.and_then(|it| it.parse().ok()).unwrap_or(usize::MAX).max(taken);
            let chosen: Vec<_> = match which {
                Some(word) if word.eq_ignore_ascii_case("query") => vec![query],
                Some("@" | "ARGUMENTS") => from("1").collect(),
                Some(position) => from(position).take(1).collect(),
                None => from(&found["from"]).collect(),
            };
            // Nothing says that the `$5` of "costs $5" is an argument.
            let is_stray = (part("bare").and_then(|it| it.parse::<usize>().ok()))
                .is_some_and(|position| position > self.arguments.len());
            match chosen.join(" ").trim() {
                "" if is_stray => found[0].to_owned(),
                "" => part("default").unwrap_or_default().to_owned(),
                value => value.to_owned(),
            }
        };
        let text = self.placeholder().replace_all(&self.body, replace);
        (text.into(), taken)
    }

    fn placeholder(&self) -> Regex {
        let braces = Some(pattern(BRACES)).filter(|it| it.is_match(&self.body));
        braces.unwrap_or_else(|| pattern(PLACEHOLDER))
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
