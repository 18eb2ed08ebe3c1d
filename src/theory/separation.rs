//! Finds a separator or a witness, and checks it against the rows.

use super::budget::Budget;
use super::hull::{self, Coordinates, Hull};
use super::wolfe::find_nearest_point;
use super::{Analysis, MaxMarginSeparator, Separable, Witness};
use crate::types::{FeatureStats, Points, Unit, Weights, dot, parallel};

/// Decides whether `points` are strictly linearly separable. Without `has_bias`, the boundary passes through the
/// origin. Returns `None` if `budget` is exhausted.
pub fn analyze(points: &Points, has_bias: bool, budget: Budget) -> Option<Analysis> {
    let stats = points.feature_stats();
    let radius = compute_radius(points, &stats, has_bias);
    let search = Search {
        points,
        stats: &stats,
        has_bias,
        radius,
        budget,
    };
    // Translating and scaling the features preserves separability, so the search uses normalized coordinates.
    let hull = Hull::signed(points, Coordinates::normalized(&stats, has_bias));
    let nearest = find_nearest_point(&hull, 0.5, budget)?;
    let separator = hull.coordinates.to_weights(&nearest.point);
    if search.is_separated_by(separator.first_unit()) {
        let separating_unit = separator.first_unit();
        let (max_margin_separator, gamma) = match budget {
            Budget::Quick => (None, None),
            Budget::Full(_) => {
                let is_large = points.values().len() > 10_000;
                parallel::join_if(
                    is_large,
                    || search.find_max_margin_separator(),
                    || search.find_max_gamma(),
                )
            }
        };
        // If the optimal margin was not found, the known separator's margin still gives a valid bound.
        let gamma = search
            .compute_gamma(separating_unit)
            .max(gamma.unwrap_or(0.0));
        let separable = Separable {
            max_margin_separator,
            radius,
            gamma,
        };
        return Some(Analysis::Separable(separable));
    }
    let vertices = nearest
        .corral
        .iter()
        .filter(|vertex| vertex.coefficient > 1e-15);
    let mut witness: Witness = vertices
        .map(|item| (item.rows[0], item.coefficient))
        .collect();
    witness.sort_by_key(|&(row, _)| row);
    if hull.compute_weighted_sum_norm(&witness) <= 1e-13
        && search
            .build_augmented_hull()
            .compute_weighted_sum_norm(&witness)
            <= 1e-9
    {
        Some(Analysis::Inseparable(witness))
    } else {
        Some(Analysis::Undecided)
    }
}

/// Returns the minimum y·(w·x) over the −1 rows, and over the +1 rows.
pub fn compute_min_scores_by_class(points: &Points, w: &[f64]) -> [f64; 2] {
    let mut min_scores = [f64::INFINITY; 2];
    for (x, y) in points.rows() {
        min_scores[y.index()] = min_scores[y.index()].min(y.sign() * dot(w, x));
    }
    min_scores
}

fn compute_min_signed_score(points: &Points, unit: Unit) -> f64 {
    let [negative, positive] = compute_min_scores_by_class(points, unit.w);
    (negative - unit.b).min(positive + unit.b)
}

/// Returns the largest ‖(x, 1)‖. The values are scaled before squaring, to prevent overflow.
fn compute_radius(points: &Points, stats: &[FeatureStats], has_bias: bool) -> f64 {
    let bias_input = f64::from(has_bias);
    let max_magnitudes = stats.iter().map(FeatureStats::max_abs);
    let unit = max_magnitudes.fold(bias_input.max(f64::MIN_POSITIVE), f64::max);
    let compute_squared_norm = |x: &[f64]| x.iter().map(|x| (x / unit).powi(2)).sum::<f64>();
    let squared_norms = points.rows().map(|(x, _)| compute_squared_norm(x));
    (squared_norms.fold(0.0, f64::max).sqrt() * unit).hypot(bias_input)
}

