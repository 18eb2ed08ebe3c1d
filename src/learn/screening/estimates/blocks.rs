//! The layout for file order: blocks of sixteen rows, whose y·score values are estimated in one SIMD vector.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::line::{LANES, Line, build_lines};
use crate::types::Points;

/// Each block holds one [`Line`] of y·x per feature, followed by one of y.
pub struct Blocks(Vec<Line>);

/// How many blocks are estimated together.
#[derive(Clone, Copy)]
pub struct Window(pub usize);

impl Window {
    const MAX: usize = 2;

    /// With few features a second block is cheap, and the window then nearly always contains the next mistake.
    #[inline(always)]
    pub fn for_features(feature_count: usize) -> Self {
        Self(if feature_count <= 4 { Self::MAX } else { 1 })
    }
}

impl Blocks {
    pub fn new(points: &Points) -> Self {
        let feature_count = points.feature_count();
        // A window may extend past the last row.
        let block_count = points.len().div_ceil(LANES) + Window::MAX;
        Self(build_lines(block_count * (feature_count + 1), |index| {
            let first = index / (feature_count + 1) * LANES;
            let feature = index % (feature_count + 1);
            let mut line = Line::default();
            let labels = points.labels().get(first..).unwrap_or_default();
            let values = points
                .values()
                .get(first * feature_count..)
                .unwrap_or_default();
            for (lane, (position, y)) in line.0.iter_mut().zip(labels.iter().enumerate()) {
                let is_bias = feature == feature_count;
                let x = if is_bias {
                    1.0
                } else {
                    values[position * feature_count + feature]
                };
                *lane = y.apply_sign(x) as f32;
            }
            line
        }))
    }

    /// Returns two bitmasks over the rows of the window that starts at `block`: those whose y·score is not above
    /// `upper`, and those whose y·score is below `lower`.
    #[inline(always)]
    pub fn mask_below_threshold<S: Simd>(
        &self,
        simd: S,
        block: usize,
        window: Window,
        weights: &[f32],
        [upper, lower]: [f32; 2],
    ) -> [u32; 2] {
        let lines = &self.0[block * weights.len()..][..window.0 * weights.len()];
        let mut bits = [0; 2];
        for index in 0..window.0 {
            let estimates = estimate(simd, &lines[index * weights.len()..], weights);
            bits[0] |= ((!estimates.simd_gt(upper)).to_bitmask() as u32) << (index * LANES);
            bits[1] |= (estimates.simd_lt(lower).to_bitmask() as u32) << (index * LANES);
        }
        bits
    }
}

#[inline(always)]
fn estimate<S: Simd>(simd: S, block: &[Line], weights: &[f32]) -> f32x16<S> {
    // Four accumulators hide latency. −0 is the additive identity, so the compiler eliminates unused ones.
    let mut sums = [f32x16::splat(simd, -0.0); 4];
    let (four_lines, other_lines) = block[..weights.len()].as_chunks::<4>();
    let (four_weights, other_weights) = weights.as_chunks::<4>();
    for (lines, weights) in four_lines.iter().zip(four_weights) {
        for k in 0..4 {
            sums[k] = lines[k].load(simd).mul_add(weights[k], sums[k]);
        }
    }
    for (k, sum) in sums.iter_mut().enumerate() {
        if let (Some(line), Some(&w)) = (other_lines.get(k), other_weights.get(k)) {
            *sum = line.load(simd).mul_add(w, *sum);
        }
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}
