//! Key handling for the dialogs.

use super::App;
use crate::exercise::TopicSet;
use crate::tui::dialogs::{Confirmation, Dialog, Form, Prompt, PromptKind, move_index};
use crate::tui::draw::text::to_sentence;
use crate::tui::jobs::{PendingAction, Target, files};
use crate::tui::keys::{Input, Menu};
use crate::tui::layout::Layout;
use crate::tui::tour;

impl App {
    pub(super) fn handle_in_dialog(&mut self, mut dialog: Dialog, input: Input) {
        let action = input.key().and_then(|key| dialog.keys().find_action(key));
        match (&mut dialog, action) {
            (_, Some(Menu::Cancel)) => return,
            (_, Some(Menu::Quit)) => return self.close_document(PendingAction::Quit),
            (Dialog::Page(page), Some(Menu::Move(offset))) => {
                page.scroll(offset, Layout::new(self.size))
            }
            (Dialog::Page(page), Some(Menu::Accept)) => {
                self.dialog = page.next().map(Dialog::Page);
                return;
            }
            // Any other key closes the page and is dispatched, so that keys can be tried from the help.
            (Dialog::Page(_), _) => return self.dispatch(input),
            (Dialog::Chapters(cursor), Some(Menu::Move(offset))) => {
                *cursor = move_index(*cursor, offset, tour::list_chapters().count())
            }
            (Dialog::Chapters(cursor), Some(Menu::Accept)) => {
                let (first, _) = tour::list_chapters().nth(*cursor).unwrap_or_default();
                return self.close_document(PendingAction::Card(first));
            }
            (Dialog::Topics(cursor), Some(Menu::Move(offset))) => {
                *cursor = move_index(*cursor, offset, TopicSet::list_all().count())
            }
            (Dialog::Topics(cursor), Some(Menu::Accept)) => {
                let id =
                    self.select_new_exercise(TopicSet::list_all().nth(*cursor).unwrap_or_default());
                return self.close_document(PendingAction::Exercise(id));
            }
            (Dialog::Open(picker), Some(Menu::Move(offset))) => picker.move_by(offset),
            (Dialog::Open(_), Some(Menu::Type)) => {
                dialog = Dialog::Prompt(Prompt::new(PromptKind::Open, ""))
            }
            (Dialog::Open(picker), Some(Menu::Accept)) => {
                self.close_document(PendingAction::Open(Target::Listed(picker.selected())))
            }
            (Dialog::Open(picker), _) => picker.jump_to_initial(&input),
            (Dialog::Choose(chooser), Some(Menu::Move(offset))) => chooser.move_by(offset),
            (Dialog::Choose(chooser), Some(Menu::Change(offset))) => chooser.switch_list(offset),
            (Dialog::Choose(chooser), Some(Menu::Pick)) => chooser.toggle_selection(),
            (Dialog::Choose(chooser), Some(Menu::Accept)) => match chooser.to_import() {
                Ok(import) => self.start_blocking_job("opening", || files::load(import)),
                Err(reason) => self.set_status_message(reason),
            },
            (Dialog::Choose(chooser), _) => chooser.jump_to_initial(&input),
            (Dialog::Settings(form), Some(Menu::Move(offset))) => form.move_by(offset),
            (Dialog::Settings(form), Some(Menu::Change(offset))) if !form.is_typing() => {
                form.step_value(offset)
            }
            (Dialog::Settings(form), Some(Menu::Accept)) => self.apply_settings(form),
            (Dialog::Settings(form), _) => form.handle_text_input(&input),
            (Dialog::Prompt(prompt), Some(Menu::Accept)) => self.submit_prompt(prompt),
            (Dialog::Prompt(prompt), _) => prompt.field.handle_key(&input),
            (Dialog::Confirm(confirmation), Some(reply)) => {
                return self.handle_confirmation(confirmation.clone(), reply == Menu::Accept);
            }
            _ => {}
        }
        match &dialog {
            Dialog::Open(picker) => self.last_file = picker.cursor,
            Dialog::Settings(form) => self.last_setting = form.selected(),
            _ => {}
        }
        // The dialog stays open while its job runs, so that the user can correct the input after an error.
        self.dialog.get_or_insert(dialog);
    }

    fn apply_settings(&mut self, form: &Form) {
        let Some(session) = &self.session else { return };
        let mut loaded = session.document.loaded.clone();
        match form.write_into(&mut loaded.config) {
            Ok(()) => self.restart(loaded),
            Err(invalid) => self.message = Some(to_sentence(&invalid.format_for_screen())),
        }
    }

    fn submit_prompt(&mut self, prompt: &mut Prompt) {
        let text = prompt.field.value().trim().to_owned();
        if text.is_empty() {
            return;
        }
        match prompt.purpose.clone() {
            PromptKind::Point => match self.add_typed_point(&text) {
                Ok(()) => *prompt = Prompt::new(PromptKind::Point, ""),
                Err(advice) => self.message = Some(advice),
            },
            PromptKind::Open => self.close_document(PendingAction::Open(Target::Typed(text))),
            PromptKind::Save(then) => self.save(text.into(), false, then),
        }
    }

    fn handle_confirmation(&mut self, confirmation: Confirmation, is_yes: bool) {
        match (confirmation, is_yes) {
            (Confirmation::Overwrite(path, then), true) => self.save(path, true, then),
            (Confirmation::Overwrite(_, then), false) | (Confirmation::Unsaved(then), true) => {
                self.prompt_for_save_path(then)
            }
            (Confirmation::Unsaved(then), false) => self.run_pending_action(then),
        }
    }
}
