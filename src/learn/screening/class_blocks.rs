//! Screens the rows of a small multiclass model in file order, in blocks of sixteen. The last row of a range is never
//! skipped.

use fearless_simd::prelude::*;

use super::estimates::{Columns, LANES};
use super::model::ScreenedModel;
use super::threshold::{Thresholds, bound_estimate_error};
use crate::config::Rivals;
use crate::learn::examples::Examples;
use crate::learn::models::{Model, Multiclass};
use crate::learn::schedule::{RowOrder, RowRange};

pub struct ClassBlockScreener<'a, S> {
    simd: S,
    examples: &'a Examples,
    columns: &'a Columns,
    feature_count: usize,
    /// Each class's weights and bias in f32.
    weights: Vec<f32>,
    /// For the difference between two classes' scores.
    thresholds: Thresholds,
    is_stale: bool,
    position: usize,
    end: usize,
}

impl<'a, S: Simd> ClassBlockScreener<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        examples: &'a Examples,
        columns: &'a Columns,
        row_range: RowRange,
        model: &Multiclass,
    ) -> Self {
        let feature_count = examples.points.feature_count();
        let mut screener = Self {
            simd,
            examples,
            columns,
            feature_count,
            weights: vec![0.0; model.class_count() * (feature_count + 1)],
            thresholds: Thresholds::UNSET,
            is_stale: false,
            position: row_range.position,
            end: row_range.end,
        };
        for class in 0..model.class_count() {
            screener.load_weights(model, class);
        }
        screener
    }

    #[inline(always)]
    fn load_weights(&mut self, model: &Multiclass, class: usize) {
        let weights = model.unit_weights(class, self.feature_count);
        let copies = &mut self.weights[class * weights.len()..][..weights.len()];
        for (copy, &w) in copies.iter_mut().zip(weights) {
            *copy = w as f32;
        }
        let error = bound_estimate_error(weights, &model.bounds[class], &self.examples.extent);
        self.thresholds.widen_for(2.0 * error, model.rule.margin);
    }
}

impl<S: Simd> RowOrder<ScreenedModel<Multiclass<'_>>> for ClassBlockScreener<'_, S> {
    #[inline(always)]
    fn next_row(&mut self, model: &mut ScreenedModel<Multiclass>) -> Option<usize> {
        if self.position == self.end {
            return None;
        }
        if std::mem::take(&mut self.is_stale) {
            for &(class, _) in model.updated_units(self.examples.points.y(self.position - 1)) {
                self.load_weights(&model.inner, class);
            }
        }
        loop {
            let ranking = self.columns.rank_classes(
                self.simd,
                self.position,
                self.feature_count,
                &self.weights,
            );
            let correct_mask = ranking.leads.simd_gt(self.thresholds.upper).to_bitmask();
            let lane = correct_mask.trailing_ones() as usize;
            let row = self.position + lane;
            if row + 1 >= self.end {
                std::hint::cold_path();
                self.position = self.end;
                model.mark_next_row(false);
                return Some(self.end - 1);
            }
            if lane < LANES {
                self.position = row + 1;
                model.inner.best_rival = ranking.best_rivals[lane] as u8 as usize;
                model.mark_next_row(
                    ranking.leads[lane] < self.thresholds.lower
                        && f64::from(ranking.rival_leads[lane]) > self.thresholds.error
                        && model.inner.rule.rivals == Rivals::Best,
                );
                return Some(row);
            }
            self.position += LANES;
        }
    }

    fn position(&self) -> usize {
        self.position
    }

    fn on_update(&mut self) {
        self.is_stale = true;
    }
}
