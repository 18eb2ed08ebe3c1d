//! Matches final weights to a run. A few numbers can agree by chance, so the search is narrow.

use std::sync::Arc;

use super::number::{Fit, ParsedNumber, fit_all};
use crate::learn::{Problem, Run};
use crate::types::Weights;

/// The work allowed for each run under other conventions, in estimated nanoseconds.
const RUN_BUDGET: u64 = 20_000_000;
/// A long run passes many short results by chance. It is stopped to fit after more updates than this only if the result
/// has at least `MIN_LATE_STOP_DIGITS` digits.
const MAX_EARLY_STOP_UPDATES: u64 = 100;
const MIN_LATE_STOP_DIGITS: usize = 7;

/// Returns the result of `problem`, or `None` if its run exceeds the budget.
pub fn train_within_budget(problem: &Arc<Problem>) -> Option<Weights> {
    let mut run = Run::new(problem);
    run.advance_while(|run| run.estimate_elapsed_cost() <= RUN_BUDGET);
    run.outcome().map(|_| run.selected_weights())
}

/// Returns the first update count before the end of the run at which its weights are `numbers`.
pub fn find_early_stop(problem: &Arc<Problem>, numbers: &[ParsedNumber]) -> Option<(u64, Fit)> {
    let digit_count: usize = numbers.iter().map(|number| number.significant_digits).sum();
    let mut run = Run::new(problem);
    while run.estimate_elapsed_cost() < 10 * RUN_BUDGET
        && (run.counters().updates < MAX_EARLY_STOP_UPDATES || digit_count >= MIN_LATE_STOP_DIGITS)
    {
        let mut limit = run.compute_time_slice_limit();
        limit.updates = run.counters().updates + 1;
        run.advance(limit);
        if run.outcome().is_some() {
            break;
        }
        if run.counters().updates == limit.updates
            && let Some(fit) = fit_all(numbers, run.selected_weights().as_slice())
        {
            return Some((limit.updates, fit));
        }
    }
    None
}
