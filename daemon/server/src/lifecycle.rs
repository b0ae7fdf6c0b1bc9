//! The daemon's life: the lock that makes it the only one, listening, and leaving.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use ado_protocol::daemon::RunDaemon;
use ado_protocol::{Attempt, Error, Result};
use ado_rpc::Home;
use interprocess::local_socket::traits::tokio::Listener as _;
use same_file::Handle;
use tokio::time::{interval, sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::connection;
use crate::daemon::{Daemon, Leaving, runtime};

const SELF_CHECK: Duration = Duration::from_millis(500);
/// How long a retiring daemon lets calls run on.
const DRAIN: Duration = Duration::from_secs(10);
/// How long last replies get to reach clients that may not be reading.
const FAREWELL: Duration = Duration::from_secs(2);
const DAYS_OF_LOGS: usize = 7;

pub fn run_daemon(home: Home, options: RunDaemon) -> Result<()> {
    if options.detach {
        ado_rpc::leave_session();
    }
    let daemon = Daemon::new(home)?;
    let lock = Handle::from_file(become_the_only_one(&daemon.home)?).or_cannot("hold the lock")?;
    // On a full disk, reading the service matters more than a record of it.
    _ = start_logging(&daemon.home);
    crate::demo::remove_leftovers(&daemon.home);
    tracing::info!(pid = std::process::id(), build = ?ado_rpc::this_build(), "started");
    let runtime = runtime()?;
    let served = runtime.block_on(serve(&daemon, &lock, Duration::from_secs(options.idle_timeout)));
    runtime.shutdown_timeout(FAREWELL);
    tracing::info!(why = ?*daemon.leaving.borrow(), "stopped");
    served
}

fn become_the_only_one(home: &Home) -> Result<File> {
    let lock = Home::open_lock(&home.daemon_lock())?;
    // A client that asks whether a daemon lives holds the lock for an instant.
    for _ in 0..100 {
        if lock.try_lock().is_ok() {
            return Ok(lock);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Err(Error::conflict("a daemon is running already").hint("`ado daemon stop` stops it"))
}

fn start_logging(home: &Home) -> Result<()> {
    std::fs::create_dir_all(home.logs()).or_cannot("open the log")?;
    let files = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .max_log_files(DAYS_OF_LOGS)
        .filename_suffix("log")
        .build(home.logs())
        .or_cannot("open the log")?;
    // Standard error is a file on the same disk, and a complaint that fails there panics.
    let logger = tracing_subscriber::fmt().log_internal_errors(false);
    // Libraries log what servers say, which can be a token said back.
    let only_ours = Targets::new().with_target("ado_", Level::INFO);
    logger.with_writer(files).with_target(false).finish().with(only_ours).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}

async fn serve(daemon: &Arc<Daemon>, lock: &Handle, idle_timeout: Duration) -> Result<()> {
    let home = &daemon.home;
    let holds_lock = || Handle::from_path(home.daemon_lock()).is_ok_and(|file| file == *lock);
    let (connections, hang_up) = (TaskTracker::new(), CancellationToken::new());
    let mut listener = home.listen()?;
    let mut leaving = daemon.leaving.subscribe();
    let mut self_check = interval(SELF_CHECK);
    let mut interrupted = std::pin::pin!(tokio::signal::ctrl_c());
    while leaving.borrow().is_none() {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok(stream) if ado_rpc::is_own(&stream) => {
                    connections.spawn(connection::serve(daemon.clone(), stream, hang_up.child_token()));
                }
                Ok(_) => tracing::warn!("refused another user's connection"),
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(SELF_CHECK).await;
                }
            },
            _ = self_check.tick() => {
                if !holds_lock() {
                    // Its home was removed, and may be another daemon's by now.
                    daemon.leave(Leaving::Stopped);
                } else if daemon.idle_for() >= idle_timeout {
                    daemon.leave(Leaving::Retired);
                } else if !home.is_reachable() {
                    listener = home.listen()?;
                }
            }
            _ = &mut interrupted => daemon.leave(Leaving::Stopped),
            _ = leaving.changed() => {}
        }
    }
    drop(listener);
    if holds_lock() {
        home.withdraw_address();
    }
    daemon.calls.close();
    connections.close();
    if *leaving.borrow() == Some(Leaving::Retired) {
        let _ = timeout(DRAIN, daemon.calls.wait()).await;
    }
    hang_up.cancel();
    daemon.calls.wait().await;
    let _ = timeout(FAREWELL, connections.wait()).await;
    Ok(())
}
