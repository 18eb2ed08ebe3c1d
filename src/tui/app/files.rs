//! Opens, saves and closes datasets without losing unsaved edits.

use std::path::{Path, PathBuf};

use super::{App, Effect};
use crate::setup::LoadedData;
use crate::tui::dialogs::{Confirmation, Dialog, Prompt, PromptKind};
use crate::tui::jobs::{JobResult, PendingAction, files};

impl App {
    /// Returns the edited dataset if it has unsaved changes. An empty dataset cannot be saved, so edits are first
    /// undone until it has points again.
    pub fn unsaved_edits(&mut self) -> Option<LoadedData> {
        let session = self.session.as_mut()?;
        if let Some(editor) = session.mode.editor_mut() {
            while editor.points().is_empty() && editor.undo() {}
        }
        session
            .has_unsaved_edits()
            .then(|| session.to_edited_data())
    }

    /// Runs `then`, after a confirmation if there are unsaved edits.
    pub(super) fn close_document(&mut self, then: PendingAction) {
        if self.unsaved_edits().is_some() {
            self.dialog = Some(Dialog::Confirm(Confirmation::Unsaved(then)));
        } else {
            self.run_pending_action(then);
        }
    }

    pub(super) fn run_pending_action(&mut self, then: PendingAction) {
        match then {
            PendingAction::Stay => {}
            PendingAction::Card(index) => self.show_card(index),
            PendingAction::Exercise(id) => self.start_exercise(id),
            PendingAction::Quit => self.effect = Some(Effect::Quit { discards: true }),
            PendingAction::Open(target) => {
                let flags = self.display_flags.clone();
                self.start_blocking_job("opening", || files::open(target, flags));
            }
        }
    }

    /// Handles Ctrl-C. A second one quits without confirmation, and unsaved edits go to a recovery file.
    pub(super) fn interrupt(&mut self) {
        self.cancel_blocking_job();
        match self.dialog {
            Some(Dialog::Confirm(Confirmation::Unsaved(_))) => {
                self.effect = Some(Effect::Quit { discards: false })
            }
            _ => self.close_document(PendingAction::Quit),
        }
    }

    pub(super) fn prompt_for_save_path(&mut self, then: PendingAction) {
        let Some(session) = &self.session else { return };
        self.prompt_to_save(&session.to_edited_data().save_path(), then);
    }

    fn prompt_to_save(&mut self, path: &Path, then: PendingAction) {
        let prompt = Prompt::new(PromptKind::Save(then), &path.to_string_lossy());
        self.dialog = Some(Dialog::Prompt(prompt));
    }

    /// Starts saving to `path`. The prompt stays open, so that the user can correct the path after an error.
    pub(super) fn save(&mut self, path: PathBuf, overwrites: bool, then: PendingAction) {
        let Some(session) = &self.session else { return };
        let edited_data = session.to_edited_data();
        self.prompt_to_save(&path, then.clone());
        self.start_blocking_job("saving", move || {
            files::save(edited_data, path, overwrites, then)
        });
    }

    pub(super) fn list_files(&mut self) {
        self.start_blocking_job("listing", || Ok(JobResult::Files(files::list_data_files())));
    }
}
