//! Verifies each state of a trace from the one before it, so that one error is one finding.

use super::diagnosis::{WorkedVisit, diagnose};
use super::number::{Fit, ParsedNumber, fit_all, measure_scale};
use super::replay::{Granularity, Replay};
use super::row_index::RowIndex;
use super::trace::Trace;
use super::update_error::{Cause, UpdateError};
use crate::learn::{Model, Problem, Visit};

/// Later errors are only counted.
const MAX_FINDING_COUNT: usize = 1_000;
/// Where any mistake may come next, an incorrect state is compared with the updates of this many.
const MAX_DIAGNOSED_ROW_COUNT: usize = 200;
/// The maximum number of visits between two states that may skip epochs.
const MAX_SKIPPED_VISIT_COUNT: u64 = 100_000;
/// The maximum number of consecutive updates that may be too small to show in the printed digits.
const MAX_INVISIBLE_UPDATE_COUNT: usize = 1_000;

#[derive(Clone, Debug)]
pub struct Finding {
    /// From 1.
    pub line: usize,
    /// `None` where any mistake may come next.
    pub epoch: Option<u64>,
    /// The row and its error. `None` for a state after a whole epoch.
    pub error: Option<(usize, UpdateError)>,
    /// The row whose update the state has, if the error was to skip an earlier one.
    pub later_row: Option<usize>,
    pub before: Vec<f64>,
    pub expected: Vec<f64>,
    pub actual: Vec<f64>,
}

impl Finding {
    pub fn cause(&self) -> Option<Cause> {
        self.error.map(|(_, error)| error.cause())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Verification {
    /// The number of states that have new weights and are correct.
    pub step_count: usize,
    pub error_count: usize,
    pub findings: Vec<Finding>,
    /// The worst fit among the correct states.
    pub fit: Fit,
    pub update_count: u64,
    /// Whether the run ends on the last state.
    pub is_complete: bool,
    /// The next row that is a mistake under the last weights, if the trace is incomplete.
    pub next_mistake: Option<usize>,
    /// Whether the last weights repeat although a mistake must have been visited. That is the last finding.
    pub has_stalled: bool,
    pub last_weights: Vec<f64>,
    /// Whether an update was at another row than the schedule's next mistake.
    pub has_unscheduled_update: bool,
    /// The number of epochs, if the trace continues past the end of the run.
    pub epochs_past_end: Option<u64>,
    /// Whether verification stopped at the limit on errors.
    pub is_truncated: bool,
}

pub struct Verifier<'a> {
    problem: &'a Problem,
    trace: &'a Trace,
    granularity: Granularity,
    pub replay: Replay<'a>,
    /// `Some` if any mistake may come next.
    row_index: Option<&'a RowIndex>,
    /// Whether the position in the epoch is unknown, as after an unexplained state.
    pub is_position_unknown: bool,
    previous: Vec<ParsedNumber>,
    /// The index of the last state with new weights, and the most repeats that any earlier state had.
    last_change: usize,
    max_repeat_count: usize,
    result: Verification,
}

impl<'a> Verifier<'a> {
    pub fn new(problem: &'a Problem, trace: &'a Trace, granularity: Granularity) -> Self {
        let replay = Replay::new(problem);
        Self {
            problem,
            trace,
            granularity,
            previous: replay
                .weights()
                .iter()
                .copied()
                .map(ParsedNumber::exact)
                .collect(),
            replay,
            row_index: None,
            is_position_unknown: false,
            last_change: 0,
            max_repeat_count: 0,
            result: Verification::default(),
        }
    }

    pub fn in_any_order(self, row_index: &'a RowIndex) -> Self {
        Self {
            row_index: Some(row_index),
            ..self
        }
    }

    /// Returns `None` at the first incorrect state.
    pub fn verify_strictly(mut self) -> Option<Verification> {
        for index in 0..self.trace.state_count() {
            self.accept_state(index).then_some(())?;
        }
        Some(self.finish()).filter(|result| result.error_count == 0)
    }

    /// Diagnoses each incorrect state, until `should_stop` returns true.
    pub fn find_errors(mut self, should_stop: impl Fn(&Verification) -> bool) -> Verification {
        for index in 0..self.trace.state_count() {
            if !self.accept_state(index) {
                self.diagnose_state(index);
                self.record_change(index);
            }
            if should_stop(&self.result) {
                self.result.is_truncated = index + 1 < self.trace.state_count();
                self.result.last_weights = self.read_values(self.trace.last_state());
                return self.result;
            }
        }
        self.finish()
    }

