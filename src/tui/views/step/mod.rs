//! The step view: how the current row is classified, and the update `w ← w + y·x`.

mod arrows;
mod bars;
mod cycle;
mod pictures;
mod update;

use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::text::Line;

use self::update::Step;
use super::neuron;
use crate::learn::{ModelFamily, Outcome, Problem, Run};
use crate::plot::{Role, Scene};
use crate::tui::draw::Pane;
use crate::tui::draw::text::build_titled_frame;
use crate::tui::palette::{TEXT, get_class_colour};
use crate::tui::playback::{AnimationPhase, Playback};
use crate::tui::task::JobQueue;
use crate::tui::views::view::{PlotOverlay, ScoreGridSource, View, ViewContext};
use crate::types::Label;

/// The minimum height for showing the neuron above the vectors.
const MIN_HEIGHT_WITH_NEURON: usize = 14;
const MAX_DRAWN_CYCLE_VISITS: usize = 5;

pub struct StepView;

impl View for StepView {
    fn draw(&self, mut pane: Pane, context: ViewContext) {
        match context.problem().family() {
    ModelFamily::Binary => match context.playback.outcome() {
Some(Outcome::Cycle { since }) if measure_short_cycle(context.run()).is_some() => cycle::draw(pane, context, since),
_ => draw_binary(pane, context),
    },
    ModelFamily::Multiclass => draw_multiclass(pane, context),
    ModelFamily::Kernel => pane.write_wrapped("A kernel has no w to draw. A mistake adds to its row's α, which the dual view shows: press 5."),
    }
    }

    /// Adds the boundary before the last update.
    fn add_guides(
        &self,
        scene: &mut Scene,
        context: ViewContext,
        score_grid: &mut ScoreGridSource,
    ) {
        if let Some(update) = context.run().last_update()
            && context.run().outcome().is_none()
            && !context.playback.is_fast_forwarding()
            && context.playback.animation_phase() != AnimationPhase::Mistake
            && context.pending_question.is_none()
        {
            scene.add(Role::OldLine, score_grid(&update.weights_before).boundary());
        }
    }

    fn build_overlay<'a>(&self, context: ViewContext<'a>, _height: u16) -> PlotOverlay<'a> {
        PlotOverlay {
            shows_row_vector: context.run().has_just_updated()
                && context.pending_question.is_none()
                && applies_to(context.problem()),
            ..PlotOverlay::default()
        }
    }

    /// The cone of separating directions is drawn for two features.
    fn request_data(&mut self, playback: &mut Playback, jobs: &mut JobQueue) {
        if playback.run().points().feature_count() == 2 && playback.run().counters().updates > 0 {
            playback.request_separability(jobs);
        }
    }

    fn replay_history(&self, playback: &mut Playback, _height: u16) -> bool {
        measure_short_cycle(playback.run())
            .is_some_and(|visit_count| playback.timeline.replay_visits(visit_count))
    }
}

pub fn applies_to(problem: &Problem) -> bool {
    match problem.family() {
        ModelFamily::Binary | ModelFamily::Multiclass => true,
        ModelFamily::Kernel => false,
    }
}

/// Whether the rows of `problem` are images, which are then drawn in place of the plot.
pub fn has_image_rows(problem: &Problem) -> bool {
    problem.family() == ModelFamily::Binary
        && pictures::is_square_image(problem.points().feature_count())
}

/// Draws the last update as images or, before the first update, a row of each class.
pub fn draw_image_pane(mut pane: Pane, context: ViewContext) {
    let run = context.run();
    match run.last_update() {
        Some(update) => {
            pane.draw_frame(build_titled_frame("the last update"));
            draw_update(pane, &Step::new(context, update, update.units[0]));
        }
        None => {
            pane.draw_frame(build_titled_frame("a row of each class"));
            pictures::draw_class_examples(pane, run.problem());
        }
    }
}

/// If `run` ended in a cycle that is short enough to draw, returns an upper bound on its length in visits.
fn measure_short_cycle(run: &Run) -> Option<usize> {
    let Outcome::Cycle { since } = run.outcome()? else {
        return None;
    };
    let visit_count = (run.counters().epoch - since) as usize * run.points().len();
    let is_drawable =
        run.problem().family() == ModelFamily::Binary && !run.options().order.is_batch();
    (is_drawable && visit_count <= MAX_DRAWN_CYCLE_VISITS).then_some(visit_count)
}

