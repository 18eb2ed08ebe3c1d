//! The initial state of the interface.

use super::session::Session;
use crate::data::{AmbiguousSchema, Inference};
use crate::setup::{PendingImport, Setup};

pub enum Start {
    Playback(Box<Setup>),
    Tour,
    Practice(Box<Session>),
    /// The schema is ambiguous, so the user must first select columns or classes.
    Choose(Box<PendingImport>, Box<AmbiguousSchema>),
}

impl Start {
    /// An ambiguous schema opens the chooser.
    pub fn open(import: PendingImport) -> anyhow::Result<Self> {
        match import.request.load(&import.table)? {
            Inference::Resolved(loaded) => {
                drop(import);
                Ok(Self::Playback(Box::new(Setup::new(loaded)?)))
            }
            Inference::Ambiguous(ambiguous) => Ok(Self::Choose(Box::new(import), ambiguous)),
        }
    }
}
