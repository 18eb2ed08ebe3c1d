//! `perceptron trials`

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueHint, value_parser};

use super::CommandResult;
use super::input::{self, DATA_HELP, RunArgs, TestArgs};
use super::output::{Bar, print, print_to_stderr};
use super::train::Format;
use crate::config::{Init, Layer, Order, Origin, Setting};
use crate::data::Source;
use crate::data::generate::GeneratorConfig;
use crate::learn::{ModelFamily, Problem, Progress, run_fresh_trials, run_trials};
use crate::report;
use crate::setup::{LoadedData, Setup, usage_error};
use crate::theory::{Analysis, Budget, decide_separability};

/// The limit on epochs where the runs are sure to converge.
const EPOCHS_TO_CONVERGE: u64 = 1_000_000;
/// Bounds memory, since the result of every run is retained until the report.
const MAX_WEIGHT_COUNT: u64 = 10_000_000;

#[derive(Args)]
pub struct Trials {
    #[arg(help = DATA_HELP, value_hint = ValueHint::FilePath)]
    data: PathBuf,

    /// How many runs; their seeds count up from --seed
    #[arg(long, value_name = "N", default_value = "100", value_parser = value_parser!(u64).range(1..=1_000_000))]
    runs: u64,

    /// Draw new rows for each run, as the file was generated
    #[arg(long, conflicts_with_all = ["test", "features", "classes", "label", "labels"])]
    fresh: bool,

    /// Text is a summary; JSON and CSV list every run
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,

    #[command(flatten)]
    run: RunArgs,

    #[command(flatten)]
    test: TestArgs,
}

impl Trials {
    pub fn run(self, flags: Layer) -> CommandResult {
        let request = self.run.build_request(Source::find(&self.data)?, flags);
        let mut request = self.test.add_to(request);
        request.defaults = Layer(vec![Setting::Order(Order::Shuffle)]);
        let mut setup = Setup::new(input::load(&request)?)?;
        let generator_config = self
            .fresh
            .then(|| get_generator_config(&setup.loaded))
            .transpose()?;
        let has_limit = setup.problem.options.has_limit();
        if !has_limit && is_sure_to_converge(&setup.problem, generator_config.as_ref()) {
            let limit = Setting::MaxEpochs(Some(EPOCHS_TO_CONVERGE));
            setup.loaded.config.set(limit, Origin::Command);
            setup = Setup::new(setup.loaded)?;
        }
        let problem = setup.problem.clone();
        let max_runs = MAX_WEIGHT_COUNT / problem.initial_weights().as_slice().len() as u64;
        let reason = format!(
            "--runs can be at most {max_runs} with this many weights; split them up with --seed"
        );
        if self.runs > max_runs {
            return Err(usage_error(reason).into());
        }
        let is_random = problem.options.order.is_random() || problem.options.init == Init::Random;
        if !self.fresh && !is_random {
            print_to_stderr(
                "nothing is random under these options, so the runs are all alike; try --order shuffle or --init random",
            );
        }
        let bar = Bar::default();
        let completed_count = AtomicU64::new(0);
        let increment_progress = || {
            bar.show(Progress {
                completed: completed_count.fetch_add(1, Ordering::Relaxed) + 1,
                limit: self.runs,
                unit: "run",
            })
        };
        let trials = match generator_config {
            Some(generator_config) => {
                let sample_data = |seed| generator_config.sample_train_and_test(seed);
                let trials = run_fresh_trials(&problem, self.runs, sample_data, increment_progress);
                trials.map_err(|invalid| setup.loaded.attribute_option_error(invalid))?
            }
            None => run_trials(&problem, self.runs, increment_progress),
        };
        bar.hide();
        print(|out| match self.format {
            Format::Text => report::text::write_trials(out, &problem, &trials),
            Format::Json => report::json::write_trials(out, &problem, &trials),
            Format::Csv => report::csv::write_trials(out, &problem, &trials),
        })?;
        Ok(())
    }
}

fn get_generator_config(loaded: &LoadedData) -> Result<GeneratorConfig> {
    let source = &loaded.source;
    let Some(generator_config) = loaded.generator.clone() else {
        bail!(
            "{source}: --fresh needs the \"generator\" that `perceptron generate` writes; make the file with that"
        );
    };
    generator_config
        .check()
        .with_context(|| format!("{source}, in \"generator\""))?;
    let data = &loaded.data;
    ensure!(
        generator_config.dimensions == data.points.feature_count() && data.classes.is_binary(),
        "{source}: its points are not of its \"generator\"; generate the file again"
    );
    Ok(generator_config)
}

fn is_sure_to_converge(problem: &Problem, generator_config: Option<&GeneratorConfig>) -> bool {
    match generator_config {
        _ if problem.family() != ModelFamily::Binary => false,
        Some(generator_config) => generator_config.is_separable() && problem.options.learns_bias(),
        None => matches!(
            decide_separability(problem.points(), &problem.options, Budget::Quick),
            Some(Analysis::Separable(_))
        ),
    }
}
