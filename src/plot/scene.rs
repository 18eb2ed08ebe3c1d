//! Describes the contents of one plot by role. The renderer chooses the style of each role.

use super::{Scatter, ScoreGrid, Segment, interpolate, list_hull_edges};
use crate::types::{Label, Points, SafeText, Unit, Weights};

const NORMAL_LENGTH: f64 = 0.35;
const NEW_POINT_RADIUS: f64 = 0.07;

/// The meaning of a stroke, in drawing order from back to front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The final boundary under a different row order.
    OtherOrder,
    /// The final boundary before the settings changed.
    Previous,
    /// The true boundary of generated data.
    Target,
    /// The edge of the band in which a row is a mistake by `--margin`.
    Band,
    /// The boundary before the latest update.
    OldLine,
    /// The edge of the maximum-margin separator's margin.
    Margin,
    MaxMarginSeparator,
    /// The segment from the origin to the furthest row.
    Radius,
    /// The segment from the maximum-margin separator to a support vector.
    Perpendicular,
    /// The convex hull of one class's rows in a witness of non-separability.
    Hull(Label),
    /// The boundary of the pocket or averaged weights.
    Kept,
    /// A student's incorrect answer to an exercise.
    Answer,
    /// The marker of a point that is not a row.
    NewPoint,
    Line,
    /// The weight vector w, which is perpendicular to the boundary.
    Normal,
}

#[derive(Clone)]
pub struct Scene {
    pub scatter: Scatter,
    pub x_label: SafeText,
    /// `None` for a number line.
    pub y_label: Option<SafeText>,
    /// The scores that determine the decision regions.
    pub score_grid: Option<ScoreGrid>,
    /// How far the shading of the decision regions extends from the boundary, from 0 to 1.
    pub shading_progress: f64,
    /// The margin band covers the points where [`ScoreGrid::lead_at`] is below this value.
    band_threshold: f64,
    pub strokes: Vec<(Role, Vec<Segment>)>,
    /// The reason why no boundary is visible.
    pub no_boundary_reason: Option<String>,
}

impl Scene {
    pub fn new(scatter: Scatter, x_label: SafeText, y_label: Option<SafeText>) -> Self {
        Self {
            scatter,
            x_label,
            y_label,
            score_grid: None,
            shading_progress: 1.0,
            band_threshold: 0.0,
            strokes: Vec::new(),
            no_boundary_reason: None,
        }
    }

    pub fn add(&mut self, role: Role, segments: Vec<Segment>) {
        self.strokes.push((role, segments));
    }

    /// Adds the perpendicular from the boundary of `unit` to `row`. Requires two features.
    pub fn add_perpendicular(&mut self, unit: Unit, row: usize) {
        let x = self.scatter.points.x(row);
        let multiple = unit.score(x) / unit.norm().powi(2);
        let foot = [0, 1].map(|axis| x[axis] - multiple * unit.w[axis]);
        self.add(
            Role::Perpendicular,
            vec![[&foot[..], x].map(|end| self.scatter.to_scene_point(end))],
        );
    }

