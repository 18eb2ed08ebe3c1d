//! Drives the trainer along its row schedule from a student's weights, one state at a time.

use super::model::VariantModel;
use crate::config::Order;
use crate::learn::{Model, Observer, Problem, RowSchedule, StopRule, Update, Visit, train};
use crate::types::Weights;

/// A replay gives up after this many epochs without a change of the weights. Only a random order needs more than two.
const MAX_IDLE_EPOCHS: u64 = 2;
const MAX_IDLE_RANDOM_EPOCHS: u64 = 20;

/// When the states of a trace were recorded. Repeats are skipped, so a state after each visit counts as `Updates`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Granularity {
    Updates,
    Epochs,
    /// After some of the epochs.
    SomeEpochs,
    /// Only at the end.
    Result,
}

#[derive(Clone)]
pub struct Replay<'a> {
    problem: &'a Problem,
    pub model: VariantModel<'a>,
    pub schedule: RowSchedule,
    stop_rule: StopRule,
    pub update_count: u64,
    epoch_mistake_count: u64,
    /// The update count at which the run ended. A replay can continue past that, as a program with more epochs does.
    pub end: Option<u64>,
    pub events: Events,
}

/// What the trainer has reported since the last state.
#[derive(Clone, Copy, Default)]
pub struct Events {
    pub first_mistake: Option<Visit>,
    pub has_near_tie: bool,
    /// The learning rate of the last update.
    pub rate: f64,
}

impl Observer for Events {
    fn on_visit(&mut self, visit: Visit) {
        self.has_near_tie |= visit.is_near_tie;
        if visit.is_mistake {
            self.first_mistake.get_or_insert(visit);
        }
    }

    fn on_update(&mut self, update: Update, _: usize) {
        self.rate = update.rate;
    }
}

impl<'a> Replay<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let options = &problem.options;
        let weights = problem.initial_weights();
        Self {
            problem,
            model: VariantModel::new(problem, weights.as_slice()),
            schedule: RowSchedule::new(&options.order, problem.points().len(), options.seed),
            stop_rule: StopRule::new(options, &weights),
            update_count: 0,
            epoch_mistake_count: 0,
            end: (options.epochs == Some(0)).then_some(0),
            events: Events::default(),
        }
    }

    pub fn weights(&self) -> &[f64] {
        self.model.weights()
    }

    /// Returns the replay at the next update or epoch end with other weights, or `None` if they never change.
    pub fn find_next_state(&self, granularity: Granularity) -> Option<Self> {
        let is_random = self.problem.options.order.is_random();
        let last_epoch = self.schedule.epoch()
            + if is_random {
                MAX_IDLE_RANDOM_EPOCHS
            } else {
                MAX_IDLE_EPOCHS
            };
        let mut next = self.clone();
        next.events = Events::default();
        while next.schedule.epoch() < last_epoch || !next.schedule.is_between_epochs() {
            next.train_in_epoch(if granularity == Granularity::Updates {
                1
            } else {
                u64::MAX
            });
            if next.weights() != self.weights() {
                return Some(next);
            }
            if next.schedule.is_between_epochs()
                && next.schedule.epoch() > self.schedule.epoch()
                && next.epoch_mistake_count == 0
            {
                break;
            }
        }
        None
    }

    /// Trains until `max_updates` have been made or the epoch ends.
    fn train_in_epoch(&mut self, max_updates: u64) {
        let options = &self.problem.options;
        let update_limit = self.stop_rule.update_limit(options);
        let mut max_updates = max_updates.min(self.schedule.max_updates_per_epoch());
        if self.end.is_none() {
            max_updates = max_updates.min(update_limit - self.update_count);
        }
        self.begin_epoch_if_needed();
        if options.order.is_batch() {
            self.model.begin_batch();
            max_updates = u64::MAX;
        }
        let mut rows = self.schedule.peek_rows(u64::MAX);
        let points = self.problem.points().as_rows();
        let mistake_count = train(
            &mut self.model,
            self.problem.rule(),
            points,
            &mut rows,
            &mut self.events,
            max_updates,
        );
        let position = rows.position;
        self.model.apply_batch();
        self.finish_visits(position, mistake_count);
    }

    fn begin_epoch_if_needed(&mut self) {
        if !self.schedule.is_between_epochs() {
            return;
        }
        self.epoch_mistake_count = 0;
        let points = self.problem.points();
        self.schedule.begin_epoch(|mut rng| {
            let is_mistake =
                |&row: &usize| Visit::new(&mut self.model, points.example(row)).is_mistake;
            let mistakes: Vec<usize> = (0..points.len()).filter(is_mistake).collect();
            mistakes
                .get(rng.next_index(mistakes.len()))
                .copied()
                .unwrap_or(0)
        });
    }

    /// Moves the schedule to `position`, counts the mistakes up to there, and applies the stopping conditions.
    fn finish_visits(&mut self, position: usize, mistake_count: u64) {
        let options = &self.problem.options;
        self.schedule.advance_to(position, mistake_count > 0);
        self.epoch_mistake_count += mistake_count;
        self.update_count += if options.order.is_batch() {
            mistake_count.min(1)
        } else {
            mistake_count
        };
        if self.end.is_some() {
            return;
        }
        let mut has_ended = self.update_count >= self.stop_rule.update_limit(options);
        if self.schedule.is_between_epochs() {
            let weights = Weights::new(self.weights().len() - 1, self.weights().into());
            let epoch = self.schedule.epoch();
            has_ended |= self
                .stop_rule
                .check_epoch_end(options, epoch, self.epoch_mistake_count, &weights, |_| true)
                .is_some();
        }
        self.end = has_ended.then_some(self.update_count);
    }

    /// Returns the epoch and the row of each of the next visits, up to one for each row, if none makes an update.
    pub fn list_upcoming_visits(&self) -> Vec<(u64, usize)> {
        let row_count = self.problem.points().len();
        if self.problem.options.order == Order::Random {
            return (0..row_count)
                .map(|row| (self.schedule.epoch() + 1, row))
                .collect();
        }
        let mut schedule = self.schedule.clone();
        let mut visits = Vec::with_capacity(row_count);
        while visits.len() < row_count {
            if schedule.is_between_epochs() {
                schedule.begin_epoch(|_| 0);
            }
            let epoch = schedule.epoch();
            let mut rows = schedule.peek_rows((row_count - visits.len()) as u64);
            visits.extend(std::iter::from_fn(|| rows.take_row()).map(|row| (epoch, row)));
            let position = rows.position;
            schedule.advance_to(position, false);
        }
        visits
    }

    /// Continues from `weights`, as if the last of the next `visit_count` visits had updated to them.
    pub fn resume_after_visits(&mut self, mut visit_count: usize, weights: &[f64]) {
        while visit_count > 0 {
            if self.schedule.is_between_epochs() {
                self.epoch_mistake_count = 0;
                self.schedule.begin_epoch(|_| 0);
            }
            let rows = self.schedule.peek_rows(visit_count as u64);
            let position = rows.end;
            visit_count -= rows.end - rows.position;
            if visit_count == 0 {
                self.model.set_weights(weights);
                self.finish_visits(position, 1);
            } else {
                self.schedule.advance_to(position, false);
            }
        }
    }

    /// Continues from `weights` after an update at an unknown position in the schedule.
    pub fn resume_anywhere(&mut self, weights: &[f64]) {
        self.model.set_weights(weights);
        self.update_count += 1;
        if self.update_count >= self.stop_rule.update_limit(&self.problem.options) {
            self.end.get_or_insert(self.update_count);
        }
    }
}
