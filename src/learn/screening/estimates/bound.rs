//! Bounds the difference between an f32 estimate and the true score.
//!
//! Take the bias as one more weight, whose feature is 1, so that a score has n terms. Let mⱼ be the largest
//! |xⱼ| of any row, S = Σ |wⱼ|·mⱼ, and u = 2⁻²⁴, the relative error of one rounding in f32.
//!
//! 1. Rounding wⱼ and xⱼ to f32 changes their product by at most about 2u·|wⱼ·xⱼ|, and so the sum by 2u·S.
//! 2. In any order of summing, fused or not, a term passes through at most n roundings. That adds about n·u·S.
//! 3. So the estimate is within (n + 2)·u·S of the true sum. We allow (n + 4)·2u·S, which also covers the
//!    terms in u² and the rounding of the bound itself.
//! 4. A value that underflows is off by up to 2⁻¹⁴⁸, whatever its size. For wⱼ that adds 2⁻¹⁴⁸·mⱼ, and for a
//!    product 2⁻¹⁴⁸: `UNDERFLOW`·Σ mⱼ is far more than both. For xⱼ it adds 2⁻¹⁴⁸·|wⱼ|, which step 3 covers,
//!    because mⱼ is at least 10⁻⁸.
//! 5. While S and Σ mⱼ² are below 10³⁰, no f32 overflows, since then |wⱼ| < 10³⁸. Beyond that the bound
//!    is infinite, and no row is skipped.

use crate::types::Extent;

const MAX_SAFE_MAGNITUDE: f64 = 1e30;
const UNDERFLOW: f64 = 1e-36;

pub fn fits_f32(extent: &Extent) -> bool {
    extent.sum_of_squares < MAX_SAFE_MAGNITUDE
}

/// Returns the error bound for any row within `extent`. The last element of `weights` is the bias.
#[inline(always)]
pub fn estimate_error(extent: &Extent, weights: &[f64]) -> f64 {
    let max_score = extent.max_score(weights);
    if max_score < MAX_SAFE_MAGNITUDE {
        (weights.len() + 4) as f64 * f64::from(f32::EPSILON) * max_score + UNDERFLOW * extent.sum
    } else {
        f64::INFINITY
    }
}

/// Returns the threshold above which an estimate of y·score, accurate to `error`, provably exceeds `margin`.
#[inline(always)]
pub fn compute_screening_threshold(margin: f64, error: f64) -> f32 {
    ((margin + error) as f32).next_up()
}
