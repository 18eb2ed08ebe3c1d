//! Draws small integers and rows, and trains on them.

use std::sync::Arc;

use crate::config::Learning;
use crate::learn::{Dual, Outcome, Problem, Run, StepLimit};
use crate::types::{Dataset, Label, Points, Rng, Unit, max_abs};

/// Calls `sample` until it returns a value.
pub fn sample_until_valid<T>(mut sample: impl FnMut() -> Option<T>) -> T {
    loop {
        if let Some(value) = sample() {
            return value;
        }
    }
}

/// Draws an integer from −`limit` to `limit`.
pub fn sample_integer(rng: &mut Rng, limit: usize) -> f64 {
    rng.next_index(2 * limit + 1) as f64 - limit as f64
}

pub fn sample_point(rng: &mut Rng, limit: usize) -> [f64; 2] {
    [(); 2].map(|()| sample_integer(rng, limit))
}

pub fn sample_label(rng: &mut Rng) -> Label {
    Label::from_is_positive(rng.next_index(2) == 0)
}

/// Draws one of `magnitudes`, with a random sign for each component.
pub fn sample_signed_vector(rng: &mut Rng, magnitudes: &[[f64; 2]]) -> [f64; 2] {
    magnitudes[rng.next_index(magnitudes.len())].map(|value| sample_label(rng).apply_sign(value))
}

/// Draws `row_count` distinct points with coordinates up to `limit`, and random labels.
pub fn sample_rows(rng: &mut Rng, row_count: usize, limit: usize) -> Points {
    let mut points = Points::with_capacity(2, row_count);
    while points.len() < row_count {
        let x = sample_point(rng, limit);
        if points.rows().all(|(other, _)| other != x) {
            points.push(x, sample_label(rng));
        }
    }
    points
}

/// Draws four rows and labels them by `unit`. Returns `None` if one lies on the boundary, or a class is empty.
pub fn sample_separated_rows(rng: &mut Rng, unit: Unit, limit: usize) -> Option<Points> {
    let mut points = sample_rows(rng, 4, limit);
    for row in 0..points.len() {
        let score = Some(unit.score(points.x(row))).filter(|&score| score != 0.0)?;
        points.set_label(row, Label::from_is_positive(score > 0.0));
    }
    points.has_both_classes().then_some(points)
}

/// Returns `None` if `points` have only one class.
pub fn build_problem(points: Points, options: Learning) -> Option<Arc<Problem>> {
    let data = points
        .has_both_classes()
        .then(|| Dataset::from_points("", points))?;
    Problem::new(data, None, options).ok().map(Arc::new)
}

/// Returns the finished run, with its α, if it converges within `max_epochs`.
pub fn train_to_convergence(problem: &Arc<Problem>, max_epochs: u64) -> Option<Run> {
    let mut run = Run::with_tracing(problem);
    while run.outcome().is_none() && run.completed_epochs() < max_epochs {
        run.advance(StepLimit::END_OF_EPOCH);
    }
    (run.outcome() == Some(Outcome::Converged)).then_some(run)
}

/// Returns the update count of each row, if the largest is 2 or 3 and at least two rows have one.
pub fn list_small_counts(run: &Run) -> Option<Vec<f64>> {
    let counts: Vec<f64> = Dual::from_run(run)?.alpha().collect();
    let max_count = max_abs(&counts);
    let support_count = counts.iter().filter(|&&count| count > 0.0).count();
    ((2.0..=3.0).contains(&max_count) && support_count >= 2).then_some(counts)
}
