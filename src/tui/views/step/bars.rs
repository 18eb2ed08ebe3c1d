//! Draws an update of any number of weights as a bar chart, with the change in yellow.

use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::Step;
use crate::plot::ScenePoint;
use crate::tui::draw::Pane;
use crate::tui::draw::raster::{Layer, Pen, Raster};
use crate::tui::draw::text::truncate_to_width;
use crate::tui::palette::{BORDER, CURRENT, DIM, LINE, OLD_LINE};
use crate::types::SafeText;
use crate::types::number::format_to_width;

const VALUE_WIDTH: u16 = 7;

impl Step<'_> {
    pub fn draw_bars(&self, mut pane: Pane) {
        let update_label = self.update_label.clone().fg(CURRENT).bold();
        let legend = line![
            "old w ".fg(OLD_LINE),
            update_label,
            " = ",
            "new w".fg(LINE).bold()
        ];
        pane.write_caption(vec![legend]);
        if self.new.len() <= pane.height() {
            self.draw_named_bars(pane)
        } else {
            self.draw_vertical_bars(pane)
        }
    }

    fn draw_named_bars(&self, mut pane: Pane) {
        let features = &self.context.problem().feature_map.features;
        let name = |name: &SafeText| truncate_to_width(&name.to_string(), pane.width() / 3).fg(DIM);
        let names: Vec<Span> = features.iter().map(name).collect();
        let name_width = names.iter().map(Span::width).max().unwrap_or(0) as u16;
        let pitch = (pane.height() / names.len()).min(2);
        let values = if self.progress == 1.0 {
            &self.new
        } else {
            &self.old
        };
        for (index, (name, interpolated_weight)) in names
            .into_iter()
            .zip(self.interpolate_weights())
            .enumerate()
        {
            let mut line = pane.take_top(pitch);
            line.area.height = 1;
            line.draw(
                format_to_width(values[index], 6)
                    .fg(LINE)
                    .into_right_aligned_line(),
            );
            line.take_left(name_width + 1).draw(name);
            line.area.width = line.area.width.saturating_sub(VALUE_WIDTH);
            let mut raster = line.raster();
            let axis = Pen::new(Layer::Axis, BORDER, '|');
            raster.draw_segment([[0.0, -1.0], [0.0, 1.0]], axis);
            let to_scene_point = |value: f64| [value / self.max_abs, 0.0];
            draw_bar(
                &mut raster,
                [0.0, self.old[index], interpolated_weight].map(to_scene_point),
                true,
            );
            line.draw(raster);
        }
    }

    fn draw_vertical_bars(&self, mut pane: Pane) {
        let mut raster = pane.raster();
        let axis = Pen::new(Layer::Axis, BORDER, '-').dashed(1, 2);
        raster.draw_segment([[-1.0, 0.0], [1.0, 0.0]], axis);
        let is_thick = 2 * self.new.len() <= pane.width();
        for (index, interpolated_weight) in self.interpolate_weights().into_iter().enumerate() {
            let scene_x = (2 * index + 1) as f64 / self.new.len() as f64 - 1.0;
            let to_scene_point = |value: f64| [scene_x, value / self.max_abs];
            draw_bar(
                &mut raster,
                [0.0, self.old[index], interpolated_weight].map(to_scene_point),
                is_thick,
            );
        }
        pane.draw(raster);
    }
}

fn draw_bar(raster: &mut Raster, [zero, old, interpolated_point]: [ScenePoint; 3], is_thick: bool) {
    if interpolated_point != zero {
        let pen = Pen::new(Layer::Guide, LINE, '=').thick_if(is_thick);
        raster.draw_segment([zero, interpolated_point], pen);
    }
    if raster.grid.dot(old) != raster.grid.dot(interpolated_point) {
        raster.draw_segment(
            [old, interpolated_point],
            Pen::new(Layer::Arrow, CURRENT, ':'),
        );
    }
}
