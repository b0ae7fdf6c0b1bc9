//! The SQL function `occurrences(TABLE)`, which tells where a row's matches are.
//!
//! FTS5 offers only its own `bm25`, which first counts every row that has each word: for a common
//! word, a hundred times the work of the search itself.

#![expect(unsafe_code, reason = "rusqlite has no binding for FTS5's auxiliary functions")]

use std::ffi::c_int;
use std::ptr::null_mut;

use rusqlite::Connection;
use rusqlite::ffi::{self, Fts5Context, Fts5ExtensionApi};

use crate::store::SqlResult;

/// Reads what `occurrences` gave: the words in the row, but for its first column, and then the
/// phrase and the column of each match.
pub fn read(blob: &[u8]) -> (usize, impl Iterator<Item = (usize, usize)>) {
    let mut numbers = blob.as_chunks().0.iter().map(|it| c_int::from_ne_bytes(*it) as usize);
    let length = numbers.next().unwrap_or_default();
    (length, std::iter::from_fn(move || numbers.next().zip(numbers.next())))
}

pub fn register(db: &Connection) -> SqlResult<()> {
    let (mut statement, mut api) = (null_mut(), null_mut::<ffi::fts5_api>());
    // SAFETY: This is FTS5's documented way to its API. `api` outlives the statement that sets it,
    // and then points to a table that lives as long as the connection.
    let code = unsafe {
        let (sql, kind) = (c"SELECT fts5(?)".as_ptr(), c"fts5_api_ptr".as_ptr());
        let code = ffi::sqlite3_prepare_v2(db.handle(), sql, -1, &mut statement, null_mut());
        if code == ffi::SQLITE_OK {
            ffi::sqlite3_bind_pointer(statement, 1, (&raw mut api).cast(), kind, None);
            ffi::sqlite3_step(statement);
            ffi::sqlite3_finalize(statement);
        }
        match api.as_ref().and_then(|api| api.xCreateFunction) {
            Some(create) => create(api, c"occurrences".as_ptr(), null_mut(), Some(call), None),
            None => code.max(ffi::SQLITE_ERROR),
        }
    };
    checked(code).map_err(|code| rusqlite::Error::SqliteFailure(ffi::Error::new(code), None))
}

unsafe extern "C" fn call(
    api: *const Fts5ExtensionApi,
    row: *mut Fts5Context,
    result: *mut ffi::sqlite3_context,
    _: c_int,
    _: *mut *mut ffi::sqlite3_value,
) {
    // SAFETY: FTS5 gives pointers that are valid for this call, and SQLite copies the blob.
    unsafe {
        match numbers(&*api, row) {
            Ok(numbers) => {
                let (start, size) = (numbers.as_ptr().cast(), size_of_val(&*numbers) as u64);
                ffi::sqlite3_result_blob64(result, start, size, ffi::SQLITE_TRANSIENT());
            }
            Err(code) => ffi::sqlite3_result_error_code(result, code),
        }
    }
}

/// # Safety
/// `row` must be what FTS5 gave together with `api`.
unsafe fn numbers(api: &Fts5ExtensionApi, row: *mut Fts5Context) -> Result<Vec<c_int>, c_int> {
    let (Some(size_of), Some(count_matches), Some(find)) =
        (api.xColumnSize, api.xInstCount, api.xInst)
    else {
        return Err(ffi::SQLITE_MISUSE);
    };
    let [mut all, mut first, mut count, mut phrase, mut column, mut offset] = [0; 6];
    // SAFETY: The caller vouches for `row`, and each call only writes to the numbers lent to it.
    unsafe {
        checked(size_of(row, -1, &mut all))?;
        checked(size_of(row, 0, &mut first))?;
        checked(count_matches(row, &mut count))?;
        let mut numbers = Vec::with_capacity(1 + 2 * count as usize);
        numbers.push(all - first);
        for index in 0..count {
            checked(find(row, index, &mut phrase, &mut column, &mut offset))?;
            numbers.extend([phrase, column]);
        }
        Ok(numbers)
    }
}

fn checked(code: c_int) -> Result<(), c_int> {
    if code == ffi::SQLITE_OK { Ok(()) } else { Err(code) }
}