struct Search<'a> {
    points: &'a Points,
    stats: &'a [FeatureStats],
    has_bias: bool,
    radius: f64,
    budget: Budget<'a>,
}

impl Search<'_> {
    fn build_augmented_hull(&self) -> Hull<'_> {
        let coordinates =
            Coordinates::augmented(self.points.feature_count(), self.has_bias, self.radius);
        Hull::signed(self.points, coordinates)
    }

    /// Whether `unit` classifies every row correctly by more than the score's rounding error.
    fn is_separated_by(&self, unit: Unit) -> bool {
        compute_min_signed_score(self.points, unit) > self.score_error(unit)
    }

    fn score_error(&self, unit: Unit) -> f64 {
        let pairs = unit.w.iter().zip(self.stats);
        let magnitude_sum: f64 = pairs.map(|(w, stats)| w.abs() * stats.max_abs()).sum();
        (unit.w.len() + 2) as f64 * f64::EPSILON * (magnitude_sum + unit.b.abs())
    }

    /// Returns the maximum margin γ of the augmented rows, or `None` if f64 precision is insufficient to find it.
    fn find_max_gamma(&self) -> Option<f64> {
        let hull = self.build_augmented_hull();
        let nearest = find_nearest_point(&hull, 0.0, self.budget)?;
        let best = hull.coordinates.to_weights(&nearest.point);
        let unit = best.first_unit();
        self.is_separated_by(unit).then(|| self.compute_gamma(unit))
    }

    fn compute_gamma(&self, unit: Unit) -> f64 {
        compute_min_signed_score(self.points, unit) / unit.norm().hypot(unit.b)
    }

    /// The maximum-margin separator bisects the shortest segment between the convex hulls of the two classes.
    fn find_max_margin_separator(&self) -> Option<MaxMarginSeparator> {
        if !self.points.has_both_classes() {
            return None;
        }
        let hull = if self.has_bias {
            Hull::compute_difference(self.points, Coordinates::centred(self.stats))
        } else {
            self.build_augmented_hull()
        };
        let nearest = find_nearest_point(&hull, 0.0, self.budget)?;
        let weights =
            self.to_canonical_form(hull.coordinates.to_weights(&nearest.point).first_unit().w);
        let weights = self.snap_to_zero(weights);
        let unit = weights.first_unit();

        let margin = 1.0 / unit.norm();
        let mut margin_upper_bound = hull::norm(&nearest.point) * hull.coordinates.unit_length();
        if self.has_bias {
            margin_upper_bound /= 2.0;
        }
        if !self.is_separated_by(unit) || margin < 0.999 * margin_upper_bound {
            return None;
        }
        let support_score = 1.0 + 1e-9 + 8.0 * self.score_error(unit);
        let support_rows = (0..self.points.len())
            .filter(|&row| unit.score(self.points.x(row)).abs() <= support_score)
            .collect();
        Some(MaxMarginSeparator {
            weights,
            margin,
            support_rows,
        })
    }

    /// Zeroes each element of `weights` that contributes only rounding error to the scores.
    fn snap_to_zero(&self, mut weights: Weights) -> Weights {
        let max_magnitudes = self.stats.iter().map(FeatureStats::max_abs).chain([1.0]);
        for (number, max_magnitude) in weights.as_mut_slice().iter_mut().zip(max_magnitudes) {
            if (*number * max_magnitude).abs() < 1e-12 {
                *number = 0.0;
            }
        }
        weights
    }

    /// Returns the boundary normal to `w` and midway between the classes, scaled so that the nearest rows score ±1.
    fn to_canonical_form(&self, w: &[f64]) -> Weights {
        let [negative, positive] = compute_min_scores_by_class(self.points, w);
        let b = if self.has_bias {
            (negative - positive) / 2.0
        } else {
            0.0
        };
        let support_score = (negative - b).min(positive + b);
        Weights::from_unit(w.to_vec(), b).map(|number| number / support_score + 0.0)
    }
}
