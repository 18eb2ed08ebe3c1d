//! Stores labelled feature vectors and computes their statistics.

use std::cmp::Ordering;

use super::{Label, parallel};

const BLOCK_VALUES: usize = 1 << 17;

/// Labelled rows of equal length, in row-major order. Rows count from 0 in the code, and from 1 for users.
#[derive(Clone, Debug, PartialEq)]
pub struct Points {
    feature_count: usize,
    values: Vec<f64>,
    labels: Vec<Label>,
}

/// Borrowed [`Points`]. Where `features` is a constant, the compiler can unroll the loops over a row.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub feature_count: usize,
    values: &'a [f64],
    labels: &'a [Label],
}

/// One row: its index, its features and its label.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    pub row: usize,
    pub x: &'a [f64],
    pub y: Label,
}

impl<'a> Rows<'a> {
    #[inline]
    pub fn get(self, row: usize) -> Example<'a> {
        Example {
            row,
            x: &self.values[row * self.feature_count..][..self.feature_count],
            y: self.labels[row],
        }
    }
}

/// The range and mean of one feature.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FeatureStats {
    pub min: f64,
    pub max: f64,
    pub mean: f64,
}

impl FeatureStats {
    pub fn half_width(&self) -> f64 {
        self.max.midpoint(-self.min)
    }

    pub fn max_abs(&self) -> f64 {
        self.min.abs().max(self.max.abs())
    }
}

impl Points {
    pub fn new(features: usize, values: Vec<f64>, labels: Vec<Label>) -> Self {
        debug_assert_eq!(values.len(), labels.len() * features);
        Self {
            feature_count: features,
            values,
            labels,
        }
    }

    pub fn with_capacity(feature_count: usize, row_count: usize) -> Self {
        let values = Vec::with_capacity(feature_count * row_count);
        Self::new(feature_count, values, Vec::with_capacity(row_count))
    }

    pub fn from_rows<X: IntoIterator<Item = f64>>(
        feature_count: usize,
        rows: impl IntoIterator<Item = (X, Label)>,
    ) -> Self {
        let rows = rows.into_iter();
        let mut points = Self::with_capacity(feature_count, rows.size_hint().0);
        for (x, y) in rows {
            points.push(x, y);
        }
        points
    }

    pub fn feature_count(&self) -> usize {
        self.feature_count
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    #[inline]
    pub fn as_rows(&self) -> Rows<'_> {
        Rows {
            feature_count: self.feature_count,
            values: &self.values,
            labels: &self.labels,
        }
    }

    #[inline]
    pub fn example(&self, row: usize) -> Example<'_> {
        self.as_rows().get(row)
    }

    #[inline]
    pub fn x(&self, row: usize) -> &[f64] {
        &self.values[row * self.feature_count..][..self.feature_count]
    }

    #[inline]
    pub fn y(&self, row: usize) -> Label {
        self.labels[row]
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    pub fn has_both_classes(&self) -> bool {
        Label::BOTH.iter().all(|label| self.labels.contains(label))
    }

    /// Finds two rows with identical features and different labels.
    pub fn find_conflicting_rows(&self) -> Option<[usize; 2]> {
        let mut rows: Vec<usize> = (0..self.len()).collect();
        rows.sort_by(|&a, &b| self.x(a).partial_cmp(self.x(b)).unwrap_or(Ordering::Equal));
        let mut pairs = rows.array_windows().copied();
        pairs.find(|&[a, b]| self.y(a) != self.y(b) && self.x(a) == self.x(b))
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&[f64], Label)> + Clone {
        let rows = self.values.chunks_exact(self.feature_count);
        rows.zip(self.labels.iter().copied())
    }

    pub fn push(&mut self, x: impl IntoIterator<Item = f64>, y: Label) {
        self.values.extend(x);
        self.labels.push(y);
        debug_assert_eq!(self.values.len(), self.len() * self.feature_count);
    }

    pub fn insert(&mut self, row: usize, x: &[f64], y: Label) {
        let start = row * self.feature_count;
        self.values.splice(start..start, x.iter().copied());
        self.labels.insert(row, y);
    }

    pub fn remove(&mut self, row: usize) -> (Vec<f64>, Label) {
        let start = row * self.feature_count;
        let x = self
            .values
            .drain(start..start + self.feature_count)
            .collect();
        (x, self.labels.remove(row))
    }

    pub fn set_label(&mut self, row: usize, y: Label) {
        self.labels[row] = y;
    }

    pub fn feature_stats(&self) -> Vec<FeatureStats> {
        let empty = FeatureStats {
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
            mean: 0.0,
        };
        let mut all_stats = vec![empty; self.feature_count];
        let row_weight = 1.0 / self.len() as f64;
        // The blocks do not depend on the number of cores, so neither does the mean.
        let block_values = BLOCK_VALUES.next_multiple_of(self.feature_count);
        let blocks = self.values.chunks(block_values);
        let blocks = parallel::map_if(blocks.len() > 1, blocks, |block| {
            self.compute_ranges_and_sums(block, row_weight)
        });
        for [mins, maxes, sums] in blocks {
            for (j, stats) in all_stats.iter_mut().enumerate() {
                stats.min = stats.min.min(mins[j]);
                stats.max = stats.max.max(maxes[j]);
                stats.mean += sums[j];
            }
        }
        for stats in &mut all_stats {
            // Clamp, so that rounding error cannot make the mean of a constant feature differ from its value.
            stats.mean = stats.mean.max(stats.min).min(stats.max);
        }
        all_stats
    }

    /// Returns the per-feature minimum, maximum and sum of the rows in `values`. Each summand is scaled by `row_weight`.
    fn compute_ranges_and_sums(&self, values: &[f64], row_weight: f64) -> [Vec<f64>; 3] {
        let mut mins = vec![f64::INFINITY; self.feature_count];
        let mut maxes = vec![f64::NEG_INFINITY; self.feature_count];
        let mut sums = vec![0.0; self.feature_count];
        for x in values.chunks_exact(self.feature_count) {
            for (j, &value) in x.iter().enumerate() {
                mins[j] = if value < mins[j] { value } else { mins[j] };
                maxes[j] = if value > maxes[j] { value } else { maxes[j] };
                sums[j] += value * row_weight;
            }
        }
        [mins, maxes, sums]
    }
}
