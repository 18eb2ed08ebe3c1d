//! One training run: its epochs, counters and outcome.

use std::sync::Arc;

use super::events::{Observer, Update, UpdateSource, Visit};
use super::models::{Gradient, Rule, State};
use super::overflow;
use super::pass::{Pass, PassObserver};
use super::problem::Problem;
use super::schedule::RowSchedule;
use super::stop::{Outcome, StopRule};
use super::track::{LastStepTrace, RecordedUpdate, Trackers, TrainingObserver};
use crate::config::{Learning, Order};
use crate::types::{Label, Points, RowSet, Weights};

/// The position of a run. `visits` alone identifies a step, and every counter starts at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunCounters {
    /// The number of epochs started.
    pub epoch: u64,
    pub updates: u64,
    pub visits: u64,
}

/// How much of its limit a run has used.
pub struct Progress {
    pub completed: u64,
    pub limit: u64,
    pub unit: &'static str,
}

/// The counts at which [`Run::advance`] stops, whichever comes first.
#[derive(Clone, Copy, Debug)]
pub struct StepLimit {
    pub visits: u64,
    pub updates: u64,
}

impl StepLimit {
    pub const END_OF_EPOCH: Self = Self {
        visits: u64::MAX,
        updates: u64::MAX,
    };

    pub fn next_visit(counters: RunCounters) -> Self {
        Self {
            visits: counters.visits + 1,
            ..Self::END_OF_EPOCH
        }
    }

    pub fn is_reached(&self, counters: RunCounters) -> bool {
        counters.visits >= self.visits || counters.updates >= self.updates
    }
}

/// The state of training on a [`Problem`] at one step.
///
/// [`Run::advance`] moves it forward by any amount, and the result does not depend on the step sizes. It never moves
/// backward; a [`Timeline`](super::Timeline) stores clones as checkpoints instead.
#[derive(Clone)]
pub struct Run {
    problem: Arc<Problem>,
    schedule: RowSchedule,
    state: State,
    trackers: Trackers,
    stop_rule: StopRule,
    update_count: u64,
    epoch: CurrentEpoch,
    near_tie_count: u64,
    outcome: Option<Outcome>,
}

#[derive(Clone, Default)]
struct CurrentEpoch {
    mistakes: u64,
    near_tie_count: u64,
    /// `Some` only in batch mode.
    gradient: Option<Gradient>,
}

impl Run {
    pub fn new(problem: &Arc<Problem>) -> Self {
        Self::with_seed(problem, problem.options.seed)
    }

    pub fn with_seed(problem: &Arc<Problem>, seed: u64) -> Self {
        let mut state = State::new(problem.build_initial_weights_for_seed(seed));
        Self {
            problem: problem.clone(),
            schedule: RowSchedule::new(&problem.options.order, problem.points().len(), seed),
            trackers: Trackers::new(problem, &mut state),
            stop_rule: StopRule::new(&problem.options, &state.weights),
            state,
            update_count: 0,
            epoch: CurrentEpoch::default(),
            near_tie_count: 0,
            outcome: (problem.options.epochs == Some(0)).then_some(Outcome::Limit),
        }
    }

    /// Creates a run that also records its last visit, the weights before its last update, and α.
    pub fn with_tracing(problem: &Arc<Problem>) -> Self {
        let mut run = Self::new(problem);
        run.trackers.enable_tracing(problem, &run.state.weights);
        run
    }

    /// A run that hashes its updates, as every exact run does.
    pub(super) fn with_update_hash(problem: &Arc<Problem>) -> Self {
        let mut run = Self::new(problem);
        run.trackers.update_hash = Some(0);
        run
    }

