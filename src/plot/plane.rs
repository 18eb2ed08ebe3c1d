//! Projects a problem onto two of its features.

use std::sync::Arc;

use super::{Role, Scatter, Scene, ScoreGrid, Viewport};
use crate::config::{Frame, Lift};
use crate::learn::{FeatureMap, ModelFamily, Problem};
use crate::types::{FeatureStats, Points, Weights};

/// The maximum number of cells per side of the grid on which a curved boundary is traced.
const CURVE_CELLS: usize = 56;
/// The approximate limit on multiplications for one [`ScoreGrid`].
const SCORE_GRID_BUDGET: usize = 4_000_000;

/// A tight frame has at most the padding of this many rows.
const TIGHT_FRAME_ROW_COUNT: usize = 20;

#[derive(Clone)]
pub struct Plane {
    problem: Arc<Problem>,
    /// The rows before the feature map.
    points: Arc<Points>,
    stats: Vec<FeatureStats>,
    /// Whether `points` are standardized. Otherwise they are in the file's units.
    pub is_standardized: bool,
    /// The feature indexes of the horizontal and vertical axes. They are equal only if there is one feature.
    pub axes: [usize; 2],
    /// Whether the viewport fits the rows with little padding, so that adjacent integer points do not merge.
    pub is_tightly_framed: bool,
}

impl Plane {
    /// Creates a plane in the file's units.
    pub fn new(problem: &Arc<Problem>) -> Self {
        let points = problem.data.points.clone();
        let stats = if Arc::ptr_eq(&points, problem.points()) {
            problem.feature_stats().to_vec()
        } else {
            points.feature_stats()
        };
        Self {
            problem: problem.clone(),
            axes: [0, 1 % stats.len()],
            is_standardized: false,
            is_tightly_framed: false,
            points,
            stats,
        }
    }

    /// Creates a plane in the units used for training, unless a quadratic feature map prevents that.
    pub fn in_training_units(problem: &Arc<Problem>) -> Self {
        let mut plane = Self::new(problem);
        if problem.options.standardize && !plane.has_feature_map() {
            plane.is_standardized = true;
            plane.points = problem.points().clone();
            // Centre the origin, to show how standardization has shifted the rows.
            let symmetrize_stats = |stats: &FeatureStats| FeatureStats {
                min: -stats.max_abs(),
                max: stats.max_abs(),
                mean: 0.0,
            };
            plane.stats = problem
                .feature_stats()
                .iter()
                .map(symmetrize_stats)
                .collect();
        }
        plane
    }

    pub fn feature_count(&self) -> usize {
        self.stats.len()
    }

    fn has_feature_map(&self) -> bool {
        self.problem.options.lift == Lift::Quadratic
    }

    /// Whether the plot shows the boundary only where the other features are at their means.
    pub fn is_slice(&self) -> bool {
        self.feature_count() > 2
    }

    /// Whether the model is one straight line in this plane.
    pub fn has_linear_boundary(&self) -> bool {
        self.feature_count() == 2
            && !self.has_feature_map()
            && self.problem.family() == ModelFamily::Binary
    }

    /// Steps `axis` through the features in increments of `offset`, skipping the feature on the other axis.
    pub fn cycle_axis(&mut self, axis: usize, offset: isize) {
        let feature_count = self.feature_count() as isize;
        loop {
            self.axes[axis] =
                (self.axes[axis] as isize + offset).rem_euclid(feature_count) as usize;
            if self.axes[0] != self.axes[1] {
                return;
            }
        }
    }

    fn vertical_feature(&self) -> Option<usize> {
        (self.feature_count() > 1).then_some(self.axes[1])
    }

    pub fn compute_viewport(&self, frame: Frame) -> Viewport {
        let frame = if self.is_standardized || self.is_tightly_framed {
            Frame::Fit
        } else {
            frame
        };
        let zero_stats = FeatureStats {
            min: 0.0,
            max: 0.0,
            mean: 0.0,
        };
        let y_stats = self
            .vertical_feature()
            .map_or(zero_stats, |feature| self.stats[feature]);
        Viewport::new(
            frame,
            [self.stats[self.axes[0]], y_stats],
            self.points.len().max(if self.is_tightly_framed {
                TIGHT_FRAME_ROW_COUNT
            } else {
                0
            }),
        )
    }

    /// Builds a scene with the rows and any true boundary, but no model.
    pub fn build_scene(&self, frame: Frame) -> Scene {
        let names = &self.problem.data.features;
        let scatter = Scatter {
            points: self.points.clone(),
            x_feature: self.axes[0],
            y_feature: self.vertical_feature(),
            viewport: self.compute_viewport(frame),
        };
        let mut scene = Scene::new(
            scatter,
            names[self.axes[0]].clone(),
            self.vertical_feature()
                .map(|feature| names[feature].clone()),
        );
        if let Some(target) = &self.problem.data.target
            && !self.is_standardized
        {
            let viewport = scene.scatter.viewport;
            let score_grid = ScoreGrid::sample(1, 1.0, self.problem.options.tie, |scene_point| {
                vec![
                    target
                        .first_unit()
                        .score(&self.to_feature_space(viewport.to_data_point(scene_point))),
                ]
            });
            scene.add(Role::Target, score_grid.boundary());
        }
        scene
    }

    /// Converts the plane coordinates `coordinates` to a feature vector, with the other features at their means.
    fn to_feature_space(&self, coordinates: [f64; 2]) -> Vec<f64> {
        let mut x: Vec<f64> = self.stats.iter().map(|stats| stats.mean).collect();
        x[self.axes[1]] = coordinates[1];
        x[self.axes[0]] = coordinates[0];
        x
    }

    /// Samples the scores of `weights` on a grid over `viewport`.
    pub fn sample_scores(&self, weights: &Weights, viewport: Viewport) -> ScoreGrid {
        // With no weight above 1, the scores cannot overflow.
        let unit = weights.max_abs().max(f64::MIN_POSITIVE);
        let scaled_weights = weights.map(|w| w / unit);
        let is_curved = match self.problem.family() {
            ModelFamily::Binary | ModelFamily::Multiclass => self.has_feature_map(),
            ModelFamily::Kernel => true,
        };
        let cells_per_side = if is_curved {
            (SCORE_GRID_BUDGET / self.problem.estimate_point_cost(&scaled_weights))
                .isqrt()
                .clamp(6, CURVE_CELLS)
        } else {
            1
        };
        ScoreGrid::sample(
            cells_per_side,
            unit,
            self.problem.options.tie,
            |scene_point| {
                self.problem.compute_scores_at(
                    &scaled_weights,
                    &self.compute_features_at(viewport.to_data_point(scene_point)),
                )
            },
        )
    }

    /// Returns the model's input at the plane coordinates `coordinates`, after the feature map and scaling.
    fn compute_features_at(&self, coordinates: [f64; 2]) -> Vec<f64> {
        let mut x = self.to_feature_space(coordinates);
        if self.is_standardized {
            return x;
        }
        if self.has_feature_map() {
            x = FeatureMap::map_quadratic([x[0], x[1]]).into();
        }
        x.into_iter()
            .enumerate()
            .map(|(feature, value)| self.problem.feature_map.standardize_value(feature, value))
            .collect()
    }
}
