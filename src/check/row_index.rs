//! Finds the rows whose update could make a given change to w, without a pass over all rows.

use super::number::{ParsedNumber, measure_scale};
use crate::types::Points;

/// The rows, sorted by a weighted sum of their features.
pub struct RowIndex(Vec<(f64, usize)>);

/// The factors are incommensurable, so that different rows rarely have the same sum.
fn compute_key(values: impl Iterator<Item = f64>) -> f64 {
    let factors = (2..).map(|integer| f64::from(integer).ln());
    factors
        .zip(values)
        .map(|(factor, value)| factor * value)
        .sum()
}

impl RowIndex {
    pub fn new(points: &Points) -> Self {
        let keys = points.rows().map(|(x, _)| compute_key(x.iter().copied()));
        let mut rows: Vec<(f64, usize)> = keys.zip(0..).collect();
        rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self(rows)
    }

    /// Returns every row for which `after` is near `before` ± rate·x, and possibly some others.
    pub fn find_rows(
        &self,
        before: &[f64],
        after: &[ParsedNumber],
        rate: f64,
    ) -> impl Iterator<Item = usize> + use<'_> {
        let w = &after[..after.len() - 1];
        let key = compute_key(w.iter().zip(before).map(|(new, old)| new.value - old)) / rate;
        let rounding_error = 2e-6 * measure_scale(after);
        let tolerance = compute_key(
            w.iter()
                .map(|number| 2.0 * number.tolerance + rounding_error),
        ) / rate;
        [key, -key].into_iter().flat_map(move |key| {
            let start_index = self
                .0
                .partition_point(|(other, _)| *other < key - tolerance);
            let count =
                self.0[start_index..].partition_point(|(other, _)| *other <= key + tolerance);
            self.0[start_index..][..count].iter().map(|&(_, row)| row)
        })
    }
}
