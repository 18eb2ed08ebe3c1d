//! Plots each row at its signed distance from the decision boundary, which shows class separation in any dimension.

use std::sync::Arc;

use super::{Role, Scatter, Scene, ScoreGrid, Viewport};
use crate::learn::{ModelFamily, Run};
use crate::types::number::round_up;
use crate::types::{Points, Rng, Unit};

/// The approximate limit on multiplications for the distances. Above it, the rows are subsampled.
const MAX_MULTIPLICATIONS: usize = 12_000_000;
/// A subsample of this size fills any plot, and a larger one would be memory-bound.
const MAX_SAMPLE_ROWS: usize = 200_000;

pub struct Distances {
    /// Each row's signed distance and vertical coordinate: a feature for 2-D data, and otherwise the row number.
    points: Arc<Points>,
    max_distance: f64,
}

impl Distances {
    /// `plane` is the feature-space scene, which supplies the vertical coordinate for 2-D data.
    pub fn from_run(run: &Run, plane: &Scene) -> Self {
        let points = run.points();
        let mut stride = run.scoring_cost().div_ceil(MAX_MULTIPLICATIONS);
        if stride > 1 {
            stride = stride.max(points.len() / MAX_SAMPLE_ROWS);
        }
        let norm = match run.problem().family() {
            ModelFamily::Binary | ModelFamily::Multiclass => run
                .displayed_weights()
                .units()
                .map(Unit::norm)
                .fold(0.0, f64::max),
            ModelFamily::Kernel => 1.0,
        };
        let mut projected_points = Points::with_capacity(2, points.len() / stride + 1);
        run.snapshot_displayed_model().for_each_score(
            sample_rows(points.len(), stride),
            |row, score| {
                let distance = score / norm;
                projected_points.push(
                    [
                        if distance.is_finite() { distance } else { 0.0 },
                        if has_vertical_feature(plane) {
                            plane.scatter.points.x(row)[plane.scatter.y_feature.unwrap_or(0)]
                        } else {
                            (row + 1) as f64
                        },
                    ],
                    points.y(row),
                );
            },
        );
        Self::new(projected_points)
    }

    fn new(points: Points) -> Self {
        let max_distance = points.rows().map(|(x, _)| x[0].abs()).fold(0.0, f64::max);
        Self {
            points: Arc::new(points),
            max_distance,
        }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// Interpolates each row's distance towards `to` by the fraction `fraction`.
    pub fn blend(&self, to: &Self, fraction: f64) -> Self {
        let rows = self
            .points
            .rows()
            .zip(to.points.rows())
            .map(|((from, y), (to, _))| {
                ([from[0] * (1.0 - fraction) + to[0] * fraction, to[1]], y)
            });
        Self::new(Points::from_rows(2, rows))
    }

    pub fn build_scene(&self, run: &Run, plane: &Scene) -> Scene {
        let problem = run.problem();
        let half_width = if self.max_distance > 1e-300 {
            round_up(self.max_distance).min(f64::MAX)
        } else {
            1.0
        };
        let (y_range, y_label) = if has_vertical_feature(plane) {
            (plane.scatter.viewport.0[1], plane.y_label.clone())
        } else {
            (
                [0.0, (problem.points().len() + 1) as f64],
                Some("row".into()),
            )
        };
        let viewport = Viewport([[-half_width, half_width], y_range]);
        let name = problem.operations().terms().distance_label;
        let mut scene = Scene::new(
            Scatter::from_first_features(self.points.clone(), viewport),
            name.into(),
            y_label,
        );
        let weights = &run.displayed_weights();
        let score_grid = ScoreGrid::sample(1, 1.0, problem.options.tie, |[right, _]| {
            vec![if weights.has_boundary() {
                right
            } else {
                weights.first_unit().b
            }]
        });
        if problem.data.classes.is_binary() {
            scene.set_model(score_grid, weights, 1.0);
        } else {
            scene.add(Role::Line, score_grid.boundary());
        }
        scene
    }
}

/// Samples one row from each block of `stride` rows, deterministically. A fixed step could miss a class if the classes
/// alternate.
fn sample_rows(row_count: usize, stride: usize) -> impl Iterator<Item = usize> {
    let mut rng = Rng::new(0, 0);
    let chunk_starts = (0..row_count).step_by(stride);
    chunk_starts.map(move |first| first + rng.next_index(stride.min(row_count - first)))
}

fn has_vertical_feature(plane: &Scene) -> bool {
    plane.scatter.points.feature_count() == 2
}
