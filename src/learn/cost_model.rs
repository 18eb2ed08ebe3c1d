//! Divides training into time slices by an estimate of its cost, which also spaces the checkpoints. It reads no clock,
//! so every replay has the same slice boundaries.

use std::sync::Arc;

use super::problem::Problem;
use super::run::{Run, StepLimit};
use crate::config::{Order, WeightSelection};
use crate::learn::ModelFamily;

/// About a millisecond.
const SLICE_NANOSECONDS: u64 = 1_000_000;

impl Run {
    pub fn train_to_completion(problem: &Arc<Problem>) -> Self {
        let mut run = Self::new(problem);
        run.advance_while(|_| true);
        run
    }

    /// Trains until the run ends or the predicate, which is called before each time slice, returns false.
    pub fn advance_while(&mut self, mut should_continue: impl FnMut(&Self) -> bool) {
        while self.outcome().is_none() && should_continue(self) {
            self.advance(self.compute_time_slice_limit());
        }
    }

    /// Returns the limit of the next time slice, after which the caller can handle input and report progress.
    pub fn compute_time_slice_limit(&self) -> StepLimit {
        StepLimit {
            visits: self.counters().visits + 1 + SLICE_NANOSECONDS / self.visit_cost(),
            updates: self.counters().updates + 1 + SLICE_NANOSECONDS / self.update_cost(),
        }
    }

    /// Estimates the time to train up to the current step, in nanoseconds.
    pub fn estimate_elapsed_cost(&self) -> u64 {
        self.counters().visits * self.visit_cost() + self.counters().updates * self.update_cost()
    }

    /// Estimates the multiplications needed to score one row, and to make one update.
    pub(super) fn score_and_update_costs(&self) -> [usize; 2] {
        self.problem()
            .operations()
            .estimate_score_and_update_costs(&self.problem().inputs, self.weights())
    }

    fn visit_cost(&self) -> u64 {
        let row_count = self.problem().points().len() as u64;
        let score_cost = self.score_and_update_costs()[0] as u64;
        let epoch_cost_per_visit = 100 / row_count;
        let order = &self.problem().options.order;
        let family = self.problem().family();
        if order.is_batch() {
            // A batch mistake costs about as much as an update, but is not counted as one.
            2 + score_cost / 2 + epoch_cost_per_visit
        } else {
            match family {
                ModelFamily::Binary if order.is_file_order() => {
                    1 + score_cost / 8 + epoch_cost_per_visit
                }
                // Outside file order, large data cause cache misses.
                ModelFamily::Binary | ModelFamily::Kernel => {
                    10 + score_cost + row_count.min(1_000_000) / 50_000 + epoch_cost_per_visit
                }
                ModelFamily::Multiclass => 40 + score_cost / 8,
            }
        }
    }

    fn update_cost(&self) -> u64 {
        let options = &self.problem().options;
        let points = self.problem().points();
        let [score_cost, weight_update_cost] = self.score_and_update_costs();
        let full_scan_cost = 100 + (points.len() * score_cost) as u64 / 2;
        let mut cost = 20 + weight_update_cost as u64;
        if options.order.has_one_mistake_an_epoch() {
            cost += 200;
        }
        if options.order == Order::Random {
            cost += full_scan_cost;
        }
        if options.keep == WeightSelection::Pocket {
            cost += full_scan_cost;
        }
        cost
    }
}