    /// Trains up to `step_limit` or the end of the epoch, whichever comes first. A run that has ended is resumed, unless its
    /// outcome is final.
    pub fn advance(&mut self, step_limit: StepLimit) {
        if step_limit.is_reached(self.counters()) || self.outcome.is_some_and(Outcome::is_final) {
            return;
        }
        if self.outcome.take().is_some() {
            self.stop_rule.resume_past_stop();
        }
        if self.schedule.is_between_epochs() {
            self.begin_epoch();
        }
        while !self.schedule.is_between_epochs()
            && self.outcome.is_none()
            && !step_limit.is_reached(self.counters())
        {
            self.train_range(step_limit);
        }
    }

    /// The rule for the current epoch. Every update takes its learning rate from here.
    fn epoch_rule(&self) -> Rule {
        self.problem.rule()
    }

    fn begin_epoch(&mut self) {
        self.epoch = CurrentEpoch::default();
        let problem = &*self.problem;
        self.schedule.begin_epoch(|mut rng| {
            let rows = 0..problem.points().len();
            let mistakes = problem.find_mistakes(
                &problem.inputs.training,
                &mut self.state,
                problem.rule(),
                rows,
            );
            self.near_tie_count += mistakes.near_tie_count;
            self.epoch.near_tie_count = mistakes.near_tie_count;
            let row = mistakes.rows.nth(rng.next_index(mistakes.rows.len()));
            // If there is no mistake, the epoch's only visit is to the row nearest to the decision boundary.
            row.unwrap_or_else(|| find_nearest_row(problem, &mut self.state))
        });
    }

    /// Trains toward `step_limit` within the current epoch, making only as many updates as cannot overflow.
    fn train_range(&mut self, step_limit: StepLimit) {
        let mut max_visits = step_limit.visits - self.schedule.visit_count();
        let safe_update_count = self
            .problem
            .operations()
            .count_safe_updates(&self.problem.inputs, self.weights());
        if safe_update_count == 0 {
            max_visits = 1;
            if self.stop_if_overflowing() {
                return;
            }
        }
        let update_limit = self.stop_rule.update_limit(&self.problem.options);
        if self.options().order.is_batch() {
            self.accumulate_mistakes(max_visits);
        } else {
            let max_updates = (step_limit.updates.min(update_limit) - self.update_count)
                .min(safe_update_count.max(1));
            self.visit_rows(max_visits, max_updates);
        }
        if self.schedule.is_between_epochs() {
            self.end_epoch();
        }
        if self.update_count == update_limit {
            self.outcome = Some(Outcome::Limit);
        }
    }

    /// Ends the run and returns true if the next visit would overflow.
    fn stop_if_overflowing(&mut self) -> bool {
        let rate = self.epoch_rule().rate;
        let range = self.schedule.peek_rows(1);
        let (row, end) = (range.row_at(range.position), range.end);
        let Some(score) = overflow::find_overflowing_score(&self.problem, &self.state, row, rate)
        else {
            return false;
        };
        self.trackers.record_visit(Visit {
            row,
            score,
            is_mistake: false,
            is_near_tie: false,
        });
        self.schedule.advance_to(end, false);
        self.outcome = Some(Outcome::Overflow);
        true
    }

    /// Runs the trainer on the next rows of the epoch.
    fn visit_rows(&mut self, max_visits: u64, max_updates: u64) {
        let rule = self.epoch_rule();
        let problem = &*self.problem;
        let max_updates = max_updates.min(self.schedule.max_updates_per_epoch());
        let visit_count = self.schedule.visit_count();
        let row_range = self.schedule.peek_rows(max_visits);
        let has_trackers = !self.trackers.is_empty();
        let is_tracing = self.trackers.trace.is_some();
        let mut observer = TrainingObserver {
            problem,
            trackers: &mut self.trackers,
            visits_before_epoch: visit_count - row_range.position as u64,
        };
        let mut pass = Pass {
            inputs: &problem.inputs,
            rule,
            row_range,
            observer: PassObserver {
                near_tie_count: 0,
                trackers: has_trackers.then_some(&mut observer as &mut dyn Observer),
                is_tracing,
            },
            max_updates,
        };
        let update_count = problem.train(&mut pass, &mut self.state);
        let (position, near_tie_count) = (pass.row_range.position, pass.observer.near_tie_count);
        self.schedule.advance_to(position, update_count > 0);
        self.update_count += update_count;
        self.epoch.mistakes += update_count;
        // With `Order::Random`, drawing the row has already counted its near tie.
        if problem.options.order != Order::Random {
            self.add_near_ties(near_tie_count);
        }
    }

