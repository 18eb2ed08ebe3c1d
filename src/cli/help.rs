//! Keeps `-h` to what a newcomer needs. `--help` has the rest.

use clap::{Arg, Command};

/// The flags that each command's `-h` lists.
fn list_common_flags(command: &str) -> Option<&'static [&'static str]> {
    Some(match command {
        "perceptron" => &[],
        "practice" => &["seed", "rate", "init", "tie", "threshold", "order"],
        "train" => &["format", "log", "rate", "init", "tie", "label", "classes"],
        "predict" => &["format", "rate", "init", "label", "classes"],
        "check" => &["work", "answer", "format", "rate", "init"],
        "analyze" => &["format", "label", "classes"],
        "trials" => &["runs", "fresh", "format", "order", "test"],
        _ => return None,
    })
}

/// Lists the flags under one heading, so that `-h` fits 24 lines.
pub fn remove_headings(command: Command) -> Command {
    command
        .mut_args(|arg| arg.help_heading(None))
        .mut_subcommands(remove_headings)
}

pub fn shorten_help(command: Command) -> Command {
    let Some(common_flags) = list_common_flags(command.get_name()) else {
        return command;
    };
    let hide_uncommon = |arg: Arg| {
        let is_hidden = arg
            .get_long()
            .is_some_and(|long| !common_flags.contains(&long));
        arg.hide_short_help(is_hidden)
    };

    command
        .mut_args(hide_uncommon)
        .mut_subcommands(shorten_help)
}
