//! `perceptron [DATA]`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueHint};

use super::CommandResult;
use super::input::{self, DATA_HELP, RunArgs, TestArgs};
use super::output::{print, print_to_stderr, restrict_to_ascii};
use super::train::{self, Format};
use crate::config::OutputTarget;
use crate::config::{Group, Layer, Setting, build_flags};
use crate::data::{Source, samples};
use crate::report::messages;
use crate::report::{self, Log};
use crate::setup::{PendingImport, Setup};
use crate::tui::{self, ExitCause, Keyboard, Session, Start};
use crate::types::SafeText;

/// More would flood the terminal on quitting. `train` prints them all.
const MAX_EXIT_SUMMARY_WEIGHTS: usize = 1_000;
/// On exit, the misclassified count is omitted if it takes more multiplications than this.
const MAX_EXIT_SUMMARY_COST: usize = 500_000_000;

#[derive(Args)]
#[command(args = build_flags(&[Group::Screen]))]
pub struct WatchArgs {
    #[arg(help = format!("{DATA_HELP} [default: {}]", samples::ALL[0].name), value_hint = ValueHint::FilePath)]
    data: Option<PathBuf>,

    #[command(flatten)]
    run: RunArgs,

    #[command(flatten)]
    test: TestArgs,
}

impl WatchArgs {
    pub fn run(self, flags: Layer) -> CommandResult {
        if flags.0.contains(&Setting::Ascii(true)) {
            restrict_to_ascii();
        }
        let source = match &self.data {
            Some(data) => Source::find(data)?,
            None => Source::Sample(&samples::ALL[0]),
        };
        let request = self
            .test
            .add_to(self.run.build_request(source, flags.clone()));
        let Some(keyboard) = tui::open_keyboard() else {
            let setup = Setup::new(input::load(&request)?)?;
            let notice = "no terminal to draw on, so this is the run as text";
            print_to_stderr(format_args!("{notice}; {}", tui::TERMINAL_ADVICE));
            train::train_and_print(&setup.problem, Format::Text, Log::Epochs, false)?;
            return Ok(());
        };

        let table = Arc::new(input::read(&request)?);
        Ok(run_screen(
            keyboard,
            Start::open(PendingImport { request, table })?,
            &flags,
        )?)
    }
}

/// Runs the screen, and then says where it stood.
pub fn run_screen(keyboard: Keyboard, start: Start, flags: &Layer) -> Result<()> {
    let exit = tui::run(keyboard, start, flags)?;
    if exit.app.theme().is_ascii() {
        restrict_to_ascii();
    }
    if let Some(Ok(path)) = &exit.recovery_file {
        print_to_stderr(format_args!(
            "the unsaved edits are in {}",
            SafeText::from(path.as_path())
        ));
    }
    if let Some(position) = exit.app.tour_position() {
        let exit_message =
            format!("You left the tour at card {position}. In it, t lists the chapters.");
        let _ = print(|out| writeln!(out, "{exit_message}"));
    } else if let Some(session) = exit.app.session() {
        input::print_notes(&session.document.loaded);
        // The terminal may have closed, so a write error is ignored.
        let _ = print(|out| match session.format_practice_report() {
            Some(report) => writeln!(out, "{report}"),
            None => write_exit_summary(out, session),
        });
    }
    // Lost edits decide the exit status, even after a signal.
    exit.recovery_file.transpose()?;
    match exit.cause {
        ExitCause::Quit { .. } => Ok(()),
        ExitCause::Signal(signal) => Ok(tui::resend_signal(signal)?),
        ExitCause::Fault(error) => Err(error),
    }
}

fn write_exit_summary(out: &mut dyn Write, session: &Session) -> io::Result<()> {
    let run = session.run();
    report::text::write_status(out, run, MAX_EXIT_SUMMARY_WEIGHTS)?;
    if run.scoring_cost() > MAX_EXIT_SUMMARY_COST {
        return Ok(());
    }
    let result = run.compute_result();
    report::text::write_errors(out, run, &result, session.playback.analysis())?;
    match messages::describe_near_ties(run.problem(), &result, OutputTarget::Command) {
        Some(note) => writeln!(out, "\n{note}"),
        None => Ok(()),
    }
}
