//! Sixteen f32 values, which fill one cache line and one SIMD vector.

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::types::parallel;

pub const LANES: usize = 16;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LANES]);

impl Line {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0)
    }
}

#[inline(always)]
pub fn copy_as_f32(lines: &mut [Line], numbers: &[f64]) {
    let lanes: &mut [f32] = bytemuck::cast_slice_mut(lines);
    for (lane, &number) in lanes.iter_mut().zip(numbers) {
        *lane = number as f32;
    }
}

/// Large buffers are built in parallel, since first writes to new memory dominate the time.
pub fn build_lines(count: usize, build_line: impl Fn(usize) -> Line + Sync) -> Vec<Line> {
    parallel::collect_if(count > 50_000, count, build_line)
}
