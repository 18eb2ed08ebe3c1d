//! Builds the SVG elements that draw a scene.

use svg::Node;
use svg::node::element::path::Data;
use svg::node::element::{Circle, Group, Path, Rectangle, Text};
use unicode_width::UnicodeWidthStr;

use crate::plot::{Grid, PointRaster, Role, Scene, ScenePoint, Segment};
use crate::types::{Classes, Label};

pub const PLOT_SIZE: f64 = 480.0;
pub const PLOT_LEFT: f64 = 90.0;
pub const PLOT_TOP: f64 = 70.0;
pub const PLOT_BOTTOM: f64 = PLOT_TOP + PLOT_SIZE;
pub const PAGE_WIDTH: f64 = PLOT_LEFT + PLOT_SIZE + 50.0;
pub const LINE_HEIGHT: f64 = 20.0;
pub const LEGEND_COLUMNS: usize = 3;
/// The number of strips that fill the decision regions.
pub const STRIP_COUNT: usize = 240;
/// More rows than this are merged on a grid, which keeps the file small.
pub const MAX_MARKERS: usize = 2_000;
pub const TEXT_COLOUR: &str = "#222";
pub const BOUNDARY_COLOUR: &str = "#13863f";
const MARK_COLOUR: &str = "#e09a00";
/// Each class's colour and tint. The first two are −1 and +1.
pub const CLASS_COLOURS: [(&str, &str); 6] = [
    ("#2465c2", "#e2ecff"),
    ("#d12b2b", "#ffe8e6"),
    ("#8e3bb5", "#f3e4fb"),
    ("#0b8686", "#dcf5f3"),
    ("#b5650d", "#ffefd6"),
    ("#555555", "#ececec"),
];

pub fn get_class_colours(label: Label) -> (&'static str, &'static str) {
    CLASS_COLOURS[label.index() % CLASS_COLOURS.len()]
}

pub fn build_rectangle(width: f64, height: f64) -> Rectangle {
    Rectangle::new().set("width", width).set("height", height)
}

pub fn to_page_coordinates([right, up]: ScenePoint) -> [f64; 2] {
    let x = PLOT_LEFT + (right + 1.0) / 2.0 * PLOT_SIZE;
    let y = PLOT_TOP + (1.0 - up) / 2.0 * PLOT_SIZE;
    [x, y].map(|place| (place * 100.0).round() / 100.0)
}

/// Builds a text element, which is condensed if it would be wider than `max_width`.
pub fn build_text(content: &str, [x, y]: [f64; 2], anchor: &str, max_width: f64) -> Text {
    let mut text = Text::new(content).set("x", x).set("y", y);
    text.assign("text-anchor", anchor);
    if 6.5 * content.width() as f64 > max_width {
        text.assign("textLength", max_width);
        text.assign("lengthAdjust", "spacingAndGlyphs");
    }
    text
}

pub fn build_segments(
    segments: impl IntoIterator<Item = Segment>,
    colour: &str,
    width: f64,
) -> Path {
    let mut data = Data::new();
    for [from, to] in segments {
        data = data.move_to((from[0], from[1])).line_to((to[0], to[1]));
    }
    Path::new()
        .set("d", data)
        .set("fill", "none")
        .set("stroke", colour)
        .set("stroke-width", width)
        .set("stroke-linecap", "round")
}

/// Builds each class's region as one path of horizontal strokes.
pub fn build_regions(scene: &Scene, classes: &Classes) -> Group {
    let size = PLOT_SIZE / STRIP_COUNT as f64;
    let compute_strip_centre = |index: usize| (2 * index + 1) as f64 / STRIP_COUNT as f64 - 1.0;
    let mut regions = vec![Data::new(); classes.count()];
    for row in 0..STRIP_COUNT {
        let find_class = |column| {
            scene.find_region_class_at([compute_strip_centre(column), -compute_strip_centre(row)])
        };
        let cell_classes: Vec<Option<Label>> = (0..STRIP_COUNT).map(find_class).collect();
        let mut left = PLOT_LEFT;
        for strip in cell_classes.chunk_by(|a, b| a == b) {
            let width = size * strip.len() as f64;
            if let Some(label) = strip[0] {
                let region = &mut regions[label.index()];
                *region = std::mem::take(region)
                    .move_to((left, PLOT_TOP + size * (row as f64 + 0.5)))
                    .horizontal_line_by(width);
            }
            left += width;
        }
    }
    let mut group = Group::new()
        .set("stroke-width", size)
        .set("shape-rendering", "crispEdges");
    for (label, region) in classes.labels().zip(regions) {
        group = group.add(
            Path::new()
                .set("d", region)
                .set("stroke", get_class_colours(label).1),
        );
    }
    group
}

/// Builds a ring around each of `rows`.
pub fn build_row_marks(scene: &Scene, rows: &[usize]) -> Group {
    let mut group = Group::new()
        .set("fill", "none")
        .set("stroke", MARK_COLOUR)
        .set("stroke-width", 3);
    for &row in rows {
        let [x, y] = to_page_coordinates(scene.scatter.scene_point(row));
        group = group.add(Circle::new().set("cx", x).set("cy", y).set("r", 11));
    }
    group
}

