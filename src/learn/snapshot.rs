//! A model with fixed weights, which can be evaluated apart from its run.

use std::sync::Arc;

use super::examples::Examples;
use super::metrics::ErrorMetrics;
use super::models::{ModelFamily, State};
use super::prediction::predict_class;
use super::problem::Problem;
use crate::types::{Example, Label, RowSet, Weights};

#[derive(Clone)]
pub struct ModelSnapshot {
    pub(super) problem: Arc<Problem>,
    /// The model's state times `multiple`.
    pub(super) state: State,
    /// Above 1 only for an average in exact arithmetic: it is not on the grid, but its sum is.
    pub(super) multiple: f64,
}

impl ModelSnapshot {
    pub fn to_weights(&self) -> Weights {
        let weights = &self.state.weights;
        match self.problem.exact_scale() {
            Some(scale) if self.multiple != 1.0 => {
                weights.map(|sum| scale.divide_weight(sum, self.multiple as u64).value)
            }
            _ => weights.clone(),
        }
    }

    pub fn find_misclassified_rows(&self) -> RowSet {
        self.problem
            .find_misclassified_rows(&mut self.state.clone())
            .rows
    }

    /// Returns the predicted class of each training row.
    pub fn predict_rows(&self) -> Vec<Option<Label>> {
        self.problem
            .predict_from_misclassified(&self.state.weights, &self.find_misclassified_rows())
    }

    /// Calls `action` with each of the training `rows` and its score.
    pub fn for_each_score(
        &self,
        rows: impl Iterator<Item = usize>,
        mut action: impl FnMut(usize, f64),
    ) {
        let mut state = self.state.clone();
        let mut model = self.problem.build_model(&mut state);
        for row in rows {
            action(
                row,
                model.score(self.problem.points().example(row)) / self.multiple,
            );
        }
    }

    /// Returns the errors on `examples`, and the number of near ties.
    pub(super) fn compute_errors(&self, examples: &Examples) -> (ErrorMetrics, u64) {
        let mut errors = ErrorMetrics::default();
        let near_tie_count = errors.add_rows(
            &self.problem,
            examples,
            &mut self.state.clone(),
            examples.points.len(),
        );
        errors.loss /= self.multiple;
        errors.display_loss /= self.multiple;
        (errors, near_tie_count)
    }

    /// Returns the scores and the predicted class of each test row. Two classes share one score.
    pub fn predict_test_rows(&self) -> Vec<(Vec<f64>, Option<Label>)> {
        let problem = &*self.problem;
        let Some(test) = &problem.inputs.test else {
            return Vec::new();
        };
        let examples = (0..test.points.len()).map(|row| test.points.example(row));
        let operations = problem.operations();
        match problem.family() {
            ModelFamily::Multiclass => {
                let weights = &self.state.weights;
                let predict_row = |Example { x, .. }| {
                    let scores =
                        operations.compute_scores(&problem.inputs, test.exact_scale, weights, x);
                    let class = match test.exact_scale {
                        Some(_) => problem.predict_multiclass(test.exact_scale, weights, x),
                        None => predict_class(&scores, problem.options.tie),
                    };
                    (
                        scores.iter().map(|score| score / self.multiple).collect(),
                        class,
                    )
                };
                examples.map(predict_row).collect()
            }
            ModelFamily::Binary | ModelFamily::Kernel => {
                let mut state = self.state.clone();
                let mut model =
                    operations.build_model(&mut state, &problem.inputs, test, problem.rule());
                let scores = examples.map(|example| model.score(example) / self.multiple);
                scores
                    .map(|score| (vec![score], predict_class(&[score], problem.options.tie)))
                    .collect()
            }
        }
    }
}
