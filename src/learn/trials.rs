//! Repeated runs of one problem, each with a different seed.

use std::sync::Arc;

use super::problem::Problem;
use super::result::TrainingResult;
use super::run::{Run, RunCounters};
use super::stop::Outcome;
use crate::config::InvalidOption;
use crate::types::{Dataset, Points, parallel};

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub seed: u64,
    pub outcome: Outcome,
    pub final_counters: RunCounters,
    pub result: TrainingResult,
}

impl Trial {
    /// Returns `None` unless `run` has an outcome.
    pub fn from_run(run: &Run) -> Option<Self> {
        Some(Self {
            seed: run.seed(),
            outcome: run.outcome()?,
            final_counters: run.counters(),
            result: run.compute_result(),
        })
    }

    /// Whether a limit stopped the run while it had updates left to make. `--epochs` does not count as a limit.
    pub fn is_stopped_by_limit(&self, problem: &Problem) -> bool {
        let options = &problem.options;
        self.outcome == Outcome::Limit
            && (options.epochs.is_none()
                || options.max_updates == Some(self.final_counters.updates))
    }
}

/// Trains with the problem's seed plus `index`. Returns `None` if the predicate cancels the run by returning false.
pub fn run_trial(
    problem: &Arc<Problem>,
    index: u64,
    is_requested: impl Fn() -> bool,
) -> Option<Trial> {
    let seed = problem.options.seed.wrapping_add(index);
    let mut run = Run::with_seed(problem, seed);
    run.advance_while(|_| is_requested());
    Trial::from_run(&run)
}

/// Runs the trials in parallel. They are independent, so the result does not depend on the thread count.
pub fn run_trials(
    problem: &Arc<Problem>,
    run_count: u64,
    on_trial_end: impl Fn() + Sync,
) -> Vec<Trial> {
    let trials = parallel::map_if(run_count > 1, 0..run_count, |index| {
        run_trial(problem, index, || true).inspect(|_| on_trial_end())
    });
    trials.into_iter().flatten().collect()
}

/// Like [`run_trials`], but `sample_data` generates the training rows and test rows for each seed.
pub fn run_fresh_trials(
    problem: &Problem,
    run_count: u64,
    sample_data: impl Fn(u64) -> [Arc<Points>; 2] + Sync,
    on_trial_end: impl Fn() + Sync,
) -> Result<Vec<Trial>, InvalidOption> {
    let trials = parallel::map_if(run_count > 1, 0..run_count, |index| {
        let seed = problem.options.seed.wrapping_add(index);
        let [data, test] = sample_data(seed).map(|points| Dataset {
            points,
            ..problem.data.clone()
        });
        let sampled_problem = Problem::new(data, Some(&test), problem.options.clone())?;
        let trial = run_trial(&Arc::new(sampled_problem), index, || true);
        on_trial_end();
        Ok(trial)
    });
    trials.into_iter().filter_map(Result::transpose).collect()
}

/// Means over the trials. Errors are fractions of the row count.
pub struct TrialMeans {
    pub updates: f64,
    pub error: f64,
    pub test_error: Option<f64>,
}

impl TrialMeans {
    pub fn from_trials(trials: &[Trial]) -> Self {
        let compute_mean = |get_value: fn(&Trial) -> Option<f64>| {
            let sum: Option<f64> = trials.iter().map(get_value).sum();
            Some(sum? / trials.len() as f64)
        };
        Self {
            updates: compute_mean(|trial| Some(trial.final_counters.updates as f64)).unwrap_or(0.0),
            error: compute_mean(|trial| Some(trial.result.errors.error_rate())).unwrap_or(0.0),
            test_error: compute_mean(|trial| Some(trial.result.test?.error_rate())),
        }
    }
}
