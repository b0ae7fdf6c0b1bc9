//! Commits, trees and blobs in git's own format, so that git can clone and verify them.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::Repository;
use crate::core::people::Person;
use crate::http::Request;
use crate::ids::sha1;
use crate::time::Time;

/// Object ids, by a path that starts with `/`.
pub type Files = BTreeMap<String, String>;

pub struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    pub files: Files,
    /// The object id of each folder, by its path.
    pub folders: BTreeMap<String, String>,
    pub note: Note,
}

/// Who made a commit, when and why.
#[derive(Clone)]
pub struct Note {
    pub by: &'static Person,
    pub at: Time,
    pub message: String,
}

impl Repository {
    pub fn add_blob(&mut self, content: &[u8]) -> String {
        self.add_object("blob", content)
    }

    pub fn blob(&self, id: &str) -> Option<&[u8]> {
        let object = self.objects.get(&id.to_lowercase())?.strip_prefix(b"blob ")?;
        object.splitn(2, |byte| *byte == 0).nth(1)
    }

    /// A push through the API has no way to say that a file is executable, so each script is.
    pub fn mode_of(&self, blob: &str) -> &'static str {
        if self.blob(blob).is_some_and(|it| it.starts_with(b"#!")) { "100755" } else { "100644" }
    }

    /// Adds a commit that no branch points to yet, and gives its id.
    pub fn add_commit(&mut self, parents: Vec<String>, files: Files, note: Note) -> String {
        let mut folders = BTreeMap::new();
        let mut text = format!("tree {}\n", self.add_tree("/", &files, &mut folders));
        text.extend(parents.iter().map(|parent| format!("parent {parent}\n")));
        let signature = format!("{} {} +0000", note.by.label(), note.at.0 / 1000);
        text += &format!("author {signature}\ncommitter {signature}\n\n{}\n", note.message);
        let id = self.add_object("commit", text.as_bytes());
        self.commits.insert(id.clone(), Commit { id: id.clone(), parents, files, folders, note });
        id
    }

    /// `prefix` ends in a slash. Whole paths sort as git sorts a tree's entries.
    fn add_tree(&mut self, prefix: &str, files: &Files, folders: &mut Files) -> String {
        let (mut tree, mut last) = (Vec::new(), None);
        for (path, blob) in files {
            let Some(rest) = path.strip_prefix(prefix) else { continue };
            let (entry, id) = match rest.split_once('/') {
                None => (format!("{} {rest}\0", self.mode_of(blob)), blob.clone()),
                Some((name, _)) if last.replace(name) == Some(name) => continue,
                Some((name, _)) => {
                    let id = self.add_tree(&format!("{prefix}{name}/"), files, folders);
                    (format!("40000 {name}\0"), id)
                }
            };
            tree.extend(entry.bytes());
            tree.extend((0..20).filter_map(|at| u8::from_str_radix(&id[2 * at..][..2], 16).ok()));
        }
        let id = self.add_object("tree", &tree);
        folders.insert(format!("/{}", prefix.trim_matches('/')), id.clone());
        id
    }

    fn add_object(&mut self, kind: &str, content: &[u8]) -> String {
        let object = [format!("{kind} {}\0", content.len()).as_bytes(), content].concat();
        let id = sha1(&object);
        self.objects.insert(id.clone(), object);
        id
    }

    /// A commit and all that lead to it, nearest first.
    pub fn history(&self, tip: &str) -> Vec<&Commit> {
        let (mut found, mut seen, mut next) = (vec![&self.commits[tip]], HashSet::new(), 0);
        while let Some(&commit) = found.get(next) {
            let unseen = commit.parents.iter().filter(|parent| seen.insert(*parent));
            found.extend(unseen.map(|parent| &self.commits[parent]));
            next += 1;
        }
        found
    }
}

impl Commit {
    /// How a work item links to it.
    pub fn artifact(&self, repository: &Repository) -> String {
        format!("vstfs:///Git/Commit/{}%2F{}%2F{}", repository.project.id, repository.id, self.id)
    }

    /// A list has only the start of each message.
    pub fn listed(&self, repository: &Repository, request: &Request) -> Value {
        let (mut body, message) = (self.json(repository, request), &self.note.message);
        let start: String = message.chars().take_while(|it| *it != '\n').take(100).collect();
        if start != *message {
            (body["comment"], body["commentTruncated"]) = (start.into(), true.into());
        }
        body
    }

    pub fn json(&self, repository: &Repository, request: &Request) -> Value {
        let Note { by, at, message } = &self.note;
        let signature = json!({ "name": by.name, "email": by.mail, "date": at });
        json!({
            "commitId": self.id,
            "author": signature,
            "committer": signature,
            "comment": message,
            "url": format!("{}/commits/{}", repository.url(request), self.id),
        })
    }
}
