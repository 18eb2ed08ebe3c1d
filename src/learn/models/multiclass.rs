//! The model for three or more classes: one linear unit per class, and the highest score is the prediction.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::operations::ModelTerms;
use super::{Model, ModelInputs, ModelOperations, Rule, State, linear};
use crate::config::{Rivals, Tie};
use crate::learn::exact::{ExactScale, RoundingBound, round_if_exact};
use crate::learn::examples::Examples;
use crate::types::{Example, Label, Unit};

pub struct Multiclass<'a> {
    /// For each class, w1 to wd and then b.
    weights: &'a mut [f64],
    magnitudes: &'a mut [f64],
    /// One for each class.
    pub bounds: Vec<RoundingBound>,
    pub rule: Rule,
    /// Each class's f64 score for the latest row.
    pub scores: Vec<f64>,
    /// Replaces `scores` after an exact score, since different numerators can round to one f64. Otherwise empty.
    pub score_numerators: Vec<i128>,
    exact_scale: Option<ExactScale>,
    /// The highest-scoring class other than the true class.
    pub best_rival: usize,
    updated_units: Vec<(usize, Label)>,
}

/// Returns the indexes of the weights and bias of `class`.
#[inline(always)]
fn locate_unit(class: usize, feature_count: usize) -> Range<usize> {
    let start = class * (feature_count + 1);
    start..start + feature_count + 1
}

impl<'a> Multiclass<'a> {
    pub fn new(state: &'a mut State, examples: &Examples, rule: Rule) -> Self {
        let units = state.weights.units_mut().zip(state.magnitudes.units_mut());
        let bounds: Vec<_> = units
            .map(|(weights, magnitudes)| {
                RoundingBound::new(weights, magnitudes, &examples.extent, rule.rate)
            })
            .collect();
        Self {
            weights: state.weights.as_mut_slice(),
            magnitudes: state.magnitudes.as_mut_slice(),
            scores: vec![0.0; bounds.len()],
            bounds,
            rule,
            score_numerators: Vec::new(),
            exact_scale: examples.exact_scale,
            best_rival: 0,
            updated_units: Vec::new(),
        }
    }

    pub fn class_count(&self) -> usize {
        self.bounds.len()
    }

    /// The weights and bias of `class`.
    #[inline(always)]
    pub fn unit_weights(&self, class: usize, feature_count: usize) -> &[f64] {
        &self.weights[locate_unit(class, feature_count)]
    }

    #[inline(always)]
    fn update_unit(&mut self, class: usize, x: &[f64], y: Label, rate: f64) {
        let weights = &mut self.weights[locate_unit(class, x.len())];
        self.rule.update(weights, x, y, rate);
        round_if_exact(self.exact_scale, weights);
        self.bounds[class]
            .record_update(weights, &mut self.magnitudes[locate_unit(class, x.len())]);
        self.updated_units.push((class, y));
    }

    /// Finds the best rival in `scores`, and returns the score of class `y` minus the rival's, or NaN on overflow.
    #[inline(always)]
    pub fn compute_score_margin(&mut self, y: Label) -> f64 {
        self.best_rival = find_best_rival(&self.scores, y, self.rule.tie);
        if self.scores.iter().all(|score| score.is_finite()) {
            self.subtract_scores(y.index(), self.best_rival)
        } else {
            f64::NAN
        }
    }

    #[inline(always)]
    fn subtract_scores(&self, class: usize, rival: usize) -> f64 {
        match (self.exact_scale, &self.score_numerators[..]) {
            (Some(scale), numerators @ [_, ..]) => {
                scale.to_score(numerators[class] - numerators[rival])
            }
            _ => self.scores[class] - self.scores[rival],
        }
    }

    /// Whether `rival` causes a mistake for class `y` under the binary rule, with the higher class index as +1.
    #[inline(always)]
    fn is_mistake_against(&self, rival: usize, y: Label) -> bool {
        let sign = Label::from_is_positive(y.index() > rival);
        self.rule
            .is_mistake(sign.sign() * self.subtract_scores(y.index(), rival), sign)
    }

