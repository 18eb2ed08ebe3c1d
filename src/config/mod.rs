//! Options, in typed layers: the defaults, a command's own, the file's, the flags, and the screen's.
//!
//! `options.rs` defines each option once. That definition serves the flag, a file's `options`, the
//! settings screen and the JSON report.

mod constraints;
mod define;
mod flags;
mod init;
mod layers;
mod message;
mod options;
mod syntax;
mod values;

pub use self::flags::{build_flag, build_flags};
pub use self::init::{Init, WeightName};
pub use self::layers::{Config, Layer, Origin};
pub use self::message::{InvalidOption, OptionMessage, OutputTarget};
pub use self::options::{
    DEFAULT_MAX_EPOCHS, DisplayOptions, Group, Learning, OptionId, Options, Setting,
};
pub use self::syntax::Keyword;
pub use self::values::{ArithmeticMode, Frame, Kernel, Lift, Order, Rivals, Tie, WeightSelection};
