//! Selects the rows and annotations to highlight in the plot of a run.

use super::{RenderContext, Screen, get_cached_density};
use crate::config::Keyword;
use crate::plot::{Role, Scene};
use crate::tui::session::Session;
use crate::tui::tour::{Card, Element, Tour};

use crate::tui::draw::Pane;
use crate::tui::panes::plot::{Caveat, Density, Plot};

/// The maximum number of a batch's mistakes to highlight. More would obscure the plot.
const MAX_MARKED_ROWS: usize = 500;

impl Screen {
    pub(super) fn draw_plot(&mut self, pane: &mut Pane, context: RenderContext) {
        let RenderContext {
            app,
            session,
            layout,
        } = context;
        let run = session.run();
        let problem = run.problem();
        let question = session.pending_question();
        let projection = session.projection();
        let overlay = session
            .view_state
            .selected
            .view
            .build_overlay(session.view_context(), layout.view.height);
        let mut scene = if question.is_none_or(|question| question.shows_boundary) {
            self.scenes
                .build_run_scene(session, !overlay.hides_weight_vector)
        } else {
            session.build_data_scene()
        };
        let card = app.tour.as_ref().map(Tour::card);
        if let Some(card) = card {
            annotate_for_card(&mut scene, card, session);
        }
        let density = get_cached_density(&mut self.density, &scene, layout);
        let scene = self.scenes.apply_transition(scene, session);
        let has_every_row = scene.scatter.points.len() == problem.points().len();
        let is_slice = projection.plane.is_slice() && !projection.is_by_distance;

        let mut predictions = None;
        if matches!(density, Density::Markers(_))
            && run.is_quick_to_score()
            && has_every_row
            && scene
                .score_grid
                .as_ref()
                .is_some_and(|score_grid| !score_grid.is_zero())
        {
            predictions = match session.playback.weight_transition() {
                // During a transition, a row's prediction changes when the boundary crosses it.
                Some(_) if !is_slice => {
                    let rows = 0..problem.points().len();
                    Some(
                        rows.map(|row| scene.find_region_class_at(scene.scatter.scene_point(row)))
                            .collect(),
                    )
                }
                _ => session
                    .playback
                    .current_evaluation()
                    .and_then(|evaluation| Some(evaluation.predictions()?.to_vec())),
            };
        }
        let is_marking =
            has_every_row && !session.playback.is_fast_forwarding() && run.outcome().is_none();
        let current = match run.batch_gradient() {
            _ if question.is_some() => Vec::from_iter(question.map(|question| question.row)),
            _ if !is_marking => Vec::new(),
            Some((mistakes, _)) if !mistakes.is_empty() => {
                mistakes.iter().take(MAX_MARKED_ROWS).collect()
            }
            _ => Vec::from_iter(run.last_visit().map(|visit| visit.row)),
        };
        let plot = Plot {
            scene: &scene,
            density,
            classes: problem.data.display_classes(),
            theme: app.theme(),
            predictions: predictions.as_deref(),
            current: &current,
            shows_x: card.map_or(overlay.shows_row_vector, |card| {
                card.shows.contains(&Element::Vectors)
            }) && !projection.is_by_distance
                && session.transition_progress().is_none(),
            numbered: if has_every_row {
                &overlay.numbered_rows
            } else {
                &[]
            },
            updates: overlay.update_counts.filter(|_| has_every_row),
            selected_weights_name: &problem.options.keep.text(),
            caveat: if is_slice {
                Some(Caveat::Slice {
                    feature_count: projection.plane.feature_count(),
                })
            } else if has_every_row {
                projection
                    .plane
                    .is_standardized
                    .then_some(Caveat::Standardized)
            } else {
                Some(Caveat::SampledRows)
            },
            cursor: None,
        };
        pane.at(layout.plot).draw(plot);
    }
}

/// Removes from `scene` what `card` has not introduced, and adds what it refers to.
pub(super) fn annotate_for_card(scene: &mut Scene, card: &Card, session: &Session) {
    scene.no_boundary_reason = None;
    scene.strokes.retain(|(role, _)| *role != Role::Normal);
    if card.shows.contains(&Element::Vectors) {
        let weights = session.playback.weight_transition().map_or(
            session.run().weights().clone(),
            |(from, fraction)| {
                from.zip_with(session.run().weights(), |old, new| {
                    old + (new - old) * fraction
                })
            },
        );
        let ends = [&[0.0; 2], weights.first_unit().w].map(|end| scene.scatter.to_scene_point(end));
        scene.add(Role::Normal, vec![ends]);
    }
    if let Some(x) = card.point {
        scene.add_new_point(x);
    }
}
