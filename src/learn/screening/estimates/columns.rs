//! The column-major layout for a multiclass model in file order. Any sixteen consecutive rows fill one SIMD vector.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::line::LANES;
use crate::types::{Points, parallel};

/// One column per feature, followed by one of class indexes.
pub struct Columns {
    values: Vec<f32>,
    /// The row count plus padding, since a vector may extend past the last row.
    stride: usize,
}

/// Compares the estimated class scores of sixteen rows. A rival is a class other than the row's own.
pub struct ClassRanking<S: Simd> {
    /// The score of the row's class minus that of the best rival.
    pub leads: f32x16<S>,
    /// The score of the best rival minus that of the second best.
    pub rival_leads: f32x16<S>,
    /// The class index of the best rival.
    pub best_rivals: f32x16<S>,
}

impl Columns {
    pub fn new(points: &Points) -> Self {
        let stride = points.len() + LANES;
        let count = stride * (points.feature_count() + 1);
        let values = parallel::collect_if(count > 1_000_000, count, |index| {
            let example = points.example((index % stride).min(points.len() - 1));
            let feature = example.x.get(index / stride);
            feature.map_or(example.y.0.into(), |&x| x as f32)
        });
        Self { values, stride }
    }

    /// Ranks the classes for the rows from `first_row` on. `weights` holds each class's weights and then its bias.
    #[inline(always)]
    pub fn rank_classes<S: Simd>(
        &self,
        simd: S,
        first_row: usize,
        feature_count: usize,
        weights: &[f32],
    ) -> ClassRanking<S> {
        let labels = self.load(simd, feature_count, first_row);
        let lowest = f32x16::splat(simd, f32::NEG_INFINITY);
        let (mut label_scores, mut best, mut second, mut best_rivals) =
            (lowest, lowest, lowest, lowest);
        let mut class = f32x16::splat(simd, 0.0);
        for unit in weights.chunks_exact(feature_count + 1) {
            let mut scores = f32x16::splat(simd, unit[feature_count]);
            for (feature, &w) in unit[..feature_count].iter().enumerate() {
                scores = self.load(simd, feature, first_row).mul_add(w, scores);
            }
            let is_own = labels.simd_eq(class);
            label_scores = is_own.select(scores, label_scores);
            let rival_scores = is_own.select(lowest, scores);
            best_rivals = rival_scores.simd_gt(best).select(class, best_rivals);
            second = second.max(best.min(rival_scores));
            best = best.max(rival_scores);
            class += 1.0;
        }
        ClassRanking {
            leads: label_scores - best,
            rival_leads: best - second,
            best_rivals,
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, column: usize, first_row: usize) -> f32x16<S> {
        f32x16::from_slice(
            simd,
            &self.values[column * self.stride + first_row..][..LANES],
        )
    }
}
