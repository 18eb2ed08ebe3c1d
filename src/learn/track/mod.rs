//! Trackers that observe a run without affecting it: the pocket, the average, α, and the last step.

mod alpha;
mod average;
mod last_step;
mod pocket;

pub use self::alpha::DualCoefficients;
use self::average::Average;
pub use self::last_step::{LastStepTrace, RecordedUpdate};
use self::pocket::Pocket;
use super::events::{Observer, Update, Visit};
use super::models::State;
use super::problem::Problem;
use crate::config::WeightSelection;
use crate::types::Weights;

/// Each tracker is `Some` only if it is enabled.
#[derive(Clone, Default)]
pub struct Trackers {
    pub pocket: Option<Pocket>,
    average: Option<Average>,
    pub alpha: Option<DualCoefficients>,
    pub trace: Option<LastStepTrace>,
    /// A hash of which rows and classes were updated, and when. It compares two runs without storing either.
    pub update_hash: Option<u64>,
}

/// Mixes `value` into a hash of a sequence.
fn extend_hash(hash: &mut u64, value: u64) {
    *hash = (hash.rotate_left(23) ^ value.wrapping_add(1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
}

impl Trackers {
    pub fn new(problem: &Problem, initial_state: &mut State) -> Self {
        let options = &problem.options;
        Self {
            pocket: (options.keep == WeightSelection::Pocket)
                .then(|| Pocket::new(problem, initial_state)),
            average: (options.keep == WeightSelection::Average)
                .then(|| Average::new(&problem.inputs, &initial_state.weights)),
            alpha: options
                .reports_alpha()
                .then(|| DualCoefficients::new(problem.points().len())),
            trace: None,
            update_hash: problem.is_exact().then_some(0),
        }
    }

    pub fn enable_tracing(&mut self, problem: &Problem, initial_weights: &Weights) {
        self.alpha = Some(DualCoefficients::new(problem.points().len()));
        self.trace = Some(LastStepTrace::new(initial_weights));
    }

    pub fn is_empty(&self) -> bool {
        self.pocket.is_none()
            && self.average.is_none()
            && self.alpha.is_none()
            && self.trace.is_none()
            && self.update_hash.is_none()
    }

    pub fn record_visit(&mut self, visit: Visit) {
        if let Some(trace) = &mut self.trace {
            trace.record_visit(visit);
        }
    }

    /// `earlier_step_count` is the number of visits before `update`, or in batch mode the number of epochs.
    pub fn record_update(&mut self, problem: &Problem, update: &Update, earlier_step_count: u64) {
        if let Some(pocket) = &mut self.pocket {
            pocket.record_update(problem, update);
        }
        if let Some(average) = &mut self.average {
            average.record_update(update, earlier_step_count);
        }
        if let Some(hash) = &mut self.update_hash {
            extend_hash(hash, earlier_step_count);
            update.for_each_row(|row| extend_hash(hash, row as u64));
            for &(unit, _) in update.units {
                extend_hash(hash, unit as u64);
            }
        }
        if let Some(alpha) = &mut self.alpha {
            update.for_each_row(|row| alpha.add(row, update.rate));
        }
        if let Some(trace) = &mut self.trace {
            trace.record_update(update);
        }
    }

    /// The number of near ties among the scores computed to select the pocket weights.
    pub fn near_tie_count(&self) -> u64 {
        self.pocket
            .as_ref()
            .map_or(0, |pocket| pocket.near_tie_count)
    }

    /// Returns a multiple of the state that `--keep` selects after `step_count` steps, and the multiplier.
    pub fn select_state(&self, last: &State, step_count: u64) -> (State, f64) {
        match (&self.pocket, &self.average) {
            (Some(pocket), _) => {
                let weights = pocket.best.clone();
                (
                    State {
                        weights,
                        ..last.clone()
                    },
                    1.0,
                )
            }
            (_, Some(average)) if step_count > 0 => average.compute_multiple(last, step_count),
            _ => (last.clone(), 1.0),
        }
    }
}

/// Forwards the events of one pass to the trackers.
pub struct TrainingObserver<'a> {
    pub problem: &'a Problem,
    pub trackers: &'a mut Trackers,
    pub visits_before_epoch: u64,
}

impl Observer for TrainingObserver<'_> {
    fn on_visit(&mut self, visit: Visit) {
        self.trackers.record_visit(visit);
    }

    fn on_update(&mut self, update: Update, position: usize) {
        let earlier_visit_count = self.visits_before_epoch + position as u64 - 1;
        self.trackers
            .record_update(self.problem, &update, earlier_visit_count);
    }
}
