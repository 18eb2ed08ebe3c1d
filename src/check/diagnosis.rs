//! Explains the weights that a student has after one visit.

use super::bugs::{BUGS, Bug};
use super::model::VariantModel;
use super::number::{ParsedNumber, fit_all, measure_scale, solve_for_rate};
use super::replay::Events;
use super::update_error::UpdateError;
use crate::learn::{Model, Problem, RowRange, Rule, Visit, train};
use crate::types::{Example, Label, RowSet};

/// One row as the trainer visits it with given weights. All weights here are w1 to wd, and then b.
pub struct WorkedVisit<'a> {
    model: VariantModel<'a>,
    example: Example<'a>,
    pub rule: Rule,
    pub x: &'a [f64],
    pub y: Label,
    pub score: f64,
    pub is_mistake: bool,
    pub before: Vec<f64>,
    /// The weights after the visit.
    pub expected: Vec<f64>,
    /// The learning rate of the update, or 0 if there is none.
    pub rate: f64,
}

impl<'a> WorkedVisit<'a> {
    pub fn new(problem: &'a Problem, before: &[f64], row: usize) -> Self {
        let mut model = VariantModel::new(problem, before);
        let example = problem.points().example(row);
        let visit = Visit::new(&mut model, example);
        let mut trained_model = model.clone();
        let mut events = Events::default();
        let rows = &mut RowRange::in_file_order(row..row + 1);
        train(
            &mut trained_model,
            problem.rule(),
            problem.points().as_rows(),
            rows,
            &mut events,
            1,
        );
        Self {
            model,
            example,
            rule: problem.rule(),
            x: example.x,
            y: example.y,
            score: visit.score,
            is_mistake: visit.is_mistake,
            before: before.into(),
            expected: trained_model.weights().into(),
            rate: events.rate,
        }
    }

    pub fn is_tie(&self) -> bool {
        self.score == 0.0 && self.rule.margin == 0.0
    }

    /// Whether the score differs from the margin, but only by the rounding error of f64.
    pub fn is_near_tie(&self) -> bool {
        self.y.sign() * self.score != self.rule.margin
            && self
                .model
                .is_within_rounding_error(self.score, self.example)
    }

    fn update_with_bug(&self, bug: &'static Bug) -> Vec<f64> {
        let mut model = self.model.clone();
        model.bug = Some(bug);
        model.update(self.example, self.rate);
        model.weights().into()
    }
}

/// Returns the rows that a student's `weights` misclassify.
pub fn find_misclassified_rows(problem: &Problem, weights: &[f64]) -> RowSet {
    let mut model = VariantModel::new(problem, weights);
    model.rule = model.rule.without_margin();
    let points = problem.points();
    let mut rows = RowSet::empty(points.len());
    for row in 0..points.len() {
        let score = model.score(points.example(row));
        if model.is_mistake(score, points.y(row)) {
            rows.insert(row);
        }
    }
    rows
}

/// Returns the error that gives the weights `after`, or `None` if they are correct.
pub fn diagnose(visit: &WorkedVisit, after: &[ParsedNumber]) -> Option<UpdateError> {
    let matches_after = |weights: &[f64]| fit_all(after, weights).is_some();
    if matches_after(&visit.expected) {
        return None;
    }
    if !visit.is_mistake || matches_after(&visit.before) {
        return Some(match (visit.is_mistake, visit.is_tie()) {
            (true, true) => UpdateError::TieTakenAsCorrect,
            (true, false) => UpdateError::Missed,
            (false, true) => UpdateError::TieTakenAsMistake,
            (false, false) => UpdateError::Needless,
        });
    }
    let general_error = classify_update(visit, after);
    let matching_bug = BUGS.iter().find(|bug| {
        bug.error
            .is_some_and(|error| error.cause() == general_error.cause())
            && matches_after(&visit.update_with_bug(bug))
    });
    matching_bug.map_or(Some(general_error), |bug| bug.error)
}

fn classify_update(visit: &WorkedVisit, after: &[ParsedNumber]) -> UpdateError {
    let WorkedVisit {
        before, expected, ..
    } = visit;
    let scale = measure_scale(after);
    let steps: Vec<f64> = expected
        .iter()
        .zip(before)
        .map(|(new, old)| new - old)
        .collect();
    let has_value = |index: usize, value: f64| after[index].fit(value, scale).is_some();
    let incorrect_indexes: Vec<usize> = (0..after.len())
        .filter(|&index| !has_value(index, expected[index]))
        .collect();
    if incorrect_indexes == [visit.x.len()] {
        return UpdateError::OtherBias;
    }
    if incorrect_indexes
        .iter()
        .all(|&index| has_value(index, before[index] - steps[index]))
    {
        return UpdateError::SomeSigns;
    }
    let mut actual_steps = after.to_vec();
    for (number, old) in actual_steps
        .iter_mut()
        .zip(before)
        .filter(|(number, _)| !number.is_absent())
    {
        number.value -= old;
    }
    match solve_for_rate(&actual_steps, &steps, visit.rate) {
        Some(rate) if rate == 2.0 * visit.rate && rate != 1.0 => return UpdateError::RateDoubled,
        Some(rate) => return UpdateError::OtherRate(rate),
        None => {}
    }
    let is_truncated = |&index: &usize| {
        let unit = if after[index].tolerance == 0.0 {
            1.0
        } else {
            2.0 * after[index].tolerance
        };
        has_value(index, (expected[index] / unit).trunc() * unit)
    };
    // Weights that are all 0 are more likely a reset.
    let has_digits = after.iter().any(|number| number.value != 0.0);
    match incorrect_indexes[..] {
        _ if (0..after.len())
            .all(|index| has_value((index + 1) % after.len(), expected[index])) =>
        {
            UpdateError::BiasFirst
        }
        _ if (0..after.len()).all(|index| has_value(index, steps[index])) => UpdateError::StepOnly,
        _ if has_digits && incorrect_indexes.iter().all(is_truncated) => UpdateError::Truncated,
        [index] => UpdateError::OneWeight(index),
        _ => UpdateError::Unexplained,
    }
}
