//! Messages that name options. The command line shows an option as a flag, and the screen as a setting.

use std::fmt::{self, Display};

use super::options::{FLOAT_FLAG, OptionId, Setting};
use super::values::ArithmeticMode;
use crate::types::SafeText;

/// Where a message is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputTarget {
    Command,
    Screen,
}

/// Text with references to options. [`option_message!`](crate::option_message) builds one from its parts.
#[derive(Clone, Debug, Default)]
pub struct OptionMessage(pub Vec<MessagePart>);

#[derive(Clone, Debug)]
pub enum MessagePart {
    Text(String),
    Option(OptionId),
    /// An option with its value.
    Setting(Setting),
}

/// Concatenates strings, [`OptionId`]s and [`Setting`]s into an [`OptionMessage`].
#[macro_export]
macro_rules! option_message {
    ($($part:expr),* $(,)?) => {
        $crate::config::OptionMessage([$($crate::config::OptionMessage::from($part).0),*].concat())
    };
}

impl From<String> for OptionMessage {
    fn from(text: String) -> Self {
        Self(vec![MessagePart::Text(text)])
    }
}

impl From<&str> for OptionMessage {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<OptionId> for OptionMessage {
    fn from(id: OptionId) -> Self {
        Self(vec![MessagePart::Option(id)])
    }
}

impl From<Setting> for OptionMessage {
    fn from(setting: Setting) -> Self {
        Self(vec![MessagePart::Setting(setting)])
    }
}

impl OptionMessage {
    pub fn format_for(&self, target: OutputTarget) -> String {
        self.0.iter().map(|part| part.format_for(target)).collect()
    }
}

impl Display for OptionMessage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.format_for(OutputTarget::Command))
    }
}

impl MessagePart {
    fn format_for(&self, target: OutputTarget) -> String {
        use OutputTarget::{Command, Screen};
        match (self, target) {
            (Self::Text(text), _) => text.clone(),
            (Self::Option(id), Command) => format!("--{}", id.name()),
            (Self::Option(OptionId::ByHand), Screen) => "exact arithmetic".into(),
            (Self::Option(id), Screen) => id.name().into(),
            (Self::Setting(Setting::ByHand(ArithmeticMode::Float)), Command) => {
                format!("--{FLOAT_FLAG}")
            }
            (Self::Setting(setting @ Setting::ByHand(_)), Screen) => {
                format!("{} arithmetic", setting.text())
            }
            (Self::Setting(setting), _) => {
                let name = Self::Option(setting.id()).format_for(target);
                format!("{name} {}", setting.text())
            }
        }
    }
}

/// An option whose text cannot be parsed, or that conflicts with the data or with another option.
#[derive(Debug, thiserror::Error)]
#[error("--{} {reason}", option.name())]
pub struct InvalidOption {
    pub option: OptionId,
    /// The rest of a sentence whose subject is `option`.
    pub reason: OptionMessage,
}

impl InvalidOption {
    pub fn new(option: OptionId, reason: impl Into<OptionMessage>) -> Self {
        Self {
            option,
            reason: reason.into(),
        }
    }

    pub fn format_for_screen(&self) -> String {
        option_message![self.option, " ", self.reason.clone()].format_for(OutputTarget::Screen)
    }
}

impl OptionId {
    pub fn parse(self, text: &str) -> Result<Setting, InvalidOption> {
        let input = SafeText::from(text);
        self.read(text)
            .map_err(|hint| InvalidOption::new(self, format!("cannot be '{input}': {hint}")))
    }
}
