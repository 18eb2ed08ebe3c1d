//! The blocking jobs, which read and write files or start a run.

pub(super) mod files;
mod result;

pub use self::files::write_recovery_file;
pub use self::result::{JobResult, PendingAction, Target};
