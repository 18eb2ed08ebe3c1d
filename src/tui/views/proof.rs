//! The proof view: the norm bounds of Novikoff's theorem, or intersecting convex hulls that prove inseparability.

use ratatui::layout::Constraint;
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::config::Frame;
use crate::learn::{ModelFamily, Outcome, Problem};
use crate::plot::{Role, Scene, Viewport, list_hull_edges};
use crate::report::messages;
use crate::theory::{Analysis, MaxMarginSeparator, NormBounds, Separable};
use crate::tui::draw::raster::{Layer, Pen};
use crate::tui::draw::text::Lines;
use crate::tui::draw::{Pane, markup};
use crate::tui::palette::{DIM, KEY, LINE, bold, get_class_colour};
use crate::tui::panes::plot::markers::{self, Size};
use crate::tui::playback::Playback;
use crate::tui::task::JobQueue;
use crate::tui::views::view::{PlotOverlay, ScoreGridSource, View, ViewContext};
use crate::types::Points;
use crate::types::number::format_significant;

/// With more rows, the search for the farthest one is too slow for every frame.
const MAX_RADIUS_SEARCH_ROWS: usize = 20_000;
/// The minimum height of the chart. The symbols are explained only if this much remains.
const MIN_CHART_HEIGHT: usize = 9;
/// Each curve label's position along its curve, from 0 to 1, and its outward offset in scene units.
const UPPER_LABEL_POSITION: f64 = 0.53;
const UPPER_LABEL_OFFSET: f64 = 0.43;
const LOWER_LABEL_POSITION: f64 = 0.75;
const LOWER_LABEL_OFFSET: f64 = 0.2;

pub struct ProofView;

impl View for ProofView {
    fn draw(&self, mut pane: Pane, context: ViewContext) {
        let family = context.problem().family();
        pane.write_wrapped(match context.playback.analysis() {
            _ if family != ModelFamily::Binary => {
                family.operations().terms().proof_unavailable_message
            }
            None => "Testing linear separability…",
            Some(Analysis::Separable(separable)) => {
                return draw_norm_bounds(pane, context, separable);
            }
            Some(Analysis::Inseparable(_))
                if context.run().outcome() == Some(Outcome::Converged) =>
            {
                "The classes touch, and this run converged only through rounding error."
            }
            Some(analysis @ Analysis::Inseparable(_)) => {
                return draw_witness(pane, context.problem(), &analysis.witness_rows());
            }
            Some(Analysis::SeparableWithFixedBias) => messages::FIXED_BIAS,
            Some(Analysis::DependsOnTies) => messages::TIES,
            Some(Analysis::Undecided) => {
                "The classes are too close for f64 to decide whether they are linearly separable."
            }
        });
    }

    fn add_guides(
        &self,
        scene: &mut Scene,
        context: ViewContext,
        score_grid: &mut ScoreGridSource,
    ) {
        let analysis = context.playback.analysis();
        if let Some(separator) = analysis.and_then(Analysis::max_margin_separator) {
            let grid = score_grid(&separator.weights);
            scene.add(Role::MaxMarginSeparator, grid.boundary());
            scene.add(Role::Margin, grid.trace_contour(1.0));
            if context.plane.has_linear_boundary() {
                add_radius_and_margin(scene, separator);
            }
        }
        scene.add_hulls(&analysis.map_or_default(Analysis::witness_rows));
    }

    fn build_overlay<'a>(&self, context: ViewContext<'a>, _height: u16) -> PlotOverlay<'a> {
        let numbered_rows = context.playback.analysis().map_or_default(|analysis| {
            match analysis.max_margin_separator() {
                Some(separator) => separator.support_rows.clone(),
                None => analysis.witness_rows(),
            }
        });
        PlotOverlay {
            numbered_rows,
            hides_weight_vector: true,
            ..PlotOverlay::default()
        }
    }

    fn request_data(&mut self, playback: &mut Playback, jobs: &mut JobQueue) {
        playback.request_separability(jobs);
    }
}

pub fn applies_to(problem: &Problem) -> bool {
    problem.family() == ModelFamily::Binary
}