    /// Returns whether the state at `index` is correct, and if so advances to it.
    fn accept_state(&mut self, index: usize) -> bool {
        let state = self.trace.state(index);
        if state == self.previous || fit_all(state, self.replay.weights()).is_some() {
            self.previous.copy_from_slice(state);
            return true;
        }
        if self.row_index.is_none() {
            match self.find_state_in_order(index) {
                Ok(next) => return self.advance_to(next, index),
                Err(Some(next)) if self.is_partial_update(index, next.weights()) => return true,
                // The score is a near tie at the precision of the printed initial weights, so the state cannot be verified.
                Err(Some(next))
                    if next.events.has_near_tie && self.granularity != Granularity::SomeEpochs =>
                {
                    self.is_position_unknown = true;
                    if self.granularity == Granularity::Epochs {
                        let weights = self.read_values(state);
                        self.replay = *next;
                        self.replay.model.set_weights(&weights);
                        self.result.has_unscheduled_update = true;
                        self.record_change(index);
                        return true;
                    }
                }
                Err(_) => {}
            }
        }
        let next = self
            .find_update_at_any_row(state)
            .filter(|_| self.granularity == Granularity::Updates);
        self.result.has_unscheduled_update |= next.is_some();
        next.is_some_and(|next| self.advance_to(next, index))
    }

    /// Returns the replay at the state `index`, or else at the state that was expected.
    fn find_state_in_order(&self, index: usize) -> Result<Replay<'a>, Option<Box<Replay<'a>>>> {
        let state = self.trace.state(index);
        let mut next = self.replay.find_next_state(self.granularity).ok_or(None)?;
        for skipped_count in 0.. {
            if self.is_match(state, next.weights()) {
                break;
            }
            let may_skip = match self.granularity {
                Granularity::SomeEpochs => {
                    next.end.is_none()
                        && next.schedule.visit_count()
                            < self.replay.schedule.visit_count() + MAX_SKIPPED_VISIT_COUNT
                }
                _ => {
                    skipped_count < MAX_INVISIBLE_UPDATE_COUNT
                        && fit_all(&self.previous, next.weights()).is_some()
                }
            };
            if !may_skip {
                return Err(Some(Box::new(next)));
            }
            next = next.find_next_state(self.granularity).ok_or(None)?;
        }
        Ok(next)
    }

    /// Whether `state` has `weights`, or has the same change from the digits of the previous state.
    fn is_match(&self, state: &[ParsedNumber], weights: &[f64]) -> bool {
        let scale = measure_scale(state);
        let uncertainties = &self.replay.model.uncertainties;
        let is_near = |index: usize, value: f64| {
            let tolerance = state[index].tolerance + uncertainties.get(index).unwrap_or(&0.0);
            ParsedNumber {
                tolerance,
                ..state[index]
            }
            .fit(value, scale)
            .is_some()
        };
        let predict_from_previous = |index: usize| {
            self.previous[index].value + weights[index] - self.replay.weights()[index]
        };
        (0..state.len()).all(|index| is_near(index, weights[index]))
            || (0..state.len()).all(|index| {
                state[index]
                    .fit(predict_from_previous(index), scale)
                    .is_some()
            })
    }

    /// Whether the states from `index` on have a mix of the current weights and `next`, until one has `next`.
    fn is_partial_update(&self, index: usize, next: &[f64]) -> bool {
        let is_mix = |state: &[ParsedNumber]| {
            let scale = measure_scale(state);
            let pairs = self.replay.weights().iter().zip(next);
            state.iter().zip(pairs).all(|(number, (&old, &new))| {
                number.fit(old, scale).or(number.fit(new, scale)).is_some()
            })
        };
        let states = (index..self.trace.state_count())
            .take(2 * next.len())
            .map(|index| self.trace.state(index));
        self.granularity == Granularity::Updates
            && states
                .take_while(|state| is_mix(state))
                .any(|state| self.is_match(state, next))
    }

    /// Returns the replay after an update at any mistake that gives `state`, if the next row is not known.
    fn find_update_at_any_row(&self, state: &[ParsedNumber]) -> Option<Replay<'a>> {
        let find_update = |row| {
            Some(self.update_at(row))
                .filter(|(visit, weights)| visit.is_mistake && self.is_match(state, weights))
        };
        let mut next = self.replay.clone();
        if let Some(row_index) = self.row_index {
            let (_, weights) = row_index
                .find_rows(self.replay.weights(), state, self.problem.rule().rate)
                .find_map(find_update)?;
            next.resume_anywhere(&weights);
        } else if self.is_position_unknown {
            let mut visits = self.replay.list_upcoming_visits().into_iter().enumerate();
            let (offset, (_, weights)) =
                visits.find_map(|(offset, (_, row))| Some((offset, find_update(row)?)))?;
            next.resume_after_visits(offset + 1, &weights);
        } else {
            return None;
        }
        Some(next)
    }

