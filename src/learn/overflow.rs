//! Detects overflow before it reaches the trainer. Far from the limit, many updates need no check; near it, each visit
//! is first applied to a copy of the state.

use super::models::State;
use super::problem::Problem;
use crate::types::Weights;

pub fn is_representable(problem: &Problem, weights: &Weights) -> bool {
    weights
        .as_slice()
        .iter()
        .all(|w| w.abs() <= problem.inputs.max_weight())
}

/// Returns the score of `row` if that score, or the update that it causes, overflows. A batch update is checked at
/// the end of its epoch instead.
pub fn find_overflowing_score(
    problem: &Problem,
    state: &State,
    row: usize,
    rate: f64,
) -> Option<f64> {
    let mut copy = state.clone();
    let example = problem.points().example(row);
    let mut model = problem.build_model(&mut copy);
    let score = model.score(example);
    if model.is_mistake(score, example.y) && score.is_finite() && !problem.options.order.is_batch()
    {
        model.update(example, rate);
    }
    drop(model);
    let overflows = !score.is_finite() || !is_representable(problem, &copy.weights);
    overflows.then_some(score)
}
