//! Draws the plot: the decision regions, the lines, the data points and the frame.

mod density;
mod frame;
pub mod markers;
mod rows;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::widgets::Widget;

pub use self::density::Density;
use self::markers::Size;
use crate::plot::{Role, Scene, ScenePoint, Viewport, clip, interpolate};
use crate::tui::draw::raster::{Layer, Pen, Raster};
use crate::tui::draw::text::truncate_to_width;
use crate::tui::palette::{CURRENT, DIM, KEY, LINE, OLD_LINE, TEXT, bold, get_class_colour};
use crate::tui::theme::Theme;
use crate::types::{Classes, Label};

/// The maximum number of rows to label. With more, none of `numbered` is labelled.
pub const MAX_NUMBERED_ROWS: usize = 12;

/// How the plot differs from a plain view of every row.
#[derive(Clone, Copy)]
pub enum Caveat {
    Slice { feature_count: usize },
    Standardized,
    SampledRows,
}

impl Caveat {
    fn describe(self, is_abbreviated: bool) -> String {
        match self {
            Self::Slice { .. } if is_abbreviated => "a slice".into(),
            Self::Slice { feature_count } => format!("a slice of {feature_count} features"),
            Self::Standardized => "standardized".into(),
            Self::SampledRows => "some of the rows".into(),
        }
    }
}

pub struct Plot<'a> {
    pub scene: &'a Scene,
    pub density: &'a Density,
    pub classes: &'a Classes,
    pub theme: Theme,
    /// The predicted class of each row, if rows are drawn as individual markers.
    pub predictions: Option<&'a [Option<Label>]>,
    /// The rows that are being visited.
    pub current: &'a [usize],
    /// Whether to draw the current row as a vector from the origin, if there is exactly one.
    pub shows_x: bool,
    /// The rows that the view refers to, which are labelled with their numbers.
    pub numbered: &'a [usize],
    /// The update count of each row. If present, it scales the markers.
    pub updates: Option<&'a [u32]>,
    /// The label of the boundary selected by `--keep`.
    pub selected_weights_name: &'a str,
    pub caveat: Option<Caveat>,
    /// The editor's cursor.
    pub cursor: Option<ScenePoint>,
}

impl Widget for Plot<'_> {
    /// The vertical axis's tick labels are drawn to the left of `area`.
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let canvas = area.inner(Margin::new(1, 1));
        let mut raster = Raster::new(canvas, self.theme);
        let undrawn_axis_name = self.draw_frame(area, buffer);
        self.draw_background(&mut raster);
        self.draw_lines(&mut raster);
        self.draw_rows(&mut raster);
        self.mark_rows(&mut raster);
        self.draw_labels(&mut raster, undrawn_axis_name);
        raster.render(canvas, buffer);
    }
}

impl<'a> Plot<'a> {
    /// Creates a plot of `scene` with no highlighted rows.
    pub fn new(scene: &'a Scene, density: &'a Density, classes: &'a Classes, theme: Theme) -> Self {
        Self {
            scene,
            density,
            classes,
            theme,
            predictions: None,
            current: &[],
            shows_x: false,
            numbered: &[],
            updates: None,
            selected_weights_name: "",
            caveat: None,
            cursor: None,
        }
    }

    fn origin(&self) -> ScenePoint {
        self.scene.scatter.viewport.mapping()([0.0; 2])
    }

    /// Returns the background colour at `scene_point`, in the decision region of `label`.
    fn find_region_colour_at(&self, label: Label, scene_point: ScenePoint) -> Color {
        match self.scene.compute_height_at(scene_point) {
            Some(height) if self.classes.is_binary() => self.theme.score_background(label, height),
            _ => self.theme.select_region_background(label),
        }
    }

    fn draw_background(&self, raster: &mut Raster) {
        for (cell, scene_point) in raster.cell_centres() {
            if self.scene.is_in_band(scene_point) {
                raster.set_background(cell, self.theme.margin_background());
            } else if let Some(label) = self.scene.find_region_class_at(scene_point) {
                raster.set_background(cell, self.find_region_colour_at(label, scene_point));
            }
        }
        raster.draw_axes(self.origin());
    }