    /// Returns the visit to `row`, and the weights after an update there whether or not it is a mistake.
    fn update_at(&self, row: usize) -> (Visit, Vec<f64>) {
        let mut model = self.replay.model.clone();
        let example = self.problem.points().example(row);
        let mut visit = Visit::new(&mut model, example);
        visit.is_mistake |= visit.is_near_tie;
        model.update(example, self.problem.rule().rate);
        (visit, model.weights().into())
    }

    fn advance_to(&mut self, next: Replay<'a>, index: usize) -> bool {
        let state = self.trace.state(index);
        self.replay = next;
        let fit = fit_all(state, self.replay.weights());
        self.result.fit = self.result.fit.max(fit.unwrap_or(Fit::Rounded));
        // A student who rounds continues from the rounded weights.
        if fit.is_none() && self.replay.model.uncertainties.is_empty() {
            self.replay.model.set_weights(&self.read_values(state));
        }
        self.result.step_count += 1;
        self.is_position_unknown = false;
        self.record_change(index);
        true
    }

    fn record_change(&mut self, index: usize) {
        self.max_repeat_count = self
            .max_repeat_count
            .max((index - self.last_change).saturating_sub(1));
        self.last_change = index;
        self.previous.copy_from_slice(self.trace.state(index));
    }

    /// Returns the values of `state`, with the replay's bias if it has none.
    fn read_values(&self, state: &[ParsedNumber]) -> Vec<f64> {
        let pairs = state.iter().zip(self.replay.weights());
        pairs
            .map(|(number, &weight)| {
                if number.is_absent() {
                    weight
                } else {
                    number.value
                }
            })
            .collect()
    }

    fn finish(mut self) -> Verification {
        self.result.last_weights = self.read_values(self.trace.last_state());
        let mut next = self.replay.find_next_state(self.granularity);
        for _ in 0..MAX_INVISIBLE_UPDATE_COUNT {
            let Some(invisible_update) = next.take_if(|next| {
                self.replay.end.is_none() && fit_all(&self.previous, next.weights()).is_some()
            }) else {
                break;
            };
            next = invisible_update.find_next_state(self.granularity);
            self.replay = invisible_update;
        }
        self.result.update_count = self.replay.update_count;
        let is_past_end = self
            .replay
            .end
            .is_some_and(|end| end < self.replay.update_count);
        self.result.epochs_past_end = is_past_end.then(|| self.replay.schedule.epoch());
        let is_ongoing = |next: &Replay| next.end.is_none_or(|end| end >= next.update_count);
        let Some(next) = next.filter(|next| self.replay.end.is_none() && is_ongoing(next)) else {
            self.result.is_complete = true;
            return self.result;
        };
        self.result.next_mistake = next.events.first_mistake.map(|visit| visit.row);
        // A state repeats for each correct row, and may also be printed as the initial or the final weights.
        let expected_repeat_count = match self.granularity {
            Granularity::Updates if self.row_index.is_some() => self.problem.points().len(),
            Granularity::Updates => {
                (next.schedule.visit_count() - self.replay.schedule.visit_count()) as usize - 1
            }
            _ => 0,
        };
        if self.trace.state_count() - 1 - self.last_change
            > expected_repeat_count.max(self.max_repeat_count) + 1
        {
            self.result.has_stalled = true;
            let row = self.result.next_mistake.unwrap_or(0);
            let visit = WorkedVisit::new(self.problem, self.replay.weights(), row);
            let error = if visit.is_tie() {
                UpdateError::TieTakenAsCorrect
            } else {
                UpdateError::Missed
            };
            let index =
                self.last_change + expected_repeat_count + usize::from(self.result.step_count > 0);
            self.record_finding(
                index,
                next.schedule.epoch(),
                Some((row, error)),
                None,
                visit.expected,
            );
        }
        self.result
    }

