//! Gallant's pocket algorithm: keeps the weights with the fewest misclassified rows so far, the earliest on a tie.

use crate::learn::events::Update;
use crate::learn::exact::add_magnitudes;
use crate::learn::models::State;
use crate::learn::problem::Problem;
use crate::types::Weights;

#[derive(Clone)]
pub struct Pocket {
    pub best: Weights,
    pub misclassified_count: usize,
    pub near_tie_count: u64,
    /// A copy of the model's state, used to score the rows.
    current: State,
}

impl Pocket {
    pub fn new(problem: &Problem, initial_state: &mut State) -> Self {
        let misclassified = problem.find_misclassified_rows(initial_state);
        Self {
            best: initial_state.weights.clone(),
            misclassified_count: misclassified.rows.len(),
            near_tie_count: misclassified.near_tie_count,
            current: initial_state.clone(),
        }
    }

    pub fn record_update(&mut self, problem: &Problem, update: &Update) {
        let State {
            weights,
            magnitudes,
            ..
        } = &mut self.current;
        weights.as_mut_slice().copy_from_slice(update.weights_after);
        add_magnitudes(magnitudes.as_mut_slice(), update.weights_after);
        let misclassified = problem.find_misclassified_rows(&mut self.current);
        self.near_tie_count += misclassified.near_tie_count;
        if misclassified.rows.len() < self.misclassified_count {
            self.misclassified_count = misclassified.rows.len();
            self.best.clone_from(&self.current.weights);
        }
    }
}
