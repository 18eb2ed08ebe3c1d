//! Removes rounding error from a run's weights, for display.

use super::exact;
use super::run::Run;
use crate::types::Weights;

impl Run {
    /// Returns `round` for an f64 run, and the identity for an exact run, whose weights have no rounding error.
    fn select_rounding(&self, round: fn(f64, f64) -> f64) -> fn(f64, f64) -> f64 {
        if self.problem().is_exact() {
            |weight, _| weight
        } else {
            round
        }
    }

    /// Returns `weights` of this run for display, with each rounding residue, such as 4e-16, replaced by 0.
    pub fn snap_to_zero(&self, weights: &Weights) -> Weights {
        weights.zip_with(
            &self.state().magnitudes,
            self.select_rounding(exact::snap_to_zero),
        )
    }

    /// Like [`Self::snap_to_zero`], but only for `unit`, which is much cheaper with many classes.
    pub fn snap_unit_to_zero(&self, weights: &Weights, unit: usize) -> Weights {
        weights.extract_unit(unit).zip_with(
            &self.state().magnitudes.extract_unit(unit),
            self.select_rounding(exact::snap_to_zero),
        )
    }

    /// Like [`Self::snap_to_zero`], but only for element `index` of [`Problem::reported_values`].
    pub fn snap_reported_value_to_zero(&self, weights: &Weights, index: usize) -> f64 {
        let get_value = |weights| self.problem().reported_values(weights)[index];
        let round = self.select_rounding(exact::snap_to_zero);
        round(get_value(weights), get_value(&self.state().magnitudes))
    }

    pub fn snapped_weights(&self) -> Weights {
        self.snap_to_zero(self.weights())
    }

    /// Like [`Self::snap_to_zero`], but also drops digits that are rounding error: 7.799999999999906 becomes 7.8.
    pub fn remove_rounding_error(&self, weights: &Weights) -> Weights {
        weights.zip_with(
            &self.state().magnitudes,
            self.select_rounding(exact::round_within_error),
        )
    }
}
