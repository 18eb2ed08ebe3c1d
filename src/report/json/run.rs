//! `train`, `trials` and `predict` as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::{List, begin_report, end, write_field, write_fields, write_list};
use crate::config::{DEFAULT_MAX_EPOCHS, Keyword};
use crate::learn::{Dual, ModelFamily, Problem, Run, Trial, TrialMeans};
use crate::report::log::Entry;
use crate::report::{Log, Logger, Prediction};
use crate::types::{SafeText, Weights};

#[derive(Serialize)]
#[serde(untagged)]
enum Model<'a> {
    Shared {
        #[serde(skip_serializing_if = "Option::is_none")]
        weights: Option<&'a [f64]>,
        bias: f64,
    },
    ByClass {
        weights: Vec<&'a [f64]>,
        bias: Vec<f64>,
    },
}

impl<'a> Model<'a> {
    fn new(problem: &Problem, weights: &'a Weights) -> Self {
        let first = weights.first_unit();
        match problem.family() {
            ModelFamily::Binary => Self::Shared {
                weights: Some(first.w),
                bias: first.b,
            },
            ModelFamily::Multiclass => Self::ByClass {
                weights: weights.units().map(|unit| unit.w).collect(),
                bias: weights.units().map(|unit| unit.b).collect(),
            },
            ModelFamily::Kernel => Self::Shared {
                weights: None,
                bias: first.b,
            },
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Scores {
    Score(Option<f64>),
    Scores(Option<Vec<f64>>),
}

impl Scores {
    /// Adding 0 turns −0 into 0.
    fn new(scores: &[f64]) -> Self {
        match scores {
            [score] => Self::Score(Some(score + 0.0)),
            _ => Self::Scores(Some(scores.iter().map(|score| score + 0.0).collect())),
        }
    }
}

#[derive(Serialize)]
struct Epoch<'a> {
    epoch: u64,
    mistakes: u64,
    #[serde(flatten)]
    model: Model<'a>,
    wrong: usize,
    loss: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    close_calls: Option<u64>,
}

/// A visit, or the one that led to an update.
#[derive(Serialize)]
struct Step<'a> {
    epoch: u64,
    row: usize,
    #[serde(flatten)]
    scores: Scores,
    #[serde(skip_serializing_if = "Option::is_none")]
    mistake: Option<bool>,
    #[serde(flatten)]
    model: Model<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    close_call: bool,
}

#[derive(Serialize)]
struct BatchStep<'a> {
    epoch: u64,
    rows: Vec<usize>,
    #[serde(flatten)]
    model: Model<'a>,
}

#[derive(Serialize)]
struct Ending<'a> {
    /// Only among many runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    outcome: &'static str,
    epochs: u64,
    updates: u64,
    #[serde(flatten)]
    model: Model<'a>,
    wrong: usize,
    loss: f64,
    accuracy: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<Test>,
    close_calls: u64,
}

#[derive(Serialize)]
struct Test {
    rows: usize,
    skipped_rows: usize,
    wrong: usize,
    accuracy: f64,
}

impl<'a> Ending<'a> {
    fn new(problem: &Problem, trial: &'a Trial) -> Self {
        let result = &trial.result;
        Self {
            seed: None,
            outcome: trial.outcome.name(),
            epochs: trial.final_counters.epoch,
            updates: trial.final_counters.updates,
            model: Model::new(problem, &result.weights),
            wrong: result.errors.misclassified_count,
            loss: result.errors.loss,
            accuracy: result.errors.accuracy(),
            test: result.test.map(|test| Test {
                rows: test.rows,
                skipped_rows: problem
                    .test_data
                    .as_ref()
                    .map_or(0, |data| data.skipped_rows),
                wrong: test.misclassified_count,
                accuracy: test.accuracy(),
            }),
            close_calls: result.near_tie_count,
        }
    }
}

#[derive(Serialize)]
struct PredictedRow {
    row: usize,
    #[serde(flatten)]
    scores: Scores,
    class: Option<SafeText>,
}

