//! Selects the visible range of the data, and maps it to scene coordinates.

use super::ScenePoint;
use crate::config::Frame;
use crate::types::FeatureStats;
use crate::types::number::{self, round_up};

/// The low and high end of each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport(pub [[f64; 2]; 2]);

/// An axis whose ends are whole multiples of a round step.
#[derive(Clone, Copy)]
struct RoundAxis {
    step: f64,
    first: f64,
    steps: f64,
}

impl RoundAxis {
    fn enclosing(centre: f64, half_width: f64) -> Self {
        let step = round_up(half_width / 8.0);
        let first = (centre / step - half_width / step).floor();
        Self {
            step,
            first,
            steps: (centre / step + half_width / step).ceil() - first,
        }
    }

    fn ends(self) -> [f64; 2] {
        [self.first, self.first + self.steps].map(|end| (end * self.step).clamp(f64::MIN, f64::MAX))
    }
}

impl Viewport {
    pub const BOX: Self = Self([[-10.0, 10.0]; 2]);

    /// Returns [`Self::BOX`] if there are no rows, or if `frame` is [`Frame::Box`] and all points lie inside it.
    /// Otherwise fits the axes to `stats`.
    pub fn new(frame: Frame, stats: [FeatureStats; 2], row_count: usize) -> Self {
        if row_count == 0
            || frame == Frame::Box && stats.iter().all(|stats| stats.max_abs() <= 10.0)
        {
            return Self::BOX;
        }
        let half_widths = stats.map(|stats| stats.max.midpoint(-stats.min));
        let max_half_width = half_widths[0].max(half_widths[1]);
        // Equal axis scales keep w perpendicular to the boundary, at the cost of some empty space.
        let shares_scale = half_widths
            .iter()
            .all(|&half_width| half_width == 0.0 || 4.0 * half_width >= max_half_width);
        // With few points, add more padding so that the moving boundary stays in view.
        let padding_factor = 1.02 + 3.0 / row_count.max(4) as f64;
        let [mut x_axis, mut y_axis] = [0, 1].map(|axis| {
            let centre = stats[axis].min.midpoint(stats[axis].max);
            let half_width = if shares_scale {
                max_half_width
            } else {
                half_widths[axis]
            };
            let half_width = if half_width > 0.0 { half_width } else { 1.0 };
            RoundAxis::enclosing(
                centre,
                (half_width.max(centre.abs() * 1e-9) * padding_factor).clamp(1e-300, f64::MAX),
            )
        });
        if shares_scale && x_axis.step == y_axis.step {
            x_axis.steps = x_axis.steps.max(y_axis.steps);
            y_axis.steps = x_axis.steps;
        }
        Self([x_axis.ends(), y_axis.ends()])
    }

    pub fn centre(&self) -> [f64; 2] {
        self.0.map(|[low, high]| low.midpoint(high))
    }

    pub fn half_widths(&self) -> [f64; 2] {
        self.0.map(|[low, high]| high.midpoint(-low))
    }

    /// Returns the function that maps data coordinates to scene coordinates.
    pub fn mapping(&self) -> impl Fn([f64; 2]) -> ScenePoint + use<> {
        let centre = self.centre();
        let scale_factors = self.half_widths().map(f64::recip);
        move |x| {
            [
                (x[0] - centre[0]) * scale_factors[0],
                (x[1] - centre[1]) * scale_factors[1],
            ]
        }
    }

    pub fn to_data_point(&self, scene_point: ScenePoint) -> [f64; 2] {
        [0, 1].map(|axis| self.centre()[axis] + scene_point[axis] * self.half_widths()[axis])
    }

    /// Returns a round step size that divides `axis` into at most `step_count` intervals.
    pub fn step(&self, axis: usize, step_count: usize) -> f64 {
        round_up(self.half_widths()[axis] / step_count as f64 * 2.0)
    }

    /// Returns the scene coordinate and label of each tick on `axis`. Ticks are multiples of a round step size.
    pub fn list_ticks(&self, axis: usize, max_steps: usize) -> Vec<(f64, String)> {
        let step = self.step(axis, max_steps);
        let [low, high] = self.0[axis].map(|end| end / step);
        let tick_indexes = (low - 1e-6).ceil() as i64..=(high + 1e-6).floor() as i64;
        tick_indexes
            .take(2 * max_steps)
            .map(|count| self.tick(axis, count as f64 * step))
            .collect()
    }

    fn tick(&self, axis: usize, value: f64) -> (f64, String) {
        let digits = 3.0
            + (value.abs() / self.half_widths()[axis])
                .log10()
                .ceil()
                .clamp(0.0, 12.0);
        (
            self.mapping()([value; 2])[axis],
            number::format_significant(value, digits as usize),
        )
    }
}
