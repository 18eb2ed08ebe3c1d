//! Bounds the difference between an f64 score and the exact score.
//!
//! An update rounds a weight by a few parts in 2⁵³ of its old and new values. So the sum of a weight's absolute values
//! over all updates bounds its accumulated error. Computing a score of d terms adds at most d + 2 roundings.

use crate::types::{Extent, number};

/// The rounding bound of one unit. In its methods, `weights` are that unit's weights and then its bias, and
/// `magnitudes` are the sums of their absolute values over all updates.
#[derive(Clone, Copy)]
pub struct RoundingBound {
    /// An upper bound on any score. It need not be tight, so each update adds the constant `growth`.
    max_score: f64,
    growth: f64,
    /// An upper bound on any score with `magnitudes` as its weights.
    max_score_sum: f64,
    /// The relative error of summing one score.
    summation_error: f64,
}

impl RoundingBound {
    #[inline(always)]
    pub fn new(weights: &[f64], magnitudes: &[f64], extent: &Extent, max_rate: f64) -> Self {
        Self {
            max_score: extent.max_score(weights),
            growth: extent.max_score_increase(max_rate),
            max_score_sum: extent.max_score(magnitudes),
            summation_error: (weights.len() + 1) as f64 * f64::EPSILON,
        }
    }

    #[inline(always)]
    pub fn record_update(&mut self, weights: &[f64], magnitudes: &mut [f64]) {
        add_magnitudes(magnitudes, weights);
        self.max_score += self.growth;
        self.max_score_sum += self.max_score;
    }

    /// Whether `score` is nonzero, but so close to 0 that rounding error may have decided its sign.
    #[inline(always)]
    pub fn is_near_tie(&self, score: f64, weights: &[f64], magnitudes: &[f64], x: &[f64]) -> bool {
        let distance = score.abs();
        // The first test is cheap, and nearly always fails.
        distance <= self.max_error()
            && distance != 0.0
            && is_within(distance, bound_score_error(weights, magnitudes, x))
    }

    /// At least twice the error bound of any row's score, which covers the rounding of the bounds themselves.
    #[inline(always)]
    pub fn max_error(&self) -> f64 {
        8.0 * f64::EPSILON * self.max_score_sum + self.summation_error * self.max_score
    }
}

#[inline(always)]
fn bound_score_error(weights: &[f64], magnitudes: &[f64], x: &[f64]) -> f64 {
    let feature_count = x.len();
    let mut error = bound_weight_error(
        magnitudes[feature_count],
        weights[feature_count].abs(),
        feature_count,
    );
    for j in 0..feature_count {
        error += bound_weight_error(magnitudes[j], weights[j].abs(), feature_count) * x[j].abs();
    }
    error
}

/// Whether `distance` is at most `error`. False if `error` has overflowed.
pub fn is_within(distance: f64, error: f64) -> bool {
    distance <= error && error.is_finite()
}

/// Bounds one weight's contribution to a score's error, per unit of its feature.
#[inline(always)]
fn bound_weight_error(magnitude_sum: f64, magnitude: f64, feature_count: usize) -> f64 {
    4.0 * f64::EPSILON * magnitude_sum + (feature_count + 2) as f64 * f64::EPSILON / 2.0 * magnitude
}

#[inline(always)]
pub fn add_magnitudes(sums: &mut [f64], weights: &[f64]) {
    // The bias is loaded separately: it was just written by a scalar store, on which a wider load would stall.
    let bias_index = weights.len() - 1;
    for (sum, w) in sums.iter_mut().zip(&weights[..bias_index]) {
        *sum += w.abs();
    }
    sums[bias_index] += weights[bias_index].abs();
}

/// Returns 0 if `w` is smaller than its accumulated rounding error, and otherwise `w`.
pub fn snap_to_zero(w: f64, magnitude_sum: f64) -> f64 {
    let is_error = w.abs() < bound_weight_error(magnitude_sum, 0.0, 0) && magnitude_sum.is_finite();
    if is_error { 0.0 } else { w }
}

/// Rounds `w` to the fewest digits, at least six, that stay within its accumulated rounding error.
pub fn round_within_error(w: f64, magnitude_sum: f64) -> f64 {
    let w = snap_to_zero(w, magnitude_sum);
    let error = bound_weight_error(magnitude_sum, 0.0, 0);
    let mut candidates =
        (6..17).filter_map(|digits| number::round_to_significant_digits(w, digits));
    candidates
        .find(|short| (short - w).abs() <= error)
        .unwrap_or(w)
}