    /// Adds a diamond at the data coordinates `x`.
    pub fn add_new_point(&mut self, x: [f64; 2]) {
        let [right, up] = self.scatter.viewport.mapping()(x);
        let corners = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, 0.0]]
            .map(|[dx, dy]| [right + NEW_POINT_RADIUS * dx, up + NEW_POINT_RADIUS * dy]);
        self.add(Role::NewPoint, corners.array_windows().copied().collect());
    }

    /// Adds the convex hulls of the witness `rows`. With more than two features, their projections would prove nothing.
    pub fn add_hulls(&mut self, rows: &[usize]) {
        let scatter = &self.scatter;
        if rows.len() > 4 || scatter.points.feature_count() > 2 {
            return;
        }
        let corners = Vec::from_iter(
            rows.iter()
                .map(|&row| (scatter.scene_point(row), scatter.points.y(row))),
        );
        for (label, edge) in list_hull_edges(&corners) {
            self.add(Role::Hull(label), vec![edge]);
        }
    }

    /// Sets the model's scores and boundary. To animate its first appearance, a linear boundary is scaled about its
    /// midpoint to the fraction `progress` of its length.
    pub fn set_model(&mut self, score_grid: ScoreGrid, weights: &Weights, progress: f64) {
        let mut boundary = score_grid.boundary();
        if score_grid.is_linear() {
            for segment in &mut boundary {
                let [from, to] = *segment;
                *segment = [
                    interpolate(from, to, 0.5 - progress / 2.0),
                    interpolate(from, to, 0.5 + progress / 2.0),
                ];
            }
        }
        if boundary.is_empty() {
            self.no_boundary_reason = Some(describe_boundary_location(&score_grid, weights).into());
        }
        self.add(Role::Line, boundary);
        self.score_grid = Some(score_grid);
        self.shading_progress = progress;
    }

    /// Adds w as an arrow on the boundary. Requires equal axis scales, since only then is it drawn perpendicular.
    pub fn add_normal(&mut self) {
        let [half_width, half_height] = self.scatter.viewport.half_widths();
        let Some(score_grid) = &self.score_grid else {
            return;
        };
        if let [[from, to]] = score_grid.boundary()[..]
            && (half_width / half_height - 1.0).abs() < 1e-6
        {
            let [right, up] = score_grid.gradient();
            // Rows cluster around the boundary's midpoint, so offset the arrow, always to the same side.
            let runs_clockwise = (to[0] - from[0]) * up > (to[1] - from[1]) * right;
            let base_point = interpolate(from, to, if runs_clockwise { 0.2 } else { 0.8 });
            let scale_factor = NORMAL_LENGTH * self.shading_progress / right.hypot(up);
            self.add(
                Role::Normal,
                vec![[
                    base_point,
                    [
                        base_point[0] + right * scale_factor,
                        base_point[1] + up * scale_factor,
                    ],
                ]],
            );
        }
    }

    /// Interpolates by the fraction `fraction` from `from`, another projection of the same rows, to this scene.
    pub fn interpolate_from(&self, from: &Self, fraction: f64) -> Self {
        let Scatter {
            points, viewport, ..
        } = &self.scatter;
        let rows = (0..points.len()).map(|row| {
            let scene_point = interpolate(
                from.scatter.scene_point(row),
                self.scatter.scene_point(row),
                fraction,
            );
            (viewport.to_data_point(scene_point), points.y(row))
        });
        let scatter = Scatter::from_first_features(Points::from_rows(2, rows).into(), *viewport);
        let mut scene = Self::new(scatter, self.x_label.clone(), self.y_label.clone());
        if let (Some(from), Some(to)) = (&from.score_grid, &self.score_grid) {
            let score_grid = from.blend(to, fraction);
            scene.add(Role::Line, score_grid.boundary());
            scene.score_grid = Some(score_grid);
        }
        scene
    }

    /// Adds the band of scores within `margin` of the model's boundary.
    pub fn add_band(&mut self, margin: f64) {
        if let Some(score_grid) = &self.score_grid
            && margin > 0.0
            && self.shading_progress == 1.0
        {
            self.strokes
                .insert(0, (Role::Band, score_grid.trace_contour(margin)));
            self.band_threshold = score_grid.normalize_lead(margin);
        }
    }

    /// Whether `scene_point` lies in the margin band.
    pub fn is_in_band(&self, scene_point: [f64; 2]) -> bool {
        let score_grid = self
            .score_grid
            .as_ref()
            .filter(|_| self.band_threshold > 0.0);
        score_grid
            .is_some_and(|score_grid| score_grid.compute_lead_at(scene_point) < self.band_threshold)
    }

    /// Returns the prediction's lead at `scene_point`, from 0 to 1. `None` if the scores are linear.
    pub fn compute_height_at(&self, scene_point: [f64; 2]) -> Option<f64> {
        let score_grid = self
            .score_grid
            .as_ref()
            .filter(|score_grid| !score_grid.is_linear())?;
        Some(score_grid.compute_lead_at(scene_point) * self.shading_progress)
    }

    /// Returns the class of the decision region at `scene_point`. `None` where the background is unshaded.
    pub fn find_region_class_at(&self, scene_point: [f64; 2]) -> Option<Label> {
        let score_grid = self.score_grid.as_ref()?;
        if score_grid.is_linear()
            && self.shading_progress < 1.0
            && score_grid.compute_lead_at(scene_point) >= self.shading_progress
        {
            None
        } else {
            score_grid.find_class_at(scene_point)
        }
    }
}

fn describe_boundary_location(score_grid: &ScoreGrid, weights: &Weights) -> &'static str {
    if !weights.has_boundary() {
        return if score_grid.is_linear() {
            "no boundary: w = 0"
        } else {
            "no curve"
        };
    }
    if !score_grid.is_linear() || weights.units().len() > 1 {
        return "no boundary in view";
    }
    // The boundary lies against the gradient from the +1 side, and along it from the −1 side.
    let sign = score_grid.find_class_at([0.0; 2]).map_or(0.0, Label::sign);
    let [right, up] = score_grid.gradient().map(|slope| -sign * slope);
    match right.abs() > up.abs() {
        _ if right == 0.0 && up == 0.0 => "the boundary misses this slice",
        true if right > 0.0 => "boundary out of view, to the right",
        true => "boundary out of view, to the left",
        false if up > 0.0 => "boundary out of view, above",
        false => "boundary out of view, below",
    }
}
