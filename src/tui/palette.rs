//! Colours by role. The panes draw with these, and the theme maps them to colours that the terminal supports.

use ratatui::style::{Color, Style};

use crate::learn::Outcome;
use crate::types::Label;

pub const TEXT: Color = Color::Reset;
/// Headings, ticks and units.
pub const DIM: Color = Color::Gray;
pub const BORDER: Color = Color::DarkGray;
/// The weights and their decision boundary.
pub const LINE: Color = Color::Green;
pub const OLD_LINE: Color = Color::LightGreen;
/// The current row, and any other highlight.
pub const CURRENT: Color = Color::Yellow;
/// A key name, or a second boundary shown for comparison.
pub const KEY: Color = Color::Cyan;

/// The first two are −1 and +1.
pub const CLASS_COLOURS: [Color; 6] = [
    Color::LightBlue,
    Color::LightRed,
    Color::White,
    Color::LightMagenta,
    Color::LightCyan,
    Color::LightYellow,
];

pub fn get_class_colour(label: Label) -> Color {
    CLASS_COLOURS[label.index() % CLASS_COLOURS.len()]
}

pub fn get_outcome_colour(outcome: Outcome) -> Color {
    match outcome {
        Outcome::Converged => LINE,
        _ => CURRENT,
    }
}

pub fn bold(colour: Color) -> Style {
    Style::new().fg(colour).bold()
}
