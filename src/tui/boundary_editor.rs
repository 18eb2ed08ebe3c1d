//! A decision boundary that the user rotates and shifts. Its weights are always round numbers.

use std::f64::consts::{PI, TAU};

use crate::check;
use crate::learn::Problem;
use crate::plot::{Scatter, ScenePoint, ScoreGrid, Viewport};
use crate::types::number::{self, round_up};
use crate::types::{Label, RowSet, Weights};

/// The magnitude of the larger component of `w`. The other is any integer up to it, which gives 40 directions.
const MAX_COMPONENT: f64 = 5.0;
const ROTATION_STEP: f64 = TAU / 40.0;
/// The distance of one shift, in scene units.
const SHIFT_DISTANCE: f64 = 0.05;
const MAX_OFFSET: f64 = 0.95;
/// A drag that starts within this distance of the boundary shifts it. Any other drag rotates it.
const SHIFT_DRAG_DISTANCE: f64 = 0.15;
/// The maximum number of rows per centroid. The initial boundary needs only an estimate.
const MAX_CENTROID_ROWS: usize = 10_000;

#[derive(Clone, Copy)]
pub struct BoundaryEditor {
    viewport: Viewport,
    /// The direction of `w` in the scene. `offset` is the boundary's distance from the scene's centre along it.
    angle: f64,
    offset: f64,
    /// The last mouse position, and whether the drag shifts the boundary instead of rotating it.
    drag_state: Option<(ScenePoint, bool)>,
}

impl BoundaryEditor {
    /// Starts from the boundary of `score_grid`, or from a deliberately poor one if that is outside the viewport.
    pub fn new(score_grid: &ScoreGrid, scatter: &Scatter) -> Self {
        let mut boundary_editor = Self {
            viewport: scatter.viewport,
            angle: 0.0,
            offset: 0.0,
            drag_state: None,
        };
        if let Some([on_line, _]) = score_grid.boundary().first() {
            let [right, up] = score_grid.gradient();
            boundary_editor.angle = up.atan2(right);
            boundary_editor.offset = boundary_editor.project_onto_normal(*on_line);
        } else {
            let [negative, positive] = Label::BOTH.map(|label| compute_centroid(scatter, label));
            boundary_editor.angle =
                (positive[1] - negative[1]).atan2(positive[0] - negative[0]) + PI / 3.0;
            boundary_editor.offset = boundary_editor
                .project_onto_normal([0, 1].map(|axis| negative[axis].midpoint(positive[axis])));
        }
        boundary_editor.angle = (boundary_editor.angle / ROTATION_STEP).round() * ROTATION_STEP;
        boundary_editor
    }

    /// Rotates anticlockwise for positive `steps`.
    pub fn rotate(&mut self, steps: i8) {
        self.angle += f64::from(steps) * ROTATION_STEP;
    }

    /// Shifts upward for positive `steps`, or to the right if the boundary is vertical.
    pub fn shift(&mut self, steps: i8) {
        let [right, up] = self.direction();
        let sign = if up == 0.0 { right } else { up }.signum();
        self.shift_by(f64::from(steps) * SHIFT_DISTANCE * sign);
    }

    fn shift_by(&mut self, distance: f64) {
        self.offset = (self.offset + distance).clamp(-MAX_OFFSET, MAX_OFFSET);
    }

    /// Searches every direction and offset for the boundary with the fewest misclassified rows.
    pub fn move_to_best(&mut self, problem: &Problem) {
        let max_shift_steps = (MAX_OFFSET / SHIFT_DISTANCE) as i32;
        let step_pairs = (0..40).flat_map(|rotation_step| {
            (-max_shift_steps..=max_shift_steps).map(move |shift| (rotation_step, shift))
        });
        let lines = step_pairs.map(|(rotation_step, shift)| Self {
            angle: f64::from(rotation_step) * ROTATION_STEP,
            offset: f64::from(shift) * SHIFT_DISTANCE,
            ..*self
        });
        *self = lines
            .min_by_key(|line| line.find_misclassified_rows(problem).len())
            .unwrap_or(*self);
    }

    pub fn start_drag(&mut self, scene_point: ScenePoint) {
        let is_on_line =
            (self.project_onto_normal(scene_point) - self.offset).abs() < SHIFT_DRAG_DISTANCE;
        self.drag_state = Some((scene_point, is_on_line));
    }

    pub fn drag(&mut self, scene_point: ScenePoint) {
        let Some((last, is_shifting)) = self.drag_state else {
            return;
        };
        if is_shifting {
            self.shift_by(self.project_onto_normal(scene_point) - self.project_onto_normal(last));
        } else {
            self.angle += scene_point[1].atan2(scene_point[0]) - last[1].atan2(last[0]);
        }
        self.drag_state = Some((scene_point, is_shifting));
    }

    fn project_onto_normal(&self, scene_point: ScenePoint) -> f64 {
        scene_point[0] * self.angle.cos() + scene_point[1] * self.angle.sin()
    }

    /// Returns `w` as a point on the perimeter of a square. Equal angles would round to unevenly spaced directions.
    fn direction(&self) -> [f64; 2] {
        let step = (self.angle / ROTATION_STEP).round();
        [step, step - 2.0 * MAX_COMPONENT].map(|step| {
            let from_peak = ((step + 4.0 * MAX_COMPONENT).rem_euclid(8.0 * MAX_COMPONENT)
                - 4.0 * MAX_COMPONENT)
                .abs();
            (2.0 * MAX_COMPONENT - from_peak).clamp(-MAX_COMPONENT, MAX_COMPONENT)
        })
    }

    pub fn weights(&self) -> Weights {
        let [right, up] = self.direction();
        let [half_width, half_height] = self.viewport.half_widths();
        let w = [right, up * round_up(half_width / half_height / 1.5)];
        let boundary_point = self
            .viewport
            .to_data_point([right, up].map(|component| component / right.hypot(up) * self.offset));
        let unit = self.viewport.step(0, 20);
        let b = -((w[0] * boundary_point[0] + w[1] * boundary_point[1]) / unit).round() * unit;
        Weights::from_unit(w.into(), b)
            .map(|value| number::round_to_significant_digits(value, 12).unwrap_or(0.0))
    }

    pub fn find_misclassified_rows(&self, problem: &Problem) -> RowSet {
        check::find_misclassified_rows(problem, self.weights().as_slice())
    }
}

fn compute_centroid(scatter: &Scatter, label: Label) -> ScenePoint {
    let rows = (0..scatter.points.len()).filter(|&row| scatter.points.y(row) == label);
    let rows = rows.take(MAX_CENTROID_ROWS);
    let count = rows.clone().count().max(1) as f64;
    [0, 1].map(|axis| {
        rows.clone()
            .map(|row| scatter.scene_point(row)[axis])
            .sum::<f64>()
            / count
    })
}
