//! The binary model: one linear unit, with its arithmetic and rounding bound.

use super::operations::{ModelTerms, score_unit};
use super::{Model, ModelInputs, ModelOperations, Rule, State};
use crate::learn::exact::{ExactScale, RoundingBound, round_if_exact};
use crate::learn::examples::Examples;
use crate::types::{Example, Extent, Label};

pub struct LinearUnit<'a> {
    /// w1 to wd, and then b.
    weights: &'a mut [f64],
    magnitudes: &'a mut [f64],
    pub rule: Rule,
    /// `None` in f64 arithmetic.
    exact_scale: Option<ExactScale>,
    pub bound: RoundingBound,
}

impl<'a> LinearUnit<'a> {
    #[inline(always)]
    pub fn new(
        weights: &'a mut [f64],
        magnitudes: &'a mut [f64],
        exact_scale: Option<ExactScale>,
        extent: &Extent,
        rule: Rule,
    ) -> Self {
        Self {
            bound: RoundingBound::new(weights, magnitudes, extent, rule.rate),
            weights,
            magnitudes,
            rule,
            exact_scale,
        }
    }

    #[inline(always)]
    pub fn from_state(state: &'a mut State, examples: &Examples, rule: Rule) -> Self {
        Self::new(
            state.weights.as_mut_slice(),
            state.magnitudes.as_mut_slice(),
            examples.exact_scale,
            &examples.extent,
            rule,
        )
    }

    #[cfg(test)]
    pub fn weights_mut(&mut self) -> &mut [f64] {
        self.weights
    }
}

impl Model for LinearUnit<'_> {
    #[inline(always)]
    fn score(&mut self, example: Example) -> f64 {
        score_unit(self.exact_scale, self.weights, example.x)
    }

    #[inline(always)]
    fn is_mistake(&self, score: f64, y: Label) -> bool {
        self.rule.is_mistake(score, y)
    }

    #[inline(always)]
    fn update(&mut self, Example { x, y, .. }: Example, rate: f64) {
        self.rule.update(self.weights, x, y, rate);
        round_if_exact(self.exact_scale, self.weights);
        self.bound.record_update(self.weights, self.magnitudes);
    }

    #[inline(always)]
    fn is_near_tie(&self, score: f64, Example { x, y, .. }: Example) -> bool {
        let margin_excess = y.sign() * score - self.rule.margin;
        self.exact_scale.is_none()
            && self
                .bound
                .is_near_tie(margin_excess, self.weights, self.magnitudes, x)
    }

    fn updated_units(&self, y: Label) -> &[(usize, Label)] {
        match y {
            Label::NEGATIVE => &[(0, Label::NEGATIVE)],
            _ => &[(0, Label::POSITIVE)],
        }
    }

    fn weights(&self) -> &[f64] {
        self.weights
    }
}

pub struct BinaryFamily;

impl ModelOperations for BinaryFamily {
    fn terms(&self) -> ModelTerms {
        ModelTerms {
            name: None,
            distance_label: "distance",
            product_label: "dot product",
            proof_unavailable_message: "",
        }
    }

    fn build_model<'a>(
        &self,
        state: &'a mut State,
        _: &'a ModelInputs,
        examples: &'a Examples,
        rule: Rule,
    ) -> Box<dyn Model + 'a> {
        Box::new(LinearUnit::from_state(state, examples, rule))
    }
}
