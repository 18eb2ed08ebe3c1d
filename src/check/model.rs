//! The model that the checker passes to the trainer: a student's weights, under the rule or a buggy variant of it.

use std::cell::Cell;

use super::bugs::{Bug, UpdateCondition, WeightUpdate};
use crate::learn::{ExactScale, Model, Problem, Rule};
use crate::types::{Example, Label, Unit, number};

#[derive(Clone)]
pub struct VariantModel<'a> {
    weights: Vec<f64>,
    pub rule: Rule,
    pub bug: Option<&'static Bug>,
    exact_scale: Option<ExactScale>,
    /// Whether the run is exact and `weights` lie on its grid. A student's may have more digits.
    is_on_grid: bool,
    /// In batch mode, the weights with the epoch's updates so far.
    pending_weights: Option<Vec<f64>>,
    last_score: f64,
    /// For each weight, the error from rounding in the printed initial weights. Empty if there is none.
    pub uncertainties: Vec<f64>,
    pub tie_script: Option<TieScript<'a>>,
    is_tie_flipped: bool,
}

/// Decides the ties that rounding error could decide either way in a program.
#[derive(Clone, Copy)]
pub struct TieScript<'a> {
    /// Bit k says whether tie k is decided against the tie rule.
    pub flips: u64,
    pub tie_count: u32,
    /// The highest `tie_count` that any copy of the script has reached.
    pub max_tie_count: &'a Cell<u32>,
}

impl TieScript<'_> {
    fn take_flip(&mut self) -> bool {
        self.tie_count += 1;
        self.max_tie_count.update(|count| count.max(self.tie_count));
        self.flips.unbounded_shr(self.tie_count - 1) & 1 == 1
    }
}

impl VariantModel<'_> {
    pub fn new(problem: &Problem, weights: &[f64]) -> Self {
        let mut model = Self {
            weights: weights.into(),
            rule: problem.rule(),
            bug: None,
            exact_scale: problem.exact_scale(),
            is_on_grid: false,
            pending_weights: None,
            last_score: 0.0,
            uncertainties: Vec::new(),
            tie_script: None,
            is_tie_flipped: false,
        };
        model.set_weights(weights);
        model
    }

    pub fn set_weights(&mut self, weights: &[f64]) {
        self.weights.copy_from_slice(weights);
        self.is_on_grid = self
            .exact_scale
            .is_some_and(|scale| scale.can_represent(weights));
    }

    /// Defers updates until [`Self::apply_batch`].
    pub fn begin_batch(&mut self) {
        self.pending_weights = Some(self.weights.clone());
    }

    pub fn apply_batch(&mut self) {
        if let Some(weights) = self.pending_weights.take() {
            self.set_weights(&weights);
        }
    }

    /// Whether only rounding error separates `score` from the margin.
    pub fn is_within_rounding_error(&self, score: f64, Example { x, y, .. }: Example) -> bool {
        let unit = Unit::new(&self.weights);
        let magnitude: f64 = unit.w.iter().zip(x).map(|(w, x)| (w * x).abs()).sum();
        let margin_excess = y.sign() * score - self.rule.margin;
        number::zero_if_below_tolerance(margin_excess, magnitude + unit.b.abs() + self.rule.rate)
            == 0.0
    }
}

impl Model for VariantModel<'_> {
    fn score(&mut self, example: Example) -> f64 {
        let unit = Unit::new(&self.weights);
        self.last_score = match self.exact_scale {
            Some(scale) if self.is_on_grid => scale.score(unit, example.x),
            Some(_) if self.is_within_rounding_error(unit.score(example.x), example) => {
                example.y.sign() * self.rule.margin + 0.0
            }
            _ => unit.score(example.x),
        };
        self.is_tie_flipped = self.last_score == 0.0
            && self.weights.iter().any(|&weight| weight != 0.0)
            && self.tie_script.as_mut().is_some_and(TieScript::take_flip);
        self.last_score
    }

    fn is_mistake(&self, score: f64, y: Label) -> bool {
        match self.bug.map(|bug| bug.condition) {
            Some(UpdateCondition::Always) => true,
            Some(UpdateCondition::MistakeExceptTie) if score == 0.0 => false,
            _ => self.rule.is_mistake(score, y) != self.is_tie_flipped,
        }
    }

    fn update(&mut self, Example { x, y, .. }: Example, rate: f64) {
        let weights = self.pending_weights.as_mut().unwrap_or(&mut self.weights);
        let Some(bug) = self.bug else {
            self.rule.update(weights, x, y, rate);
            if let Some(scale) = self.exact_scale.filter(|_| self.is_on_grid) {
                scale.round_weights(weights);
            }
            return;
        };
        let inputs = x
            .iter()
            .copied()
            .chain(self.rule.learns_bias.then_some(1.0));
        for (index, (weight, input)) in weights.iter_mut().zip(inputs).enumerate() {
            *weight = (bug.update)(WeightUpdate {
                weight: *weight,
                x: input,
                y: y.sign(),
                rate,
                score: self.last_score,
                index,
                feature_count: x.len(),
            });
        }
        self.is_on_grid = false;
    }

    /// Whether the digits that the initial weights were printed with leave the sign of `score` open.
    fn is_near_tie(&self, score: f64, Example { x, y, .. }: Example) -> bool {
        let inputs = x.iter().chain(&[1.0]);
        let error: f64 = self
            .uncertainties
            .iter()
            .zip(inputs)
            .map(|(error, x)| error * x.abs())
            .sum();
        error > 0.0 && (y.sign() * score - self.rule.margin).abs() <= error
    }

    fn updated_units(&self, _: Label) -> &[(usize, Label)] {
        &[]
    }

    fn weights(&self) -> &[f64] {
        &self.weights
    }
}
