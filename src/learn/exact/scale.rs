//! Exact rational arithmetic in fixed point.
//!
//! Every feature is an integer multiple of 1/`feature_scale`, and every weight of 1/`weight_scale`. Both are stored as
//! the nearest f64. Rounding a weight to its grid after an update removes the error of f64, and a score is a sum of
//! integer products.

use std::cmp::Ordering;

use crate::types::{Scalar, Unit};

/// The common denominators of one set of rows and of the weights.
#[derive(Clone, Copy, Debug)]
pub struct ExactScale {
    pub(super) feature_scale: f64,
    pub(super) weight_scale: f64,
    /// The value of `--margin`, which lies on the grid of the weights.
    pub(super) margin: f64,
    /// The largest weight that stays exact.
    pub max_weight: f64,
}

impl ExactScale {
    /// The score of `x`, rounded once.
    #[inline]
    pub fn score(self, unit: Unit, x: &[f64]) -> f64 {
        self.to_score(self.score_numerator(unit, x))
    }

    /// The score of `x`, times both scales.
    #[inline]
    pub fn score_numerator(self, unit: Unit, x: &[f64]) -> i128 {
        let mut sum = self.to_weight_numerator(unit.b) * self.feature_denominator();
        for (&w, &x) in unit.w.iter().zip(x) {
            sum += self.to_weight_numerator(w) * self.to_feature_numerator(x);
        }
        sum
    }

    /// Converts a result of [`Self::score_numerator`], or a difference of two.
    #[inline]
    pub fn to_score(self, numerator: i128) -> f64 {
        self.to_score_over(numerator, self.feature_denominator())
    }

    /// Rounds `numerator` / (`weight_scale` · `input_scale`) to an f64 that compares with 0 and with ±margin as the
    /// exact value does.
    #[inline]
    pub fn to_score_over(self, numerator: i128, input_scale: i128) -> f64 {
        let score = to_f64(numerator) / (self.weight_scale * to_f64(input_scale));
        if self.margin == 0.0 {
            return score;
        }
        let margin_numerator = self
            .to_weight_numerator(self.margin)
            .saturating_mul(input_scale);
        let magnitude = match numerator.abs().cmp(&margin_numerator) {
            Ordering::Less => score.abs().min(self.margin.next_down()),
            Ordering::Equal => self.margin,
            Ordering::Greater => score.abs().max(self.margin.next_up()),
        };
        magnitude.copysign(score)
    }

    #[inline]
    pub fn to_weight_numerator(self, weight: f64) -> i128 {
        to_integer(weight * self.weight_scale)
    }

    #[inline]
    pub fn to_feature_numerator(self, value: f64) -> i128 {
        to_integer(value * self.feature_scale)
    }

    #[inline]
    pub fn feature_denominator(self) -> i128 {
        (self.feature_scale as i64).into()
    }

    #[inline]
    pub fn round_weight(self, weight: f64) -> f64 {
        round_to_grid(weight, self.weight_scale)
    }

    #[inline]
    pub fn round_weights(self, weights: &mut [f64]) {
        for weight in weights {
            *weight = self.round_weight(*weight);
        }
    }

    /// Removes the rounding error from a sum of scores.
    pub fn round_score(self, score: f64) -> f64 {
        round_to_grid(score, self.weight_scale * self.feature_scale)
    }

    pub fn round_feature(self, value: f64) -> f64 {
        round_to_grid(value, self.feature_scale)
    }

    /// Whether all `weights` lie on the grid and within [`Self::max_weight`].
    pub fn can_represent(self, weights: &[f64]) -> bool {
        let is_exact = |&w: &f64| w.abs() <= self.max_weight && self.round_weight(w) == w;
        weights.iter().all(is_exact)
    }

    /// `weight` / `divisor`, as a decimal or a reduced fraction.
    pub fn divide_weight(self, weight: f64, divisor: u64) -> Scalar {
        let denominator = self.weight_scale as i128 * i128::from(divisor);
        Scalar::from_fraction(self.to_weight_numerator(weight), denominator)
    }
}

#[inline]
fn to_integer(value: f64) -> i128 {
    (round_to_integer(value) as i64).into()
}

/// Exact below 2⁵¹ in magnitude. On baseline x86-64, `round_ties_even` is a library call.
#[inline]
fn round_to_integer(value: f64) -> f64 {
    // At this magnitude, consecutive f64 values differ by 1.
    const SHIFT: f64 = (3u64 << 51) as f64;
    value + SHIFT - SHIFT
}

/// Converts through i64 where possible: that is one instruction, whereas converting an i128 is a library call.
#[inline]
fn to_f64(integer: i128) -> f64 {
    i64::try_from(integer).map_or_else(|_| wide_to_f64(integer), |integer| integer as f64)
}

#[cold]
#[inline(never)]
fn wide_to_f64(integer: i128) -> f64 {
    integer as f64
}

/// The nearest multiple of 1/`scale`, and never −0.
#[inline]
pub(super) fn round_to_grid(value: f64, scale: f64) -> f64 {
    round_to_integer(value * scale) / scale
}

/// In exact arithmetic, removes the rounding error of the latest update from `weights`.
#[inline]
pub fn round_if_exact(scale: Option<ExactScale>, weights: &mut [f64]) {
    if let Some(scale) = scale {
        scale.round_weights(weights);
    }
}
