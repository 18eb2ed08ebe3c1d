//! A canvas of braille dots with background colours. A cell has one foreground, so it keeps only its top layer.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::symbols::braille::BRAILLE;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use crate::plot::{Dot, Grid, ScenePoint, Segment, clip};
use crate::tui::palette::{BORDER, TEXT};
use crate::tui::theme::Theme;

/// A cell's column and row within the raster.
pub type Cell = [i32; 2];

/// The z-order, from back to front.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Layer {
    Axis,
    /// A dense point cloud, which lines must cover to be visible.
    PointCloud,
    Faint,
    Guide,
    Arrow,
    Line,
    Point,
    Label,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub layer: Layer,
    pub colour: Color,
    /// Of every `period` dots, `dash` are drawn.
    dash: i32,
    period: i32,
    is_thick: bool,
    /// The character that replaces dots in ASCII. If `None`, it is chosen from the line's slope.
    char: Option<char>,
    /// Whether to use `char` even if braille is available.
    avoids_dots: bool,
}

impl Pen {
    pub fn sloped(layer: Layer, colour: Color) -> Self {
        Self {
            layer,
            colour,
            dash: 1,
            period: 1,
            is_thick: false,
            char: None,
            avoids_dots: false,
        }
    }

    pub fn new(layer: Layer, colour: Color, char: char) -> Self {
        Self {
            char: Some(char),
            ..Self::sloped(layer, colour)
        }
    }

    pub fn dashed(self, dash: i32, period: i32) -> Self {
        Self {
            dash,
            period,
            ..self
        }
    }

    pub fn thick_if(self, is_thick: bool) -> Self {
        Self { is_thick, ..self }
    }

