//! `perceptron predict`

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueHint};

use super::CommandResult;
use super::input::{self, DATA_HELP, RunArgs};
use super::output::{print, print_to_stderr};
use super::train::{self, Format};
use crate::config::Layer;
use crate::data::Source;

use crate::report::{self, Prediction, messages};
use crate::setup::Setup;
use crate::types::Dataset;

#[derive(Args)]
pub struct Predict {
    #[arg(help = DATA_HELP, value_hint = ValueHint::FilePath)]
    data: PathBuf,

    /// The rows to classify, which need no label
    #[arg(value_hint = ValueHint::FilePath)]
    points: PathBuf,

    /// text, json or csv
    #[arg(
        long,
        default_value = "text",
        ignore_case = true,
        hide_possible_values = true
    )]
    format: Format,

    #[command(flatten)]
    run: RunArgs,
}

impl Predict {
    pub fn run(self, flags: Layer) -> CommandResult {
        let request = self.run.build_request(Source::find(&self.data)?, flags);
        let source = Source::find(&self.points)?;
        request.check_stdin_is_read_once(&source, "POINTS")?;
        let table = input::read(&request)?;
        let mut loaded = input::resolve(&request, &table)?;
        let new_points = request.load_new_points(&source, &table, &mut loaded)?;
        drop(table);
        input::print_notes(&loaded);
        // As a test set, the points get the same lift, scaling and arithmetic.
        let points = Arc::new(new_points.points);
        loaded.test = Some(Dataset {
            points: points.clone(),
            denominator: new_points.denominator,
            ..loaded.data.clone()
        });
        let run = train::train_to_end(&Setup::new(loaded)?.problem);

        let mut scored_rows = points
            .rows()
            .zip(run.snapshot_selected_model().predict_test_rows());
        let mut predictions = Vec::new();
        for is_complete in new_points.is_complete {
            let prediction = if is_complete {
                scored_rows.next()
            } else {
                None
            };
            predictions.push(prediction.map(|((x, _), (scores, class))| Prediction {
                x,
                scores,
                class,
            }));
        }
        if self.format != Format::Text {
            print_to_stderr(messages::describe_status(&run));
        }
        train::print_arithmetic_notes(&run, &run.compute_result());
        print(|out| match self.format {
            Format::Text => report::text::write_predictions(out, &run, &predictions),
            Format::Json => report::json::write_predictions(out, run.problem(), &predictions),
            Format::Csv => report::csv::write_predictions(out, run.problem(), &predictions),
        })?;
        Ok(())
    }
}