fn add_radius_and_margin(scene: &mut Scene, separator: &MaxMarginSeparator) {
    let scatter = scene.scatter.clone();
    let points = &scatter.points;
    let to_scene = |x: [f64; 2]| scatter.to_scene_point(&x);
    let get_position = |row: usize| [points.x(row)[0], points.x(row)[1]];
    let compute_norm = |row: &usize| get_position(*row)[0].hypot(get_position(*row)[1]);
    if points.len() <= MAX_RADIUS_SEARCH_ROWS
        && let Some(row) =
            (0..points.len()).max_by(|a, b| compute_norm(a).total_cmp(&compute_norm(b)))
    {
        scene.add(
            Role::Radius,
            vec![[[0.0; 2], get_position(row)].map(to_scene)],
        );
    }
    if let Some(&row) = separator.support_rows.first() {
        scene.add_perpendicular(separator.weights.first_unit(), row);
    }
}

/// Formats the mistake bound, rounded down with a tolerance for rounding error just below an integer.
fn format_mistake_bound(norm_bounds: &NormBounds) -> String {
    format_significant((norm_bounds.mistake_bound() * (1.0 + 1e-9)).floor(), 4)
}

/// Describes the mistake bound, both norm bounds and, if there is space, the symbols.
fn describe_norm_bounds(
    pane: &Pane,
    separable: &Separable,
    norm_bounds: &NormBounds,
    has_bias: bool,
) -> Lines {
    let bound = format_mistake_bound(norm_bounds);
    let square = if pane.theme.is_ascii() { "^2" } else { "²" };
    let claim = if norm_bounds.is_classic && norm_bounds.initial_norm == 0.0 {
        let space = if has_bias {
            ", with R and γ of (x, 1)"
        } else {
            ""
        };
        format!("Updates: at most (R/γ){square} = {bound}{space}.")
    } else {
        format!("With these settings, at most {bound} updates.")
    };
    let upper_bound = if norm_bounds.is_classic {
        format!("Upper: norm{square} grows by at most R{square}.")
    } else {
        format!("Upper: norm{square} has bounded growth.")
    };
    let mut lines = pane.wrap(&claim, bold(LINE));
    lines.extend(pane.wrap(&upper_bound, KEY));
    lines.extend(pane.wrap("Lower: w gains γ along the best w.", KEY));

    let [radius, gamma] =
        [separable.radius, separable.gamma].map(|value| format_significant(value, 3));
    let mut symbol_legend = format!(
        "This is for one update at learning rate 1. R = {radius} is the largest norm of an (x, 1), and γ = {gamma} the largest margin of a (w, b) of norm 1."
    );
    if let Some(separator) = &separable.max_margin_separator {
        symbol_legend += &format!(
            " Without b the margin is {}.",
            format_significant(separator.margin, 3)
        );
    }
    let symbol_legend = pane.wrap(&symbol_legend, DIM);
    if has_bias && lines.len() + symbol_legend.len() + MIN_CHART_HEIGHT <= pane.height() {
        lines.extend(symbol_legend);
    }
    lines
}

