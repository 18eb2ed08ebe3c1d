//! `perceptron tour` and `perceptron practice [DATA]`

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use clap::{Args, ValueHint};

use super::CommandResult;
use super::generate::build_topic_parser;
use super::input::{self, DATA_HELP, RunArgs};
use super::watch::run_screen;
use crate::config::{Group, Layer, OptionId, Setting, build_flags};
use crate::data::Source;
use crate::exercise::TopicSet;
use crate::setup::usage_error;
use crate::tui::{self, Session, Start};

/// A fresh seed is below this, so that it is easy to pass on.
const FRESH_SEEDS: u32 = 100_000;

#[derive(Args)]
#[command(args = build_flags(&[Group::Screen]))]
pub struct Tour {}

#[derive(Args)]
#[command(args = build_flags(&[Group::Screen]))]
pub struct Practice {
    #[arg(help = format!("{DATA_HELP} [default: a fresh exercise, or that of --seed]"), value_hint = ValueHint::FilePath)]
    data: Option<PathBuf>,

    /// The type of question [default: rule]
    #[arg(long, value_parser = build_topic_parser(), ignore_case = true)]
    topic: Option<TopicSet>,

    #[command(flatten)]
    run: RunArgs,
}

impl Tour {
    pub fn run(self, flags: Layer) -> Result<()> {
        open(Start::Tour, &flags)
    }
}

impl Practice {
    pub fn run(self, flags: Layer) -> CommandResult {
        let id = self
            .topic
            .unwrap_or_default()
            .select_first(select_seed(&flags));
        if id.topics.is_exam() || !id.topic().is_rule() {
            let is_allowed = |setting: &Setting| {
                setting.id() == OptionId::Seed || setting.id().group() == Group::Screen
            };
            if self.data.is_some() || !flags.0.iter().all(is_allowed) {
                let topic = id.topics.name();
                return Err(usage_error(format!("--topic {topic} sets its own data and options; DATA and the learning options are for --topic rule")).into());
            }
            let session = Session::for_exercise(id, flags.clone())?;
            return Ok(open(Start::Practice(Box::new(session)), &flags)?);
        }
        let source = match &self.data {
            Some(data) => Source::find(data)?,
            None => id.to_source().context("cannot generate the exercise")?,
        };
        let mut request = self.run.build_request(source, flags.clone());
        request.needs_two_classes = true;
        let loaded = input::resolve(&request, &input::read(&request)?)?;
        let session = Session::for_practice(loaded, self.data.is_none().then_some(id))?;
        Ok(open(Start::Practice(Box::new(session)), &flags)?)
    }
}

fn select_seed(flags: &Layer) -> u64 {
    for setting in &flags.0 {
        if let Setting::Seed(seed) = setting {
            return *seed;
        }
    }
    let time = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    (time.subsec_micros() % FRESH_SEEDS).into()
}

fn open(start: Start, flags: &Layer) -> Result<()> {
    let keyboard = tui::open_keyboard()
        .with_context(|| format!("this needs a terminal to draw on; {}", tui::TERMINAL_ADVICE))?;
    run_screen(keyboard, start, flags)
}
