//! A rectangular drawing area within the screen buffer.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Widget};

use super::raster::Raster;
use super::text::{Lines, wrap_paragraph};
use crate::tui::layout::split_at_line;
use crate::tui::palette::DIM;
use crate::tui::theme::Theme;

/// A drawing target. Adding a frame, a heading or a caption shrinks `area`.
pub struct Pane<'a> {
    pub area: Rect,
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
}

impl Pane<'_> {
    pub fn at(&mut self, area: Rect) -> Pane<'_> {
        Pane {
            area,
            buffer: self.buffer,
            theme: self.theme,
        }
    }

    pub fn width(&self) -> usize {
        self.area.width.into()
    }

    pub fn height(&self) -> usize {
        self.area.height.into()
    }

    pub fn wrap(&self, text: &str, style: impl Into<Style>) -> Lines {
        wrap_paragraph(text, self.width(), style)
    }

    pub fn raster(&self) -> Raster {
        Raster::new(self.area, self.theme)
    }

    pub fn draw(&mut self, widget: impl Widget) {
        widget.render(self.area, self.buffer);
    }

    pub fn write(&mut self, lines: Lines) {
        self.draw(Paragraph::new(lines));
    }

    /// Writes `text` wrapped and dimmed, as a placeholder for a view with nothing to draw.
    pub fn write_wrapped(&mut self, text: &str) {
        self.write(self.wrap(text, DIM));
    }

    /// Clears the area, draws `block`, and shrinks the area to its interior, with one column of padding on each side.
    pub fn draw_frame(&mut self, block: Block) {
        let block = block.padding(Padding::horizontal(1));
        self.draw(Clear);
        self.draw(&block);
        self.area = block.inner(self.area);
    }

    pub fn take_top(&mut self, height: usize) -> Pane<'_> {
        let top;
        [top, self.area] = split_at_line(self.area, height as u16);
        self.at(top)
    }

    pub fn take_bottom(&mut self, height: usize) -> Pane<'_> {
        let bottom;
        [self.area, bottom] =
            split_at_line(self.area, self.area.height.saturating_sub(height as u16));
        self.at(bottom)
    }

    pub fn take_left(&mut self, width: u16) -> Pane<'_> {
        let columns = Layout::horizontal([Constraint::Length(width), Constraint::Fill(1)]);
        let left;
        [left, self.area] = columns.areas(self.area);
        self.at(left)
    }

    /// Writes `lines` at the top, followed by a blank line.
    pub fn write_heading(&mut self, lines: Lines) {
        self.take_top(lines.len() + 1).write(lines);
    }

    pub fn write_caption(&mut self, lines: Lines) {
        self.take_bottom(lines.len()).write(lines);
    }

    /// Writes `lines` at the bottom, extending above the pane if they do not fit.
    pub fn write_overlay(&mut self, lines: Lines) {
        let height = (lines.len() as u16).min(self.area.bottom() - 1);
        self.area.y = self.area.bottom() - height;
        self.area.height = height;
        self.draw(Clear);
        self.write(lines);
    }
}
