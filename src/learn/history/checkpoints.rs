//! Snapshots of a run, from which any step can be replayed.

use crate::learn::run::Run;

const MAX_COUNT: usize = 128;
const MAX_BYTES: usize = 40 << 20;
/// The minimum training cost between two checkpoints, in estimated nanoseconds.
const MIN_SPACING_NANOSECONDS: u64 = 2_000_000;

/// Sorted by visit count. The first is the initial state, and is never evicted.
pub struct Checkpoints(Vec<Run>);

impl Checkpoints {
    pub fn new(start: &Run) -> Self {
        Self(vec![start.checkpoint()])
    }

    /// Returns the last checkpoint that satisfies `is_before`, or the first if none does.
    pub fn find_latest(&self, is_before: impl Fn(&Run) -> bool) -> &Run {
        &self.0[self.0.partition_point(is_before).saturating_sub(1)]
    }

    /// Stores a snapshot of `run`, unless the preceding checkpoint is within the minimum spacing.
    pub fn insert_if_due(&mut self, run: &Run) {
        let index = self
            .0
            .partition_point(|kept| kept.counters().visits <= run.counters().visits);
        // Copying takes time too, so the spacing grows with the snapshot's size.
        if run.estimate_elapsed_cost() - self.0[index - 1].estimate_elapsed_cost()
            < MIN_SPACING_NANOSECONDS + 2 * run.memory_bytes() as u64
        {
            return;
        }
        self.0.insert(index, run.checkpoint());
        while self.0.len() > MAX_COUNT || self.memory_bytes() > MAX_BYTES {
            let eviction_index = (1..self.0.len()).min_by(|&a, &b| {
                self.compute_retention_priority(a, run)
                    .total_cmp(&self.compute_retention_priority(b, run))
            });
            let Some(eviction_index) = eviction_index else {
                return;
            };
            self.0.remove(eviction_index);
        }
    }

    /// Returns the gap that evicting checkpoint `index` would leave, divided by its distance from `current_run`. Gaps
    /// therefore grow with that distance, and a step backward is always a short replay.
    fn compute_retention_priority(&self, index: usize, current_run: &Run) -> f64 {
        let Some(next) = self.0.get(index + 1) else {
            return f64::INFINITY;
        };
        let gap = next.estimate_elapsed_cost() - self.0[index - 1].estimate_elapsed_cost();
        gap as f64
            / (self.0[index]
                .estimate_elapsed_cost()
                .abs_diff(current_run.estimate_elapsed_cost())
                + 1) as f64
    }

    pub fn memory_bytes(&self) -> usize {
        self.0.iter().map(Run::memory_bytes).sum()
    }
}
