//! The update that the step view draws.

use crate::learn::RecordedUpdate;
use crate::tui::views::view::ViewContext;
use crate::types::number::format_short;
use crate::types::{Label, max_abs};

/// The latest update of one weight vector, with its animation progress.
pub struct Step<'a> {
    pub context: ViewContext<'a>,
    pub old: Vec<f64>,
    pub new: Vec<f64>,
    /// The largest magnitude in `old` and `new`.
    pub max_abs: f64,
    /// How much of the update has been added, from 0 to 1.
    pub progress: f64,
    /// The feature vector of the update. `update_label` is its label, such as `+ x` or `- 0.1·x`.
    pub x: Vec<f64>,
    pub update_label: String,
}

impl<'a> Step<'a> {
    /// Describes the part of `update` that changed `unit` with the sign `y`.
    pub fn new(
        context: ViewContext<'a>,
        update: &RecordedUpdate,
        (unit, y): (usize, Label),
    ) -> Self {
        let run = context.run();
        let old = run
            .snap_unit_to_zero(&update.weights_before, unit)
            .first_unit()
            .w
            .to_vec();
        let new = run
            .snap_unit_to_zero(run.weights(), unit)
            .first_unit()
            .w
            .to_vec();
        let factor = match update.rate {
            1.0 => String::new(),
            rate => format!("{}·", format_short(rate)),
        };
        let mut x = run.points().x(update.visit.row).to_vec();
        let mut update_term = format!("{} {factor}x", &y.sign_text()[..1]);
        if run.options().order.is_batch() {
            x = new.iter().zip(&old).map(|(new, old)| new - old).collect();
            update_term = format!("+ {factor}Σ y·x");
        }
        let transition = context
            .playback
            .weight_transition()
            .filter(|_| context.playback.is_updating());
        Self {
            context,
            max_abs: max_abs(old.iter().chain(&new)).max(f64::MIN_POSITIVE),
            old,
            new,
            progress: transition.map_or(1.0, |(_, fraction)| fraction),
            x,
            update_label: update_term,
        }
    }

    /// Returns the weights interpolated between `old` and `new` by `fraction`.
    pub fn interpolate_weights(&self) -> Vec<f64> {
        let blend = |(old, new)| old * (1.0 - self.progress) + new * self.progress;
        self.old.iter().zip(&self.new).map(blend).collect()
    }
}
