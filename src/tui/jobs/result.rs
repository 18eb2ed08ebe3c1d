//! The results of blocking jobs, and the actions that wait for them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::data::Source;
use crate::exercise::ExerciseId;
use crate::tui::session::Session;
use crate::tui::start::Start;
use crate::types::Points;

pub enum JobResult {
    Files(Vec<PathBuf>),
    Opened(Start),
    Restarted(Box<Session>),
    Saved {
        path: PathBuf,
        points: Arc<Points>,
        then: PendingAction,
    },
    FileExists {
        path: PathBuf,
        then: PendingAction,
    },
}

/// The data source to open.
#[derive(Clone, Debug)]
pub enum Target {
    Listed(Source),
    Typed(String),
}

/// The action to run once unsaved edits have been saved or discarded.
#[derive(Clone, Debug)]
pub enum PendingAction {
    Stay,
    Quit,
    Open(Target),
    /// A card of the tour.
    Card(usize),
    Exercise(ExerciseId),
}