    pub fn without_dots_if(self, avoids_dots: bool) -> Self {
        Self {
            avoids_dots,
            ..self
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Content {
    pen: Option<Pen>,
    /// A bit for each of the eight dots.
    dots: u8,

    background: Color,
}

pub struct Raster {
    pub grid: Grid,
    pub theme: Theme,
    cells: Vec<Content>,
    labels: Vec<(Cell, Span<'static>)>,
}

pub fn compute_dot_grid(area: Rect) -> Grid {
    Grid {
        columns: 2 * usize::from(area.width),
        rows: 4 * usize::from(area.height),
    }
}

pub fn find_cell_for_dot([column, row]: Dot) -> Cell {
    [column.div_euclid(2), row.div_euclid(4)]
}

/// Returns the scene point at the centre of a cell.
pub fn compute_cell_centre([column, row]: Cell, grid: Grid) -> ScenePoint {
    grid.scene_point([2 * column + 1, 4 * row + 2].map(f64::from))
}

impl Raster {
    pub fn new(area: Rect, theme: Theme) -> Self {
        Self {
            grid: compute_dot_grid(area),
            theme,
            cells: vec![Content::default(); area.area() as usize],
            labels: Vec::new(),
        }
    }

    /// Returns the width and height in cells.
    pub fn size(&self) -> Cell {
        [self.grid.columns as i32 / 2, self.grid.rows as i32 / 4]
    }

    pub fn index(&self, [column, row]: Cell) -> Option<usize> {
        let [column_count, row_count] = self.size();
        ((0..column_count).contains(&column) && (0..row_count).contains(&row))
            .then(|| (row * column_count + column) as usize)
    }

    pub fn find_cell_at(&self, scene_point: ScenePoint) -> Cell {
        find_cell_for_dot(self.grid.dot(scene_point))
    }

    /// Returns each cell with the scene point at its centre.
    pub fn cell_centres(&self) -> Vec<(Cell, ScenePoint)> {
        let [column_count, row_count] = self.size();
        let cells =
            (0..row_count).flat_map(|row| (0..column_count).map(move |column| [column, row]));
        cells
            .map(|cell| (cell, compute_cell_centre(cell, self.grid)))
            .collect()
    }

    pub fn set_background(&mut self, cell: Cell, background: Color) {
        if let Some(index) = self.index(cell) {
            self.cells[index].background = background;
        }
    }

    /// Sets `dot`, unless its cell has a higher layer. Dots of the same layer and colour accumulate; any others are
    /// replaced.
    pub fn dot(&mut self, dot: Dot, pen: Pen) {
        self.dots(find_cell_for_dot(dot), to_braille_bit(dot), pen);
    }

    pub fn dots(&mut self, cell: Cell, bits: u8, pen: Pen) {
        let Some(index) = self.index(cell) else {
            return;
        };
        let content = &mut self.cells[index];
        match content.pen {
            Some(old) if old.layer > pen.layer => return,
            Some(old) if old.layer == pen.layer && old.colour == pen.colour => {}
            _ => content.dots = 0,
        }
        content.pen = Some(pen);

        content.dots |= bits;
    }

    pub fn draw_segment(&mut self, segment: Segment, pen: Pen) {
        if let Some(visible) = clip(segment) {
            self.draw_stroke(
                visible.map(|scene_point| self.grid.coordinates(scene_point)),
                pen,
            );
        }
    }

    /// Draws a polyline through `scene_points`. A single point is drawn as a dot.
    pub fn draw_path(&mut self, scene_points: impl IntoIterator<Item = ScenePoint>, pen: Pen) {
        let mut scene_points = scene_points.into_iter().peekable();
        while let Some(scene_point) = scene_points.next() {
            self.draw_segment(
                [scene_point, *scene_points.peek().unwrap_or(&scene_point)],
                pen,
            );
        }
    }

    /// Draws a horizontal and a vertical line through a point, from edge to edge.
    pub fn draw_crosshair(&mut self, [right, up]: ScenePoint, pen: Pen) {
        self.draw_segment([[-1.0, up], [1.0, up]], pen);
        self.draw_segment([[right, -1.0], [right, 1.0]], pen);
    }

    pub fn draw_axes(&mut self, origin: ScenePoint) {
        self.draw_crosshair(origin, Pen::new(Layer::Axis, BORDER, '.').dashed(1, 4));
    }

    /// Draws an arrow whose tip is `gap` dots short of the end of `segment`.
    pub fn draw_arrow(&mut self, segment: Segment, gap: f64, pen: Pen) {
        let Some(visible) = clip(segment) else { return };
        let [from, to] = visible.map(|scene_point| self.grid.coordinates(scene_point));
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        if length < gap + 1.0 {
            return;
        }
        let right = (to[0] - from[0]) / length;
        let down = (to[1] - from[1]) / length;
        let tip = [to[0] - right * gap, to[1] - down * gap];
        self.draw_stroke([from, tip], pen);
        let head_length = ((length - gap) / 2.5).min(4.0);
        if head_length >= 2.0 && !self.theme.is_ascii() {
            for side in [-0.6, 0.6] {
                let end = [
                    tip[0] - head_length * (right + side * down),
                    tip[1] - head_length * (down - side * right),
                ];
                self.draw_stroke([tip, end], pen.thick_if(false).dashed(1, 1));
            }
        }
    }

    /// Draws a line between dot coordinates. Dashes are aligned to the grid, so the pattern continues across segments.
    fn draw_stroke(&mut self, [from, to]: [[f64; 2]; 2], mut pen: Pen) {
        let major_axis = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
        let minor_axis = 1 - major_axis;
        if self.theme.is_ascii() {
            let slope = (from[1] - to[1]) / (to[0] - from[0]);
            pen.char.get_or_insert(select_slope_char(slope));
            // A character fills its cell, so a steep line needs only one per row.
            let dots_per_cell = if major_axis == 1 { 4 } else { 2 };
            let cells_per_period = if pen.period > 3 { 2 } else { 1 };
            pen = pen
                .thick_if(false)
                .dashed(1, cells_per_period * dots_per_cell);
        }
        let first = from[major_axis].min(to[major_axis]).floor() as i32;
        let last = from[major_axis].max(to[major_axis]).floor() as i32;
        for step in (first..=last).filter(|step| step.rem_euclid(pen.period) < pen.dash) {
            let fraction =
                (f64::from(step) + 0.5 - from[major_axis]) / (to[major_axis] - from[major_axis]);
            let fraction = if fraction.is_finite() {
                fraction.clamp(0.0, 1.0)
            } else {
                0.0
            };
            let middle = from[minor_axis] + (to[minor_axis] - from[minor_axis]) * fraction;
            let offsets: &[f64] = if pen.is_thick { &[-0.5, 0.5] } else { &[0.0] };
            for offset in offsets {
                let mut dot = [step; 2];
                dot[minor_axis] = (middle + offset).floor() as i32;
                self.dot(dot, pen);
            }
        }
    }

    /// Writes `text` rightward from a cell, unless it would cover a layer above `max_layer`. Returns whether it did.
    pub fn label(&mut self, [column, row]: Cell, text: &Span<'static>, max_layer: Layer) -> bool {
        let end = column + text.width() as i32;
        let get_layer_at = |column| {
            Some(
                self.cells[self.index([column, row])?]
                    .pen
                    .map(|pen| pen.layer),
            )
        };
        let is_free = |column| get_layer_at(column).is_some_and(|layer| layer <= Some(max_layer));
        // Adjacent labels would look like a single word.
        let is_label = |column| get_layer_at(column) == Some(Some(Layer::Label));
        let touches_label =
            text.content.contains(char::is_alphabetic) && (is_label(column - 1) || is_label(end));
        if touches_label || !(column..end).all(is_free) {
            return false;
        }
        for column in column..end {
            self.dots([column, row], 0, Pen::sloped(Layer::Label, TEXT));
        }
        self.labels.push(([column, row], text.clone()));
        true
    }

    /// Writes `text` at the first of `cells` where it fits. Returns whether it did.
    pub fn label_at_first_free(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        text: &Span<'static>,
        max_layer: Layer,
    ) -> bool {
        cells
            .into_iter()
            .any(|cell| self.label(cell, text, max_layer))
    }

    /// Writes `text` at the nearest free position around `scene_point`, if there is one.
    pub fn label_near(&mut self, scene_point: ScenePoint, text: Span<'static>) {
        let [column, row] = self.find_cell_at(scene_point);
        let width = text.width() as i32;
        let right = column + 2;
        let left = column - width - 1;
        let centred = (column - width / 2).min(self.size()[0] - width).max(0);
        let starts = [right, left, centred, right + 2, left - 2];
        let cells = [0, -1, 1, -2, 2].map(|down| starts.map(|start| [start, row + down]));
        if !self.label_at_first_free(cells.concat(), &text, Layer::PointCloud) {
            self.label_at_first_free(cells.concat(), &text, Layer::Faint);
        }
    }
}

fn select_slope_char(slope: f64) -> char {
    match slope.abs() {
        ..0.4 => '-',
        0.4..3.0 if slope > 0.0 => '/',
        0.4..3.0 => '\\',
        _ => '|',
    }
}

impl Widget for Raster {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        for (position, content) in area.positions().zip(&self.cells) {
            buffer[position].bg = content.background;
            if let Some(pen) = content.pen
                && content.dots != 0
            {
                let char = pen
                    .char
                    .filter(|_| pen.avoids_dots || self.theme.is_ascii());
                let char = char.unwrap_or(BRAILLE[usize::from(content.dots)]);
                buffer[position].set_char(char).set_fg(pen.colour);
            }
        }
        for ([column, row], text) in self.labels {
            buffer.set_span(
                area.x + column as u16,
                area.y + row as u16,
                &text,
                area.width,
            );
        }
    }
}

/// Returns the bit that represents a dot within its cell.
pub fn to_braille_bit([column, row]: Dot) -> u8 {
    1 << (row.rem_euclid(4) * 2 + column.rem_euclid(2))
}
