//! Finds the command lines in a manual that has lost most of its markup.

use std::fs;

pub struct Manual {
    pub text: String,
    /// Each with the number of its row, and with `ado` as the program.
    pub commands: Vec<(usize, String)>,
}

impl Manual {
    pub fn all() -> Vec<Self> {
        let files = fs::read_dir(crate::real::shared("seeds")).unwrap();
        let texts: Vec<_> =
            files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        let programs: Vec<_> = texts.iter().filter_map(|text| program_of(text)).collect();
        let renamed = |text: &String| {
            programs.iter().fold(text.clone(), |text, it| text.replace(&format!("{it} "), "ado "))
        };
        let rows: Vec<_> = texts.iter().map(|text| rows(&renamed(text))).collect();
        let whole: Vec<_> = rows.iter().flatten().filter(|(_, row)| is_command(row)).collect();
        let is_begun = |words: &str| {
            whole.iter().any(|(_, it)| format!("{it} ").starts_with(&format!("{words} ")))
        };
        let commands = |(at, row): &(usize, String)| {
            let found = if is_command(row) { vec![row.clone()] } else { inline(row, is_begun) };
            Vec::from_iter(found.into_iter().map(|line| (*at, line)))
        };
        let manual = |(text, rows): (&String, &Vec<_>)| Self {
            text: text.clone(),
            commands: rows.iter().flat_map(commands).collect(),
        };
        texts.iter().zip(&rows).map(manual).collect()
    }

    /// Each long flag, with the number of its row and whether it heads a row of a table.
    pub fn flags(&self) -> impl Iterator<Item = (usize, &str, bool)> {
        self.text.lines().enumerate().flat_map(|(at, row)| {
            let words = row.split(|it: char| !it.is_alphanumeric() && it != '-');
            let flags = words.filter(|it| it.starts_with("--") && it.ends_with(char::is_lowercase));
            flags.enumerate().map(move |(nth, flag)| (at, flag, nth == 0 && row.starts_with("`--")))
        })
    }
}

/// The word that begins the most rows with a flag, if several do.
fn program_of(text: &str) -> Option<&str> {
    let with_flags = text.lines().filter(|row| row.contains(" --"));
    let firsts: Vec<_> = with_flags.filter_map(|row| row.split_whitespace().next()).collect();
    let count = |word: &&str| firsts.iter().filter(|it| *it == word).count();
    firsts.iter().copied().max_by_key(count).filter(|word| count(word) >= 5)
}

/// With continued rows joined, and without shell comments.
fn rows(text: &str) -> Vec<(usize, String)> {
    let mut rows = Vec::<(usize, String)>::new();
    for (at, row) in text.lines().enumerate() {
        let row = row.split(" # ").next().unwrap().trim();
        match rows.last_mut().filter(|(_, last)| last.ends_with('\\')) {
            Some((_, last)) => *last = format!("{}{row}", last.trim_end_matches('\\')),
            None => rows.push((at, row.into())),
        }
    }
    rows
}

/// A sentence can begin with the program's name too.
fn is_command(row: &str) -> bool {
    let is_sentence = row.ends_with(['.', ':']) && !row.ends_with("...");
    row.split(" | ").any(|part| part.starts_with("ado ")) && !is_sentence
}

/// A span of code or a table's cell is taken whole. In a sentence, a command goes on for as long
/// as `is_begun` knows it from a whole line, and then takes its flags.
fn inline(row: &str, is_begun: impl Fn(&str) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    for (at, _) in row.match_indices("ado ") {
        let (before, rest) = row.split_at(at);
        if before.ends_with(['`', '\t']) {
            found.extend(rest.split(['`', '\t']).next().map(String::from));
        } else if !before.ends_with(char::is_alphanumeric) {
            let phrase = rest.split([',', '.', ')']).next().unwrap();
            let words: Vec<_> = phrase.split(' ').collect();
            let known = (2..=words.len()).take_while(|end| is_begun(&words[..*end].join(" ")));
            let Some(known) = known.last().or(matches!(words[1], "chat" | "mcp").then_some(2))
            else {
                continue;
            };
            let flags = words[known..].iter().take_while(|it| it.starts_with(['-', '<'])).count();
            found.push(words[..known + flags].join(" "));
        }
    }
    found
}
