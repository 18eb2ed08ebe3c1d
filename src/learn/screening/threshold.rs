//! The thresholds beyond which an f32 estimate decides a visit.

use super::estimates::{compute_screening_threshold, estimate_error};
use crate::learn::exact::RoundingBound;
use crate::types::Extent;

/// Bounds the difference between an estimate and the trainer's score. That score is within the rounding bound of the
/// true sum, and a near tie is within the same bound of 0. Adding the bound twice ensures that no near tie is skipped.
#[inline(always)]
pub fn bound_estimate_error(weights: &[f64], rounding: &RoundingBound, extent: &Extent) -> f64 {
    estimate_error(extent, weights) + 2.0 * rounding.max_error()
}

/// An estimate of y·score above `upper` proves a row correct, and one below `lower` proves a mistake.
pub struct Thresholds {
    pub upper: f32,
    pub lower: f32,
    /// The error bound that both thresholds include.
    pub error: f64,
}

impl Thresholds {
    /// Thresholds that decide no row, until [`Self::widen_for`] replaces them.
    pub const UNSET: Self = Self {
        upper: f32::INFINITY,
        lower: f32::NEG_INFINITY,
        error: -1.0,
    };

    /// Allows for twice `error`, so the thresholds rarely change and the next scan does not stall on this test.
    #[inline(always)]
    pub fn widen_for(&mut self, error: f64, margin: f64) {
        if error > self.error {
            std::hint::cold_path();
            self.error = 2.0 * error;
            self.upper = compute_screening_threshold(margin, self.error);
            self.lower = -compute_screening_threshold(-margin, self.error);
        }
    }
}
