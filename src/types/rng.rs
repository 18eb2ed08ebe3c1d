//! Generates pseudorandom numbers that are identical on every machine and in every release.
//!
//! PCG's stream is fixed, but `rand` may change its range sampling and shuffling, so those are implemented here.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

pub struct Rng(Pcg64Mcg);

impl Rng {
    /// Each `stream` of a `seed` has its own stream, so a replay can begin at any epoch.
    pub fn new(seed: u64, stream: u64) -> Self {
        let hashed_seed = Pcg64Mcg::seed_from_u64(seed).next_u64();
        Self(Pcg64Mcg::seed_from_u64(hashed_seed.wrapping_add(stream)))
    }

    /// Samples uniformly from `0..count`, with a bias of at most `count` / 2⁶⁴.
    pub fn next_index(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// Samples uniformly between `low` and `high`.
    pub fn next_uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64)
    }

    /// Approximates a standard normal by a sum of uniforms. This avoids a logarithm, whose last bit is
    /// platform-dependent.
    pub fn next_normal(&mut self) -> f64 {
        (0..3).map(|_| self.next_uniform(-1.0, 1.0)).sum()
    }

    /// The numbers `0..count` in a random order.
    pub fn next_permutation(&mut self, count: usize) -> Vec<u32> {
        let mut order: Vec<u32> = (0..count as u32).collect();
        for last in (1..count).rev() {
            order.swap(last, self.next_index(last + 1));
        }
        order
    }
}
