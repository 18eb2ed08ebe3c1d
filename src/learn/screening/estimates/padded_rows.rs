//! The row-major layout for arbitrary orders and multiclass models, with sixteen features per SIMD vector.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::line::{LANES, Line, build_lines, copy_as_f32};
use crate::types::Points;

/// The number of bytes packed into one f32 lane.
const BYTES_PER_LANE: usize = 4;

/// Each row's features followed by 1, zero-padded to a multiple of [`LANES`].
pub struct PaddedRows {
    lines: Vec<Line>,
    /// The number of [`Line`]s in one unit's weights.
    pub lines_per_row: usize,
    /// Whether values are stored as bytes. Integers in 0..=255, such as pixels, are: large data are memory-bound.
    is_packed: bool,
}

impl PaddedRows {
    pub fn new(points: &Points) -> Self {
        let lines_per_row = (points.feature_count() + 1).div_ceil(LANES);
        Self::try_pack(points, lines_per_row.div_ceil(BYTES_PER_LANE)).unwrap_or_else(|| Self {
            lines: build_lines(lines_per_row * points.len(), |index| {
                build_padded_line(points, index / lines_per_row, index % lines_per_row)
            }),
            lines_per_row,
            is_packed: false,
        })
    }

    fn try_pack(points: &Points, length: usize) -> Option<Self> {
        let is_byte = |x: &f64| f64::from(*x as u8) == *x;
        if length < 2 || points.is_empty() || !points.x(0).iter().all(is_byte) {
            return None;
        }
        let loses_bits = AtomicBool::new(false);
        let packed_lines = build_lines(length * points.len(), |index| {
            let mut bytes = [0u32; LANES];
            for part in 0..BYTES_PER_LANE {
                let line = build_padded_line(
                    points,
                    index / length,
                    index % length * BYTES_PER_LANE + part,
                );
                let mut is_exact = true;
                for (bits, x) in bytes.iter_mut().zip(line.0) {
                    // Adding 2²³ moves an integer into the low bits of the mantissa.
                    let byte = (x + 8_388_608.0).to_bits() & 0xff;
                    is_exact &= byte as f32 == x;
                    *bits |= byte << (8 * part);
                }
                if !is_exact {
                    loses_bits.store(true, Ordering::Relaxed);
                }
            }
            Line(bytemuck::cast(bytes))
        });
        (!loses_bits.into_inner()).then_some(Self {
            lines: packed_lines,
            lines_per_row: BYTES_PER_LANE * length,
            is_packed: true,
        })
    }

    /// Estimates the score of `row` for `N` units, stored consecutively in `weights`. Independent accumulators hide
    /// latency.
    #[inline(always)]
    pub fn estimate_scores<S: Simd, const N: usize>(
        &self,
        simd: S,
        row: usize,
        weights: &[Line],
    ) -> [f32; N] {
        let length = self.lines_per_row;
        let units: [&[Line]; N] = std::array::from_fn(|unit| &weights[unit * length..][..length]);
        let mut sums = [f32x16::splat(simd, 0.0); N];
        if self.is_packed {
            let lines = &self.lines[row * length / BYTES_PER_LANE..][..length / BYTES_PER_LANE];
            for (index, line) in lines.iter().enumerate() {
                let bytes: i32x16<S> = line.load(simd).bitcast();
                for part in 0..BYTES_PER_LANE {
                    let x = (bytes >> (8 * part as u32)) & 0xff;
                    add_products(
                        simd,
                        &mut sums,
                        units,
                        BYTES_PER_LANE * index + part,
                        x.to_float(),
                    );
                }
            }
        } else {
            for (index, x) in self.lines[row * length..][..length].iter().enumerate() {
                add_products(simd, &mut sums, units, index, x.load(simd));
            }
        }
        let mut scores = [0.0; N];
        for unit in 0..N {
            scores[unit] = sums[unit].reduce_sum();
        }
        scores
    }
}

#[inline(always)]
fn add_products<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [f32x16<S>; N],
    units: [&[Line]; N],
    index: usize,
    x: f32x16<S>,
) {
    for unit in 0..N {
        sums[unit] = units[unit][index].load(simd).mul_add(x, sums[unit]);
    }
}

/// Returns [`Line`] `index` of the padded `row`. It is all zeros past the end of the row.
#[inline(always)]
fn build_padded_line(points: &Points, row: usize, index: usize) -> Line {
    let mut line = [Line::default()];
    if let Some(rest) = points.x(row).get(index * LANES..) {
        copy_as_f32(&mut line, rest);
        if let Some(lane) = line[0].0.get_mut(rest.len()) {
            *lane = 1.0;
        }
    }
    line[0]
}
