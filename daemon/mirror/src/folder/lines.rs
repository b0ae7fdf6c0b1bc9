//! Reading and replacing JSONL files.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use ado_protocol::{Attempt, Error, Result, limits};
use serde::Deserialize;

const DRAFT: &str = ".ado-draft-";
/// A line is an item with all of its comments.
const LONGEST_LINE: usize = 64 << 20;

/// Reads a file line by line. A missing file has no lines.
pub struct Lines {
    path: PathBuf,
    reader: Option<BufReader<File>>,
    buffer: String,
    next: Place,
}

#[derive(Debug, Clone, Copy)]
pub struct Place {
    offset: u64,
    number: usize,
}

pub struct Line<'a> {
    pub text: &'a str,
    pub place: Place,
    path: &'a Path,
}

impl Lines {
    pub fn open(path: PathBuf) -> Result<Self> {
        let reader = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            file => Some(BufReader::new(file.or_cannot(format!("read {}", path.display()))?)),
        };
        Ok(Self { path, reader, buffer: String::new(), next: Place { offset: 0, number: 1 } })
    }

    /// The next line that is not blank.
    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        loop {
            let place = self.next;
            self.buffer.clear();
            let (path, number) = (self.path.display(), place.number);
            let mut line = Read::take(&mut *reader, LONGEST_LINE as u64 + 1);
            let length = line.read_line(&mut self.buffer);
            if line.limit() == 0 {
                return Err(limits::too_large(format_args!("{path}, line {number}"), LONGEST_LINE));
            }
            let length = length.map_err(|cause| {
                Error::bad_input(format!("cannot read {path}, line {number}: {cause}"))
                    .hint("it must be a file of UTF-8 text")
            })?;
            if length == 0 {
                return Ok(None);
            }
            self.next = Place { offset: place.offset + length as u64, number: place.number + 1 };
            if !content(&self.buffer).is_empty() {
                return Ok(Some(Line { text: content(&self.buffer), place, path: &self.path }));
            }
        }
    }

    /// A line that was read before.
    pub fn at(&mut self, place: Place) -> Result<Line<'_>> {
        if let Some(reader) = self.reader.as_mut().filter(|_| place.offset != self.next.offset) {
            reader.seek(SeekFrom::Start(place.offset)).or_cannot("read the data folder")?;
        }
        self.next = place;
        self.next()?.ok_or_else(|| Error::conflict("the data folder changed while it was read"))
    }
}

fn content(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

impl<'a> Line<'a> {
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T> {
        serde_json::from_str(self.text).map_err(|cause| match self.text.get(..7) {
            Some("<<<<<<<" | "=======" | ">>>>>>>") => self.fault("a merge conflict is unresolved"),
            _ => self.fault(&cause.to_string().replace(" at line 1 column", " at column")),
        })
    }

    pub fn fault(&self, cause: &str) -> Error {
        Error::bad_input(format!("{}, line {}: {cause}", self.path.display(), self.place.number))
            .hint("mend or remove the line, or remove the file and run `ado sync`")
    }
}

/// Replaces a file in one step, unless it would be the same. `write` is given the means to add a line.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn FnMut(&str) -> Result<()>) -> Result<()>,
) -> Result<()> {
    let attempt = format!("write {}", path.display());
    // Made like any other file, where a temporary one would be private to its owner.
    let draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .make_in(path.parent().unwrap_or(path), |it| File::create_new(it));
    let draft = draft.or_cannot(&attempt)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions()).or_cannot(&attempt)?;
    }
    let mut output = BufWriter::with_capacity(1 << 16, draft.as_file());
    write(&mut |line| writeln!(output, "{line}").or_cannot(&attempt))?;
    output.into_inner().or_cannot(&attempt)?;
    if !are_same(draft.path(), path).unwrap_or(false) {
        draft.as_file().sync_data().or_cannot(&attempt)?;
        draft.persist(path).or_cannot(&attempt)?;
    }
    Ok(())
}

/// Removes what a process that was killed in [`replace`] left behind.
pub fn remove_drafts(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for draft in entries.filter(|it| it.file_name().to_string_lossy().starts_with(DRAFT)) {
        _ = fs::remove_file(draft.path());
    }
}

fn are_same(a: &Path, b: &Path) -> io::Result<bool> {
    let (a, mut b) = (File::open(a)?, File::open(b)?);
    if a.metadata()?.len() != b.metadata()?.len() {
        return Ok(false);
    }
    let (mut a, mut theirs) = (BufReader::with_capacity(1 << 16, a), Vec::new());
    while let ours @ [_, ..] = a.fill_buf()? {
        theirs.resize(ours.len(), 0);
        b.read_exact(&mut theirs)?;
        if ours != theirs {
            return Ok(false);
        }
        a.consume(theirs.len());
    }
    Ok(true)
}
