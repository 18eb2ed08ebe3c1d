//! Draws the data points and highlights selected rows.

use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Span;

use super::Plot;
use super::density::Density;
use super::markers::{self, Size};
use crate::plot::{Dot, MajorityVote, PointRaster};
use crate::tui::draw::raster::{Cell, Layer, Pen, Raster, find_cell_for_dot, to_braille_bit};
use crate::tui::palette::{CURRENT, get_class_colour};
use crate::tui::theme::Colours;
use crate::types::Label;

/// Up to this row count, adjacent markers are narrowed so that each is distinct.
const MAX_ROWS_FOR_NARROW_MARKERS: usize = 8;

impl Plot<'_> {
    pub(super) fn draw_rows(&self, raster: &mut Raster) {
        if let Density::Raster(cloud) = self.density {
            return self.draw_point_cloud(raster, cloud);
        }
        // A later marker overwrites an earlier one in the same cell, so the most important rows are drawn last.
        let mut rows: Vec<usize> = (0..self.scene.scatter.points.len()).collect();
        rows.sort_by_key(|&row| {
            let updates = self.updates.map(|updates| updates[row]);
            (
                self.current.contains(&row),
                self.is_misclassified(row),
                updates,
            )
        });
        let max_updates = self.max_updates();
        for row in rows {
            self.draw_row(
                raster,
                row,
                self.select_marker_size(raster, row, max_updates),
            );
        }
    }

    fn max_updates(&self) -> Option<u32> {
        self.updates?.iter().copied().max()
    }

    fn is_misclassified(&self, row: usize) -> bool {
        self.predictions
            .is_some_and(|predictions| predictions[row] != Some(self.scene.scatter.points.y(row)))
    }

    /// Returns whether markers are characters. Without colour, single dots cannot distinguish the classes.
    pub(super) fn has_characters(&self) -> bool {
        let has_no_colour = self.theme.colours == Colours::None;
        self.theme.is_ascii() || has_no_colour && self.density.size() == Size::Dot
    }

    /// Returns whether the marker of `row` would touch another. Always false above [`MAX_ROWS_FOR_NARROW_MARKERS`] rows.
    fn touches_another(&self, raster: &Raster, row: usize) -> bool {
        let scatter = &self.scene.scatter;
        let [column, line] = raster.find_cell_at(scatter.scene_point(row));
        scatter.points.len() <= MAX_ROWS_FOR_NARROW_MARKERS
            && (0..scatter.points.len()).any(|other| {
                let cell = raster.find_cell_at(scatter.scene_point(other));
                cell[1] == line && (1..=2).contains(&(cell[0] - column).abs())
            })
    }

    fn select_marker_size(&self, raster: &Raster, row: usize, max_updates: Option<u32>) -> Size {
        let default_size = self.density.size();
        match (self.updates, max_updates) {
            _ if self.has_characters() => Size::Dot,
            _ if self.touches_another(raster, row) => Size::Narrow,
            (Some(updates), Some(max)) if max > 0 => match updates[row] {
                0 => Size::Small.min(default_size),
                count if 2 * u64::from(count) > u64::from(max) => default_size.to_next_size(),
                _ => default_size.max(Size::Large.min(default_size.to_next_size())),
            },
            _ => default_size,
        }
    }

    fn draw_row(&self, raster: &mut Raster, row: usize, size: Size) {
        let label = self.scene.scatter.points.y(row);
        let is_misclassified = self.is_misclassified(row);
        let pen = self.select_pen(Layer::Point, label, is_misclassified);
        let uses_misclassified_shape =
            is_misclassified && self.theme.is_monochrome() && !self.has_characters();
        let scene_point = self.scene.scatter.scene_point(row);
        let background = self.predictions.map(|predictions| match predictions[row] {
            None => Color::Reset,
            Some(class) if is_misclassified => self.theme.select_misclassified_background(class),
            Some(class) => self.find_region_colour_at(class, scene_point),
        });
        for dot in size.list_dots(label, uses_misclassified_shape, scene_point, raster.grid) {
            raster.dot(dot, pen);
            if let Some(background) = background {
                raster.set_background(find_cell_for_dot(dot), background);
            }
        }
    }

    fn select_pen(&self, layer: Layer, label: Label, is_misclassified: bool) -> Pen {
        let char = markers::get_marker_char(label, is_misclassified);
        Pen::new(layer, get_class_colour(label), char).without_dots_if(self.has_characters())
    }

    fn draw_point_cloud(&self, raster: &mut Raster, cloud: &PointRaster) {
        // For each cell: one of its dots, the bitmask of all its dots, and their majority vote on the class.
        let mut cells: Vec<Option<(Dot, u8, MajorityVote)>> =
            vec![None; raster.grid.columns * raster.grid.rows / 8];
        for &(dot, vote) in &cloud.dots {
            if let Some(index) = raster.index(find_cell_for_dot(dot)) {
                let (_, bits, votes) =
                    cells[index].get_or_insert((dot, 0, MajorityVote { lead: 0, ..vote }));
                *bits |= to_braille_bit(dot);
                votes.add(vote);
            }
        }
        for (dot, bits, vote) in cells.into_iter().flatten() {
            raster.dots(
                find_cell_for_dot(dot),
                bits,
                self.select_pen(Layer::PointCloud, vote.leader, false),
            );
        }
    }

    /// Returns the leftmost and rightmost cells of the marker of `row`, on its middle line.
    fn compute_marker_extent(&self, raster: &Raster, row: usize) -> [Cell; 2] {
        let scatter = &self.scene.scatter;
        let size = self.select_marker_size(raster, row, self.max_updates());
        let dots = size.list_dots(
            scatter.points.y(row),
            false,
            scatter.scene_point(row),
            raster.grid,
        );
        let mut cells: Vec<Cell> = dots.map(find_cell_for_dot).collect();
        let line = cells[cells.len() / 2][1];
        cells.sort_unstable();
        [[cells[0][0], line], [cells[cells.len() - 1][0], line]]
    }

    /// Draws brackets around the marker of `row`, except where they would hide another marker.
    pub(super) fn draw_brackets(&self, raster: &mut Raster, row: usize) {
        let [first, last] = self.compute_marker_extent(raster, row);
        let [open, close] = ["[", "]"].map(|bracket| bracket.fg(CURRENT).bold());
        raster.label([first[0] - 1, first[1]], &open, Layer::Line);
        raster.label([last[0] + 1, last[1]], &close, Layer::Line);
    }

    /// Draws the number of `row` beside its marker, `gap` cells away.
    pub(super) fn draw_row_number(&self, raster: &mut Raster, row: usize, gap: i32, style: Style) {
        let [first, last] = self.compute_marker_extent(raster, row);
        let text = (row + 1).to_string();
        let left = first[0] - gap - text.len() as i32;
        let candidate_cells = [
            [last[0] + 1 + gap, last[1]],
            [left, first[1]],
            [first[0], first[1] - 1],
            [first[0], first[1] + 1],
        ];
        raster.label_at_first_free(candidate_cells, &Span::styled(text, style), Layer::Guide);
    }
}
