//! Evaluates a run's weights on the rows, and builds its result.

use super::events::Visit;
use super::metrics::ErrorMetrics;
use super::models::{ModelFamily, State};
use super::run::Run;
use super::snapshot::ModelSnapshot;
use super::stop::Outcome;
use crate::config::WeightSelection;
use crate::types::{Scalar, Weights};

/// In multiplications: about 20 ms if no score can be estimated.
const MAX_QUICK_COST: usize = 20_000_000;
/// The fixed overhead per row, in multiplications.
const ROW_COST: usize = 8;

/// The weights that `--keep` selects, and their errors.
#[derive(Clone, Debug, PartialEq)]
pub struct TrainingResult {
    pub weights: Weights,
    pub errors: ErrorMetrics,
    pub test: Option<ErrorMetrics>,
    /// The number of near ties in the whole run, and in computing `errors` and `test`.
    pub near_tie_count: u64,
}

impl Run {
    /// Returns the model with the current weights.
    fn snapshot_current_model(&self) -> ModelSnapshot {
        ModelSnapshot {
            problem: self.problem().clone(),
            state: self.state().clone(),
            multiple: 1.0,
        }
    }

    /// Returns the model with the weights that `--keep` selects.
    pub fn snapshot_selected_model(&self) -> ModelSnapshot {
        let (state, multiple) = self
            .trackers()
            .select_state(self.state(), self.average_count());
        ModelSnapshot {
            problem: self.problem().clone(),
            state,
            multiple,
        }
    }

    /// Returns the model to plot: the selected one if the run has an outcome, and otherwise the current one.
    pub fn snapshot_displayed_model(&self) -> ModelSnapshot {
        match self.outcome() {
            Some(_) => self.snapshot_selected_model(),
            None => self.snapshot_current_model(),
        }
    }

    /// Returns the training errors of the current weights.
    pub fn compute_errors(&self) -> ErrorMetrics {
        self.snapshot_current_model()
            .compute_errors(&self.problem().inputs.training)
            .0
    }

    pub fn selected_weights(&self) -> Weights {
        self.snapshot_selected_model().to_weights()
    }

    pub fn displayed_weights(&self) -> Weights {
        match self.outcome() {
            Some(_) => self.selected_weights(),
            None => self.weights().clone(),
        }
    }

    /// Returns the number of weight vectors in the average.
    fn average_count(&self) -> u64 {
        if self.problem().options.order.is_batch() {
            self.completed_epochs()
        } else {
            self.counters().visits
        }
    }

    /// The weights of the result, with enough digits to misclassify the same rows when passed to `--init`.
    pub fn reportable_weights(&self) -> Vec<Scalar> {
        let problem = self.problem();
        let ModelSnapshot {
            state, multiple, ..
        } = self.snapshot_selected_model();
        if let Some(scale) = problem.exact_scale() {
            let weights = state.weights.as_slice().iter();
            return weights
                .map(|&weight| scale.divide_weight(weight, multiple as u64))
                .collect();
        }
        let mut rounded_state = State {
            weights: self.remove_rounding_error(&state.weights),
            ..state.clone()
        };
        // Shortening moves a score by less than its rounding bound, so it can change only the sign of a near tie.
        let has_same_errors = rounded_state.weights == state.weights || {
            let unrounded_mistakes = problem.find_misclassified_rows(&mut state.clone());
            let rounded_mistakes = problem.find_misclassified_rows(&mut rounded_state);
            rounded_mistakes.near_tie_count == 0
                && unrounded_mistakes.near_tie_count == 0
                && rounded_mistakes.rows == unrounded_mistakes.rows
        };
        let weights = if has_same_errors {
            rounded_state.weights
        } else {
            state.weights
        };
        weights
            .as_slice()
            .iter()
            .copied()
            .map(Scalar::from)
            .collect()
    }

    /// Returns each class's score at the last visit, or one score for two classes. Requires tracing.
    pub fn scores_at_visit(&self) -> Vec<f64> {
        let problem = self.problem();
        let Some(visit) = self.last_visit() else {
            return Vec::new();
        };
        match problem.family() {
            ModelFamily::Binary | ModelFamily::Kernel => vec![visit.score],
            ModelFamily::Multiclass => {
                problem.compute_unit_scores(self.weights_at_visit(), problem.points().x(visit.row))
            }
        }
    }

    pub fn compute_result(&self) -> TrainingResult {
        let problem = self.problem();
        let model = self.snapshot_selected_model();
        let (errors, training_near_ties) = model.compute_errors(&problem.inputs.training);
        let test = problem
            .inputs
            .test
            .as_ref()
            .map(|test| model.compute_errors(test));
        // The pocket, or an epoch without mistakes, has already scored every row with these weights.
        let is_counted = match problem.options.keep {
            WeightSelection::Last => self.outcome() == Some(Outcome::Converged),
            WeightSelection::Pocket => true,
            WeightSelection::Average => false,
        };
        let mut near_tie_count = self.near_tie_count() + test.map_or(0, |(_, count)| count);
        if !is_counted {
            near_tie_count += training_near_ties;
        }
        TrainingResult {
            weights: model.to_weights(),
            errors,
            test: test.map(|(errors, _)| errors),
            near_tie_count,
        }
    }

    /// Returns the result of visiting `row` with the current weights, without updating them.
    pub fn rescore_row(&self, row: usize) -> Visit {
        self.problem().score_row(&mut self.state().clone(), row)
    }

    /// Estimates the multiplications needed to score every row.
    pub fn scoring_cost(&self) -> usize {
        let [score_cost, _] = self.score_and_update_costs();
        self.points().len() * (score_cost + ROW_COST)
    }

    /// Whether every row can be scored between two frames.
    pub fn is_quick_to_score(&self) -> bool {
        self.scoring_cost() <= MAX_QUICK_COST
    }
}
