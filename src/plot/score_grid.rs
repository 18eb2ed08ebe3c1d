//! Samples a model's scores on a grid over the scene, from which all decision regions and boundaries are derived.

use super::geometry::{ScenePoint, Segment, clip_to_nonnegative, interpolate};
use crate::config::Tie;
use crate::learn::predict_class;
use crate::types::Label;

/// With more classes, only the decision regions are drawn, without boundaries.
const MAX_OUTLINED_CLASSES: usize = 30;

#[derive(Clone)]
pub struct ScoreGrid {
    /// Cells along each side. One is exact for scores that are linear across the scene.
    cells_per_side: usize,
    /// The number of scores per vertex: 1 for two classes, and otherwise one per class.
    layer_count: usize,
    /// The scores of each vertex, row-major from the bottom left, normalized to [−1, 1].
    scores: Vec<f64>,
    /// The factor that converts a normalized score to a model score.
    scale: f64,
    tie: Tie,
}

impl ScoreGrid {
    /// Samples a grid of `cells_per_side` × `cells_per_side`. `scores_at` returns the scores at a point, divided by `unit`.
    pub fn sample(
        cells_per_side: usize,
        unit: f64,
        tie: Tie,
        mut scores_at: impl FnMut(ScenePoint) -> Vec<f64>,
    ) -> Self {
        let mut scores = Vec::new();
        for row in 0..=cells_per_side {
            for column in 0..=cells_per_side {
                scores.extend(scores_at(locate_corner(cells_per_side, [column, row])));
            }
        }
        let max_magnitude = scores
            .iter()
            .fold(f64::MIN_POSITIVE, |max_magnitude, score| {
                score.abs().max(max_magnitude)
            });
        for score in &mut scores {
            *score /= max_magnitude;
        }
        Self {
            cells_per_side,
            layer_count: scores.len() / (cells_per_side + 1).pow(2),
            scores,
            scale: unit * max_magnitude,
            tie,
        }
    }

    /// Interpolates towards `to` by the fraction `fraction`. Both grids are normalized, so the boundary moves evenly.
    pub fn blend(&self, to: &Self, fraction: f64) -> Self {
        if self.cells_per_side > to.cells_per_side {
            return to.blend(self, 1.0 - fraction);
        }
        let mut blend = to.clone();
        blend.scale = self.scale + (to.scale - self.scale) * fraction;
        for (index, scores) in blend.scores.chunks_exact_mut(to.layer_count).enumerate() {
            let scene_point = locate_corner(
                to.cells_per_side,
                [
                    index % (to.cells_per_side + 1),
                    index / (to.cells_per_side + 1),
                ],
            );
            for (score, source_score) in scores
                .iter_mut()
                .zip(self.interpolate_scores_at(scene_point))
            {
                *score = *score * fraction + source_score * (1.0 - fraction);
            }
        }
        blend
    }

    pub fn is_zero(&self) -> bool {
        self.scores.iter().all(|&score| score == 0.0)
    }

    pub fn find_class_at(&self, scene_point: ScenePoint) -> Option<Label> {
        predict_class(&self.interpolate_scores_at(scene_point), self.tie)
    }

    /// Returns the prediction's lead at `scene_point`, from 0 to about 1: the magnitude of the normalized score, or half the
    /// difference between the top two.
    pub fn compute_lead_at(&self, scene_point: ScenePoint) -> f64 {
        let mut scores = self.interpolate_scores_at(scene_point);
        if self.layer_count == 1 {
            return scores[0].abs();
        }
        scores.select_nth_unstable_by(1, |a, b| b.total_cmp(a));
        (scores[0] - scores[1]) / 2.0
    }

    /// Converts `lead` from model scores to the scale of [`Self::compute_lead_at`].
    pub fn normalize_lead(&self, lead: f64) -> f64 {
        lead / self.scale / if self.layer_count == 1 { 1.0 } else { 2.0 }
    }

    /// Returns the gradient direction of the first layer at the scene's centre.
    pub fn gradient(&self) -> ScenePoint {
        let compute_slope = |scene_point: ScenePoint| {
            self.interpolate_scores_at(scene_point)[0]
                - self.interpolate_scores_at(scene_point.map(|item| -item))[0]
        };
        [[1.0, 0.0], [0.0, 1.0]].map(compute_slope)
    }

    pub fn is_linear(&self) -> bool {
        self.cells_per_side == 1
    }

    /// Returns the segments of the decision boundary.
    pub fn boundary(&self) -> Vec<Segment> {
        self.trace_contour(0.0)
    }

    /// Returns the contour on which the predicted class leads by `lead`, in model scores.
    pub fn trace_contour(&self, lead: f64) -> Vec<Segment> {
        let level = if lead == 0.0 { 0.0 } else { lead / self.scale };
        let mut segments = Vec::new();
        if self.layer_count == 1 {
            segments = self.find_zero_contour(|scores| scores[0] - level);
            if level != 0.0 {
                segments.extend(self.find_zero_contour(|scores| scores[0] + level));
            }
        } else if self.layer_count <= MAX_OUTLINED_CLASSES {
            for first in 0..self.layer_count {
                for second in (0..self.layer_count)
                    .filter(|&second| second > first || second < first && level != 0.0)
                {
                    let pair =
                        self.find_zero_contour(|scores| scores[first] - scores[second] - level);
                    segments.extend(pair.into_iter().filter_map(|segment| {
                        self.clip_to_leading_classes(segment, first, second)
                    }));
                }
            }
        }
        segments
    }

