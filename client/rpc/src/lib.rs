//! Finds, starts and calls the ado daemon. Blocking, so that a client needs no runtime.

pub mod files;

mod cancel;
mod connection;
mod home;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod remote;
mod start;

pub use cancel::Canceller;
pub use home::Home;
pub use os::{is_own, leave_session};
pub use remote::Remote;
pub use start::{bare_command, this_build, this_program};
