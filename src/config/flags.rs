//! The options as command-line flags.

use std::ffi::OsStr;

use clap::builder::{BoolValueParser, PossibleValue, TypedValueParser};
use clap::{Arg, ArgMatches, Command};

use super::options::FLOAT_FLAG;
use super::{ArithmeticMode, Group, Layer, OptionId, Setting};

pub fn build_flags(groups: &[Group]) -> Vec<Arg> {
    let mut args = Vec::new();
    for id in OptionId::all().filter(|id| groups.contains(&id.group())) {
        args.push(build_flag(id));
        if id == OptionId::ByHand {
            args.push(build_float_flag());
        }
    }
    args
}

fn build_float_flag() -> Arg {
    let convert_to_setting = |is_set| Setting::ByHand(ArithmeticMode::from_float_switch(is_set));
    build_flag(OptionId::ByHand)
        .id(FLOAT_FLAG)
        .long(FLOAT_FLAG)
        .value_parser(BoolValueParser::new().map(convert_to_setting))
        .overrides_with(OptionId::ByHand.name())
        .help("Require f64 arithmetic, to compare with a program")
}

pub fn build_flag(id: OptionId) -> Arg {
    let arg = Arg::new(id.name())
        .long(id.name())
        .value_name(id.value_name())
        .value_parser(Parser(id))
        .hide_possible_values(true)
        .help_heading(format!("{:?}", id.group()));
    if id.is_switch() {
        return arg
            .help(id.help())
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true");
    }
    let mut help = id.help().to_owned();
    if !id.words().is_empty() {
        help += &format!(" [{}]", id.words().join(", "));
    }
    let default = id.default_setting().text();
    if !default.is_empty() {
        help += &format!(" [default: {default}]");
    }
    arg.help(help).allow_hyphen_values(true)
}

impl Setting {
    /// As it is typed on the command line.
    pub fn as_flag(&self) -> String {
        match (self, self.text().as_str()) {
            (Self::ByHand(ArithmeticMode::Float), _) => format!("--{FLOAT_FLAG}"),
            (Self::ByHand(ArithmeticMode::Exact), _) | (_, "true") => {
                format!("--{}", self.id().name())
            }
            (_, text) => format!("--{}={text}", self.id().name()),
        }
    }
}

impl Layer {
    /// The options that were typed.
    pub fn from_flags(matches: &ArgMatches) -> Self {
        let names = OptionId::all().map(OptionId::name).chain([FLOAT_FLAG]);
        let settings = names.filter_map(|name| matches.try_get_one(name).ok()?.cloned());
        Self(settings.collect())
    }
}

#[derive(Clone)]
struct Parser(OptionId);

impl TypedValueParser for Parser {
    type Value = Setting;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Setting, clap::Error> {
        let id = self.0;
        (move |text: &str| id.read(text)).parse_ref(command, arg, value)
    }

    /// For shell completions.
    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let words = Some(self.0.words()).filter(|words| !words.is_empty())?;
        Some(Box::new(words.into_iter().map(PossibleValue::new)))
    }
}