    /// Adds the mistakes among the next rows of the epoch to the batch gradient.
    fn accumulate_mistakes(&mut self, max_visits: u64) {
        let problem = &*self.problem;
        let range = self.schedule.peek_rows(max_visits);
        let rows = range.position..range.end;
        if self.trackers.trace.is_some() {
            self.trackers
                .record_visit(problem.score_row(&mut self.state, rows.end - 1));
        }
        self.schedule.advance_to(rows.end, false);
        let mistakes = problem.find_mistakes(
            &problem.inputs.training,
            &mut self.state,
            problem.rule(),
            rows,
        );
        let gradient = self
            .epoch
            .gradient
            .get_or_insert_with(|| Gradient::new(&problem.inputs));
        gradient.add_mistakes(&problem.inputs, &mistakes.rows);
        self.epoch.mistakes += mistakes.rows.len() as u64;
        self.add_near_ties(mistakes.near_tie_count);
    }

    fn add_near_ties(&mut self, count: u64) {
        self.near_tie_count += count;
        self.epoch.near_tie_count += count;
    }

    fn end_epoch(&mut self) {
        let problem = &*self.problem;
        let epoch = self.schedule.epoch();
        if let Some(gradient) = self.epoch.gradient.take()
            && self.epoch.mistakes > 0
        {
            let rule = self.epoch_rule();
            let next = gradient.apply_to_state(&self.state, &problem.inputs, rule.rate);
            if !overflow::is_representable(problem, &next.weights) {
                self.outcome = Some(Outcome::Overflow);
                return;
            }
            self.state = next;
            self.update_count += 1;
            let update = Update {
                source: UpdateSource::Batch(&gradient),
                rate: rule.rate,
                changes_bias: rule.learns_bias,
                units: &[(0, Label::POSITIVE)],
                weights_after: self.state.weights.as_slice(),
            };
            self.trackers.record_update(problem, &update, epoch - 1);
        }
        let weights = &self.state.weights;
        let seed = self.seed();
        let is_repeat =
            |earlier_epoch| Self::replay_weights(&self.problem, seed, earlier_epoch) == *weights;
        self.outcome = self.stop_rule.check_epoch_end(
            &problem.options,
            epoch,
            self.epoch.mistakes,
            weights,
            is_repeat,
        );
    }

    /// Recomputes the weights at the end of `epoch`, which a run with `seed` must have completed.
    fn replay_weights(problem: &Arc<Problem>, seed: u64, epoch: u64) -> Weights {
        let mut replay = Self::with_seed(problem, seed);
        replay.trackers = Trackers::default();
        replay.stop_rule.resume_past_stop();
        while replay.schedule.epoch() < epoch && replay.outcome.is_none() {
            replay.advance(StepLimit::END_OF_EPOCH);
        }
        replay.state.weights
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    pub fn options(&self) -> &Learning {
        &self.problem.options
    }

    /// The training rows after any feature map and standardization.
    pub fn points(&self) -> &Points {
        self.problem.points()
    }

    /// Returns the progress in epochs, or in updates if only those are limited.
    pub fn progress(&self) -> Progress {
        let (completed, limit, unit) = match self.options().last_epoch() {
            Some(limit) => (self.schedule.epoch(), limit, "epoch"),
            None => (
                self.update_count,
                self.stop_rule.update_limit(self.options()),
                "update",
            ),
        };
        Progress {
            completed,
            limit,
            unit,
        }
    }

    pub fn seed(&self) -> u64 {
        self.schedule.seed()
    }

    pub fn counters(&self) -> RunCounters {
        RunCounters {
            epoch: self.schedule.epoch(),
            updates: self.update_count,
            visits: self.schedule.visit_count(),
        }
    }

    pub fn weights(&self) -> &Weights {
        &self.state.weights
    }

    /// Returns the number of mistakes in the current epoch.
    pub fn epoch_mistake_count(&self) -> u64 {
        self.epoch.mistakes
    }

    pub fn near_tie_count(&self) -> u64 {
        self.near_tie_count + self.trackers.near_tie_count()
    }

    pub fn epoch_near_tie_count(&self) -> u64 {
        self.epoch.near_tie_count
    }

    /// `Some` only at the step where the run ends. Resuming clears it.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn is_resumed(&self) -> bool {
        self.stop_rule.is_resumed
    }

