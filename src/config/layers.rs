//! Option values by origin, and the result of applying each layer over the one below.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use super::options::{DisplayOptions, FLOAT_FLAG, Group, Learning, OptionId, Options, Setting};
use super::values::{ArithmeticMode, Kernel};
use crate::types::{escape_control_codes, join_truncated, number};

/// Where a value comes from. The later overrides the earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Origin {
    #[default]
    Default,
    /// A command's own default.
    Command,
    File,
    Flag,
    Screen,
}

/// The options that one origin sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer(pub Vec<Setting>);

impl Layer {
    /// Reads a dataset's `options`. Only options can be set this way, so a dataset can never name a file.
    pub fn from_json(options: &Map<String, Value>) -> Result<Self> {
        let mut layer = Self::default();
        for (key, value) in options {
            let name = key.to_lowercase().replace('_', "-");
            let text = convert_json_to_text(value);
            if name == FLOAT_FLAG {
                let is_set = text.trim().to_lowercase().parse();
                let is_set = is_set
                    .ok()
                    .context("in \"options\": \"float\" must be true or false")?;
                layer
                    .0
                    .push(Setting::ByHand(ArithmeticMode::from_float_switch(is_set)));
                continue;
            }
            let Some(id) = OptionId::from_name(&name) else {
                let option_names = join_truncated(OptionId::all().map(OptionId::name), usize::MAX);
                let key = escape_control_codes(key);
                bail!(
                    "\"options\" has '{key}', which a file cannot set; it can set {option_names}"
                );
            };
            if !text.trim().is_empty() {
                layer.0.push(id.parse(&text).context("in \"options\"")?);
            }
        }
        Ok(layer)
    }

    pub fn filter_group(&self, group: Group) -> Self {
        let settings = self
            .0
            .iter()
            .filter(|setting| setting.id().group() == group);
        Self(settings.cloned().collect())
    }

    fn contains(&self, id: OptionId) -> bool {
        self.0.iter().any(|setting| setting.id() == id)
    }
}

/// A file may write a value as a flag would, or as a JSON number or list.
fn convert_json_to_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items
            .iter()
            .map(convert_json_to_text)
            .collect::<Vec<_>>()
            .join(","),
        Value::Number(value) if value.is_f64() => {
            value.as_f64().map(number::format_exact).unwrap_or_default()
        }
        other => other.to_string(),
    }
}

/// The value of every option, and where it came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    options: Options,
    origins: HashMap<OptionId, Origin>,
}

impl Config {
    pub fn learning(&self) -> &Learning {
        &self.options.learning
    }

    pub fn display(&self) -> &DisplayOptions {
        &self.options.display
    }

    pub fn get(&self, id: OptionId) -> Setting {
        self.options.get(id)
    }

    pub fn origin(&self, id: OptionId) -> Origin {
        self.origins.get(&id).copied().unwrap_or_default()
    }

    pub fn set(&mut self, setting: Setting, origin: Origin) {
        self.origins.insert(setting.id(), origin);
        self.options.set(setting);
    }

    pub fn apply(&mut self, layer: &Layer, origin: Origin) {
        // `epochs` outranks these two, so it must not reach up from a lower layer.
        if layer.contains(OptionId::MaxEpochs) || layer.contains(OptionId::Tolerate) {
            self.set(Setting::Epochs(None), origin);
        }
        // A kernel overrides the `init`, `lift` and `keep` of a lower layer.
        if layer.contains(OptionId::Kernel) && !layer.0.contains(&Setting::Kernel(Kernel::None)) {
            for id in [OptionId::Init, OptionId::Lift, OptionId::Keep] {
                self.set(id.default_setting(), origin);
            }
        }
        for setting in &layer.0 {
            self.set(setting.clone(), origin);
        }
    }

    /// The options that differ from the defaults, as a dataset's `options`.
    pub fn to_json(&self) -> Map<String, Value> {
        let defaults = Options::default();
        let mut options = Map::new();
        for id in OptionId::all() {
            // How to draw is up to the terminal that opens the file, unless the file itself said.
            let is_terminal_specific =
                matches!(id, OptionId::Ascii | OptionId::Fps) && self.origin(id) != Origin::File;
            let setting = self.get(id);
            if setting != defaults.get(id) && !is_terminal_specific {
                // A JSON number would round a fraction.
                let text = setting.text();
                let value = if text.contains('/') {
                    text.into()
                } else {
                    setting.to_json()
                };
                options.insert(id.name().into(), value);
            }
        }
        options
    }
}