    /// Clips `segment` to where no class other than `first` scores higher than `second`.
    fn clip_to_leading_classes(
        &self,
        mut segment: Segment,
        first: usize,
        second: usize,
    ) -> Option<Segment> {
        let mut ends = segment.map(|end| self.interpolate_scores_at(end));
        for third in (0..self.layer_count).filter(|&third| third != first && third != second) {
            let leads = ends.each_ref().map(|scores| scores[second] - scores[third]);
            let rest = clip_to_nonnegative(segment, leads)?;
            if rest != segment {
                segment = rest;
                ends = segment.map(|end| self.interpolate_scores_at(end));
            }
        }
        Some(segment)
    }

    /// Traces the zero contour of `function` of the scores, by marching squares.
    fn find_zero_contour(&self, function: impl Fn(&[f64]) -> f64) -> Vec<Segment> {
        let mut segments = Vec::new();
        for row in 0..self.cells_per_side {
            for column in 0..self.cells_per_side {
                let corners = [
                    [column, row],
                    [column + 1, row],
                    [column + 1, row + 1],
                    [column, row + 1],
                ];
                let mut values = corners.map(|corner| function(self.get_corner_scores(corner)));
                // A boundary on the viewport's edge gives zeros and one sign. That sign must be positive to be
                // detected.
                if self.is_linear() && values.iter().all(|&value| value <= 0.0) {
                    values = values.map(|value| -value);
                }
                let mut crossings = Vec::new();
                for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                    let fraction = values[from] / (values[from] - values[to]);
                    if (values[from] > 0.0) != (values[to] > 0.0) && fraction.is_finite() {
                        crossings.push(interpolate(
                            locate_corner(self.cells_per_side, corners[from]),
                            locate_corner(self.cells_per_side, corners[to]),
                            fraction,
                        ));
                    }
                }
                segments.extend(crossings.as_chunks::<2>().0);
            }
        }
        segments
    }

    fn get_corner_scores(&self, [column, row]: [usize; 2]) -> &[f64] {
        &self.scores[(row * (self.cells_per_side + 1) + column) * self.layer_count..]
            [..self.layer_count]
    }

    /// Returns each layer's score at `scene_point`, by bilinear interpolation.
    fn interpolate_scores_at(&self, scene_point: ScenePoint) -> Vec<f64> {
        let mut grid_coordinates =
            scene_point.map(|coordinates| (coordinates + 1.0) / 2.0 * self.cells_per_side as f64);
        // Extrapolating a nonlinear score beyond the grid could give the wrong sign.
        if !self.is_linear() {
            grid_coordinates = grid_coordinates
                .map(|coordinates| coordinates.clamp(0.0, self.cells_per_side as f64));
        }
        let [column, row] =
            grid_coordinates.map(|coordinates| (coordinates as usize).min(self.cells_per_side - 1));
        let x_fraction = grid_coordinates[0] - column as f64;
        let y_fraction = grid_coordinates[1] - row as f64;
        let [low, high] = [row, row + 1].map(|row| {
            let left = self.get_corner_scores([column, row]).iter();
            let sides = left.zip(self.get_corner_scores([column + 1, row]));
            sides.map(move |(from, to)| from + (to - from) * x_fraction)
        });
        low.zip(high)
            .map(|(from, to)| from + (to - from) * y_fraction)
            .collect()
    }
}

fn locate_corner(cells_per_side: usize, indexes: [usize; 2]) -> ScenePoint {
    indexes.map(|index| 2.0 * index as f64 / cells_per_side as f64 - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(w1: f64, w2: f64, b: f64) -> Vec<Segment> {
        ScoreGrid::sample(1, 1.0, Tie::Mistake, |[x, y]| vec![w1 * x + w2 * y + b]).boundary()
    }

    fn length(segments: &[Segment]) -> f64 {
        segments
            .iter()
            .map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1]))
            .sum()
    }

    #[test]
    fn edge_case_lines_are_clipped_to_the_scene() {
        assert_eq!(line(2.0, 0.0, 0.0), [[[0.0, -1.0], [0.0, 1.0]]]);
        assert_eq!(line(0.0, -1.0, 0.0), [[[1.0, 0.0], [-1.0, 0.0]]]);
        assert_eq!(line(1.0, 0.0, -1.0), [[[1.0, -1.0], [1.0, 1.0]]]);
        assert!(line(1.0, 1.0, -2.1).is_empty());
        assert!(line(0.0, 0.0, 0.0).is_empty());
    }

    #[test]
    fn a_circle_of_radius_one_half_has_circumference_pi() {
        let circle = ScoreGrid::sample(48, 1.0, Tie::Mistake, |[x, y]| vec![x * x + y * y - 0.25])
            .boundary();
        assert!((length(&circle) - std::f64::consts::PI).abs() < 0.01);
    }

    #[test]
    fn three_classes_meet_in_a_y() {
        // From the centre: straight down, and to the two upper corners.
        let boundary = ScoreGrid::sample(1, 1.0, Tie::Mistake, |[x, y]| vec![x, -x, y]).boundary();
        assert!((length(&boundary) - (1.0 + 2.0 * 2f64.sqrt())).abs() < 1e-9);
    }
}
