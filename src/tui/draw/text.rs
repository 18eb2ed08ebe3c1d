//! Helpers for text and frames.

use ratatui::macros::line;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::report::messages::wrap_text;
use crate::report::visit_table::Detail;
use crate::tui::palette::{BORDER, CURRENT, KEY, TEXT, bold};
use crate::types::escape_control_codes;

/// Levels of numeric detail, from most to least. A pane uses the first that fits.
pub const DETAILS: [Detail; 7] = [
    Detail::new(6, 12),
    Detail::new(6, 5),
    Detail::new(4, 5),
    Detail::new(4, 3),
    Detail::new(4, 2),
    Detail::new(3, 2),
    Detail::new(3, 1),
];

/// The width of a frame's border and padding. `FRAME_HEIGHT` is its height.
pub const FRAME_WIDTH: usize = 4;
pub const FRAME_HEIGHT: usize = 2;

pub type Lines = Vec<Line<'static>>;

/// Truncates `text` to `width` columns, ending it with an ellipsis if it is too long.
pub fn truncate_to_width(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut truncated_text = String::new();
    let mut used_width = 1;
    for char in text.chars() {
        used_width += char.width().unwrap_or(0);
        if used_width > width {
            break;
        }
        truncated_text.push(char);
    }
    if width > 0 {
        truncated_text.push('…');
    }
    truncated_text
}

/// Pads or truncates `text` to exactly `width` columns, allowing for wide characters.
pub fn pad_to_width(text: &str, width: usize) -> String {
    let text = truncate_to_width(text, width);
    let gap = " ".repeat(width.saturating_sub(text.width()));
    text + &gap
}

pub fn wrap_paragraph(text: &str, width: usize, style: impl Into<Style>) -> Lines {
    let style = style.into();
    let lines = wrap_text(&escape_control_codes(text), width).into_iter();
    lines.map(|line| Span::styled(line, style).into()).collect()
}

/// Converts `note`, written for standard error, to a sentence with a capital and a full stop.
pub fn to_sentence(note: &str) -> String {
    let mut chars = note.chars();
    let capital = chars.next().unwrap_or(' ').to_uppercase();
    format!("{capital}{}.", chars.as_str())
}

/// Returns the first of `choices` that fits in `width`, or the last if none does.
pub fn select_first_fitting(
    choices: impl IntoIterator<Item = impl Into<Line<'static>>>,
    width: usize,
) -> Line<'static> {
    let mut last = Line::default();
    for choice in choices {
        last = choice.into();
        if last.width() <= width {
            break;
        }
    }
    last
}

/// Returns a bar that fills `fraction` of `width` cells, rounded up to a half cell.
pub fn format_bar(fraction: f64, width: usize) -> String {
    let half_cell_count = (fraction.clamp(0.0, 1.0) * 2.0 * width as f64).ceil() as usize;
    "━".repeat(half_cell_count / 2) + &"╸".repeat(half_cell_count % 2)
}

/// Formats the 1-based number of `row` in the current row's style.
pub fn format_row_name(row: usize) -> Span<'static> {
    format!("row {}", row + 1).fg(CURRENT).bold()
}

/// Formats one line of help: `keys` and their description.
pub fn format_key_line(keys: &str, help: &str) -> Line<'static> {
    line![pad_to_width(keys, 10).fg(KEY).bold(), help.to_owned()]
}

pub fn build_frame() -> Block<'static> {
    let block = Block::bordered().border_type(BorderType::Rounded);
    block.border_style(BORDER)
}

pub fn build_titled_frame(name: &str) -> Block<'static> {
    build_frame().title(format_title(name, bold(TEXT)))
}

/// Formats a frame's title, with a space on each side.
pub fn format_title(text: &str, style: impl Into<Style>) -> Line<'static> {
    Span::styled(format!(" {text} "), style).into()
}