    fn draw_lines(&self, raster: &mut Raster) {
        for (role, segments) in &self.scene.strokes {
            let pen =
                select_pen_for_role(*role).thick_if(*role == Role::Line && raster.size()[0] >= 30);
            for &segment in segments {
                if *role == Role::Normal {
                    raster.draw_arrow(segment, 0.0, pen);
                } else {
                    raster.draw_segment(segment, pen);
                }
            }
        }
        if let Some(scene_point) = self.cursor {
            raster.draw_crosshair(scene_point, Pen::new(Layer::Faint, KEY, '.').dashed(1, 3));
        }
        if let (&[row], true) = (self.current, self.shows_x) {
            let is_large = self.density.size() >= Size::Large;
            let gap = if is_large { 6.0 } else { 4.0 };
            let x = [self.origin(), self.scene.scatter.scene_point(row)];
            raster.draw_arrow(x, gap, Pen::new(Layer::Arrow, CURRENT, ':'));
        }
    }

    fn mark_rows(&self, raster: &mut Raster) {
        for &row in self.current {
            self.draw_brackets(raster, row);
        }
        for &row in self.current {
            if self.current.len() == 1
                || self.numbered.len() <= MAX_NUMBERED_ROWS && self.numbered.contains(&row)
            {
                self.draw_row_number(raster, row, 1, bold(CURRENT));
            }
        }
        if self.numbered.len() <= MAX_NUMBERED_ROWS {
            for &row in self.numbered {
                if !self.current.contains(&row) {
                    self.draw_row_number(raster, row, 0, bold(TEXT));
                }
            }
        }
    }

    /// Draws the text labels. `axis_name` is the vertical axis label, if it did not fit in the frame.
    fn draw_labels(&self, raster: &mut Raster, axis_name: Option<String>) {
        let width = raster.size()[0];
        if let Some(name) = axis_name {
            let name = truncate_to_width(&format!("↑ {name}"), width as usize)
                .fg(TEXT)
                .bold();
            raster.label_at_first_free((0..4).map(|row| [0, row]), &name, Layer::Guide);
        }
        let x_label = truncate_to_width(&self.scene.x_label.to_string(), width as usize / 2);
        let x_label = format!("{x_label} {}", self.theme.arrows()[1])
            .fg(TEXT)
            .bold();
        let last = raster.size()[1] - 1;
        let columns = [width - x_label.width() as i32, 0].into_iter();
        let candidate_cells =
            columns.flat_map(|column| (0..=last).rev().map(move |row| [column, row]));
        raster.label_at_first_free(candidate_cells, &x_label, Layer::Line);
        if let Some(reason) = &self.scene.no_boundary_reason {
            draw_banner(raster, reason, LINE, 0..4);
        }
        let is_clustered = self.has_clustered_rows(raster);
        let mut notes = Vec::from_iter(self.caveat.map(|caveat| caveat.describe(is_clustered)));
        if is_clustered {
            notes.push("f fits the view".into());
        }
        if !notes.is_empty() {
            draw_banner(raster, &notes.join("; "), DIM, (last - 3..=last).rev());
        }
        for (role, segments) in &self.scene.strokes {
            // Points cluster near the middle of a line, so its label is placed toward one end.
            let (name, label_fraction) = match role {
                Role::Previous => ("before", 0.12),
                Role::MaxMarginSeparator => ("max margin", 0.12),
                Role::Target => ("target", 0.12),
                Role::Kept => (self.selected_weights_name, 0.12),
                Role::Answer => ("yours", 0.2),
                Role::NewPoint => ("x", 0.0),
                Role::Radius => ("R", 0.6),
                Role::Perpendicular => ("margin", 0.5),
                Role::Normal if self.scene.shading_progress == 1.0 => ("w", 1.0),
                _ => continue,
            };
            if let Some([from, to]) = segments.first().copied().and_then(clip) {
                raster.label_near(
                    interpolate(from, to, label_fraction),
                    name.to_owned().fg(select_pen_for_role(*role).colour),
                );
            }
        }
        if self.theme.is_monochrome() {
            self.label_regions(raster);
        }
    }

