//! Tables whose columns are as wide as their cells.

use ratatui::layout::Alignment;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Row, StatefulWidget, Table, TableState};

use crate::tui::draw::Pane;
use crate::tui::draw::text::Lines;
use crate::tui::palette::DIM;
use crate::types::{max_abs, number};

#[derive(Clone)]
pub struct TextColumn {
    /// The heading, and then the cells.
    lines: Lines,
    alignment: Alignment,
}

impl TextColumn {
    /// Creates a right-aligned column.
    pub fn new<C: Into<Line<'static>>>(
        heading: impl Into<String>,
        cells: impl IntoIterator<Item = C>,
    ) -> Self {
        let mut lines = vec![Line::raw(heading.into())];
        lines.extend(cells.into_iter().map(Into::into));
        Self {
            lines,
            alignment: Alignment::Right,
        }
    }

    pub fn with_min_width(mut self, width: usize) -> Self {
        let gap = width.saturating_sub(self.lines[0].width());
        self.lines[0].spans.insert(0, " ".repeat(gap).into());
        self
    }

    pub fn left_aligned(mut self) -> Self {
        self.alignment = Alignment::Left;
        self
    }

    /// Creates a column of numbers with the same number of decimals, so that the decimal points align.
    pub fn from_numbers(heading: impl Into<String>, values: &[Option<f64>], width: usize) -> Self {
        let mut decimals = 0;
        let mut integer_width = 1;
        for &value in values.iter().flatten().filter(|value| value.is_finite()) {
            if let Some((_, digits)) = number::format_short(value).split_once('.') {
                decimals = decimals.max(digits.len());
            }
            integer_width = integer_width.max(format!("{value:.0}").len());
        }
        let decimals = decimals.min(width.saturating_sub(integer_width + 1));
        // If every value is too small for those decimals, the whole column uses exponents.
        let is_tiny = max_abs(values.iter().flatten()) < 0.1f64.powi(decimals as i32);
        let format_value = |value: f64| {
            if is_tiny || !value.is_finite() {
                number::format_to_width(value, width)
            } else {
                format_fixed(value, decimals, width)
            }
        };
        Self::new(
            heading,
            values
                .iter()
                .map(|value| value.map_or_default(format_value)),
        )
    }

    pub fn width(&self) -> usize {
        self.lines.iter().map(Line::width).max().unwrap_or(0)
    }

    fn format_line(&self, index: usize) -> Line<'static> {
        let line = self.lines.get(index).cloned().unwrap_or_default();
        line.alignment(self.alignment)
    }
}

/// Returns the width of `columns` with one space between them.
pub fn sum_widths(columns: &[TextColumn]) -> usize {
    columns.iter().map(TextColumn::width).sum::<usize>() + columns.len().saturating_sub(1)
}

impl Pane<'_> {
    /// Draws a table, with spare width distributed between the columns. The row at `current` is bold.
    pub fn draw_table(&mut self, columns: &[TextColumn], current: Option<usize>) {
        let unused_width = self.width().saturating_sub(sum_widths(columns));
        let spacing = 1 + (unused_width / columns.len().saturating_sub(1).max(1)).min(2);
        let build_row = |index| Row::new(columns.iter().map(|column| column.format_line(index)));
        let line_count = columns.iter().map(|column| column.lines.len()).max();
        let widths = columns.iter().map(|column| column.width() as u16);
        let table = Table::new((1..line_count.unwrap_or(0)).map(build_row), widths)
            .header(build_row(0).fg(DIM))
            .column_spacing(spacing as u16)
            .row_highlight_style(Style::new().bold());
        let mut state = TableState::new().with_selected(current);
        StatefulWidget::render(table, self.area, self.buffer, &mut state);
    }
}

/// Formats `value` with `decimals` decimals, unless that exceeds `width`. A nonzero value that rounds to 0 is `≈0`.
fn format_fixed(value: f64, decimals: usize, width: usize) -> String {
    match format!("{:.decimals$}", value + 0.0) {
        text if text.len() > width => number::format_to_width(value, width),
        text if value != 0.0 && text.parse() == Ok(0.0) => "≈0".into(),
        text => text,
    }
}