    pub fn completed_epochs(&self) -> u64 {
        self.schedule.epoch() - u64::from(!self.schedule.is_between_epochs())
    }

    /// Whether the current epoch has a log entry: it is complete, or the run ended during it.
    pub fn is_epoch_logged(&self) -> bool {
        self.schedule.is_between_epochs() || self.outcome.is_some()
    }

    pub(super) fn state(&self) -> &State {
        &self.state
    }

    pub(super) fn trackers(&self) -> &Trackers {
        &self.trackers
    }

    fn trace(&self) -> Option<&LastStepTrace> {
        self.trackers.trace.as_ref()
    }

    /// Returns the last visit. Requires tracing.
    pub fn last_visit(&self) -> Option<Visit> {
        self.trace()?.visit
    }

    /// Requires tracing.
    pub fn last_update(&self) -> Option<&RecordedUpdate> {
        self.trace()?.update.as_ref()
    }

    /// The update that the last visit caused, if any. Requires tracing.
    pub fn current_update(&self) -> Option<&RecordedUpdate> {
        self.last_update().filter(|_| self.has_just_updated())
    }

    /// Returns the weights that scored the last visit. Requires tracing.
    pub fn weights_at_visit(&self) -> &Weights {
        self.current_update()
            .map_or(self.weights(), |update| &update.weights_before)
    }

    /// Whether the last visit ended with an update. Requires tracing.
    pub fn has_just_updated(&self) -> bool {
        self.trace().is_some_and(|trace| trace.has_just_updated)
    }

    /// In batch mode, returns the current epoch's mistakes so far, and their Σ y·x and Σ y. Requires tracing.
    pub fn batch_gradient(&self) -> Option<(&RowSet, &Weights)> {
        self.trace()?;
        let applied_gradient = self
            .current_update()
            .and_then(|update| update.batch.as_deref());
        let gradient = self.epoch.gradient.as_ref().or(applied_gradient)?;
        Some((&gradient.rows, &gradient.sums))
    }

    /// Returns a snapshot to replay from. It omits the row order, which is large and is recomputed on demand.
    pub(super) fn checkpoint(&self) -> Self {
        let mut copy = self.clone();
        copy.schedule.discard_shuffle();
        copy
    }

    /// Estimates the size of a checkpoint.
    pub(super) fn memory_bytes(&self) -> usize {
        let alpha = self
            .trackers
            .alpha
            .as_ref()
            .map_or(0, |alpha| alpha.memory_bytes());
        size_of::<Self>()
            + 6 * size_of_val(self.weights().as_slice())
            + alpha
            + self.state.kernel.memory_bytes()
            + self.stop_rule.memory_bytes()
    }
}

/// Returns the training row whose score is nearest to 0.
fn find_nearest_row(problem: &Problem, state: &mut State) -> usize {
    let points = problem.points();
    let mut model = problem.build_model(state);
    (0..points.len())
        .min_by_key(|&row| model.score(points.example(row)).abs().to_bits())
        .unwrap_or(0)
}
