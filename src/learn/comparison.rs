//! Compares a run that is exact by default with the same run in f64, which is what a student's program computes.

use super::run::Run;
use crate::config::{ArithmeticMode, Learning, WeightSelection};

/// Whether the finished `run` is exact by default and its updates differ from those of the same run in f64.
/// `show_progress` is called between time slices of the f64 run.
pub fn differs_from_float_run(run: &Run, show_progress: impl Fn(&Run)) -> bool {
    if !run.problem().is_exact() || run.options().arithmetic != ArithmeticMode::Auto {
        return false;
    }
    let Ok(problem) = run.problem().with_options(Learning {
        arithmetic: ArithmeticMode::Float,
        keep: WeightSelection::Last,
        ..run.options().clone()
    }) else {
        return false;
    };
    let mut float_run = Run::with_update_hash(&problem);
    float_run.advance_while(|float_run| {
        show_progress(float_run);
        float_run.counters().updates <= run.counters().updates
    });
    float_run.trackers().update_hash != run.trackers().update_hash
}
