//! The immutable inputs of a model: the rule, the kernel and the rows.

use super::gram::KernelCache;
use super::linear::Rule;
use crate::config::{Kernel, Learning};
use crate::learn::exact::ExactScale;
use crate::learn::examples::Examples;
use crate::types::Points;

pub struct ModelInputs {
    pub rule: Rule,
    pub training: Examples,
    pub test: Option<Examples>,
    pub(super) kernel: Kernel,
    pub(super) kernel_cache: KernelCache<f64>,
    pub(super) exact_kernel_cache: KernelCache<i128>,
}

impl ModelInputs {
    pub fn new(options: &Learning, training: Examples, test: Option<Examples>) -> Self {
        Self {
            rule: Rule::new(options),
            training,
            test,
            kernel: options.kernel,
            kernel_cache: KernelCache::default(),
            exact_kernel_cache: KernelCache::default(),
        }
    }

    /// The training rows.
    pub fn points(&self) -> &Points {
        &self.training.points
    }

    /// `None` if training is in f64.
    pub fn exact_scale(&self) -> Option<ExactScale> {
        self.training.exact_scale
    }

    /// The largest magnitude at which a weight neither overflows nor, in exact arithmetic, loses digits.
    pub fn max_weight(&self) -> f64 {
        self.exact_scale()
            .map_or(f64::MAX, |scale| scale.max_weight)
    }

    /// An upper bound on the change that one row makes to one weight.
    pub fn max_step(&self) -> f64 {
        self.rule.rate * self.training.extent.largest
    }

    /// The training rows, and then any test rows.
    pub(super) fn scored_points(&self) -> impl Iterator<Item = &Points> {
        let examples = std::iter::once(&self.training).chain(&self.test);
        examples.map(|examples| &*examples.points)
    }

    pub(super) fn scored_row_count(&self) -> usize {
        self.scored_points().map(Points::len).sum()
    }
}
