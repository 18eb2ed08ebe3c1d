//! Defines the weights and biases of a model, and the vector operations on them.

use std::sync::Arc;

/// One or more units. Two classes share one unit; with more, each class has its own.
#[derive(Clone, Debug)]
pub struct Weights {
    /// For each unit, w1 to wd and then b. Copy-on-write, since there can be millions.
    parameters: Arc<Vec<f64>>,
    feature_count: usize,
}

impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.parameters, &other.parameters) || self.parameters == other.parameters
    }
}

/// One weight vector and its bias.
#[derive(Clone, Copy, Debug)]
pub struct Unit<'a> {
    pub w: &'a [f64],
    pub b: f64,
}

/// Sums from left to right without fused multiply-add, so that the result is bit-identical on every machine.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Sums `term(a, b)` over two slices, in eight lanes for speed. The order is fixed, but differs from that of [`dot`].
#[inline(always)]
pub fn unordered_sum(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let (a_chunks, a_rest) = a.as_chunks::<8>();
    let (b_chunks, b_rest) = b[..a.len()].as_chunks::<8>();
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum();
    if a_chunks.is_empty() {
        return rest;
    }
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..8 {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    sums.iter().fold(rest, |total, sum| total + sum)
}

#[inline(always)]
pub fn unordered_dot(a: &[f64], b: &[f64]) -> f64 {
    unordered_sum(a, b, |a, b| a * b)
}

pub fn max_abs<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values
        .into_iter()
        .fold(0.0, |max, value| value.abs().max(max))
}

/// Returns the Euclidean norm of `vector`.
pub fn norm(vector: &[f64]) -> f64 {
    match unordered_dot(vector, vector) {
        squares @ 1e-280..1e280 => squares.sqrt(),
        // `hypot` is much slower, but avoids overflow and underflow of the squares.
        _ => vector.iter().fold(0.0, |norm, &item| item.hypot(norm)),
    }
}

impl<'a> Unit<'a> {
    /// `numbers` are the weights and then the bias.
    #[inline(always)]
    pub fn new(numbers: &'a [f64]) -> Self {
        let (w, b) = numbers.split_at(numbers.len() - 1);
        Self { w, b: b[0] }
    }

    /// w·x + b.
    #[inline(always)]
    pub fn score(self, x: &[f64]) -> f64 {
        dot(self.w, x) + self.b
    }

    /// With w = 0 every point has the same score, so there is no boundary.
    pub fn has_boundary(self) -> bool {
        self.w.iter().any(|&w| w != 0.0)
    }

    /// ‖w‖, without the bias.
    pub fn norm(self) -> f64 {
        norm(self.w)
    }
}

impl Weights {
    pub fn new(features: usize, numbers: Vec<f64>) -> Self {
        debug_assert!(numbers.len().is_multiple_of(features + 1));
        Self {
            parameters: Arc::new(numbers),
            feature_count: features,
        }
    }

    pub fn zero(feature_count: usize, unit_count: usize) -> Self {
        Self::new(feature_count, vec![0.0; (feature_count + 1) * unit_count])
    }

    /// A single unit.
    pub fn from_unit(mut w: Vec<f64>, b: f64) -> Self {
        w.push(b);
        Self::new(w.len() - 1, w)
    }

    pub fn feature_count(&self) -> usize {
        self.feature_count
    }

    /// Each unit's weights and then its bias.
    pub fn as_slice(&self) -> &[f64] {
        &self.parameters
    }

    pub fn as_mut_slice(&mut self) -> &mut [f64] {
        Arc::make_mut(&mut self.parameters).as_mut_slice()
    }

    pub fn units(&self) -> impl ExactSizeIterator<Item = Unit<'_>> + Clone {
        self.parameters
            .chunks_exact(self.feature_count + 1)
            .map(Unit::new)
    }

    pub fn units_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        let length = self.feature_count + 1;
        self.as_mut_slice().chunks_exact_mut(length)
    }

    pub fn unit(&self, index: usize) -> Unit<'_> {
        Unit::new(&self.parameters[index * (self.feature_count + 1)..][..=self.feature_count])
    }

    pub fn unit_mut(&mut self, index: usize) -> &mut [f64] {
        let length = self.feature_count + 1;
        &mut self.as_mut_slice()[index * length..][..length]
    }

    pub fn extract_unit(&self, index: usize) -> Self {
        let unit = self.unit(index);
        Self::from_unit(unit.w.into(), unit.b)
    }

    /// The first unit, which for two classes is the only one.
    pub fn first_unit(&self) -> Unit<'_> {
        self.unit(0)
    }

    pub fn map(&self, transform: impl FnMut(f64) -> f64) -> Self {
        let numbers = self.parameters.iter().copied().map(transform);
        Self::new(self.feature_count, numbers.collect())
    }

    /// Applies `combine` element-wise to `self` and `other`.
    pub fn zip_with(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        let pairs = self.parameters.iter().zip(other.as_slice());
        Self::new(
            self.feature_count,
            pairs.map(|(&a, &b)| combine(a, b)).collect(),
        )
    }

    pub fn is_zero(&self) -> bool {
        self.parameters.iter().all(|&number| number == 0.0)
    }

    pub fn has_boundary(&self) -> bool {
        self.units().any(Unit::has_boundary)
    }

    /// Returns the Euclidean norm of all weights and biases.
    pub fn norm(&self) -> f64 {
        norm(&self.parameters)
    }

    pub fn max_abs(&self) -> f64 {
        max_abs(self.as_slice())
    }
}
