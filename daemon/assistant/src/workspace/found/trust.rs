//! What in a workspace needs a person's trust. Trust is in a digest, so any change withdraws it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use ado_protocol::secrets::hide_likely;
use ado_protocol::workspace::{Origin, Status};
use ado_protocol::{Attempt, Error, Result, spelt_out};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::skill_files::{MOST_FILES, walk};
use super::{Definition, Found, Server, Skill};

/// By the name of what each is of, such as "MCP server docs".
pub type Digests = BTreeMap<String, String>;

/// What `ado trust` would grant.
pub struct Review {
    pub digests: Digests,
    /// A description of each thing that is not trusted as it now is.
    pub new: Vec<String>,
    pub problems: Vec<String>,
}

pub(super) trait Trustable {
    fn origin(&self) -> Origin;
    fn title(&self) -> String;
    fn digest(&self) -> Result<String>;
    fn details(&self) -> Vec<String>;

    fn is_covered_by(&self, trusted: &Digests) -> bool {
        self.origin() != Origin::Workspace
            || trusted.get(&self.title()).is_some_and(|it| self.digest().as_ref() == Ok(it))
    }
}

impl Found {
    pub fn review(&self) -> Result<Review> {
        let trusted = self.trusted()?;
        let servers = self.servers.iter().filter(|it| it.asset.status != Status::Disabled);
        let skills = self.skills.iter().filter(|it| match it.asset.status {
            Status::Shadowed => false,
            _ => it.has_our_name() || !it.scripts().is_empty(),
        });
        let all = servers.map(|it| it as &dyn Trustable).chain(skills.map(|it| it as _));
        let (mut digests, mut new, mut problems) =
            (Digests::new(), vec![], self.problems.0.clone());
        for thing in all.filter(|it| it.origin() == Origin::Workspace) {
            let title = thing.title();
            match (thing.digest(), trusted.get(&title)) {
                (Err(error), _) => problems.push(format!("{title} cannot be trusted: {error}")),
                (Ok(digest), old) => {
                    if old != Some(&digest) {
                        let state = if old.is_some() { "changed" } else { "new" };
                        // With the digest in it, a yes to this text is a yes to these very files.
                        let heading = format!("  {} ({state}, {digest:.16})", visible(&title));
                        let details = thing.details().into_iter();
                        new.push(details.fold(heading, |all, it| all + "\n    " + &visible(&it)));
                    }
                    digests.insert(title, digest);
                }
            }
        }
        Ok(Review { digests, new, problems })
    }

    /// For a skill whose script is about to run.
    pub(crate) fn require_trust(&self, skill: &Skill) -> Result<()> {
        if skill.is_covered_by(&self.trusted()?) {
            return Ok(());
        }
        let name = &skill.asset.name;
        Err(Error::refused(format!("the scripts of `{name}` are not trusted as they now are"))
            .hint(format!("the user can run `ado trust` in {}", self.root().display())))
    }

    pub(super) fn trusted(&self) -> Result<Digests> {
        (self.preferences.trusted)(self.root())
    }

    pub(super) fn withhold_untrusted(&mut self) -> Result<()> {
        let trusted = self.trusted()?;
        for server in self.servers.iter_mut().filter(|it| it.asset.status == Status::On) {
            if !server.is_covered_by(&trusted) {
                server.asset.status = Status::Untrusted;
            }
        }
        let Some((ours, others)) = self.skills.split_last_mut() else { return Ok(()) };
        for skill in others.iter_mut().filter(|it| it.has_our_name() && !it.is_covered_by(&trusted))
        {
            skill.asset.status = Status::Untrusted;
            // `skills install` leaves such copies, and there is nothing in them to ask about.
            if skill.says_the_same_as(ours) && skill.scripts().is_empty() {
                skill.asset.status = Status::Shadowed;
                skill.asset.shadowed_by = Some(ours.asset.source.clone());
            }
        }
        Ok(())
    }

    pub(super) fn untrusted(&self) -> Vec<String> {
        let servers = self.servers.iter().filter(|it| it.asset.status == Status::Untrusted);
        let skills = self.skills.iter().filter(|it| it.asset.status == Status::Untrusted);
        servers.map(Server::title).chain(skills.map(Skill::title)).collect()
    }
}