    /// Records why the state at `index` is incorrect, and continues from it.
    fn diagnose_state(&mut self, index: usize) {
        let state = self.trace.state(index);
        let actual = self.read_values(state);
        if self.granularity != Granularity::Updates || self.problem.options.order.is_batch() {
            let next = self.replay.find_next_state(self.granularity);
            let expected = next.as_ref().unwrap_or(&self.replay).weights().into();
            let epoch = next
                .as_ref()
                .map_or(self.replay.schedule.epoch() + 1, |next| {
                    next.schedule.epoch()
                });
            self.record_finding(index, epoch, None, None, expected);
            if let Some(next) = next {
                self.replay = next;
            }
            return self.replay.model.set_weights(&actual);
        }
        let visits = self.replay.list_upcoming_visits();
        let rows: Vec<usize> = visits.iter().map(|&(_, row)| row).collect();
        let (offset, error, update_offset) = self.locate_error(&rows, state);
        let (epoch, row) = visits[offset];
        let expected = WorkedVisit::new(self.problem, self.replay.weights(), row).expected;
        let later_row = (update_offset != offset).then(|| rows[update_offset]);
        self.record_finding(index, epoch, Some((row, error)), later_row, expected);
        self.is_position_unknown = error.cause() == Cause::Arithmetic;
        match self.row_index {
            Some(_) => self.replay.resume_anywhere(&actual),
            None => self.replay.resume_after_visits(update_offset + 1, &actual),
        }
    }

    /// Returns the index in `rows` of the visit with the error, the error, and the index of the visit whose update
    /// `state` has.
    fn locate_error(&self, rows: &[usize], state: &[ParsedNumber]) -> (usize, UpdateError, usize) {
        let weights = self.replay.weights();
        let mut model = self.replay.model.clone();
        let points = self.problem.points();
        let visits: Vec<Visit> = rows
            .iter()
            .map(|&row| Visit::new(&mut model, points.example(row)))
            .collect();
        let is_tie = |visit: &Visit| visit.score == 0.0 && model.rule.margin == 0.0;
        let diagnose_at = |offset: usize| {
            diagnose(
                &WorkedVisit::new(self.problem, weights, rows[offset]),
                state,
            )
            .unwrap_or(UpdateError::Unexplained)
        };
        let mut updated_weights = weights.to_vec();
        let mut find_update = |is_mistake: bool| {
            visits.iter().position(|visit| {
                updated_weights.copy_from_slice(weights);
                model.rule.update(
                    &mut updated_weights,
                    points.x(visit.row),
                    points.y(visit.row),
                    model.rule.rate,
                );
                visit.is_mistake == is_mistake && self.is_match(state, &updated_weights)
            })
        };
        let is_in_order = self.row_index.is_none();
        let expected_offset = visits.iter().position(|visit| visit.is_mistake);
        let extra_update_offset = find_update(false).filter(|&offset| {
            !is_in_order || expected_offset.is_none_or(|expected_offset| offset < expected_offset)
        });
        if let Some(offset) = extra_update_offset.filter(|&offset| is_tie(&visits[offset])) {
            return (offset, diagnose_at(offset), offset);
        }
        if let Some((expected_offset, later_offset)) = expected_offset.zip(find_update(true)) {
            let skips_only_ties = visits[expected_offset..later_offset]
                .iter()
                .all(|visit| !visit.is_mistake || is_tie(visit));
            return (
                expected_offset,
                if skips_only_ties {
                    UpdateError::TieTakenAsCorrect
                } else {
                    UpdateError::Missed
                },
                later_offset,
            );
        }
        let offset = match (extra_update_offset, expected_offset) {
            (Some(offset), _) => offset,
            (None, None) => return (0, UpdateError::Unexplained, 0),
            (None, Some(expected_offset)) if is_in_order => expected_offset,
            (None, Some(expected_offset)) => {
                let mistakes =
                    (expected_offset..rows.len()).filter(|&offset| visits[offset].is_mistake);
                let rank_offset = |&offset: &usize| {
                    let error = diagnose_at(offset);
                    (error.cause(), error == UpdateError::Unexplained)
                };
                mistakes
                    .take(MAX_DIAGNOSED_ROW_COUNT)
                    .min_by_key(rank_offset)
                    .unwrap_or(expected_offset)
            }
        };
        (offset, diagnose_at(offset), offset)
    }

    fn record_finding(
        &mut self,
        index: usize,
        epoch: u64,
        error: Option<(usize, UpdateError)>,
        later_row: Option<usize>,
        expected: Vec<f64>,
    ) {
        self.result.error_count += 1;
        if self.result.findings.len() < MAX_FINDING_COUNT {
            self.result.findings.push(Finding {
                line: self.trace.lines[index],
                epoch: self.row_index.is_none().then_some(epoch),
                error,
                later_row,
                before: self.replay.weights().into(),
                expected,
                actual: self.read_values(self.trace.state(index)),
            });
        }
    }
}