/// The options hold the limit on epochs and the arithmetic that are in effect.
fn begin_with_options(out: &mut dyn Write, problem: &Problem) -> io::Result<()> {
    let mut options = problem.options.clone();
    if options.max_updates.is_none() {
        options.max_epochs.get_or_insert(DEFAULT_MAX_EPOCHS);
    }
    options.arithmetic = problem.arithmetic();
    begin_report(out, problem)?;
    write_field(out, "options", &options)?;
    write_field(out, "arithmetic", &options.arithmetic.text())
}

pub fn write_run(out: &mut dyn Write, logger: &mut Logger) -> io::Result<()> {
    let problem = &*logger.run.problem().clone();
    begin_with_options(out, problem)?;
    write_log(out, logger)?;
    if matches!(logger.log, Log::Updates | Log::Rows) {
        logger.restart(Log::Epochs);
        write_log(out, logger)?;
    }
    if let Some(dual) = Dual::from_run_if_requested(&logger.run) {
        write_field(out, "alpha", &dual.alpha().collect::<Vec<_>>())?;
    }
    if let Some(trial) = logger.trial() {
        write_fields(out, &Ending::new(problem, trial))?;
    }
    end(out)
}

fn write_log(out: &mut dyn Write, logger: &mut Logger) -> io::Result<()> {
    let name = match logger.log {
        Log::None => return logger.next_entry(out).map(drop),
        Log::Epochs => "history",
        Log::Updates => "steps",
        Log::Rows => "visits",
    };
    let mut list = List::begin(out, name)?;
    while let Some(entry) = logger.next_entry(out)? {
        write_entry(out, &mut list, &logger.run, entry)?;
    }
    list.end(out)
}

fn write_entry(out: &mut dyn Write, list: &mut List, run: &Run, entry: Entry) -> io::Result<()> {
    let epoch = run.counters().epoch;
    let model = Model::new(run.problem(), run.weights());
    match entry {
        Entry::Batch(rows) => list.write_item(out, &BatchStep { epoch, rows, model }),
        Entry::Update(visit) | Entry::Visit(visit) => {
            let step = Step {
                epoch,
                row: visit.row + 1,
                scores: Scores::new(&run.scores_at_visit()),
                mistake: matches!(entry, Entry::Visit(_)).then_some(visit.is_mistake),
                model,
                close_call: visit.is_near_tie,
            };
            list.write_item(out, &step)
        }
        Entry::Epoch => {
            let errors = run.compute_errors();
            let epoch = Epoch {
                epoch,
                mistakes: run.epoch_mistake_count(),
                model,
                wrong: errors.misclassified_count,
                loss: errors.loss,
                close_calls: Some(run.epoch_near_tie_count()).filter(|&near_ties| near_ties > 0),
            };
            list.write_item(out, &epoch)
        }
    }
}

pub fn write_trials(out: &mut dyn Write, problem: &Problem, trials: &[Trial]) -> io::Result<()> {
    let runs = trials.iter().map(|trial| Ending {
        seed: Some(trial.seed),
        ..Ending::new(problem, trial)
    });
    let stopped_trials = trials
        .iter()
        .filter(|trial| trial.is_stopped_by_limit(problem));
    let means = TrialMeans::from_trials(trials);
    begin_with_options(out, problem)?;
    write_list(out, "runs", runs)?;
    write_field(out, "cut_short", &stopped_trials.count())?;
    write_field(out, "mean_updates", &means.updates)?;
    if let Some(error) = means.test_error {
        write_field(out, "mean_test_error", &error)?;
    }
    end(out)
}

pub fn write_predictions(
    out: &mut dyn Write,
    problem: &Problem,
    predictions: &[Option<Prediction>],
) -> io::Result<()> {
    let classes = &problem.data.classes;
    let rows = (1..).zip(predictions).map(|(row, prediction)| {
        let scores = match prediction {
            Some(prediction) => Scores::new(&prediction.scores),
            None if classes.is_binary() => Scores::Score(None),
            None => Scores::Scores(None),
        };
        let class = prediction.as_ref().and_then(|prediction| prediction.class);
        let class = class.map(|class| classes.name_or_sign(class));
        PredictedRow { row, scores, class }
    });
    begin_report(out, problem)?;
    write_list(out, "predictions", rows)?;
    end(out)
}
