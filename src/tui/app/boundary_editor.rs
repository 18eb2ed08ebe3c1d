//! Input handling for the boundary editor.

use super::App;
use crate::config::{Init, Setting};
use crate::tui::boundary_editor::BoundaryEditor;
use crate::tui::jobs::PendingAction;
use crate::tui::keys::BoundaryAction;
use crate::tui::mode::Mode;
use crate::tui::session::Session;

impl Session {
    /// Enters the boundary editor. The error says why this boundary cannot be moved.
    pub(in crate::tui) fn open_boundary_editor(&mut self) -> Result<(), &'static str> {
        if !self.projection().plane.has_linear_boundary() {
            return Err(
                "Only a straight boundary can be moved: two features, two classes, and no feature map or kernel.",
            );
        }
        self.playback.pause();
        self.view_state.projection.is_by_distance = false;
        self.view_state.projection.plane.axes = [0, 1];
        let scatter = self.build_data_scene().scatter;
        let grid = self
            .projection()
            .plane
            .sample_scores(&self.run().displayed_weights(), scatter.viewport);
        self.mode = Mode::MovingBoundary(BoundaryEditor::new(&grid, &scatter));
        Ok(())
    }
}

impl App {
    pub(super) fn handle_boundary_action(&mut self, action: BoundaryAction) {
        let Some(session) = &mut self.session else {
            return;
        };
        let Mode::MovingBoundary(boundary_editor) = &mut session.mode else {
            return;
        };
        match action {
            BoundaryAction::Turn(steps) => boundary_editor.rotate(steps),
            BoundaryAction::Shift(steps) => boundary_editor.shift(steps),
            BoundaryAction::Start => {
                let mut loaded = session.document.loaded.clone();
                // The edited boundary has its own bias, which stays fixed and replaces the threshold.
                if loaded.config.learning().threshold.is_some() {
                    loaded.set(Setting::Threshold(None));
                    loaded.set(Setting::NoBias(true));
                }
                loaded.set(Setting::Init(Init::from_values(
                    boundary_editor.weights().as_slice(),
                )));
                self.restart(loaded);
            }
            BoundaryAction::Cancel => session.mode = Mode::Playback,
            BoundaryAction::Quit => self.close_document(PendingAction::Quit),
        }
    }
}