pub fn build_axes(scene: &Scene) -> Group {
    let viewport = scene.scatter.viewport;
    let x_label_position = [PLOT_LEFT + PLOT_SIZE / 2.0, PLOT_BOTTOM + 40.0];
    let x_axis_label = build_text(
        &scene.x_label.to_string(),
        x_label_position,
        "middle",
        PLOT_SIZE,
    );
    let mut axes = Group::new().add(x_axis_label);
    for (position, label) in viewport.list_ticks(0, 8) {
        let [bottom, top] = [[position, -1.0], [position, 1.0]].map(to_page_coordinates);
        axes.append(build_grid_line([bottom, top]));
        axes.append(build_text(
            &label,
            [bottom[0], bottom[1] + 19.0],
            "middle",
            58.0,
        ));
    }
    if let Some(name) = &scene.y_label {
        let rotation = format!("translate(26 {}) rotate(-90)", PLOT_TOP + PLOT_SIZE / 2.0);
        axes.append(
            build_text(&name.to_string(), [0.0; 2], "middle", PLOT_SIZE).set("transform", rotation),
        );
        for (position, label) in viewport.list_ticks(1, 8) {
            let [left, right] = [[-1.0, position], [1.0, position]].map(to_page_coordinates);
            axes.append(build_grid_line([left, right]));
            axes.append(build_text(
                &label,
                [left[0] - 8.0, left[1] + 4.0],
                "end",
                50.0,
            ));
        }
    }
    let frame = build_rectangle(PLOT_SIZE, PLOT_SIZE)
        .set("x", PLOT_LEFT)
        .set("y", PLOT_TOP);
    axes.add(frame.set("fill", "none").set("stroke", "#888"))
}

pub fn build_grid_line(segment: Segment) -> Path {
    build_segments([segment], "black", 1.0).set("stroke-opacity", 0.08)
}

pub fn build_lines(scene: &Scene) -> Group {
    let mut group = Group::new();
    for (role, segments) in &scene.strokes {
        let segments = segments
            .iter()
            .map(|segment| segment.map(to_page_coordinates));
        group = group.add(match role {
            Role::Line => build_segments(segments, BOUNDARY_COLOUR, 2.5),
            Role::OldLine => {
                build_segments(segments, BOUNDARY_COLOUR, 1.2).set("stroke-dasharray", "2 4")
            }
            Role::Target => {
                build_segments(segments, TEXT_COLOUR, 1.0).set("stroke-dasharray", "6 5")
            }
            _ => build_segments(segments, BOUNDARY_COLOUR, 0.8),
        });
    }
    group
}

/// Many rows are merged on a grid with `merge_grid_size` dots along each side.
pub fn build_points(scene: &Scene, classes: &Classes, merge_grid_size: usize) -> Group {
    let rows = &scene.scatter.points;
    let mut positions = vec![Vec::new(); classes.count()];
    let size = if rows.len() > MAX_MARKERS {
        let grid = Grid {
            columns: merge_grid_size,
            rows: merge_grid_size,
        };
        for (dot, vote) in PointRaster::new(&scene.scatter, grid).dots {
            let cell_centre = dot.map(|index| f64::from(index) + 0.5);
            positions[vote.leader.index()].push(to_page_coordinates(grid.scene_point(cell_centre)));
        }
        1.2
    } else {
        for row in 0..rows.len() {
            positions[rows.y(row).index()]
                .push(to_page_coordinates(scene.scatter.scene_point(row)));
        }
        if rows.len() > 300 { 2.5 } else { 4.0 }
    };
    let mut group = Group::new();
    for (label, positions) in classes.labels().zip(positions) {
        group = group.add(build_markers(label, &positions, size));
    }
    group
}

/// Squares, discs, triangles and diamonds, which stay apart when printed in grey.
pub fn build_markers(label: Label, positions: &[[f64; 2]], size: f64) -> Path {
    let mut data = Data::new();
    for &[x, y] in positions {
        data = match label.index() % 4 {
            0 => data
                .move_to((x - size, y - size))
                .horizontal_line_by(2.0 * size)
                .vertical_line_by(2.0 * size)
                .horizontal_line_by(-2.0 * size),
            1 => data
                .move_to((x - size, y))
                .elliptical_arc_by((size, size, 0, 0, 0, 2.0 * size, 0))
                .elliptical_arc_by((size, size, 0, 0, 0, -2.0 * size, 0)),
            2 => data
                .move_to((x, y - 1.3 * size))
                .line_by((1.2 * size, 2.2 * size))
                .horizontal_line_by(-2.4 * size),
            _ => data
                .move_to((x, y - 1.3 * size))
                .line_by((1.3 * size, 1.3 * size))
                .line_by((-1.3 * size, 1.3 * size))
                .line_by((-1.3 * size, -1.3 * size)),
        }
        .close();
    }
    Path::new()
        .set("d", data)
        .set("fill", get_class_colours(label).0)
}

pub fn build_legend(classes: &Classes) -> Group {
    let column_width = PLOT_SIZE / classes.count().min(LEGEND_COLUMNS) as f64;
    let mut legend = Group::new();
    for label in classes.labels() {
        let x = PLOT_LEFT + column_width * (label.index() % LEGEND_COLUMNS) as f64;
        let y = PLOT_BOTTOM + 68.0 + LINE_HEIGHT * (label.index() / LEGEND_COLUMNS) as f64;
        let name = classes.format_legend(label);
        legend.append(build_markers(label, &[[x + 9.0, y - 4.0]], 4.0));
        legend.append(build_text(
            &name,
            [x + 26.0, y],
            "start",
            column_width - 30.0,
        ));
    }
    legend
}