    /// Whether `is_near(class, other, lead)` holds for any comparison that decides this visit. `is_near` tests whether
    /// the score of `class` minus that of `other` is approximately `lead`.
    #[inline(always)]
    pub fn has_near_comparison(
        &self,
        y: Label,
        is_near: impl Fn(usize, usize, f64) -> bool,
    ) -> bool {
        let best = self.best_rival;
        let updates_only_best_rival =
            self.rule.rivals == Rivals::Best && self.is_mistake_against(best, y);
        (0..self.class_count())
            .filter(|&rival| rival != y.index())
            .any(|rival| {
                if updates_only_best_rival && rival != best {
                    is_near(best, rival, 0.0)
                } else {
                    is_near(y.index(), rival, self.rule.margin)
                }
            })
    }
}

/// Returns the highest-scoring class other than `y`. Ties go to the lowest index, or the highest if `tie` predicts +1.
#[inline(always)]
pub fn find_best_rival<T: Copy + PartialOrd>(scores: &[T], y: Label, tie: Tie) -> usize {
    let first = usize::from(y.index() == 0);
    let prefers_later = tie.predicted_class() == Some(Label::POSITIVE);
    let mut best = (first, scores[first]);
    for (class, &score) in scores.iter().enumerate() {
        // `&` and `|` do not short-circuit, so they add no unpredictable branches.
        let is_better = (score > best.1) | (prefers_later & (score == best.1));
        best = select_unpredictable(is_better & (class != y.index()), (class, score), best);
    }
    best.0
}

impl Model for Multiclass<'_> {
    /// Returns the true class's score minus the best rival's.
    #[inline]
    fn score(&mut self, Example { x, y, .. }: Example) -> f64 {
        let units = self.weights.chunks_exact(x.len() + 1);
        if let Some(scale) = self.exact_scale {
            self.score_numerators.clear();
            self.score_numerators
                .extend(units.map(|unit| scale.score_numerator(Unit::new(unit), x)));
            self.best_rival = find_best_rival(&self.score_numerators, y, self.rule.tie);
            return self.subtract_scores(y.index(), self.best_rival);
        }
        for (score, unit) in self.scores.iter_mut().zip(units) {
            *score = linear::score(unit, x);
        }
        self.compute_score_margin(y)
    }

    #[inline]
    fn is_mistake(&self, score: f64, y: Label) -> bool {
        score.is_nan() || self.is_mistake_against(self.best_rival, y)
    }

    /// Updates the true class with label +1, and its rivals with −1.
    #[inline(always)]
    fn update(&mut self, Example { x, y, .. }: Example, rate: f64) {
        self.updated_units.clear();
        self.update_unit(y.index(), x, Label::POSITIVE, rate);
        match self.rule.rivals {
            Rivals::Best => self.update_unit(self.best_rival, x, Label::NEGATIVE, rate),
            Rivals::All => {
                for rival in 0..self.class_count() {
                    if rival != y.index() && self.is_mistake_against(rival, y) {
                        self.update_unit(rival, x, Label::NEGATIVE, rate);
                    }
                }
            }
        }
    }

    #[inline]
    fn is_near_tie(&self, score: f64, Example { x, y, .. }: Example) -> bool {
        let half_lead = (score - self.rule.margin) / 2.0;
        self.exact_scale.is_none()
            && !self
                .bounds
                .iter()
                .all(|bound| half_lead > bound.max_error())
            && self.has_near_comparison(y, |class, other, lead| {
                // Each score may contribute half of the error.
                let half = (self.scores[class] - self.scores[other] - lead) / 2.0;
                [class, other].into_iter().any(|class| {
                    let magnitudes = &self.magnitudes[locate_unit(class, x.len())];
                    self.bounds[class].is_near_tie(
                        half,
                        self.unit_weights(class, x.len()),
                        magnitudes,
                        x,
                    )
                })
            })
    }

    fn updated_units(&self, _: Label) -> &[(usize, Label)] {
        &self.updated_units
    }

    fn weights(&self) -> &[f64] {
        self.weights
    }
}

pub struct MulticlassFamily;

impl ModelOperations for MulticlassFamily {
    fn terms(&self) -> ModelTerms {
        ModelTerms {
            name: Some("model"),
            distance_label: "margin of true class",
            product_label: "dot product",
            proof_unavailable_message: "The proof is for two classes. Open the data with --classes to choose two.",
        }
    }

    fn build_model<'a>(
        &self,
        state: &'a mut State,
        _: &'a ModelInputs,
        examples: &'a Examples,
        rule: Rule,
    ) -> Box<dyn Model + 'a> {
        Box::new(Multiclass::new(state, examples, rule))
    }
}
