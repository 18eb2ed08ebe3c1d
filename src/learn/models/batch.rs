//! The batch perceptron: the weights are fixed during an epoch, and its mistakes are summed into one update.

use super::{ModelInputs, State};
use crate::learn::exact::{add_magnitudes, round_if_exact};
use crate::types::{RowSet, Weights};

/// Σ y·x and Σ y over an epoch's mistakes so far.
#[derive(Clone)]
pub struct Gradient {
    pub sums: Weights,
    magnitudes: Weights,
    pub rows: RowSet,
}

impl Gradient {
    pub fn new(inputs: &ModelInputs) -> Self {
        let zero = Weights::zero(inputs.points().feature_count(), 1);
        Self {
            magnitudes: zero.clone(),
            sums: zero,
            rows: RowSet::empty(inputs.points().len()),
        }
    }

    pub fn add_mistakes(&mut self, inputs: &ModelInputs, mistakes: &RowSet) {
        let points = inputs.points();
        let sums = self.sums.as_mut_slice();
        for row in mistakes.iter() {
            inputs.rule.update(sums, points.x(row), points.y(row), 1.0);
            if let Some(scale) = inputs.exact_scale() {
                for sum in &mut *sums {
                    *sum = scale.round_feature(*sum);
                }
            }
            add_magnitudes(self.magnitudes.as_mut_slice(), sums);
            self.rows.insert(row);
        }
    }

    /// The state after w ← w + rate·Σ y·x, and b ← b + rate·Σ y.
    pub fn apply_to_state(&self, state: &State, inputs: &ModelInputs, rate: f64) -> State {
        let add_step = |weight: f64, sum: f64| weight + rate * sum;
        let mut next = State::new(state.weights.zip_with(&self.sums, add_step));
        round_if_exact(inputs.exact_scale(), next.weights.as_mut_slice());
        next.magnitudes = state.magnitudes.zip_with(&self.magnitudes, add_step);
        add_magnitudes(next.magnitudes.as_mut_slice(), next.weights.as_slice());
        next
    }
}
