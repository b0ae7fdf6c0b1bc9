//! One file's change, in the format of `git diff`.

use std::io::Write;
use std::time::{Duration, Instant};

use ado_protocol::pull_requests::{ChangeKind, ChangedFile};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag};

const CONTEXT: usize = 3;
/// Past this the diff is still right, but no longer the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

/// `mode` is that of a new or deleted file. Without `binary`, a binary file is only named.
pub(super) fn patch(
    file: &ChangedFile,
    mode: &str,
    old: &[u8],
    new: &[u8],
    binary: bool,
) -> String {
    let (mut a, mut b) = (quoted("a", file.old_path()), quoted("b", &file.path));
    let mut text = format!("diff --git {a} {b}\n");
    match file.change {
        ChangeKind::Add => {
            text += &format!("new file mode {mode}\n");
            a = "/dev/null".into();
        }
        ChangeKind::Delete => {
            text += &format!("deleted file mode {mode}\n");
            b = "/dev/null".into();
        }
        ChangeKind::Rename => {
            let [from, to] = [file.old_path(), &file.path].map(|path| quoted("", path));
            text += &format!("rename from {from}\nrename to {to}\n");
        }
        ChangeKind::Edit if old == new => return String::new(),
        ChangeKind::Edit => {}
    }
    if old == new {
        return text;
    }
    let id = |id: &Option<String>| id.clone().unwrap_or_else(|| "0".repeat(40));
    text += &format!("index {}..{}\n", id(&file.original_object_id), id(&file.object_id));
    let as_text = |bytes| str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    // A tab shows where a name with spaces ends.
    let end = |name: &str| if name.contains(' ') { "\t" } else { "" };
    text + &match as_text(old).zip(as_text(new)) {
        Some((old, new)) => format!("--- {a}{}\n+++ {b}{}\n{}", end(&a), end(&b), hunks(old, new)),
        None if binary => format!("GIT binary patch\n{}", literal(new)),
        None => format!("Binary files {a} and {b} differ\n"),
    }
}

/// `path` starts with a slash, which is dropped when there is no `side`.
fn quoted(side: &str, path: &str) -> String {
    let name = format!("{side}{path}").trim_start_matches('/').to_owned();
    let is_special = |it: char| it.is_ascii_control() || matches!(it, '"' | '\\');
    if !name.contains(is_special) {
        return name;
    }
    let escape = |it| if is_special(it) { format!("\\{:03o}", it as u8) } else { it.to_string() };
    format!("\"{}\"", name.chars().map(escape).collect::<String>())
}

fn hunks(old: &str, new: &str) -> String {
    // The library's own splitting also ends a line at a lone CR, which git does not.
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let deadline = Some(Instant::now() + PATIENCE);
    let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
    let mut text = String::new();
    for hunk in similar::group_diff_ops(edits, CONTEXT) {
        text += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for line in hunk.iter().flat_map(|edit| edit.iter_changes(&old, &new)) {
            text.push(match line.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            });
            text += line.value();
            if !text.ends_with('\n') {
                text += "\n\\ No newline at end of file\n";
            }
        }
    }
    text
}

/// The whole new content, deflated and in git's base 85. A line starts with its length.
fn literal(content: &[u8]) -> String {
    const LENGTHS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const DIGITS: &[u8; 85] =
        b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    let packed = encoder.write_all(content).and_then(|()| encoder.finish());
    let mut text = format!("literal {}\n", content.len());
    for line in packed.expect("a vector takes any write").chunks(LENGTHS.len()) {
        text.push(LENGTHS[line.len() - 1].into());
        for group in line.chunks(4) {
            let word = u32::from_be_bytes(std::array::from_fn(|at| *group.get(at).unwrap_or(&0)));
            let digits = (0..5).rev().map(|place| (word / 85u32.pow(place) % 85) as usize);
            text.extend(digits.map(|digit| char::from(DIGITS[digit])));
        }
        text.push('\n');
    }
    text + "\n"
}
