//! Key handling for the point editor.

use std::sync::Arc;

use super::App;
use crate::config::Setting;
use crate::data::{TypedRow, parse_class};
use crate::tui::dialogs::{Dialog, Page, Prompt, PromptKind};
use crate::tui::draw::text::to_sentence;
use crate::tui::jobs::PendingAction;
use crate::tui::keys::{self, Edit};
use crate::tui::mode::Mode;
use crate::tui::session::Session;
use crate::types::merge_denominators;

impl App {
    pub(super) fn handle_editor_action(&mut self, action: Edit) {
        let Some(session) = &mut self.session else {
            return;
        };
        let Some(editor) = session.mode.editor_mut() else {
            return;
        };
        let classes = &session.document.loaded.data.classes;
        match (action, editor.marked) {
            (Edit::Move(right, up), _) => editor.move_by([right, up]),
            (Edit::AddClass(label), _) => {
                editor.selected_class = label;
                editor.add(editor.cursor, label);
            }
            (Edit::Add, _) => editor.add(editor.cursor, editor.selected_class),
            (Edit::SelectNextClass, _) => {
                editor.selected_class = classes.next_label(editor.selected_class)
            }
            (Edit::Flip, Some(row)) => {
                editor.relabel(row, classes.next_label(editor.points().y(row)))
            }
            (Edit::Remove, Some(row)) => editor.remove(row),
            (Edit::Flip | Edit::Remove, None) => {
                self.set_status_message("No point is marked; move the cursor nearer to one.")
            }
            (Edit::Clear, _) => editor.clear(),
            (Edit::Undo, _) => {
                if !editor.undo() {
                    self.set_status_message("There is nothing to undo.");
                }
            }
            (Edit::Fit, _) => {
                let frame = session.document.loaded.config.display().frame.other();
                editor.set_frame(frame);
                editor.move_by([0, 0]);
                session.document.loaded.set(Setting::View(frame));
            }
            (Edit::Type, _) => {
                self.dialog = Some(Dialog::Prompt(Prompt::new(PromptKind::Point, "")))
            }
            (Edit::Save | Edit::Run, _) if editor.points().is_empty() => {
                self.set_status_message("There are no points. Add some, or undo with u.")
            }
            (Edit::Save, _) => self.prompt_for_save_path(PendingAction::Stay),
            (Edit::Run, _)
                if Arc::ptr_eq(editor.points(), &session.document.loaded.data.points) =>
            {
                session.mode = Mode::Playback
            }
            (Edit::Run, _) => {
                let edited_data = session.to_edited_data();
                self.restart(edited_data);
            }
            (Edit::Open, _) => self.list_files(),
            (Edit::Help, _) => {
                self.dialog = Some(Dialog::Page(Page::keys(keys::EDITOR_KEYS.help())))
            }
            (Edit::Quit, _) => self.close_document(PendingAction::Quit),
        }
    }

    /// Parses `text` as a point and adds it. The error describes the expected format.
    pub(super) fn add_typed_point(&mut self, text: &str) -> Result<(), String> {
        let Some(Session {
            mode: Mode::Editing(editor),
            document,
            ..
        }) = &mut self.session
        else {
            return Ok(());
        };
        let classes = &document.loaded.data.classes;
        let format_class_name = |label| classes.name_or_sign(label).to_string();
        let names: Vec<String> = classes.labels().map(format_class_name).collect();
        let choices = names.join(" or ");
        let advice = format!(
            "Type two numbers and then {choices}, such as: 3 2.5 {}",
            names[0]
        );
        let row =
            TypedRow::parse(text).map_err(|error| format!("{} {advice}", to_sentence(error)))?;
        if let Some(class) = &row.class {
            editor.selected_class = parse_class(class, classes).ok_or(advice)?;
        }
        editor.add(row.x.map(|scalar| scalar.value), editor.selected_class);
        let data = &mut document.loaded.data;
        data.denominator = row
            .x
            .map(|scalar| scalar.denominator)
            .into_iter()
            .fold(data.denominator, merge_denominators);
        Ok(())
    }
}
