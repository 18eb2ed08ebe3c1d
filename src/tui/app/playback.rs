//! Key handling for playback.

use std::time::Duration;

use super::App;
use crate::config::{Frame, OptionId, Setting};
use crate::learn::SeekTarget;
use crate::plot::Viewport;
use crate::tui::dialogs::{Dialog, Form, Page, move_index};
use crate::tui::editor::Editor;
use crate::tui::jobs::PendingAction;
use crate::tui::keys::PlaybackAction;

use crate::tui::mode::Mode;

impl App {
    pub(super) fn handle_playback_action(&mut self, action: PlaybackAction) {
        let layout = self.layout();
        let is_ascii = self.theme().is_ascii();
        let Some(session) = &mut self.session else {
            return;
        };
        session.view_state.introduction_end_time = Duration::ZERO;
        if matches!(
            action,
            PlaybackAction::Step(..) | PlaybackAction::ToEnd | PlaybackAction::Reset
        ) {
            session.view_state.log.last_epoch = None;
        }
        if matches!(
            action,
            PlaybackAction::Fit | PlaybackAction::Distance | PlaybackAction::Turn { .. }
        ) {
            session.view_state.projection.transition_start = Some(self.now);
        }
        match action {
            PlaybackAction::PlayPause
                if session.playback.is_playing() || session.playback.is_seeking() =>
            {
                session.playback.pause()
            }
            PlaybackAction::PlayPause => {
                session.playback.play();
                if !session.playback.is_playing() {
                    self.set_status_message("The run is over. r returns to the initial weights.");
                }
            }
            PlaybackAction::Step(unit, by) => session.playback.step(unit, by),
            PlaybackAction::ToEnd => session.playback.pause_and_seek(SeekTarget::End),
            PlaybackAction::Reset => {
                session.playback.pause_and_seek(SeekTarget::Visit(0));
                session.playback.pause();
            }
            PlaybackAction::Faster | PlaybackAction::Slower => {
                let speed = session.document.config().get(OptionId::Speed);
                session
                    .document
                    .loaded
                    .set(speed.stepped(action == PlaybackAction::Faster));
                session
                    .playback
                    .set_speed(session.document.display().speed.value);
            }
            PlaybackAction::Show(index) => session.view_state.selected.select(index),
            PlaybackAction::NextView(offset) => session
                .view_state
                .selected
                .select_next(offset, &session.document.problem),
            PlaybackAction::Scroll(offset) => {
                let run = session.playback.run();
                if let Some(layout) = layout
                    && !session
                        .view_state
                        .selected
                        .view
                        .scroll(offset, run, layout.view.height)
                {
                    session
                        .view_state
                        .log
                        .scroll_epochs(offset, run, layout.epochs_in_log());
                }
            }
            PlaybackAction::OtherWeights(by) => {
                let first = session.view_state.log.first_weight.unwrap_or(0);
                session.view_state.log.first_weight = Some(move_index(
                    first,
                    by,
                    session.problem().reported_value_count(),
                ));
            }
            PlaybackAction::Fit => {
                let frame = session.document.display().frame.other();
                session.document.loaded.set(Setting::View(frame));
                session.view_state.projection.is_by_distance = false;
                if frame == Frame::Box
                    && session.view_state.projection.plane.compute_viewport(frame) != Viewport::BOX
                {
                    self.set_status_message(
                        "Some points lie outside the [-10,10] box, so the view stays fitted.",
                    );
                }
            }
            PlaybackAction::Distance => {
                session.view_state.projection.is_by_distance =
                    !session.view_state.projection.is_by_distance
            }
            PlaybackAction::Turn { .. }
                if session.view_state.projection.plane.feature_count() <= 2 =>
            {
                self.set_status_message("There are no other features to plot.")
            }
            PlaybackAction::Turn { axis, by } => {
                session.view_state.projection.plane.cycle_axis(axis, by);
                session.view_state.projection.is_by_distance = false;
            }
            PlaybackAction::Tour => self.close_document(PendingAction::Card(self.last_card_index)),
            PlaybackAction::Practice => self.start_practice(),
            PlaybackAction::MoveBoundary => {
                if let Err(reason) = session.open_boundary_editor() {
                    self.set_status_message(reason);
                }
            }
            PlaybackAction::Open => self.list_files(),
            PlaybackAction::Edit => match session.problem().data.features.len() {
                2 => {
                    session.playback.pause();
                    let editor =
                        Editor::new(session.points().clone(), session.document.display().frame);
                    session.mode = Mode::Editing(Box::new(editor));
                }
                feature_count => self.set_status_message(&format!(
                    "Only data of 2 features can be edited, and these have {feature_count}."
                )),
            },
            PlaybackAction::Settings => {
                let form = Form::new(
                    session.document.config(),
                    session.problem(),
                    self.last_setting,
                );
                self.dialog = Some(Dialog::Settings(form));
            }
            PlaybackAction::About => self.dialog = Some(Dialog::Page(Page::about(session))),
            PlaybackAction::Ascii => self.ascii_override = Some(!is_ascii),
            PlaybackAction::Help => self.dialog = Some(Dialog::Page(Page::help())),
            PlaybackAction::Quit => self.close_document(PendingAction::Quit),
        }
    }
}
