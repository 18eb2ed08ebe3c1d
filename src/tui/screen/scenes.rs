//! Builds the plot's scene from the session.

use std::time::Duration;

use super::memo::{ByAddress, Memo};
use crate::config::WeightSelection;
use crate::learn::Problem;
use crate::plot::{Distances, Plane, Role, Scene, ScoreGrid, Viewport};
use crate::theory::Analysis;
use crate::tui::editor::Editor;
use crate::tui::session::Session;
use crate::types::{SafeText, Weights};

/// The capacity of the score grid cache.
const MAX_CACHED_GRIDS: usize = 12;
/// With more rows than this, changes of position are not animated.
const MAX_ANIMATED_ROWS: usize = 20_000;

/// The problem, the indexes of the plotted features, and the viewport.
type PlaneKey = (ByAddress<Problem>, [usize; 2], Viewport);

#[derive(Default)]
pub struct Scenes {
    /// The most recently used come last.
    score_grids: Memo<PlaneKey, Vec<(Weights, ScoreGrid)>>,
    /// The distances for the previous and the current weights, in that order.
    distances: Memo<ByAddress<Problem>, Vec<(Weights, Distances)>>,
    last_drawn: Option<Scene>,
    transition_source: Memo<Duration, Option<Scene>>,
}

impl Scenes {
    pub fn build_boundary_editor_scene(&mut self, session: &Session, weights: &Weights) -> Scene {
        let mut scene = session.build_data_scene();
        scene.set_model(self.get_score_grid(session, weights), weights, 1.0);
        scene.add_normal();
        scene
    }

    /// During a transition, returns `scene` with its rows interpolated from their last drawn positions.
    pub fn apply_transition(&mut self, scene: Scene, session: &Session) -> Scene {
        let row_count = scene.scatter.points.len();
        let mut displayed_scene = scene;
        if let Some((fraction, start_time)) = session
            .transition_progress()
            .zip(session.view_state.projection.transition_start)
            && let Some(from) = self
                .transition_source
                .get(start_time, || self.last_drawn.clone())
            && row_count <= MAX_ANIMATED_ROWS
            && from.scatter.points.labels() == displayed_scene.scatter.points.labels()
        {
            displayed_scene = displayed_scene.interpolate_from(from, fraction);
        }
        self.last_drawn = Some(displayed_scene.clone());
        displayed_scene
    }

    pub fn build_run_scene(&mut self, session: &Session, shows_weight_vector: bool) -> Scene {
        if session.view_state.projection.is_by_distance {
            return self.build_distance_scene(session);
        }
        self.distances = Memo::default();
        let run = session.run();
        let mut scene = session.build_data_scene();
        self.add_guides(&mut scene, session);

        let weights = &run.displayed_weights();
        let grid = self.get_score_grid(session, weights);
        match session.playback.weight_transition() {
            None => scene.set_model(grid, weights, 1.0),
            Some((from, 0.0)) => scene.set_model(self.get_score_grid(session, from), from, 1.0),
            // Zero weights have no boundary to interpolate, so the other boundary grows or shrinks instead.
            Some((from, fraction)) if from.is_zero() => scene.set_model(grid, weights, fraction),
            Some((from, fraction)) if weights.is_zero() => {
                scene.set_model(self.get_score_grid(session, from), from, 1.0 - fraction)
            }
            Some((from, fraction)) => {
                scene.set_model(
                    self.get_score_grid(session, from).blend(&grid, fraction),
                    weights,
                    1.0,
                );
                scene.no_boundary_reason = None;
            }
        }
        scene.add_band(run.options().margin.value);
        if session.view_state.projection.plane.has_linear_boundary() && shows_weight_vector {
            scene.add_normal();
        }
        scene
    }

    /// Adds the reference lines that accompany the current boundary.
    fn add_guides(&mut self, scene: &mut Scene, session: &Session) {
        let run = session.run();
        let viewport = scene.scatter.viewport;
        if let Some(previous) = &session.view_state.previous_result
            && previous.plane.axes == session.view_state.projection.plane.axes
            && previous.plane.is_standardized == session.view_state.projection.plane.is_standardized
        {
            let grid = previous.plane.sample_scores(&previous.weights, viewport);
            scene.add(Role::Previous, grid.boundary());
        }
        let view = &session.view_state.selected.view;
        view.add_guides(scene, session.view_context(), &mut |weights| {
            self.get_score_grid(session, weights)
        });
        if run.options().keep != WeightSelection::Last {
            scene.add(
                Role::Kept,
                self.get_score_grid(session, &run.selected_weights())
                    .boundary(),
            );
            if run.outcome().is_some() {
                scene.add(
                    Role::OldLine,
                    self.get_score_grid(session, run.weights()).boundary(),
                );
            }
        }
    }

    fn get_score_grid(&mut self, session: &Session, weights: &Weights) -> ScoreGrid {
        let viewport = session
            .view_state
            .projection
            .plane
            .compute_viewport(session.document.display().frame);
        let key = (
            ByAddress(session.problem().clone()),
            session.view_state.projection.plane.axes,
            viewport,
        );
        let grids = self.score_grids.get(key, Vec::new);
        let grid = match grids
            .iter()
            .position(|(cached_weights, _)| cached_weights == weights)
        {
            Some(index) => grids.remove(index).1,
            None => session
                .view_state
                .projection
                .plane
                .sample_scores(weights, viewport),
        };
        if grids.len() == MAX_CACHED_GRIDS {
            grids.remove(0);
        }
        grids.push((weights.clone(), grid.clone()));
        grid
    }

    fn build_distance_scene(&mut self, session: &Session) -> Scene {
        let run = session.run();
        let data_scene = &session.build_data_scene();
        let displayed_weights = run.displayed_weights();
        let recent_distances = self
            .distances
            .get(ByAddress(run.problem().clone()), Vec::new);
        if recent_distances
            .last()
            .is_none_or(|(weights, _)| *weights != displayed_weights)
        {
            recent_distances.drain(..recent_distances.len().saturating_sub(1));
            recent_distances.retain(|(_, distances)| distances.len() <= MAX_ANIMATED_ROWS);
            recent_distances.push((displayed_weights, Distances::from_run(run, data_scene)));
        }
        match (&recent_distances[..], session.playback.weight_transition()) {
            ([(weights, before), (_, after)], Some((from, fraction))) if weights == from => {
                before.blend(after, fraction).build_scene(run, data_scene)
            }
            _ => recent_distances[recent_distances.len() - 1]
                .1
                .build_scene(run, data_scene),
        }
    }
}

pub fn build_editor_scene(editor: &Editor, features: &[SafeText]) -> Scene {
    let [x_label, y_label] = [0, 1].map(|axis| features[axis].clone());
    let mut scene = Scene::new(editor.scatter.clone(), x_label, Some(y_label));
    // Use the stale preview until the new one arrives, so that the decision regions do not flicker.
    if let Some(Ok(preview)) = &editor.preview
        && !editor.points().is_empty()
    {
        let weights = preview.run.displayed_weights();
        let grid =
            Plane::new(preview.run.problem()).sample_scores(&weights, editor.scatter.viewport);
        scene.set_model(grid, &weights, 1.0);
    }
    if let Some(preview) = editor.current_preview() {
        scene.add_hulls(
            &preview
                .analysis
                .as_ref()
                .map_or_default(Analysis::witness_rows),
        );
    }
    scene
}
