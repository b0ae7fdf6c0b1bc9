//! What both the daemon and a client do with people's files.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use ado_protocol::{Attempt, Error, Result, limits};

/// A file's text, or `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    read_text_up_to(path, usize::MAX)
}

/// The same, but a file of more than `most` bytes is an error, also one that has no end.
pub fn read_text_up_to(path: &Path, most: usize) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let read = |file: File| file.take((most as u64).saturating_add(1)).read_to_end(&mut bytes);
    match File::open(path).and_then(read) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Ok(length) if length > most => return Err(limits::too_large(path.display(), most)),
        read => read.or_cannot(format_args!("read {}", path.display()))?,
    };
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(Some(text.into_owned())),
        _ => {
            Err(Error::bad_input(format!("{} is not UTF-8", path.display()))
                .hint("save it as UTF-8"))
        }
    }
}

/// Where in `folder` a path is once links are followed, if it is there. It need not exist yet.
pub fn within(path: &Path, folder: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let (existing, folder) = (existing.canonicalize().ok()?, folder.canonicalize().ok()?);
    let within = existing.strip_prefix(folder).ok()?.join(rest);
    rest.components().all(|part| part != Component::ParentDir).then_some(within)
}
