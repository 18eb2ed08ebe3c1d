//! Single-line text prompts and yes/no confirmations.

use std::path::{Path, PathBuf};

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::text_field::TextField;
use crate::tui::draw::text::select_first_fitting;
use crate::tui::jobs::PendingAction;
use crate::types::SafeText;

#[derive(Clone)]
pub enum PromptKind {
    Point,
    Open,
    Save(PendingAction),
}

pub struct Prompt {
    pub purpose: PromptKind,
    pub field: TextField,
}

impl Prompt {
    pub fn new(purpose: PromptKind, text: &str) -> Self {
        Self {
            purpose,
            field: TextField::new(text),
        }
    }

    pub fn title(&self) -> &'static str {
        match self.purpose {
            PromptKind::Point => "add a point: x1 x2 y",
            PromptKind::Open => "open the file at",
            PromptKind::Save(_) => "save as",
        }
    }
}

#[derive(Clone)]
pub enum Confirmation {
    Unsaved(PendingAction),
    Overwrite(PathBuf, PendingAction),
}

impl Confirmation {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Unsaved(_) => "unsaved edits",
            Self::Overwrite(..) => "the file exists",
        }
    }

    pub fn format_line(&self, width: usize) -> Line<'static> {
        let choices = match self {
            Self::Unsaved(_) => [
                "The points have changed. Save them first?".into(),
                "Save the points first?".into(),
            ],
            Self::Overwrite(path, _) => [path, Path::new(path.file_name().unwrap_or_default())]
                .map(|path| format!("Overwrite {}?", SafeText::from(path))),
        };
        select_first_fitting(choices.map(|text: String| text.bold()), width)
    }
}
