//! The command line. Each command has a file, and this one maps errors to exit statuses.

mod analyze;
mod check;
mod completions;
mod error;
mod format;
mod generate;
mod help;
mod input;
mod lessons;
mod manual;
mod output;
mod predict;
mod samples;
mod shell;
mod train;
mod trials;
mod typing;
mod watch;

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::error::{CommandError, CommandResult};
use self::format::ShortFormat;
use self::output::print_to_stderr;
use crate::config::Layer;
use crate::data::AmbiguousSchema;
use crate::report::panic_hook;
use crate::setup::UsageError;
use crate::types::escape_control_codes;

const FIRST_STEPS: &str =
    "Try:  perceptron tour, or perceptron your.csv. On the screen, ? lists the keys.";
const EXAMPLES: &str = "\
Examples:
  perceptron                               watch it learn two blobs
  perceptron tour                          learn how it works
  perceptron textbook --paused             step through Li Hang's example with n
  perceptron data.csv --classes cat,dog    your own file
  perceptron train iris --format json      the same run, for a script
  perceptron generate xor | perceptron -   new points

`perceptron completions SHELL` writes a completion script, and `perceptron man` a manual page.";

/// Watch the perceptron learn, one update at a time
#[derive(Parser)]
#[command(name = "perceptron", version, after_help = FIRST_STEPS, after_long_help = EXAMPLES, max_term_width = 110)]
#[command(
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    disable_help_subcommand = true
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    watch: watch::WatchArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Learn how the perceptron works, from school algebra
    Tour(lessons::Tour),
    /// Answer exam questions, with each error explained
    #[command(
        after_help = "Examples:\n  perceptron practice\n  perceptron practice --topic all\n  perceptron practice textbook --rate 0.5"
    )]
    Practice(lessons::Practice),
    /// Run with no screen, and print a table, JSON or CSV
    #[command(after_help = "Example:\n  perceptron train textbook --log updates")]
    Train(train::Train),
    /// Train, and classify new points
    #[command(after_help = "Example:\n  echo 2,2 | perceptron predict textbook -")]
    Predict(predict::Predict),
    /// Find the first incorrect line in your own work
    #[command(after_help = check::EXAMPLES)]
    Check(check::Check),
    /// Test linear separability, and give the mistake bound
    #[command(after_help = "Example:\n  perceptron analyze xor --lift quadratic")]
    Analyze(analyze::Analyze),
    /// Run with many seeds, and compare
    #[command(after_help = "Example:\n  perceptron trials blobs --runs 500", mut_arg("order", |order| order.help("The order of the rows, as in train [default: shuffle]")))]
    Trials(trials::Trials),
    /// Write a random dataset or an exercise to standard output
    #[command(
        after_help = "Examples:\n  perceptron generate separable --margin 1 --seed 7 > points.json\n  perceptron generate exercise --topic all --format markdown --key > key.md"
    )]
    Generate(generate::Generate),
    /// List the built-in samples
    Samples,
    /// Write a completion script for your shell
    #[command(hide = true)]
    Completions(completions::Completions),
    /// Write the manual page
    #[command(hide = true)]
    Man(manual::Man),
}

fn build_command() -> clap::Command {
    let command = help::shorten_help(Cli::command());
    if std::env::args_os().any(|argument| argument == "-h") {
        help::remove_headings(command)
    } else {
        command
    }
}

pub fn main() -> ExitCode {
    panic_hook::capture_panics();
    completions::complete_if_requested(build_command);
    let result = match build_command().try_get_matches() {
        Ok(matches) => panic::catch_unwind(AssertUnwindSafe(|| run(&matches)))
            .unwrap_or_else(|_| Err(panic_hook::get_latest_panic().into())),
        Err(help) if !help.use_stderr() => help
            .print()
            .map_err(|error| CommandError::Failed(error.into())),
        Err(usage) => {
            // The message quotes what was typed, which may hold escape codes.
            for line in usage.to_string().lines() {
                print_to_stderr(escape_control_codes(line));
            }
            return ExitCode::from(2);
        }
    };
    match result {
        Err(CommandError::Failed(error)) if !output::is_closed_pipe(&error) => {
            print_error(&format!("{error:#}"));
            ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
        }
        Err(CommandError::Ambiguous(source, schema)) => {
            print_error(&format!("{source}: {schema}"));
            suggest_commands(&schema);
            ExitCode::FAILURE
        }
        Err(CommandError::Reported(status)) => ExitCode::from(status),
        _ => ExitCode::SUCCESS,
    }
}

fn run(matches: &ArgMatches) -> CommandResult {
    let cli = Cli::from_arg_matches(matches).map_err(anyhow::Error::from)?;
    let flags = Layer::from_flags(matches.subcommand().map_or(matches, |(_, item)| item));
    match cli.command {
        None => cli.watch.run(flags),
        Some(Command::Tour(tour)) => Ok(tour.run(flags)?),
        Some(Command::Practice(practice)) => practice.run(flags),
        Some(Command::Train(train)) => train.run(flags),
        Some(Command::Predict(predict)) => predict.run(flags),
        Some(Command::Check(check)) => check.run(flags),
        Some(Command::Analyze(analyze)) => analyze.run(flags),
        Some(Command::Trials(trials)) => trials.run(flags),
        Some(Command::Generate(generate)) => Ok(generate.run()?),
        Some(Command::Samples) => Ok(output::print(samples::list_samples)?),
        Some(Command::Completions(completions)) => Ok(completions.run()?),
        Some(Command::Man(man)) => Ok(man.run(build_command())?),
    }
}

fn print_error(message: &str) {
    print_to_stderr(format_args!("error: {}", escape_control_codes(message)));
}

/// Prints the command line again for each candidate, with the flags that select it.
fn suggest_commands(schema: &AmbiguousSchema) {
    let words = std::env::args_os().skip(1);
    let arguments: Vec<String> = words.map(|word| word.to_string_lossy().into()).collect();
    let flags_end = arguments.iter().take_while(|&word| word != "--").count();
    if !schema.candidates.is_empty() {
        print_to_stderr("for example:");
    }
    for candidate in &schema.candidates {
        let mut words = arguments.clone();
        words.splice(
            flags_end..flags_end,
            candidate.format_added_flags(&schema.overrides),
        );
        print_to_stderr(format_args!("  {}", shell::format_command_line(words)));
    }
}
