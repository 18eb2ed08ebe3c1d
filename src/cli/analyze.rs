//! `perceptron analyze`

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use clap::{Args, ValueHint};

use super::input::{self, DATA_HELP};
use super::output::{print, print_to_stderr};
use super::{CommandResult, ShortFormat};
use crate::config::{Kernel, Layer, Learning, OptionId, build_flag};
use crate::data::{SchemaOverrides, Source};
use crate::learn::Problem;
use crate::report::{self, messages};
use crate::setup::Request;
use crate::theory::{Analysis, Budget, decide_separability};

#[derive(Args)]
#[command(args = [OptionId::NoBias, OptionId::Threshold, OptionId::Lift, OptionId::Standardize].map(build_flag))]
pub struct Analyze {
    #[arg(help = DATA_HELP, value_hint = ValueHint::FilePath)]
    data: PathBuf,

    /// JSON keeps every digit
    #[arg(long, default_value = "text", ignore_case = true)]
    format: ShortFormat,

    #[command(flatten)]
    overrides: SchemaOverrides,
}

impl Analyze {
    pub fn run(self, flags: Layer) -> CommandResult {
        let request = Request {
            overrides: self.overrides,
            flags,
            needs_two_classes: true,
            ..Request::from_source(Source::find(&self.data)?)
        };
        let loaded = input::load(&request)?;
        if loaded.config.learning().kernel != Kernel::None {
            print_to_stderr("this is about a line, and not about the file's kernel");
        }
        // The other options do not affect separability, so they need not be valid for the data.
        let configured_options = loaded.config.learning();
        let options = Learning {
            lift: configured_options.lift,
            standardize: configured_options.standardize,
            no_bias: !configured_options.learns_bias(),
            ..Learning::default()
        };
        let problem = Problem::new(loaded.data.clone(), None, options);
        let problem = problem.map_err(|invalid| loaded.attribute_option_error(invalid))?;
        let points = problem.points();
        let budget = Budget::Full(&AtomicBool::new(false));
        let analysis =
            decide_separability(points, configured_options, budget).unwrap_or(Analysis::Undecided);
        if let ShortFormat::Json = self.format
            && let Some(reason) = messages::explain_missing_separator(points, &analysis)
        {
            print_to_stderr(format_args!(
                "the maximum-margin separator is omitted, since {reason}"
            ));
        }
        print(|out| match self.format {
            ShortFormat::Text => report::text::write_analysis(out, &problem, &analysis),
            ShortFormat::Json => report::json::write_analysis(out, &problem, &analysis),
        })?;
        Ok(())
    }
}
