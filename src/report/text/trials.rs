//! Many runs: a summary, and a histogram of their updates.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use super::{write_initial_weights, write_key_value, write_title};
use crate::config::Init;
use crate::learn::{Problem, Trial, TrialMeans};
use crate::report::histogram::Histogram;
use crate::types::number::{format_short, format_significant};
use crate::types::{join_truncated, pluralize};

const MAX_BARS: usize = 14;
const MAX_BAR_WIDTH: usize = 50;

pub fn write_trials(out: &mut dyn Write, problem: &Problem, trials: &[Trial]) -> io::Result<()> {
    let (Some(first), Some(last)) = (trials.first(), trials.last()) else {
        return Ok(());
    };
    let mut outcomes = BTreeMap::<&str, usize>::new();
    // Results are compared to six digits, so that the same updates in another order count as equal.
    let mut answers = HashSet::<Vec<String>>::new();
    for trial in trials {
        *outcomes.entry(trial.outcome.name()).or_default() += 1;
        let numbers = trial.result.weights.as_slice().iter().copied();
        answers.insert(numbers.map(format_short).collect());
    }
    let outcomes = outcomes.iter().map(|(word, runs)| format!("{runs} {word}"));
    let means = TrialMeans::from_trials(trials);
    let mut updates: Vec<u64> = trials
        .iter()
        .map(|trial| trial.final_counters.updates)
        .collect();
    updates.sort_unstable();
    let stopped_trials = trials
        .iter()
        .filter(|trial| trial.is_stopped_by_limit(problem));
    let min_stopped_updates = stopped_trials
        .map(|trial| trial.final_counters.updates)
        .min();

    write_title(out, &problem.data)?;
    if problem.options.init != Init::Random {
        write_initial_weights(out, problem)?;
    }
    let runs = pluralize(trials.len(), "run");
    writeln!(out, "{runs}, with seeds {} to {}.", first.seed, last.seed)?;
    write_key_value(out, "outcomes", join_truncated(outcomes, usize::MAX))?;
    write_key_value(out, "results", format!("{} different", answers.len()))?;
    write_updates(out, &updates, means.updates, min_stopped_updates)?;
    write_key_value(
        out,
        "training",
        format!("mean error {}", format_short(means.error)),
    )?;
    if let Some(error) = means.test_error {
        let tests = trials.iter().filter_map(|trial| trial.result.test);
        let mut errors: Vec<f64> = tests.map(|test| test.error_rate()).collect();
        errors.sort_by(f64::total_cmp);
        let [min_error, low, high, max_error] = [0, 1, 3, 4]
            .map(|quarters| format_significant(errors[(errors.len() - 1) * quarters / 4], 3));
        write_key_value(
            out,
            "test",
            format_args!("mean error {}", format_short(error)),
        )?;
        let spread =
            format!("from {min_error} to {max_error}; the middle half from {low} to {high}");
        write_key_value(out, "spread", spread)?;
    }
    write_histogram(out, &Histogram::from_update_counts(trials, MAX_BARS))
}

/// A statistic is written as a lower bound if it depends on a run that stopped at a limit.
fn write_updates(
    out: &mut dyn Write,
    sorted_counts: &[u64],
    mean: f64,
    min_stopped_updates: Option<u64>,
) -> io::Result<()> {
    let min_updates = sorted_counts[0];
    let max_updates = sorted_counts[sorted_counts.len() - 1];
    let upper_middle = sorted_counts[sorted_counts.len() / 2];
    let median = (sorted_counts[(sorted_counts.len() - 1) / 2] + upper_middle) as f64 / 2.0;
    let format_statistic = |value: f64, max_input_count: u64| match min_stopped_updates {
        Some(cut) if cut <= max_input_count => format!("at least {}", format_short(value)),
        _ => format_short(value),
    };
    let mean = format_statistic(mean, max_updates);
    let median = format_statistic(median, upper_middle);
    let [min_updates, max_updates] =
        [min_updates, max_updates].map(|updates| format_statistic(updates as f64, updates));
    write_key_value(out, "updates", format!("mean {mean}, median {median}"))?;
    write_key_value(out, "range", format!("from {min_updates} to {max_updates}"))
}

fn write_histogram(out: &mut dyn Write, histogram: &Histogram) -> io::Result<()> {
    writeln!(out, "\n{:>17} {:>7}", "updates", "runs")?;
    for (index, &run_count) in histogram.counts.iter().enumerate() {
        let bar = "#".repeat((run_count * MAX_BAR_WIDTH).div_ceil(histogram.max_count()));
        let line = format!(
            "{:>17} {run_count:>7}  {bar}",
            histogram.format_label(index)
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
