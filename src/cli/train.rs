//! `perceptron train`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, ValueHint};

use super::CommandResult;
use super::input::{self, DATA_HELP, RunArgs, TestArgs};
use super::output::{Bar, is_closed_pipe, print_to_stderr};
use crate::config::OutputTarget;
use crate::config::{Layer, OptionId, build_flag};
use crate::data::Source;
use crate::data::atomic_file::{MaxMode, replace_file};
use crate::learn::{Problem, Run, TrainingResult, differs_from_float_run};
use crate::report::messages;
use crate::report::{self, Log, Logger};
use crate::setup::{Setup, usage_error};

const OTHER_IMAGE_EXTENSIONS: [&str; 12] = [
    "avif", "bmp", "eps", "gif", "heic", "jpeg", "jpg", "pdf", "png", "tif", "tiff", "webp",
];

#[derive(ValueEnum, Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Args)]
#[command(arg = build_flag(OptionId::View).help_heading(None))]
pub struct Train {
    #[arg(help = DATA_HELP, value_hint = ValueHint::FilePath)]
    data: PathBuf,

    /// text, json or csv
    #[arg(
        long,
        default_value = "text",
        ignore_case = true,
        hide_possible_values = true
    )]
    format: Format,
    /// A line for none, epochs, updates or rows
    #[arg(
        long,
        default_value = "epochs",
        ignore_case = true,
        hide_possible_values = true
    )]
    log: Log,

    /// Also draw the result as a figure, framed by --view
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    svg: Option<PathBuf>,

    /// Make the figure a looping animation of the run
    #[arg(long, requires = "svg", hide_short_help = true)]
    animate: bool,

    #[command(flatten)]
    run: RunArgs,

    #[command(flatten)]
    test: TestArgs,
}

impl Train {
    pub fn run(self, flags: Layer) -> CommandResult {
        let request = self.run.build_request(Source::find(&self.data)?, flags);
        let request = self.test.add_to(request);
        if let Some(svg) = &self.svg {
            request.check_output_is_not_input(svg)?;
            check_svg_extension(svg)?;
        }
        let setup = Setup::new(input::load(&request)?)?;
        // A figure marks the last update, which only a traced run records.
        let print_result =
            train_and_print(&setup.problem, self.format, self.log, self.svg.is_some());
        let Some(svg) = &self.svg else {
            return Ok(print_result.map(drop)?);
        };
        let run = match print_result {
            // Whoever stops reading the table still wants the figure.
            Err(error) if is_closed_pipe(&error) => finish_run(Run::with_tracing(&setup.problem)),
            print_result => print_result?,
        };
        let write_svg = if self.animate {
            report::svg::write_animation
        } else {
            report::svg::write_figure
        };
        replace_file(svg, MaxMode::UNRESTRICTED, |out| {
            write_svg(out, &run, setup.loaded.config.display().frame)
        })?;
        Ok(())
    }
}

fn check_svg_extension(path: &Path) -> Result<()> {
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let reason = format!(
        "--svg writes SVG, and not {extension}; name the file with .svg, and convert it afterward"
    );
    ensure!(
        !OTHER_IMAGE_EXTENSIONS.contains(&&*extension),
        usage_error(reason)
    );
    Ok(())
}

/// Trains to the end, prints the report, and returns the finished run, which is traced if `needs_tracing`.
pub fn train_and_print(
    problem: &Arc<Problem>,
    format: Format,
    log: Log,
    needs_tracing: bool,
) -> Result<Run> {
    let bar = Bar::default();
    let show_progress = |run: &Run| bar.show(run.progress());
    let mut logger = Logger::new(problem, log, &show_progress);
    if needs_tracing {
        logger.run = Run::with_tracing(problem);
    }
    bar.print(|out| match format {
        Format::Text => report::text::write_run(out, &mut logger),
        Format::Json => report::json::write_run(out, &mut logger),
        Format::Csv => report::csv::write_run(out, &mut logger),
    })?;

    if format == Format::Csv && log != Log::None {
        // A CSV log has no column for the outcome, nor for a result other than the last weights.
        let mut summary = Vec::new();
        report::text::write_summary(&mut summary, &logger, None)?;
        print_to_stderr(String::from_utf8_lossy(&summary).trim_end());
    }
    if format == Format::Csv && problem.options.reports_alpha() {
        print_to_stderr("CSV has no column for alpha; use --format json or text");
    }
    if let Some(trial) = logger.trial() {
        print_arithmetic_notes(&logger.run, &trial.result);
    }
    Ok(logger.run)
}

/// Notes on standard error where the other arithmetic gives, or may give, another result.
pub fn print_arithmetic_notes(run: &Run, result: &TrainingResult) {
    let bar = Bar::default();
    let differs = differs_from_float_run(run, |float_run| bar.show(float_run.progress()));
    bar.hide();
    if differs {
        print_to_stderr(messages::FLOAT_RUN_DIFFERS);
    }
    if let Some(note) = messages::describe_near_ties(run.problem(), result, OutputTarget::Command) {
        print_to_stderr(note);
    }
}

/// Trains to the end, with only the progress bar to show for it.
pub fn train_to_end(problem: &Arc<Problem>) -> Run {
    finish_run(Run::new(problem))
}

fn finish_run(mut run: Run) -> Run {
    let bar = Bar::default();
    run.advance_while(|run| {
        bar.show(run.progress());
        true
    });
    bar.hide();
    run
}
