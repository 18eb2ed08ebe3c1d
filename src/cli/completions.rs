//! Shell completions. The script only registers the program, which the shell then runs for each completion.

use std::ffi::OsStr;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command};
use clap_complete::engine::{
    ArgValueCompleter, CompletionCandidate, PathCompleter, ValueCompleter,
};
use clap_complete::env::{CompleteEnv, Shells};

use super::output::print;
use crate::data::samples;

/// The environment variable that the script sets to request completions.
const REQUEST_VARIABLE: &str = "PERCEPTRON_COMPLETE";
const SHELLS: Shells = Shells::builtins();

#[derive(Args)]
pub struct Completions {
    #[arg(value_parser = PossibleValuesParser::new(SHELLS.names()))]
    shell: String,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let name = "perceptron";
        let shell = SHELLS.completer(&self.shell);
        print(|out| {
            shell.map_or(Ok(()), |shell| {
                shell.write_registration(REQUEST_VARIABLE, name, name, name, out)
            })
        })
    }
}

/// If a shell has requested completions, prints them and exits.
pub fn complete_if_requested(build_command: fn() -> Command) {
    CompleteEnv::with_factory(|| add_data_completers(build_command()))
        .var(REQUEST_VARIABLE)
        .complete();
}

fn add_data_completers(command: Command) -> Command {
    let add_completer = |arg: Arg| match arg.get_id().as_str() {
        "data" => arg.add(ArgValueCompleter::new(complete_data)),
        _ => arg,
    };
    command
        .mut_args(add_completer)
        .mut_subcommands(add_data_completers)
}

/// Returns the samples and the paths that start with `prefix`.
fn complete_data(prefix: &OsStr) -> Vec<CompletionCandidate> {
    let names = samples::ALL.iter().map(|sample| sample.name);
    let matching_names = names.filter(|name| name.starts_with(&*prefix.to_string_lossy()));
    matching_names
        .map(CompletionCandidate::new)
        .chain(PathCompleter::any().complete(prefix))
        .collect()
}
