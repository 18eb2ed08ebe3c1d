//! Row orders for binary models that skip provably correct rows. The last row of a range is never skipped.

use std::ops::Range;

use fearless_simd::Simd;

use super::estimates::{Blocks, LANES, Line, PaddedRows, Window, copy_as_f32};
use super::model::{HasUnit, ScreenedModel};
use super::threshold::{Thresholds, bound_estimate_error};
use crate::learn::examples::Examples;
use crate::learn::models::{LinearUnit, Model};
use crate::learn::schedule::{RowOrder, RowRange};
use crate::types::{Extent, Label, Points, RowSet};

/// Mistakes count as frequent if they are fewer than this many rows apart.
const FREQUENT_MISTAKE_DISTANCE: usize = 128;
const PREFETCH_DISTANCE_BLOCKS: usize = 8;

#[inline(always)]
fn widen_thresholds(thresholds: &mut Thresholds, unit: &LinearUnit, extent: &Extent) {
    let error = bound_estimate_error(unit.weights(), &unit.bound, extent);
    thresholds.widen_for(error, unit.rule.margin);
}

/// Screens rows in file order, in blocks of sixteen.
pub struct BlockScreener<'a, S> {
    simd: S,
    blocks: &'a Blocks,
    points: &'a Points,
    /// A buffer for the model's weights in f32.
    weights: &'a mut [f32],
    extent: &'a Extent,
    thresholds: Thresholds,
    is_stale: bool,
    /// The position of the last update.
    last_update: usize,
    /// The window's first block, and a bitmask of its unvisited rows that are not provably correct.
    block: usize,
    undecided_mask: u32,
    /// A bitmask of the provable mistakes.
    mistake_mask: u32,
    position: usize,
    end: usize,
}

impl<'a, S: Simd> BlockScreener<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        examples: &'a Examples,
        blocks: &'a Blocks,
        row_range: RowRange,
        weights: &'a mut [f32],
    ) -> Self {
        Self {
            simd,
            blocks,
            points: &examples.points,
            weights,
            extent: &examples.extent,
            thresholds: Thresholds::UNSET,
            is_stale: true,
            last_update: 0,
            block: 0,
            undecided_mask: 0,
            mistake_mask: 0,

            position: row_range.position,
            end: row_range.end,
        }
    }

    #[inline(always)]
    fn load_weights(&mut self, unit: &LinearUnit) {
        // The bias is loaded separately: it was just written by a scalar store, on which a wider load would stall.
        let bias_index = self.weights.len() - 1;
        for (f32_weight, &w) in self.weights[..bias_index].iter_mut().zip(unit.weights()) {
            *f32_weight = w as f32;
        }
        self.weights[bias_index] = unit.weights()[bias_index] as f32;
        widen_thresholds(&mut self.thresholds, unit, self.extent);
    }

    /// Whether `window` has no rows left to yield, and more rows follow it.
    #[inline(always)]
    fn is_window_done(&self, window: Window) -> bool {
        self.undecided_mask == 0 && (self.block + window.0) * LANES < self.end
    }

    /// Prefetches a later window by reading one value from each of its cache lines. Frequent mistakes are too irregular
    /// for the hardware prefetcher.
    #[inline(always)]
    fn prefetch_window(&self, window: Window) {
        let feature_count = self.weights.len() - 1;
        let first = (self.block + PREFETCH_DISTANCE_BLOCKS) * LANES * feature_count;
        if let Some(values) = self
            .points
            .values()
            .get(first..first + window.0 * LANES * feature_count)
        {
            let lines = values.as_chunks::<8>().0;
            std::hint::black_box(lines.iter().fold(0, |bits, line| bits | line[0].to_bits()));
        }
    }

    #[inline(always)]
    fn estimate(&mut self, block: usize, window: Window) {
        self.block = block;
        let limits = [self.thresholds.upper, self.thresholds.lower];
        [self.undecided_mask, self.mistake_mask] =
            self.blocks
                .mask_below_threshold(self.simd, block, window, self.weights, limits);
    }
}

