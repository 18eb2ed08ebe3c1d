//! The arguments that say which data to use, and the reading of them.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};

use super::output::{print_to_stderr, with_spinner};
use super::{CommandError, CommandResult, typing};
use crate::config::{Group, Layer, build_flags};
use crate::data::{Inference, SchemaOverrides, Source, Table};
use crate::setup::{LoadedData, Request};

pub const DATA_HELP: &str = "A file, a sample's name, or - for standard input";

// What every command that trains takes beside its data.
#[derive(Args)]
#[command(args = build_flags(&[Group::Learning, Group::Stopping]))]
pub struct RunArgs {
    #[command(flatten)]
    overrides: SchemaOverrides,
}

#[derive(Args)]
#[command(next_help_heading = "Choosing data")]
pub struct TestArgs {
    /// Also score the result on FILE, read with the same columns
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    test: Option<PathBuf>,

    /// A file that holds a label for each test row
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, requires = "test")]
    test_labels: Option<PathBuf>,
}

impl TestArgs {
    pub fn add_to(self, request: Request) -> Request {
        Request {
            test: self.test,
            test_labels: self.test_labels,
            ..request
        }
    }
}

impl RunArgs {
    pub fn build_request(self, source: Source, flags: Layer) -> Request {
        Request {
            overrides: self.overrides,
            flags,
            ..Request::from_source(source)
        }
    }
}

/// Standard input that is a terminal is typed in, row by row.
pub fn read(request: &Request) -> Result<Table> {
    match request.source {
        Source::Stdin if io::stdin().is_terminal() => {
            typing::prompt_for_rows(&mut io::stdin().lock(), &mut io::stderr())
        }
        _ => with_spinner(format!("reading {}", request.source), || request.read()),
    }
}

/// Loads the data, and notes on standard error what was inferred, skipped and ignored.
pub fn load(request: &Request) -> CommandResult<LoadedData> {
    resolve(request, &read(request)?).inspect(print_notes)
}

/// A command has no chooser, so an ambiguous schema ends it.
pub fn resolve(request: &Request, table: &Table) -> CommandResult<LoadedData> {
    match request.load(table)? {
        Inference::Resolved(loaded) => Ok(loaded),
        Inference::Ambiguous(schema) => {
            Err(CommandError::Ambiguous(request.source.clone(), schema))
        }
    }
}

pub fn print_notes(loaded: &LoadedData) {
    for note in &loaded.notes {
        print_to_stderr(format_args!("{}: {note}", loaded.source));
    }
}