fn draw_norm_bounds(mut pane: Pane, context: ViewContext, separable: &Separable) {
    let problem = context.problem();
    let row_count = problem.points().len();
    let norm_bounds = NormBounds::new(
        separable,
        &problem.options,
        &problem.initial_weights(),
        row_count,
    );
    let mistake_bound = norm_bounds.mistake_bound();
    let max_norm = norm_bounds.compute_upper_bound(mistake_bound);
    pane.write_caption(describe_norm_bounds(
        &pane,
        separable,
        &norm_bounds,
        problem.options.learns_bias(),
    ));
    if pane.height() < 2 || !max_norm.is_normal() || !mistake_bound.is_normal() {
        return;
    }
    let mut axis = pane.take_bottom(1);
    axis.draw(Line::styled("updates, k", DIM).centered());
    axis.draw(Line::styled("0", DIM));
    axis.draw(Line::styled(format_mistake_bound(&norm_bounds), DIM).right_aligned());

    let viewport = Viewport([[0.0, mistake_bound], [0.0, max_norm]]);
    let mut raster = pane.raster();
    // In a short chart, cells are too coarse to shade the feasible region.
    let is_tall = pane.height() >= 8;
    for (cell, scene_point) in raster.cell_centres() {
        let [k, length] = viewport.to_data_point(scene_point);
        if is_tall
            && (norm_bounds.compute_lower_bound(k)..=norm_bounds.compute_upper_bound(k))
                .contains(&length)
        {
            raster.set_background(cell, pane.theme.feasible_background());
        }
    }
    // `along` runs from 0 to 1. Squaring it samples more densely near 0, where the upper bound curves most.
    let compute_curve_point = |curve: fn(&NormBounds, f64) -> f64, fraction: f64| {
        let k = mistake_bound * fraction.powi(2);
        viewport.mapping()([k, curve(&norm_bounds, k)])
    };
    let trace_curve =
        |curve| (0..=64).map(move |step| compute_curve_point(curve, f64::from(step) / 64.0));
    raster.draw_path(
        trace_curve(NormBounds::compute_upper_bound),
        Pen::new(Layer::Guide, KEY, '\''),
    );
    raster.draw_path(
        trace_curve(NormBounds::compute_lower_bound),
        Pen::new(Layer::Guide, KEY, ','),
    );
    // The latest update's norm is hidden until its animation completes.
    let visible_update_count =
        context.run().counters().updates - u64::from(context.playback.is_updating());
    let norms = context
        .playback
        .timeline
        .norms()
        .filter(|&(k, _)| k <= visible_update_count);
    let norm_points = Vec::from_iter(norms.map(|(k, norm)| viewport.mapping()([k as f64, norm])));
    raster.draw_path(
        norm_points.clone(),
        Pen::new(Layer::Line, LINE, '*').thick_if(true),
    );

    raster.label_near(norm_points[norm_points.len() - 1], "norm".fg(LINE).bold());
    let upper_bound = match (norm_bounds.is_classic, pane.theme.is_ascii()) {
        (true, true) => "upper R·sqrt(k)",
        (true, false) => "upper R·√k",
        (false, _) => "upper",
    };
    let [right, up] = compute_curve_point(NormBounds::compute_upper_bound, UPPER_LABEL_POSITION);
    raster.label_near([right - UPPER_LABEL_OFFSET, up], upper_bound.fg(KEY));
    let [right, up] = compute_curve_point(NormBounds::compute_lower_bound, LOWER_LABEL_POSITION);
    raster.label_near([right + LOWER_LABEL_OFFSET, up], "lower γ·k".fg(KEY));
    pane.draw(raster);
}

fn draw_witness(mut pane: Pane, problem: &Problem, rows: &[usize]) {
    let points = problem.points();
    let names = messages::format_row_numbers(rows.iter().copied(), 8);
    let boundary_noun = messages::select_boundary_noun(problem);
    let reason = match problem.options.fixed_bias(points.feature_count()) {
        Some(_) => {
            format!(
                "With this fixed bias, no {boundary_noun} classifies all of rows {names} correctly."
            )
        }
        None => format!(
            "The convex hulls of rows {names} intersect, and no point can lie on both sides of a {boundary_noun}."
        ),
    };
    pane.write_caption(markup::parse_lines(
        &format!("[y:Not linearly separable.] {reason}"),
        pane.width(),
    ));
    if points.feature_count() != 2 || pane.height() < 3 {
        return;
    }

    let get_vertex = |&row: &usize| (points.x(row).iter().copied(), points.y(row));
    let vertices = Points::from_rows(2, rows.iter().map(get_vertex));
    let stats = vertices.feature_stats();
    let to_scene = Viewport::new(Frame::Fit, [stats[0], stats[1]], 12).mapping();
    let scene_points = Vec::from_iter(vertices.rows().map(|(x, y)| (to_scene([x[0], x[1]]), y)));
    pane.area = pane
        .area
        .centered_horizontally(Constraint::Length(3 * pane.area.height));
    let mut raster = pane.raster();
    for (label, segment) in list_hull_edges(&scene_points) {
        raster.draw_segment(
            segment,
            Pen::new(Layer::Arrow, get_class_colour(label), '*'),
        );
    }
    let size = if pane.theme.is_ascii() {
        Size::Dot
    } else {
        Size::Large
    };
    for &(scene_point, label) in &scene_points {
        let pen = Pen::new(
            Layer::Point,
            get_class_colour(label),
            markers::get_marker_char(label, false),
        );
        for dot in size.list_dots(label, false, scene_point, raster.grid) {
            raster.dot(dot, pen);
        }
    }
    for (row, (scene_point, _)) in rows.iter().zip(scene_points) {
        raster.label_near(scene_point, (row + 1).to_string().bold());
    }
    pane.draw(raster);
}