impl<S: Simd, M: HasUnit> RowOrder<ScreenedModel<M>> for BlockScreener<'_, S> {
    #[inline(always)]
    fn next_row(&mut self, model: &mut ScreenedModel<M>) -> Option<usize> {
        if self.position == self.end {
            return None;
        }
        let window = Window::for_features(self.weights.len() - 1);
        if std::mem::take(&mut self.is_stale) {
            self.load_weights(model.inner.unit());
            self.estimate(self.position / LANES, window);
            self.undecided_mask &= u32::MAX << (self.position % LANES);
            let gap = self.position - self.last_update;
            self.last_update = self.position;
            if gap < FREQUENT_MISTAKE_DISTANCE && window.0 > 1 {
                self.prefetch_window(window);
                while self.is_window_done(window)
                    && self.block * LANES < self.position + FREQUENT_MISTAKE_DISTANCE
                {
                    self.estimate(self.block + window.0, window);
                    self.prefetch_window(window);
                }
            }
        }
        while self.is_window_done(window) {
            self.estimate(self.block + window.0, window);
        }
        let mut row = self.block * LANES + self.undecided_mask.trailing_zeros() as usize;
        self.undecided_mask &= self.undecided_mask.wrapping_sub(1);
        if row >= self.end {
            std::hint::cold_path();
            row = self.end - 1;
        }
        model.mark_next_row(
            self.mistake_mask
                .wrapping_shr(row.wrapping_sub(self.block * LANES) as u32)
                & 1
                == 1,
        );
        self.position = row + 1;
        Some(row)
    }

    fn position(&self) -> usize {
        self.position
    }

    fn on_update(&mut self) {
        self.is_stale = true;
    }
}

/// Returns the rows of `range` that are provable mistakes under fixed weights, and those that need a full score.
#[inline(always)]
pub fn partition_rows(
    simd: impl Simd,
    examples: &Examples,
    blocks: &Blocks,
    unit: &LinearUnit,
    range: Range<usize>,
) -> [RowSet; 2] {
    let weights: Vec<f32> = unit.weights().iter().map(|&w| w as f32).collect();
    let mut thresholds = Thresholds::UNSET;
    widen_thresholds(&mut thresholds, unit, &examples.extent);
    let limits = [thresholds.upper, thresholds.lower];
    let mut mistakes = RowSet::empty(examples.points.len());
    let mut undecided = mistakes.clone();
    // A block has as many rows as a `RowSet` word has bits.
    for block in range.start / LANES..range.end.div_ceil(LANES) {
        let [not_correct, misclassified] =
            blocks.mask_below_threshold(simd, block, Window(1), &weights, limits);
        mistakes.0[block] = misclassified as u16;
        undecided.0[block] = (not_correct & !misclassified) as u16;
    }
    [mistakes, undecided].map(|rows| rows.mask_boundary_words(&range))
}

/// Screens rows in any order, one at a time, which is faster only with many features.
pub struct RowScreener<'a, S> {
    simd: S,
    rows: &'a PaddedRows,
    labels: &'a [Label],
    weights: Vec<Line>,
    extent: &'a Extent,
    thresholds: Thresholds,
    is_stale: bool,
    row_range: RowRange<'a>,
}

impl<'a, S: Simd> RowScreener<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        examples: &'a Examples,
        rows: &'a PaddedRows,
        row_range: RowRange<'a>,
    ) -> Self {
        Self {
            simd,
            rows,
            labels: examples.points.labels(),
            weights: vec![Line::default(); rows.lines_per_row],
            extent: &examples.extent,
            thresholds: Thresholds::UNSET,
            is_stale: true,
            row_range,
        }
    }
}

impl<S: Simd, M: HasUnit> RowOrder<ScreenedModel<M>> for RowScreener<'_, S> {
    #[inline(always)]
    fn next_row(&mut self, model: &mut ScreenedModel<M>) -> Option<usize> {
        if std::mem::take(&mut self.is_stale) {
            copy_as_f32(&mut self.weights, model.weights());
            widen_thresholds(&mut self.thresholds, model.inner.unit(), self.extent);
        }
        loop {
            let row = self.row_range.take_row()?;
            let [score] = self.rows.estimate_scores(self.simd, row, &self.weights);
            let is_certainly_correct =
                self.labels[row].sign() as f32 * score > self.thresholds.upper;
            if !is_certainly_correct || self.row_range.is_empty() {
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
