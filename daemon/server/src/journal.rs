//! The latest writes to an organization, a numbered file each, for `wi undo`.
//!
//! Every write is entered, reversible or not, so that undo never passes one over in silence.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::ErrorKind::AlreadyExists;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ado_protocol::work_items::{Relation, WorkItem};
use ado_protocol::{Attempt, Change, Error, ErrorKind, Result, Time};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::files;
use crate::target::Target;

const FORMAT: u32 = 1;
const KEPT: usize = 100;

pub(crate) struct Journal(PathBuf);

/// One write. Clones share it.
#[derive(Clone)]
pub(crate) struct Entry {
    pub number: u64,
    path: PathBuf,
    record: Arc<Mutex<Record>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    format: u32,
    pub at: Time,
    pub summary: String,
    pub projects: Vec<String>,
    pub status: Status,
    /// Empty for a write that cannot be reversed.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    /// Still running, or its process ended first.
    Started,
    Done,
    /// The outcome of some of it is unknown.
    Doubtful,
    Undone,
    /// It changed nothing, or was itself an undo.
    Void,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    /// Created or restored.
    Appeared(WorkItem),
    Updated {
        id: u32,
        /// Each field's value before and after.
        fields: BTreeMap<String, [Value; 2]>,
        linked: Vec<Relation>,
        unlinked: Vec<Relation>,
    },
    Deleted(u32),
}

impl Step {
    pub fn id(&self) -> u32 {
        match self {
            Self::Appeared(WorkItem { id, .. }) | Self::Updated { id, .. } | Self::Deleted(id) => {
                *id
            }
        }
    }
}

impl Journal {
    pub fn of(target: &Target) -> Self {
        Self(target.storage.join("journal"))
    }

    /// Enters `change` before `apply` sends it, and its outcome afterwards.
    pub async fn record<T, F>(&self, change: Change, apply: impl FnOnce(Entry) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let entry = self.begin(change).map_err(|error| error.about("nothing was sent"))?;
        let outcome = apply(entry.clone()).await;
        let ended = entry.change(|record| {
            record.status = match &outcome {
                _ if record.status != Status::Started => record.status,
                Err(error) if error.kind == ErrorKind::OutcomeUnknown => Status::Doubtful,
                Err(_) if record.steps.is_empty() => Status::Void,
                _ => Status::Done,
            }
        });
        // The write's own outcome matters more. An entry that is left as started stops undo.
        ended.unwrap_or_else(|_| tracing::warn!("cannot finish a journal entry"));
        outcome
    }

    /// Newest first.
    pub fn entries(&self) -> impl Iterator<Item = Result<Entry>> {
        self.numbers().into_iter().rev().filter_map(|it| Entry::read(it, self.path(it)).transpose())
    }

    fn begin(&self, Change { summary, projects, .. }: Change) -> Result<Entry> {
        let attempt = format!("keep a journal in {}", self.0.display());
        std::fs::create_dir_all(&self.0).or_cannot(&attempt)?;
        let numbers = self.numbers();
        let mut number = numbers.last().map_or(1, |last| last + 1);
        while let Err(error) = File::create_new(self.path(number)) {
            if error.kind() != AlreadyExists {
                return Err(error).or_cannot(&attempt);
            }
            number += 1;
        }
        let (at, status, steps) = (Time(Timestamp::now()), Status::Started, Vec::new());
        let record = Record { format: FORMAT, at, summary, projects, status, steps };
        let entry = Entry { number, path: self.path(number), record: Arc::new(record.into()) };
        if let Err(error) = entry.change(|_| ()) {
            let _ = std::fs::remove_file(&entry.path);
            return Err(error);
        }
        for old in numbers.iter().rev().skip(KEPT - 1) {
            let _ = std::fs::remove_file(self.path(*old));
        }
        Ok(entry)
    }

    fn numbers(&self) -> Vec<u64> {
        let files = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        let number = |path: &Path| path.file_stem()?.to_str()?.parse().ok();
        let mut numbers: Vec<_> = files.filter_map(|file| number(&file.path())).collect();
        numbers.sort_unstable();
        numbers
    }

    fn path(&self, number: u64) -> PathBuf {
        self.0.join(format!("{number}.json"))
    }
}

impl Entry {
    pub fn record(&self) -> Record {
        self.record.lock().clone()
    }

    /// Keeps the entry of a write that failed after it had changed something.
    pub fn failed_partway(&self, error: Error) -> Error {
        if error.kind != ErrorKind::OutcomeUnknown {
            // `Journal::record` writes it again, and reports a failure.
            _ = self.change(|record| record.status = Status::Done);
        }
        error
    }

    pub fn change(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        let mut record = self.record.lock();
        change(&mut record);
        if record.status == Status::Void {
            let _ = std::fs::remove_file(&self.path);
            return Ok(());
        }
        files::write_json(&self.path, &*record)
    }

    fn read(number: u64, path: PathBuf) -> Result<Option<Self>> {
        // An empty file only reserves a number: nothing was sent.
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(None);
        }
        let record = files::read_versioned::<Record>(&path, FORMAT, |error| error)?;
        Ok(record.map(|record| Self { number, path, record: Arc::new(record.into()) }))
    }
}
