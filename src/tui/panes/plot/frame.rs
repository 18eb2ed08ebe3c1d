//! Draws the plot's frame: the vertical axis label, the ticks and the legend.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::{Plot, markers};
use crate::tui::draw::raster::compute_dot_grid;
use crate::tui::draw::text::{
    build_frame, build_titled_frame, select_first_fitting, truncate_to_width,
};
use crate::tui::palette::{DIM, TEXT, get_class_colour};
use crate::types::Label;

impl Plot<'_> {
    /// Draws the frame. Returns the vertical axis label if it does not fit beside the legend.
    pub(super) fn draw_frame(&self, area: Rect, buffer: &mut Buffer) -> Option<String> {
        let available_width = usize::from(area.width) - 2;
        let widths = [30, 16, 12, 9, 6, 4, 2].into_iter();
        let legends = widths.map(|width| self.build_legend(width));
        let shortest = std::iter::once_with(|| self.build_compact_legend());
        let legend = select_first_fitting(legends.chain(shortest), available_width);
        let mut name = self.scene.y_label.as_ref().map(ToString::to_string);
        let mut block = build_frame();
        if let Some(name) =
            name.take_if(|name| name.width() + 2 + legend.width() <= available_width)
        {
            block = build_titled_frame(&name);
        }
        block.title(legend.right_aligned()).render(area, buffer);
        if self.scene.y_label.is_some() {
            self.draw_y_ticks(area, buffer);
        }
        self.draw_x_ticks(area, buffer);
        name
    }

    /// Returns each class's marker and name, with the names truncated to `width`.
    fn build_legend(&self, width: usize) -> Line<'static> {
        let mut labels: Vec<Label> = self.classes.labels().collect();
        if self.classes.is_binary() {
            labels.reverse();
        }
        let mut legend = Line::from(" ");
        for label in labels {
            let full_name = self.classes.format_legend(label);
            let name = match self.classes.name(label) {
                Some(name) if full_name.width() > width && self.classes.has_custom_name(label) => {
                    self.shorten_name(&name.to_string())
                }
                _ => full_name,
            };
            let marker = if self.has_characters() {
                markers::get_marker_char(label, false).to_string()
            } else {
                markers::format_legend_marker(self.density.size(), label)
            };
            legend.push_span(marker.fg(get_class_colour(label)));
            legend.push_span(format!(" {} ", truncate_to_width(&name, width)).fg(TEXT));
        }
        legend
    }

    /// The shortest legend: each name in its class's colour, with no marker.
    fn build_compact_legend(&self) -> Line<'static> {
        let format_class_name = |label| {
            format!(
                "{} ",
                truncate_to_width(&self.classes.format_label(label), 2)
            )
            .fg(get_class_colour(label))
        };
        let mut legend = Line::from(" ");
        legend.extend(self.classes.labels().map(format_class_name));
        legend
    }

    /// Returns `name` without a first word that all classes share, such as `Iris-`.
    fn shorten_name(&self, name: &str) -> String {
        let prefix = name.find(['-', '_', ' ']).map_or("", |end| &name[..=end]);
        let mut names = self.classes.0.iter().flatten();
        let is_shared = names.all(|other| other.raw().starts_with(prefix));
        if is_shared && prefix.len() > 1 {
            name[prefix.len()..].into()
        } else {
            name.into()
        }
    }

    fn draw_y_ticks(&self, area: Rect, buffer: &mut Buffer) {
        let canvas = area.inner(Margin::new(1, 1));
        let step_count = usize::from(canvas.height / 4).clamp(2, 8);
        for (position, label) in self.scene.scatter.viewport.list_ticks(1, step_count) {
            let y = canvas.y
                + (compute_dot_grid(canvas).dot([0.0, position])[1] as u16 / 4)
                    .min(canvas.height - 1);
            let width = label.len() as u16;
            // Skip a label that is wider than the gutter, since it would overlap the plot.
            if width <= area.x + 1 {
                buffer[(area.x, y)].set_char('┤');
                buffer.set_string(area.x.saturating_sub(width), y, &label, DIM);
            }
        }
    }

    fn draw_x_ticks(&self, area: Rect, buffer: &mut Buffer) {
        let canvas = area.inner(Margin::new(1, 1));
        let y = area.bottom() - 1;
        let step_count = usize::from(canvas.width / 8).clamp(2, 8);
        let mut first_free_column = canvas.x;
        for (position, label) in self.scene.scatter.viewport.list_ticks(0, step_count) {
            // Padding keeps the border from looking like a minus sign.
            let label = format!(" {label} ");
            let width = label.len() as u16;
            let middle = compute_dot_grid(canvas).dot([position, 0.0])[0] as u16 / 2;
            let last_start = canvas.width.saturating_sub(width);
            let x = canvas.x + middle.saturating_sub(width / 2).min(last_start);
            if width <= canvas.width / 2 && x + 1 >= first_free_column {
                buffer.set_string(x, y, &label, DIM);
                first_free_column = x + width;
            }
        }
    }
}
