//! The marker shapes for data points, in five sizes.

use ratatui::symbols::braille::BRAILLE;

use crate::plot::{Dot, Grid, Scatter, ScenePoint};
use crate::tui::draw::raster::{find_cell_for_dot, to_braille_bit};
use crate::types::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Dot,
    /// One cell wide, for a marker that would otherwise touch its neighbour.
    Narrow,
    Small,
    Large,
    Huge,
}

/// A bitmap as rows of dots, from the top. `#` is a set dot.
type Shape = &'static [&'static str];

/// The classes cycle through a square, a disc, a triangle and a cross. A square does not fill its cells, so that
/// adjacent markers stay distinct.
const SMALL_SHAPES: [Shape; 4] = [
    &["##", "##"],
    &[".#.", "###", ".#."],
    &[".#.", "...", "#.#"],
    &[".#.", "#.#", ".#."],
];
const NARROW_SHAPES: [Shape; 2] = [&["##", "##"], &["##", "##", "##", "##"]];
const LARGE_SHAPES: [Shape; 4] = [
    &["###", "###", "###"],
    &[".##.", "####", "####", ".##."],
    &[".##.", ".##.", "####", "####"],
    &["#..#", ".##.", ".##.", "#..#"],
];
const HUGE_SHAPES: [Shape; 4] = [
    &["#####", "#####", "#####", "#####", "#####"],
    &["..##..", ".####.", "######", "######", ".####.", "..##.."],
    &["..##..", "..##..", ".####.", ".####.", "######", "######"],
    &["##..##", "######", ".####.", ".####.", "######", "##..##"],
];
/// Without background colours, a misclassified row's marker is hollow or crossed.
const SMALL_MISCLASSIFIED: [Shape; 2] = [&["###", "#.#", "###"], &["#.#", ".#.", "#.#"]];
const NARROW_MISCLASSIFIED: [Shape; 2] = [&["##", "..", "##"], &["##", "..", "..", "##"]];
const LARGE_MISCLASSIFIED: [Shape; 2] = [
    &["####", "#..#", "#..#", "####"],
    &[".##.", "#..#", "#..#", ".##."],
];

impl Size {
    /// Returns the largest size at which markers leave most of the background visible and rarely overlap.
    pub fn find_largest_fitting(scatter: &Scatter, grid: Grid) -> Self {
        let cells_per_row = grid.columns * grid.rows / 8 / scatter.points.len().max(1);
        let sizes = [
            (Self::Huge, 90, 128),
            (Self::Large, 12, 48),
            (Self::Small, 3, 0),
        ];
        for (size, min_cells, min_columns) in sizes {
            if cells_per_row >= min_cells
                && grid.columns >= min_columns
                && (size == Self::Small || size.has_few_overlaps(scatter, grid))
            {
                return size;
            }
        }
        Self::Dot
    }

    fn has_few_overlaps(self, scatter: &Scatter, grid: Grid) -> bool {
        let mut owners: Vec<Option<ScenePoint>> = vec![None; grid.columns * grid.rows];
        let mut overlap_count = 0;
        for row in 0..scatter.points.len() {
            let scene_point = scatter.scene_point(row);
            let dots = self.list_dots(Label::NEGATIVE, false, scene_point, grid);
            let cells: Vec<usize> = dots
                .filter_map(|dot| grid.index(find_cell_for_dot(dot)))
                .collect();
            let is_occupied =
                |&cell: &usize| owners[cell].is_some_and(|owner| owner != scene_point);
            overlap_count += usize::from(cells.iter().any(is_occupied));
            for cell in cells {
                owners[cell] = Some(scene_point);
            }
        }
        8 * overlap_count <= scatter.points.len()
    }

    pub fn to_next_size(self) -> Self {
        match self {
            Self::Dot | Self::Narrow => Self::Small,
            Self::Small => Self::Large,
            Self::Large | Self::Huge => Self::Huge,
        }
    }

    fn get_shape(self, label: Label, uses_misclassified_shape: bool) -> Shape {
        match self {
            Self::Dot if !uses_misclassified_shape => &["#"],
            Self::Narrow if uses_misclassified_shape => NARROW_MISCLASSIFIED[label.index() % 2],
            Self::Narrow => NARROW_SHAPES[label.index() % 2],
            Self::Dot | Self::Small if uses_misclassified_shape => {
                SMALL_MISCLASSIFIED[label.index() % 2]
            }
            _ if uses_misclassified_shape => LARGE_MISCLASSIFIED[label.index() % 2],
            Self::Dot | Self::Small => SMALL_SHAPES[label.index() % 4],
            Self::Large => LARGE_SHAPES[label.index() % 4],
            Self::Huge => HUGE_SHAPES[label.index() % 4],
        }
    }

    /// Returns a marker's dots, shifted slightly to occupy the fewest cells and stay inside `grid`.
    pub fn list_dots(
        self,
        label: Label,
        uses_misclassified_shape: bool,
        scene_point: ScenePoint,
        grid: Grid,
    ) -> impl Iterator<Item = Dot> + use<> {
        let shape = self.get_shape(label, uses_misclassified_shape);
        let [column, row] = grid.coordinates(scene_point);
        let left = snap_to_cells(column, shape[0].len() as i32, 2, grid.columns as i32);
        let top = snap_to_cells(row, shape.len() as i32, 4, grid.rows as i32);
        list_shape_dots(shape, [left, top])
    }
}

/// Returns the start of a span of `length` dots, as nearly centred on `middle` as the minimum cell count allows.
fn snap_to_cells(middle: f64, length: i32, dots_per_cell: i32, dot_count: i32) -> i32 {
    let available_size = (length + dots_per_cell - 1) / dots_per_cell * dots_per_cell;
    let first_cell =
        ((middle - f64::from(available_size) / 2.0) / f64::from(dots_per_cell)).round() as i32;
    let start = first_cell
        .saturating_mul(dots_per_cell)
        .min(dot_count - available_size)
        .max(0);
    ((middle - f64::from(length) / 2.0).round() as i32)
        .clamp(start, start + available_size - length)
}

/// Returns the single-character marker for a row of class `label`.
pub fn get_marker_char(label: Label, is_misclassified: bool) -> char {
    match label.index() {
        index @ ..2 if is_misclassified => ['@', 'x'][index],
        index @ ..2 => ['o', '+'][index],
        index if is_misclassified => (b'A' + (index - 2) as u8 % 14) as char,
        index => (b'a' + (index - 2) as u8 % 14) as char,
    }
}

/// Returns a marker as braille text, for the legend.
pub fn format_legend_marker(size: Size, label: Label) -> String {
    let shape = size.clamp(Size::Small, Size::Large).get_shape(label, false);
    let top = i32::from(shape.len() == 2);
    let mut cells = vec![0; shape[0].len().div_ceil(2)];
    for dot in list_shape_dots(shape, [0, top]) {
        cells[dot[0] as usize / 2] |= usize::from(to_braille_bit(dot));
    }
    cells.into_iter().map(|bits| BRAILLE[bits]).collect()
}

fn list_shape_dots(shape: Shape, [left, top]: Dot) -> impl Iterator<Item = Dot> {
    shape.iter().zip(top..).flat_map(move |(dots, row)| {
        let columns = dots.match_indices('#').map(|(column, _)| column as i32);
        columns.map(move |column| [left + column, row])
    })
}
