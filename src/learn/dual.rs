//! The dual form of a run: a coefficient α for each training row.
//!
//! It is derived from the primal run, since a separate loop over the Gram matrix would round differently and diverge.

use super::models::evaluate_kernel;
use super::run::Run;
use super::track::DualCoefficients;

pub struct Dual<'a> {
    run: &'a Run,
    coefficients: &'a DualCoefficients,
    /// The update count of each row.
    pub update_counts: &'a [u32],
}

impl<'a> Dual<'a> {
    /// Returns `None` unless `run` has tracing enabled or uses `--dual`.
    pub fn from_run(run: &'a Run) -> Option<Self> {
        let coefficients = run.trackers().alpha.as_ref()?;
        Some(Self {
            run,
            coefficients,
            update_counts: &coefficients.update_counts,
        })
    }

    /// Returns `None` unless the options request α in the report.
    pub fn from_run_if_requested(run: &'a Run) -> Option<Self> {
        Self::from_run(run).filter(|_| run.options().reports_alpha())
    }

    pub fn row_alpha(&self, row: usize) -> f64 {
        let alpha = self.coefficients.get(row);
        self.run
            .problem()
            .exact_scale()
            .map_or(alpha, |scale| scale.round_weight(alpha))
    }

    pub fn alpha(&self) -> impl Iterator<Item = f64> {
        (0..self.update_counts.len()).map(|row| self.row_alpha(row))
    }

    /// The rows with α > 0.
    pub fn support_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.update_counts.len()).filter(|&row| self.update_counts[row] > 0)
    }

    /// Returns up to `count` support rows, in descending order of α.
    pub fn find_top_rows(&self, count: usize) -> Vec<usize> {
        let mut rows: Vec<usize> = self.support_rows().collect();
        let rank_row = |&row: &usize| (std::cmp::Reverse(self.update_counts[row]), row);
        if count < rows.len() {
            rows.select_nth_unstable_by_key(count, rank_row);
            rows.truncate(count);
        }
        rows.sort_unstable_by_key(rank_row);
        rows
    }

    pub fn compute_gram_entry(&self, i: usize, j: usize) -> f64 {
        let points = self.run.points();
        evaluate_kernel(self.run.options().kernel, points.x(i), points.x(j))
    }
}
