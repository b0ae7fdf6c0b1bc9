//! Saving to a file that the user named.

use std::fs;
use std::path::Path;

use ado_protocol::{Attempt, Result};

/// Writes in place, which keeps links, devices and permissions. If that fails, as on a full disk,
/// what was there is put back.
pub(crate) fn overwrite(path: &Path, text: &str) -> Result<()> {
    let is_new = path.symlink_metadata().is_err();
    let old = path.is_file().then(|| fs::read(path).ok()).flatten();
    let written =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
    match (&written, old) {
        (Err(_), Some(old)) => _ = fs::write(path, old),
        (Err(_), None) if is_new => _ = fs::remove_file(path),
        _ => {}
    }
    written.or_cannot(format_args!("write {}", path.display()))
}
