//! The average of the weights after every step, which is a visit or, in batch mode, an epoch.
//!
//! After n steps, their sum is n times the last weights minus a correction: each update times the number of steps
//! before it. So a step without an update costs nothing.

use crate::learn::events::Update;
use crate::learn::exact::{ExactScale, add_magnitudes, round_if_exact};
use crate::learn::models::{ModelInputs, State};
use crate::types::Weights;

#[derive(Clone)]
pub struct Average {
    /// The sum of each update times the number of steps before it, times `scale`.
    correction: State,
    /// A power of two that prevents the sums from overflowing, and adds no rounding error.
    scale: f64,
    exact_scale: Option<ExactScale>,
}

impl Average {
    pub fn new(inputs: &ModelInputs, initial_weights: &Weights) -> Self {
        let is_far_from_overflow = inputs.max_step().max(initial_weights.max_abs()) < 1e200;
        Self {
            correction: State::new(initial_weights.map(|_| 0.0)),
            scale: if is_far_from_overflow {
                1.0
            } else {
                2f64.powi(-128)
            },
            exact_scale: inputs.exact_scale(),
        }
    }

    pub fn record_update(&mut self, update: &Update, earlier_step_count: u64) {
        for &(unit, y) in update.units {
            let correction = self.correction.weights.unit_mut(unit);
            update.add_scaled_to(correction, y, self.scale * earlier_step_count as f64);
            round_if_exact(self.exact_scale, correction);
            add_magnitudes(self.correction.magnitudes.unit_mut(unit), correction);
        }
    }

    /// Returns a multiple of the average that the run's arithmetic can score, and the multiplier.
    pub fn compute_multiple(&self, last: &State, step_count: u64) -> (State, f64) {
        let step_count = step_count as f64;
        let divisor = step_count * self.scale;
        let sum = last
            .weights
            .zip_with(&self.correction.weights, |w, correction| {
                w * self.scale * step_count - correction
            });
        let mut state = State {
            weights: sum.map(|sum| sum / divisor),
            magnitudes: last
                .magnitudes
                .zip_with(&self.correction.magnitudes, |last, correction| {
                    2.0 * last + correction / divisor
                }),
            kernel: last.kernel.clone(),
        };
        let Some(scale) = self.exact_scale else {
            return (state, 1.0);
        };
        // A sum beyond the exact range is replaced by the largest multiple that fits, which has 14 digits.
        let max_multiple = (scale.max_weight / state.weights.max_abs())
            .floor()
            .max(1.0);
        let multiple = max_multiple.min(step_count);
        state.weights = sum.map(|sum| sum * (multiple / step_count));
        scale.round_weights(state.weights.as_mut_slice());
        state.magnitudes = state.magnitudes.map(|magnitude| magnitude * multiple);
        (state, multiple)
    }
}
