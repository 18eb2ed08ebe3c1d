//! `perceptron generate SHAPE` and `perceptron generate exercise`

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::output;
use crate::config::{Config, Frame, Origin, Setting};
use crate::data::generate::{GeneratorConfig, Shape};
use crate::data::save;
use crate::exercise::{TopicSet, write_worksheet};
use crate::setup::{UsageError, usage_error};

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    generator: GeneratorConfig,

    /// The exercise's type of question [default: rule]
    #[arg(long, value_parser = build_topic_parser(), ignore_case = true, hide_short_help = true)]
    topic: Option<TopicSet>,

    /// Include the exercise's solution
    #[arg(long, hide_short_help = true)]
    key: bool,

    /// markdown writes an exercise as a worksheet
    #[arg(
        long,
        default_value = "json",
        ignore_case = true,
        hide_short_help = true
    )]
    format: Format,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    Json,
    Markdown,
}

pub fn build_topic_parser() -> impl TypedValueParser<Value = TopicSet> {
    let values =
        TopicSet::list_all().map(|topics| PossibleValue::new(topics.name()).help(topics.title()));
    PossibleValuesParser::new(values).map(|name| TopicSet::find(&name).unwrap_or_default())
}

impl Generate {
    pub fn run(self) -> Result<()> {
        let generator = &self.generator;
        if generator.shape == Shape::Exercise {
            return self.write_exercise();
        }
        generator.check().map_err(UsageError)?;
        ensure!(
            self.topic.is_none() && !self.key && self.format == Format::Json,
            usage_error("--topic, --key and --format markdown are for generate exercise")
        );
        let mut config = Config::default();
        if generator.shape == Shape::Uniform {
            config.set(Setting::View(Frame::Fit), Origin::File);
        }
        let origin = Some(("generator", json!(generator)));
        output::print(|out| save::write_json(out, &generator.generate(), &config.to_json(), origin))
    }

    fn write_exercise(&self) -> Result<()> {
        ensure!(
            self.generator.has_default_parameters(),
            usage_error(
                "an exercise takes only --seed, --topic, --key and --format; use separable for the other flags"
            )
        );
        let (topics, seed) = (self.topic.unwrap_or_default(), self.generator.seed);
        if self.format == Format::Markdown {
            return output::print(|out| write_worksheet(out, topics, seed, self.key));
        }
        ensure!(
            !topics.is_exam(),
            usage_error(
                "a JSON file holds one exercise; choose one --topic, or add --format markdown"
            )
        );
        output::print(|out| topics.select_first(seed).write_json(out, self.key))
    }
}