fn draw_binary(mut pane: Pane, context: ViewContext) {
    let run = context.run();
    let problem = run.problem();
    if let Some(question) = context.pending_question {
        let score = Some(run.rescore_row(question.row).score);
        let available_size = [pane.width(), pane.height()];
        return pane.write(neuron::format_diagram(
            problem,
            &run.snapped_weights(),
            question.row,
            score,
            available_size,
        ));
    }
    if !context.is_under_card {
        let mut lines = pane.wrap(&describe_step(context), TEXT);
        lines.resize(if pane.width() < 70 { 2 } else { 1 }, Line::default());
        pane.write_caption(lines);
    }
    let is_image = pictures::is_square_image(problem.points().feature_count());
    let update = run
        .last_update()
        .filter(|_| run.has_just_updated() || is_image);
    if update.is_none() || pane.height() >= MIN_HEIGHT_WITH_NEURON && !is_image {
        let weights = run.snap_to_zero(run.weights_at_visit());
        let row = run.last_visit().map_or(0, |visit| visit.row);
        let score = run.last_visit().map(|visit| visit.score);
        let available_size = [pane.width(), pane.height().min(7)];
        pane.write_heading(neuron::format_diagram(
            problem,
            &weights,
            row,
            score,
            available_size,
        ));
    }
    if let Some(update) = update {
        draw_update(pane, &Step::new(context, update, update.units[0]));
    }
}

/// Returns the caption for the current step.
fn describe_step(context: ViewContext) -> String {
    let run = context.run();
    let Some(visit) = run.last_visit() else {
        return "A perceptron learns to tell two classes apart, one row at a time.".into();
    };
    let row = visit.row + 1;
    let verdict = match run.options().margin.value {
        0.0 => format!("misclassifies row {row}"),
        _ => format!("stops at row {row}"),
    };
    let action = match context.playback.outcome() {
        Some(Outcome::Overflow) => return "The numbers have overflowed.".into(),
        Some(Outcome::Converged) => "made no mistake in a whole epoch, so it stops.".into(),
        _ if !visit.is_mistake => format!("classifies row {row} correctly, so w is unchanged."),
        _ if run.options().order.is_batch() => "adds up an epoch's mistakes for one update.".into(),

        _ if run.points().y(visit.row) == Label::POSITIVE => verdict + ", so it adds its x to w.",
        _ => verdict + ", so it subtracts its x from w.",
    };
    format!("The perceptron {action}")
}

/// Draws the update of the true class and, if there is space, that of a competing class.
fn draw_multiclass(mut pane: Pane, context: ViewContext) {
    let run = context.run();
    let Some(update) = run.last_update() else {
        return pane.write_wrapped("No update yet. At a mistake, the true class adds x to its w, and the highest-scoring other class subtracts x from its own.");
    };
    let halves = [Constraint::Fill(1); 2];
    let areas = match (pane.width(), pane.height()) {
        (_, 12..) => Layout::vertical(halves).split(pane.area),
        (64.., _) => Layout::horizontal(halves).spacing(2).split(pane.area),
        _ => [pane.area].into(),
    };
    for (&(unit, y), &area) in update.units.iter().zip(areas.iter()) {
        let label = Label(unit as u8);
        let name = run.problem().data.display_classes().format_label(label);
        let heading = match y {
            Label::POSITIVE => format!("the true class, {name}"),
            _ => format!("the other class, {name}"),
        };
        let mut half = pane.at(area);
        half.take_top(1)
            .draw(heading.fg(get_class_colour(label)).bold());
        draw_update(half, &Step::new(context, update, (unit, y)));
    }
}

fn draw_update(pane: Pane, step: &Step) {
    match step.new.len() {
        _ if pane.area.is_empty() => {}
        2 => step.draw_arrows(pane),
        feature_count if pictures::is_square_image(feature_count) => step.draw_images(pane),
        _ => step.draw_bars(pane),
    }
}
