//! The plot of an exercise.

use std::f64::consts::TAU;
use std::sync::Arc;

use crate::check::find_misclassified_rows;
use crate::config::Frame;
use crate::learn::Problem;
use crate::plot::{Plane, Role, Scene, ScoreGrid, Viewport};
use crate::types::{Unit, Weights, max_abs};

const CIRCLE_SEGMENT_COUNT: u32 = 48;

pub struct Figure {
    pub scene: Scene,
    /// The rows to highlight.
    pub marked_rows: Vec<usize>,
    plane: Plane,
}

impl Figure {
    /// Frames the rows as the plot of a run does in practice.
    pub(super) fn new(problem: &Arc<Problem>) -> Self {
        let mut plane = Plane::new(problem);
        plane.is_tightly_framed = true;
        Self {
            scene: plane.build_scene(Frame::Fit),
            marked_rows: Vec::new(),
            plane,
        }
    }

    /// Centres the origin, and shows the rows and every coordinate up to `min_extent`.
    pub(super) fn centred(problem: &Arc<Problem>, min_extent: f64) -> Self {
        let mut figure = Self::new(problem);
        let half_width = max_abs(problem.points().values()).max(min_extent).floor() + 1.0;
        (figure.scene.x_label, figure.scene.y_label) = ("x1".into(), Some("x2".into()));
        figure.scene.scatter.viewport = Viewport([[-half_width, half_width]; 2]);
        figure
    }

    fn sample_scores(&self, weights: &Weights) -> ScoreGrid {
        self.plane
            .sample_scores(weights, self.scene.scatter.viewport)
    }

    /// Draws the boundary and the decision regions of `weights`.
    pub(super) fn set_model(&mut self, weights: &Weights) {
        self.scene
            .set_model(self.sample_scores(weights), weights, 1.0);
    }

    /// Draws the boundary of the student's `numbers`, unless there are none or they equal `solution`.
    pub(super) fn add_answer_boundary(&mut self, numbers: &[f64], solution: &Weights) {
        if !numbers.is_empty() && numbers != solution.as_slice() {
            let weights = Weights::new(solution.feature_count(), numbers.into());
            self.scene
                .add(Role::Answer, self.sample_scores(&weights).boundary());
        }
    }

    /// Highlights the rows that the student's `numbers` misclassify, if there are numbers.
    pub(super) fn mark_misclassified_rows(&mut self, problem: &Problem, numbers: &[f64]) {
        if !numbers.is_empty() {
            self.marked_rows
                .extend(find_misclassified_rows(problem, numbers).iter());
        }
    }

    /// Draws the two lines at `distance` from the boundary of `weights`.
    pub(super) fn add_margin(&mut self, role: Role, weights: &Weights, distance: f64) {
        let lines = self
            .sample_scores(weights)
            .trace_contour(distance.abs() * weights.first_unit().norm());
        self.scene.add(role, lines);
    }

    /// Draws the perpendicular from `row` to the boundary of `unit`, and highlights that row.
    pub(super) fn add_distance(&mut self, unit: Unit, row: usize) {
        self.scene.add_perpendicular(unit, row);
        self.marked_rows.push(row);
    }

    /// Draws the segments between consecutive `points`, which are in data coordinates.
    pub(super) fn add_path(&mut self, role: Role, points: impl IntoIterator<Item = [f64; 2]>) {
        let points = Vec::from_iter(
            points
                .into_iter()
                .map(self.scene.scatter.viewport.mapping()),
        );
        self.scene
            .add(role, points.array_windows().copied().collect());
    }

    /// Draws a circle about the origin.
    pub(super) fn add_circle(&mut self, role: Role, radius: f64) {
        let angles = (0..=CIRCLE_SEGMENT_COUNT)
            .map(|index| TAU * (f64::from(index) / f64::from(CIRCLE_SEGMENT_COUNT) + 0.125));
        self.add_path(
            role,
            angles.map(|angle| [radius * angle.cos(), radius * angle.sin()]),
        );
    }
}