impl Trustable for Server {
    fn origin(&self) -> Origin {
        self.asset.origin
    }

    fn title(&self) -> String {
        format!("MCP server {}", self.asset.name)
    }

    /// Of the definition, and of the workspace's files that it names, such as `server.js`.
    fn digest(&self) -> Result<String> {
        let mut hasher = Sha256::new_with_prefix(json!(self.definition).to_string());
        let local = |word: &str| word.replace("${workspaceFolder}", &self.folder.to_string_lossy());
        let folder = self.folder.join(local(self.definition.cwd.as_deref().unwrap_or_default()));
        for word in self.definition.words() {
            let file = dunce::canonicalize(folder.join(local(&word))).ok();
            if let Some(file) = file.filter(|it| it.starts_with(&self.folder) && is_program(it)) {
                add_file(&mut hasher, &file)?;
            }
        }
        Ok(hex(hasher))
    }

    fn details(&self) -> Vec<String> {
        let Definition { env, cwd, url, headers, approve, .. } = &self.definition;
        // Which of the user's variables it takes is the very thing to see.
        let shown = |text: String| if text.contains("${") { text } else { hide_likely(&text) };
        let pair =
            |(name, value): (&String, &Value)| shown(format!("{name}={}", Definition::text(value)));
        let words = self.definition.words();
        let runs = (!words.is_empty()).then(|| format!("runs {}", command_line(&words)));
        runs.into_iter()
            .chain(cwd.iter().map(|it| format!("in {it}")))
            .chain(env.iter().map(|it| format!("with {}", pair(it))))
            .chain(url.iter().map(|it| shown(format!("connects to {it}"))))
            .chain(headers.iter().map(|it| format!("sends the header {}", pair(it))))
            .chain(approve.iter().map(|it| format!("calls {it} without asking")))
            .collect()
    }
}

/// A database or a log that a server is given changes as it runs, and is not what runs.
fn is_program(file: &Path) -> bool {
    const DATA: [&str; 7] = ["db", "sqlite", "sqlite3", "duckdb", "log", "csv", "jsonl"];
    file.is_file() && !file.extension().is_some_and(|it| DATA.iter().any(|data| it == *data))
}

impl Trustable for Skill {
    fn origin(&self) -> Origin {
        self.asset.origin
    }

    fn title(&self) -> String {
        format!("skill {}", self.asset.name)
    }

    /// Of its whole folder, since a script can load whatever lies beside it.
    fn digest(&self) -> Result<String> {
        let mut hasher = Sha256::new();
        let Some(folder) = self.path() else { return Ok(hex(hasher)) };
        let files = walk(folder, |name| name == ".git");
        if files.len() > MOST_FILES {
            return Err(Error::bad_input(format!("it has more than {MOST_FILES} files")));
        }
        for name in files {
            let file = folder.join(&name);
            hasher.update(format!("{name:?} {:?}", file.read_link().ok()));
            if file.is_file() {
                add_file(&mut hasher, &file)?;
            }
        }
        Ok(hex(hasher))
    }

    fn details(&self) -> Vec<String> {
        let replaces = self.has_our_name().then(|| "replaces ado's own skill in every chat".into());
        let scripts = self.scripts().into_iter().map(|it| format!("can run {it}, if you agree"));
        [format!("from {}", self.asset.source)].into_iter().chain(replaces).chain(scripts).collect()
    }
}

fn add_file(hasher: &mut Sha256, path: &Path) -> Result<()> {
    let add = |mut file: File| {
        let (mut own, mut buffer) = (Sha256::new(), vec![0; 64 << 10]);
        while let read @ 1.. = file.read(&mut buffer)? {
            own.update(&buffer[..read]);
        }
        hasher.update(own.finalize());
        Ok(())
    };
    File::open(path).and_then(add).or_cannot(format_args!("read {}", path.display()))
}

fn hex(hasher: Sha256) -> String {
    hex::encode(hasher.finalize())
}

pub(crate) fn command_line(words: &[String]) -> String {
    visible(&shell_words::join(words))
}

/// On one line, with nothing in it hidden from the person who approves it.
pub(crate) fn visible(text: &str) -> String {
    spelt_out(text).replace('\n', r"\n")
}
