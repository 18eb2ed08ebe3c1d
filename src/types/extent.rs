//! Bounds the feature magnitudes, and from them the size of any score or update.

use super::{FeatureStats, unordered_sum};

/// Raising a smaller `max_abs` to this only widens the error bounds, and keeps them simple.
const MIN_MAX_ABS: f64 = 1e-8;

pub struct Extent {
    /// The largest magnitude of each feature, and then 1 for the bias.
    pub max_abs: Vec<f64>,
    /// The maximum of `max_abs`. The next two fields are its sum and its sum of squares.
    pub largest: f64,
    pub sum: f64,
    pub sum_of_squares: f64,
}

impl Extent {
    pub fn new(features: &[FeatureStats]) -> Self {
        let feature_max_abs = features
            .iter()
            .map(|stats| stats.max_abs().max(MIN_MAX_ABS));
        let max_abs: Vec<f64> = feature_max_abs.chain([1.0]).collect();
        Self {
            largest: max_abs.iter().copied().fold(0.0, f64::max),
            sum: max_abs.iter().sum(),
            sum_of_squares: max_abs.iter().map(|max| max * max).sum(),
            max_abs,
        }
    }

    /// Returns Σ |w|·max_abs, an upper bound on the magnitude of any row's score.
    #[inline(always)]
    pub fn max_score(&self, weights: &[f64]) -> f64 {
        unordered_sum(weights, &self.max_abs, |w, max| w.abs() * max)
    }

    /// Returns an upper bound on how much one update with learning rate `rate` increases [`Self::max_score`].
    #[inline(always)]
    pub fn max_score_increase(&self, rate: f64) -> f64 {
        rate * self.sum_of_squares
    }
}
