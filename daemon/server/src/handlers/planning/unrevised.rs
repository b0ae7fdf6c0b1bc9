//! Writing what the service takes only whole, with no revision to test: columns and capacity.

use ado_protocol::{Error, Result};
use tokio::sync::Mutex;

/// Runs `write` unless the thing has changed since it was read as `before`. A person can take any
/// time to allow a write, and an agent can send several at once.
pub(super) async fn write_if_unchanged<S: PartialEq, T>(
    what: &str,
    before: &S,
    read: impl Future<Output = ado_azure::Result<S>>,
    write: impl Future<Output = ado_azure::Result<T>>,
) -> Result<T> {
    static TURN: Mutex<()> = Mutex::const_new(());
    let _turn = TURN.lock().await;
    if read.await? != *before {
        return Err(Error::conflict(format!("somebody has just changed {what}"))
            .hint("nothing was written; look again, and repeat this if it still makes sense"));
    }
    Ok(write.await?)
}
