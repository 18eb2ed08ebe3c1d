//! `perceptron man`, which is made from the definitions of the flags.

use anyhow::Result;
use clap::{Args, Command};

use super::output::print;
use crate::setup::usage_error;

#[derive(Args)]
pub struct Man {
    /// The command whose page to write, if not the main one
    command: Option<String>,
}

impl Man {
    pub fn run(self, mut main: Command) -> Result<()> {
        main.build();
        let mut page = &main;
        if let Some(name) = &self.command {
            let reason = format!("there is no command '{name}'; see perceptron --help");
            page = main.find_subcommand(name).ok_or(usage_error(reason))?;
        }
        print(|out| clap_mangen::Man::new(page.clone()).render(out))
    }
}
