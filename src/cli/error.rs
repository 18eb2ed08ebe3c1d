//! The error type of a command.

use crate::data::{AmbiguousSchema, Source};
use anyhow::Result;

pub type CommandResult<T = ()> = Result<T, CommandError>;

/// Why a command did not finish.
pub enum CommandError {
    /// The user must choose among the candidate schemas of this source.
    Ambiguous(Source, Box<AmbiguousSchema>),
    Failed(anyhow::Error),
    /// The command has printed its own message, and exits with this status.
    Reported(u8),
}

impl From<anyhow::Error> for CommandError {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}
