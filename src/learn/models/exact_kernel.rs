//! The polynomial kernel perceptron in exact arithmetic.
//!
//! The kernel of two rows is an integer over the product of their feature scales, to the power of the degree. Sums of
//! these exceed the precision of f64 even for small data, so they are kept in i128.

use super::{Model, ModelInputs, Rule, State, evaluate_kernel};
use crate::config::Kernel;
use crate::learn::exact::{ExactScale, is_within};
use crate::learn::examples::{Examples, Split};
use crate::types::{Example, Label};

pub struct ExactKernelModel<'a> {
    pub inputs: &'a ModelInputs,
    /// The rows that are scored.
    pub examples: &'a Examples,
    pub state: &'a mut State,
    pub rule: Rule,
    /// The scale of the training rows.
    pub scale: ExactScale,
    pub degree: u32,
}

impl ExactKernelModel<'_> {
    /// The numerator of K(`training_row`, `x`), where `x` has the given scale. `None` on overflow.
    fn compute_kernel_numerator(
        &self,
        training_row: &[f64],
        x: &[f64],
        scale: ExactScale,
    ) -> Option<i128> {
        let mut base = self.scale.feature_denominator() * scale.feature_denominator();
        for (&a, &b) in training_row.iter().zip(x) {
            base += self.scale.to_feature_numerator(a) * scale.to_feature_numerator(b);
        }
        base.checked_pow(self.degree)
    }

    /// The rows with α > 0, each with its α·y.
    fn support_rows(&self) -> impl Iterator<Item = (f64, &[f64])> {
        let coefficients = self.state.weights.first_unit().w.iter().copied();
        let rows = self.inputs.points().rows().map(|(x, _)| x);
        coefficients
            .zip(rows)
            .filter(|&(coefficient, _)| coefficient != 0.0)
    }

    /// Returns `None` if a test row has too many digits. The arithmetic selection rules that out for training rows.
    fn compute_exact_score(&self, example: Example) -> Option<f64> {
        let scale = self.examples.exact_scale?;
        let denominator = self.compute_kernel_numerator(&[], &[], scale)?;
        let mut sum = scale
            .to_weight_numerator(self.state.weights.first_unit().b)
            .checked_mul(denominator)?;
        if self.examples.split == Split::Training {
            sum += scale.to_weight_numerator(self.rule.rate)
                * self.state.kernel.numerators[example.row];
        } else {
            for (coefficient, row) in self.support_rows() {
                let kernel = self.compute_kernel_numerator(row, example.x, scale)?;
                sum =
                    sum.checked_add(scale.to_weight_numerator(coefficient).checked_mul(kernel)?)?;
            }
        }
        Some(scale.to_score_over(sum, denominator))
    }

    /// The terms of the score in f64, with b last.
    fn compute_float_terms(&self, x: &[f64]) -> impl Iterator<Item = f64> {
        let kernel = Kernel::Polynomial(self.degree);
        let terms = self
            .support_rows()
            .map(move |(coefficient, row)| coefficient * evaluate_kernel(kernel, row, x));
        terms.chain([self.state.weights.first_unit().b])
    }
}

impl Model for ExactKernelModel<'_> {
    fn score(&mut self, example: Example) -> f64 {
        self.compute_exact_score(example)
            .unwrap_or_else(|| self.compute_float_terms(example.x).sum())
    }

    fn is_mistake(&self, score: f64, y: Label) -> bool {
        self.rule.is_mistake(score, y)
    }

    fn update(&mut self, Example { row, x, y }: Example, rate: f64) {
        let rows = self.inputs.points().rows();
        let kernels = self
            .inputs
            .exact_kernel_cache
            .get_or_compute(row, rows.len(), || {
                let kernels =
                    rows.map(|(other, _)| self.compute_kernel_numerator(other, x, self.scale));
                kernels.map(Option::unwrap_or_default).collect()
            });
        let pairs = self.state.kernel.numerators.iter_mut().zip(&*kernels);
        if y == Label::POSITIVE {
            pairs.for_each(|(sum, kernel)| *sum += kernel);
        } else {
            pairs.for_each(|(sum, kernel)| *sum -= kernel);
        }
        let step = y.apply_sign(rate);
        let weights = self.state.weights.as_mut_slice();
        weights[row] = self.scale.round_weight(weights[row] + step);
        if self.rule.learns_bias
            && let Some(bias) = weights.last_mut()
        {
            *bias = self.scale.round_weight(*bias + step);
        }
    }

    fn is_near_tie(&self, score: f64, example: Example) -> bool {
        if score == 0.0
            || self.examples.split == Split::Training
            || self.compute_exact_score(example).is_some()
        {
            return false;
        }
        let magnitude: f64 = self.compute_float_terms(example.x).map(f64::abs).sum();
        let rounding_count =
            self.inputs.points().len() + (example.x.len() + 2) * self.degree as usize;
        is_within(
            score.abs(),
            rounding_count as f64 * f64::EPSILON * magnitude,
        )
    }

    /// A kernel model has no weight vector.
    fn updated_units(&self, _: Label) -> &[(usize, Label)] {
        &[]
    }

    fn weights(&self) -> &[f64] {
        self.state.weights.as_slice()
    }
}
