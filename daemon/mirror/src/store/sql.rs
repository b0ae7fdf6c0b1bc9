//! Short ways to run cached statements.

use ado_protocol::Time;
use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub type SqlResult<T> = rusqlite::Result<T>;

/// Ends a transaction with one of our own errors, which its caller gets back unchanged.
pub fn abort(error: ado_protocol::Error) -> rusqlite::Error {
    rusqlite::Error::UserFunctionError(error.into())
}

pub trait Sql {
    /// Returns how many rows changed.
    fn run(&self, sql: &str, params: impl Params) -> SqlResult<usize>;

    fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> SqlResult<T>,
    ) -> SqlResult<Option<T>>;

    fn all<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> SqlResult<T>,
    ) -> SqlResult<C>;

    /// The one value of a query that always has one.
    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> SqlResult<T> {
        self.first(sql, params, |row| row.get(0))?.ok_or(rusqlite::Error::QueryReturnedNoRows)
    }

    fn column<T: FromSql, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> SqlResult<C> {
        self.all(sql, params, |row| row.get(0))
    }

    fn json<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> SqlResult<Option<T>> {
        self.first(sql, params, |row| row.get(0).map(|Json(value)| value))
    }

    /// One of the documents in the `meta` table.
    fn meta<T: DeserializeOwned + Default>(&self, key: &str) -> SqlResult<T> {
        self.json("SELECT value FROM meta WHERE key = ?", [key]).map(Option::unwrap_or_default)
    }
}

impl Sql for Connection {
    fn run(&self, sql: &str, params: impl Params) -> SqlResult<usize> {
        self.prepare_cached(sql)?.execute(params)
    }

    fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> SqlResult<T>,
    ) -> SqlResult<Option<T>> {
        self.prepare_cached(sql)?.query_row(params, read).optional()
    }

    fn all<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> SqlResult<T>,
    ) -> SqlResult<C> {
        self.prepare_cached(sql)?.query_map(params, read)?.collect()
    }
}

/// A value that is stored as JSON text.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, assign: Assign) -> SqlResult<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|it| rusqlite::Error::ToSqlConversionFailure(it.into()))?.into_sql(assign)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

/// A stored time as its date in UTC, or "" for none.
pub fn day(milliseconds: Option<i64>) -> String {
    let time = milliseconds.and_then(|it| Timestamp::from_millisecond(it).ok());
    time.map(|time| Time(time).utc_day().to_string()).unwrap_or_default()
}
