//! The kernel perceptron: score = Σ rate·yᵤ·K(xᵤ, x) + b, over the updates u so far.
//!
//! Its weights are α·y for each training row, followed by b. Each row's sum is cached, and an update adds one term to
//! every sum. So a score costs one addition, and its terms are summed in update order.

use fearless_simd::{Level, dispatch};

use super::exact_kernel::ExactKernelModel;
use super::gram::evaluate_kernel;
use super::operations::{ModelTerms, SAFE_SCORE};
use super::state::KernelSums;
use super::{Model, ModelInputs, ModelOperations, Rule, State};
use crate::config::Kernel;
use crate::learn::exact::{ExactScale, is_within};
use crate::learn::examples::{Examples, Split};
use crate::types::{Example, Label, Weights, parallel};

/// With more feature values, a row of the Gram matrix is computed in parallel.
const MIN_PARALLEL_VALUE_COUNT: usize = 4_000;

/// Returns the kernel of training row `row` with every training row, followed by every test row.
fn compute_gram_row(inputs: &ModelInputs, row: usize) -> Vec<f64> {
    let support_row = inputs.points().x(row);
    let mut values = Vec::with_capacity(inputs.scored_row_count());
    for points in inputs.scored_points() {
        let is_large = points.values().len() > MIN_PARALLEL_VALUE_COUNT;
        let evaluate_row = |other| evaluate_kernel(inputs.kernel, support_row, points.x(other));
        values.extend(parallel::collect_if(is_large, points.len(), evaluate_row));
    }
    values
}

struct KernelModel<'a> {
    inputs: &'a ModelInputs,
    state: &'a mut State,
    rule: Rule,
    /// The offset in `sums` of the set being scored.
    sum_offset: usize,
}

impl Model for KernelModel<'_> {
    fn score(&mut self, example: Example) -> f64 {
        self.state.kernel.sums[self.sum_offset + example.row] + self.state.weights.first_unit().b
    }

    fn is_mistake(&self, score: f64, y: Label) -> bool {
        self.rule.is_mistake(score, y)
    }

    fn update(&mut self, Example { row, y, .. }: Example, rate: f64) {
        let step = rate * y.sign();
        let inputs = self.inputs;
        let similarities = inputs
            .kernel_cache
            .get_or_compute(row, inputs.points().len(), || compute_gram_row(inputs, row));
        let KernelSums {
            sums, magnitudes, ..
        } = &mut self.state.kernel;
        dispatch!(Level::new(), _simd => {
            for ((sum, magnitude), similarity) in sums.iter_mut().zip(magnitudes).zip(&*similarities) {
                *sum += step * similarity;
                *magnitude += sum.abs();
            }
        });
        let weights = self.state.weights.as_mut_slice();
        weights[row] += step;
        if self.rule.learns_bias {
            let bias_index = weights.len() - 1;
            weights[bias_index] += step;
            self.state.magnitudes.as_mut_slice()[bias_index] += weights[bias_index].abs();
        }
    }

    fn is_near_tie(&self, score: f64, example: Example) -> bool {
        let mut magnitude = self.state.kernel.magnitudes[self.sum_offset + example.row];
        // With an integer learning rate, b is exact.
        if self.rule.rate.fract() != 0.0 {
            magnitude += self.state.magnitudes.first_unit().b;
        }
        let distance = (score - example.y.sign() * self.rule.margin).abs();
        distance != 0.0 && is_within(distance, 4.0 * f64::EPSILON * magnitude)
    }

    /// A kernel model has no weight vector.
    fn updated_units(&self, _: Label) -> &[(usize, Label)] {
        &[]
    }

    fn weights(&self) -> &[f64] {
        self.state.weights.as_slice()
    }
}

pub struct KernelFamily;

impl ModelOperations for KernelFamily {
    fn terms(&self) -> ModelTerms {
        ModelTerms {
            name: Some("kernel"),
            distance_label: "score",
            product_label: "kernel",
            proof_unavailable_message: "The proof is for a w, and a kernel has none to draw. Under s, set kernel to none.",
        }
    }

    fn build_model<'a>(
        &self,
        state: &'a mut State,
        inputs: &'a ModelInputs,
        examples: &'a Examples,
        rule: Rule,
    ) -> Box<dyn Model + 'a> {
        if let (Some(scale), Kernel::Polynomial(degree)) = (inputs.exact_scale(), inputs.kernel) {
            state.kernel.numerators.resize(inputs.points().len(), 0);
            return Box::new(ExactKernelModel {
                inputs,
                examples,
                state,
                rule,
                scale,
                degree,
            });
        }
        state.kernel.sums.resize(inputs.scored_row_count(), 0.0);
        state
            .kernel
            .magnitudes
            .resize(inputs.scored_row_count(), 0.0);
        Box::new(KernelModel {
            inputs,
            state,
            rule,
            sum_offset: match examples.split {
                Split::Training => 0,
                Split::Test => inputs.points().len(),
            },
        })
    }

    /// The terms are summed in row order, so the low bits may differ from the trainer's score.
    fn compute_scores(
        &self,
        inputs: &ModelInputs,
        _: Option<ExactScale>,
        weights: &Weights,
        x: &[f64],
    ) -> Vec<f64> {
        let unit = weights.first_unit();
        let mut score = unit.b;
        for (&weight, (row, _)) in unit.w.iter().zip(inputs.points().rows()) {
            if weight != 0.0 {
                score += weight * evaluate_kernel(inputs.kernel, row, x);
            }
        }
        vec![score]
    }

    fn estimate_point_cost(&self, inputs: &ModelInputs, weights: &Weights) -> usize {
        let term_count = weights
            .as_slice()
            .iter()
            .filter(|&&weight| weight != 0.0)
            .count();
        weights.as_slice().len() / 4 + (term_count + 1) * (inputs.points().feature_count() + 4)
    }

    fn estimate_score_and_update_costs(&self, inputs: &ModelInputs, _: &Weights) -> [usize; 2] {
        [
            2,
            4 + inputs.scored_row_count() * (inputs.points().feature_count() + 4),
        ]
    }

    fn count_safe_updates(&self, inputs: &ModelInputs, weights: &Weights) -> u64 {
        if let Some(scale) = inputs.exact_scale() {
            return ((scale.max_weight - weights.max_abs()) / inputs.rule.rate / 2.0) as u64;
        }
        // No kernel value exceeds K(c, c), where c holds each feature's largest magnitude.
        let corner = &inputs.training.extent.max_abs;
        let safe_sum = SAFE_SCORE / evaluate_kernel(inputs.kernel, corner, corner);
        let sum: f64 = weights.as_slice().iter().map(|weight| weight.abs()).sum();
        ((safe_sum - sum) / inputs.rule.rate / 4.0) as u64
    }
}
