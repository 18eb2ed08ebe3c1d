//! Renders the practice, boundary editor and point editor modes.

use crate::exercise::ExerciseId;
use ratatui::layout::Rect;
use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::widgets::Clear;

use super::plot::annotate_for_card;
use super::{RenderContext, Screen, draw_log, get_cached_density, scenes};
use crate::report::messages;
use crate::tui::boundary_editor::BoundaryEditor;
use crate::tui::draw::Pane;
use crate::tui::editor::Editor;
use crate::tui::palette::{DIM, LINE};
use crate::tui::panes::plot::{Density, MAX_NUMBERED_ROWS, Plot};
use crate::tui::panes::{editing, practice};
use crate::tui::practice::{Feedback, Practice};
use crate::tui::views;

impl Screen {
    pub(super) fn draw_practice(
        &mut self,
        pane: &mut Pane,
        context: RenderContext,
        practice: &Practice,
    ) {
        let RenderContext {
            app,
            session,
            layout,
        } = context;
        let run = session.run();
        match practice.build_figure() {
            Some(figure) => {
                let density = get_cached_density(&mut self.density, &figure.scene, layout);
                let data = &session.problem().data;
                let plot = Plot {
                    current: &figure.marked_rows,
                    numbered: &Vec::from_iter(0..data.points.len().min(MAX_NUMBERED_ROWS + 1)),
                    ..Plot::new(&figure.scene, density, data.display_classes(), pane.theme)
                };
                pane.at(layout.plot).draw(plot);
            }
            None => self.draw_plot(pane, context),
        }
        let prompt =
            practice::format_prompt(&pane.at(layout.status), practice, run, app.tour.is_some());
        if !layout.side.is_empty() {
            practice::draw_side(pane.at(layout.panes), practice, run, layout.card.is_empty());
        } else if practice.pending_visit().is_none() || practice.feedback != Feedback::None {
            // A narrow window has no side panes, so they are drawn over the plot when the student needs them.
            let mut body = pane.at(layout.body);
            body.take_bottom(prompt.len());
            practice::draw_side(body, practice, run, true);
        }
        if practice.is_over() && practice.exam_id().is_some_and(ExerciseId::is_last_of_set) {
            pane.at(Rect {
                x: 0,
                width: layout.plot.right(),
                ..layout.plot
            })
            .draw(Clear);
            practice::draw_exam_results(pane.at(layout.plot), practice);
        }
        // In a small window, the prompt overlaps the bottom of the plot.
        pane.at(layout.status).write_overlay(prompt);
    }

    /// Draws the boundary editor, and returns the number of misclassified rows.
    pub(super) fn draw_boundary_editor(
        &mut self,
        pane: &mut Pane,
        context: RenderContext,
        boundary_editor: &BoundaryEditor,
    ) -> usize {
        let RenderContext {
            app,
            session,
            layout,
        } = context;
        let problem = session.problem();
        let weights = boundary_editor.weights();
        let mut scene = self.scenes.build_boundary_editor_scene(session, &weights);
        if let Some(tour) = &app.tour {
            annotate_for_card(&mut scene, tour.card(), session);
        }
        let misclassified_rows = boundary_editor.find_misclassified_rows(problem);
        let density = get_cached_density(&mut self.density, &scene, layout);
        let has_markers = matches!(density, Density::Markers(_));
        let predictions =
            has_markers.then(|| problem.predict_from_misclassified(&weights, &misclassified_rows));
        let first_misclassified = misclassified_rows.iter().next();
        let plot = Plot {
            predictions: predictions.as_deref(),
            current: first_misclassified.as_slice(),
            ..Plot::new(&scene, density, problem.data.display_classes(), pane.theme)
        };
        pane.at(layout.plot).draw(plot);
        if app.tour.is_some() {
            return misclassified_rows.len();
        }
        draw_log(pane, context);
        let mut view_pane = pane.at(layout.view);
        session
            .view_state
            .selected
            .draw_frame(&mut view_pane, problem);
        views::boundary_editor::draw(view_pane, problem, &weights, &misclassified_rows);

        let equation = messages::format_equation(weights.first_unit(), &problem.data.features, 2);
        let mouse_hint =
            "With the mouse, drag the boundary to shift it, or the background to rotate it.";
        let lines = vec![
            line!["boundary: ".fg(DIM), equation.fg(LINE)],
            mouse_hint.fg(DIM).into(),
        ];
        pane.at(layout.status).write(lines);
        misclassified_rows.len()
    }

    pub(super) fn draw_editor(&mut self, pane: &mut Pane, context: RenderContext, editor: &Editor) {
        let RenderContext {
            session, layout, ..
        } = context;
        let classes = session.problem().data.display_classes();
        let scene = scenes::build_editor_scene(editor, &session.problem().data.features);
        let density = get_cached_density(&mut self.density, &scene, layout);
        let has_markers = matches!(density, Density::Markers(_));
        let preview = editor.current_preview().filter(|_| has_markers);
        let predictions =
            preview.map(|preview| preview.run.snapshot_displayed_model().predict_rows());
        let plot = Plot {
            predictions: predictions.as_deref(),
            current: editor.marked.as_slice(),
            numbered: &editor.witness_rows(),
            cursor: Some(editor.scatter.viewport.mapping()(editor.cursor)),
            ..Plot::new(&scene, density, classes, pane.theme)
        };
        pane.at(layout.plot).draw(plot);
        editing::draw_side(pane.at(layout.panes), editor);
        editing::draw_status(pane.at(layout.status), editor, classes);
    }
}
