//! Predicates on the cells of a frame.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::Modifier;
use unicode_width::UnicodeWidthStr;

pub fn is_blank(cell: &Cell) -> bool {
    cell.symbol() == " " && cell.modifier.difference(Modifier::BOLD).is_empty()
}

pub fn renders_identically(a: &Cell, b: &Cell) -> bool {
    a == b || is_blank(a) && is_blank(b) && a.bg == b.bg
}

pub fn is_covered(buffer: &Buffer, position: Position) -> bool {
    position.x > 0 && is_wide(&buffer[(position.x - 1, position.y)])
}

pub fn is_wide(cell: &Cell) -> bool {
    cell.symbol().len() > 1 && cell.symbol().width() > 1
}
