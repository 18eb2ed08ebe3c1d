//! The bounds in Novikoff's proof: after k updates, ‖(w, b)‖ grows at least like k, and at most like √k.

use super::Separable;
use crate::config::Learning;
use crate::types::Weights;

/// The lower and upper bounds on ‖(w, b)‖, as functions of the update count.
pub struct NormBounds {
    /// The norm of the initial weights.
    pub initial_norm: f64,
    /// The minimum increase per update in the projection on the optimal separator.
    min_projection_increase: f64,
    /// The maximum increase per update in the squared norm.
    max_squared_norm_increase: f64,
    /// Whether the upper bound has its textbook form, with no batch and no margin.
    pub is_classic: bool,
}

impl NormBounds {
    pub fn new(
        separable: &Separable,
        options: &Learning,
        start: &Weights,
        row_count: usize,
    ) -> Self {
        let rate = options.rate.value;
        let rows_in_update = if options.order.is_batch() {
            row_count as f64
        } else {
            1.0
        };
        Self {
            initial_norm: start.norm(),
            min_projection_increase: rate * separable.gamma,
            max_squared_norm_increase: (rows_in_update * rate * separable.radius).powi(2)
                + 2.0 * rows_in_update * rate * options.margin.value,
            is_classic: rows_in_update == 1.0 && options.margin.value == 0.0,
        }
    }

    pub fn compute_lower_bound(&self, update_count: f64) -> f64 {
        (self.min_projection_increase * update_count - self.initial_norm).max(0.0)
    }

    pub fn compute_upper_bound(&self, update_count: f64) -> f64 {
        (self.initial_norm.powi(2) + self.max_squared_norm_increase * update_count).sqrt()
    }

    /// Returns the update count at which the bounds intersect, which no run can exceed.
    pub fn mistake_bound(&self) -> f64 {
        (self.max_squared_norm_increase / self.min_projection_increase + 2.0 * self.initial_norm)
            / self.min_projection_increase
    }
}
