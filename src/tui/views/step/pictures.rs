//! Draws an update as images, for features that are the pixels of a square image.

use ratatui::layout::Rect;
use ratatui::macros::line;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::Step;
use crate::learn::Problem;
use crate::tui::draw::Pane;
use crate::tui::draw::text::truncate_to_width;
use crate::tui::palette::{CURRENT, LINE, OLD_LINE, bold, get_class_colour};
use crate::tui::theme::Theme;
use crate::types::{Label, max_abs};

/// The number of columns between two images.
const IMAGE_SPACING: u16 = 3;

pub fn is_square_image(feature_count: usize) -> bool {
    feature_count >= 25 && feature_count.isqrt().pow(2) == feature_count
}

impl Step<'_> {
    /// Returns the legend for the colours of `w`.
    fn build_colour_legend(&self, theme: Theme) -> Line<'static> {
        let classes = self.context.problem().data.display_classes();
        let format_entry = |label: Label, shade: char, word: &str| {
            let mut meaning = word.to_owned();
            if classes.is_binary() {
                let name = classes.name_or_sign(label).to_string();
                meaning = format!("for {}", truncate_to_width(&name, 10));
            }
            let sample = if theme.has_pixels() { '█' } else { shade };
            format!(" {sample} {meaning} ").fg(get_class_colour(label))
        };
        line![
            format_entry(Label::POSITIVE, '#', "for"),
            format_entry(Label::NEGATIVE, '=', "against")
        ]
        .centered()
    }

    pub fn draw_images(&self, mut pane: Pane) {
        if pane.height() > 2 {
            pane.write_caption(vec![self.build_colour_legend(pane.theme)]);
        }
        let area = pane.area;
        let side = self.new.len().isqrt() as u16;
        // An image is `size` cells wide and half as tall, below a title line.
        let one_row_size = round_to_whole_pixels(
            (area.width.saturating_sub(2 * IMAGE_SPACING) / 3).min(2 * (area.height - 1)),
            side,
        );
        let two_row_size = round_to_whole_pixels(
            (area.width.saturating_sub(IMAGE_SPACING) / 2)
                .min(2 * (area.height.saturating_sub(3) / 2)),
            side,
        );
        // In two rows, the new weights take all the height that the first row leaves.
        let remaining_height = area.height.saturating_sub(two_row_size.div_ceil(2) + 3);
        let result_size = round_to_whole_pixels(area.width.min(2 * remaining_height), side);
        let has_two_rows = two_row_size >= one_row_size && result_size > one_row_size;
        let (size, column_count) = if has_two_rows {
            (two_row_size, 2)
        } else {
            (one_row_size, 3)
        };
        let height = 1 + size.div_ceil(2);
        let pitch = (area.width / column_count).min(size + 3 * IMAGE_SPACING);
        let left = area.x + area.width.saturating_sub(pitch * column_count) / 2;
        let second_row_height = if has_two_rows {
            2 + result_size.div_ceil(2)
        } else {
            0
        };
        let top = area.y + area.height.saturating_sub(height + second_row_height) / 2;

        let normalize_values =
            |values: &[f64], max: f64| Vec::from_iter(values.iter().map(|item| item / max));
        let max_x = max_abs(&self.x).max(f64::MIN_POSITIVE);
        let images = [
            ("old w", OLD_LINE, normalize_values(&self.old, self.max_abs)),
            (
                &self.update_label,
                CURRENT,
                normalize_values(&self.x, max_x),
            ),
            (
                "= new w",
                LINE,
                normalize_values(&self.interpolate_weights(), self.max_abs),
            ),
        ];
        for ((name, colour, values), index) in images.into_iter().zip(0..) {
            let (position, size) = if index < column_count {
                (Rect::new(left + index * pitch, top, pitch, height), size)
            } else {
                (
                    Rect::new(area.x, top + height + 1, area.width, second_row_height - 1),
                    result_size,
                )
            };
            let position = position.intersection(area);
            pane.at(position)
                .draw(Line::styled(name, bold(colour)).centered());
            let x = position.x + position.width.saturating_sub(size) / 2;
            let canvas = Rect::new(x, position.y + 1, size, size.div_ceil(2)).intersection(area);
            draw_image(pane.at(canvas), &values, size, colour == CURRENT);
        }
    }
}

/// Draws the first row of each of the two classes, side by side.
pub fn draw_class_examples(mut pane: Pane, problem: &Problem) {
    let points = &problem.data.points;
    let side = points.feature_count().isqrt() as u16;
    let pitch = pane.area.width / 2;
    let size = round_to_whole_pixels(pitch.min(2 * pane.area.height.saturating_sub(1)), side);
    pane.take_top(pane.height().saturating_sub(1 + usize::from(size / 2)) / 2);
    for label in Label::BOTH {
        let mut half = pane.take_left(pitch);
        let Some((x, _)) = points.rows().find(|&(_, y)| y == label) else {
            continue;
        };
        let name = problem.data.display_classes().format_legend(label);
        half.take_top(1)
            .draw(Line::styled(name, bold(get_class_colour(label))).centered());
        let canvas = Rect::new(
            half.area.x + (pitch - size) / 2,
            half.area.y,
            size,
            size.div_ceil(2),
        )
        .intersection(half.area);
        let max_x = max_abs(x).max(f64::MIN_POSITIVE);
        draw_image(
            half.at(canvas),
            &Vec::from_iter(x.iter().map(|value| value / max_x)),
            size,
            true,
        );
    }
}

/// Rounds `available_size` down to a multiple of `side`, if possible, so that all pixels have the same size.
fn round_to_whole_pixels(available_size: u16, side: u16) -> u16 {
    if available_size >= side {
        available_size - available_size % side
    } else {
        available_size
    }
}

/// Draws `values`, each from −1 to 1, as a square image. A cell holds two vertically stacked pixels.
fn draw_image(pane: Pane, values: &[f64], size: u16, is_row: bool) {
    let Pane {
        area,
        buffer,
        theme,
    } = pane;
    let side = values.len().isqrt();
    let to_pixel_index = |location: u16| {
        (usize::from(2 * location + 1) * side / usize::from(2 * size)).min(side - 1)
    };
    for position in area.positions() {
        let get_pixel_value = |half: u16| {
            values[to_pixel_index(2 * (position.y - area.y) + half) * side
                + to_pixel_index(position.x - area.x)]
        };
        if theme.has_pixels() {
            let [upper, lower] =
                [0, 1].map(|half| theme.compute_pixel_colour(get_pixel_value(half), is_row));
            buffer[position].set_char('▀').set_fg(upper).set_bg(lower);
        } else {
            let mean = get_pixel_value(0).midpoint(get_pixel_value(1));
            let shades = if mean < 0.0 { b".-==" } else { b".+*#" };
            buffer[position].set_char(shades[((mean.abs() * 3.0).round() as usize).min(3)].into());
        }
    }
}
