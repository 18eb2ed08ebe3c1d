//! The operations that each model family implements.

use super::{Model, ModelInputs, Rule, State, linear};
use crate::learn::exact::ExactScale;
use crate::learn::examples::Examples;
use crate::types::{Unit, Weights};

/// A score of this size is still far from overflow.
pub const SAFE_SCORE: f64 = 1e300;

/// Returns the score of one unit: exact if there is a `scale`, and otherwise in f64.
#[inline(always)]
pub fn score_unit(scale: Option<ExactScale>, weights: &[f64], x: &[f64]) -> f64 {
    match scale {
        Some(scale) => scale.score(Unit::new(weights), x),
        None => linear::score(weights, x),
    }
}

pub struct ModelTerms {
    /// The name of the decision boundary. `None` for a line, a curve or a plane.
    pub name: Option<&'static str>,
    /// The quantity shown in the distance plot.
    pub distance_label: &'static str,
    /// The name of the similarity function in the dual form.
    pub product_label: &'static str,
    /// The message that explains why the convergence proof does not apply, and what to change.
    pub proof_unavailable_message: &'static str,
}

/// The default implementations assume one weight per feature.
pub trait ModelOperations: Send + Sync {
    fn terms(&self) -> ModelTerms;

    /// Returns a model that borrows `state` and scores `examples`.
    fn build_model<'a>(
        &self,
        state: &'a mut State,
        inputs: &'a ModelInputs,
        examples: &'a Examples,
        rule: Rule,
    ) -> Box<dyn Model + 'a>;

    /// Returns each unit's score at an arbitrary point `x`.
    fn compute_scores(
        &self,
        _inputs: &ModelInputs,
        exact_scale: Option<ExactScale>,
        weights: &Weights,
        x: &[f64],
    ) -> Vec<f64> {
        let units = weights.as_slice().chunks_exact(x.len() + 1);
        units.map(|unit| score_unit(exact_scale, unit, x)).collect()
    }

    /// Estimates the multiplications in one call of [`Self::compute_scores`].
    fn estimate_point_cost(&self, _inputs: &ModelInputs, weights: &Weights) -> usize {
        weights.as_slice().len()
    }

    /// Estimates the multiplications needed to score one training row, and to make one update.
    fn estimate_score_and_update_costs(
        &self,
        _inputs: &ModelInputs,
        weights: &Weights,
    ) -> [usize; 2] {
        [weights.as_slice().len(), 2 * weights.as_slice().len()]
    }

    /// How many updates can be made before a weight or a score could overflow.
    fn count_safe_updates(&self, inputs: &ModelInputs, weights: &Weights) -> u64 {
        let extent = &inputs.training.extent;
        // No score exceeds the largest weight times the sum of the features' largest magnitudes.
        let safe_weight = inputs.max_weight().min(SAFE_SCORE / extent.sum);

        ((safe_weight - weights.max_abs()) / inputs.max_step() / 2.0) as u64
    }
}
