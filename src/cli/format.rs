//! The values of `--format`.

use clap::ValueEnum;

/// The formats of a report that is no table.
#[derive(ValueEnum, Clone, Copy)]
pub enum ShortFormat {
    Text,
    Json,
}
