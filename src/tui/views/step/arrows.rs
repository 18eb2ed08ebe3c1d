//! Draws an update of two weights as vector addition, over the cone of `w` that can separate the classes.

use std::f64::consts::TAU;

use ratatui::style::Stylize;

use super::Step;
use crate::learn::Run;
use crate::plot::{Grid, ScenePoint, Viewport, clip, interpolate};
use crate::theory::Analysis;
use crate::tui::draw::Pane;
use crate::tui::draw::raster::{Layer, Pen, Raster};
use crate::tui::palette::{BORDER, CURRENT, DIM, KEY, LINE, OLD_LINE};
use crate::types::Weights;

/// The fraction of the pane that the vectors may span.
const MAX_FILL_FRACTION: f64 = 0.9;
/// A shorter pane shows only the three arrows, as large as they fit.
const MIN_HEIGHT_WITH_CONE: usize = 10;

impl Step<'_> {
    /// Returns the origin's position. It is constant during a run, and leaves the most space toward the final `w`.
    fn origin(&self) -> ScenePoint {
        let end = self
            .context
            .playback
            .timeline
            .precomputed_final_run()
            .map(Run::weights);
        match end
            .filter(|end| end.units().len() == 1)
            .map(Weights::first_unit)
        {
            Some(unit) if unit.has_boundary() => {
                [0, 1].map(|axis| -0.6 * unit.w[axis] / unit.norm())
            }
            _ => [0.0; 2],
        }
    }

    pub fn draw_arrows(&self, mut pane: Pane) {
        let mut raster = pane.raster();
        // Normalize by `max_abs` to avoid overflow.
        let normalize_weights = |w: &Vec<f64>| [w[0] / self.max_abs, w[1] / self.max_abs];
        let [old, new, interpolated_w] =
            [&self.old, &self.new, &self.interpolate_weights()].map(normalize_weights);
        let has_space_for_cone =
            pane.height() >= MIN_HEIGHT_WITH_CONE && !self.context.is_under_card;
        let viewport = if has_space_for_cone {
            fit_viewport([old, new], self.origin(), self.max_abs, raster.grid)
        } else {
            enclose_vectors([old, new], raster.grid)
        };
        let [origin, old, new, interpolated_w] =
            [[0.0; 2], old, new, interpolated_w].map(viewport.mapping());

        let cone = self
            .context
            .playback
            .solution_cone()
            .filter(|_| has_space_for_cone);
        let cone_label_point = cone.and_then(|cone| draw_cone(&mut raster, viewport, cone));
        let dotted_pen = Pen::new(Layer::Guide, OLD_LINE, ',').dashed(1, 2);
        if has_space_for_cone {
            raster.draw_axes(origin);
        }
        raster.draw_arrow([origin, old], 0.0, dotted_pen);
        raster.draw_arrow(
            [old, interpolated_w],
            0.0,
            Pen::new(Layer::Arrow, CURRENT, ':'),
        );
        raster.draw_arrow(
            [origin, interpolated_w],
            0.0,
            Pen::sloped(Layer::Line, LINE),
        );

        if has_space_for_cone {
            let [column, row] = raster.find_cell_at(origin);
            raster.label([raster.size()[0] - 2, row], &"w1".fg(DIM), Layer::Axis);
            raster.label([column.max(1) - 1, 0], &"w2".fg(DIM), Layer::Axis);
        }
        if self.progress == 1.0 && new != origin {
            raster.label_near(new, "new w".fg(LINE).bold());
        }
        if raster.find_cell_at(old) != raster.find_cell_at(origin) {
            raster.label_near(interpolate(origin, old, 0.8), "old w".fg(OLD_LINE));
        }
        if self.progress >= 0.5 {
            let update_label = self.update_label.clone().fg(CURRENT).bold();
            raster.label_near(interpolate(old, new, 0.5), update_label);
        }
        if let Some(scene_point) = cone_label_point {
            raster.label_near(scene_point, "solution region".into());
        } else if has_space_for_cone
            && matches!(
                self.context.playback.analysis(),
                Some(Analysis::Inseparable(_))
            )
        {
            raster.label_near([1.0, 1.0], "no solution".fg(DIM));
        }
        pane.draw(raster);
    }
}

/// Returns a viewport with equal axis scales that contains `points` and has its origin at `origin`. The zoom is
/// quantized, so that it rarely changes between updates. `points` are in multiples of `unit`.
fn fit_viewport(points: [[f64; 2]; 2], origin: ScenePoint, unit: f64, grid: Grid) -> Viewport {
    let dot_counts = [grid.columns as f64, grid.rows as f64];
    let mut min_scale = 1e-3f64;
    for point in points {
        for axis in 0..2 {
            let available_size =
                dot_counts[axis] / 2.0 * (1.0 - origin[axis] * point[axis].signum());
            min_scale = min_scale.max(point[axis].abs() / available_size / MAX_FILL_FRACTION);
        }
    }
    let scale_exponent = ((min_scale.log2() + unit.log2()) * 2.0).ceil() / 2.0;
    let units_per_dot = (scale_exponent - unit.log2()).exp2();
    Viewport([0, 1].map(|axis| {
        [-1.0, 1.0].map(|edge| (edge - origin[axis]) * units_per_dot * dot_counts[axis] / 2.0)
    }))
}

/// Returns the smallest viewport with equal axis scales that contains the origin and both `vectors`.
fn enclose_vectors([old, new]: [[f64; 2]; 2], grid: Grid) -> Viewport {
    let dot_counts = [grid.columns as f64, grid.rows as f64];
    let ranges = [0, 1].map(|axis| {
        [
            old[axis].min(new[axis]).min(0.0),
            old[axis].max(new[axis]).max(0.0),
        ]
    });
    let [x_scale, y_scale] =
        [0, 1].map(|axis| (ranges[axis][1] - ranges[axis][0]) / dot_counts[axis]);
    let units_per_dot = x_scale.max(y_scale).max(1e-3) / MAX_FILL_FRACTION;
    Viewport([0, 1].map(|axis| {
        [-0.5, 0.5].map(|edge| {
            ranges[axis][0].midpoint(ranges[axis][1]) + edge * units_per_dot * dot_counts[axis]
        })
    }))
}

/// Shades the solution cone, and returns a point for its label near the edge of the viewport.
fn draw_cone(
    raster: &mut Raster,
    viewport: Viewport,
    [first, last]: [f64; 2],
) -> Option<ScenePoint> {
    for (cell, scene_point) in raster.cell_centres() {
        let [w1, w2] = viewport.to_data_point(scene_point);
        if (w2.atan2(w1) - first).rem_euclid(TAU) <= last - first {
            raster.set_background(cell, raster.theme.feasible_background());
        }
    }
    let ray_length = 4.0 * viewport.half_widths()[0].max(viewport.half_widths()[1]);
    let [first, middle, last] = [first, first.midpoint(last), last].map(|angle| {
        [
            [0.0; 2],
            [ray_length * angle.cos(), ray_length * angle.sin()],
        ]
        .map(viewport.mapping())
    });
    // A narrow cone may contain no cell centre, so its edges are drawn too.
    let has_background_colours = raster.theme.has_background_colours();
    let pen = Pen::new(
        Layer::PointCloud,
        if has_background_colours { BORDER } else { KEY },
        '`',
    )
    .dashed(1, 3);
    raster.draw_segment(first, pen);
    raster.draw_segment(last, pen);
    clip(middle).map(|[from, to]| interpolate(from, to, 0.95))
}
