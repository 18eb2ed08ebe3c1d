//! Results without a screen: a file for each format, and the sentences that the screen shares.

pub mod checked;
pub mod csv;
pub mod histogram;
pub mod json;
mod log;
pub mod messages;
pub mod panic_hook;
pub mod svg;
pub mod text;
pub mod visit_table;

pub use self::log::{Log, Logger};

use crate::types::Label;

/// What `predict` makes of one complete row.
pub struct Prediction<'a> {
    pub x: &'a [f64],
    /// One for two classes, and else one for each class.
    pub scores: Vec<f64>,
    /// `None` is a tie, or overflow.
    pub class: Option<Label>,
}