    /// Labels each decision region at the point where its class has the largest score lead.
    fn label_regions(&self, raster: &mut Raster) {
        let Some(score_grid) = &self.scene.score_grid else {
            return;
        };
        let mut max_lead_points: Vec<Option<(f64, ScenePoint)>> = vec![None; self.classes.count()];
        for (_, scene_point) in raster.cell_centres() {
            if let Some(label) = self.scene.find_region_class_at(scene_point)
                && max_lead_points[label.index()]
                    .is_none_or(|(lead, _)| score_grid.compute_lead_at(scene_point) > lead)
            {
                max_lead_points[label.index()] =
                    Some((score_grid.compute_lead_at(scene_point), scene_point));
            }
        }
        for (label, max_lead_points) in self.classes.labels().zip(max_lead_points) {
            if let Some((_, scene_point)) = max_lead_points {
                let name = truncate_to_width(&self.classes.format_label(label), 12);
                raster.label_near(
                    scene_point,
                    format!("{name} side").fg(get_class_colour(label)),
                );
            }
        }
    }

    /// Returns whether all rows lie in a small part of [`Viewport::BOX`], so that a fitted view would be clearer.
    fn has_clustered_rows(&self, raster: &Raster) -> bool {
        let scatter = &self.scene.scatter;
        if scatter.viewport != Viewport::BOX || self.cursor.is_some() || scatter.points.len() <= 3 {
            return false;
        }
        let first = raster.find_cell_at(scatter.scene_point(0));
        (0..scatter.points.len()).all(|row| {
            let cell = raster.find_cell_at(scatter.scene_point(row));
            let [column_distance, row_distance] =
                [0, 1].map(|axis| (cell[axis] - first[axis]).abs());
            column_distance.max(2 * row_distance) < raster.size()[0] / 6
        })
    }
}

/// Draws `text` on the first of `lines` that has space for it.
fn draw_banner(raster: &mut Raster, text: &str, colour: Color, lines: impl Iterator<Item = i32>) {
    let width = raster.size()[0];
    let text = truncate_to_width(text, width as usize).fg(colour);
    let unused_width = width - text.width() as i32;
    let cells =
        lines.flat_map(|line| [unused_width / 2, unused_width, 0].map(|column| [column, line]));
    raster.label_at_first_free(cells, &text, Layer::Guide);
}

fn select_pen_for_role(role: Role) -> Pen {
    match role {
        Role::OtherOrder => Pen::new(Layer::Faint, DIM, '\''),
        Role::Previous => Pen::new(Layer::Faint, DIM, '"').dashed(3, 6),
        Role::Target => Pen::new(Layer::Faint, TEXT, '~').dashed(2, 5),
        Role::Band => Pen::new(Layer::Faint, OLD_LINE, '`'),
        Role::OldLine => Pen::new(Layer::Faint, OLD_LINE, ',').dashed(1, 3),
        Role::Margin => Pen::new(Layer::Faint, KEY, '`').dashed(1, 4),
        Role::MaxMarginSeparator => Pen::new(Layer::Guide, KEY, '='),
        Role::Radius => Pen::new(Layer::Guide, TEXT, '*').dashed(2, 3),
        Role::Perpendicular => Pen::new(Layer::Arrow, TEXT, '*'),
        Role::Normal => Pen::new(Layer::Line, LINE, '*'),
        Role::Hull(label) => Pen::new(Layer::Arrow, get_class_colour(label), '*'),
        Role::Kept => Pen::new(Layer::Guide, KEY, '*').dashed(4, 6),
        Role::Answer => Pen::new(Layer::Arrow, CURRENT, ':').dashed(3, 5),
        Role::NewPoint => Pen::new(Layer::Point, CURRENT, '*'),
        Role::Line => Pen::sloped(Layer::Line, LINE),
    }
}
