//! Screens the rows of a multiclass model one at a time, in any order. The last row of a range is never skipped.

use fearless_simd::Simd;

use super::estimates::{Line, PaddedRows, copy_as_f32};
use super::model::ScreenedModel;
use super::threshold::bound_estimate_error;
use crate::learn::examples::Examples;
use crate::learn::models::{Model, Multiclass};
use crate::learn::schedule::{RowOrder, RowRange};
use crate::types::Label;

/// The number of classes scored together. The ten digit classes form two groups.
const CLASS_GROUP_SIZE: usize = 5;

pub struct ClassRowScreener<'a, S> {
    simd: S,
    examples: &'a Examples,
    rows: &'a PaddedRows,
    row_range: RowRange<'a>,
    /// Each class's weights in f32, padded to a multiple of [`CLASS_GROUP_SIZE`] classes.
    weights: Vec<Line>,
    /// The error bound of each class's estimates.
    errors: Vec<f64>,
    /// The class of the last row yielded.
    last_label: Label,
    is_stale: bool,
}

impl<'a, S: Simd> ClassRowScreener<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        examples: &'a Examples,
        rows: &'a PaddedRows,
        row_range: RowRange<'a>,
        model: &Multiclass,
    ) -> Self {
        let class_count = model.class_count();
        let line_count = class_count.next_multiple_of(CLASS_GROUP_SIZE) * rows.lines_per_row;
        let mut screener = Self {
            simd,
            examples,
            rows,
            row_range,
            weights: vec![Line::default(); line_count],
            errors: vec![0.0; class_count],
            last_label: Label(0),
            is_stale: false,
        };
        for class in 0..class_count {
            screener.load_weights(model, class);
        }
        screener
    }

    #[inline(always)]
    fn load_weights(&mut self, model: &Multiclass, class: usize) {
        let weights = model.unit_weights(class, self.examples.points.feature_count());
        copy_as_f32(
            &mut self.weights[class * self.rows.lines_per_row..],
            weights,
        );
        self.errors[class] =
            bound_estimate_error(weights, &model.bounds[class], &self.examples.extent);
    }

    #[inline(always)]
    fn estimate_scores(&self, row: usize, scores: &mut [f64]) {
        let groups = self
            .weights
            .chunks_exact(CLASS_GROUP_SIZE * self.rows.lines_per_row);
        for (weights, scores) in groups.zip(scores.chunks_mut(CLASS_GROUP_SIZE)) {
            let estimates: [f32; CLASS_GROUP_SIZE] =
                self.rows.estimate_scores(self.simd, row, weights);
            for (score, estimate) in scores.iter_mut().zip(estimates) {
                *score = estimate.into();
            }
        }
    }

    /// Avoids the search for the best rival, whose branches are unpredictable.
    #[inline(always)]
    fn is_certainly_correct(&self, model: &Multiclass, y: Label) -> bool {
        let scores = &model.scores;
        let lower_bound = scores[y.index()] - self.errors[y.index()] - model.rule.margin;
        let lower_scores = scores
            .iter()
            .zip(&self.errors)
            .filter(|&(score, error)| score + error < lower_bound);
        lower_scores.count() == scores.len() - 1
    }

    /// Whether the estimates prove a mistake, and also which rivals it updates.
    #[inline(always)]
    fn is_certain_mistake(&self, model: &mut Multiclass, y: Label) -> bool {
        model.score_numerators.clear();
        let lead = model.compute_score_margin(y);
        let is_near = model.has_near_comparison(y, |class, other, lead| {
            (model.scores[class] - model.scores[other] - lead).abs()
                <= self.errors[class] + self.errors[other]
        });
        lead.is_finite() && !is_near && model.is_mistake(lead, y)
    }
}

impl<S: Simd> RowOrder<ScreenedModel<Multiclass<'_>>> for ClassRowScreener<'_, S> {
    #[inline(always)]
    fn next_row(&mut self, model: &mut ScreenedModel<Multiclass>) -> Option<usize> {
        if std::mem::take(&mut self.is_stale) {
            for &(class, _) in model.updated_units(self.last_label) {
                self.load_weights(&model.inner, class);
            }
        }
        loop {
            let row = self.row_range.take_row()?;
            let y = self.examples.points.y(row);
            self.estimate_scores(row, &mut model.inner.scores);
            if !self.is_certainly_correct(&model.inner, y) || self.row_range.is_empty() {
                let is_certain_mistake = self.is_certain_mistake(&mut model.inner, y);
                model.mark_next_row(is_certain_mistake);
                self.last_label = y;
                return Some(row);
            }
        }
    }

    fn position(&self) -> usize {
        self.row_range.position
    }

    fn on_update(&mut self) {
        self.is_stale = true;
    }
}
