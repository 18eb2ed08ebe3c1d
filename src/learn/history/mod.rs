//! The history of a run: a seekable timeline, the checkpoints that it replays from, and the epoch log.

mod checkpoints;
mod log;
mod overview;
mod timeline;
mod visits;

pub use log::Epoch;
pub use timeline::{SeekTarget, Timeline};
pub use visits::LoggedVisit;
