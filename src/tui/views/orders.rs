//! The orders view: a histogram of update counts over shuffled row orders. The plot shows some of their boundaries.

use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::style::Stylize;

use crate::config::Order;
use crate::learn::{Outcome, Problem, Trial, run_trial};
use crate::plot::{Role, Scene};
use crate::report::histogram::Histogram;
use crate::tui::draw::Pane;
use crate::tui::draw::table::{TextColumn, sum_widths};
use crate::tui::draw::text::format_bar;
use crate::tui::palette::{DIM, LINE, TEXT};
use crate::tui::playback::Playback;
use crate::tui::task::{JobQueue, Task};
use crate::tui::views::view::{ScoreGridSource, View, ViewContext};
use crate::types::{Weights, dot, pluralize};

const TRIAL_COUNT: usize = 100;
/// More boundaries would be indistinguishable.
const DRAWN_BOUNDARY_COUNT: usize = 3;

#[derive(Default)]
pub struct OrdersView {
    /// The trials that have completed so far.
    trials: Vec<Trial>,
    task: Option<Task<Trial>>,
}

impl View for OrdersView {
    fn draw(&self, mut pane: Pane, context: ViewContext) {
        if !applies_to(context.problem()) {
            return pane.write_wrapped("A batch has the same update in any order of the rows.");
        }
        let trials = &self.trials;
        if trials.is_empty() {
            return pane.write_wrapped("Running other orders…");
        }
        pane.write_caption(pane.wrap(&format_summary(trials, pane.height() < 14), TEXT));

        let histogram = Histogram::from_update_counts(trials, pane.height().saturating_sub(1));
        let bins = 0..histogram.counts.len();
        let mut columns = vec![
            TextColumn::new(
                "updates",
                bins.clone().map(|bin| histogram.format_label(bin)),
            ),
            TextColumn::new("runs", histogram.counts.iter().map(usize::to_string)),
        ];
        let current_update_count = context.run().counters().updates;
        let current_bin = histogram.find_bin(current_update_count);
        let marker = if pane.width() > 50 {
            " ◂ this run"
        } else {
            " ◂"
        };
        let used_width = sum_widths(&columns) + marker.chars().count() + 5;
        let bars = bins.map(|bin| {
            let fraction = histogram.counts[bin] as f64 / histogram.max_count() as f64;
            match format_bar(fraction, pane.width().saturating_sub(used_width)) {
                bar if current_bin == Some(bin) => (bar + marker).fg(LINE),
                bar => bar.fg(DIM),
            }
        });
        columns.push(
            TextColumn::new(format!("this run: {current_update_count}"), bars).left_aligned(),
        );
        pane.draw_table(&columns, current_bin);
    }

    fn add_guides(
        &self,
        scene: &mut Scene,
        context: ViewContext,
        score_grid: &mut ScoreGridSource,
    ) {
        for weights in self.select_most_different(context.run().weights()) {
            scene.add(Role::OtherOrder, score_grid(weights).boundary());
        }
    }

    fn request_data(&mut self, playback: &mut Playback, jobs: &mut JobQueue) {
        let problem = playback.run().problem().clone();
        if applies_to(&problem) {
            let task = self.task.get_or_insert_with(|| {
                jobs.spawn(move |cancelled, send| run_shuffled_orders(&problem, cancelled, send))
            });
            self.trials
                .extend(std::iter::from_fn(|| task.take_result()));
        }
    }
}

pub fn applies_to(problem: &Problem) -> bool {
    !problem.options.order.is_batch()
}

impl OrdersView {
    /// Returns up to [`DRAWN_BOUNDARY_COUNT`] final weights that differ most from `current_weights` and from each other.
    fn select_most_different(&self, current_weights: &Weights) -> Vec<&Weights> {
        let mut selected_weights = Vec::new();
        for _ in 0..DRAWN_BOUNDARY_COUNT.min(self.trials.len()) {
            let compute_max_similarity = |weights: &Weights| {
                let others = selected_weights.iter().copied().chain([current_weights]);
                others
                    .map(|other| compute_cosine_similarity(weights, other))
                    .fold(-1.0, f64::max)
            };
            let results = self.trials.iter().map(|trial| &trial.result.weights);
            let least_similar = results
                .min_by(|a, b| compute_max_similarity(a).total_cmp(&compute_max_similarity(b)));
            selected_weights.extend(least_similar);
        }
        selected_weights
    }
}

/// Trains `problem` in successive shuffled orders, and passes each trial to `send`.
fn run_shuffled_orders(problem: &Problem, cancelled: &AtomicBool, send: impl FnMut(Trial)) {
    let mut options = problem.options.clone();
    if !options.order.is_random() {
        options.order = Order::Shuffle;
    }
    if let Ok(shuffled_problem) = problem.with_options(options) {
        let run_trial_at = |index| {
            run_trial(&shuffled_problem, index, || {
                !cancelled.load(Ordering::Relaxed)
            })
        };
        (0..TRIAL_COUNT as u64)
            .map_while(run_trial_at)
            .for_each(send);
    }
}

/// Compares only the first two weights, which largely determine the plotted boundary.
fn compute_cosine_similarity(a: &Weights, b: &Weights) -> f64 {
    let [a, b] = [a, b].map(|weights| &weights.as_slice()[..2]);
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn format_summary(trials: &[Trial], is_short: bool) -> String {
    let count = match trials.len() {
        TRIAL_COUNT => pluralize(trials.len(), "order"),
        completed_count => format!("{completed_count} of {} orders so far", TRIAL_COUNT),
    };
    let converged_trials = trials
        .iter()
        .filter(|trial| trial.outcome == Outcome::Converged);
    let convergence_summary = match converged_trials.count() {
        0 => "none converges".into(),
        all if all == trials.len() => "all converge".into(),
        some => format!("{some} converge"),
    };
    let drawn_count = trials.len().min(DRAWN_BOUNDARY_COUNT);
    if is_short {
        format!("{count}: {convergence_summary}; {drawn_count} drawn.")
    } else {
        format!(
            "Of {count}, {convergence_summary}. The faint lines are {drawn_count} results that differ most."
        )
    }
}
