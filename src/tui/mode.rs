//! The interaction modes of a session.

use super::boundary_editor::BoundaryEditor;
use super::editor::Editor;
use super::practice::Practice;

/// The interaction mode. Each mode has its own key bindings.
pub enum Mode {
    Playback,
    Editing(Box<Editor>),
    MovingBoundary(BoundaryEditor),
    Practising(Box<Practice>),
}

impl Mode {
    pub fn editor(&self) -> Option<&Editor> {
        match self {
            Self::Editing(editor) => Some(editor),
            _ => None,
        }
    }

    pub fn practice(&self) -> Option<&Practice> {
        match self {
            Self::Practising(practice) => Some(practice),
            _ => None,
        }
    }

    pub fn editor_mut(&mut self) -> Option<&mut Editor> {
        match self {
            Self::Editing(editor) => Some(editor),
            _ => None,
        }
    }
}
