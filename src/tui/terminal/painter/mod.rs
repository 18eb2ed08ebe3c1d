//! Encodes frames in as few bytes as possible. ratatui's own backend sends twice as many.
//!
//! It writes only the cells that have changed, grouped by style, since colour codes are most of the bytes in a frame
//! with background colours.

mod cells;
mod codes;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;

pub use self::cells::{is_covered, is_wide, renders_identically};
use self::codes::{CellStyle, Writer};

/// A sentinel for a terminal cell whose content is unknown.
const UNKNOWN_SYMBOL: &str = "\0";

/// Sends the differences between frames. A new painter assumes no terminal state, and draws its first frame in full.
#[derive(Default)]
pub struct Painter {
    target: Buffer,
    /// The terminal's current contents.
    displayed: Buffer,
    writer: Writer,
    has_pending_cells: bool,
}

impl Painter {
    pub fn set_frame(&mut self, frame: Buffer) {
        if frame.area != self.displayed.area {
            self.writer.clear_screen();
            self.displayed = Buffer::empty(frame.area);
        }
        self.target = frame;
    }

    /// Returns the escape codes that update the terminal toward the frame, stopping after about `max_bytes`.
    pub fn paint(&mut self, max_bytes: usize) -> String {
        self.clear_wide_characters();
        self.has_pending_cells = false;
        for (style, cells) in self.group_changed_cells() {
            for position in cells {
                self.has_pending_cells |= self.writer.len() >= max_bytes;
                if self.has_pending_cells {
                    // The writer may have rewritten this cell to move the cursor past it.
                    self.displayed[position].set_symbol(UNKNOWN_SYMBOL);
                } else {
                    self.writer
                        .write(position, &self.target[position], style, &self.target);
                    self.displayed[position].clone_from(&self.target[position]);
                }
            }
        }
        self.writer.take()
    }

    /// Whether part of the frame is still to be painted.
    pub fn has_pending_cells(&self) -> bool {
        self.has_pending_cells
    }

    /// Erases changed wide characters first, since overwriting one half also erases the other, which may be new.
    fn clear_wide_characters(&mut self) {
        let blank = Cell::default();
        for position in self.displayed.area.positions() {
            if is_wide(&self.displayed[position])
                && self.displayed[position] != self.target[position]
            {
                self.writer
                    .write(position, &blank, CellStyle::from_cell(&blank), &self.target);
                self.displayed[position].reset();
                if let Some(covered_cell) = self.displayed.cell_mut((position.x + 1, position.y)) {
                    covered_cell.set_symbol(UNKNOWN_SYMBOL);
                }
            }
        }
    }

    /// Returns the changed cells, grouped by style. The top line comes first, since it shows the run's state.
    fn group_changed_cells(&self) -> Vec<(CellStyle, Vec<Position>)> {
        let visible = &self.displayed;
        let mut groups: Vec<(CellStyle, Vec<Position>)> = Vec::new();
        let mut first_open_group = 0;
        for position in self.target.area.positions() {
            if position == Position::new(0, 1) {
                first_open_group = groups.len();
            }
            // A wide character covers the next cell, whose content is unknown once the character is removed.
            let is_same = renders_identically(&self.target[position], &visible[position])
                && !is_covered(visible, position);
            if is_same || is_covered(&self.target, position) {
                continue;
            }
            let cell = &self.target[position];
            // A blank cell shows only its background, so it joins the nearest group with that background.
            let matching_groups = groups[first_open_group..]
                .iter_mut()
                .filter(|(style, _)| style.matches(cell));
            match matching_groups.max_by_key(|(_, cells)| cells.last().map(|last| (last.y, last.x)))
            {
                Some((_, cells)) => cells.push(position),
                None => groups.push((CellStyle::from_cell(cell), vec![position])),
            }
        }
        // Sort by background, so that consecutive groups can share its escape code.
        groups[first_open_group..]
            .sort_by_key(|(style, _)| codes::encode_colour(style.background, 40));
        groups
    }
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Rect;
    use ratatui::style::{Color, Style};

    use ratatui::style::Modifier;

    use super::cells::is_blank;
    use super::*;
    use crate::types::Rng;

    fn emulated(colour: Color) -> vt100::Color {
        match colour {
            Color::Indexed(index) => vt100::Color::Idx(index),
            Color::Rgb(r, g, b) => vt100::Color::Rgb(r, g, b),
            Color::Red => vt100::Color::Idx(1),
            Color::LightBlue => vt100::Color::Idx(12),
            _ => vt100::Color::Default,
        }
    }

    fn random_frame(rng: &mut Rng) -> Buffer {
        let styles = [
            Style::new(),
            Style::new().red(),
            Style::new().light_blue().bold(),
            Style::new().reversed(),
            Style::new()
                .fg(Color::Indexed(84))
                .bg(Color::Indexed(17))
                .underlined(),
            Style::new().fg(Color::Indexed(84)).bg(Color::Rgb(1, 2, 3)),
            Style::new().bg(Color::Rgb(1, 2, 3)),
        ];
        let mut frame = Buffer::empty(Rect::new(0, 0, 30, 6));
        for y in 0..6 {
            let mut x = rng.next_index(8) as u16;
            while x < 30 {
                let text = ["a", "⠿⠁", "  ", "密度", "b c", "α"][rng.next_index(6)];
                x = frame
                    .set_stringn(x, y, text, 30, styles[rng.next_index(styles.len())])
                    .0
                    + rng.next_index(5) as u16;
            }
        }
        frame
    }

    #[test]
    fn a_terminal_emulator_shows_every_frame_as_it_was_drawn() {
        let mut rng = Rng::new(1, 0);
        let mut painter = Painter::default();
        let mut emulator = vt100::Parser::new(6.try_into().unwrap(), 30.try_into().unwrap(), 0);
        for round in 0..500 {
            // Every other frame is sent in chunks, and preempts an incomplete frame.
            let max_bytes = [usize::MAX, 1 + rng.next_index(300)][round % 2];
            painter.set_frame(random_frame(&mut rng));
            let mut output = painter.paint(max_bytes);
            let frame = random_frame(&mut rng);
            painter.set_frame(frame.clone());
            output += &painter.paint(max_bytes);
            while painter.has_pending_cells() {
                output += &painter.paint(max_bytes);
            }
            assert!(!output.contains('\n'), "a line feed may imply a return");
            emulator.process(output.as_bytes());
            for position in frame
                .area
                .positions()
                .filter(|&position| !is_covered(&frame, position))
            {
                let cell = &frame[position];
                let actual_cell = emulator.screen().cell(position.y, position.x).unwrap();
                assert_eq!(actual_cell.contents().trim(), cell.symbol().trim());
                assert_eq!(
                    (actual_cell.bgcolor(), actual_cell.inverse()),
                    (
                        emulated(cell.bg),
                        cell.modifier.contains(Modifier::REVERSED)
                    )
                );
                if !is_blank(cell) {
                    assert_eq!(
                        (actual_cell.fgcolor(), actual_cell.bold()),
                        (emulated(cell.fg), cell.modifier.contains(Modifier::BOLD))
                    );
                }
            }
            painter.set_frame(frame);
            assert_eq!(painter.paint(max_bytes), "");
        }
    }
}
