//! The mutable training state, which a model borrows.

use crate::types::Weights;

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub weights: Weights,
    /// For each weight, the sum of its absolute values over all updates. It bounds the rounding error.
    pub magnitudes: Weights,
    /// Empty without a kernel.
    pub kernel: KernelSums,
}

impl State {
    pub fn new(weights: Weights) -> Self {
        Self {
            magnitudes: weights.map(f64::abs),
            weights,
            kernel: KernelSums::default(),
        }
    }
}

/// A kernel model's score for each row, without b.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KernelSums {
    /// The training rows, followed by the test rows.
    pub(super) sums: Vec<f64>,
    /// For each sum, the total of its absolute values over all updates. It bounds the rounding error.
    pub(super) magnitudes: Vec<f64>,
    /// Replaces `sums` and `magnitudes` in exact arithmetic: the numerator of Σ y·K for each training row.
    pub(super) numerators: Vec<i128>,
}

impl KernelSums {
    pub fn memory_bytes(&self) -> usize {
        2 * size_of_val(&self.sums[..]) + size_of_val(&self.numerators[..])
    }
}
