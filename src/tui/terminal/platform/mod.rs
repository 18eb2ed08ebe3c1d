//! Platform-specific code for Unix and Windows: key input, signals, raw mode and suspension.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use self::system::*;
pub use super::event::Received;
